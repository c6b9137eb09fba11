//! What the game fills in to spawn, modify and apply.

use arrayvec::ArrayVec;

use crate::limits::{APPLICATION_EXTRAS, SPAWN_BASES};
use crate::operation::percent_as_multiplier;
use crate::{ArgId, AttributeId, EffectId, Entity, GroupId, KindId, Num, Op, TagId};

/// Where a modifier or an effect came from, such as `Building:7`, so that all of it can be removed at once.
///
/// Origins match only if they are equal: `Building:7` is not `Building.Market:7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Origin {
    pub(crate) tag: TagId,
    pub(crate) number: u64,
}

impl Origin {
    /// The thing of sort `tag` that the game knows as `number`.
    pub const fn new(tag: TagId, number: u64) -> Origin {
        Origin { tag, number }
    }

    /// Its sort.
    pub const fn tag(self) -> TagId {
        self.tag
    }

    /// Its number.
    pub const fn number(self) -> u64 {
        self.number
    }
}

/// An entity to [spawn](crate::World::spawn). A [`KindId`] converts to one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Spawn {
    pub(crate) kind: Option<KindId>,
    pub(crate) bases: ArrayVec<(AttributeId, Num), SPAWN_BASES>,
    /// Builders cannot fail, so the call that takes this refuses it.
    pub(crate) is_overfull: bool,
}

impl Spawn {
    /// An entity of this kind.
    #[inline]
    pub fn of(kind: KindId) -> Spawn {
        Spawn { kind: Some(kind), ..Spawn::any() }
    }

    /// An entity of no kind, which has every attribute.
    #[inline]
    pub fn any() -> Spawn {
        Spawn { kind: None, bases: ArrayVec::new(), is_overfull: false }
    }

    /// Starts it with this base, or a pool with this amount.
    #[inline]
    pub fn base(mut self, attribute: AttributeId, base: impl Into<Num>) -> Spawn {
        self.is_overfull |= self.bases.try_push((attribute, base.into())).is_err();
        self
    }
}

impl From<KindId> for Spawn {
    #[inline]
    fn from(kind: KindId) -> Spawn {
        Spawn::of(kind)
    }
}

/// A lasting modifier to [add](crate::World::add_modifier) with no effect definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Modifier {
    pub(crate) attribute: AttributeId,
    pub(crate) op: Op,
    pub(crate) magnitude: Num,
    pub(crate) group: Option<GroupId>,
    pub(crate) priority: i32,
    pub(crate) inherit: bool,
    pub(crate) duration: Option<Num>,
    pub(crate) origin: Option<Origin>,
}

impl Modifier {
    /// One that lasts until it is removed, and is inherited.
    #[inline]
    pub fn new(attribute: AttributeId, op: Op, magnitude: impl Into<Num>) -> Modifier {
        let magnitude = magnitude.into();
        Modifier {
            attribute,
            op,
            magnitude,
            group: None,
            priority: 0,
            inherit: true,
            duration: None,
            origin: None,
        }
    }

    /// Adds `amount` to the base.
    #[inline]
    pub fn add(attribute: AttributeId, amount: impl Into<Num>) -> Modifier {
        Modifier::new(attribute, Op::Add, amount)
    }

    /// So many per cent more, summed with other percentages.
    #[inline]
    pub fn percent(attribute: AttributeId, percent: impl Into<Num>) -> Modifier {
        Modifier::new(attribute, Op::MultiplyAdditive, percent_as_multiplier(percent.into()))
    }

    /// Ranks it within a group.
    #[inline]
    pub fn group(self, group: GroupId) -> Modifier {
        Modifier { group: Some(group), ..self }
    }

    /// Among overrides the highest priority wins. The default is 0.
    #[inline]
    pub fn priority(self, priority: i32) -> Modifier {
        Modifier { priority, ..self }
    }

