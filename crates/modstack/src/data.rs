//! What designers attach to definitions for the game's own use.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::Result;
use crate::rules::foreign_id;
use crate::{Id, Num, Rules, Table};

/// A definition's `data` table: its icon, its range, its sounds. It is no part of the fingerprint.
///
/// What lies within tables and lists has a dotted key, such as `sound.hit` or `frames.0`. Cloning it is cheap.
///
/// ```
/// let rules = modstack::Rules::parse(r#"abilities.Dash.data = { icon = "dash.png", range = 6 }"#)?;
/// let data = rules.data(rules.ability("Dash")?)?;
/// assert_eq!((data.text("icon"), data.number("range")), (Some("dash.png"), Some(6.into())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Data(Option<Arc<BTreeMap<String, DataValue>>>);

/// One value of [`Data`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataValue {
    /// A string.
    Text(String),
    /// A number.
    Number(Num),
    /// `true` or `false`.
    Flag(bool),
}

impl Data {
    pub(crate) fn new(values: BTreeMap<String, DataValue>) -> Data {
        Data((!values.is_empty()).then(|| Arc::new(values)))
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&DataValue> {
        self.0.as_ref()?.get(key)
    }

    /// The value under `key`, if it is a string.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let DataValue::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// The value under `key`, if it is a number.
    pub fn number(&self, key: &str) -> Option<Num> {
        if let DataValue::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    /// The value under `key`, if it is `true` or `false`.
    pub fn flag(&self, key: &str) -> Option<bool> {
        if let DataValue::Flag(flag) = self.get(key)? { Some(*flag) } else { None }
    }

    /// Every value, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &DataValue)> {
        self.0.iter().flat_map(|values| values.iter()).map(|(key, value)| (key.as_str(), value))
    }
}

impl Rules {
    /// The `data` of a definition, or of a tag's label. It is empty if there is none.
    pub fn data<I: Id>(&self, id: I) -> Result<&Data> {
        Ok(self.data_at(I::TABLE, self.plan().position_of(id).ok_or_else(foreign_id)?))
    }

    pub(crate) fn data_at(&self, table: Table, index: u32) -> &Data {
        self.defs().data.get(&(table, index)).unwrap_or(&Data(None))
    }
}
