//! The layers that content was loaded from. They are no part of its fingerprint.

use std::collections::BTreeMap;

use super::Definitions;
use crate::Table;

#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    /// In order. Content always has the first.
    pub names: Vec<Box<str>>,
    /// A hash of what each says by itself. Empty if there is only one.
    #[cfg_attr(not(feature = "replica"), allow(dead_code))]
    pub hashes: Vec<u64>,
    /// For each name that the first layer lacks, the place in `names` of the layer that brought it in.
    pub origins: BTreeMap<Table, BTreeMap<Box<str>, usize>>,
}

impl Definitions {
    /// The name of the layer that defined `name`, or was the first to declare or read it. `None` if none did.
    pub fn layer_of(&self, table: Table, name: &str) -> Option<&str> {
        self.names.find(table, name)?;
        let later = self.layers.origins.get(&table).and_then(|origins| origins.get(name));
        self.layers.names.get(later.copied().unwrap_or(0)).map(|name| &**name)
    }
}
