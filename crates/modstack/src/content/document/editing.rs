//! The keys with which one definition builds on another, and where each may stand.
//!
//! All of it follows from the shapes in `keys`, so a new key or table needs nothing here.

use toml::de::DeTable;
use toml_writer::ToTomlKey;

use super::keys::TABLES;
use super::node::Path;
use super::shape::{Key, Record, Shape, key};
use crate::Num;

/// Definitions so small that extending one would save nothing.
const NEVER_EXTENDED: [&str; 9] =
    ["settings", "labels", "curves", "groups", "relations", "calculations", "executions", "slots", "traits"];

pub(crate) const UNSET: Key =
    key("unset", Shape::List(&Shape::Text), "Keys to drop first, such as \"stacking.limit\".");

/// The shape stands in for that of the list's entries.
pub(crate) const WHERE: Key =
    key("where", Shape::Text, "Each entry that has all these keys and values is changed.");

#[rustfmt::skip]
const EXTRA: &[Key] = &[
    key("extends", Shape::Name, "A definition of the same table, over which this one's keys are laid."),
    key("template", Shape::Bool, "It need not be complete, gets no id, and can only be extended or patched."),
    UNSET,
    key("optional", Shape::Bool, "Passes the patch over if there is no such definition."),
];

#[rustfmt::skip]
pub(crate) const SCALING: Record = Record::new("a change to a number", &[&[
    key("times", Shape::Number, "Multiplies what was there."),
    key("plus", Shape::Number, "Is then added."),
]]);

/// The shapes stand in for those of the list that is edited.
#[rustfmt::skip]
pub(crate) const LIST_EDIT: Record = Record::new("an edit of a list", &[&[
    key("remove", Shape::Text, "Drops each entry that has all the keys and values of one of these."),
    key("change", Shape::Text, "Lays keys over each entry that matches `where`."),
    key("append", Shape::Text, "Entries to add at the end."),
]]);

/// A way to change a value without replacing it.
#[derive(Clone, Copy)]
pub(crate) enum Editing {
    Scaling,
    /// Of a list with such entries.
    List(&'static Shape),
}

impl Editing {
    /// The way that suits a value of `shape` under `key`.
    pub fn for_key(shape: Shape, key: &str) -> Option<Editing> {
        match shape {
            Shape::Number | Shape::Whole(..) | Shape::Formula | Shape::Count | Shape::OrRange(..) => {
                Some(Editing::Scaling)
            }
            Shape::Data => Some(Editing::Scaling),
            Shape::Code if key == "formula" => Some(Editing::Scaling),
            Shape::List(entry) | Shape::OneOrMany(entry) => Some(Editing::List(entry)),
            Shape::Shorthand(record, key) => Editing::for_key(record.key(key)?.shape, key),
            _ => None,
        }
    }

    pub fn of(shape: Shape, path: &Path) -> Option<Editing> {
        Editing::for_key(shape, path.key()).filter(|_| is_in_definition(path))
    }

    /// The way that `table` asks for, if it is an edit and no value.
    pub fn asked_by(table: &DeTable, shape: Shape, path: &Path) -> Option<Editing> {
        let is_of_list = || table.keys().any(|key| LIST_EDIT.key(key.get_ref()).is_some());
        let editing = match shape {
            Shape::Data if is_of_list() => Editing::List(&Shape::Data),
            _ => Editing::for_key(shape, path.key())?,
        };
        let mut are_of_edit = table.keys().map(|key| editing.keys().any(|name| name == key.get_ref()));
        let is_edit = match shape {
            Shape::Shorthand(..) | Shape::Data => !table.is_empty() && are_of_edit.all(|is| is),
            _ => are_of_edit.any(|is| is),
        };
        (is_edit && is_in_definition(path)).then_some(editing)
    }

    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let record = if let Editing::Scaling = self { &SCALING } else { &LIST_EDIT };
        record.keys().map(|key| key.name)
    }
}

pub(crate) fn table(name: &str) -> Option<&'static Key> {
    TABLES.iter().find(|table| table.name == name)
}

pub(crate) fn is_in_definition(path: &Path) -> bool {
    path.section() == "patch" || table(path.section()).is_some()
}

/// The keys that a definition of `table`, or a patch of one, has beside those of its record.
pub(crate) fn extra_keys_of(table: &str, is_patch: bool) -> &'static [Key] {
    match (NEVER_EXTENDED.contains(&table), is_patch) {
        (false, false) => &EXTRA[..3],
        (false, true) => EXTRA,
        (true, false) => &[],
        (true, true) => &EXTRA[2..],
    }
}

/// The same for the record at `path`, which has none unless it is a definition or a patch.
pub(crate) fn extra_keys(path: &Path) -> &'static [Key] {
    let mut above = std::iter::successors(path.parent.as_deref(), |path| path.parent.as_deref())
        .take_while(|path| path.parent.is_some())
        .map(Path::key);
    match (above.next(), above.next(), above.next()) {
        (Some("patch"), None, _) if path.key() == "settings" => extra_keys_of("settings", true),
        (Some(name), None, _) if table(name).is_some() => extra_keys_of(name, false),
        (Some(name), Some("patch"), None) if name != "settings" => extra_keys_of(name, true),
        _ => &[],
    }
}

/// `name` as TOML wants it before `=` or in a header.
pub(crate) fn as_key(name: &str) -> String {
    name.to_toml_key()
}

impl Key {
    /// The shape of one definition of this table. The settings are one definition.
    pub fn definition(&self) -> Shape {
        if let Shape::Map(entry) = self.shape { *entry } else { self.shape }
    }
}

impl Shape {
    /// The shape of what a table has under `key`, or a list in each place.
    pub fn within(self, key: &str) -> Shape {
        match self {
            Shape::Record(record) | Shape::Shorthand(record, _) => {
                record.key(key).map(|key| key.shape).or(record.others).unwrap_or(Shape::Text)
            }
            Shape::Map(entry)
            | Shape::Labelled(entry)
            | Shape::List(entry)
            | Shape::OneOrMany(entry)
            | Shape::Pair(entry)
            | Shape::OrRange(_, entry) => *entry,
            Shape::Data => Shape::Data,
            _ => Shape::Text,
        }
    }

    /// Whether a value of this shape, which takes numbers, may be `number`.
    pub fn admits(self, number: Num) -> bool {
        match self {
            Shape::Count => Shape::COUNT.admits(number),
            Shape::Whole(min, max) => {
                super::is_whole(number) && (Num::from_int(min)..=Num::from_int(max)).contains(&number)
            }
            Shape::OrRange(one, _) => one.admits(number),
            _ => true,
        }
    }
}
