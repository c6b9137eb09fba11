//! Imported files, read through the loader.
#![cfg(feature = "import")]

mod affixes;
mod curves;
mod damaged;
mod items;
mod rows;
mod tags;
#[cfg(feature = "xlsx")]
mod workbooks;

use modstack::{Content, ContentError, ItemId, Rules};

/// What the sheets in these tests refer to.
const GAME: &str = r#"
tags = ["Class.Warrior", "Ability.Dash"]
attributes = { Attack = 10, Armor = 0, Strength = 5 }
slots = { Weapon = 1, Ring = 2 }
groups = { Snares = { weights = [1] } }
sets = { Ember = { bonuses = [] } }
traits = { Primary = { "Class.Warrior" = "Strength" } }
"#;

/// Compiles content that lists `file` under `key` in `[import]`.
fn import(key: &str, file: &str, bytes: impl AsRef<[u8]>) -> Result<Rules, ContentError> {
    importing(&format!("{key} = ['{file}']"), file, bytes).compile()
}

/// Content with one file, and `entries` under `[import]`.
fn importing(entries: &str, file: &str, bytes: impl AsRef<[u8]>) -> Content {
    Content::new().file("game.toml", format!("{GAME}\n[import]\n{entries}\n")).file(file, bytes)
}

/// Asserts that the imported files have a warning for each of `expected`, with that line and those words.
#[track_caller]
fn assert_warnings(content: &Content, expected: &[(u32, &str)]) {
    let checked = content.check().unwrap();
    let found: Vec<_> = checked.warnings().iter().filter(|warning| warning.file() != "game.toml").collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (warning, (line, words)) in found.iter().zip(expected) {
        assert!(warning.line() == *line && warning.message().contains(words), "{warning}");
    }
}

/// Asserts that there is one error, and that it says each of `parts`.
#[track_caller]
fn assert_error(outcome: Result<Rules, ContentError>, parts: &[&str]) {
    let error = outcome.expect_err(&format!("the error {parts:?} was expected"));
    assert_eq!(error.diagnostics().len(), 1, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "`{part}` is not in:\n{error}");
    }
}

/// Every item as a line: its name in content, then its tooltip.
fn item_lines(rules: &Rules) -> Vec<String> {
    let line = |item: ItemId| {
        let tooltip = rules.item_tooltip(item).unwrap().to_string();
        format!("{}: {}", rules.name(item).unwrap(), tooltip.replace("\n  ", " | "))
    };
    rules.ids().map(line).collect()
}

/// `text` with other line endings, byte-order marks and encodings.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}
