//! `--watch`

use std::fs;

use crate::support::*;

#[test]
fn test_runs_again_after_each_save_and_outlives_bad_content() {
    let folder = Folder::with_scenario("expect true");
    let running = folder.start("test . --watch");
    running.line_with("1 passed, 0 failed");
    folder.write_scenario("expct true");
    running.line_with("did you mean `expect`?");
    folder.write_scenario("expect false");
    running.line_with("0 passed, 1 failed");
}

#[test]
fn run_follows_a_file_that_is_replaced_its_imports_and_the_script() {
    let folder = Folder::empty();
    let content =
        |base| format!("[import]\ncurves = ['data/curves.csv']\n[attributes]\nX = '{base} + curve(C, 1)'");
    fs::create_dir(folder.path().join("data")).unwrap();
    folder.write("data/curves.csv", "---,1,2\nC,10,20\n");
    folder.write("content.toml", content(100));
    folder.write("script.txt", "print global.X");
    let running = folder.start("run content.toml --script script.txt --watch");
    running.line_with("= 110");
    for base in [200, 300] {
        folder.write("content.new", content(base));
        fs::rename(folder.path().join("content.new"), folder.path().join("content.toml")).unwrap();
        running.line_with(&format!("= {}", base + 10));
    }
    folder.write("data/curves.csv", "---,1,2\nC,15,20\n");
    running.line_with("= 315");
    folder.write("script.txt", "print global.X * 2");
    running.line_with("= 630");
}

fn printing(value: &str) -> String {
    format!("scenarios.it = 'print {value}'")
}

#[test]
fn a_content_folder_may_be_deleted_and_made_again() {
    let folder = Folder::empty();
    folder.write("game/content/a.toml", printing("101"));
    let running = folder.start("run game/content --watch");
    running.line_with("= 101");
    for (gone, value) in [("game/content", 200), ("game", 300)] {
        fs::remove_dir_all(folder.path().join(gone)).unwrap();
        running.line_with("cannot read `game/content`");
        for value in [value, value + 1] {
            folder.write("game/content/a.toml", printing(&value.to_string()));
            running.line_with(&format!("= {value}"));
        }
    }
}

#[test]
#[cfg(unix)]
fn the_working_folder_may_be_replaced() {
    let folder = Folder::empty();
    folder.write("game/a.toml", printing("101"));
    let running = folder.start_in("game", "run . --watch");
    running.line_with("= 101");
    fs::rename(folder.path().join("game"), folder.path().join("old")).unwrap();
    for value in ["202", "303"] {
        folder.write("game/a.toml", printing(value));
        running.line_with(&format!("= {value}"));
    }
}

#[test]
fn an_import_is_followed_while_it_is_missing_or_broken() {
    let folder = Folder::empty();
    folder.write(
        "content/a.toml",
        format!("import.curves = ['../data/deep/c.txt']\n{}", printing("curve(C, 1)")),
    );
    let running = folder.start("run content --watch");
    running.line_with("cannot import");
    folder.write("data/deep/c.txt", "---,1\nC,ten\n");
    running.line_with("`ten` is not a number");
    folder.write("data/deep/c.txt", "---,1\nC,101\n");
    running.line_with("= 101");
    fs::remove_dir_all(folder.path().join("data")).unwrap();
    running.line_with("cannot import");
    for value in [202, 303] {
        folder.write("data/deep/c.txt", format!("---,1\nC,{value}\n"));
        running.line_with(&format!("= {value}"));
    }
}

#[test]
fn any_file_or_folder_that_loading_would_find_is_noticed() {
    let folder = Folder::empty();
    folder.write("content/a.toml", "scenarios.a = 'expect true'");
    folder.write("v1.2/c.toml", "scenarios.c = 'expect true'");
    folder.write("v1.3/c.toml", "scenarios.c = 'expect true'");
    let rename = |from, to| fs::rename(folder.path().join(from), folder.path().join(to)).unwrap();
    let running = folder.start("test content --watch");
    running.line_with("1 passed");
    folder.write("content/B.TOML", "scenarios.b = 'expect true'");
    running.line_with("2 passed");
    rename("v1.2", "content/v1.2");
    running.line_with("3 passed");
    rename("v1.3", "content/v1.3");
    running.line_with("defined twice");
    rename("content/v1.3", "v1.3");
    running.line_with("3 passed");
    folder.write("content/v1.2/c.toml", "scenarios.c = 'expect false'");
    running.line_with("2 passed, 1 failed");
}
