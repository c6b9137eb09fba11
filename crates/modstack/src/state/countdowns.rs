//! Instances that are *off time*: those with a `clock`, and those that are paused.
//!
//! They have no timers. They keep what is left instead, so for them, and for the ends of their stacks, it is always 0.

use super::{Capture, Instance, Soundness, State, ensure};
use crate::index::*;
use crate::rules::{EffectPlan, Plan};
use crate::{Num, limits};

/// In the order in which they fire at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Countdown {
    Period,
    Expiry,
}

impl Countdown {
    pub const BOTH: [Countdown; 2] = [Countdown::Period, Countdown::Expiry];
}

impl EffectPlan {
    #[inline(always)]
    pub fn is_off_time(&self, instance: &Instance) -> bool {
        self.has_clock || self.is_paused(instance)
    }

    #[inline(always)]
    pub fn is_paused(&self, instance: &Instance) -> bool {
        self.pauses && instance.is_inhibited()
    }
}

impl State {
    /// The present, as the ends of an instance's stacks count it.
    #[inline]
    pub fn now_for(&self, plan: &EffectPlan, instance: &Instance) -> Num {
        if plan.is_off_time(instance) { Num::ZERO } else { self.clock.now }
    }

    /// The end of a stack that has so long `left`.
    #[inline]
    pub fn end_after(&self, plan: &EffectPlan, instance: &Instance, left: Num) -> Num {
        if plan.is_off_time(instance) { left.min(limits::COUNTDOWN) } else { self.clock.now + left }
    }

    /// The present, as its triggers' cooldowns count it.
    pub fn now_for_cooldowns(&self, plan: &EffectPlan) -> Num {
        if plan.has_clock { Num::ZERO } else { self.clock.now }
    }

    /// What is left until an instance next executes or expires, whether or not it follows time.
    pub fn left(&self, instance: &Instance, countdown: Countdown) -> Option<Num> {
        let timer =
            if countdown == Countdown::Period { instance.period_timer } else { instance.expiry_timer };
        timer.map(|timer| self.timers.time(timer) - self.clock.now).or_else(|| self.kept(instance, countdown))
    }

    fn kept(&self, instance: &Instance, countdown: Countdown) -> Option<Num> {
        let kept = self.captures.get(self.instances.details(instance).cooldowns, Capture::Left(countdown));
        kept.filter(|&left| left != Num::MIN)
    }

    /// The `remaining` of an instance that is off time.
    #[inline(never)]
    pub fn count_left(&self, plan: &EffectPlan, instance: &Instance) -> Option<Num> {
        let first = self.kept(instance, Countdown::Expiry)?;
        let last = plan.is_independent.then(|| self.batches(instance).last()).flatten();
        Some(last.map_or(first, |last| last.ends).max(Num::ZERO))
    }

    #[inline(never)]
    pub fn keep_left(&mut self, index: InstanceIx, countdown: Countdown, left: Option<Num>) {
        let list = &mut self.instances.details_mut(index).cooldowns;
        self.captures.set(
            list,
            Capture::Left(countdown),
            left.map_or(Num::MIN, |left| left.min(limits::COUNTDOWN)),
        );
    }

    /// The entity whose raisings an instance counts, if it has a `clock`.
    fn clock_keeper(&self, plan: &Plan, instance: &Instance) -> Option<EntityIx> {
        let clock = plan.defs.effects[instance.effect].clock?;
        let source = instance.source.filter(|&source| clock.is_of_source && self.entities.is_alive(source));
        Some(source.unwrap_or(instance.target))
    }

    /// Gives an instance that may be off time both its countdowns, and lists it under its clock.
    #[inline(never)]
    pub fn join_clock(&mut self, plan: &Plan, index: InstanceIx) {
        for countdown in Countdown::BOTH {
            self.keep_left(index, countdown, self.kept(&self.instances[index], countdown));
        }
        if let Some(keeper) = self.clock_keeper(plan, &self.instances[index]) {
            self.clocked.set(keeper, index, ());
        }
    }

    #[inline(never)]
    pub fn leave_clock(&mut self, plan: &Plan, index: InstanceIx) {
        if let Some(keeper) = self.clock_keeper(plan, &self.instances[index]) {
            self.clocked.update(keeper, index, |_| None);
        }
    }

    pub(super) fn validate_countdowns(&self, plan: &Plan) -> Soundness {
        let mut clocked = 0;
        for (index, instance) in self.instances.all() {
            let (def, effect) = (&plan.defs.effects[instance.effect], &plan.effects[instance.effect]);
            let [period, expiry] = Countdown::BOTH.map(|countdown| self.kept(instance, countdown));
            let wanted = [def.periodic.is_some(), def.duration.formula().is_some()]
                .map(|has| has && effect.is_off_time(instance));
            ensure([period.is_some(), expiry.is_some()] == wanted, "an instance has the wrong countdowns")?;
            let is_ahead = |left| left > Num::ZERO || left == Num::ZERO && !effect.has_clock;
            ensure(
                period.is_none_or(is_ahead) && expiry.is_none_or(|left| left > Num::ZERO),
                "a countdown was missed",
            )?;
            let is_of_first =
                expiry.is_none_or(|left| !effect.is_independent || left == self.first_end(instance));
            ensure(is_of_first, "a stack's countdown is wrong")?;
            if let Some(keeper) = self.clock_keeper(plan, instance) {
                ensure(
                    self.clocked.get(keeper, index).is_some(),
                    "an instance is not listed under its clock",
                )?;
                clocked += 1;
            }
        }
        ensure(self.clocked.is_sound() && clocked == self.clocked.count(), "the lists of clocks are broken")
    }
}
