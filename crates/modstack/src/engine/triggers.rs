//! Triggers: effects that queue a follow-up when something happens to their holder.

use super::Engine;
use super::firing::News;
use super::write::Cause;
use crate::Num;
use crate::definitions::{EffectDef, Occasion, Recipient, TriggerDef};
use crate::fault::Trouble;
use crate::index::*;
use crate::read::{Context, Extra};
use crate::state::{Capture, Instance, Request};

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
        if self.plan.is_lively {
            let (plan, sorts) = (self.plan, self.sorts_of(cause));
            let could_answer =
                |_, it: &Instance| plan.hit_sorts[it.effect].answers.could_answer(sorts, occasion);
            return self.tell(holder, &News { occasion, other, hit: cause.hit, extra }, could_answer);
        }
        let bit = self.plan.occasion_bit(occasion);
        self.for_each_listener(holder, |engine, index| {
            let instance = &engine.state.instances[index];
            if engine.plan.effects[instance.effect].listens_for & bit == 0 || instance.is_inhibited() {
                return;
            }
            // The entity's mask may have bits too many, and those must not change how much work is counted.
            if !engine.plan.hit_sorts[instance.effect].answers.could_answer(engine.sorts_of(cause), occasion)
            {
                return;
            }
            let context = Context::of_instance(engine.state, instance).seeing(cause.hit).with(extra);
            for (position, trigger) in (0..).zip(&engine.plan.defs.effects[instance.effect].triggers) {
                if trigger.on == occasion {
                    engine.fire(index, position, trigger, other, &context);
                }
            }
        });
    }

    /// Tests an instance's `rise` conditions, and fires those that have turned true.
    #[inline(always)]
    pub(super) fn fire_rises(&mut self, def: &EffectDef, index: InstanceIx) {
        if self.plan.is_lively {
            return self.fire_rises_fully(def, index);
        }
        let instance = &self.state.instances[index];
        let (holder, before) = (instance.target, self.state.instances.details(instance).risen);
        let mut risen = 0;
        if !instance.is_inhibited() {
            let context = Context::of_instance(self.state, instance);
            for (position, trigger) in (0..).zip(&def.triggers) {
                if let (Occasion::Rise, Some(when)) = (trigger.on, &trigger.when)
                    && self.evaluator().holds(&when.code, &context)
                {
                    risen |= 1 << position;
                    if before >> position & 1 == 0 {
                        self.fire(index, position, trigger, None, &context);
                    }
                }
            }
        }
        if risen != before {
            self.state.instances.details_mut(index).risen = risen;
            self.touch(holder);
        }
    }

    /// Fires a trigger that [is simple](TriggerDef::is_simple), as all are unless the content is lively.
    #[inline(never)]
    fn fire(
        &mut self,
        index: InstanceIx,
        position: u32,
        trigger: &TriggerDef,
        other: Option<EntityIx>,
        context: &Context<'_>,
    ) {
        let (instance, now) = (&self.state.instances[index], self.state.clock.now);
        let (holder, effect, details) =
            (instance.target, instance.effect, self.state.instances.details(instance));
        let (mut cooldowns, given_context) = (details.cooldowns, details.context);
        let target = if trigger.to == Recipient::Other { other } else { Some(holder) };
        let steps = trigger.when.as_ref().map_or(0, |when| when.code.steps());
        let is_affordable = self.afford(effect, 1 + (steps / 4) as u32);
        let Some(target) = target.filter(|&target| is_affordable && self.state.entities.is_alive(target))
        else {
            return;
        };
        if self.state.captures.get(cooldowns, Capture::Cooldown(position)).is_some_and(|end| now < end)
            || (trigger.on != Occasion::Rise && !self.allows(&trigger.when, context))
        {
            return;
        }
        self.touch(holder);
        if let Some(chance) = &trigger.chance {
            let probability = self.once(chance, context);
            if !self.roll_trigger(holder, effect, probability) {
                return;
            }
        }
        let mut request = Request::of(trigger.apply[0], Some(holder));
        (request.level, request.context) = (context.level, given_context);
        if self.state.captures.has_room(trigger.args.len() as u32) {
            for (arg, formula) in &trigger.args {
                let value = self.once(formula, context);
                self.state.captures.push(&mut request.captures, Capture::Arg(*arg), value);
            }
            self.queue_follow_up(request, target);
        } else {
            self.fault(Trouble::Capacity { effect: request.effect.get() });
        }
        if let Some(cooldown) = &trigger.cooldown {
            // Its entry has been there since the instance began, so the list does not move.
            let end = now + self.once(cooldown, context).max(Num::ZERO);
            self.state.captures.set(&mut cooldowns, Capture::Cooldown(position), end);
        }
    }
}
