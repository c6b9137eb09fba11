//! Content once it has been checked: plain data with every name resolved to an index.
//!
//! An index is a name's place among its table's names in byte order, so it depends on the names alone.

mod ability;
mod affix;
mod applications;
mod attribute;
mod effect;
mod gear;
mod layers;

pub(crate) use ability::AbilityDef;
pub(crate) use affix::*;
pub(crate) use applications::*;
pub use attribute::Replicate;
pub(crate) use attribute::*;
pub(crate) use effect::*;
pub(crate) use gear::*;
pub(crate) use layers::Layers;

use crate::curve::Curve;
use crate::dense::Dense;
use crate::formula::Execution;
use crate::index::*;
use crate::names::Names;
use crate::{Num, Table};

#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub names: Names,
    pub tags: Dense<TagIx, TagDef>,
    pub attributes: Dense<AttributeIx, AttributeDef>,
    pub kinds: Dense<KindIx, KindDef>,
    pub curves: Dense<CurveIx, Curve>,
    /// Each group's weights.
    pub groups: Dense<GroupIx, Vec<Num>>,
    pub relations: Dense<RelationIx, RelationDef>,
    /// The named effects, then those generated from stat lists, which have no [`EffectId`](crate::EffectId).
    pub effects: Dense<EffectIx, EffectDef>,
    pub executions: Dense<ExecutionIx, Execution>,
    pub natives: Dense<NativeIx, NativeDef>,
    /// Each slot's number of positions.
    pub slots: Dense<SlotIx, u32>,
    pub items: Dense<ItemIx, ItemDef>,
    pub affixes: Dense<AffixIx, AffixDef>,
    pub families: Dense<FamilyIx, FamilyDef>,
    pub sets: Dense<SetIx, SetDef>,
    pub titles: Dense<TitleIx, TitleDef>,
    pub abilities: Dense<AbilityIx, AbilityDef>,
    pub traits: Dense<TraitIx, TraitDef>,
    pub title_cooldown: Num,
    /// Table, old name, and the index of what it is called now.
    pub renames: Vec<(Table, Box<str>, u32)>,
    pub sites: Dense<SiteIx, Site>,
    /// A hash of what the content says, whatever its files, order, comments and scenarios.
    pub fingerprint: u64,
    pub wording_hash: u64,
    pub layers: Layers,
    pub data: std::sync::Arc<std::collections::BTreeMap<(Table, u32), crate::Data>>,
    #[cfg(feature = "fluent")]
    pub words: std::sync::Arc<crate::words::Words>,
}

/// Where a formula or script was written.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    /// Such as `effects.Split.modifiers[0].add`.
    pub key: Box<str>,
    pub text: Box<str>,
    pub file: std::sync::Arc<str>,
    pub line: u32,
}

/// The tags beneath a tag follow it directly, because `.` sorts before every character of a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TagDef {
    pub parent: Option<TagIx>,
    /// The last tag beneath this one, or else itself.
    pub last: TagIx,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RelationDef {
    pub inherit: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct NativeDef {
    pub name: Box<str>,
    pub is_execution: bool,
}

impl Definitions {
    /// Whether `tag` is `ancestor` or lies beneath it.
    #[inline]
    pub fn tag_is_within(&self, tag: TagIx, ancestor: TagIx) -> bool {
        (ancestor..=self.tags[ancestor].last).contains(&tag)
    }

    /// The set whose bonus `generated` was generated from, and that bonus's place among the set's.
    pub fn bonus_of(&self, generated: EffectIx) -> (SetIx, u32) {
        match self.effects[generated].generated_for {
            Some(StatOwner::Bonus { set, bonus }) => (set, bonus),
            _ => unreachable!("a bonus is known by its generated effect"),
        }
    }

    pub fn stats_of(&self, owner: StatOwner) -> &StatList {
        match owner {
            StatOwner::Item(item) => &self.items[item].gives,
            StatOwner::Affix(affix) => &self.affixes[affix].gives,
            StatOwner::Bonus { set, bonus } => &self.sets[set].bonuses[bonus as usize].1,
            StatOwner::Title(title) => &self.titles[title].gives,
        }
    }

    /// How many positions a wearer has for `item`.
    pub fn positions_for(&self, item: ItemIx) -> u32 {
        self.items[item].slot.map_or(0, |slot| self.slots[slot])
    }

    /// How many counts holding a tag takes: its own and its parents'.
    pub fn tag_depth(&self, tag: TagIx) -> u32 {
        self.tag_and_parents(tag).count() as u32
    }

    /// `tag`, then each tag above it.
    pub fn tag_and_parents(&self, tag: TagIx) -> impl Iterator<Item = TagIx> {
        std::iter::successors(Some(tag), |&tag| self.tags[tag].parent)
    }
}
