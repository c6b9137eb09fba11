//! Each release's example games as they were, held to what its command said of them.
//! `released/*/played/*.jsonl` is what `run --json` wrote, less the `text` of commands and events, which may be reworded.
//! With `MODSTACK_BLESS` set, a game that has no such file gets one.

use std::{env, fs};

use serde_json::Value;

use crate::support::*;

/// Whether `new` says all that `old` did. It may have more fields.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old == new,
    }
}

fn without_text(object: &Value) -> String {
    let mut fields = object.as_object().unwrap().clone();
    fields.remove("text");
    format!("{}\n", Value::Object(fields))
}

#[test]
fn released_scenarios_pass_and_have_the_same_timelines() {
    let mut games = 0;
    for release in fs::read_dir(repository().join("released")).unwrap().map(|it| it.unwrap().path()) {
        for game in fs::read_dir(release.join("games")).unwrap() {
            let game = game.unwrap().file_name().into_string().unwrap();
            let now = ran(&mut modstack(&release, &format!("run games/{game} --json"))).exits(0).objects();
            let file = release.join(format!("played/{game}.jsonl"));
            if env::var_os("MODSTACK_BLESS").is_some() && !file.exists() {
                fs::write(&file, String::from_iter(now.iter().map(without_text))).unwrap();
            }
            let then = fs::read_to_string(file).unwrap();
            for (place, (then, now)) in then.lines().zip(&now).enumerate() {
                assert!(keeps(&serde_json::from_str(then).unwrap(), now), "{game}, {place}:\n{then}\n{now}");
            }
            assert_eq!(then.lines().count(), now.len(), "{game}");
            games += 1;
        }
    }
    assert!(games >= 3);
}
