//! Affixes, and what an item says of its affixes and sockets.

use super::formula::Formula;
use super::{Content, Gift, Item, Modifier, Op};

#[derive(Clone)]
pub struct Affix {
    pub pool: Option<usize>,
    pub family: Option<usize>,
    /// Its reads of tags mean the item's.
    pub weight: Option<Formula>,
    pub gift: Gift,
}

/// How many affixes of one pool an item's copies roll and hold.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub pool: usize,
    pub fewest: u32,
    pub most: u32,
    pub max: Option<u32>,
}

impl Content {
    pub fn has_loot(&self) -> bool {
        self.loot_share > 0
    }
}

impl Item {
    /// A pool that it does not list is full.
    pub fn room_in(&self, pool: usize) -> u32 {
        self.affixes.iter().find(|listed| listed.pool == pool).map_or(0, |it| it.max.unwrap_or(it.most))
    }

    pub fn sockets_for(&self, slot: Option<usize>) -> u32 {
        self.sockets.iter().find(|socket| Some(socket.0) == slot).map_or(0, |socket| socket.1)
    }
}

impl Modifier {
    /// Whether it is an `add` with no optional key.
    pub fn is_bare_add(&self) -> bool {
        self.op == Op::Add && self.when.is_none() && self.group.is_none() && self.inherit && !self.local
    }
}
