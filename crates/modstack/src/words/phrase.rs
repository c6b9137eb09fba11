//! What a line says, before it is in any language.

use std::ops::Deref;
use std::sync::Arc;

use super::{DisplayName, Style, Unit};
use crate::Num;

/// A message's id with the values of its variables, for a game that has its own localisation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    key: Identifier,
    values: Vec<(Identifier, PhraseValue)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identifier {
    Engine(&'static str),
    Content(Arc<str>),
}

/// The value of one variable of a [`Phrase`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhraseValue {
    /// A number, or a range.
    Number(Figure),
    /// A definition.
    Name(DisplayName),
    /// A word of the engine's, by which a message chooses among its variants.
    Choice(&'static str),
    /// Text that has no translation, such as a label that a server has sent.
    Text(String),
    /// More words: a condition, a time with its unit, or an amount that is no number yet.
    Phrase(Phrase),
}

/// A number in a tooltip, or the range that dice and chances leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub(crate) min: Num,
    pub(crate) max: Num,
    pub(crate) places: u8,
    pub(crate) is_percent: bool,
    pub(crate) is_signed: bool,
}

impl Figure {
    pub(crate) fn new(min: Num, max: Num, style: Style) -> Figure {
        let scaled =
            |number: Num| if style.unit == Unit::Share { number * Num::from_int(100) } else { number };
        let is_percent = style.unit != Unit::Number;
        Figure { min: scaled(min), max: scaled(max), places: style.places, is_percent, is_signed: false }
    }

    /// The least that it can be, not yet rounded. For 25%, it is 25.
    pub fn min(self) -> Num {
        self.min
    }

    /// The most that it can be.
    pub fn max(self) -> Num {
        self.max
    }

    /// The most decimal places to show.
    pub fn places(self) -> u32 {
        self.places.into()
    }

    /// Whether it has a percent sign.
    pub fn is_percent(self) -> bool {
        self.is_percent
    }

    /// Whether it is a change, and so has a plus sign.
    pub fn is_signed(self) -> bool {
        self.is_signed
    }
}

impl Phrase {
    pub(crate) fn new(key: impl Into<Identifier>) -> Phrase {
        Phrase { key: key.into(), values: Vec::new() }
    }

    pub(crate) fn with(mut self, name: impl Into<Identifier>, value: impl Into<PhraseValue>) -> Phrase {
        self.values.push((name.into(), value.into()));
        self
    }

    /// Whether it is a `description`, and not one of the engine's phrases.
    pub(crate) fn is_designers(&self) -> bool {
        matches!(self.key, Identifier::Content(_))
    }

    /// The id of its message, such as `cost` or `effect-Burning--description`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Its variables, by name.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, &PhraseValue)> {
        self.values.iter().map(|(name, value)| (&**name, value))
    }

    /// The value of one variable.
    pub fn get(&self, name: &str) -> Option<&PhraseValue> {
        self.values().find(|value| value.0 == name).map(|value| value.1)
    }

    /// The number called `name`. A `time` is found within the phrase that gives it its unit.
    pub fn number(&self, name: &str) -> Option<Figure> {
        match self.get(name) {
            Some(PhraseValue::Number(figure)) => Some(*figure),
            _ => self.values.iter().find_map(|(_, value)| match value {
                PhraseValue::Phrase(inner) if inner.key() == "time" => inner.number(name),
                _ => None,
            }),
        }
    }
}

impl Deref for Identifier {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Identifier::Engine(text) => text,
            Identifier::Content(text) => text,
        }
    }
}

impl From<&'static str> for Identifier {
    fn from(text: &'static str) -> Identifier {
        Identifier::Engine(text)
    }
}

impl From<&Arc<str>> for Identifier {
    fn from(text: &Arc<str>) -> Identifier {
        Identifier::Content(text.clone())
    }
}

impl From<Figure> for PhraseValue {
    fn from(figure: Figure) -> PhraseValue {
        PhraseValue::Number(figure)
    }
}

impl From<Num> for PhraseValue {
    fn from(number: Num) -> PhraseValue {
        Figure::new(number, number, Style::PLAIN).into()
    }
}

impl From<DisplayName> for PhraseValue {
    fn from(name: DisplayName) -> PhraseValue {
        PhraseValue::Name(name)
    }
}

impl From<&'static str> for PhraseValue {
    fn from(word: &'static str) -> PhraseValue {
        PhraseValue::Choice(word)
    }
}

impl From<Phrase> for PhraseValue {
    fn from(phrase: Phrase) -> PhraseValue {
        PhraseValue::Phrase(phrase)
    }
}
