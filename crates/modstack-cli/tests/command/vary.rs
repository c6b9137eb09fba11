//! `sim --vary` of the content's numbers, and of two at once.

use serde_json::{Value, json};

use crate::support::*;

const MORE_RULES: &str = r#"
[attributes]
Luck = "calc(Bonus)"
Resist = 1
"Resist.Fire" = 2

[curves]
Growth = [[0, 0], [10, 100]]

[calculations]
Bonus = "3 - 1"

[kinds.creature]
base = { Strength = 4 }

[kinds.ogre]
extends = "creature"

[effects.Curse]
template = true
duration = 2
stacking = { limit = 1 }
modifiers = [{ attribute = "Resist", add = 1 }, { attribute = "Strength", add = -1 }]

[effects.Hex]
extends = "Curse"
duration = { times = 2 }

[patch.effects.Rage]
duration = { plus = 1 }
"#;

const BURN: &str = "spawn orc\napply Burning to orc\nwait 10\nprint 100 - orc.Health + orc.Strength # loss";

fn game(scenario: &str) -> Folder {
    let folder = Folder::with_scenario(scenario);
    folder.write("more.toml", MORE_RULES);
    folder
}

fn column(ran: &Ran, key: &str) -> Value {
    ran.objects().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_key_path_reaches_any_number() {
    let hexed = "spawn orc\napply Hex to orc\napply Hex to orc\napply Hex to orc\nwait 3\nprint orc.Strength";
    for (vary, scenario, means) in [
        ("effects.Burning.duration=1..2", BURN, [30, 40]),
        ("effects.Burning.modifiers[0].add=1..2", BURN, [14, 18]),
        ("attributes.Strength.max=1..2", BURN, [41, 42]),
        ("attributes.Strength=1..2", BURN, [41, 42]),
        ("attributes.Strength.base=1..2", BURN, [41, 42]),
        ("attributes.Resist.Fire=7..8", "print global.Resist.Fire * 10 + global.Resist", [71, 81]),
        ("attributes.\"Resist.Fire\".base=7..8", "print global.Resist.Fire", [7, 8]),
        ("attributes.Attack[0]=3..4", "print global.Attack", [30, 40]),
        ("calculations.Bonus[1]=-1..0", "print global.Luck", [4, 3]),
        ("curves.Growth[1][1]=10..20:10", "print curve(Growth, 5)", [5, 10]),
        ("kinds.creature.base.Strength=1..2", "spawn orc ogre\nprint orc.Strength", [1, 2]),
        ("kinds.ogre.base.Resist=5..6", "spawn orc ogre\nprint orc.Resist + orc.Strength", [9, 10]),
        ("effects.Curse.duration=1..2", hexed, [10, 9]),
        ("effects.Hex.stacking.limit=2..3", hexed, [8, 7]),
        ("effects.Hex.modifiers[1].add=-3..-2", hexed, [7, 8]),
        ("effects.Rage.duration=1..2", "apply Rage to global\nwait 1.5\nprint global.Attack", [20, 30]),
    ] {
        let ran = game(scenario).run(&format!("sim . it --runs 2 --json --vary {vary}")).exits(0);
        assert_eq!(column(&ran, "mean"), json!(means), "{vary}");
        assert_eq!(ran.objects()[0]["vary"], vary.split('=').next().unwrap());
    }
}

#[test]
fn a_varied_number_gives_what_editing_the_file_gives() {
    let folder = Folder::empty();
    copy_folder(&repository().join("games/arpg"), folder.path());
    let sim =
        |options: &str| folder.run(&format!("sim . giantsbane_alone --runs 50 --json {options}")).exits(0);
    let (before, varied) =
        (sim(""), sim("--vary executions.Swing.script[0]=2..2 --vary kinds.ogre.base.Armor=90..90"));
    folder.edit("melee.toml", "let force = 1", "let force = 2");
    folder.edit("creatures.toml", "Vitality = 27, Armor = 25", "Vitality = 27, Armor = 90");
    assert_eq!(column(&varied, "histogram"), column(&sim(""), "histogram"));
    assert_ne!(column(&varied, "histogram"), column(&before, "histogram"));
}

#[test]
fn two_at_once_give_a_heat_map() {
    let folder = game(BURN);
    let sim = "sim . it --runs 2 --vary effects.Burning.duration=1..2 --vary orc.Strength=0..20:10";
    let ran = folder.run(&format!("{sim} --json")).exits(0);
    assert_eq!(column(&ran, "value"), json!([1, 1, 1, 2, 2, 2]));
    assert_eq!(column(&ran, "value2"), json!([0, 10, 20, 0, 10, 20]));
    assert_eq!(column(&ran, "mean"), json!([20, 30, 40, 30, 40, 50]));
    assert_eq!(ran.objects()[0]["vary2"], "orc.Strength");

    folder.run(&format!("{sim} --csv out.csv")).exits(0).says(&[
        "with effects.Burning.duration down and orc.Strength across",
        "         0     10     20\n  1  ·· 20  ░░ 30  ▓▓ 40\n  2  ░░ 30  ▓▓ 40  ██ 50\n",
    ]);
    let sheet = folder.read("out.csv");
    assert!(
        sheet.contains("label,effects.Burning.duration,orc.Strength,runs,")
            && sheet.contains(",loss,2,20,2,2,50,")
    );
}

#[test]
fn two_bases_of_one_entity_are_both_replaced() {
    let folder = game("spawn items Strength=1 Resist=1\nprint items.Strength * 10 + items.Resist");
    let ran =
        folder.run("sim . it --runs 1 --json --vary items.Strength=2..3 --vary items.Resist=4..5").exits(0);
    assert_eq!(column(&ran, "mean"), json!([24, 25, 34, 35]));
}

#[test]
fn a_wrong_path_name_or_range_gets_the_nearest_right_one() {
    let folder = game(BURN);
    for (vary, meant) in [
        ("effect.Burning.duration=2..6", "effects.Burning.duration"),
        ("Burning.duration=2..6", "effects.Burning.duration"),
        ("effects.Burn.duration=2..6", "effects.Burning.duration"),
        ("effects.Burning.duratoin=2..6", "effects.Burning.duration"),
        ("effects.Burning.duration.base=2..6", "effects.Burning.duration"),
        ("effects.Burning.modifiers[1].add=2..6", "effects.Burning.modifiers[0].add"),
        ("effects.Burning.modifiers.0.add=2..6", "effects.Burning.modifiers[0].add"),
        ("effects.Burning.modifiers[99999999999999999999999].add=2..6", "effects.Burning.modifiers[0].add"),
        ("kinds.ogre.base.Strenght=2..6", "kinds.ogre.base.Strength"),
        ("orc.Strenght=2..6", "Strength"),
        ("ork.Strenght=2..6", "orc"),
        ("orc.Strength=6..2", "orc.Strength=2..6"),
        ("orc.Strength=2-6", "orc.Strength=2..6"),
        ("orc.Strength=2...6", "orc.Strength=2..6"),
        ("orc.Strength=-6..=-2:-2", "orc.Strength=-6..-2:2"),
        ("orc.Strength=0..5000", "orc.Strength=0..5000:10"),
        ("effects.Hex.stacking.limit=0..3:0.5", "effects.Hex.stacking.limit=1..3"),
    ] {
        folder.run(&format!("sim . it --vary {vary}")).exits(2).says(&[&format!("did you mean `{meant}`?")]);
    }
}

#[test]
fn what_cannot_be_swept_is_refused_before_any_run() {
    // Any run would fail, with status 1.
    let folder = game("spawn orc\nexpect false\nprint 1");
    for (options, cause) in [
        ("--vary effects.Burning=1..2", "`effects.Burning.modifiers[0].add` (10)"),
        (
            "--vary attributes.Attack=1..2",
            "is a formula; name one of its numbers: `attributes.Attack[0]` (2)",
        ),
        ("--vary effects.Burning.grants[0]=1..2", "holds no number"),
        ("--vary effects.\"é[=1..2", "it has `Broken`"),
        ("--vary curves.Growth[0][0]=0..10", "does not load with curves.Growth[0][0]=10"),
        ("--vary attributes.Strength=1..2 --vary attributes.Strength.base=1..2", "the same number"),
        ("--vary orc.Strength=1..51 --vary orc.Resist=1..50", "2550 combinations, and the limit is 2500"),
        ("--vary orc.Strength=1..1000 --runs 2000000", "take `--runs 1000000`"),
        ("--vary orc.Strength=1..2 --vary orc.Resist=1..2 --vary orc.Health=1..2", "not 3"),
    ] {
        folder.run(&format!("sim . it {options}")).exits(2).says(&[cause]);
    }
}

#[test]
fn a_failing_run_names_its_values_and_its_line() {
    game(&format!("{BURN}\nexpect orc.Health > 50"))
        .run("sim . it --runs 2 --vary effects.Burning.duration=2..6 --vary orc.Resist=1..2")
        .exits(1)
        .says(&["with seed 0 and effects.Burning.duration=4 and orc.Resist=1", "it.toml:7: expect"]);
}
