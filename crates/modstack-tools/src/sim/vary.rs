//! One `--vary`: what it changes, and to which values.

use modstack::tooling::{KeyPath, find_number};
use modstack::{AttributeId, AttributeRole, Num, Rules};

use super::range;
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Script, Slot, Sort};

pub struct Vary {
    /// What stands before the `=`.
    pub name: String,
    pub target: Target,
    pub values: Vec<Num>,
}

#[derive(PartialEq, Eq)]
pub enum Target {
    /// The base with which an entity of the scenario spawns.
    Base(Slot, AttributeId),
    Content(KeyPath),
}

impl Vary {
    pub fn parse(text: &str, project: &Project, script: &Script) -> Outcome<Vary> {
        let refusal = |why: String| BadInput::new(format!("cannot vary `{text}`: {why}"));
        let form = "write NAME.Attr=FROM..TO:STEP, such as hero.Strength=10..30:5, \
            or start with a key path, as in effects.Burn.duration=2..6";
        let (name, range) = text.split_once('=').ok_or_else(|| refusal(form.to_owned()))?;
        let name = name.trim();
        let (first, rest) = name.split_once('.').ok_or_else(|| refusal(form.to_owned()))?;

        // An entity may be called `items`, and then comes first wherever the rest is an attribute.
        let is_of_entity = if KeyPath::tables().any(|table| table == first) {
            script.names.get(Sort::Entity, first).is_some() && project.rules.attribute(rest).is_ok()
        } else {
            script.names.suggestion(Sort::Entity, first).is_some() || project.rules.attribute(rest).is_ok()
        };
        let target = if is_of_entity {
            base(first, rest, &project.rules, script)
        } else if script.is_recorded() {
            Err("a save or a replay is of the content as it is, so only NAME.Attr can be varied".to_owned())
        } else {
            find_number(project.content()?, name)?.map(Target::Content)
        };
        let target = target.map_err(refusal)?;
        let whole = if let Target::Content(path) = &target { path.whole.as_ref() } else { None };
        let values = range::values(name, range, whole).map_err(refusal)?;
        Ok(Vary { name: name.to_owned(), target, values })
    }
}

fn base(entity: &str, name: &str, rules: &Rules, script: &Script) -> Result<Target, String> {
    let entity = script.names.find(Sort::Entity, entity)?;
    let attribute = rules.attribute(name).map_err(|error| error.to_string())?;
    match rules.attribute_role(attribute) {
        Ok(AttributeRole::Derived) => {
            Err(format!("`{name}` follows a formula; vary an attribute that it reads"))
        }
        Ok(AttributeRole::Meta) => Err(format!("`{name}` holds no value")),
        _ => Ok(Target::Base(entity, attribute)),
    }
}
