//! Runs what the manual shows.
//!
//! In a `console` block, each `$ modstack …` line is run, and must write the lines beneath it; a line that is
//! only `…` stands for any number of lines. A `toml` block that starts with `# FILE` must be part of that file
//! if there is one, and is otherwise written to it.

use std::{fs, thread};

use crate::support::*;

fn matches(shown: &[&str], written: &[&str]) -> bool {
    match shown.split_first() {
        None => written.is_empty(),
        Some((&"…", rest)) => (0..=written.len()).any(|skipped| matches(rest, &written[skipped..])),
        Some((line, rest)) => written.first() == Some(line) && matches(rest, &written[1..]),
    }
}

fn run_session(folder: &Folder, session: &str) {
    for exchange in format!("\n{session}").split("\n$ modstack ").skip(1) {
        let (arguments, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        if arguments.starts_with("studio") {
            folder.start(&format!("{arguments} --port 0")).line_with("The studio is at");
            continue;
        }
        let ran = folder.run(arguments);
        let written = ran.stdout + &ran.stderr;
        let is_fine = ran.status == 0 || (ran.status == 1 && arguments.starts_with("diff"));
        assert!(is_fine || shown.contains("FAILED") || shown.contains("error"), "{written}");
        let (shown, lines): (Vec<_>, Vec<_>) =
            (shown.trim_end().lines().collect(), written.lines().map(str::trim_end).collect());
        assert!(matches(&shown, &lines), "modstack {arguments} wrote:\n{written}");
    }
}

fn follow(page: &str) {
    let folder = Folder::empty();
    copy_folder(&repository().join("games"), &folder.path().join("games"));
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", session) => run_session(&folder, session),
            ("toml", snippet) => {
                let (name, body) =
                    snippet.strip_prefix("# ").expect("a file's name").split_once('\n').unwrap();
                if folder.path().join(name).exists() {
                    assert!(folder.read(name).contains(body), "{name} does not hold:\n{body}");
                } else {
                    folder.write(name, snippet);
                }
            }
            _ => {}
        }
    }
}

#[test]
fn every_page_that_shows_the_command_is_true() {
    let paths = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap()))
        .filter(|(_, page)| page.contains("```console\n$ modstack "))
        .collect();
    assert!(pages.len() > 10);
    thread::scope(|scope| {
        for (path, page) in &pages {
            // A failure names its thread, and so its page.
            thread::Builder::new().name(path.clone()).spawn_scoped(scope, || follow(page)).unwrap();
        }
    });
}

#[test]
fn the_stated_limits_of_a_scenario_are_the_defaults() {
    let page = fs::read_to_string(repository().join("docs/scenarios.md")).unwrap();
    let help = Folder::empty().run("test -h").exits(0).stdout;
    for option in ["--max-steps", "--max-timers"] {
        let stated = page.split_once(&format!(" (`{option}`)")).unwrap().0.rsplit_once(' ').unwrap().1;
        let default = help.split_once(option).unwrap().1.split_once("[default: ").unwrap().1;
        assert_eq!(stated.replace(',', ""), default.split_once(']').unwrap().0);
    }
}
