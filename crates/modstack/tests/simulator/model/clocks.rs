//! Time, raisings, pauses, and what falls due without time passing.
//!
//! Every moment that an instance awaits is kept as a time. For one that ignores time, it moves on as the present does.

use super::triggers::News;
use super::*;
use crate::action::{Ending, Refusal};

/// A script that multiplies what is left could reach the end of the numbers, where a time cannot be kept this way.
pub(super) const LONGEST: Fixed = Fixed(1 << 50);

/// In the order in which those of one moment fire.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// The order of charges is the engine's to choose: by the entity's index.
    Charge {
        rank: u32,
        user: Id,
        ability: usize,
    },
    Instance {
        is_expiry: bool,
        position: usize,
    },
    Lifetime(usize),
}

impl Instance {
    fn is_paused(&self) -> bool {
        self.cast.effect.pause && self.inhibited
    }

    fn follows_time(&self) -> bool {
        self.cast.effect.clock.is_none() && !self.is_paused()
    }

    fn put_off_timers(&mut self, by: Fixed) {
        let ends = self.stacks.iter_mut().flat_map(|stack| &mut stack.ends);
        ends.chain(&mut self.next_tick).for_each(|time| *time = time.plus(by));
    }

    fn put_off_cooldowns(&mut self, by: Fixed) {
        self.triggers.iter_mut().for_each(|trigger| trigger.rests_until = trigger.rests_until.plus(by));
    }

    fn expires_singly(&self) -> bool {
        self.cast.effect.stacking.as_ref().is_some_and(|stacking| stacking.expiry == Some("one"))
    }

    /// When its last stack will go.
    fn last_end(&self) -> Option<Fixed> {
        let more = if self.expires_singly() { self.count() - 1 } else { 0 };
        Some(self.ends()?.plus(self.duration?.times(Fixed::whole(more))))
    }

    fn is_due(&self, is_expiry: bool, now: Fixed) -> bool {
        if is_expiry {
            return self.stacks[0].ends.is_some_and(|ends| ends <= now);
        }
        let is_in_time = |tick| tick <= now && self.last_end().is_none_or(|end| tick <= end);
        self.cast.effect.clock.is_some() && self.next_tick.is_some_and(is_in_time)
    }
}

impl Model {
    pub fn next_timer(&self) -> Option<(Fixed, Timer)> {
        self.timers().min()
    }

    pub fn timers(&self) -> impl Iterator<Item = (Fixed, Timer)> + Clone {
        let timed = self.instances.iter().enumerate().filter(|(_, instance)| instance.follows_time());
        let of_instances = timed.flat_map(|(position, instance)| {
            let times = [(instance.next_tick, false), (instance.stacks[0].ends, true)].into_iter();
            times.filter_map(move |(time, is_expiry)| Some((time?, Timer::Instance { is_expiry, position })))
        });
        of_instances.chain(self.charge_timers()).chain(self.lifetime_timers())
    }

    pub(super) fn advance_until(&mut self, until: Fixed, mut timers: u64) -> Result<(), Refusal> {
        let mut has_released = false;
        while let Some((due, timer)) = self.next_timer() {
            if due > until || self.gave_up {
                break;
            }
            // Nothing says which of the lifetimes of one moment ends first.
            self.gave_up |= timers == 0 && has_released && due == self.now;
            has_released = matches!(timer, Timer::Lifetime(_));
            timers = timers.checked_sub(1).ok_or("capacity")?;
            self.move_to(due);
            match timer {
                Timer::Charge { user, ability, .. } => self.regain_due_charges(user, ability),
                Timer::Instance { is_expiry, position } => self.fire_timer(position, is_expiry),
                Timer::Lifetime(prepared) => self.end_lifetime(prepared),
            }
            self.run_chain();
        }
        self.move_to(until);
        Ok(())
    }

    fn move_to(&mut self, time: Fixed) {
        let passed = time.minus(std::mem::replace(&mut self.now, time));
        self.age_charges(passed);
        for instance in self.instances.iter_mut().filter(|instance| !instance.follows_time()) {
            instance.put_off_timers(passed);
            match instance.cast.effect.clock {
                Some(_) => instance.put_off_cooldowns(passed),
                None => self.seen.saw_if(passed > Fixed::ZERO, Feature::Paused),
            }
        }
    }

