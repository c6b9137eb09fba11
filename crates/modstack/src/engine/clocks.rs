//! Raisings, and timers that fall due without time passing.

use std::cmp::Reverse;

use super::Engine;
use super::firing::News;
use super::follow_ups::Chain;
use crate::definitions::Occasion;
use crate::index::*;
use crate::read::Hit;
use crate::state::{Capture, CaptureList, Countdown, Status};
use crate::{Num, limits};

/// A countdown that has run out, and waits for the follow-up queue to be empty. They sort in firing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due {
    countdown: Countdown,
    age: u64,
    index: InstanceIx,
    /// That of the step which made it due.
    chain: Chain,
}

fn due_flag(countdown: Countdown) -> Status {
    if countdown == Countdown::Period { Status::PERIOD_DUE } else { Status::EXPIRY_DUE }
}

impl Engine<'_> {
    /// Moves the entity's clocks of this tag on by 1, then fires its `event` triggers.
    pub fn raise(&mut self, entity: EntityIx, tag: TagIx, source: Option<EntityIx>) {
        let (defs, mut counting) = (&self.plan.defs, std::mem::take(&mut self.work.mid_step.instances));
        let counts = |&index: &InstanceIx| {
            defs.effects[self.state.instances[index].effect]
                .clock
                .is_some_and(|clock| defs.tag_is_within(tag, clock.tag))
        };
        counting.extend(self.state.clocked.iter(entity).map(|(index, ())| index).filter(counts));
        self.work.budget.spend(self.state.clocked.count_on(entity));
        // The list's own order depends on history.
        counting.sort_unstable_by_key(|&index| self.state.instances[index].age);
        counting.drain(..).for_each(|index| self.count_down(index));
        self.work.mid_step.instances = counting;
        if self.plan.has_ability_clocks {
            self.count_down_cooldowns(entity, tag);
        }

        let tags = &[self.plan.id(tag)];
        let hit = Hit { effect: None, captures: CaptureList::EMPTY, source, target: Some(entity), tags };
        self.tell(entity, &News::of(Occasion::Event(tag), source, Some(&hit)), |_, _| true);
    }

    fn count_down(&mut self, index: InstanceIx) {
        let instance = self.state.instances[index];
        let (plan, list) =
            (&self.plan.effects[instance.effect], self.state.instances.details(&instance).cooldowns);
        let is_paused = plan.is_paused(&instance);
        self.state.captures.change_each(list, |capture, left| match capture {
            Capture::Cooldown(_) => (left - Num::ONE).max(Num::ZERO),
            // What is not there stays at the lowest number.
            _ if !is_paused => left - Num::ONE,
            _ => left,
        });
        if plan.is_independent && !is_paused {
            self.state.move_stack_ends(index, |left| left - Num::ONE);
        }
        self.touch(instance.target);
        self.note_due(index);
    }

    /// Hands the instances that counted a despawned source's raisings to their targets.
    #[inline(never)]
    pub(super) fn hand_on_clocks(&mut self, source: EntityIx) {
        let mut counting = std::mem::take(&mut self.work.mid_step.instances);
        counting.extend(self.state.clocked.iter(source).map(|(index, ())| index));
        self.state.clocked.clear(source);
        counting.drain(..).for_each(|index| self.state.join_clock(self.plan, index));
        self.work.mid_step.instances = counting;
    }

    /// Stops or starts the timers of an instance that pauses, which has just been inhibited or resumed.
    #[inline(never)]
    pub(super) fn pause_or_resume(&mut self, index: InstanceIx) {
        let (instance, now) = (self.state.instances[index], self.state.clock.now);
        let plan = &self.plan.effects[instance.effect];
        if plan.has_clock {
            return;
        }
        let lefts = Countdown::BOTH.map(|countdown| self.state.left(&instance, countdown));
        if plan.is_independent {
            self.state.move_stack_ends(index, |end| {
                if instance.is_inhibited() { (end - now).min(limits::COUNTDOWN) } else { end + now }
            });
        }
        let record = &mut self.state.instances[index];
        [record.period_timer.take(), record.expiry_timer.take()]
            .into_iter()
            .for_each(|timer| self.state.timers.cancel(timer));
        Countdown::BOTH.into_iter().for_each(|countdown| self.state.keep_left(index, countdown, None));
        if let Some(left) = lefts[0] {
            self.schedule_execution(index, left);
        }
        if let Some(left) = lefts[1] {
            self.schedule_expiry(index, left);
        }
        if instance.is_inhibited() {
            self.note_due(index);
        }
    }

    /// Changes what a timed instance has left, or each of its independent stacks.
    pub fn change_remaining(&mut self, index: InstanceIx, change: impl Fn(Num) -> Num) {
        let instance = self.state.instances[index];
        let (plan, change) =
            (&self.plan.effects[instance.effect], |left: Num| change(left.max(Num::ZERO)).max(Num::ZERO));
        let Some(left) = self.state.left(&instance, Countdown::Expiry) else { return };
        if plan.is_independent {
            let now = self.state.now_for(plan, &instance);
            let latest = self.state.end_after(plan, &instance, Num::MAX);
            self.state.move_stack_ends(index, |end| (now + change(end - now)).min(latest));
        }
        self.schedule_expiry(index, change(left));
        self.touch(instance.target);
        self.note_due(index);
    }

    fn is_due(&self, index: InstanceIx, countdown: Countdown) -> bool {
        let instance = &self.state.instances[index];
        let (plan, def) = (&self.plan.effects[instance.effect], &self.plan.defs.effects[instance.effect]);
        let Some(left) = self.state.left(instance, countdown).filter(|&left| left <= Num::ZERO) else {
            return false;
        };
        if countdown == Countdown::Expiry {
            return true;
        }
        // An execution that falls after the instance's end never runs.
        let end = self.state.left(instance, Countdown::Expiry).map(|first| match &def.stacking {
            _ if plan.is_independent => self.state.batches(instance).last().map_or(first, |last| last.ends),
            Some(stacking) if stacking.expires_singly => {
                first + self.state.instances.duration(plan, instance) * Num::from(instance.stacks() - 1)
            }
            _ => first,
        });
        plan.has_clock && end.is_none_or(|end| left <= end)
    }

    pub fn note_due(&mut self, index: InstanceIx) {
        for countdown in Countdown::BOTH {
            let instance = &self.state.instances[index];
            if !instance.status.contains(due_flag(countdown)) && self.is_due(index, countdown) {
                let (due, instances) = (&mut self.work.mid_step.due, &self.state.instances);
                if due.len() == due.capacity() {
                    due.retain(|Reverse(due)| instances[due.index].age == due.age);
                }
                due.push(Reverse(Due {
                    countdown,
                    age: instance.age,
                    index,
                    chain: self.work.follow_ups.keep_chain(),
                }));
                self.state.instances[index].status.insert(due_flag(countdown));
            }
        }
    }

    /// Fires the first countdown that is due. Returns false if none was waiting.
    #[inline(never)]
    pub(super) fn fire_due(&mut self) -> bool {
        let Some(Reverse(Due { countdown, age, index, chain })) = self.work.mid_step.due.pop() else {
            return false;
        };
        if self.state.instances[index].age != age {
            return true;
        }
        self.state.instances[index].status.remove(due_flag(countdown));
        self.work.follow_ups.chain = chain;
        if self.is_due(index, countdown) {
            match countdown {
                Countdown::Period => self.beat(index),
                Countdown::Expiry => self.expire(index),
            }
        }
        if !self.has_ended(index) {
            self.note_due(index);
        }
        true
    }

    /// Executes an instance that has a clock. Its next period starts where the last one ended.
    fn beat(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        let (effect, late) = (instance.effect, self.state.left(instance, Countdown::Period));
        let Some((periodic, late)) = self.plan.defs.effects[effect].periodic.as_ref().zip(late) else {
            return;
        };
        let period = self.once(&periodic.period, &self.context_of(index)).max(limits::SHORTEST_PERIOD);
        self.schedule_execution(index, late + period);
        self.work.budget.spend(self.plan.effects[effect].work);
        self.execute_instance(index);
    }
}
