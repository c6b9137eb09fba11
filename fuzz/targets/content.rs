//! Content with its formulas, templates, layers and patches. The input is a file of the first layer, and then a
//! [bundle](bundle) of more, in which each further folder is a layer. Whatever compiles is played on.
#![no_main]

use modstack::Content;
use modstack_fuzz::{battle, bundle, duel, seeds};

/// Joins an input that starts with `#+`, which can then be little more than a formula.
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

fn write_seeds() {
    let basics = std::fs::read(seeds::in_repository("games/cookbook/basics.toml")).unwrap();
    for (name, recipe) in seeds::files_in("games/cookbook") {
        seeds::write("content", &name, [&basics[..], b"\n--- recipe.toml\n", &recipe].concat());
    }
    for stack in ["inherited", "rebalance", "sheet", "two-mods"] {
        let (folder, mut bytes) =
            (format!("crates/modstack-cli/tests/conformance/layers/{stack}"), Vec::new());
        let layers = std::fs::read_dir(seeds::in_repository(&folder)).unwrap();
        let mut layers = Vec::from_iter(layers.map(|it| it.unwrap().file_name().into_string().unwrap()));
        layers.sort();
        for layer in layers {
            for (name, file) in seeds::files_in(&format!("{folder}/{layer}")) {
                bytes.extend(format!("\n--- {layer}/{name}\n").bytes().chain(file));
            }
        }
        seeds::write("content", stack, bytes);
    }
    for (name, text) in [
        ("battle", battle::CONTENT),
        ("duel", duel::BASE),
        ("casting", include_str!("../../crates/modstack/tests/melee/casting.toml")),
        ("melee", include_str!("../../crates/modstack/tests/melee/melee.toml")),
        ("everything", include_str!("../../crates/modstack/tests/content/everything.toml")),
        ("templates", include_str!("../../crates/modstack-cli/tests/conformance/templates.toml")),
    ] {
        seeds::write("content", name, text);
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    let (first, files) = bundle::files(bytes);
    let (mut content, mut layer) = (Content::new().file("content.toml", first), None);
    if first.starts_with(b"#+") {
        content = content.file("names.toml", NAMES);
    }
    for (name, file) in &files {
        let folder = name.split_once('/').map_or("", |(folder, _)| folder);
        if layer.replace(folder).is_some_and(|last| last != folder) {
            content = content.layer(Content::new().root(folder));
        }
        content = content.file(name, file);
    }
    let Some(rules) = modstack_fuzz::read_out(&content) else { return };
    if let Some(effect) = rules.ids::<modstack::EffectId>().next() {
        content.resolved(rules.name(effect).unwrap()).unwrap();
    }
    modstack_fuzz::try_out(&rules);
});
