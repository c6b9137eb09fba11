//! Attributes and kinds.

use crate::Num;
use crate::formula::Formula;
use crate::index::*;

#[derive(Clone, Debug)]
pub(crate) struct AttributeDef {
    pub role: Role,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
    pub shape: Option<Formula>,
    pub absent: Num,
    pub replicate: Replicate,
}

#[derive(Clone, Debug)]
pub(crate) enum Role {
    Stored(Num),
    Derived(Formula),
    /// `start` is its `base` key, evaluated once at spawn.
    Pool {
        policy: PoolPolicy,
        start: Option<Formula>,
    },
    Meta(MetaDef),
}

/// What a pool's amount does when its max changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PoolPolicy {
    Clamp,
    KeepRatio,
    KeepMissing,
}

/// A bare meta attribute has no pools.
#[derive(Clone, Debug)]
pub(crate) struct MetaDef {
    pub pools: Vec<AttributeIx>,
    /// Whether the amount is added to `pools` rather than taken from them.
    pub fills: bool,
    pub cue: Option<TagIx>,
    /// Which clients are told of each amount.
    #[cfg_attr(not(feature = "replica"), allow(dead_code))]
    pub log: Replicate,
}

/// Who may see an attribute or an effect over the network: its `replicate` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Replicate {
    /// Every client to which the entity is relevant.
    All,
    /// Only the client that controls the entity.
    #[default]
    Owner,
    /// No client.
    None,
    /// The client that controls an effect's target, and the one that controls its source.
    Involved,
}

/// Which of an entity's items are told to clients that do not control it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PublicItems {
    #[default]
    None,
    Worn,
    All,
}

/// A kind, with all that it extends merged in.
#[derive(Clone, Debug, Default)]
pub(crate) struct KindDef {
    /// Sorted, with all that the listed ones read on the same entity, drain or fill.
    pub attributes: Vec<AttributeIx>,
    /// Stored bases and pools' starting amounts.
    pub bases: Vec<(AttributeIx, Num)>,
    pub tags: Vec<TagIx>,
    pub effects: Vec<EffectIx>,
    pub public_items: PublicItems,
}

impl AttributeDef {
    /// The formulas that its value follows.
    pub fn live_formulas(&self) -> impl Iterator<Item = &Formula> {
        let AttributeDef { role, min, max, shape, absent: _, replicate: _ } = self;
        let base = match role {
            Role::Derived(formula) => Some(formula),
            Role::Stored(_) | Role::Pool { policy: _, start: _ } | Role::Meta(_) => None,
        };
        [base, shape.as_ref(), max.as_ref(), min.as_ref()].into_iter().flatten()
    }

    pub fn is_meta(&self) -> bool {
        matches!(self.role, Role::Meta(_))
    }
}
