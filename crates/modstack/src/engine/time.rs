//! Advancing time.

use super::{Engine, no_room};
use crate::definitions::Periodic;
use crate::error::Result;
use crate::index::*;
use crate::state::{AddedModifiers, Alarm, Countdown, Instances, State};
use crate::{EndReason, Error, ErrorKind, Event, Num, limits};

#[inline(always)]
pub(super) fn age_of(alarm: Alarm, instances: &Instances, added: &AddedModifiers) -> u64 {
    match alarm {
        Alarm::Execute(index) | Alarm::Expire(index) => instances[index].age,
        Alarm::ExpireAdded(index) => added[index].age,
        // These have no age, and any order that all worlds agree on will do.
        Alarm::Recharge(user, ability) => {
            u64::from(user.get()) * limits::NAMES as u64 + u64::from(ability.get())
        }
        Alarm::Release(index) => index.get().into(),
    }
}

impl Engine<'_> {
    /// Fires the timers due up to and including `time`, unless there are more than `timer_limit`.
    pub fn advance_until(&mut self, time: Num, timer_limit: u64) -> Result<()> {
        if time < self.state.clock.now {
            return Err(Error::new(
                ErrorKind::Invalid,
                "time cannot go backwards; restore a snapshot to rewind",
            ));
        }
        if time > limits::TIME {
            return Err(no_room("time would pass `limits::TIME`; choose a larger unit of time"));
        }
        let mut fetched = 0;
        for _ in 0..timer_limit {
            let State { timers, instances, added, .. } = &mut *self.state;
            let Some((due, alarm)) = timers.next(time, |alarm| age_of(alarm, instances, added)) else {
                self.set_time(time);
                return Ok(());
            };
            self.set_time(due);
            self.work.timers_fired += 1;
            fetched = if fetched == 0 { self.fetch_ahead() } else { fetched } - 1;
            self.ring(alarm);
        }
        if self.state.timers.next_time().is_some_and(|due| due <= time) {
            return Err(self.too_many_timers());
        }
        self.set_time(time);
        Ok(())
    }

    /// Does what a timer is for, as a step of its own.
    #[inline(always)]
    pub(super) fn ring(&mut self, alarm: Alarm) {
        match alarm {
            Alarm::Execute(index) => self.tick(index),
            Alarm::Expire(index) => self.expire(index),
            Alarm::ExpireAdded(index) => self.expire_modifier(index),
            Alarm::Recharge(user, ability) => self.regain_charges(user, ability),
            Alarm::Release(index) => self.expire_prepared(index),
        }
        self.finish();
    }

    #[inline(always)]
    pub(super) fn set_time(&mut self, time: Num) {
        if time != self.state.clock.now {
            self.work.events.end_moment(std::mem::replace(&mut self.state.clock.now, time));
        }
    }

    /// Names the effect at which an advance has stopped, since that is likely to be one that runs away.
    #[cold]
    fn too_many_timers(&self) -> Error {
        let State { timers, instances, added, .. } = &*self.state;
        match timers.peek(|alarm| age_of(alarm, instances, added)) {
            Some(Alarm::Execute(index) | Alarm::Expire(index)) => {
                let message = "more timers are due than the timer limit allows; the next is of {}";
                self.refusal(ErrorKind::Capacity, message, instances[index].effect)
            }
            Some(Alarm::ExpireAdded(_) | Alarm::Recharge(..) | Alarm::Release(_)) | None => {
                no_room("more timers are due than the limit given")
            }
        }
    }

    #[inline(always)]
    fn tick(&mut self, index: InstanceIx) {
        if let Some(periodic) = &self.plan.defs.effects[self.state.instances[index].effect].periodic {
            self.schedule_period(index, periodic);
        }
        self.execute_instance(index);
    }

    #[inline(always)]
    pub fn schedule_period(&mut self, index: InstanceIx, periodic: &Periodic) {
        let period = self.once_on(index, &periodic.period);
        self.schedule_execution(index, period.max(limits::SHORTEST_PERIOD));
    }

    #[inline(always)]
    pub fn schedule_execution(&mut self, index: InstanceIx, delay: Num) {
        let (instance, now) = (&self.state.instances[index], self.state.clock.now);
        let (target, present) = (instance.target, instance.period_timer);
        if present.is_none() && self.plan.effects[instance.effect].is_off_time(instance) {
            self.state.keep_left(index, Countdown::Period, Some(delay));
            return self.touch(target);
        }
        let timer = self.state.timers.set(present, Alarm::Execute(index), now, delay);
        if present.is_none() {
            self.state.instances[index].period_timer = Some(timer);
        }
        self.touch(target);
    }

    #[inline]
    pub fn schedule_expiry(&mut self, index: InstanceIx, delay: Num) {
        let (instance, now) = (&mut self.state.instances[index], self.state.clock.now);
        if instance.expiry_timer.is_none() && self.plan.effects[instance.effect].is_off_time(instance) {
            return self.state.keep_left(index, Countdown::Expiry, Some(delay));
        }
        instance.expiry_timer =
            Some(self.state.timers.set(instance.expiry_timer, Alarm::Expire(index), now, delay));
    }

    #[inline(never)]
    pub(super) fn expire(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        let (plan, def) = (&self.plan.effects[instance.effect], &self.plan.defs.effects[instance.effect]);
        if plan.is_independent {
            self.drop_stacks(index, 1, EndReason::Expired);
        } else if def.stacking.as_ref().is_some_and(|stacking| stacking.expires_singly) {
            // A clock may have gone past its end.
            let late = self.state.left(instance, Countdown::Expiry).unwrap_or_default();
            self.schedule_expiry(index, late + self.state.instances.duration(plan, instance));
            self.drop_stacks(index, 1, EndReason::Expired);
        } else if plan.is_cast {
            self.expire_cast(index);
        } else {
            self.end(index, EndReason::Expired);
        }
    }

    #[inline(never)]
    fn expire_modifier(&mut self, index: AddedIx) {
        let added = &self.state.added[index];
        let (entity, attribute) = (self.state.entities.handle(added.holder), self.plan.id(added.attribute));
        self.emit(Event::ModifierExpired { entity, attribute, handle: self.state.added.handle(index) });
        self.remove_modifier(index);
    }
}
