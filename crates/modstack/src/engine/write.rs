//! Writes to bases, pools and meta attributes.

use std::cmp::Reverse;

use super::Engine;
use crate::definitions::{MetaDef, Occasion, Role};
use crate::dense::NONE;
use crate::error::Result;
use crate::extensions::Hooks;
use crate::read::{Hit, Scope};
use crate::rules::{Bounds, Recipe};
use crate::store::list;
use crate::{AfterWrite, AttributeWrite, EffectId, Entity, Error, ErrorKind, Event, Num, Op, Table, Verdict};

/// The effect behind a write, if one is executing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cause<'a> {
    pub hit: Option<&'a Hit<'a>>,
    pub context: u64,
}

impl Cause<'_> {
    pub const NOBODY: Cause<'static> = Cause { hit: None, context: 0 };

    #[inline]
    pub fn source(&self) -> u32 {
        self.hit.map_or(NONE, |hit| hit.source)
    }
}

impl Engine<'_> {
    fn named(&self, cause: &Cause<'_>) -> (Option<EffectId>, Option<Entity>) {
        let effect = cause.hit.filter(|hit| hit.effect != NONE).map(|hit| self.plan.id(hit.effect));
        (effect, self.state.entities.optional_handle(cause.source()))
    }

    /// The game's own write to a base, a pool or a meta attribute.
    #[inline(always)]
    pub fn set_base(&mut self, entity: u32, attribute: u32, value: Num) -> Result<()> {
        let Some(address) = self.state.address(self.plan, entity, attribute) else {
            return Err(self.lacks(attribute));
        };
        match self.plan.cells[attribute].recipe {
            Recipe::Stored => self.store_base(entity, attribute, address, value, &Cause::NOBODY),
            Recipe::Pool(_) | Recipe::Meta => {
                _ = self.write_at(entity, attribute, address, Op::Override, value, &Cause::NOBODY)
            }
            _ => return Err(self.derived(attribute)),
        }
        self.settle();
        Ok(())
    }

    #[cold]
    pub fn lacks(&self, attribute: u32) -> Error {
        let message = "the entity's kind has no attribute {}; add it to the kind's `attributes`";
        Error::named(ErrorKind::Invalid, message, self.rules, Table::Attributes, attribute)
    }

    #[cold]
    pub fn derived(&self, attribute: u32) -> Error {
        let message = "the base of {} follows its formula; set what the formula reads, or add a modifier";
        Error::named(ErrorKind::Derived, message, self.rules, Table::Attributes, attribute)
    }

    /// Takes a cost from a pool of `user`. No effect does this, so a depletion names no source.
    pub fn pay(&mut self, user: u32, pool: u32, cost: Num) {
        if let Some(address) = self.state.address(self.plan, user, pool) {
            self.write_at(user, pool, address, Op::Add, -cost, &Cause::NOBODY);
        }
    }

    /// An effect's write. It does nothing to an attribute that the entity lacks, or to a remembered source.
    #[inline(always)]
    pub(super) fn execute_write(
        &mut self,
        entity: u32,
        attribute: u32,
        op: Op,
        magnitude: Num,
        cause: &Cause<'_>,
    ) {
        let Some(address) = self.state.address(self.plan, entity, attribute) else { return };
        match self.aids.extensions.hooks(attribute) {
            None => _ = self.write_at(entity, attribute, address, op, magnitude, cause),
            Some(hooks) => self.write_with_hooks(hooks, entity, attribute, (op, magnitude), cause),
        }
    }

    #[inline(never)]
    fn write_with_hooks(
        &mut self,
        hooks: &Hooks,
        entity: u32,
        attribute: u32,
        (op, magnitude): (Op, Num),
        cause: &Cause<'_>,
    ) {
        let (Some(address), (Some(effect), source)) =
            (self.state.address(self.plan, entity, attribute), self.named(cause))
        else {
            return;
        };
        let mut write = AttributeWrite {
            entity: self.state.entities.handle(entity),
            attribute: self.plan.id(attribute),
            op,
            magnitude,
            before: self.state.cells[address].base,
            effect,
            source,
            context: cause.context,
        };
        for hook in &hooks.before {
            match hook(&write) {
                Verdict::Allow => {}
                Verdict::Adjust(magnitude) => write.magnitude = magnitude,
                Verdict::Veto => return,
            }
        }
        let result = self.write_at(entity, attribute, address, op, write.magnitude, cause);
        let read = |attribute| self.reader().value(entity, attribute);
        let mut after = AfterWrite { plan: self.plan, read: &read, result, writes: Default::default() };
        hooks.after.iter().for_each(|hook| hook(&write, &mut after));
        for (attribute, op, magnitude) in after.writes {
            if let Some(address) = self.state.address(self.plan, entity, attribute) {
                self.write_at(entity, attribute, address, op, magnitude, cause);
            }
        }
    }

    /// One whole write. Returns the new base or amount, or what went through a meta attribute.
    fn write_at(
        &mut self,
        entity: u32,
        attribute: u32,
        address: u32,
        op: Op,
        magnitude: Num,
        cause: &Cause<'_>,
    ) -> Num {
        let mut result = op.executed(self.state.cells[address].base, magnitude);
        match self.plan.cells[attribute].recipe {
            Recipe::Pool(_) => {
                let bounds = self.reader().settled_bounds(attribute, address);
                result = self.set_amount(entity, attribute, address, result, bounds, cause);
            }
            Recipe::Stored => self.store_base(entity, attribute, address, result, cause),
            _ => match &self.plan.defs.attributes[attribute].role {
                Role::Meta(meta) if result > Num::ZERO => {
                    result = self.pass_on(entity, attribute, meta, result, cause)
                }
                _ => return Num::ZERO,
            },
        }
        self.settle_for(cause);
        self.announce_depletions(cause);
        result
    }

    #[inline(always)]
    fn store_base(&mut self, entity: u32, attribute: u32, address: u32, base: Num, cause: &Cause<'_>) {
        let old = std::mem::replace(&mut self.state.cells[address].base, base);
        if old != base {
            self.note_written(entity, attribute, old, base, cause);
            self.renew(entity, attribute);
            if let Some(node) = self.plan.base_nodes[attribute] {
                self.changed(entity, node);
            }
        }
    }

    /// Fits `amount` to `bounds` and gives it to a pool. Returns it.
    #[inline(always)]
    pub(super) fn set_amount(
        &mut self,
        entity: u32,
        pool: u32,
        address: u32,
        amount: Num,
        bounds: Bounds,
        cause: &Cause<'_>,
    ) -> Num {
        let (old, new) = (self.state.cells[address].base, bounds.fit(amount));
        if old != new {
            self.note_written(entity, pool, old, new, cause);
            self.store_amount(entity, pool, address, new);
            if new < old && new == bounds.min {
                self.work.depleted.push((entity, pool));
            }
        }
        new
    }

    #[inline(always)]
    pub(super) fn store_amount(&mut self, entity: u32, pool: u32, address: u32, amount: Num) {
        let epoch = self.state.cells.epochs[pool];
        let cell = &mut self.state.cells[address];
        let old = std::mem::replace(&mut cell.base, amount);
        cell.store(amount, epoch);
        if !self.plan.nodes[pool].sums.is_empty() {
            self.part_changed(entity, pool, Some(old));
        }
        self.changed(entity, pool);
    }

    #[inline(always)]
    fn note_written(&mut self, entity: u32, attribute: u32, from: Num, to: Num, cause: &Cause<'_>) {
        self.touch(entity);
        if self.work.is_tracing {
            self.trace_write(entity, attribute, from, to, cause);
        }
    }

    #[cold]
    fn trace_write(&mut self, entity: u32, attribute: u32, from: Num, to: Num, cause: &Cause<'_>) {
        let (entity, (effect, source)) = (self.state.entities.handle(entity), self.named(cause));
        self.emit(Event::BaseWritten {
            entity,
            attribute: self.plan.id(attribute),
            before: from,
            after: to,
            effect,
            source,
        });
    }

    /// Sends a positive amount through a meta attribute. Returns what the absorbs let through.
    #[inline(never)]
    fn pass_on(
        &mut self,
        entity: u32,
        attribute: u32,
        meta: &MetaDef,
        amount: Num,
        cause: &Cause<'_>,
    ) -> Num {
        let has_reactors = self.state.entities[entity].reactors != NONE;
        let passed = if has_reactors { self.absorb(entity, attribute, amount, cause) } else { amount };
        let (target, (effect, source), context) =
            (self.state.entities.handle(entity), self.named(cause), cause.context);
        // The event comes before those of the pools, so `moved` is filled in afterwards.
        let event = self.work.events.next_place();
        self.emit(Event::AmountPassed {
            entity: target,
            attribute: self.plan.id(attribute),
            amount,
            absorbed: amount - passed,
            moved: Num::ZERO,
            source,
            effect,
            context,
        });

        let mut moved = std::mem::take(&mut self.work.moved);
        let mut left = passed;
        for &pool in &meta.pools {
            let Some(address) = self.state.address(self.plan, entity, pool) else { continue };
            let (old, bounds) = (self.state.cells[address].base, self.reader().settled_bounds(pool, address));
            let new = self.set_amount(
                entity,
                pool,
                address,
                if meta.fills { old + left } else { old - left },
                bounds,
                cause,
            );
            moved.push((pool, (new - old).abs()));
            left -= (new - old).abs();
        }
        if let Some(Event::AmountPassed { moved, .. }) = self.work.events.get_mut(event) {
            *moved = passed - left;
        }
        if let Some(cue) = meta.cue {
            self.emit(Event::CueFired { cue: self.plan.id(cue), entity: target, source, amount, context });
        }
        self.settle_for(cause);
        if cause.hit.is_some() {
            let passing = crate::read::Extra::Trigger { amount, moved: &moved };
            self.fire_triggers(entity, Occasion::Taken(attribute), cause.source(), cause, &passing);
            if self.state.entities.is_alive(cause.source()) {
                self.fire_triggers(cause.source(), Occasion::Dealt(attribute), entity, cause, &passing);
            }
        }
        moved.clear();
        self.work.moved = moved;
        passed
    }

    /// Lets the entity's absorbs take from `amount`, and returns the rest.
    fn absorb(&mut self, entity: u32, attribute: u32, mut amount: Num, cause: &Cause<'_>) -> Num {
        let (effects, mut absorbers) = (&self.plan.defs.effects, std::mem::take(&mut self.work.absorbers));
        let reactors = list::iter(&self.state.instances, self.state.entities[entity].reactors, |it| {
            it.reactor_links.next
        });
        absorbers.extend(reactors.filter_map(|(index, instance)| {
            let absorb = effects[instance.effect].absorbs.as_ref()?;
            let is_ready =
                absorb.attribute == attribute && instance.absorb > Num::ZERO && !instance.is_inhibited();
            is_ready.then_some((Reverse(absorb.priority), instance.age, index))
        }));
        absorbers.sort_unstable();
        for (_, _, index) in absorbers.drain(..) {
            let instance = self.state.instances[index];
            let Some(absorb) = effects[instance.effect].absorbs.as_ref().filter(|_| amount > Num::ZERO)
            else {
                break;
            };
            if self.allows(&absorb.when, &Scope::of_instance(&instance).seeing(cause.hit)) {
                let taken = amount.min(instance.absorb);
                amount -= taken;
                self.state.instances[index].absorb -= taken;
                self.touch(entity);
                if taken == instance.absorb {
                    self.queue_chore(index);
                }
            }
        }
        self.work.absorbers = absorbers;
        amount
    }

    #[inline(always)]
    pub(super) fn announce_depletions(&mut self, cause: &Cause<'_>) {
        if !self.work.depleted.is_empty() {
            self.announce_each_depletion(cause);
        }
    }

    #[inline(never)]
    fn announce_each_depletion(&mut self, cause: &Cause<'_>) {
        let (effect, source) = self.named(cause);
        for position in 0..self.work.depleted.len() {
            let (entity, pool) = self.work.depleted[position];
            self.emit(Event::Depleted {
                entity: self.state.entities.handle(entity),
                attribute: self.plan.id(pool),
                source,
                effect,
                context: cause.context,
            });
            self.fire_triggers(
                entity,
                Occasion::Depleted(pool),
                cause.source(),
                cause,
                &crate::read::Extra::Nothing,
            );
        }
        self.work.depleted.clear();
    }
}
