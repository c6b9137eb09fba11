//! Tooltips that depend on a world: a copy's rolls, and a wearer's progress in a set.

use super::Tooltip;
use super::writer::Writer;
use crate::error::Result;
use crate::{Entity, ItemHandle, SetId, World};

impl World {
    /// What one copy of an item gives: its level, its rolls with their quality, its affixes, what is in its sockets,
    /// and its owner's progress in its set.
    pub fn item_tooltip(&self, item: ItemHandle) -> Result<Tooltip> {
        let copy = self.copy(item)?;
        let def = self.gear.item(copy).def;
        Ok(Writer::tooltip(&self.rules, def, |writer| writer.item(def, Some((self, copy)))))
    }

    /// Each bonus of `set`, and whether `wearer` has the pieces for it.
    pub fn item_set_tooltip(&self, wearer: Entity, set: SetId) -> Result<Tooltip> {
        self.rules().worn_set_tooltip(set, Some(self.pieces_worn(wearer, set)?))
    }
}
