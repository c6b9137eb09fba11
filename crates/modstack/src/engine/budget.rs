//! Bounds on the work and the memory that one command or timer can cause, whatever the content.
//!
//! Only what really happens is counted, never what a cache spares, so equal worlds run out at the same place.

use super::Engine;
use crate::fault::Trouble;
use crate::index::*;
use crate::state::Tally;
use crate::{EndReason, limits};

/// The limits that a world was built with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub work: u64,
    pub instances: u32,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { work: limits::WORK, instances: limits::PILED_INSTANCES }
    }
}

/// A large world gets more, so that one change may set off something on each of its entities.
const WORK_FOR_EACH_ENTITY: u64 = 64;
/// All entities together may pile up so many times what one may, and some more for each.
const FULL_PILES: u64 = 50;
const PILED_FOR_EACH_ENTITY: u64 = 64;
/// What has been spent once it has run out.
const RUN_OUT: u64 = u64::MAX;

#[derive(Debug)]
pub(super) struct Budget {
    pub allowance: Allowance,
    spent: u64,
}

impl Budget {
    pub fn new(allowance: Allowance) -> Self {
        Self { allowance, spent: 0 }
    }

    #[inline(always)]
    pub fn renew(&mut self) {
        self.spent = 0;
    }

    /// Counts work that cannot be left undone.
    #[inline(always)]
    pub fn spend(&mut self, work: u32) {
        self.spent = self.spent.saturating_add(work.into());
    }

    #[inline(always)]
    pub fn has_run_out(&self) -> bool {
        self.spent == RUN_OUT
    }
}

impl Engine<'_> {
    /// Counts work on behalf of an effect. Returns false if that has to be left undone.
    #[inline(always)]
    pub(super) fn afford(&mut self, effect: EffectIx, work: u32) -> bool {
        let budget = &mut self.work.budget;
        budget.spend(work);
        budget.spent < budget.allowance.work || self.afford_in_large_world(effect)
    }

    #[cold]
    fn afford_in_large_world(&mut self, effect: EffectIx) -> bool {
        let Budget { allowance, spent } = self.work.budget;
        let more = WORK_FOR_EACH_ENTITY * u64::from(self.state.entities.count());
        let can_afford = spent < allowance.work.saturating_add(more);
        if !can_afford && !self.work.budget.has_run_out() {
            self.work.budget.spent = RUN_OUT;
            let (first, last) = self.work.follow_ups.chain.then(effect).numbers();
            self.fault(Trouble::Work { first, last });
        }
        can_afford
    }

    /// Whether a follow-up whose turn has come is still to be applied.
    #[inline(always)]
    pub(super) fn may_follow(&mut self, effect: EffectIx, target: EntityIx) -> bool {
        !self.work.budget.has_run_out()
            && (!self.plan.effects[effect].can_pile_up || self.may_pile(effect, target))
    }

    #[inline(never)]
    fn may_pile(&mut self, effect: EffectIx, target: EntityIx) -> bool {
        let (most, entities) =
            (u64::from(self.work.budget.allowance.instances), u64::from(self.state.entities.count()));
        let present = self.state.counters.tally(target, Tally::Instances(effect));
        let plan = &self.plan.effects[effect];
        // A read or a change may visit each of these that is there already.
        let is_visited = plan.has_terms || plan.gate.is_some() || plan.is_reviewed;
        if is_visited && !self.afford(effect, (present / 4) as u32) {
            return false;
        }
        let is_world_full =
            u64::from(self.state.instances.piled()) >= FULL_PILES * most + PILED_FOR_EACH_ENTITY * entities;
        if present < most && !(is_world_full && present >= PILED_FOR_EACH_ENTITY) {
            return true;
        }
        let def = &self.plan.defs.effects[effect];
        let can_breed = def.periodic.is_some() || def.follow_ups().next().is_some();
        self.fault(Trouble::Piled { effect: effect.get(), has_ended: can_breed });
        if can_breed {
            // With nothing left to spend, their ends queue nothing.
            self.work.budget.spent = RUN_OUT;
            self.end_applied(target, EndReason::Removed, |_, _, instance| instance.effect == effect);
        }
        false
    }

    /// Ends the instances that a runaway has piled up since `last_old_age`, or the next step would start from them.
    #[cold]
    pub(super) fn undo_runaway(&mut self, last_old_age: u64) {
        for index in InstanceIx::up_to(self.state.instances.slot_count()) {
            let instance = &self.state.instances[index];
            if instance.age > last_old_age
                && self.state.counters.tally(instance.target, Tally::Instances(instance.effect)) > 1
            {
                self.end(index, EndReason::Removed);
            }
        }
    }
}
