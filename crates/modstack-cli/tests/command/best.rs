//! `best`

use std::collections::BTreeSet;

use modstack::{Num, Rules, Spawn, World};
use serde_json::{Value, json};

use crate::support::*;

/// The maul needs what a ring or the title gives, and the set's pieces are each the weakest of their slot.
const GEAR: &str = r#"
attributes = { Strength = 10, Speed = 10, Armor = 0, Attack = "Strength * 2" }
slots = { Hand = 1, Head = 1, Ring = 2 }

[items]
Dagger = { slot = "Hand", stats = [{ attribute = "Attack", add = 3 }, { attribute = "Speed", add = 4 }] }
Maul   = { slot = "Hand", requires = "Strength >= 14", stats = [{ attribute = "Attack", add = 40 }, { attribute = "Speed", add = -3 }] }
Claw   = { slot = "Hand", set = "Wolf", stats = [{ attribute = "Attack", add = 1 }] }
Helm   = { slot = "Head", stats = [{ attribute = "Armor", add = 9 }, { attribute = "Speed", add = -1 }] }
Plume  = { slot = "Head", stats = [{ attribute = "Speed", add = 1 }] }
Pelt   = { slot = "Head", set = "Wolf", stats = [{ attribute = "Armor", add = 2 }] }
Band   = { slot = "Ring", stats = [{ attribute = "Strength", add = 2 }] }
Loop   = { slot = "Ring", stats = [{ attribute = "Speed", percent = 15 }] }
Seal   = { slot = "Ring", stats = [{ attribute = "Armor", add = 4 }] }

[sets.Wolf]
bonuses = [{ pieces = 2, stats = [{ attribute = "Attack", percent = 90 }] }]

[titles]
Strong = { stats = [{ attribute = "Strength", add = 2 }] }
Swift  = { stats = [{ attribute = "Speed", add = 1 }] }
"#;

fn folder(scenario: &str) -> Folder {
    let folder = Folder::with_scenario(scenario);
    folder.write("rules.toml", GEAR);
    folder
}

fn best(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("best . it --for hero --json {options}")).exits(0).objects().remove(0)
}

fn values(report: &Value) -> Vec<Num> {
    let loadouts = report["loadouts"].as_array().unwrap();
    loadouts.iter().map(|loadout| loadout["value"].to_string().parse().unwrap()).collect()
}

fn pieces(report: &Value, key: &str) -> Value {
    report["loadouts"][0]["pieces"].as_array().unwrap().iter().map(|piece| piece[key].clone()).collect()
}

/// Every value that a loadout can give, from the greatest, each from a world of its own.
fn brute_force(formula: &str, least_armor: i32) -> Vec<Num> {
    let rules = Rules::parse(GEAR).unwrap();
    let query = rules.query_about("hero", formula, |name| name == "hero").unwrap();
    let rings = ["", "Band", "Loop", "Seal"];
    let choices = [
        &["", "Strong", "Swift"][..],
        &rings,
        &rings,
        &["", "Helm", "Plume", "Pelt"],
        &["", "Dagger", "Maul", "Claw"],
    ];
    let loadouts = choices.iter().fold(vec![vec![]], |all: Vec<Vec<&str>>, names| {
        all.iter().flat_map(|start| names.iter().map(|&name| [&start[..], &[name]].concat())).collect()
    });
    let value = |loadout: Vec<&str>| {
        let mut world = World::new(&rules).unwrap();
        let hero = world.spawn(Spawn::any()).unwrap();
        if let Ok(title) = rules.title(loadout[0]) {
            world.unlock_title(hero, title).unwrap();
            world.choose_title(hero, Some(title)).unwrap();
        }
        for item in loadout[1..].iter().filter_map(|name| rules.item(name).ok()) {
            let copy = world.roll_item(item, hero).unwrap();
            world.equip(copy).ok()?;
        }
        let is_kept = world.value(hero, rules.attribute("Armor").unwrap()).unwrap() >= least_armor.into();
        is_kept.then(|| world.evaluate(&query, &[hero], &|_| 0).unwrap())
    };
    loadouts.into_iter().filter_map(value).collect::<BTreeSet<_>>().into_iter().rev().collect()
}

#[test]
fn it_agrees_with_brute_force() {
    let folder = folder("spawn hero");
    for (formula, armor) in [("Attack*Speed", 0), ("Attack*Speed", 10), ("Attack", 0), ("Speed*10-Attack", 4)]
    {
        let report = best(&folder, &format!("--maximise {formula} --keep Armor>={armor} --top 1000"));
        assert_eq!(values(&report), brute_force(formula, armor), "{formula} with {armor} armor");
        assert_eq!(json!([report["exhaustive"], report["tried"]]), json!([true, 480]));
    }
}

