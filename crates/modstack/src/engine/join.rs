//! Stacking: an application that joins an instance, and stacks that leave one.

use super::{Engine, NO_DETAILS, no_room};
use crate::definitions::{AtLimit, EffectDef, StackDuration, Stacking};
use crate::error::Result;
use crate::index::*;
use crate::read::Context;
use crate::state::{Batch, Countdown, Request};
use crate::{EndReason, ErrorKind, Event, Num, limits};

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn join(
        &mut self,
        index: InstanceIx,
        (def, stacking): (&EffectDef, &Stacking),
        request: &mut Request,
        duration: Option<Num>,
    ) -> Result<()> {
        let (instance, plan) = (&self.state.instances[index], &self.plan.effects[request.effect]);
        let (target, present, has_new_source) =
            (instance.target, instance.stacks(), instance.source != request.source);
        let limit = self.stack_limit(stacking, request, target);
        if !def.variables.is_empty() {
            self.inherit_variables(def, request, index)?;
        }
        let is_at_limit = limit.is_some_and(|limit| present >= limit);
        if is_at_limit && stacking.at_limit != AtLimit::Refresh {
            self.follow_list(&stacking.overflow, request, target, Some(index));
            if stacking.at_limit == AtLimit::Clear {
                self.end(index, EndReason::Overflow);
            }
            return Err(self.refusal(ErrorKind::Overflow, "{} is at its stack limit", request.effect));
        }
        if has_new_source {
            self.check_cycle(request, target, Some(index))?;
        }
        let stacks = self.stacks_after(limit, request, present)?;
        let subscriptions = if has_new_source { plan.subscriptions } else { 0 };
        if !self.state.has_room_for_batches(1) || !self.state.subscriptions.has_room(subscriptions) {
            return Err(no_room(NO_DETAILS));
        }
        if !def.variables.is_empty() {
            self.evaluate_variables(def, request, target, stacks);
        }

        let before = self.context_of(index);
        self.state.instances[index].captures = request.captures;
        self.state.instances.renew(index, request);
        self.note_removable(index);
        if has_new_source {
            self.change_source(index, request.source);
        }
        self.add_stacks(index, request, stacks - present, duration);
        match (duration, stacking.duration) {
            (Some(duration), StackDuration::Refresh) => self.schedule_expiry(index, duration),
            (Some(duration), StackDuration::Extend) => {
                let left = self.state.left(&self.state.instances[index], Countdown::Expiry);
                self.schedule_expiry(index, left.unwrap_or_default() + duration);
            }
            _ => {}
        }
        self.restack_within_write(index, &before);
        if is_at_limit {
            self.follow_list_within_write(&stacking.overflow, request, target, Some(index));
        }
        self.settle();
        self.state.captures.free(before.captures);
        self.begin(def, index, stacking.resets_period, stacking.executes);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn stack_limit(
        &mut self,
        stacking: &Stacking,
        request: &Request,
        target: EntityIx,
    ) -> Option<u32> {
        let Some(formula) = &stacking.limit_formula else { return stacking.limit };
        Some(self.once(formula, &Context::applying(request, Some(target))).to_count().max(1))
    }

    /// How many stacks an instance that has `present` will have.
    #[inline(always)]
    pub(super) fn stacks_after(&self, limit: Option<u32>, request: &Request, present: u32) -> Result<u32> {
        let limit = limit.map(|limit| limit.max(present));
        let stacks = (u64::from(present) + u64::from(request.stacks)).min(limit.map_or(u64::MAX, u64::from));
        let is_independent = self.plan.effects[request.effect].is_independent;
        if stacks > u64::from(if is_independent { limits::INDEPENDENT_STACKS } else { u32::MAX }) {
            let message = "{} would have more stacks than an instance can hold";
            return Err(self.refusal(ErrorKind::Capacity, message, request.effect));
        }
        Ok(stacks as u32)
    }

    /// Records the request's stacks, of which `arriving` fit under the limit.
    #[inline(always)]
    pub(super) fn add_stacks(
        &mut self,
        index: InstanceIx,
        request: &Request,
        arriving: u32,
        duration: Option<Num>,
    ) {
        let (plan, origin) = (&self.plan.effects[request.effect], request.origin);
        self.state.instances.set_duration(plan, index, duration.unwrap_or(Num::MAX));
        let Some(duration) = duration.filter(|_| plan.is_independent) else {
            return self.state.add_stacks(index, Batch { count: arriving, origin, ends: Num::MAX });
        };
        let (ends, surplus) =
            (self.state.end_after(plan, &self.state.instances[index], duration), request.stacks - arriving);
        let replaced = if surplus == 0 { 0 } else { self.drop_replaced(index, surplus, arriving, ends) };
        self.state.add_stacks(index, Batch { count: arriving + replaced, origin, ends });
    }

    /// Past the limit, each new stack replaces the one nearest its end. Once that is a new one, nothing more changes.
    #[inline(never)]
    fn drop_replaced(&mut self, index: InstanceIx, surplus: u32, arriving: u32, ends: Num) -> u32 {
        let mut replaceable = 0;
        for batch in self.state.batches(&self.state.instances[index]) {
            if batch.ends > ends || replaceable >= surplus {
                break;
            }
            replaceable += batch.count;
        }
        let replaced = surplus.min(replaceable.max(u32::from(arriving == 0)));
        self.state.drop_first_stacks(index, replaced);
        replaced
    }

    /// Drops the stacks that go first, and ends the instance if that is all of them.
    #[inline]
    pub fn drop_stacks(&mut self, index: InstanceIx, count: u32, reason: EndReason) {
        if count >= self.state.instances[index].stacks() {
            self.end(index, reason);
        } else if count > 0 {
            let before = self.context_of(index);
            self.state.drop_first_stacks(index, count);
            self.restack(index, &before);
        }
    }

    /// One write, for an instance whose stacks have been changed since `before`.
    #[inline(always)]
    pub(super) fn restack(&mut self, index: InstanceIx, before: &Context<'_>) {
        self.restack_within_write(index, before);
        self.settle();
    }

    #[inline(never)]
    fn restack_within_write(&mut self, index: InstanceIx, before: &Context<'_>) {
        let instance = &self.state.instances[index];
        let (effect, target, after) = (instance.effect, instance.target, instance.stacks());
        if self.plan.effects[effect].is_independent {
            self.schedule_expiry(
                index,
                self.state.first_end(instance) - self.state.now_for(&self.plan.effects[effect], instance),
            );
        }
        let (entity, handle) = (self.state.entities.handle(target), self.state.instances.handle(index));
        self.emit(Event::EffectStacked {
            entity,
            effect: self.plan.id(effect),
            handle,
            before: before.stacks,
            after,
        });
        self.count_stacks(effect, target, i64::from(after) - i64::from(before.stacks));
        self.revise(index, before);
    }

    /// Changes an instance's level, as one write.
    pub fn set_level(&mut self, index: InstanceIx, level: Num) {
        let before = self.context_of(index);
        self.state.instances.details_mut(index).level = level;
        self.revise(index, &before);
        self.settle();
    }

    /// Lets all of an instance's formulas see its new stacks, level or captures, as part of a write.
    #[inline(always)]
    pub(super) fn revise(&mut self, index: InstanceIx, before: &Context<'_>) {
        let instance = &self.state.instances[index];
        let (target, counts) = (instance.target, !instance.is_inhibited());
        self.touch(target);
        self.update_modifiers(index, counts.then_some(before));
        self.queue_gate(index);
        self.queue_review_if_needed(index);
    }
}
