//! An amount's way through a meta attribute: absorbs, then pools, then triggers.

use std::cmp::Reverse;

use super::Engine;
use super::write::Cause;
use crate::definitions::{AbsorbDef, MetaDef, Occasion};
use crate::index::*;
use crate::read::{Extra, Hit};
use crate::rules::CellPlan;
use crate::{Event, Num};

impl Engine<'_> {
    /// Sends a positive amount through a meta attribute. Returns what the absorbs let through.
    #[inline(always)]
    pub(super) fn pass_on(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        meta: &MetaDef,
        amount: Num,
        cause: &Cause<'_>,
    ) -> Num {
        let plan = self.plan.cell(attribute);
        let has_absorbs = self.state.entities[entity].may_listen_for(plan.absorb_bit());
        let passed = if has_absorbs { self.absorb(entity, attribute, amount, cause) } else { amount };
        self.deliver(entity, attribute, meta, [amount, passed], cause);
        passed
    }

    /// Gives the pools what has `passed` of an `amount` whose rest was absorbed, and tells of it.
    #[inline(always)]
    pub(super) fn deliver(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        meta: &MetaDef,
        [amount, passed]: [Num; 2],
        cause: &Cause<'_>,
    ) {
        let plan = self.plan.cell(attribute);
        let (target, (effect, source), context) =
            (self.state.entities.handle(entity), self.named(cause), cause.context);
        // The event comes before those of the pools, so `moved` is put right afterwards if they take less.
        let (event, id, absorbed) = (self.work.events.next_place(), self.plan.id(attribute), amount - passed);
        let moved = passed;
        self.emit(Event::AmountPassed {
            entity: target,
            attribute: id,
            amount,
            absorbed,
            moved,
            source,
            effect,
            context,
        });

        let (taken, dealt) = (Occasion::Taken(attribute), Occasion::Dealt(attribute));
        let hears_taken = cause.hit.is_some() && self.may_hear(entity, plan, taken, cause);
        let dealer = match cause.source() {
            Some(source) if self.may_hear(source, plan, dealt, cause) => Some(source),
            _ => None,
        };
        let records_pool_changes = hears_taken || dealer.is_some();
        let left = match self.work.hits.is_writing() {
            true => self.move_pools_noted(entity, meta, passed, records_pool_changes, cause),
            false => self.move_pools(entity, meta, passed, records_pool_changes, cause),
        };
        if left != Num::ZERO
            && let Some(Event::AmountPassed { moved, .. }) = self.work.events.get_mut(event)
        {
            *moved = passed - left;
        }
        #[cfg(feature = "replica")]
        if meta.log != crate::Replicate::None && self.work.events.has_followers() {
            self.log_passage(entity, attribute, [amount, absorbed, passed - left], cause);
        }
        if let Some(cue) = meta.cue {
            self.emit(Event::CueFired { cue: self.plan.id(cue), entity: target, source, amount, context });
        }
        if hears_taken || dealer.is_some() {
            self.follow_changes(cause);
            let mut moved = std::mem::take(&mut self.work.lists.moved);
            let passing = Extra::Trigger { amount, moved: &moved };
            if hears_taken {
                self.fire_triggers(entity, taken, cause.source(), cause, &passing);
            }
            if let Some(dealer) = dealer {
                self.fire_triggers(dealer, dealt, Some(entity), cause, &passing);
            }
            moved.clear();
            self.work.lists.moved = moved;
        }
    }

    #[cfg(feature = "replica")]
    #[inline(never)]
    fn log_passage(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        amounts: [Num; 3],
        cause: &Cause<'_>,
    ) {
        let (state, plan, [amount, absorbed, moved]) = (&*self.state, self.plan, amounts);
        self.work.events.tell_of_passage(|| crate::replica::Passage {
            target: state.entities.handle(entity),
            source: state.entities.optional_handle(cause.source()),
            attribute: plan.id(attribute),
            amount,
            absorbed,
            moved,
            effect: cause.hit.and_then(|hit| hit.effect),
            added_tags: cause.hit.iter().flat_map(|hit| state.captures.tags(hit.captures)).collect(),
            context: cause.context,
        });
    }

    #[inline(always)]
    fn may_hear(&self, entity: EntityIx, plan: &CellPlan, occasion: Occasion, cause: &Cause<'_>) -> bool {
        let record = &self.state.entities[entity];
        record.may_listen_for(plan.bit_of(occasion))
            && record.answers.could_answer(self.sorts_of(cause), occasion)
    }

    /// Gives an amount to each pool in turn, or takes it, and returns what none could.
    #[inline(always)]
    pub(super) fn move_pools(
        &mut self,
        entity: EntityIx,
        meta: &MetaDef,
        mut left: Num,
        records_pool_changes: bool,
        cause: &Cause<'_>,
    ) -> Num {
        let location = *self.state.entities.location(entity);
        for &pool in &meta.pools {
            let (Some(address), Some(plan)) =
                (self.state.cells.address(&location, pool.into()), self.plan.cell(pool).pool())
            else {
                continue;
            };
            let (old, bounds) = (self.state.cells[address].value(), self.state.cells.bounds(plan, address));
            if old == if meta.fills { bounds.max.max(bounds.min) } else { bounds.min } {
                continue;
            }
            let wanted = if meta.fills { old + left } else { old - left };
            let new = self.set_amount(entity, pool, address, wanted, bounds, cause);
            let moved = (new - old).abs();
            if records_pool_changes {
                self.work.lists.moved.push((pool, moved));
            }
            left -= moved;
        }
        left
    }

    pub fn fill_absorb(&mut self, index: InstanceIx, absorb: &AbsorbDef) {
        self.state.instances.details_mut(index).absorb = self.once_on(index, &absorb.amount);
    }

    /// Lets one absorb take from `amount`, and returns what it took.
    #[inline(always)]
    pub(super) fn absorb_some(
        &mut self,
        index: InstanceIx,
        absorb: &AbsorbDef,
        amount: Num,
        hit: Option<&Hit<'_>>,
    ) -> Num {
        if !self.allows(&absorb.when, &self.context_of(index).seeing(hit)) {
            return Num::ZERO;
        }
        let left = &mut self.state.instances.details_mut(index).absorb;
        let taken = amount.min(*left);
        *left -= taken;
        if *left == Num::ZERO {
            self.queue_review(index);
        }
        self.touch(self.state.instances[index].target);
        if self.work.hits.is_writing() {
            self.note_absorb(index, amount, taken);
        }
        taken
    }

    /// Lets the entity's absorbs take from `amount`, and returns the rest.
    #[inline(never)]
    fn absorb(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        mut amount: Num,
        cause: &Cause<'_>,
    ) -> Num {
        let (effects, mut absorbers) =
            (&self.plan.defs.effects, std::mem::take(&mut self.work.lists.absorbers));
        self.for_each_listener(entity, |engine, index| {
            let instance = &engine.state.instances[index];
            if let Some(absorb) =
                effects[instance.effect].absorbs.as_ref().filter(|it| it.attribute == attribute)
                && engine.state.instances.details(instance).absorb > Num::ZERO
                && !instance.is_inhibited()
            {
                absorbers.push((Reverse(absorb.priority), instance.age, index));
            }
        });
        self.work.budget.spend(absorbers.len() as u32);
        absorbers.sort_unstable();
        for (_, _, index) in absorbers.drain(..) {
            let def = &effects[self.state.instances[index].effect];
            let Some(absorb) = def.absorbs.as_ref().filter(|_| amount > Num::ZERO) else { break };
            amount -= self.absorb_some(index, absorb, amount, cause.hit);
        }
        self.work.lists.absorbers = absorbers;
        amount
    }
}
