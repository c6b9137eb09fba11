//! Content once it has been checked: plain data with every name resolved to an index.
//!
//! An index is a name's place among its table's names in byte order, so it depends on the names alone.

mod attribute;
mod effect;
mod gear;

pub use attribute::Replicate;
pub(crate) use attribute::*;
pub(crate) use effect::*;
pub(crate) use gear::*;

use crate::curve::Curve;
use crate::dense::Dense;
use crate::formula::Execution;
use crate::names::Names;
use crate::{Num, Table};

#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub names: Names,
    pub tags: Dense<TagDef>,
    pub attributes: Dense<AttributeDef>,
    pub kinds: Dense<KindDef>,
    pub curves: Dense<Curve>,
    /// Each group's weights.
    pub groups: Dense<Vec<Num>>,
    pub relations: Dense<RelationDef>,
    /// The named effects, then those generated from stat lists, which have no [`EffectId`](crate::EffectId).
    pub effects: Dense<EffectDef>,
    pub executions: Dense<Execution>,
    pub natives: Dense<NativeDef>,
    /// Each slot's number of positions.
    pub slots: Dense<u32>,
    pub items: Dense<ItemDef>,
    pub sets: Dense<SetDef>,
    pub titles: Dense<TitleDef>,
    pub abilities: Dense<AbilityDef>,
    pub traits: Dense<TraitDef>,
    pub title_cooldown: Num,
    /// Table, old name, and the index of what it is called now.
    pub renames: Vec<(Table, Box<str>, u32)>,
    pub sites: Dense<Site>,
    /// A hash of what the content says, whatever its files, order, comments and scenarios.
    pub fingerprint: u64,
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
    pub parent: Option<u32>,
    /// One past the last tag beneath this one.
    pub end: u32,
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
    pub fn tag_is_within(&self, tag: u32, ancestor: u32) -> bool {
        (ancestor..self.tags[ancestor].end).contains(&tag)
    }

    /// `tag`, then each tag above it.
    pub fn tag_and_parents(&self, tag: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(tag), |&tag| self.tags[tag].parent)
    }
}
