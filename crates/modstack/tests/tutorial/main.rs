//! The programs of the README and the Rust start print what those pages say. They have a test binary to themselves,
//! and one test, because they read their content from the current folder, which is the whole process's.

use std::fs;
use std::sync::Mutex;

static PRINTED: Mutex<String> = Mutex::new(String::new());

macro_rules! println {
    ($($arguments:tt)*) => {
        *super::PRINTED.lock().unwrap() += &(format!($($arguments)*) + "\n")
    };
}

macro_rules! program {
    ($module:ident, $file:literal) => {
        mod $module {
            include!($file);

            pub const SOURCE: &str = include_str!($file);

            pub fn run() {
                main().unwrap();
            }
        }
    };
}

program!(readme, "readme.rs");
program!(tutorial, "program.rs");

fn follow(page: &str, source: &str, run: fn()) {
    let blocks = |language: &str| -> Vec<&str> {
        let fenced = page.split("```").skip(1).step_by(2);
        fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
    };
    assert_eq!(blocks("rust"), [source]);

    let project = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&project).unwrap();
    fs::create_dir("content").unwrap();
    for block in blocks("toml") {
        let name = block.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap();
        fs::write(name, block).unwrap();
    }
    run();
    assert_eq!(blocks("text"), [std::mem::take(&mut *PRINTED.lock().unwrap())]);
}

#[test]
fn the_programs_print_what_the_pages_show() {
    follow(include_str!("../../../../README.md"), readme::SOURCE, readme::run);
    follow(include_str!("../../../../docs/rust-start.md"), tutorial::SOURCE, tutorial::run);
}
