//! The first byte chooses where the rest stands: in a query, or in one of the places that take a formula.
#![no_main]

use std::sync::LazyLock;

use modstack::{Entity, Rules, World};
use modstack_fuzz::battle;

const NAMES: &str = r#"
tags = ["State.Wet", "Cue.Hit"]
curves.Tier = { points = [[0, 0], [3, 7], [9, 8]], interpolation = "cubic" }
relations.army = {}
calculations.Mitigation = "100 / (100 + Armor)"
[attributes]
Armor = 5
Strength = 10
Health = { pool = true, max = "Strength * 9" }
Damage = { drains = ["Health"] }
"#;

/// Each follows [`NAMES`], with the formula in place of the `@`.
const PLACES: &[&str] = &[
    "A = @",
    "A = { base = 3, shape = @ }",
    "A = { pool = 'keep_ratio', max = @ }",
    "[effects.E]\nmodifiers = [{ attribute = 'Damage', add = @ }]",
    "[effects.E]\nduration = 3\nmodifiers = [{ attribute = 'Armor', percent = @ }]",
    "[effects.E]\nduration = 3\nmodifiers = [{ attribute = 'Armor', add = 1, when = @ }]",
    "[effects.E]\nduration = 3\ngrants = ['State.Wet']\nwhile = @",
    "[effects.E]\nduration = @",
    "[effects.E]\nduration = 3\ntriggers = [{ on = 'taken', attribute = 'Damage', apply = 'E', when = @ }]",
    "[effects.E]\nexecution = 'X'\n[executions]\nX = @",
    "[abilities.B]\ncooldown = @",
];

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut world = battle::builder(&battle::rules()).build().unwrap();
    modstack_fuzz::play(&mut world, 1, 500);
    world
});

fn ask(text: &str) {
    match WORLD.rules().query(text, |name| matches!(name, "a" | "b")) {
        Ok(query) => {
            let entities: Vec<_> =
                WORLD.entities().chain([Entity::GLOBAL; 2]).take(query.names().len()).collect();
            for query in query.terms().iter().map(|term| term.query()).chain([&query]) {
                _ = WORLD.evaluate(query, &entities, &|_| 2);
            }
        }
        Err(error) => assert!(text.get(error.span()).is_some(), "{error}"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&place, Ok(text))) = bytes.split_first().map(|(place, rest)| (place, str::from_utf8(rest)))
    else {
        return;
    };
    // Queries are the quickest way into the parser, so they get most of the choices.
    let Some(place) = place.checked_sub(b'a').and_then(|place| PLACES.get(usize::from(place))) else {
        return ask(text);
    };
    match Rules::parse(&format!("{NAMES}{}", place.replace('@', &format!("'''{text}'''")))) {
        Ok(rules) => modstack_fuzz::try_out(&rules),
        Err(error) => drop(error.to_string()),
    }
});
