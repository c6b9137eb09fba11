//! Advancing time.

use super::{Engine, no_room};
use crate::definitions::Periodic;
use crate::error::Result;
use crate::read::Scope;
use crate::state::{Alarm, Carrier};
use crate::{EndReason, Error, ErrorKind, Event, Num, limits};

impl Engine<'_> {
    /// Fires the timers due up to and including `time`, unless there are more than `timer_limit`.
    pub fn advance_until(&mut self, time: Num, mut timer_limit: u64) -> Result<()> {
        if time < self.state.clock.now {
            return Err(Error::new(
                ErrorKind::Invalid,
                "time cannot go backwards; restore a snapshot to rewind",
            ));
        }
        if time > limits::TIME {
            return Err(no_room("time would pass `limits::TIME`; choose a larger unit of time"));
        }
        while let Some((due, alarm)) = self.state.timers.next().filter(|&(due, _)| due <= time) {
            if matches!(alarm, Alarm::Execute(index) if self.plan.effects[self.state.instances[index].effect].strike.is_some())
                && self.is_unobserved()
                && let fired @ 1.. = self.state.strike_due(self.plan, time, timer_limit)
            {
                timer_limit -= fired;
                self.work.timers_fired += fired;
                continue;
            }
            timer_limit = timer_limit
                .checked_sub(1)
                .ok_or_else(|| no_room("more timers are due than the limit given"))?;
            self.work.timers_fired += 1;
            self.state.clock.now = due;
            match alarm {
                Alarm::Execute(index) => self.tick(index),
                Alarm::Expire(Carrier::Instance(index)) => self.expire(index),
                Alarm::Expire(Carrier::Modifier(index)) => self.expire_modifier(index),
            }
            self.finish();
        }
        self.state.clock.now = time;
        Ok(())
    }

    #[inline(always)]
    fn tick(&mut self, index: u32) {
        if let Some(periodic) = &self.plan.defs.effects[self.state.instances[index].effect].periodic {
            self.schedule_period(index, periodic);
        }
        self.execute_instance(index);
    }

    #[inline(always)]
    pub fn schedule_period(&mut self, index: u32, periodic: &Periodic) {
        let scope = Scope::of_instance(&self.state.instances[index]);
        let period = self.once(&periodic.period, &scope).max(limits::SHORTEST_PERIOD);
        self.touch(scope.target);
        let (instance, now) = (&mut self.state.instances[index], self.state.clock.now);
        instance.period_timer =
            self.state.timers.set(instance.period_timer, Alarm::Execute(index), instance.age, now, period);
    }

    pub fn schedule_expiry(&mut self, index: u32, delay: Num) {
        let (instance, now) = (&mut self.state.instances[index], self.state.clock.now);
        let alarm = Alarm::Expire(Carrier::Instance(index));
        instance.expiry_timer = self.state.timers.set(instance.expiry_timer, alarm, instance.age, now, delay);
    }

    fn expire(&mut self, index: u32) {
        let instance = self.state.instances[index];
        let stacking = self.plan.defs.effects[instance.effect].stacking.as_ref();
        if self.plan.effects[instance.effect].is_independent {
            self.drop_stacks(index, 1, EndReason::Expired);
        } else if stacking.is_some_and(|stacking| stacking.expires_singly) {
            self.schedule_expiry(index, instance.duration);
            self.drop_stacks(index, 1, EndReason::Expired);
        } else {
            self.end(index, EndReason::Expired);
        }
    }

    fn expire_modifier(&mut self, index: u32) {
        let modifiers = &self.state.modifiers;
        let bucket = &modifiers.buckets[modifiers.records[index].bucket];
        let (entity, attribute) = (self.state.entities.handle(bucket.entity), self.plan.id(bucket.attribute));
        self.emit(Event::ModifierExpired { entity, attribute, handle: modifiers.handle(index) });
        self.remove_modifier(index);
    }
}
