//! What a step needs once scripts and triggers can end instances halfway through it.
//!
//! No instance starts after a step's first write, so the slot of one that has ended stays vacant until the step is
//! over, and its captures and its source are kept until then too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Engine;
use super::clocks::Due;
use super::intercept::Turn;
use super::work::{Visited, buffer};
use crate::definitions::{Applications, EffectDef, Occasion};
use crate::extensions::Output;
use crate::index::*;
use crate::read::Context;
use crate::rules::Plan;
use crate::state::{CaptureList, Cast, Request, Sizes};
use crate::{EffectHandle, EndReason};

/// An instance as it was when it ended.
#[derive(Clone, Copy, Debug)]
struct Remains {
    index: InstanceIx,
    handle: EffectHandle,
    request: Request,
    target: EntityIx,
    reason: EndReason,
}

/// The trigger that is firing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Firing {
    pub effect: EffectIx,
    /// How many depletions were waiting to be announced when it began.
    pub depleted: usize,
}

#[derive(Debug)]
pub(super) struct MidStep {
    remains: Vec<Remains>,
    /// How many of those have queued their follow-ups.
    followed: usize,
    /// The casts that have ended with them.
    pub casts: Vec<Cast>,
    /// The captures of the last execution with the tags that it gave its hit in front, and without.
    pub tagged: Option<[CaptureList; 2]>,
    pub firing: Option<Firing>,
    /// How often each `rise` trigger has fired after this step.
    pub rises: Visited<(InstanceIx, u32), u32>,
    pub due: BinaryHeap<Reverse<Due>>,
    /// Each of these is taken, filled and given back empty.
    pub instances: Vec<InstanceIx>,
    pub turns: Vec<Turn>,
    pub outputs: Vec<Output>,
}

impl MidStep {
    pub fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let for_each_instance =
            |count: usize| sizes.derive(|all| all.instances * count as u64 * u64::from(plan.acts_mid_step));
        let most_triggers = |counts: fn(Occasion) -> bool| {
            let of = |def: &EffectDef| def.triggers.iter().filter(|trigger| counts(trigger.on)).count();
            plan.defs.effects.iter().map(of).max().unwrap_or(0)
        };
        let intercepts = most_triggers(|on| matches!(on, Occasion::Dealing(_) | Occasion::Taking(_)));
        let scripts =
            plan.defs.effects.iter().flat_map(|def| &def.triggers).filter_map(|trigger| trigger.run);
        let outputs = scripts.map(|script| plan.defs.executions[script].code.steps()).max().unwrap_or(0);
        Self {
            remains: buffer(for_each_instance(1)),
            followed: 0,
            casts: buffer(for_each_instance(plan.effects.iter().any(|effect| effect.is_cast).into())),
            tagged: None,
            firing: None,
            rises: Visited::new(for_each_instance(most_triggers(|on| on == Occasion::Rise))),
            due: buffer(for_each_instance(4).map(|count| count.max(2))).into(),
            instances: buffer(for_each_instance(1)),
            turns: buffer(for_each_instance(intercepts + 1)),
            outputs: Vec::with_capacity(outputs),
        }
    }

    pub fn clear(&mut self) {
        self.remains.clear();
        self.casts.clear();
        self.due.clear();
        self.rises.clear();
        (self.followed, self.tagged, self.firing) = (0, None, None);
    }

    #[inline(always)]
    pub fn has_kept_any(&self) -> bool {
        !self.remains.is_empty() || self.tagged.is_some() || self.rises.count() > 0
    }

    pub fn is_at_rest(&self) -> bool {
        self.remains.is_empty() && self.due.is_empty() && self.tagged.is_none() && self.firing.is_none()
    }
}

