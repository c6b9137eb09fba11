//! Loading content: what is accepted, what is reported, and where.

mod definitions;
mod errors;
mod files;
mod fingerprint;
#[cfg(feature = "import")]
mod imports;
mod limits;
mod mechanics;
mod reference;
mod reports;
mod schema;
mod warnings;

use modstack::{Content, Diagnostic};

/// Stands in a test's content just before the place that a diagnostic should name.
const HERE: char = '‸';

/// Definitions for the content under test to name.
const COMMON: &str = r#"
tags = ["State.Stunned", "Class.Mage"]
[attributes]
Attack = 10
Power = "Attack * 2"
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"] }
[groups]
Slow = { weights = [1] }
[relations]
owner = {}
[slots]
Hand = 1
[executions]
Hit = "target.Damage += source.Attack"
[effects]
Zap = {}
Aura = { duration = "infinite" }
"#;

fn with_common(text: &str) -> Content {
    Content::new().file("common.toml", COMMON).file("case.toml", text.replace(HERE, ""))
}

fn errors_of(content: &Content) -> Vec<Diagnostic> {
    content.compile().expect_err("the content should be refused").diagnostics().to_vec()
}

/// Asserts that there is just one diagnostic, that it stands at the mark in `text`, and that it says `words`.
#[track_caller]
fn assert_only(diagnostics: &[Diagnostic], text: &str, words: &str) {
    let [only] = diagnostics else { panic!("expected one diagnostic for\n{text}\nand got {diagnostics:#?}") };
    let before = &text[..text.find(HERE).expect("the text has a mark")];
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    assert_eq!((only.line() as usize, only.column() as usize), (line, column), "{text}\n{only}");
    assert!(only.message().contains(words), "expected `{words}` in\n{only}");
}

#[track_caller]
fn error(text: &str, words: &str) {
    match with_common(text).compile() {
        Ok(_) => panic!("this should be refused:\n{text}"),
        Err(error) => assert_only(error.diagnostics(), text, words),
    }
}
