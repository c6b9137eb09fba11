//! What waits for the end of a step, the queue of follow-ups, and time.

use super::formulas::Frame;
use super::writes::Occasion;
use super::*;
use crate::action::{Ending, Refusal};

const DEEPEST: u32 = 32;
const MOST_DESCENDANTS: u32 = 10_000;
/// Past these sizes, looking at everything after every write takes too long.
const MOST_INSTANCES: usize = 80;
const MOST_STACKS: usize = 60;

impl Model {
    pub(super) fn queue(&mut self, request: Request, target: Id) {
        let chain = &mut self.chain;
        let root = if chain.depth == 0 { chain.descendants.len() } else { chain.root };
        if chain.depth == 0 {
            chain.descendants.push(0);
        }
        chain.queue.push_back(FollowUp { request, target, depth: chain.depth + 1, root });
    }

    /// Finishes a command or a timer.
    pub(super) fn run_chain(&mut self) {
        self.react();
        while let Some(FollowUp { request, target, depth, root }) = self.chain.queue.pop_front() {
            if self.gave_up {
                break;
            }
            self.chain.descendants[root] += u32::from(depth > 1);
            if depth > DEEPEST || self.chain.descendants[root] > MOST_DESCENDANTS {
                if !std::mem::replace(&mut self.chain.cut, true) {
                    self.seen.saw(Feature::ChainCut);
                    self.report_fault();
                }
                continue;
            }
            (self.chain.depth, self.chain.root) = (depth, root);
            let applied = self.launch(&request, self.prepare(&request), target).is_ok();
            self.seen.saw_if(applied, Feature::FollowUp);
            self.react();
        }
        self.chain = Chain::default();
    }

    fn react(&mut self) {
        self.work += 1;
        if self.work > self.work_limit
            || self.instances.len() > MOST_INSTANCES
            || self.instances.iter().any(|instance| instance.stacks.len() > MOST_STACKS)
        {
            self.gave_up = true;
        }
        let mut executed = vec![];
        while (0..self.instances.len()).any(|position| self.reacts(position, &mut executed)) {}
    }

    /// Lets an instance do one thing, and says whether it had anything to do.
    fn reacts(&mut self, position: usize, executed: &mut Vec<Age>) -> bool {
        let instance = &self.instances[position];
        let (effect, age) = (instance.cast.effect.clone(), instance.age);
        if effect.until.as_ref().is_some_and(|until| self.holds(until, &Frame::of(instance))) {
            self.end(position, Ending::Until);
            return true;
        }
        if instance.absorb.is_some_and(|left| left <= Fixed::ZERO) {
            self.end(position, Ending::Absorbed);
            return true;
        }
        if std::mem::take(&mut self.instances[position].resumed)
            && matches!(effect.resume, Some("reset" | "execute"))
        {
            self.seen.saw(Feature::ResumeReset);
            self.schedule_tick(position);
            if effect.resume == Some("execute")
                && !self.instances[position].inhibited
                && !executed.contains(&age)
            {
                self.seen.saw(Feature::ResumeExecute);
                executed.push(age);
                self.execute_instance(position);
            }
            return true;
        }
        for (index, trigger) in effect.triggers.iter().enumerate().filter(|(_, trigger)| trigger.on == "rise")
        {
            let instance = &self.instances[position];
            let up =
                !instance.inhibited && trigger.when.iter().all(|when| self.holds(when, &Frame::of(instance)));
            if !std::mem::replace(&mut self.instances[position].triggers[index].risen, up) && up {
                self.fire(position, index, Occasion::default());
                return true;
            }
        }
        false
    }

    pub fn next_timer(&self) -> Option<(Fixed, bool, usize)> {
        self.timers().min()
    }

    /// The time of each, whether it is an expiry, and the instance's position.
    pub fn timers(&self) -> impl Iterator<Item = (Fixed, bool, usize)> + Clone {
        self.instances.iter().enumerate().flat_map(|(position, instance)| {
            let tick = instance.next_tick.map(|time| (time, false, position));
            tick.into_iter().chain(instance.stacks[0].ends.map(|time| (time, true, position)))
        })
    }

    pub(super) fn advance_until(&mut self, until: Fixed, mut timers: u64) -> Result<(), Refusal> {
        while let Some((due, is_expiry, position)) = self.next_timer() {
            if due > until || self.gave_up {
                break;
            }
            timers = timers.checked_sub(1).ok_or("capacity")?;
            self.now = due;
            if is_expiry {
                self.expire(position);
            } else {
                self.seen.saw(Feature::Tick);
                self.schedule_tick(position);
                self.execute_instance(position);
            }
            self.run_chain();
        }
        self.now = until;
        Ok(())
    }

    fn expire(&mut self, position: usize) {
        let instance = &mut self.instances[position];
        let stacking = instance.cast.effect.stacking.as_ref();
        let one = stacking.is_some_and(|stacking| stacking.expiry == Some("one"));
        let singly = one || stacking.is_some_and(|stacking| stacking.duration == Some("independent"));
        if one {
            self.seen.saw_if(instance.stacks.len() > 1, Feature::ExpireOne);
            let ends = instance.duration.map(|duration| self.now.plus(duration));
            instance.stacks.iter_mut().for_each(|stack| stack.ends = ends);
        }
        self.drop_stacks(position, if singly { 1 } else { usize::MAX }, Ending::Expired);
    }
}
