//! A hash of what content says.
//!
//! It is taken from keys and values rather than from their compiled form, so every release gives the same one.
//! Saves and network peers compare it: the bytes fed to the hasher here must never change.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::document::{Document, Node, Value};
use crate::Table;
use crate::definitions::Definitions;

pub(super) fn of(document: &Document, defs: &Definitions) -> u64 {
    let mut bytes = Vec::new();
    let mut hasher = Xxh3::new();
    for (section, entries) in document.sections() {
        if matches!(section, "tags" | "renames" | "import" | "scenarios" | "labels") {
            continue;
        }
        for entry in entries.iter().filter(|entry| !entry.is_wording()) {
            text(&mut bytes, b'K', section);
            text(&mut bytes, b'K', entry.key());
            value(&mut bytes, entry);
            hasher.update(&bytes);
            bytes.clear();
        }
    }
    for tag in defs.names.table(Table::Tags).iter() {
        text(&mut bytes, b'G', &tag.name);
    }
    let mut renames: Vec<_> = defs
        .renames
        .iter()
        .map(|(table, old, new)| [table.noun(), old, defs.names.name(*table, *new)])
        .collect();
    renames.sort_unstable();
    renames.iter().flatten().for_each(|part| text(&mut bytes, b'R', part));
    hasher.update(&bytes);
    hasher.digest()
}

/// A hash of what each layer says by itself, before anything is merged.
pub(super) fn of_layers(document: &Document, count: usize) -> Vec<u64> {
    let (mut hashes, mut bytes) = (vec![0_u64; count], Vec::new());
    for (section, entries) in
        document.sections().filter(|it| !matches!(it.0, "import" | "layer" | "scenarios" | "labels"))
    {
        let is_split = matches!(section, "patch" | "renames");
        for entry in entries.iter().filter(|entry| (section, entry.key()) != ("patch", "labels")) {
            for part in if is_split { entry.children() } else { std::slice::from_ref(entry) } {
                let only_words =
                    section == "patch" && !part.children().is_empty() && part.rules().count() == 0;
                if part.is_wording() || only_words {
                    continue;
                }
                bytes.clear();
                [section, entry.key(), part.key()].iter().for_each(|key| text(&mut bytes, b'K', key));
                value(&mut bytes, part);
                // A sum is the same in any order of files.
                let hash = &mut hashes[part.place.layer()];
                *hash = hash.wrapping_add(xxh3_64(&bytes));
            }
        }
    }
    hashes
}

/// All that only concerns what players are shown.
pub(super) fn of_wording(document: &Document, content: &super::Content) -> u64 {
    let mut bytes = Vec::new();
    for (section, entries) in document.sections() {
        entries.iter().for_each(|entry| wording(&mut bytes, entry, section == "labels"));
    }
    for (source, _) in content.layers.iter().flat_map(|layer| layer.translations()) {
        [&*source.name, &*source.text].iter().for_each(|words| text(&mut bytes, b'T', words));
    }
    xxhash_rust::xxh3::xxh3_64(&bytes)
}

fn wording(bytes: &mut Vec<u8>, node: &Node, is_label: bool) {
    if is_label || node.is_wording() {
        text(bytes, b'K', &node.path.to_string());
        value(bytes, node);
    }
    node.children().iter().for_each(|child| wording(bytes, child, false));
}

fn value(bytes: &mut Vec<u8>, node: &Node) {
    match &node.value {
        Value::Invalid => {}
        Value::Bool(flag) => bytes.extend([b'B', u8::from(*flag)]),
        Value::Number(number) => {
            bytes.push(b'N');
            bytes.extend(number.raw().to_le_bytes());
        }
        Value::Text(words) => text(bytes, b'T', &words.replace("\r\n", "\n")),
        Value::Code(code) => text(bytes, b'C', &without_layout(code)),
        Value::List(entries) if APPLYING.contains(&node.key()) => applications(bytes, node.key(), entries),
        Value::List(_) | Value::Table(_) | Value::Edit(_) => {
            bytes.push(b'[');
            for entry in node.rules() {
                if !matches!(node.value, Value::List(_)) {
                    text(bytes, b'K', entry.key());
                }
                value(bytes, entry);
            }
            bytes.push(b']');
        }
    }
}

/// The keys that list effects to apply.
const APPLYING: [&str; 8] =
    ["on_apply", "on_expire", "on_remove", "overflow", "apply", "self", "target", "pulse"];

/// Each is hashed in its shortest form: a table with nothing but `effect` as that name, and a trigger's only entry alone.
fn applications(bytes: &mut Vec<u8>, key: &str, entries: &[Node]) {
    let is_list = key != "apply" || entries.len() != 1;
    bytes.extend(is_list.then_some(b'['));
    for entry in entries {
        value(bytes, entry.get("effect").filter(|_| entry.children().len() == 1).unwrap_or(entry));
    }
    bytes.extend(is_list.then_some(b']'));
}

fn text(bytes: &mut Vec<u8>, mark: u8, text: &str) {
    bytes.push(mark);
    bytes.extend((text.len() as u64).to_le_bytes());
    bytes.extend(text.as_bytes());
}

/// A formula or script without comments, blank lines, or spaces other than one between two words.
///
/// Fingerprints rest on it, so unlike [`canonical_code`](super::tooling::canonical_code) it cannot follow the lexer.
pub(super) fn without_layout(code: &str) -> String {
    let is_in_word = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_';
    let mut bare = String::with_capacity(code.len());
    for line in code.lines() {
        for piece in line.split('#').next().unwrap_or_default().split_whitespace() {
            if bare.ends_with(is_in_word) && piece.starts_with(is_in_word) {
                bare.push(' ');
            }
            bare += piece;
        }
        if !bare.is_empty() && !bare.ends_with('\n') {
            bare.push('\n');
        }
    }
    bare
}
