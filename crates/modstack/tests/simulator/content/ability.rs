//! Abilities.

use super::formula::Formula;
use super::names::within;
use super::{Entry, Word};

#[derive(Clone, Default)]
pub struct Ability {
    pub tags: Vec<usize>,
    pub needs_target: bool,
    pub requires: Option<Formula>,
    pub level: Option<Formula>,
    /// In the order of the pools' names.
    pub cost: Vec<(usize, Formula)>,
    pub cooldown: Option<Formula>,
    pub charges: Option<Formula>,
    pub clock: Option<usize>,
    pub args: Vec<(usize, Formula)>,
    pub cast: Option<usize>,
    pub pay: Option<Word>,
    pub pulse: Vec<Entry>,
    pub on_self: Vec<Entry>,
    pub on_target: Vec<Entry>,
    pub prepare: Vec<usize>,
    pub lifetime: Option<Formula>,
    pub cues: Vec<usize>,
}

impl Ability {
    /// Whether the game hears of a charge that comes back.
    pub fn announces_charges(&self) -> bool {
        self.charges.is_some() || self.clock.is_some()
    }

    pub fn has_tag(&self, pattern: usize) -> bool {
        self.tags.iter().any(|&tag| within(tag, pattern))
    }
}
