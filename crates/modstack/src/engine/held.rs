//! Effects that a kind, an item, an affix, a set bonus or a title holds.

use super::Engine;
use super::cycles::{Holding, Proposal};
use super::instance::Room;
use crate::error::Result;
use crate::index::*;
use crate::rules::Plan;
use crate::state::{Capture, CaptureList, Instance, Keeper, Request};
use crate::{EndReason, Num};

/// Whether a keeper lets go of one of its effects.
pub(crate) type IsLeaving<'a> = &'a dyn Fn(Keeper, EffectIx) -> bool;

/// What a copy of an item, or one of its affixes, gives the effects that it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Endowment {
    /// The effect generated from its stats copies these.
    pub rolls: CaptureList,
    pub level: Num,
    /// The copy in whose local totals those stats count.
    pub host: Option<CopyIx>,
}

impl Endowment {
    pub const NONE: Endowment = Endowment { rolls: CaptureList::EMPTY, level: Num::ONE, host: None };

    /// What of it an effect captures: rolls to copy, and the number that stands for its host.
    pub fn share(self, plan: &Plan, effect: EffectIx) -> (CaptureList, Option<Num>) {
        let is_generated = plan.defs.effects[effect].generated_for.is_some();
        let host = self.host.filter(|_| plan.effects[effect].is_totalled);
        (if is_generated { self.rolls } else { CaptureList::EMPTY }, host.map(|host| host.get().into()))
    }
}

/// An effect that is about to be held.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coming {
    effect: EffectIx,
    keeper: Keeper,
    endowment: Endowment,
    /// Its own, once it has taken its snapshots.
    captures: CaptureList,
    /// Once it has started.
    pub instance: Option<InstanceIx>,
}

impl Coming {
    pub fn new(effect: EffectIx, keeper: Keeper, endowment: Endowment) -> Coming {
        Coming { effect, keeper, endowment, captures: CaptureList::EMPTY, instance: None }
    }

    fn request(&self, wearer: EntityIx, captures: CaptureList) -> Request {
        Request { level: self.endowment.level, captures, ..Request::of(self.effect, Some(wearer)) }
    }
}

impl Engine<'_> {
    /// The captures that a held effect starts with, unless there is no room for them.
    pub fn endow(&mut self, effect: EffectIx, endowment: Endowment) -> Option<CaptureList> {
        let (rolls, host) = endowment.share(self.plan, effect);
        let mut captures = self.state.captures.copy(rolls, host.is_some().into(), |_| true)?;
        host.into_iter().for_each(|host| self.state.captures.push(&mut captures, Capture::Host, host));
        Some(captures)
    }

    /// Whether `wearer` can swap the effects of the keepers that are leaving for those that are coming.
    /// A refusal empties the list of those.
    pub fn check_held(&mut self, wearer: EntityIx, is_leaving: IsLeaving<'_>) -> Result<()> {
        let is_leaving = &|_, it: &Instance| {
            it.target == wearer && it.keeper.is_some_and(|keeper| is_leaving(keeper, it.effect))
        };
        self.check_coming(wearer, Proposal { is_leaving, ..Proposal::NOTHING }, Room::default())
    }

    /// The same within a larger change, which `proposal` and `room` describe.
    pub(super) fn check_coming(
        &mut self,
        wearer: EntityIx,
        proposal: Proposal<'_>,
        mut room: Room,
    ) -> Result<()> {
        let plan = self.plan;
        for held in &self.work.lists.coming {
            let (rolls, host) = held.endowment.share(plan, held.effect);
            room = room.and(plan, held.effect);
            room.captures += plan.effects[held.effect].needs.snapshots()
                + plan.defs.effects[held.effect].args.len() as u32
                + self.state.captures.iter(rolls).count() as u32
                + u32::from(host.is_some());
        }
        let mut coming = std::mem::take(&mut self.work.search.coming);
        let risky = self.work.lists.coming.iter().filter(|held| plan.effects[held.effect].may_cycle);
        coming.extend(risky.map(|held| Holding {
            effect: held.effect,
            holder: wearer,
            source: Some(wearer),
        }));
        let outcome = self
            .check_proposal(&Proposal { coming: &coming, ..proposal })
            .and_then(|()| self.check_room(&room));
        coming.clear();
        self.work.search.coming = coming;
        outcome.inspect_err(|_| self.work.lists.coming.clear())
    }

    /// Makes a swap that has been checked, as one write. `within_write` runs just before it settles.
    pub fn swap_held(
        &mut self,
        wearer: EntityIx,
        is_leaving: IsLeaving<'_>,
        within_write: impl FnOnce(&mut Self),
    ) {
        // The new ones come first, so that a tag which both give is never lost.
        let (mut next, last_old_age) =
            (self.state.held_on(wearer).next().map(|(first, _)| first), self.state.clock.age);
        self.add_held(wearer);
        while let Some(index) = next.filter(|&index| self.state.instances[index].age <= last_old_age) {
            let instance = &self.state.instances[index];
            next = instance.next();
            if instance.keeper.is_some_and(|keeper| is_leaving(keeper, instance.effect)) {
                self.end_within_write(index, EndReason::Unequipped);
            }
        }
        within_write(self);
        self.settle_ends();
    }

    /// Starts the effects that are coming, as part of a write. All take their snapshots before any starts.
    pub fn add_held(&mut self, wearer: EntityIx) {
        let mut coming = std::mem::take(&mut self.work.lists.coming);
        for held in &mut coming {
            let captures = self.endow(held.effect, held.endowment).unwrap_or(CaptureList::EMPTY);
            let mut request = held.request(wearer, captures);
            // The check has made sure of room for these.
            _ = self.supply_args(&mut request);
            _ = self.take_source_snapshots(&mut request);
            _ = self.take_snapshots(
                &mut request,
                Some(wearer),
                &self.plan.effects[held.effect].needs.other_snapshots,
            );
            let def = &self.plan.defs.effects[held.effect];
            if !def.variables.is_empty() {
                self.evaluate_variables(def, &mut request, wearer, 1);
            }
            held.captures = request.captures;
        }
        for held in &mut coming {
            let request = held.request(wearer, held.captures);
            held.instance = Some(self.create(&request, wearer, Some(held.keeper), None));
        }
        self.work.lists.coming = coming;
    }

    /// Lets the effects that a swap brought execute and queue their follow-ups.
    pub fn begin_held(&mut self, wearer: EntityIx) {
        for position in 0..self.work.lists.coming.len() {
            let held @ Coming { effect, instance: Some(index), .. } = self.work.lists.coming[position] else {
                continue;
            };
            let def = &self.plan.defs.effects[effect];
            self.begin_new(def, index);
            let captures = self.state.instances[index].captures;
            self.conclude(def, &held.request(wearer, captures), wearer, Some(index));
        }
        self.work.lists.coming.clear();
    }

    /// Changes the level of the effects that some keepers hold, as one write.
    pub fn set_held_level(&mut self, wearer: EntityIx, is_concerned: &dyn Fn(Keeper) -> bool, level: Num) {
        let mut next = self.state.held_on(wearer).next().map(|(first, _)| first);
        while let Some(index) = next {
            next = self.state.instances[index].next();
            if self.state.instances[index].keeper.is_some_and(is_concerned) {
                let before = self.context_of(index);
                self.state.instances.details_mut(index).level = level;
                self.revise(index, &before);
            }
        }
        self.settle();
    }
}
