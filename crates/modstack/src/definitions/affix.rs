//! Affixes, and what an item says of its affixes and sockets.

use super::{ItemDef, StatList};
use crate::formula::Formula;
use crate::index::*;

#[derive(Clone, Debug)]
pub(crate) struct AffixDef {
    pub pool: Option<AffixPoolIx>,
    pub family: Option<FamilyIx>,
    /// It reads only `level`, and the target's tags, which stand for the item's.
    pub weight: Option<Formula>,
    pub gives: StatList,
}

#[derive(Clone, Debug)]
pub(crate) struct FamilyDef {
    pub name: Box<str>,
    pub members: Vec<AffixIx>,
}

/// How many affixes of one pool the copies of an item have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AffixCount {
    pub pool: AffixPoolIx,
    /// The fewest and the most that a new copy rolls.
    pub roll: (u32, u32),
    pub max: u32,
}

impl ItemDef {
    /// How many affixes of `pool` a copy may hold.
    pub fn most_affixes(&self, pool: AffixPoolIx) -> u32 {
        self.affixes.iter().find(|count| count.pool == pool).map_or(0, |count| count.max)
    }

    /// How many sockets it has for items of `slot`.
    pub fn sockets_for(&self, slot: Option<SlotIx>) -> u32 {
        self.sockets.iter().find(|(socket, _)| Some(*socket) == slot).map_or(0, |(_, count)| *count)
    }

    /// How many of its sockets could take `other`, which cannot have any of its own.
    pub fn sockets_fitting(&self, other: &ItemDef) -> u32 {
        if other.sockets.is_empty() { self.sockets_for(other.slot) } else { 0 }
    }
}