    /// Whether the holder's descendants get it too.
    #[inline]
    pub fn inherit(self, inherit: bool) -> Modifier {
        Modifier { inherit, ..self }
    }

    /// Makes it expire by itself.
    #[inline]
    pub fn duration(self, duration: impl Into<Num>) -> Modifier {
        Modifier { duration: Some(duration.into()), ..self }
    }

    /// Says where it came from.
    #[inline]
    pub fn origin(self, origin: Origin) -> Modifier {
        Modifier { origin: Some(origin), ..self }
    }
}

/// An effect to [apply](crate::World::apply) or [prepare](crate::World::prepare).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Application {
    pub(crate) effect: EffectId,
    pub(crate) source: Option<Entity>,
    pub(crate) level: Num,
    pub(crate) stacks: u32,
    pub(crate) origin: Option<Origin>,
    pub(crate) context: u64,
    pub(crate) tags: ArrayVec<TagId, APPLICATION_EXTRAS>,
    pub(crate) args: ArrayVec<(ArgId, Num), APPLICATION_EXTRAS>,
    pub(crate) is_overfull: bool,
}

impl Application {
    /// One stack of `effect` at level 1, with no source.
    #[inline]
    pub fn of(effect: EffectId) -> Application {
        Application {
            effect,
            source: None,
            level: Num::ONE,
            stacks: 1,
            origin: None,
            context: 0,
            tags: ArrayVec::new(),
            args: ArrayVec::new(),
            is_overfull: false,
        }
    }

    /// The entity that it comes from.
    #[inline]
    pub fn source(mut self, source: Entity) -> Application {
        self.source = Some(source);
        self
    }

    /// What its formulas read as `level`.
    #[inline]
    pub fn level(mut self, level: impl Into<Num>) -> Application {
        self.level = level.into();
        self
    }

    /// How many stacks it brings, at least 1.
    #[inline]
    pub fn stacks(mut self, stacks: u32) -> Application {
        self.stacks = stacks;
        self
    }

    /// Says where it came from.
    #[inline]
    pub fn origin(mut self, origin: Origin) -> Application {
        self.origin = Some(origin);
        self
    }

    /// A value of the game's own, such as the index of a hit location, that its cues and follow-ups carry.
    #[inline]
    pub fn context(mut self, context: u64) -> Application {
        self.context = context;
        self
    }

    /// Adds to the effect's own `tags`.
    #[inline]
    pub fn tag(mut self, tag: TagId) -> Application {
        self.is_overfull |= self.tags.try_push(tag).is_err();
        self
    }

    /// Sets a number that its formulas read with `arg(…)`.
    #[inline]
    pub fn arg(mut self, arg: ArgId, value: impl Into<Num>) -> Application {
        self.is_overfull |= self.args.try_push((arg, value.into())).is_err();
        self
    }
}

/// A hit to ask about with [`World::value_for_hit`](crate::World::value_for_hit).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Hit {
    pub(crate) effect: Option<EffectId>,
    pub(crate) source: Option<Entity>,
    pub(crate) target: Option<Entity>,
    pub(crate) tags: ArrayVec<TagId, APPLICATION_EXTRAS>,
    pub(crate) is_overfull: bool,
}

impl Hit {
    /// A hit with no tags, source or target.
    pub fn new() -> Hit {
        Hit::default()
    }

    /// Gives it this effect's tags.
    pub fn effect(self, effect: EffectId) -> Hit {
        Hit { effect: Some(effect), ..self }
    }

    /// Gives it a tag.
    pub fn tag(mut self, tag: TagId) -> Hit {
        self.is_overfull |= self.tags.try_push(tag).is_err();
        self
    }

    /// Who deals it.
    pub fn source(self, source: Entity) -> Hit {
        Hit { source: Some(source), ..self }
    }

    /// Who takes it. Without one, conditions that mention `hit.target` fail.
    pub fn target(self, target: Entity) -> Hit {
        Hit { target: Some(target), ..self }
    }
}
