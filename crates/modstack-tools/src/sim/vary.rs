//! `NAME.Attr=FROM..TO:STEP`

use modstack::{AttributeId, AttributeRole, Num, Rules};

use crate::output::{BadInput, Outcome};
use crate::scenario::{Script, Slot, Sort};

const VALUES: i128 = 1_000;

pub struct Vary {
    /// `NAME.Attr`.
    pub name: String,
    pub entity: Slot,
    pub attribute: AttributeId,
    pub values: Vec<Num>,
}

impl Vary {
    pub fn parse(text: &str, rules: &Rules, script: &Script) -> Outcome<Vary> {
        Vary::read(text, rules, script).map_err(|why| BadInput::new(format!("cannot vary `{text}`: {why}")))
    }

    fn read(text: &str, rules: &Rules, script: &Script) -> Result<Vary, String> {
        let form = "write NAME.Attr=FROM..TO:STEP, such as hero.Strength=10..30:5";
        let (name, range) = text.split_once('=').ok_or(form)?;
        let name = name.trim();
        let (entity, attribute_name) = name.split_once('.').ok_or(form)?;
        let (range, step) = range.split_once(':').unwrap_or((range, "1"));
        let (from, to) = range.split_once("..").ok_or(form)?;

        let entity = script.names.find(Sort::Entity, entity)?;
        let attribute = rules.attribute(attribute_name).map_err(|error| error.to_string())?;
        match rules.attribute_role(attribute) {
            Ok(AttributeRole::Derived) => {
                return Err(format!("`{attribute_name}` follows a formula; vary an attribute that it reads"));
            }
            Ok(AttributeRole::Meta) => return Err(format!("`{attribute_name}` holds no value")),
            _ => {}
        }
        Ok(Vary {
            name: name.to_owned(),
            entity,
            attribute,
            values: values(raw(from)?, raw(to)?, raw(step)?)?,
        })
    }
}

fn raw(text: &str) -> Result<i128, String> {
    let number: Num = text.trim().parse().map_err(|error| format!("cannot read `{text}`: {error}"))?;
    Ok(number.raw().into())
}

fn values(from: i128, to: i128, step: i128) -> Result<Vec<Num>, String> {
    if step <= 0 {
        return Err("STEP must be above 0".to_owned());
    }
    if to < from {
        return Err("TO is below FROM".to_owned());
    }
    let count = (to - from) / step + 1;
    if count > VALUES {
        return Err(format!("that is {count} values, and the limit is {VALUES}; take a larger STEP"));
    }
    Ok((0..count).map(|index| Num::from_raw((from + index * step) as i64)).collect())
}