#[test]
fn each_piece_has_its_worth() {
    let folder = folder("spawn hero");
    let report = best(&folder, "--maximise Attack --keep hero.Armor>=9");
    assert_eq!(pieces(&report, "name"), json!(["Strong", "Maul", "Helm", "Band", "Band"]));
    assert_eq!(pieces(&report, "worth"), json!([4, 40, 0, 4, 4]));
    assert_eq!(pieces(&report, "keeps"), json!([false, false, true, false, false]));
    assert_eq!(json!([report["now"], report["loadouts"][0]["value"]]), json!([20, 72]));

    let text = folder.run("best . it --for hero --maximise Attack --keep Armor>=13").exits(0);
    text.says(&["Tried all 480 loadouts.", "1. 68", "Band    needed", "+0, keeps a condition"]);
}

#[test]
fn a_search_says_that_it_is_one_and_is_the_same_on_any_threads() {
    let folder = folder("spawn hero");
    let [one, three] = [1, 3]
        .map(|threads| best(&folder, &format!("--maximise Attack*Speed --tries 479 --threads {threads}")));
    assert_eq!(one, three);
    assert_eq!(one["exhaustive"], false);
    assert!(one["method"].as_str().unwrap().starts_with("A search with seed 0"));
    assert!(brute_force("Attack*Speed", 0)[..10].contains(&values(&one)[0]));
}

#[test]
fn a_search_finds_a_set_whose_pieces_are_each_the_worst() {
    let slots = Vec::from_iter((0..12).map(|slot| format!("S{slot}")));
    let mut content = String::from("attributes.Attack = 0\n");
    content += "sets.All = { bonuses = [{ pieces = 9, stats = [{ attribute = 'Attack', add = 1000 }] }] }\n";
    for (index, slot) in slots.iter().enumerate() {
        content += &format!("slots.{slot} = 1\n");
        for size in 0..6 {
            let set = if size == 0 && index < 9 { "set = 'All', " } else { "" };
            let stats = format!("[{{ attribute = 'Attack', add = {size} }}]");
            content += &format!("items.{slot}_{size} = {{ slot = '{slot}', {set}stats = {stats} }}\n");
        }
    }
    let folder = folder("spawn hero");
    folder.write("rules.toml", content);
    assert_eq!(values(&best(&folder, "--maximise Attack --tries 50000 --top 1")), [1015.into()]);
}

#[test]
fn it_can_choose_among_what_is_owned_and_counts_what_the_scenario_left() {
    let folder = folder(
        "spawn hero Strength=12\ngive Band to hero as band\ngive Maul to hero as maul\ngive Loop to hero as loop\nequip loop",
    );
    let report = best(&folder, "--maximise Attack --owned");
    assert_eq!((pieces(&report, "name"), values(&report)[0]), (json!(["Maul", "Band"]), 68.into()));
    assert_eq!(report["tried"], 8);
}

#[test]
fn rolls_lie_where_quality_says() {
    let folder = folder("spawn hero");
    folder.write("rules.toml", "attributes.Attack = 0\nslots.Hand = 1\nitems.Axe = { slot = 'Hand', stats = [{ attribute = 'Attack', add = [10, 20] }] }");
    for (options, expected) in [("", 20), ("--quality 0.55", 15), ("--quality 0", 10)] {
        assert_eq!(values(&best(&folder, &format!("--maximise Attack {options}")))[0], expected.into());
    }
}

#[test]
fn mistakes_are_named() {
    let folder = folder("spawn hero");
    for (options, status, said) in [
        ("--for heor --maximise Attack", 2, "did you mean `hero`"),
        ("--for hero --maximise Atack", 2, "did you mean `Attack`"),
        ("--for hero --maximise Attack --keep Armor", 2, "must be a condition"),
        ("--for hero --maximise Attack/0", 2, "no loadout has a value"),
        ("--for hero --maximise Attack --tries 10000000001", 2, "10000000000"),
        ("--for hero --maximise Attack --owned", 2, "no item to wear"),
        ("--for hero --maximise Attack --keep Armor>99", 1, "None keeps the conditions"),
    ] {
        folder.run(&format!("best . it {options}")).exits(status).says(&[said]);
    }
}
