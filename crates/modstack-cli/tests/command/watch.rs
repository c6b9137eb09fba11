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
