//! What the words in a formula stand for.

use std::cell::Cell;

use super::{Passing, Term};
use crate::definitions::Joins;
use crate::formula::Who;
use crate::index::*;
use crate::state::{CaptureList, Instance, Request, State};
use crate::{Num, TagId};

/// The effect being resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit<'a> {
    pub effect: Option<EffectIx>,
    pub captures: CaptureList,
    pub source: Option<EntityIx>,
    pub target: Option<EntityIx>,
    /// Those that no effect carries: a raising's, an ability's, or those of a hit that the game asks about.
    pub tags: &'a [TagId],
}

impl Hit<'_> {
    #[inline(always)]
    pub fn of(request: &Request, target: Option<EntityIx>) -> Self {
        let Request { effect, captures, source, .. } = *request;
        Hit { effect: Some(effect), captures, source, target, tags: &[] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub target: Option<EntityIx>,
    pub source: Option<EntityIx>,
    pub heir: Option<EntityIx>,
    /// The effect that the formula belongs to, and what its application has captured.
    pub effect: Option<EffectIx>,
    pub captures: CaptureList,
    pub stacks: u32,
    pub level: Num,
    pub hit: Option<&'a Hit<'a>>,
    /// Whether attribute reads count hit-gated and scoped modifiers.
    pub(super) in_hit: bool,
    /// If they do, a mask of the hit-gated modifiers of the target and the source, with [`Self::SCOPED`].
    pub(super) hit_gated: u32,
    pub(super) extra: &'a Extra<'a>,
}

/// The words that only one sort of formula has.
pub(crate) enum Extra<'a> {
    Nothing,
    Unshaped(Num),
    Trigger { amount: Num, moved: &'a [(AttributeIx, Num)] },
    Passing(Passing),
    Scoped(&'a [ScopedTerm]),
    Query { entities: &'a [Option<EntityIx>], cues: &'a dyn Fn(TagId) -> u64, reads_the_dead: &'a Cell<bool> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ScopedTerm {
    pub joins: Joins,
    pub term: Term,
}

impl<'a> Context<'a> {
    /// The bit of [`Self::hit_gated`] which says that there are scoped modifiers.
    pub(super) const SCOPED: u32 = 1 << 31;

    pub const NOBODY: Context<'static> = Context {
        target: None,
        source: None,
        heir: None,
        effect: None,
        captures: CaptureList::EMPTY,
        stacks: 1,
        level: Num::ONE,
        hit: None,
        in_hit: false,
        hit_gated: 0,
        extra: &Extra::Nothing,
    };

    /// For an attribute's own formulas.
    #[inline(always)]
    pub fn of(entity: EntityIx) -> Self {
        Context { target: Some(entity), heir: Some(entity), ..Context::NOBODY }
    }

    #[inline(always)]
    pub fn applying(request: &Request, target: Option<EntityIx>) -> Self {
        let Request { effect, source, level, stacks, captures, origin: _, context: _ } = *request;
        Context {
            target,
            source,
            heir: target,
            effect: Some(effect),
            captures,
            stacks,
            level,
            ..Context::NOBODY
        }
    }

    #[inline(always)]
    pub fn of_instance(state: &State, instance: &Instance) -> Self {
        Self::applying(&state.instances.request(instance, None), Some(instance.target))
    }

    /// Whether a magnitude that is not live is sure to be the same in both.
    #[inline(always)]
    pub fn gives_same_shares(&self, other: &Context<'_>) -> bool {
        self.stacks == other.stacks
            && self.level == other.level
            && self.captures.is_empty()
            && other.captures.is_empty()
    }

    /// Lets the formula read `hit.…`, while its attribute reads stay plain.
    #[inline(always)]
    pub fn seeing(self, hit: Option<&'a Hit<'a>>) -> Self {
        Context { hit, in_hit: false, hit_gated: 0, ..self }
    }

    #[inline(always)]
    pub fn with(self, extra: &'a Extra<'a>) -> Self {
        let has_scoped = matches!(extra, Extra::Scoped([_, ..]));
        Context { extra, hit_gated: self.hit_gated | if has_scoped { Self::SCOPED } else { 0 }, ..self }
    }

    /// The hit whose modifiers count in a read. It flows through an attribute's own formulas only on the same entity.
    #[inline(always)]
    pub fn hit_for(&self, who: Who) -> Option<&'a Hit<'a>> {
        self.hit.filter(|_| self.in_hit && (self.effect.is_some() || who == Who::Target))
    }

    /// The scoped modifiers that act on one read.
    #[inline(always)]
    pub fn scoped(&self, joins: Joins) -> impl Iterator<Item = Term> + Clone + use<'a> {
        let scoped = if let Extra::Scoped(scoped) = self.extra { *scoped } else { &[] };
        scoped.iter().filter(move |scoped| scoped.joins == joins).map(|scoped| scoped.term)
    }
}
