//! The JSON Schema agrees with the loader.

use std::fs;

use boon::{Compiler, Schemas};
use modstack::Content;
use serde_json::Value;
use toml::de::{DeTable, DeValue};
use walkdir::WalkDir;

use crate::definitions::EVERYTHING;
use crate::reference::{IMPORTS, PAGES, block, examples};

fn schema() -> Value {
    serde_json::from_str(&Content::schema()).unwrap()
}

fn json(toml: &DeValue) -> Value {
    match toml {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).unwrap().into(),
        DeValue::Float(float) => float.as_str().parse::<f64>().unwrap().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(list) => list.iter().map(|entry| json(entry.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, entry)| (key.get_ref().to_string(), json(entry.get_ref()))).collect()
        }
    }
}

fn validator(schema: Value) -> impl Fn(&str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:modstack", schema).unwrap();
    let index = compiler.compile("urn:modstack", &mut schemas).unwrap();
    move |text| {
        let document = json(&DeValue::Table(DeTable::parse(text).unwrap().into_inner()));
        schemas.validate(&document, index).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn all_example_content_is_valid() {
    let files =
        WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games")).into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "toml"));
    let games: Vec<_> = files.map(|file| fs::read_to_string(file.path()).unwrap()).collect();
    assert!(games.len() > 10);
    let validate = validator(schema());
    for text in examples().chain([block(IMPORTS, "toml"), EVERYTHING]).map(str::to_owned).chain(games) {
        assert_eq!(validate(&text), Ok(()));
    }
}

#[test]
fn wrong_keys_and_types_are_invalid() {
    let validate = validator(schema());
    for text in [
        "effects.E.duraton = 1",
        "attributes.A = true",
        "attributes.A.pool = 'ratio'",
        "items.I.affixes.Prefix.most = 1",
        "slots.S = -1",
        "curves.C = [[1]]",
        "traits.T.Mage = 1",
        "effects.E.duration.tims = 2",
        "effects.E.optional = true",
        "patch.effects.E.modifiers.change = [{ add = 1 }]",
        "patch.effects.E.modifiers.remove = [{ atribute = 'A' }]",
    ] {
        assert!(validate(text).is_err(), "{text}");
    }
}

#[test]
fn a_projects_schema_knows_its_names() {
    let content = crate::with_common("effects.Dot.template = true");
    let validate = validator(serde_json::from_str(&content.schema_with_names().unwrap()).unwrap());
    for (text, right, wrong) in [
        ("effects.E.modifiers = [{ attribute = '?', add = 1 }]", "Attack", "Atack"),
        ("patch.effects.E.modifiers.change = [{ where.attribute = '?' }]", "Attack", "Zap"),
        ("effects.E.grants.append = ['?']", "State", "Stunned"),
        ("effects.E.extends = '?'", "Dot", "Attack"),
        ("abilities.A.self = ['?']", "Zap", "Dot"),
        ("kinds.K.base.?.times = 2", "Attack", "Atack"),
        ("items.I.slot = '?'", "Hand", "Foot"),
    ] {
        assert_eq!(validate(&text.replace('?', right)), Ok(()));
        assert!(validate(&text.replace('?', wrong)).is_err(), "{text}");
    }
    assert_eq!(validate("tags = ['New']\nkinds.K.attributes = ['Resist']"), Ok(()));
}

#[test]
fn every_key_is_described_there_and_in_the_reference() {
    let (schema, mut keys) = (schema(), 0);
    let mut pending = vec![&schema];
    while let Some(value) = pending.pop() {
        for (key, property) in value["properties"].as_object().into_iter().flatten() {
            assert!(property["description"].as_str().unwrap().ends_with('.'), "{key}");
            let is_named = |page: &&str| page.contains(&format!("`{key}`"));
            assert!(PAGES.iter().chain([&IMPORTS]).any(is_named), "the reference lacks `{key}`");
            keys += 1;
        }
        pending.extend(value.as_object().into_iter().flat_map(|object| object.values()));
        pending.extend(value.as_array().into_iter().flatten());
    }
    assert!(keys > 100);
}
