//! The tutorial's program prints what the page says. It has a test binary to itself because it reads its content
//! from the current folder, which is the whole process's.

use std::fs;
use std::sync::Mutex;

const PAGE: &str = include_str!("../../../../docs/tutorial.md");

static PRINTED: Mutex<String> = Mutex::new(String::new());

mod program {
    macro_rules! println {
        ($($arguments:tt)*) => {
            *super::PRINTED.lock().unwrap() += &(format!($($arguments)*) + "\n")
        };
    }

    include!("program.rs");

    pub fn run() {
        main().unwrap();
    }
}

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_program_prints_what_the_page_shows() {
    assert_eq!(blocks("rust"), [include_str!("program.rs")]);

    let project = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&project).unwrap();
    fs::create_dir("content").unwrap();
    for block in blocks("toml") {
        let name = block.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap();
        fs::write(name, block).unwrap();
    }
    program::run();
    assert_eq!(blocks("text"), [PRINTED.lock().unwrap().as_str()]);
}
