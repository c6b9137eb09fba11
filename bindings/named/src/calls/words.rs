//! Explanations and tooltips.

use modstack::*;

use super::With;
use crate::error::{Error, Result};
use crate::results::record;
use crate::{Handle, Value, tables};

calls! {
    { world }
    explain(entity: Entity, attribute: AttributeId) => world.explain_with_parts(entity, attribute)?;
    trace_hits(count: u32, entity: Option<Entity>) => match entity {
        Some(entity) => world.trace_hits_of(entity, count as usize),
        None => world.trace_hits(count as usize),
    };
    hits() => Vec::from_iter(world.hits());
    describe(thing: Value, by: Option<Entity>, on: Option<Entity>, level: Option<Num>, language: Option<String>) => {
        let topic = topic(thing, world.rules())?.with(by, Topic::by).with(on, Topic::on).with(level, Topic::level);
        tooltip(&world.describe(topic)?, &language.unwrap_or_default(), world.rules())?
    };
}

fn topic(thing: Value, rules: &Rules) -> Result<Topic> {
    match thing {
        Value::Text(path) => tables::definition(rules, &path),
        Value::Handle(Handle::EffectHandle(handle)) => Ok(handle.into()),
        Value::Handle(Handle::ItemHandle(handle)) => Ok(handle.into()),
        other => Err(Error::expected("a key path, an `EffectHandle` or an `ItemHandle`", &other).at("thing")),
    }
}

fn tooltip(description: &Description, language: &str, rules: &Rules) -> Result<Value> {
    let line = |(line, text): (&DescriptionLine, String)| {
        let tone = format!("{:?}", line.tone).to_lowercase();
        Ok(record!(rules; text: text, depth: line.depth, active: line.active, tone: tone))
    };
    let lines = description.lines.iter().zip(description.lines_in(language)).map(line);
    Ok(record!(rules;
        name: description.name_in(language),
        lines: lines.collect::<Result<Vec<_>>>()?,
        text: description.text_in(language),
    ))
}
