//! What players are told: designers' words, evaluated tooltips and translations.
#![cfg(feature = "fluent")]

mod amounts;
mod games;
mod keys;
mod tooltips;
mod translation;
mod truth;

use modstack::{Content, Rules};

/// Stands in a test's file just before the place that an error should name.
const HERE: char = '‸';

const COMMON: &str = r#"
tags = ["Race.Ogre", "State.Stunned", "Fire"]
settings.time_unit = "second"
slots = { Hand = 1, Gem = 0 }
[attributes]
Power = 10
Armor = 0
Crit = { base = 0.05, shown = "percent" }
Health = { pool = true, max = 1000 }
Mana = { pool = true, max = 100 }
Damage = { drains = ["Health"] }
Healing = { fills = ["Health"] }
"#;

fn content(files: &[(&str, &str)]) -> Content {
    let with = |content: Content, (name, text): &(&str, &str)| content.file(name, text.replace(HERE, ""));
    files.iter().fold(Content::new().file("common.toml", COMMON), with)
}

fn rules(text: &str) -> Rules {
    content(&[("game.toml", text)]).compile().unwrap_or_else(|error| panic!("{error}"))
}

/// The content is refused with `message`, at the mark in its last file.
#[track_caller]
fn refused(files: &[(&str, &str)], message: &str) {
    let (error, (name, text)) = (content(files).compile().unwrap_err().to_string(), files[files.len() - 1]);
    let before: Vec<_> = text[..text.find(HERE).unwrap()].split('\n').collect();
    let place = format!("{name}:{}:{}", before.len(), before[before.len() - 1].chars().count() + 1);
    assert!(error.contains(message) && error.contains(&place), "expected `{message}` at {place}:\n{error}");
}
