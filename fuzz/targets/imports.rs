//! All that content is made of but TOML: CSV, JSON and ini files, workbooks, translations and packs.
//!
//! The input's first line is a file's name, and may go on after a space with the entries of `[import]`. The rest is
//! the file. If that is a [bundle](bundle), it is zipped, so that what is inside a workbook or a pack is reached.
#![no_main]

use modstack::Content;
use modstack_fuzz::{bundle, seeds};

const GAME: &str = r#"
tags = ["Class.Warrior", "Ability.Dash", "Gear.Weapon"]
attributes = { Attack = 10, Armor = 0, Strength = 5, A0 = 1 }
slots = { Weapon = 1, Ring = 2 }
groups.Snares.weights = [1]
sets.Ember.bonuses = []
traits.Primary = { "Class.Warrior" = "Strength" }
kinds.beast.base.Armor = 2
abilities.Roar = { cooldown = 90, self = ["Rage"] }

[effects.Rage]
description = "Gives { $bonus } Attack."
figures = { bonus = "Strength * 2" }
duration = 5
modifiers = [{ attribute = "Attack", percent = 20 }]
"#;

fn write_seeds() {
    let pack = include_bytes!("../../crates/modstack/tests/authoring/fixtures/pack-1.zip");
    seeds::write("imports", "deflated", [b"mod.zip\n", &pack[..]].concat());
    // Most of the German file is the engine's own phrases, which any content can translate.
    let german = Vec::from_iter(include_str!("../../games/cards/de.ftl").split("\n# > "));
    for (place, messages) in german.chunks(20).enumerate() {
        seeds::write(
            "imports",
            &format!("german-{place}"),
            format!("de.ftl\n# > {}", messages.join("\n# > ")),
        );
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    let (heading, rest) = bundle::heading(bytes);
    let (name, entries) = heading.split_once(' ').unwrap_or((&heading, ""));
    let file = match bundle::files(rest) {
        (_, parts) if parts.is_empty() => rest.to_vec(),
        (_, parts) => bundle::zipped(&parts),
    };
    let game = Content::new().file("game.toml", format!("{GAME}\n[import]\n{entries}\n"));
    let content = match name.ends_with(".zip") {
        true => game.layer(Content::new().file(name, &file)),
        false => game.file(name, &file),
    };
    let Some(rules) = modstack_fuzz::read_out(&content) else { return };
    if let Some((language, text)) = modstack::tooling::language_of_file(name).zip(str::from_utf8(&file).ok()) {
        _ = rules.revise_translation(&language, text);
    }
});
