//! Merged content as a tree that outlives the loader.

use std::collections::BTreeMap;

use crate::Num;
use crate::content::Loaded;
use crate::content::document::keys::TABLES;
use crate::content::document::{Node, Value};
use crate::content::resolved::{inline, location, origins};

/// A key, or an entry of a list, once extended and patched.
#[derive(Clone, Debug)]
pub struct Resolved {
    /// Empty in a list.
    pub key: String,
    /// What it holds.
    pub value: ResolvedValue,
    /// The value as TOML.
    pub written: String,
    /// The file and line that had the last word on it.
    pub place: String,
}

#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "these are the sorts of value in TOML")]
pub enum ResolvedValue {
    Flag(bool),
    Number(Num),
    Text(String),
    /// Text in the formula language.
    Code(String),
    List(Vec<Resolved>),
    Table(Vec<Resolved>),
}

pub(super) fn sections(loaded: &Loaded) -> Vec<Resolved> {
    let document = loaded.document;
    let declared: BTreeMap<_, _> =
        document.section("tags").iter().filter_map(|node| Some((node.text()?, node.place))).collect();
    // Tags have no order, so each is a key of its own.
    let tags = document.tags().into_iter().map(|tag| Resolved {
        key: tag.to_owned(),
        value: ResolvedValue::Flag(true),
        written: String::new(),
        place: declared.get(tag).copied().map(location).unwrap_or_default(),
    });
    let mut sections = vec![section("tags", tags)];
    sections
        .extend(TABLES.iter().map(|table| section(table.name, document.section(table.name).iter().map(of))));
    // Each file may have renames of the same table.
    let renames = document.section("renames").iter().flat_map(|table| {
        let full = |old| Resolved { key: format!("{}.{}", table.key(), Node::key(old)), ..of(old) };
        table.children().iter().map(full)
    });
    sections.push(section("renames", renames));
    sections
}

fn section(key: &str, entries: impl Iterator<Item = Resolved>) -> Resolved {
    let value = ResolvedValue::Table(entries.collect());
    Resolved { key: key.to_owned(), value, written: String::new(), place: String::new() }
}

fn of(node: &Node) -> Resolved {
    let entries = || node.children().iter().map(of).collect();
    let mut written = inline(node);
    let value = match &node.value {
        Value::Bool(flag) => ResolvedValue::Flag(*flag),
        Value::Number(number) => ResolvedValue::Number(*number),
        Value::Text(text) => ResolvedValue::Text(text.replace("\r\n", "\n")),
        Value::Code(code) => ResolvedValue::Code(code.to_string()),
        Value::List(_) => ResolvedValue::List(entries()),
        Value::Table(_) | Value::Invalid => ResolvedValue::Table(entries()),
        // In a kind's `attributes`, one that is left out although a name above it is listed.
        Value::Edit(removed) => {
            written = format!("without {}", removed.iter().filter_map(Node::text).collect::<String>());
            ResolvedValue::Text(written.clone())
        }
    };
    let last = node.children().is_empty().then(|| origins(node).pop()).flatten();
    Resolved {
        key: node.key().to_owned(),
        value,
        written,
        place: last.unwrap_or_else(|| location(node.key_place)),
    }
}
