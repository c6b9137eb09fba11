//! The conformance suite, the example games, and the commands that only read content.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::*;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn conformance() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")
}

fn assert_all_pass(paths: impl Iterator<Item = PathBuf>) {
    let reports = paths.map(|path| (ran(modstack(&repository(), "test").arg(&path)), path));
    let failures: Vec<_> = reports
        .filter(|(ran, _)| ran.status != 0 || !ran.stdout.starts_with("ok"))
        .map(|(ran, path)| format!("{}:\n{}{}", path.display(), ran.stdout, ran.stderr))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn conformance_scenarios_pass() {
    assert_all_pass(entries(&conformance()).into_iter().filter(|path| path.is_file()));
}

#[test]
fn every_game_passes_its_scenarios() {
    assert_all_pass(
        entries(&repository().join("games"))
            .into_iter()
            .filter(|path| path.is_dir() && !path.ends_with("mods")),
    );
}

/// Each case is a folder of layers, in the order of their names.
#[test]
fn layered_conformance_scenarios_pass() {
    for case in entries(&conformance().join("layers")) {
        let mut command = modstack(&case, "test");
        for (index, layer) in entries(&case).iter().enumerate() {
            command.args((index > 0).then_some("--layer")).arg(layer);
        }
        assert!(ran(&mut command).exits(0).stdout.starts_with("ok"));
    }
}

/// Each file's first line lists the words that its error must hold.
#[test]
fn invalid_content_is_rejected_with_its_cause() {
    for path in entries(&conformance().join("invalid")) {
        let text = fs::read_to_string(path).unwrap();
        let (comment, content) = text.split_once('\n').unwrap();
        let words: Vec<_> = comment.split(':').nth(1).unwrap().split_whitespace().collect();
        let folder = Folder::empty();
        folder.write("content.toml", content);
        folder.run("check content.toml").exits(2).says(&words);
    }
}

#[test]
fn check_sums_up_good_content() {
    Folder::with_scenario("spawn hero").run("check .").exits(0).says(&["no errors", "2 files, 1 scenario"]);
}

#[test]
fn bad_usage_is_status_2() {
    let folder = Folder::with_scenario("spawn hero");
    folder.run("frobnicate").exits(2);
    folder.run("check nowhere").exits(2).says(&["nowhere"]);
    folder.run("run . ti").exits(2).says(&["unknown scenario `ti`; did you mean `it`?"]);
    folder.run("run . --script missing.txt").exits(2).says(&["cannot read missing.txt"]);
}

#[test]
fn each_path_is_content_of_its_own_and_a_bad_one_does_not_stop_the_rest() {
    let folder = Folder::empty();
    folder.write("a.toml", "[attributes]\nX = 1\n[scenarios]\nit = 'expect global.X == 1'");
    folder.write("b.toml", "[attributes]\nX = 2\n[scenarios]\nit = 'expect global.X == 1'");
    folder.write("c.toml", "[atributes]");
    assert!(folder.run("test a.toml b.toml").exits(1).stdout.ends_with("\n1 passed, 1 failed\n"));
    assert!(folder.run("test c.toml a.toml").exits(2).stdout.ends_with("\n1 passed, 0 failed\n"));
}

#[test]
fn content_with_natives_is_checked_but_not_played() {
    let folder = Folder::with_scenario("spawn hero");
    folder.write("native.toml", "[calculations]\nLuck = { native = true, reads = ['Strength'] }");
    folder.run("check .").exits(0);
    folder.run("test .").exits(2).says(&["Luck", "cannot play it"]);
}

#[test]
fn show_prints_a_tooltip_and_the_generated_slots() {
    let folder = Folder::new();
    folder.run("show . Axe").exits(0).says(&["+20%", "MC_Attack"]);
    folder.run("show . Rage").exits(0).says(&["+50%"]);
    folder.run("show . Ax").exits(2).says(&["did you mean `Axe`?"]);
}

#[test]
fn new_makes_a_project_that_works_and_points_at_its_schema() {
    let folder = Folder::empty();
    folder.run("new game").exits(0);
    folder.run("check game").exits(0).says(&["0 warnings"]);
    folder.run("test game").exits(0).says(&["2 passed, 0 failed"]);
    folder.run("sim game duel --runs 20").exits(0).says(&["seconds to win"]);
    assert!(folder.read("game/rules.toml").starts_with("#:schema ./modstack.schema.json"));
    assert_eq!(folder.read("game/modstack.schema.json").trim(), folder.run("schema").exits(0).stdout.trim());
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::new();
    folder.run("new .").exits(2).says(&["not empty"]);
    assert_eq!(folder.read("rules.toml"), RULES);
}
