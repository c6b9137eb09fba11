//! Tooltips that depend on a world: a copy's rolls, and a wearer's progress in a set.

use super::Tooltip;
use crate::error::Result;
use crate::{Entity, ItemHandle, SetId, World};

impl World {
    /// What one copy of an item gives: its rolls with their quality, and its owner's progress in its set.
    pub fn item_tooltip(&self, item: ItemHandle) -> Result<Tooltip> {
        let copy = self.item(item)?;
        let rolls: Vec<_> = self.item_rolls(item)?.collect();
        let worn =
            self.rules().set_of(copy.item)?.map(|set| self.pieces_worn(copy.owner, set)).transpose()?;
        self.rules().copy_tooltip(copy.item, &rolls, worn)
    }

    /// Each bonus of `set`, and whether `wearer` has the pieces for it.
    pub fn item_set_tooltip(&self, wearer: Entity, set: SetId) -> Result<Tooltip> {
        self.rules().worn_set_tooltip(set, Some(self.pieces_worn(wearer, set)?))
    }
}
