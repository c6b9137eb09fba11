//! How many records each table may hold.

use crate::store::Limit;

/// `None` everywhere for a world that grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sizes {
    /// With `global`.
    pub entities: Limit,
    /// The cells in every entity's row.
    pub row: Limit,
    pub instances: Limit,
    pub modifiers: Limit,
    pub prepared: Limit,
    pub items: Limit,
    pub affixes: Limit,
    pub follow_ups: Limit,
    /// Of each sort: captures, subscriptions, counters, batches of stacks, origins, titles and cooldowns.
    pub details: Limit,
}

impl Sizes {
    /// A limit worked out from the others, for a world that has them.
    pub fn derive(&self, limit: impl FnOnce(Counts) -> u64) -> Limit {
        let counts = Counts {
            entities: self.entities?.into(),
            row: self.row?.into(),
            instances: self.instances?.into(),
            modifiers: self.modifiers?.into(),
            details: self.details?.into(),
        };
        Some(limit(counts).try_into().unwrap_or(u32::MAX))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts {
    pub entities: u64,
    pub row: u64,
    pub instances: u64,
    pub modifiers: u64,
    pub details: u64,
}
