//! What waits for the end of a step: instances' chores, then follow-ups, first queued first.

use std::cmp::Reverse;

use super::Engine;
use crate::definitions::Resume;
use crate::dense::NONE;
use crate::fault::Trouble;
use crate::state::{Key, Request, Status};
use crate::{EndReason, ErrorKind, Event, Num, limits};

/// Where a step stands among the follow-ups of one command or timer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chain {
    depth: u32,
    /// Its follow-up of depth 1: the place of its count in `Work::descendants`, and its effect.
    root: u32,
    first: u32,
    last: [u32; 4],
}

impl Chain {
    pub const START: Chain = Chain { depth: 0, root: NONE, first: NONE, last: [NONE; 4] };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FollowUp {
    request: Request,
    target: u32,
    chain: Chain,
}

impl Engine<'_> {
    /// Ends a command or a timer.
    #[inline(always)]
    pub fn finish(&mut self) {
        if !self.work.chores.is_empty() || !self.work.follow_ups.is_empty() {
            self.run_what_waits();
        }
    }

    #[inline(never)]
    fn run_what_waits(&mut self) {
        self.do_chores();
        while let Some(FollowUp { request, target, chain }) = self.work.follow_ups.pop_front() {
            self.work.chain = chain;
            match self.apply(request, target, false).map_err(|refusal| refusal.kind()) {
                Ok(_) => {}
                Err(ErrorKind::Capacity) => self.fault(Trouble::Capacity { effect: request.effect }),
                Err(reason) => self.emit(Event::EffectRefused {
                    entity: self.state.entities.handle(target),
                    effect: self.plan.id(request.effect),
                    source: self.state.entities.optional_handle(request.source),
                    reason,
                    context: request.context,
                }),
            }
            self.release_source(request.source);
            self.do_chores();
        }
        self.work.chain = Chain::START;
        self.work.descendants.clear();
        self.work.has_cut_chain = false;
    }

    /// Queues each of `effects` with the source, level, args, origin and context of `from`.
    #[inline(always)]
    pub fn follow(&mut self, effects: &[u32], from: &Request, target: u32) {
        for &effect in effects {
            self.follow_with(effect, from, target, std::iter::empty());
        }
    }

    #[inline(never)]
    pub(super) fn follow_with(
        &mut self,
        effect: u32,
        from: &Request,
        target: u32,
        args: impl Iterator<Item = (Key, Num)> + Clone,
    ) {
        let more = args.clone().count() as u32;
        let Some(mut notes) = self.state.notes.copy(from.notes, more, |key| matches!(key, Key::Arg(_)))
        else {
            return self.fault(Trouble::Capacity { effect });
        };
        args.for_each(|(key, value)| self.state.notes.set(&mut notes, key, value));
        self.queue_follow_up(Request { effect, notes, stacks: 1, ..*from }, target);
    }

    /// Takes over the request's notes.
    pub(super) fn queue_follow_up(&mut self, request: Request, target: u32) {
        let (effect, mut chain) = (request.effect, self.work.chain);
        chain.depth += 1;
        chain.last.rotate_left(1);
        chain.last[3] = effect;
        let too_deep = chain.depth > limits::FOLLOW_UP_DEPTH;
        let descendants = self.work.descendants.get_mut(chain.root as usize);
        if too_deep || descendants.as_ref().is_some_and(|count| **count == limits::FOLLOW_UPS) {
            if !std::mem::replace(&mut self.work.has_cut_chain, true) {
                self.fault(Trouble::Chain { first: chain.first, last: chain.last, too_deep });
            }
            return self.state.notes.free(request.notes);
        }
        if self.work.follow_ups.len() >= self.work.follow_up_limit {
            self.fault(Trouble::Capacity { effect });
            return self.state.notes.free(request.notes);
        }
        if let Some(count) = descendants {
            *count += 1;
        } else {
            (chain.root, chain.first) = (self.work.descendants.len() as u32, effect);
            self.work.descendants.push(0);
        }
        self.name_source(request.source);
        self.work.follow_ups.push_back(FollowUp { request, target, chain });
    }

    /// Has an instance looked at once the step is done.
    pub fn queue_chore(&mut self, index: u32) {
        let instance = &mut self.state.instances[index];
        if !instance.status.contains(Status::CHORE_QUEUED) {
            instance.status.insert(Status::CHORE_QUEUED);
            self.work.chores.push(Reverse((instance.age, index)));
        }
    }

    fn do_chores(&mut self) {
        while let Some(Reverse((age, index))) = self.work.chores.pop() {
            if self.state.instances[index].age == age {
                self.do_chore(index);
            }
        }
        while let Some(index) = self.work.executed_on_resume.pop() {
            self.state.instances[index].status.remove(Status::EXECUTED_ON_RESUME);
        }
    }

    fn do_chore(&mut self, index: u32) {
        let instance = self.state.instances[index];
        self.state.instances[index].status.remove(Status::CHORE_QUEUED | Status::RESUMING);
        let def = &self.plan.defs.effects[instance.effect];
        if def.until.as_ref().is_some_and(|until| self.holds_for(until, index)) {
            return self.end(index, EndReason::Until);
        }
        if def.absorbs.is_some() && instance.absorb <= Num::ZERO {
            return self.end(index, EndReason::Absorbed);
        }
        if let Some(periodic) = def.periodic.as_ref().filter(|_| instance.status.contains(Status::RESUMING)) {
            self.schedule_period(index, periodic);
            if periodic.resume == Resume::Execute
                && !instance.status.intersects(Status::EXECUTED_ON_RESUME | Status::INHIBITED)
            {
                self.state.instances[index].status.insert(Status::EXECUTED_ON_RESUME);
                self.work.executed_on_resume.push(index);
                self.execute_instance(index);
                // The execution may have given an older instance something to do, which comes first.
                return self.queue_chore(index);
            }
        }
        self.fire_rises(index);
    }
}
