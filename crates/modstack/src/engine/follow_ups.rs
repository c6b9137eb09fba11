//! The queue of effects that other effects have asked for, which is emptied before a command or a timer ends.

use std::collections::VecDeque;

use super::Engine;
use super::firing::News;
use super::work::buffer;
use super::write::Cause;
use crate::definitions::Occasion;
use crate::fault::{Trouble, effect_number};
use crate::index::*;
use crate::read::{Hit, Passing, Share, Use};
use crate::rules::Recipe;
use crate::state::{Capture, Request, Sizes};
use crate::{ErrorKind, Event, Num, Op, limits};

/// Where a step stands among the follow-ups of one command or timer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Chain {
    depth: u32,
    /// The place in [`FollowUps::descendants`] of its follow-up of depth 1.
    root: u32,
    /// That one's effect, and the last few.
    first: Option<EffectIx>,
    last: [Option<EffectIx>; 4],
}

impl Chain {
    /// The chain of a follow-up that this step queues.
    #[inline(always)]
    pub fn then(self, effect: EffectIx) -> Chain {
        let [_, a, b, c] = self.last;
        Chain {
            depth: self.depth + 1,
            first: self.first.or(Some(effect)),
            last: [a, b, c, Some(effect)],
            ..self
        }
    }

    /// As a fault names it.
    pub fn numbers(self) -> (u32, [u32; 4]) {
        (effect_number(self.first), self.last.map(effect_number))
    }
}

/// A follow-up that is no application. Its request says which effect and source are behind it, and has its tags.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    Raise(TagIx),
    /// A trigger's write to a meta attribute.
    Write {
        attribute: AttributeIx,
        op: Op,
        size: Num,
    },
    /// An amount that has been written already, and has yet to pass.
    Share {
        attribute: AttributeIx,
        amount: Num,
        share: Share,
    },
    /// Only the instances up to `last_age` were there to hear of it.
    Depleted {
        pool: AttributeIx,
        is_hit: bool,
        last_age: u64,
    },
    /// The effects of a use have landed. Its request's source is the use's first target.
    Used {
        ability: AbilityIx,
        last_age: u64,
    },
}

#[derive(Clone, Copy, Debug)]
struct FollowUp {
    request: Request,
    task: Option<Task>,
    target: EntityIx,
    chain: Chain,
}

#[derive(Debug)]
pub(super) struct FollowUps {
    queue: VecDeque<FollowUp>,
    limit: usize,
    /// That of the present step.
    pub chain: Chain,
    /// How many follow-ups descend from each one of depth 1.
    descendants: Vec<u32>,
    /// How many of those a countdown that is due may yet add to.
    kept_roots: usize,
    has_cut_chain: bool,
}

impl FollowUps {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            queue: buffer(sizes.follow_ups).into(),
            limit: sizes.follow_ups.map_or(usize::MAX, |limit| limit as usize),
            chain: Chain::default(),
            descendants: buffer(sizes.follow_ups),
            kept_roots: 0,
            has_cut_chain: false,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.end_chains();
    }

    #[inline(always)]
    fn end_chains(&mut self) {
        self.descendants.clear();
        (self.chain, self.kept_roots, self.has_cut_chain) = (Chain::default(), 0, false);
    }

    /// The present chain, for a step that comes after the queue has been emptied.
    pub fn keep_chain(&mut self) -> Chain {
        if self.chain.depth > 0 {
            self.kept_roots = self.kept_roots.max(self.chain.root as usize + 1);
        }
        self.chain
    }
}

