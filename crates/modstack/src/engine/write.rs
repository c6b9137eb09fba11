//! Writes to bases and pools. What passes through a meta attribute is in `meta`.

use super::Engine;
use crate::error::Result;
use crate::index::*;
use crate::read::Hit;
use crate::rules::{HitSorts, Recipe};
use crate::state::{CaptureList, Request};
use crate::{EffectId, Entity, Error, ErrorKind, Event, Num, Op, TraceKind};

/// The effect behind a write, if one is executing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cause<'a> {
    pub hit: Option<&'a Hit<'a>>,
    pub context: u64,
}

impl Cause<'_> {
    pub const NOBODY: Cause<'static> = Cause { hit: None, context: 0 };

    #[inline(always)]
    pub fn source(&self) -> Option<EntityIx> {
        self.hit?.source
    }

    /// As a task in the follow-up queue keeps it. It borrows the hit's captures.
    pub fn request(&self, otherwise: EffectIx) -> Request {
        let effect = self.hit.and_then(|hit| hit.effect).unwrap_or(otherwise);
        let captures = self.hit.map_or(CaptureList::EMPTY, |hit| hit.captures);
        Request { captures, context: self.context, ..Request::of(effect, self.source()) }
    }
}

impl Engine<'_> {
    /// The effect and the source, as events give them.
    #[inline(always)]
    pub(super) fn named(&self, cause: &Cause<'_>) -> (Option<EffectId>, Option<Entity>) {
        let effect = cause.hit.and_then(|hit| hit.effect).map(|effect| self.plan.id(effect));
        (effect, self.state.entities.optional_handle(cause.source()))
    }

    /// A hit with captures may have tags that its caller added, so it could be of any sort.
    #[inline(always)]
    pub(super) fn sorts_of(&self, cause: &Cause<'_>) -> HitSorts {
        let effect = cause.hit.filter(|hit| hit.captures.is_empty()).and_then(|hit| hit.effect);
        effect.map_or(HitSorts::ALL, |effect| self.plan.hit_sorts[effect].hits)
    }

    /// The game's own write to a base, a pool or a meta attribute.
    #[inline(always)]
    pub fn set_base(&mut self, entity: EntityIx, attribute: AttributeIx, value: Num) -> Result<()> {
        if self.write(entity, attribute, Op::Override, value, &Cause::NOBODY).is_some() {
            return Ok(());
        }
        let is_present = self.state.address(entity, attribute).is_some();
        Err(if is_present { self.derived(attribute) } else { self.lacks(attribute) })
    }

    #[cold]
    pub fn lacks(&self, attribute: AttributeIx) -> Error {
        let message = "the entity's kind has no attribute {}; add it to the kind's `attributes`";
        self.refusal(ErrorKind::Invalid, message, attribute)
    }

    #[cold]
    pub fn derived(&self, attribute: AttributeIx) -> Error {
        let message = "the base of {} follows its formula; set what the formula reads, or add a modifier";
        self.refusal(ErrorKind::Derived, message, attribute)
    }

    /// Takes a cost from a pool of `user`. No effect does this, so a depletion names no source.
    pub fn pay(&mut self, user: EntityIx, pool: AttributeIx, cost: Num, context: u64) {
        self.write(user, pool, Op::Add, -cost, &Cause { hit: None, context });
    }

    /// An effect's write, which the game's hooks may see.
    #[inline(always)]
    pub(super) fn execute_write(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        op: Op,
        size: Num,
        cause: &Cause<'_>,
    ) {
        match self.services.extensions.hooks(attribute) {
            None => _ = self.write_in_hit(entity, attribute, op, size, cause),
            Some(hooks) => self.write_with_hooks(hooks, entity, attribute, (op, size), cause),
        }
    }

    /// [`write`](Self::write), with a line in the trace if one is being written.
    #[inline(always)]
    pub(super) fn write_in_hit(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        op: Op,
        magnitude: Num,
        cause: &Cause<'_>,
    ) -> Option<Num> {
        match self.work.hits.is_writing() {
            true => self.write_noted(entity, attribute, op, magnitude, cause),
            false => self.write(entity, attribute, op, magnitude, cause),
        }
    }

    /// One whole write. Returns the new base or amount, or what went through a meta attribute. It does nothing to
    /// an attribute that is derived or that the entity lacks, or to a remembered source.
    #[inline(never)]
    pub(super) fn write(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        op: Op,
        magnitude: Num,
        cause: &Cause<'_>,
    ) -> Option<Num> {
        let address = self.state.address(entity, attribute)?;
        let result = match &self.plan.cell(attribute).recipe {
            Recipe::Pool(pool) => {
                let amount = op.executed(self.state.cells[address].value(), magnitude);
                self.set_amount(
                    entity,
                    attribute,
                    address,
                    amount,
                    self.state.cells.bounds(pool, address),
                    cause,
                )
            }
            Recipe::Stored => {
                let base = op.executed(self.state.cells[address].base(), magnitude);
                self.store_base(entity, attribute, address, base, cause)
            }
            Recipe::Meta(meta) => match op.executed(Num::ZERO, magnitude) {
                amount if amount <= Num::ZERO => Num::ZERO,
                amount if self.plan.acts_mid_step && self.may_be_held_up(entity, attribute, cause) => {
                    self.pass_in_turns(entity, attribute, meta, amount, cause)
                }
                amount => self.pass_on(entity, attribute, meta, amount, cause),
            },
            Recipe::Derived(_) | Recipe::DerivedThrough(_) | Recipe::Base(_) | Recipe::Sum(..) => {
                return None;
            }
        };
        self.follow_changes(cause);
        self.announce_depletions(cause);
        Some(result)
    }

    #[inline(always)]
    fn store_base(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        address: Address,
        base: Num,
        cause: &Cause<'_>,
    ) -> Num {
        let old = self.state.cells[address].base();
        if old != base {
            self.state.cells[address].set_base(base);
            self.note_written(entity, attribute, [old, base], cause);
            self.invalidate_at(entity, attribute.into(), address);
            if let Some(node) = self.plan.base_nodes[attribute] {
                self.changed(entity, node);
            }
        }
        base
    }

    #[inline(always)]
    pub(super) fn note_written(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        change: [Num; 2],
        cause: &Cause<'_>,
    ) {
        self.touch(entity);
        if self.work.is_tracing {
            self.trace_write(entity, attribute, change[0], change[1], cause);
        }
    }

    #[cold]
    fn trace_write(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        before: Num,
        after: Num,
        cause: &Cause<'_>,
    ) {
        if self.work.hits.is_writing() {
            let line = self.attribute_line(TraceKind::Change, entity, attribute, (Some(before), Some(after)));
            self.work.hits.add(line);
        }
        if !self.work.raises_trace_events {
            return;
        }
        let (entity, (effect, source)) = (self.state.entities.handle(entity), self.named(cause));
        self.emit(Event::BaseWritten {
            entity,
            attribute: self.plan.id(attribute),
            before,
            after,
            effect,
            source,
        });
    }
}
