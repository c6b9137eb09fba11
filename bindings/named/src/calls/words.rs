//! Explanations and tooltips.

use modstack::*;

use super::With;
use crate::arguments::Argument;
use crate::error::{Error, Result};
use crate::results::record;
use crate::{Handle, Value, tables};

calls! {
    World { world }
    explain(entity: Entity, attribute: AttributeId) => world.explain_with_parts(entity, attribute)?;
    trace_hits(count: u32, entity: Option<Entity>) => match entity {
        Some(entity) => world.trace_hits_of(entity, count as usize),
        None => world.trace_hits(count as usize),
    };
    hit_traces() => Vec::from_iter(world.hit_traces());
    describe(
        thing: Topic, by: Option<Entity>, on: Option<Entity>, level: Option<Num>, language: Option<String>,
    ) => tooltip(&world.describe(narrowed(thing, by, on, level))?, language, world.rules())?;
    describe_value(entity: Entity, attribute: AttributeId, language: Option<String>) => {
        tooltip(&world.explain(entity, attribute)?.describe(), language, world.rules())?
    };
}

impl Argument for Topic {
    fn from_value(value: Value, rules: &Rules) -> Result<Topic> {
        match value {
            Value::Text(path) => tables::definition(rules, &path),
            Value::Handle(Handle::EffectHandle(handle)) => Ok(handle.into()),
            Value::Handle(Handle::ItemHandle(handle)) => Ok(handle.into()),
            other => Err(Error::expected("a key path, an `EffectHandle` or an `ItemHandle`", &other)),
        }
    }
}

pub fn narrowed(topic: Topic, by: Option<Entity>, on: Option<Entity>, level: Option<Num>) -> Topic {
    topic.with(by, Topic::by).with(on, Topic::on).with(level, Topic::level)
}

pub fn tooltip(description: &Description, language: Option<String>, rules: &Rules) -> Result<Value> {
    let language = &language.unwrap_or_default();
    let line = |(line, text): (&DescriptionLine, String)| {
        let tone = Value::Name(format!("{:?}", line.tone).to_lowercase());
        Ok(record!(rules; text: text, depth: line.depth, active: line.active, tone: tone))
    };
    let lines = description.lines.iter().zip(description.lines_in(language)).map(line);
    Ok(record!(rules;
        name: description.name_in(language),
        lines: lines.collect::<Result<Vec<_>>>()?,
        text: description.text_in(language),
        data: description.data,
        hidden: description.is_hidden,
    ))
}
