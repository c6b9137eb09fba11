//! From an image that has been validated to a world, under rules that may have changed.
//!
//! All of it is one write, so that no pool or `while` reacts to a world that is half there.

mod effects;
mod entities;
mod gear;
mod names;
mod places;

use std::collections::BTreeMap;

use self::names::Translator;
use self::places::Places;
use super::LoadReport;
use super::format::{EntityRecord, Image};
use super::outline::Matcher;
use crate::Num;
use crate::engine::no_room;
use crate::error::Result;
use crate::gear::Outfitter;
use crate::index::*;
use crate::rules::Plan;
use crate::state::Clock;

struct Restorer<'a, 'w> {
    outfitter: &'a mut Outfitter<'w>,
    plan: &'w Plan,
    image: &'a Image,
    names: Translator<'a>,
    matcher: Matcher<'a>,
    places: Places,
    /// For an import, the new age for each stored one. Without it, records keep their slots and serials.
    ages: Option<BTreeMap<u64, u64>>,
    /// From stored indices to those in the world.
    entities: BTreeMap<u32, EntityIx>,
    items: BTreeMap<u32, CopyIx>,
    /// The instances restored, each with whether its absorb has yet to be filled.
    instances: Vec<(InstanceIx, bool)>,
}

/// Fills a blank world.
pub(super) fn world(outfitter: &mut Outfitter<'_>, image: &Image) -> Result<LoadReport> {
    let (state, occupied) = (&mut *outfitter.engine.state, image.occupied());
    *state.clock = Clock { now: image.now, seed: image.seed, age: image.last_age, serial: image.last_serial };
    let slots = |table: usize| (occupied[table].len() + image.vacancies[table].len()) as u32;
    let fits = state.links.has_room_for(slots(0))
        && state.entities.lay_out(slots(0), &image.vacancies[0])
        && state.instances.lay_out(slots(1), &image.vacancies[1])
        && state.added.lay_out(slots(2), &image.vacancies[2])
        && state.prepared.lay_out(slots(3), &image.vacancies[3], None)
        && outfitter.gear.lay_out(slots(4), &image.vacancies[4]);
    if !fits {
        return Err(no_room("the saved world has held more than this one's `Capacity` allows"));
    }
    Restorer::new(outfitter, image, None).run().map(|(_, report)| report)
}

/// Adds an exported entity to a world, and returns it.
pub(super) fn entity(outfitter: &mut Outfitter<'_>, image: &Image) -> Result<(EntityIx, LoadReport)> {
    let mut ages: BTreeMap<_, _> = image.ages().map(|age| (age, 0)).collect();
    ages.values_mut().for_each(|age| *age = outfitter.engine.state.clock.next_age());
    Restorer::new(outfitter, image, Some(ages)).run()
}

impl<'a, 'w> Restorer<'a, 'w> {
    fn new(outfitter: &'a mut Outfitter<'w>, image: &'a Image, ages: Option<BTreeMap<u64, u64>>) -> Self {
        let plan = outfitter.engine.plan;
        let (names, entities) = (
            Translator::new(&plan.defs, &image.names),
            BTreeMap::from([(EntityIx::GLOBAL.get(), EntityIx::GLOBAL)]),
        );
        Self {
            outfitter,
            plan,
            image,
            names,
            matcher: Matcher::new(&plan.defs),
            places: Places::default(),
            ages,
            entities,
            items: BTreeMap::new(),
            instances: Vec::new(),
        }
    }

    /// Returns the first entity. After an error the world is fit only to be dropped or rolled back.
    fn run(mut self) -> Result<(EntityIx, LoadReport)> {
        // What is merely put back is no news.
        let events = std::mem::take(&mut self.outfitter.engine.work.events);
        let outcome = self.put_back();
        self.outfitter.engine.work.events = events;
        let outcome = outcome.and_then(|missing| self.bring_up_to_date(missing));
        outcome.inspect_err(|_| self.outfitter.engine.work.abandon())?;
        Ok((self.entities[&self.image.entities[0].index], self.names.report()))
    }

    fn living(&self) -> Vec<(EntityIx, &'a EntityRecord)> {
        let living = self.image.entities.iter().filter(|record| !record.is_gone);
        living.map(|record| (self.entities[&record.index], record)).collect()
    }

    /// Returns the effects that should be held and were not stored.
    fn put_back(&mut self) -> Result<Vec<effects::Missing>> {
        self.image.entities.iter().try_for_each(|record| self.place_entity(record))?;
        for (entity, record) in self.living() {
            self.restore_parents(entity, record)?;
            self.restore_gear(entity, record)?;
            record.modifiers.iter().try_for_each(|modifier| self.restore_modifier(entity, modifier))?;
        }
        let mut missing = Vec::new();
        for (entity, record) in self.living() {
            missing.extend(self.restore_instances(entity, record)?);
            self.restore_watches(entity, record)?;
        }
        self.image.prepared.iter().try_for_each(|record| self.restore_prepared(record))?;
        self.outfitter.engine.catch_up_on_cycles()?;
        Ok(missing)
    }

    fn bring_up_to_date(&mut self, missing: Vec<effects::Missing>) -> Result<()> {
        missing.into_iter().try_for_each(|missing| self.hold(missing))?;
        self.outfitter.engine.settle();
        self.start_new_pools();
        for (index, needs_absorb) in std::mem::take(&mut self.instances) {
            self.start_missing_clocks(index, needs_absorb);
        }
        for record in self.image.entities.iter().filter(|record| record.is_gone) {
            self.outfitter.engine.state.release_source(self.plan, Some(self.entities[&record.index]));
        }
        Ok(())
    }

    fn is_import(&self) -> bool {
        self.ages.is_some()
    }

    /// The slot that a stored record keeps, unless it is imported.
    fn slot<I: Ix>(&self, stored: u32) -> Option<I> {
        (!self.is_import()).then(|| I::new(stored))
    }

    fn age(&self, stored: u64) -> u64 {
        self.ages.as_ref().map_or(stored, |ages| ages[&stored])
    }

    /// A stored moment on this world's clock.
    fn time(&self, stored: Num) -> Num {
        if self.is_import() {
            stored - self.image.now + self.outfitter.engine.state.clock.now
        } else {
            stored
        }
    }
}
