//! Runs what the manual shows.
//!
//! In a `console` block, each `$ modstack …` line is run, and must write the lines beneath it; a line that is
//! only `…` stands for any number of lines. A `toml` block that starts with `# FILE` must be part of that file
//! if there is one, and is otherwise written to it.

use std::fs;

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
    let text = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let mut sessions = 0;
    for block in text.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", session) => {
                run_session(&folder, session);
                sessions += 1;
            }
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
    assert!(sessions > 0);
}

#[test]
fn scenarios() {
    follow("scenarios.md");
}

#[test]
fn designer_tools() {
    follow("designer-tools.md");
}

#[test]
fn modding() {
    follow("modding.md");
}

#[test]
fn tutorial() {
    follow("tutorial.md");
}

#[test]
fn cookbook() {
    follow("cookbook.md");
}

#[test]
fn from_gas() {
    follow("from-gas.md");
}

#[test]
fn from_paradox() {
    follow("from-paradox.md");
}

#[test]
fn the_stated_limits_of_a_scenario_are_the_defaults() {
    let page = fs::read_to_string(repository().join("docs/determinism.md")).unwrap();
    let help = Folder::empty().run("test -h").exits(0).stdout;
    for option in ["--max-steps", "--max-timers"] {
        let stated = page.split_once(&format!("| `{option}` | ")).unwrap().1.split_once(' ').unwrap().0;
        let default = help.split_once(option).unwrap().1.split_once("[default: ").unwrap().1;
        assert_eq!(stated.replace(',', ""), default.split_once(']').unwrap().0);
    }
}
