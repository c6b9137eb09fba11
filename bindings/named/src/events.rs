//! Events as dictionaries. They are read through `serde`, so a new event or field needs nothing here.

use heck::ToSnakeCase;
use modstack::{EffectHandle, Entity, Event, ItemHandle, ModifierHandle, Num, PreparedHandle, Rules};
use serde_content::{Data, Number, Serializer, Value as Tree};

use crate::error::{Error, Result};
use crate::results::{ToValue, Word, record};
use crate::{Value, tables};

/// The `time`, the name of the `event` such as `effect_applied`, and its fields.
pub fn event_as_value(time: Num, event: &Event, rules: &Rules) -> Result<Value> {
    if let Event::Fault(fault) = event {
        return Ok(record!(rules; time: time, event: Word("fault"), message: fault.describe(rules)));
    }
    let tree = Serializer::new().human_readable().serialize(event).map_err(Error::invalid)?;
    let Tree::Enum(variant) = &tree else { return Err(unreadable(&tree)) };
    let Data::Struct { fields } = &variant.data else { return Err(unreadable(&tree)) };
    let mut entries = vec![
        ("time".to_owned(), Value::Number(time)),
        ("event".to_owned(), Value::Name(variant.variant.to_snake_case())),
    ];
    for (key, tree) in fields {
        entries.push((key.to_string(), field(tree, rules)?));
    }
    Ok(Value::Map(entries))
}

fn field(tree: &Tree, rules: &Rules) -> Result<Value> {
    match tree {
        Tree::Option(inner) => inner.as_ref().map_or(Ok(Value::None), |inner| field(inner, rules)),
        Tree::Bool(flag) => flag.to_value(rules),
        Tree::Number(Number::U32(count)) => count.to_value(rules),
        Tree::Number(Number::U64(count)) => count.to_value(rules),
        // Events are `Copy`, so their only text is that of a `Num`.
        Tree::String(digits) => digits.parse().map(Value::Number).map_err(Error::invalid),
        Tree::Enum(word) if word.data == Data::Unit => Ok(Value::Name(word.variant.to_snake_case())),
        Tree::Struct(pair) => {
            id_or_handle(&pair.name, &pair.data, rules).unwrap_or_else(|| Err(unreadable(tree)))
        }
        _ => Err(unreadable(tree)),
    }
}

fn id_or_handle(type_name: &str, data: &Data, rules: &Rules) -> Option<Result<Value>> {
    let Data::Struct { fields } = data else { return None };
    let &[(_, Tree::Number(Number::U32(index))), (_, Tree::Number(Number::U32(check)))] = &fields[..] else {
        return None;
    };
    let bits = u64::from(check) << 32 | u64::from(index);
    match type_name {
        "Entity" => Some(Entity::from_bits(bits).to_value(rules)),
        "EffectHandle" => Some(EffectHandle::from_bits(bits).to_value(rules)),
        "ItemHandle" => Some(ItemHandle::from_bits(bits).to_value(rules)),
        "ModifierHandle" => Some(ModifierHandle::from_bits(bits).to_value(rules)),
        "PreparedHandle" => Some(PreparedHandle::from_bits(bits).to_value(rules)),
        _ => tables::name_by_type(rules, type_name, bits),
    }
}

fn unreadable(tree: &Tree) -> Error {
    Error::invalid(format!("an event holds what has no value in a dictionary: {tree:?}"))
}
