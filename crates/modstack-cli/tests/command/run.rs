//! The forms of `run`'s output.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn the_timeline_follows_a_fight_hit_by_hit() {
    let folder =
        Folder::with_scenario("spawn imp\napply Burning to imp\nwait 1.5\nprint imp.Health\nexpect now > 1");
    let timeline = folder.run("run . it").exits(0).stdout;
    let lines: Vec<_> =
        timeline.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let mut rest = lines.iter();
    for wanted in [
        "0 > spawn imp",
        "Burning applied to imp",
        "imp.Health 100 → 90 (-10)",
        "> wait 1.5",
        "1 Burning executes on imp",
        "imp.Health 90 → 80 (-10)",
        "1.5 = imp.Health = 80",
        "✓ expect now > 1",
    ] {
        assert!(rest.any(|line| line == wanted), "`{wanted}` is missing or out of order in:\n{timeline}");
    }
}

#[test]
fn an_explanation_as_json() {
    let script = "spawn paris\nmodify paris.Strength percent=50 origin=Building:7\nexplain paris.Strength";
    let objects = Folder::new().run_with_input("run . --script - --json --quiet", script).exits(0).objects();
    let line = json!({ "label": objects[0]["lines"][0]["label"].as_str().unwrap(), "op": "multiply_additive",
        "magnitude": 1.5, "holder": "paris", "origin": "Building:7", "status": "active", "change": 5 });
    let expected = json!({ "type": "explain", "entity": "paris", "attribute": "Strength", "base": 10, "value": 15, "lines": [line] });
    assert_eq!(objects, [expected]);
}

#[test]
fn json_holds_events_with_their_times_and_the_failure() {
    let folder = Folder::with_scenario("spawn imp\napply Burning to imp\nwait 9\nexpect imp.Health == 1");
    let objects = folder.run("run . --json").exits(1).objects();
    let writes = objects.iter().filter(|object| object["event"] == "base_written");
    let writes: Vec<_> = writes.map(|object| json!([object["time"], object["after"]])).collect();
    assert_eq!(json!(writes), json!([[0, 90], [1, 80], [2, 70], [3, 60]]));
    let failure = objects.last().unwrap();
    assert_eq!((&failure["type"], &failure["line"]), (&json!("failure"), &json!(6)));
}

#[test]
fn json_numbers_keep_every_digit() {
    Folder::new()
        .run_with_input("run . --script - --json", "print 9000000000000.000001")
        .says(&[r#""value":9000000000000.000001"#]);
}

#[test]
fn a_script_carries_on_from_a_named_scenario() {
    let folder = Folder::with_scenario("spawn hero Strength=7");
    assert_eq!(
        folder.run_with_input("run . it --script - --quiet", "print hero.Attack").exits(0).stdout,
        "14\n"
    );
}

#[test]
fn a_closed_output_ends_the_run_quietly() {
    let folder = Folder::with_scenario("repeat until false\nprint now\nend");
    let mut child =
        modstack(folder.path(), "run .").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
fn a_closed_output_hides_no_failed_test() {
    let folder = Folder::with_scenario("expect false");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(ran(modstack(folder.path(), "test .").stdout(writer)).exits(1).stderr, "");
}

#[test]
fn explain_hit_takes_the_latest_that_matches() {
    let script = "spawn imp\nspawn ada\nrefused invalid: explain hit\napply Swing to imp from ada\napply Burning to ada\n\
                  explain hit\nexplain hit Swing\nexplain hit on imp\nrefused invalid: explain hit Swing on ada";
    let ran = Folder::with_scenario(script).run("run . it --json --quiet").exits(0);
    let effect = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["effect"].clone();
    assert_eq!(Vec::from_iter(ran.stdout.lines().map(effect)), ["Burning", "Swing", "Swing"]);
}

#[test]
fn in_the_arpg_only_the_living_haemorrhage() {
    let folder = Folder::empty();
    copy_folder(&repository().join("games/arpg"), folder.path());
    let script = "spawn alive ogre\nspawn corpse ogre\nset corpse.Health 0\n\
                  set corpse.Bleed 100\nprint cues(Cue.Haemorrhage)\nset alive.Bleed 100\nprint cues(Cue.Haemorrhage)";
    assert_eq!(folder.run_with_input("run . -q --script -", script).exits(0).stdout, "0\n1\n");
}
