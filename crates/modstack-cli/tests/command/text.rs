//! Players' tooltips and their translation: `text`, `show --lang` and a scenario's `describe`.

use crate::support::Folder;

const WORDS: &str = r#"
[abilities.Smite]
description = "Level { $level }."
cooldown = "1.5 * level"
target = ["Swing"]
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("words.toml", WORDS);
    folder
}

#[test]
fn a_translators_file_is_written_filled_in_and_kept_current() {
    let folder = folder();
    folder.run("text . --lang de --check").exits(1).says(&["missing: ability-Smite--description"]);
    assert!(!folder.path().join("de.ftl").exists());
    folder.run("text . --lang DE").exits(0).says(&["de.ftl: ", " missing, 0 stale"]);
    let blank = "# ability-Smite--description =";
    let filled = folder.read("de.ftl").replace(blank, "ability-Smite--description = Stufe { $level }.");
    folder.write("de.ftl", format!("\u{feff}{}", filled.replace('\n', "\r\n")));
    folder.run("show . Smite --lang de --level 3").exits(0).says(&["Cooldown: 4,5", "Stufe 3."]);

    folder.write("words.toml", WORDS.replace("Level", "Rank"));
    folder.run("text . --lang de").exits(0).says(&["1 stale", "stale: ability-Smite--description"]);
    let revised = folder.read("de.ftl");
    assert!(revised.contains("# STALE") && revised.contains("= Stufe { $level }.\r\n"), "{revised}");
    folder.run("text . --lang de").exits(0);
    assert_eq!(folder.read("de.ftl"), revised);
}

#[test]
fn a_broken_translation_is_reported_and_left_as_it_is() {
    let folder = folder();
    folder.write("de.ftl", "ability-Smite--description = { $levle }\n");
    folder.run("text . --lang de").exits(2).says(&["de.ftl:1:33", "`$level`"]);
    assert_eq!(folder.read("de.ftl"), "ability-Smite--description = { $levle }\n");
    folder.run("text . --lang ../de").exits(2).says(&["such as `de`"]);
}

#[test]
fn show_gives_the_players_tooltip_only_when_asked() {
    let folder = folder();
    folder.run("show . Smite").exits(0).says(&["Cooldown: 1.5 * level"]);
    folder.run("show . Smite --level 2").exits(0).says(&["Cooldown: 3\n", "Level 2."]);
    folder.run("show . Smite --lang fr").exits(2).says(&["no translation into `fr`"]);
    folder.run("show . Smiet --lang en").exits(2).says(&["`Smite`"]);
}

#[test]
fn a_scenario_describes_effects_items_and_abilities() {
    let folder = folder();
    let script = "spawn hero\napply Rage to hero as rage\ngive Axe to hero as axe\nwait 2\n\
                  describe rage\ndescribe axe\ndescribe hero Smite on hero\n";
    folder.run_with_input("run . --quiet --script -", script).exits(0).says(&[
        "Rage\n  +50% Attack\n  3 left",
        "Axe\n  Hand\n  +20% Attack (multiplicative)",
        "Deals 60 Damage (25% chance)\n  Otherwise:\n    Deals 30 Damage",
    ]);
    let objects = folder.run_with_input("run . --quiet --json --script -", script).exits(0).objects();
    let rage = objects.iter().find(|object| object["type"] == "describe").unwrap();
    assert_eq!([&rage["name"], &rage["lines"][1]["text"]], ["Rage", "3 left"]);
    folder
        .run_with_input("run . --script -", "describe nothing")
        .exits(2)
        .says(&["`nothing`; `describe` takes"]);
    for (name, advice) in [
        ("Rage", "`apply Rage to NAME as H`"),
        ("Axe", "`give Axe to NAME as I`"),
        ("Smite", "`describe NAME Smite`"),
    ] {
        folder.run_with_input("run . --script -", &format!("describe {name}")).exits(2).says(&[advice]);
    }
}