impl EffectDef {
    #[inline(always)]
    pub(super) fn after(&self, reason: EndReason) -> Option<&Applications> {
        match reason {
            EndReason::Despawned => None,
            EndReason::Expired => Some(&self.on_expire),
            _ => Some(&self.on_remove),
        }
        .filter(|list| !list.is_empty())
    }
}

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn has_ended(&self, index: InstanceIx) -> bool {
        self.state.instances[index].age == 0
    }

    /// Uninstalls an instance, and keeps what it was. Its follow-ups wait for the end of the write.
    #[inline(never)]
    pub(super) fn leave_remains(&mut self, index: InstanceIx, reason: EndReason) {
        let instance = &self.state.instances[index];
        let origin = self.state.last_origin(instance).filter(|_| reason != EndReason::Origin);
        let (request, target) = (self.state.instances.request(instance, origin), instance.target);
        let handle = self.state.instances.handle(index);
        self.work.mid_step.remains.push(Remains { index, handle, request, target, reason });
        self.state.entities.retain_source(request.source);
        if self.plan.effects[request.effect].is_cast {
            self.end_cast(index, reason);
        }
        self.dismantle(index);
        self.state.leave_clock(self.plan, index);
        self.state.instances[index].captures = CaptureList::EMPTY;
        self.state.delete_instance(self.plan, index);
    }

    /// Ends a write that has ended instances.
    #[inline(always)]
    pub(super) fn settle_ends(&mut self) {
        if self.plan.acts_mid_step {
            self.follow_remains();
        }
        self.settle();
    }

    /// Leaves it to the caller to queue the follow-ups of the instance that has just ended.
    pub(super) fn take_over_remains(&mut self) {
        debug_assert_eq!(self.work.mid_step.followed + 1, self.work.mid_step.remains.len());
        self.work.mid_step.followed += 1;
    }

    #[inline(never)]
    fn follow_remains(&mut self) {
        while let Some(&Remains { request, target, reason, .. }) =
            self.work.mid_step.remains.get(self.work.mid_step.followed)
        {
            self.work.mid_step.followed += 1;
            if let Some(list) = self.plan.defs.effects[request.effect].after(reason) {
                self.follow_list_within_write(list, &request, target, None);
            }
        }
    }

    #[inline(always)]
    fn remains_of(&self, index: InstanceIx) -> Option<&Remains> {
        self.has_ended(index).then(|| self.work.mid_step.remains.iter().rfind(|it| it.index == index))?
    }

    /// An instance's stacks, or those that it last had.
    pub(super) fn last_stacks(&self, index: InstanceIx) -> u32 {
        self.remains_of(index).map_or(self.state.instances[index].stacks(), |remains| remains.request.stacks)
    }

    /// An instance's handle, even if it has ended during this step.
    #[inline(always)]
    pub fn last_handle(&self, index: InstanceIx) -> EffectHandle {
        self.remains_of(index).map_or(self.state.instances.handle(index), |remains| remains.handle)
    }

    /// The formulas' view of an instance that may still hear of something.
    pub(super) fn hearer(&self, index: InstanceIx) -> Option<Context<'static>> {
        (!self.has_ended(index) && !self.state.instances[index].is_inhibited())
            .then(|| self.context_of(index))
    }

    pub(super) fn free_hit_tags(&mut self) {
        if let Some([tagged, plain]) = self.work.mid_step.tagged.take() {
            self.state.captures.free_front(tagged, plain);
        }
    }

    /// Whether a step that has queued nothing still has something to free, to fire or to undo.
    #[inline(always)]
    pub(super) fn has_loose_ends(&self) -> bool {
        self.work.mid_step.has_kept_any()
            || !self.work.mid_step.due.is_empty()
            || self.work.budget.has_run_out()
    }

    /// Frees what a step has kept.
    #[inline(never)]
    pub(super) fn sweep(&mut self) {
        self.free_hit_tags();
        self.work.mid_step.rises.clear();
        self.work.mid_step.followed = 0;
        self.work.mid_step.casts.drain(..).for_each(|cast| self.state.free_cast(cast));
        for Remains { request, .. } in self.work.mid_step.remains.drain(..) {
            self.state.captures.free(request.captures);
            self.state.release_source(self.plan, request.source);
        }
    }
}
