//! The vocabulary in which the allowed keys are described.

/// What a value may be.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Bool,
    Number,
    /// A whole number between these two.
    Whole(i64, i64),
    Text,
    /// A definition's name, or a new tag's.
    Name,
    /// One of these words for an entity, or a relation's name.
    Who(&'static [&'static str]),
    /// A number, or a formula in a string.
    Formula,
    /// A whole number from 1 up, or a formula in a string.
    Count,
    /// `true`, `false`, or a condition in a string.
    Condition,
    /// A string in the formula language that is neither of those.
    Code,
    /// Anything but a date, which the engine only hands back.
    Data,
    /// One of these strings. The first is the default.
    Word(&'static [&'static str]),
    /// One of these strings, or `true` for the first.
    WordOrTrue(&'static [&'static str]),
    List(&'static Shape),
    Pair(&'static Shape),
    /// A list, or its only entry alone.
    OneOrMany(&'static Shape),
    /// A value of the first shape, or a pair of the second.
    OrRange(&'static Shape, &'static Shape),
    /// A table whose keys are names.
    Map(&'static Shape),
    /// A table whose keys are any text.
    Labelled(&'static Shape),
    Record(&'static Record),
    /// A record, or the value of this one of its keys alone.
    Shorthand(&'static Record, &'static str),
}

/// A table with known keys.
pub(crate) struct Record {
    /// With its article: `an effect`.
    pub noun: &'static str,
    /// In runs, so that records can share some.
    pub keys: &'static [&'static [Key]],
    /// The shape under any other key, which is then a name.
    pub others: Option<Shape>,
}

pub(crate) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub about: &'static str,
    /// Whether it only concerns what players are shown, and so is no part of the fingerprint.
    pub is_wording: bool,
}

pub(super) const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, required: false, about, is_wording: false }
}

pub(super) const fn wording(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { is_wording: true, ..key(name, shape, about) }
}

pub(super) const fn required(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { required: true, ..key(name, shape, about) }
}

impl Record {
    pub(super) const fn new(noun: &'static str, keys: &'static [&'static [Key]]) -> Record {
        Record { noun, keys, others: None }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.keys.iter().copied().flatten()
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.name == name)
    }
}

impl Shape {
    pub const COUNT: Shape = Shape::Whole(1, u32::MAX as i64);

    pub fn record(self) -> Option<&'static Record> {
        match self {
            Shape::Record(record) | Shape::Shorthand(record, _) => Some(record),
            _ => None,
        }
    }

    /// What to say was expected.
    pub fn describe(self) -> String {
        use crate::content::report::listed;
        match self {
            Shape::Bool => "`true` or `false`".into(),
            Shape::Number => "a number".into(),
            Shape::Whole(min, max) => format!("a whole number from {min} to {max}"),
            Shape::Text | Shape::Code => "a string".into(),
            Shape::Data => "a string, a number, `true`, `false`, a list or a table".into(),
            Shape::Name | Shape::Who(_) => "a name in quotes".into(),
            Shape::Formula => "a number or a formula in quotes".into(),
            Shape::Count => format!("{}, or a formula in quotes", Shape::COUNT.describe()),
            Shape::Condition => "a condition in quotes".into(),
            Shape::Word(words) => listed(words.iter().copied(), "or"),
            Shape::WordOrTrue(words) => listed(["true"].iter().chain(words).copied(), "or"),
            Shape::List(_) => "a list in square brackets".into(),
            Shape::Pair(_) => "a list of two numbers".into(),
            Shape::OneOrMany(one) => format!("{}, or a list of them", one.describe()),
            Shape::OrRange(one, _) => format!("{}, or a range such as [1, 5]", one.describe()),
            Shape::Map(_) | Shape::Labelled(_) | Shape::Record(_) | Shape::Shorthand(..) => "a table".into(),
        }
    }
}
