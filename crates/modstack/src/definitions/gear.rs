//! Items, sets, titles and traits.

use super::AffixCount;
use crate::formula::Formula;
use crate::index::*;
use crate::{Num, Op};

/// What an item, an affix, a set bonus or a title gives its wearer.
#[derive(Clone, Debug)]
pub(crate) struct StatList {
    /// The stats as listed, for tooltips.
    pub stats: Vec<StatDef>,
    /// The effect generated from them. An item's also grants its set's tag.
    pub generated: EffectIx,
    /// How many of the generated effect's first modifiers are slots.
    pub slots: u32,
    /// The ranges of its rolled stats.
    pub rolls: Vec<RollDef>,
    /// The `effects` key.
    pub effects: Vec<EffectIx>,
}

#[derive(Clone, Debug)]
pub(crate) struct StatDef {
    pub subject: Subject,
    /// `Add` for a tag.
    pub op: Op,
    pub size: StatSize,
    pub when: Option<Formula>,
    pub priority: i32,
    pub group: Option<GroupIx>,
    pub inherit: bool,
    pub is_local: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Attribute(AttributeIx),
    Trait(TraitIx),
    Tag(TagIx),
}

#[derive(Clone, Debug)]
pub(crate) enum StatSize {
    /// A magnitude of the stat's `op`: `percent = 20` is 1.2.
    Fixed(Num),
    /// The list's nth roll.
    Rolled(u32),
    Formula(Formula),
}

/// A range in the units in which it was written: `percent = [10, 20]` rolls 10 to 20.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RollDef {
    pub min: Num,
    pub max: Num,
    pub step: Num,
    pub is_percent: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TraitDef {
    pub name: Box<str>,
    pub display: Option<Box<str>>,
    /// Class tag and attribute, sorted.
    pub classes: Vec<(TagIx, AttributeIx)>,
}

#[derive(Clone, Debug)]
pub(crate) struct ItemDef {
    pub slot: Option<SlotIx>,
    pub tags: Vec<TagIx>,
    pub set: Option<SetIx>,
    pub requires: Option<Formula>,
    pub gives: StatList,
    /// Sorted by pool.
    pub affixes: Vec<AffixCount>,
    /// Each slot that it has sockets for, with how many. Sorted.
    pub sockets: Vec<(SlotIx, u32)>,
}

#[derive(Clone, Debug)]
pub(crate) struct SetDef {
    pub tag: Option<TagIx>,
    /// Pieces needed and what they give, as listed.
    pub bonuses: Vec<(u32, StatList)>,
}

#[derive(Clone, Debug)]
pub(crate) struct TitleDef {
    pub is_knowledge: bool,
    pub gives: StatList,
}

impl RollDef {
    /// The magnitude that a roll stands for.
    pub fn magnitude(&self, roll: Num) -> Num {
        if self.is_percent { crate::operation::percent_as_multiplier(roll) } else { roll }
    }
}

impl StatList {
    /// Each roll's number, stat and range, in order.
    pub fn rolled_stats(&self) -> impl Iterator<Item = (u32, &StatDef, &RollDef)> {
        self.stats.iter().filter_map(|stat| match stat.size {
            StatSize::Rolled(roll) => Some((roll, stat, &self.rolls[roll as usize])),
            _ => None,
        })
    }

    /// The effects held while it is worn.
    pub fn held(&self) -> impl Iterator<Item = EffectIx> {
        std::iter::once(self.generated).chain(self.effects.iter().copied())
    }
}
