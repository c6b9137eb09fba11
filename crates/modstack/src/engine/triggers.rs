//! Triggers: effects that queue a follow-up when something happens to their holder.

use super::Engine;
use super::firing::News;
use super::write::Cause;
use crate::definitions::{Occasion, Recipient, TriggerDef};
use crate::fault::Trouble;
use crate::index::*;
use crate::read::{Context, Extra};
use crate::state::{Capture, CaptureList, Request};
use crate::{Num, limits};

impl Engine<'_> {
    /// Visits the instances that have an absorb or a trigger that a write sets off, oldest first.
    #[inline(always)]
    pub(super) fn for_each_listener(
        &mut self,
        holder: EntityIx,
        mut visit: impl FnMut(&mut Self, InstanceIx),
    ) {
        let (mut next, mut mask) = (self.state.first_listener(holder), 0);
        while let Some(listener) = next {
            let index;
            (index, next) = self.state.instances.listener(listener);
            mask |= self.plan.effects[self.state.instances[index].effect].listens_for;
            visit(self, index);
        }
        self.state.narrow_listening(holder, mask);
    }

    /// Fires the holder's triggers for a write.
    #[inline(never)]
    pub(super) fn fire_triggers(
        &mut self,
        holder: EntityIx,
        occasion: Occasion,
        other: Option<EntityIx>,
        cause: &Cause<'_>,
        extra: &Extra<'_>,
    ) {
        let bit = self.plan.occasion_bit(occasion);
        self.for_each_listener(holder, |engine, index| {
            let instance = &engine.state.instances[index];
            let (plan, answers) =
                (&engine.plan.effects[instance.effect], engine.plan.hit_sorts[instance.effect].answers);
            // The entity's mask may have bits too many, and those must not change how much work is counted.
            if plan.listens_for & bit == 0 || !answers.could_answer(engine.sorts_of(cause), occasion) {
                return;
            }
            // One that may change the list waits until it has been walked, and so do all after it.
            if !plan.only_queues || !engine.work.mid_step.instances.is_empty() {
                return engine.work.mid_step.instances.push(index);
            }
            if instance.is_inhibited() {
                return;
            }
            let context = Context::of_instance(engine.state, instance).seeing(cause.hit).with(extra);
            for (position, trigger) in (0..).zip(&engine.plan.defs.effects[instance.effect].triggers) {
                if trigger.on == occasion {
                    engine.fire_simply(index, position, trigger, other, &context);
                }
            }
        });
        if !self.work.mid_step.instances.is_empty() {
            self.tell_listed(&News { occasion, other, hit: cause.hit, extra });
        }
    }

    /// Fires a trigger that [is simple](TriggerDef::is_simple), which leaves the list of listeners as it is.
    #[inline(never)]
    fn fire_simply(
        &mut self,
        index: InstanceIx,
        position: u32,
        trigger: &TriggerDef,
        other: Option<EntityIx>,
        context: &Context<'_>,
    ) {
        let instance = &self.state.instances[index];
        let (holder, given_context) = (instance.target, self.state.instances.details(instance).context);
        let target = if trigger.to == Recipient::Other { other } else { Some(holder) };
        let target = target.filter(|&target| self.state.entities.is_alive(target));
        let Some(target) = self.admit_firing(index, position, trigger, target, context) else { return };
        let mut request = Request::of(trigger.apply[0], Some(holder));
        (request.level, request.context) = (context.level, given_context);
        if let Some(captures) = self.args_of(trigger, request.effect, context) {
            self.queue_follow_up(Request { captures, ..request }, target);
        }
    }

    /// Tests a trigger's cooldown, `when` and `chance`. If it passes, this starts its cooldown and returns `recipient`.
    #[inline(always)]
    pub(super) fn admit_firing(
        &mut self,
        index: InstanceIx,
        position: u32,
        trigger: &TriggerDef,
        recipient: Option<EntityIx>,
        context: &Context<'_>,
    ) -> Option<EntityIx> {
        let instance = &self.state.instances[index];
        let (holder, effect) = (instance.target, instance.effect);
        let steps = trigger.when.as_ref().map_or(0, |when| when.code.steps());
        let is_affordable = self.afford(effect, 1 + (steps / 4) as u32);
        let recipient = recipient.filter(|_| is_affordable)?;
        if (trigger.cooldown.is_some() && self.is_cooling(index, position))
            || (trigger.on != Occasion::Rise && !self.allows(&trigger.when, context))
        {
            return None;
        }
        self.touch(holder);
        if let Some(chance) = &trigger.chance {
            let probability = self.once(chance, context);
            if self.work.hits.is_writing() {
                self.note_trigger_chance(holder, effect, probability);
            }
            if !self.roll(holder, |dice| dice.chance(probability)) {
                return None;
            }
        }
        if let Some(cooldown) = &trigger.cooldown {
            let length = self.once(cooldown, context).max(Num::ZERO);
            let end = if self.plan.effects[effect].has_clock {
                length.min(limits::COUNTDOWN)
            } else {
                self.state.clock.now + length
            };
            // Its entry has been there since the instance began, so the list does not move.
            let mut cooldowns = self.state.instances.details(&self.state.instances[index]).cooldowns;
            self.state.captures.set(&mut cooldowns, Capture::Cooldown(position), end);
        }
        Some(recipient)
    }

    fn is_cooling(&self, index: InstanceIx, position: u32) -> bool {
        let instance = &self.state.instances[index];
        let end = self
            .state
            .captures
            .get(self.state.instances.details(instance).cooldowns, Capture::Cooldown(position));
        end.is_some_and(|end| self.state.now_for_cooldowns(&self.plan.effects[instance.effect]) < end)
    }

    /// Evaluates a trigger's `args` for the effect that it applies `first`, unless there is no room for them.
    #[inline(always)]
    pub(super) fn args_of(
        &mut self,
        trigger: &TriggerDef,
        first: EffectIx,
        context: &Context<'_>,
    ) -> Option<CaptureList> {
        if !self.state.captures.has_room(trigger.args.len() as u32) {
            self.fault(Trouble::Capacity { effect: first.get() });
            return None;
        }
        let mut captures = CaptureList::EMPTY;
        for (arg, formula) in &trigger.args {
            let value = self.once(formula, context);
            self.state.captures.push(&mut captures, Capture::Arg(*arg), value);
        }
        Some(captures)
    }
}
