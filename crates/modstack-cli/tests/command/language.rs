//! What scenario commands do, and how mistakes in them are reported.

use crate::support::*;

#[test]
fn repeats_count_and_nest() {
    assert_eq!(
        prints("repeat 3\nrepeat 4\nwait 1\nend\nprint now\nend\nrepeat 0\nprint 9\nend"),
        ["4", "8", "12"]
    );
}

#[test]
fn repeat_until_tests_before_each_round() {
    assert_eq!(
        prints("repeat until now >= 2\nwait 1\nprint now\nend\nrepeat until true\nprint 9\nend"),
        ["1", "2"]
    );
}

#[test]
fn a_preview_undoes_time_cues_faults_and_names() {
    let script = "spawn hero\napply Rage to hero as buff\npreview\nspawn hero Strength=1\nspawn other\n\
        apply Broken to other\napply Burning to hero as buff\nwait 1\nprint cues(Cue)\nend\n\
        print cues(Cue) + now\nprint hero.Attack\nremove buff\nprint hero.Attack\nrefused stale: despawn other";
    assert_eq!(prints(script), ["2", "0", "30", "20"]);
}

#[test]
fn reload_keeps_names_timers_and_cues() {
    let script = "spawn hero\napply Burning to hero as fire\nwait 0.5\nreload\nwait 0.5\n\
        print hero.Health\nprint cues(Cue.Hit)\nremove fire\nprint hero.has(State)";
    assert_eq!(prints(script), ["80", "2", "0"]);
}

#[test]
fn a_released_effect_cannot_be_launched() {
    let script = "spawn hero\nprepare Rage from hero as shout\nlaunch shout at hero\nrelease shout\n\
        refused stale: launch shout at hero\nrefused stale: release shout\nprint hero.Attack";
    assert_eq!(prints(script), ["30"]);
}

#[test]
fn everything_about_a_despawned_entity_is_stale() {
    let commands =
        ["set imp.Strength 1", "explain imp.Health", "print imp.Health", "apply Rage to global from imp"];
    let refused = commands.map(|command| format!("refused stale: {command}\n")).concat();
    assert_eq!(prints(&format!("spawn imp\ndespawn imp\n{refused}print true or imp.Health > 0")), ["1"]);
}

#[test]
fn negative_time_is_refused() {
    assert_eq!(prints("wait 2\nrefused invalid: wait -1\nprint now"), ["2"]);
}

#[test]
fn fifty_thousand_entities_are_fine() {
    let script: String =
        (0..50_000).map(|n| format!("spawn e{n} Strength={n}\nexpect e{n}.Attack == {}\n", n * 2)).collect();
    assert_eq!(prints(&(script + "print e49999.Attack + e1.Attack")), ["100000"]);
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let text = "\u{feff}spawn héro\tStrength=4   # note\r\n\r\n  print héro.Attack\r\n";
    let folder = Folder::new();
    folder.write("utf8.txt", text);
    folder.write("utf16.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("cr.txt", text.replace("\r\n", "\r"));
    for name in ["utf8.txt", "utf16.txt", "cr.txt"] {
        assert_eq!(folder.run(&format!("run . --quiet --script {name}")).exits(0).stdout, "8\n");
    }
}

#[test]
fn a_mistake_is_bad_content_with_its_place_and_the_nearest_match() {
    let mistakes = [
        ("aply Rage to hero", 1, "did you mean `apply`?"),
        ("apply Rgae to hero", 7, "did you mean `Rage`?"),
        ("apply Rage to heor", 15, "did you mean `hero`?"),
        ("apply Rage on hero", 12, "expected `to`, found `on`"),
        ("apply Rage to hero levle=2", 20, "did you mean `level`?"),
        ("apply Rage to hero level=1 level=2", 28, "given twice"),
        ("apply Rage to hero origin=Building", 27, "a tag and a number"),
        ("expect hero.Helth == 1", 13, "`Health`"),
        ("expect heor.Health == 1", 8, "did you mean `hero`?"),
        ("expect hero.has(Hero.Burning)", 17, "unknown tag"),
        ("expect hero.Health", 8, "expected a condition"),
        ("set hero.Strenght 1", 10, "did you mean `Strength`?"),
        ("modify hero.Attack precent=1", 20, "did you mean `percent`?"),
        ("refused imune: apply Rage to hero", 9, "did you mean `immune`?"),
        ("remove buff", 8, "unknown effect or modifier `buff`"),
        ("wait soon", 6, "`soon`"),
        ("wait 1 2", 8, "expected the end of the line"),
        ("tag hero Building -1", 19, "whole number"),
        ("spawn global", 7, "choose another name"),
        ("repeat 2", 1, "has no `end`"),
        ("end", 1, "closes no"),
    ];
    for (line, column, message) in mistakes {
        let folder = Folder::with_scenario(&format!("spawn hero\n{line}"));
        folder.run("check .").exits(2).says(&[&format!("it.toml:4:{column}"), line, message]);
        folder.run("test .").exits(2);
    }
}

#[test]
fn one_run_reports_every_mistake_and_none_that_follows_from_another() {
    let ran =
        Folder::with_scenario("spawn hero Strenght=1\ngive Ax to hero as axe\nequip axe").run("check .");
    assert_eq!(ran.exits(2).stderr.matches("error:").count(), 2);
}

#[test]
fn deep_nesting_is_refused() {
    let script = "preview\n".repeat(100_000) + &"end\n".repeat(100_000);
    Folder::new()
        .run_with_input("run . --script -", &script)
        .exits(2)
        .says(&["<stdin>:65", "nested 64 deep"]);
}

#[test]
fn an_entity_may_have_combining_marks_in_its_name() {
    assert_eq!(prints("spawn योद्धा Strength=4\nprint योद्धा.Attack"), ["8"]);
}
