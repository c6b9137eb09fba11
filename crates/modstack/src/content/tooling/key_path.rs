//! The way to one number of the content, and putting another in its place.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::Num;
use crate::content::document::keys::TABLES;
use crate::content::document::{Node, Step, Value, position_of};
use crate::formula::numbers_in;

/// Leads to a number of the content. Two spellings of one path are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPath {
    pub(super) parts: Vec<Part>,
    /// The range of a key that takes only whole numbers.
    pub whole: Option<RangeInclusive<i64>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Key(String),
    /// An entry of a list, or a number of a formula.
    Index(usize),
}

impl KeyPath {
    /// The words with which a path can start.
    pub fn tables() -> impl Iterator<Item = &'static str> {
        TABLES.iter().map(|table| table.name)
    }

    /// Puts `number` in `definition`, if the path goes through that. `None` if it then leads nowhere.
    pub(in crate::content) fn replace(&self, table: &str, definition: &mut Node, number: Num) -> Option<()> {
        match &self.parts[..] {
            [Part::Key(first), Part::Key(name), rest @ ..] if first == table && name == definition.key() => {
                replace(definition, rest, number)
            }
            _ => Some(()),
        }
    }
}

fn replace(node: &mut Node, parts: &[Part], number: Num) -> Option<()> {
    let mut unwritten = node.with(Value::Table(Vec::new()));
    match (parts, &mut node.value) {
        ([], value) => {
            *value = Value::Number(number);
            // The file's text no longer says what the number is.
            node.place.scalings = node.place.scalings.max(1);
        }
        ([Part::Key(key), rest @ ..], Value::Table(entries)) => {
            let index = position_of(entries, key).unwrap_or_else(|index| {
                unwritten.path = Rc::new(node.path.clone()).join(Step::Key(key.clone().into()));
                entries.insert(index, unwritten);
                index
            });
            replace(&mut entries[index], rest, number)?;
        }
        ([Part::Index(index), rest @ ..], Value::List(entries)) => {
            replace(entries.get_mut(*index)?, rest, number)?;
        }
        ([Part::Index(index)], Value::Code(code)) => {
            let span = numbers_in(code).nth(*index)?;
            let digits = if number < Num::ZERO { format!("({number})") } else { number.to_string() };
            code.to_mut().replace_range(span, &digits);
        }
        _ => return None,
    }
    Some(())
}
