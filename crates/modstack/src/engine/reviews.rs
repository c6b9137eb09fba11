//! What instances do at the end of a step, oldest first: end by `until` or a spent absorb, resume, and fire `rise`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Engine;
use super::work::buffer;
use crate::definitions::{Periodic, Resume};
use crate::index::*;
use crate::state::{Sizes, Status};
use crate::{EndReason, Num};

#[derive(Debug)]
pub(super) struct Reviews {
    /// With their ages.
    queue: BinaryHeap<Reverse<(u64, InstanceIx)>>,
    executed_on_resume: Vec<InstanceIx>,
}

impl Reviews {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            queue: buffer(sizes.derive(|all| 2 * all.instances)).into(),
            executed_on_resume: buffer(sizes.instances),
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn clear(&mut self) {
        self.queue.clear();
    }
}

impl Engine<'_> {
    /// Has an instance looked at once the step is done.
    #[inline]
    pub fn queue_review(&mut self, index: InstanceIx) {
        let instance = &mut self.state.instances[index];
        if !instance.status.contains(Status::REVIEW_QUEUED) {
            instance.status.insert(Status::REVIEW_QUEUED);
            self.work.reviews.queue.push(Reverse((instance.age, index)));
        }
    }

    /// The same, unless its effect has nothing to look at.
    #[inline(always)]
    pub fn queue_review_if_needed(&mut self, index: InstanceIx) {
        if self.plan.effects[self.state.instances[index].effect].is_reviewed {
            self.queue_review(index);
        }
    }

    #[inline(never)]
    pub(super) fn review_all(&mut self) {
        while let Some(Reverse((age, index))) = self.work.reviews.queue.pop() {
            if self.state.instances[index].age == age {
                self.review(index);
            }
        }
        while let Some(index) = self.work.reviews.executed_on_resume.pop() {
            self.state.instances[index].status.remove(Status::EXECUTED_ON_RESUME);
        }
    }

    #[inline(always)]
    fn review(&mut self, index: InstanceIx) {
        let instance = &mut self.state.instances[index];
        let (def, is_resuming) =
            (&self.plan.defs.effects[instance.effect], instance.status.contains(Status::RESUMING));
        instance.status.remove(Status::REVIEW_QUEUED | Status::RESUMING);
        if def.until.as_ref().is_some_and(|until| self.holds_for(until, index)) {
            return self.end(index, EndReason::Until);
        }
        if def.absorbs.is_some()
            && self.state.instances.details(&self.state.instances[index]).absorb <= Num::ZERO
        {
            return self.end(index, EndReason::Absorbed);
        }
        if def.periodic.as_ref().is_some_and(|periodic| is_resuming && self.resume(index, periodic)) {
            // The execution may have given an older instance something to do, which comes first.
            if !self.has_ended(index) {
                self.queue_review(index);
            }
            return;
        }
        self.fire_rises(def, index);
    }

    /// Starts a new period. Returns whether the instance has executed too.
    #[inline(never)]
    fn resume(&mut self, index: InstanceIx, periodic: &Periodic) -> bool {
        self.schedule_period(index, periodic);
        let instance = &self.state.instances[index];
        let (effect, may_execute) =
            (instance.effect, !instance.status.intersects(Status::EXECUTED_ON_RESUME | Status::INHIBITED));
        let executes = periodic.resume == Resume::Execute
            && may_execute
            && self.afford(effect, self.plan.effects[effect].work);
        if executes {
            self.state.instances[index].status.insert(Status::EXECUTED_ON_RESUME);
            self.work.reviews.executed_on_resume.push(index);
            self.execute_instance(index);
        }
        executes
    }
}
