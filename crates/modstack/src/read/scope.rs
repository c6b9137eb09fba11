//! What the words in a formula stand for.

use std::cell::Cell;

use super::Term;
use crate::definitions::Joins;
use crate::dense::NONE;
use crate::state::Request;
use crate::{Num, TagId};

/// The effect being resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit<'a> {
    /// Each may be `NONE`.
    pub effect: u32,
    pub notes: u32,
    pub source: u32,
    pub target: u32,
    /// Those of a hit that the game only asks about.
    pub tags: &'a [TagId],
}

impl Hit<'_> {
    #[inline(always)]
    pub fn of(request: &Request, target: u32) -> Self {
        Hit { effect: request.effect, notes: request.notes, source: request.source, target, tags: &[] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub target: u32,
    pub source: u32,
    pub heir: u32,
    /// The effect that the formula belongs to, and its application's notes.
    pub effect: u32,
    pub notes: u32,
    pub stacks: u32,
    pub level: Num,
    pub hit: Option<&'a Hit<'a>>,
    /// Whether attribute reads count hit-gated and scoped modifiers.
    pub in_hit: bool,
    pub extra: &'a Extra<'a>,
}

/// The words that only one sort of formula has.
pub(crate) enum Extra<'a> {
    Nothing,
    Unshaped(Num),
    Trigger { amount: Num, moved: &'a [(u32, Num)] },
    Script { locals: &'a [Cell<Num>], scoped: &'a [ScopedTerm] },
    Query { entities: &'a [u32], cues: &'a dyn Fn(TagId) -> u64, reads_the_dead: &'a Cell<bool> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ScopedTerm {
    pub joins: Joins,
    pub term: Term,
}

impl<'a> Scope<'a> {
    /// For an attribute's own formulas.
    #[inline(always)]
    pub fn of(entity: u32) -> Self {
        Self::applying(&Request::of(NONE, NONE), entity)
    }

    #[inline(always)]
    pub fn applying(request: &Request, target: u32) -> Self {
        let Request { effect, source, level, stacks, notes, .. } = *request;
        let extra = &Extra::Nothing;
        Scope { target, source, heir: target, effect, notes, stacks, level, hit: None, in_hit: false, extra }
    }

    #[inline(always)]
    pub fn of_instance(instance: &crate::state::Instance) -> Self {
        Self::applying(&instance.request(crate::state::OriginKey::NONE), instance.target)
    }

    /// Lets the formula read `hit.…`, while its attribute reads stay plain.
    #[inline(always)]
    pub fn seeing(self, hit: Option<&'a Hit<'a>>) -> Self {
        Scope { hit, in_hit: false, ..self }
    }

    #[inline(always)]
    pub fn within(self, hit: Option<&'a Hit<'a>>) -> Self {
        Scope { hit, in_hit: hit.is_some(), ..self }
    }

    #[inline(always)]
    pub fn with(self, extra: &'a Extra<'a>) -> Self {
        Scope { extra, ..self }
    }

    #[inline(always)]
    pub(super) fn scoped(&self) -> &'a [ScopedTerm] {
        match self.extra {
            Extra::Script { scoped, .. } => scoped,
            _ => &[],
        }
    }
}
