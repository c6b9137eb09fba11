//! Triggers: effects that queue a follow-up when something happens to their holder.

use super::Engine;
use super::write::Cause;
use crate::Num;
use crate::definitions::{Occasion, TriggerDef};
use crate::dense::NONE;
use crate::fault::Trouble;
use crate::read::{Extra, Scope};
use crate::state::{Key, Request};

impl Engine<'_> {
    /// Fires the holder's triggers for a write, oldest instance first.
    #[inline]
    pub(super) fn fire_triggers(
        &mut self,
        holder: u32,
        occasion: Occasion,
        other: u32,
        cause: &Cause<'_>,
        extra: &Extra<'_>,
    ) {
        let mut index = self.state.entities[holder].reactors;
        while index != NONE {
            let instance = &self.state.instances[index];
            let (next, is_inhibited) = (instance.reactor_links.next, instance.is_inhibited());
            let scope = Scope::of_instance(instance).seeing(cause.hit).with(extra);
            for (position, trigger) in (0..).zip(&self.plan.defs.effects[instance.effect].triggers) {
                if trigger.on == occasion && !is_inhibited {
                    self.fire(index, position, trigger, other, &scope);
                }
            }
            index = next;
        }
    }

    /// Tests an instance's `rise` conditions, and fires those that have turned true.
    pub(super) fn fire_rises(&mut self, index: u32) {
        let instance = self.state.instances[index];
        let mut risen = 0;
        for (position, trigger) in (0..).zip(&self.plan.defs.effects[instance.effect].triggers) {
            let is_true = trigger.on == Occasion::Rise
                && !instance.is_inhibited()
                && trigger.when.as_ref().is_some_and(|when| self.holds_for(when, index));
            if is_true && instance.risen >> position & 1 == 0 {
                self.fire(index, position, trigger, NONE, &Scope::of_instance(&instance));
            }
            risen |= u64::from(is_true) << position;
        }
        if risen != instance.risen {
            self.state.instances[index].risen = risen;
            self.touch(instance.target);
        }
    }

    #[inline(never)]
    fn fire(&mut self, index: u32, position: u32, trigger: &TriggerDef, other: u32, scope: &Scope<'_>) {
        let (holder, now) = (scope.target, self.state.clock.now);
        let target = if trigger.to_other { other } else { holder };
        let mut rests = self.state.instances[index].rests;
        if !self.state.entities.is_alive(target)
            || self.state.notes.get(rests, Key::Rest(position)).is_some_and(|end| now < end)
            || (trigger.on != Occasion::Rise && !self.allows(&trigger.when, scope))
        {
            return;
        }
        self.touch(holder);
        if let Some(chance) = &trigger.chance {
            let probability = self.once(chance, scope);
            if !self.roll(holder, |dice| dice.chance(probability)) {
                return;
            }
        }
        let context = self.state.instances[index].context;
        let mut request = Request { level: scope.level, context, ..Request::of(trigger.apply, holder) };
        if self.state.notes.has_room(trigger.args.len() as u32) {
            for (arg, formula) in &trigger.args {
                let value = self.once(formula, scope);
                self.state.notes.push(&mut request.notes, Key::Arg(*arg), value);
            }
            self.queue_follow_up(request, target);
        } else {
            self.fault(Trouble::Capacity { effect: trigger.apply });
        }
        if let Some(cooldown) = &trigger.cooldown {
            // The note has been there since the instance began, so the list does not move.
            let end = now + self.once(cooldown, scope).max(Num::ZERO);
            self.state.notes.set(&mut rests, Key::Rest(position), end);
        }
    }
}
