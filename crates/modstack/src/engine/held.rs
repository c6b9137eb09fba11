//! Effects that a kind, an item, a set bonus or a title holds.

use super::Engine;
use super::cycles::{Holding, Proposal};
use super::instance::Room;
use crate::EndReason;
use crate::dense::NONE;
use crate::error::Result;
use crate::state::{Keeper, Request};

/// An effect that is about to be held.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Held {
    pub effect: u32,
    pub keeper: Keeper,
    /// Its item's rolls, which are copied; then its own notes; then its instance.
    slot: u32,
}

impl Held {
    pub fn new(effect: u32, keeper: Keeper, rolls: u32) -> Held {
        Held { effect, keeper, slot: rolls }
    }

    /// Its instance, once it has started.
    pub fn instance(&self) -> u32 {
        self.slot
    }
}

impl Engine<'_> {
    /// Whether `wearer` can swap the effects of the keepers that are leaving for those in `Work::coming`.
    /// `newborn` is its kind, if it is yet to be spawned. A refusal empties `coming`.
    pub fn check_held(
        &mut self,
        wearer: u32,
        is_leaving: &dyn Fn(Keeper) -> bool,
        newborn: Option<u32>,
    ) -> Result<()> {
        let plan = self.plan;
        let mut room = Room::default();
        for held in &self.work.coming {
            room = room.and(plan, held.effect);
            room.notes +=
                plan.effects[held.effect].needs.snapshots() + self.state.notes.iter(held.slot).count() as u32;
        }
        if let Some(kind) = newborn.and_then(|kind| plan.defs.kinds.get(kind as usize)) {
            room.counters += kind.tags.iter().map(|&tag| self.tag_depth(tag)).sum::<u32>();
        }
        let mut coming = std::mem::take(&mut self.work.search.coming);
        let risky = self.work.coming.iter().filter(|held| plan.effects[held.effect].may_cycle);
        coming.extend(risky.map(|held| Holding { effect: held.effect, holder: wearer, source: wearer }));
        let proposal = Proposal {
            coming: &coming,
            is_leaving: &|_, instance| instance.target == wearer && instance.keeper.is_some_and(is_leaving),
            newborn,
            ..Proposal::NOTHING
        };
        let outcome = self.check_proposal(&proposal).and_then(|()| self.check_room(&room));
        coming.clear();
        self.work.search.coming = coming;
        outcome.inspect_err(|_| self.work.coming.clear())
    }

    /// Makes a swap that has been checked, as one write. `within_write` runs just before it settles.
    pub fn swap_held(
        &mut self,
        wearer: u32,
        is_leaving: &dyn Fn(Keeper) -> bool,
        within_write: impl FnOnce(&mut Self),
    ) {
        // The new ones come first, so that a tag which both give is never lost.
        let (mut index, last_old_age) = (self.state.entities[wearer].held, self.state.clock.age);
        self.add_held(wearer);
        while index != NONE && self.state.instances[index].age <= last_old_age {
            let instance = self.state.instances[index];
            if instance.keeper.is_some_and(is_leaving) {
                self.end_within_write(index, EndReason::Unequipped);
            }
            index = instance.links.next;
        }
        within_write(self);
        self.settle();
    }

    /// Starts the effects in `Work::coming`, as part of a write. All take their snapshots before any starts.
    pub fn add_held(&mut self, wearer: u32) {
        let mut coming = std::mem::take(&mut self.work.coming);
        for held in &mut coming {
            let notes = self.state.notes.copy(held.slot, 0, |_| true).unwrap_or(NONE);
            let mut request = Request { notes, ..Request::of(held.effect, wearer) };
            // The check has made sure of room for these.
            _ = self.take_source_snapshots(&mut request);
            _ = self.take_snapshots(
                &mut request,
                wearer,
                &self.plan.effects[held.effect].needs.other_snapshots,
            );
            held.slot = request.notes;
        }
        for held in &mut coming {
            let request = Request { notes: held.slot, ..Request::of(held.effect, wearer) };
            held.slot = self.create(&request, wearer, Some(held.keeper), None);
        }
        self.work.coming = coming;
    }

    /// Lets the effects that a swap brought execute and queue their follow-ups.
    pub fn begin_held(&mut self, wearer: u32) {
        for position in 0..self.work.coming.len() {
            let held = self.work.coming[position];
            let (effect, index) = (held.effect, held.instance());
            let def = &self.plan.defs.effects[effect];
            self.begin(index, true, def.periodic.as_ref().is_some_and(|periodic| periodic.execute_on_apply));
            self.conclude(def, &Request::of(effect, wearer), wearer, index);
        }
        self.work.coming.clear();
    }
}
