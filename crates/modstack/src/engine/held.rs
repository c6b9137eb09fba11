//! Effects that a kind, an item, a set bonus or a title holds.

use super::Engine;
use super::cycles::{Holding, Proposal};
use super::instance::Room;
use crate::EndReason;
use crate::error::Result;
use crate::index::*;
use crate::state::{CaptureList, Instance, Keeper, Request};

/// An effect that is about to be held.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coming {
    effect: EffectIx,
    keeper: Keeper,
    /// Its item's, which it copies.
    rolls: CaptureList,
    /// Its own, once it has taken its snapshots.
    captures: CaptureList,
    /// Once it has started.
    pub instance: Option<InstanceIx>,
}

impl Coming {
    pub fn new(effect: EffectIx, keeper: Keeper, rolls: CaptureList) -> Coming {
        Coming { effect, keeper, rolls, captures: CaptureList::EMPTY, instance: None }
    }
}

impl Engine<'_> {
    /// Whether `wearer` can swap the effects of the keepers that are leaving for those that are coming.
    /// A refusal empties the list of those.
    pub fn check_held(&mut self, wearer: EntityIx, is_leaving: &dyn Fn(Keeper) -> bool) -> Result<()> {
        let is_leaving = &|_, it: &Instance| it.target == wearer && it.keeper.is_some_and(is_leaving);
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
            room = room.and(plan, held.effect);
            room.captures += plan.effects[held.effect].needs.snapshots()
                + plan.defs.effects[held.effect].args.len() as u32
                + self.state.captures.iter(held.rolls).count() as u32;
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
        is_leaving: &dyn Fn(Keeper) -> bool,
        within_write: impl FnOnce(&mut Self),
    ) {
        // The new ones come first, so that a tag which both give is never lost.
        let (mut next, last_old_age) =
            (self.state.held_on(wearer).next().map(|(first, _)| first), self.state.clock.age);
        self.add_held(wearer);
        while let Some(index) = next.filter(|&index| self.state.instances[index].age <= last_old_age) {
            next = self.state.instances[index].next();
            if self.state.instances[index].keeper.is_some_and(is_leaving) {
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
            let captures = self.state.captures.copy(held.rolls, 0, |_| true).unwrap_or(CaptureList::EMPTY);
            let mut request = Request { captures, ..Request::of(held.effect, Some(wearer)) };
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
            let request = Request { captures: held.captures, ..Request::of(held.effect, Some(wearer)) };
            held.instance = Some(self.create(&request, wearer, Some(held.keeper), None));
        }
        self.work.lists.coming = coming;
    }

    /// Lets the effects that a swap brought execute and queue their follow-ups.
    pub fn begin_held(&mut self, wearer: EntityIx) {
        for position in 0..self.work.lists.coming.len() {
            let Coming { effect, instance: Some(index), .. } = self.work.lists.coming[position] else {
                continue;
            };
            let def = &self.plan.defs.effects[effect];
            self.begin(
                def,
                index,
                true,
                def.periodic.as_ref().is_some_and(|periodic| periodic.execute_on_apply),
            );
            let captures = self.state.instances[index].captures;
            self.conclude(
                def,
                &Request { captures, ..Request::of(effect, Some(wearer)) },
                wearer,
                Some(index),
            );
        }
        self.work.lists.coming.clear();
    }
}