impl Engine<'_> {
    /// Ends a command or a timer.
    #[inline(always)]
    pub fn finish(&mut self) {
        if !self.work.reviews.is_empty() {
            self.review_all();
        }
        if !self.work.follow_ups.is_empty() || self.plan.acts_mid_step && self.has_loose_ends() {
            self.apply_follow_ups();
        }
        if self.work.is_tracing {
            self.work.hits.command_ends();
        }
        self.work.budget.renew();
    }

    #[inline(never)]
    pub(crate) fn apply_follow_ups(&mut self) {
        let last_old_age = self.state.clock.age;
        loop {
            self.empty_queue();
            if self.work.mid_step.due.is_empty() {
                break;
            }
            self.work.follow_ups.descendants.truncate(self.work.follow_ups.kept_roots);
            self.fire_due();
            self.review_all();
        }
        if self.work.budget.has_run_out() {
            self.undo_runaway(last_old_age);
            self.review_all();
            while self.fire_due() {
                self.review_all();
                self.sweep();
            }
            self.sweep();
        }
        self.work.follow_ups.end_chains();
    }

    #[inline(always)]
    fn empty_queue(&mut self) {
        loop {
            if self.plan.acts_mid_step && self.work.mid_step.has_kept_any() {
                self.sweep();
            }
            let Some(FollowUp { mut request, task, target, chain }) = self.work.follow_ups.queue.pop_front()
            else {
                return;
            };
            if self.work.is_tracing {
                self.work.hits.follow_up_begins();
            }
            if let Some(task) = task {
                if !self.work.budget.has_run_out() {
                    self.work.follow_ups.chain = chain;
                    self.carry_out_task(task, &request, target);
                }
                self.state.captures.free(request.captures);
            } else if !self.may_follow(request.effect, target) {
                self.state.captures.free(request.captures);
            } else {
                self.work.follow_ups.chain = chain;
                if let Err(refusal) = self.apply(&mut request, target, false) {
                    self.announce_refused(&request, target, refusal.kind());
                }
            }
            self.state.release_source(self.plan, request.source);
            if !self.work.reviews.is_empty() {
                self.review_all();
            }
        }
    }

    /// Does what has waited in the follow-up queue, other than an application.
    #[inline(never)]
    fn carry_out_task(&mut self, task: Task, request: &Request, entity: EntityIx) {
        let hit = Hit::of(request, Some(entity));
        let cause = Cause { hit: Some(&hit), context: request.context };
        if self.work.hits.is_on() {
            self.trace_task(task, request, entity);
        }
        match task {
            Task::Used { ability, last_age } => {
                let intent = Use { user: entity, ability, target: request.source };
                self.tell_of_use(Occasion::Used, intent, |_, instance| instance.age <= last_age);
            }
            Task::Raise(tag) => self.raise(entity, tag, request.source),
            Task::Write { attribute, op, size } => self.execute_write(entity, attribute, op, size, &cause),
            Task::Share { attribute, amount, share } => {
                if let Recipe::Meta(meta) = &self.plan.cell(attribute).recipe {
                    self.intercept(Passing { entity, attribute, amount, share }, meta, &cause);
                    self.follow_changes(&cause);
                    self.announce_depletions(&cause);
                }
            }
            Task::Depleted { pool, is_hit, last_age } => {
                let news = News::of(Occasion::Depleted(pool), request.source, is_hit.then_some(&hit));
                self.tell(entity, &news, |_, instance| instance.age <= last_age);
            }
        }
    }

    #[inline(never)]
    fn announce_refused(&mut self, request: &Request, target: EntityIx, reason: ErrorKind) {
        if reason == ErrorKind::Capacity {
            return self.fault(Trouble::Capacity { effect: request.effect.get() });
        }
        self.emit(Event::EffectRefused {
            entity: self.state.entities.handle(target),
            effect: self.plan.id(request.effect),
            source: self.state.entities.optional_handle(request.source),
            reason,
            context: request.context,
        });
    }

    /// Queues each of `effects` with the source, level, args, origin and context of `from`.
    #[inline(always)]
    pub fn follow(&mut self, effects: &[EffectIx], from: &Request, target: EntityIx) {
        for &effect in effects {
            self.follow_with(effect, 1, from, target, std::iter::empty());
        }
    }

    /// The same for one effect, with more args.
    #[inline(never)]
    pub fn follow_with(
        &mut self,
        effect: EffectIx,
        stacks: u32,
        from: &Request,
        target: EntityIx,
        args: impl Iterator<Item = (Capture, Num)> + Clone,
    ) {
        let (more, is_arg) = (args.clone().count() as u32, |capture| matches!(capture, Capture::Arg(_)));
        let Some(mut captures) = self.state.captures.copy(from.captures, more, is_arg) else {
            return self.fault(Trouble::Capacity { effect: effect.get() });
        };
        args.for_each(|(arg, value)| self.state.captures.set(&mut captures, arg, value));
        self.queue_follow_up(Request { effect, captures, stacks, ..*from }, target);
    }

    /// Takes over the request's captures.
    #[inline]
    pub(super) fn queue_follow_up(&mut self, request: Request, target: EntityIx) {
        self.queue(request, None, target);
    }

    /// Queues a task with the effect, source, tags and context of `from`.
    #[inline(never)]
    pub(super) fn queue_task(&mut self, task: Task, from: &Request, target: EntityIx) {
        match self.state.captures.copy(from.captures, 0, |capture| matches!(capture, Capture::Tag(_))) {
            Some(captures) => self.queue(Request { captures, ..*from }, Some(task), target),
            None => self.fault(Trouble::Capacity { effect: from.effect.get() }),
        }
    }

    #[inline(always)]
    fn queue(&mut self, request: Request, task: Option<Task>, target: EntityIx) {
        let Some(chain) = self.chain_for(request.effect) else {
            return self.state.captures.free(request.captures);
        };
        if self.work.hits.is_on() {
            self.note_follow_up(&request, task, target);
        }
        self.state.entities.retain_source(request.source);
        self.work.follow_ups.queue.push_back(FollowUp { request, task, target, chain });
    }

    /// Counts a follow-up that is about to be queued, unless a limit drops it.
    #[inline(always)]
    fn chain_for(&mut self, effect: EffectIx) -> Option<Chain> {
        if !self.afford(effect, self.plan.effects[effect].work) {
            return None;
        }
        let follow_ups = &mut self.work.follow_ups;
        let mut chain = follow_ups.chain.then(effect);
        let roots = follow_ups.descendants.len();
        let descendants = follow_ups.descendants.get_mut(chain.root as usize).filter(|_| chain.depth > 1);
        let too_deep = chain.depth > limits::FOLLOW_UP_DEPTH;
        if too_deep || descendants.as_ref().is_some_and(|count| **count == limits::FOLLOW_UPS) {
            if !std::mem::replace(&mut follow_ups.has_cut_chain, true) {
                let (first, last) = chain.numbers();
                self.fault(Trouble::Chain { first, last, too_deep });
            }
            return None;
        }
        if follow_ups.queue.len() >= follow_ups.limit || descendants.is_none() && roots >= follow_ups.limit {
            self.fault(Trouble::Capacity { effect: effect.get() });
            return None;
        }
        if let Some(count) = descendants {
            *count += 1;
        } else {
            chain.root = roots as u32;
            follow_ups.descendants.push(0);
        }
        Some(chain)
    }
}