    fn fire_timer(&mut self, position: usize, is_expiry: bool) {
        if is_expiry {
            if !self.abandons_cast(position) {
                self.expire(position);
            }
            return;
        }
        self.seen.saw(Feature::Tick);
        self.schedule_tick(position, self.instances[position].next_tick.unwrap_or(self.now));
        self.execute_instance(position);
    }

    fn expire(&mut self, position: usize) {
        let instance = &mut self.instances[position];
        let (one, stacking) = (instance.expires_singly(), instance.cast.effect.stacking.as_ref());
        let singly = one || stacking.is_some_and(|stacking| stacking.duration == Some("independent"));
        if one {
            self.seen.saw_if(instance.stacks.len() > 1, Feature::ExpireOne);
            let ends = instance.ends().zip(instance.duration).map(|(ends, duration)| ends.plus(duration));
            instance.stacks.iter_mut().for_each(|stack| stack.ends = ends);
        }
        self.drop_stacks(position, if singly { 1 } else { usize::MAX }, Ending::Expired);
    }

    /// The entity whose raisings an instance counts, and their tag.
    pub fn clock_of(&self, instance: &Instance) -> Option<(Id, usize)> {
        let clock = instance.cast.effect.clock?;
        let source = instance.cast.source.filter(|&source| clock.of_source && self.is_alive(source));
        Some((source.unwrap_or(instance.target), clock.tag))
    }

    pub(super) fn raise(&mut self, entity: Id, tag: usize, source: Option<Id>) {
        let back = Fixed::whole(-1);
        for position in 0..self.instances.len() {
            if self
                .clock_of(&self.instances[position])
                .is_some_and(|(of, by)| of == entity && within(tag, by))
            {
                let instance = &mut self.instances[position];
                self.seen.saw(if instance.target == entity {
                    Feature::Counted
                } else {
                    Feature::CountedBySource
                });
                instance.put_off_cooldowns(back);
                if !instance.is_paused() {
                    instance.put_off_timers(back);
                }
                self.note_due(position);
            }
        }
        self.count_raising_for_charges(entity, tag);
        let hit = Hit { effect: None, tags: Tags::default().with(tag), source, target: Some(entity) };
        let news = News { on: "event", raised: Some(tag), other: source, hit: Some(hit), ..News::default() };
        self.tell(entity, news, |_| true);
    }

    pub(super) fn retime(&mut self, position: usize, change: impl Fn(Fixed) -> Fixed) {
        for ends in self.instances[position].stacks.iter_mut().flat_map(|stack| &mut stack.ends) {
            self.seen.saw(Feature::Retimed);
            let left = change(ends.minus(self.now).max(Fixed::ZERO)).max(Fixed::ZERO);
            self.gave_up |= left > LONGEST;
            *ends = self.now.plus(left);
        }
        self.note_due(position);
    }

    /// What falls due continues the chain of the step that made it so.
    pub(super) fn note_due(&mut self, position: usize) {
        let instance = &mut self.instances[position];
        for is_expiry in [false, true] {
            if instance.is_due(is_expiry, self.now) {
                instance.due[usize::from(is_expiry)].get_or_insert(self.chain.link);
            }
        }
    }

    /// Says whether anything was waiting.
    pub(super) fn fire_due(&mut self) -> bool {
        let waiting = |is_expiry| {
            let position = self.instances.iter().position(|one| one.due[usize::from(is_expiry)].is_some());
            position.map(|position| (is_expiry, position))
        };
        let Some((is_expiry, position)) = waiting(false).or_else(|| waiting(true)) else { return false };
        let instance = &mut self.instances[position];
        let age = instance.age;
        self.chain.link = instance.due[usize::from(is_expiry)].take().unwrap_or_default();
        if instance.is_due(is_expiry, self.now) {
            self.seen.saw(if is_expiry { Feature::ExpiryFellDue } else { Feature::ExecutionFellDue });
            self.fire_timer(position, is_expiry);
        }
        self.position(age).into_iter().for_each(|position| self.note_due(position));
        true
    }
}
