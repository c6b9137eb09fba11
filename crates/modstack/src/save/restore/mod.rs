//! From an image that has been validated to a world, under rules that may have changed.
//!
//! All of it is one write, so that no pool or `while` reacts to a world that is half there.

mod abilities;
mod captures;
mod effects;
mod entities;
mod findings;
mod gear;
mod items;
mod names;
mod places;
mod rehearsals;
mod roster;
mod variables;

use std::collections::BTreeMap;

pub(super) use self::findings::Findings;
use self::findings::Stage;
use self::names::Translator;
use self::places::Places;
use super::LoadReport;
use super::format::{EntityRecord, Image};
use super::outline::Matcher;
use crate::engine::{FirstLinks, no_room};
use crate::error::Result;
use crate::gear::Outfitter;
use crate::index::*;
use crate::rules::Plan;
use crate::state::Clock;
use crate::{Error, Num};

struct Restorer<'a, 'w> {
    outfitter: &'a mut Outfitter<'w>,
    plan: &'w Plan,
    image: &'a Image,
    names: Translator<'a>,
    matcher: Matcher<'a>,
    places: Places,
    findings: &'a mut Findings,
    /// Those that an imported entity is to have.
    parents: &'a FirstLinks,
    is_short_of_snapshots: bool,
    /// For an import, the new age for each stored one. Without it, records keep their slots and serials.
    ages: Option<BTreeMap<u64, u64>>,
    /// From stored indices to those in the world.
    entities: BTreeMap<u32, EntityIx>,
    items: BTreeMap<u32, CopyIx>,
    /// The instances restored, each with what it has yet to be given.
    instances: Vec<(InstanceIx, effects::Lacks)>,
}

/// Fills a blank world. After `None` it has to be dropped, and another tried with the same findings.
pub(super) fn world(
    outfitter: &mut Outfitter<'_>,
    image: &Image,
    findings: &mut Findings,
) -> Result<Option<LoadReport>> {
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
    if findings.stage != Stage::SeekingCycles {
        outfitter.engine.put_off_cycle_checks();
    }
    Ok(Restorer::new(outfitter, image, findings, None, &[]).run()?.map(|(_, report)| report))
}

/// Adds an exported entity to a world, and returns it. After `None` that has to be rolled back and tried again.
pub(super) fn entity(
    outfitter: &mut Outfitter<'_>,
    image: &Image,
    parents: &FirstLinks,
    findings: &mut Findings,
) -> Result<Option<(EntityIx, LoadReport)>> {
    let mut ages: BTreeMap<_, _> = image.ages().map(|age| (age, 0)).collect();
    ages.values_mut().for_each(|age| *age = outfitter.engine.state.clock.next_age());
    Restorer::new(outfitter, image, findings, Some(ages), parents).run()
}

/// Gives `owner` an exported item, and returns it unless its definition is gone.
pub(super) fn item(
    outfitter: &mut Outfitter<'_>,
    image: &Image,
    owner: EntityIx,
) -> Result<(Option<CopyIx>, LoadReport)> {
    let (holder, mut findings) = (&image.entities[0], Findings::default());
    outfitter.engine.touch(owner);
    let mut restorer = Restorer::new(outfitter, image, &mut findings, Some(BTreeMap::new()), &[]);
    restorer.restore_items(owner, holder)?;
    Ok((restorer.items.get(&holder.items[0].index).copied(), restorer.names.report()))
}

impl<'a, 'w> Restorer<'a, 'w> {
    fn new(
        outfitter: &'a mut Outfitter<'w>,
        image: &'a Image,
        findings: &'a mut Findings,
        ages: Option<BTreeMap<u64, u64>>,
        parents: &'a FirstLinks,
    ) -> Self {
        let plan = outfitter.engine.plan;
        let (names, entities) = (
            Translator::new(&plan.defs, image),
            BTreeMap::from([(EntityIx::GLOBAL.get(), EntityIx::GLOBAL)]),
        );
        Self {
            outfitter,
            plan,
            image,
            names,
            matcher: Matcher::new(&plan.defs),
            places: Places::default(),
            findings,
            parents,
            is_short_of_snapshots: false,
            ages,
            entities,
            items: BTreeMap::new(),
            instances: Vec::new(),
        }
    }

    /// Returns the first entity. Otherwise the world is fit only to be dropped or rolled back.
    fn run(mut self) -> Result<Option<(EntityIx, LoadReport)>> {
        let outcome = self.quietly(Self::place_entities).and_then(|()| match self.findings.stage {
            Stage::Real => self.restore(),
            Stage::SeekingCycles => self.seek_cycles().map(|()| false),
            Stage::TakingSnapshots => self.take_new_snapshots().map(|()| false),
        });
        if !matches!(outcome, Ok(true)) {
            self.outfitter.engine.work.abandon();
        }
        Ok(outcome?.then(|| (self.first(), self.names.report())))
    }

    /// What is merely put back is no news.
    fn quietly<T>(&mut self, put_back: impl FnOnce(&mut Self) -> T) -> T {
        let events = std::mem::take(&mut self.outfitter.engine.work.events);
        let outcome = put_back(self);
        self.outfitter.engine.work.events = events;
        outcome
    }

    fn first(&self) -> EntityIx {
        self.entities[&self.image.entities[0].index]
    }

    fn living(&self) -> Vec<(EntityIx, &'a EntityRecord)> {
        let living = self.image.entities.iter().filter(|record| !record.is_gone);
        living.map(|record| (self.entities[&record.index], record)).collect()
    }

    /// With their gear and the modifiers that code has added, none of which can close a cycle.
    fn place_entities(&mut self) -> Result<()> {
        self.image.entities.iter().try_for_each(|record| self.place_entity(record))?;
        for (entity, record) in self.living() {
            self.restore_gear(entity, record)?;
            self.restore_cooldowns(entity, record)?;
            record.modifiers.iter().try_for_each(|modifier| self.restore_modifier(entity, modifier))?;
        }
        Ok(())
    }

    /// Returns false if a rehearsal has to come first.
    fn restore(&mut self) -> Result<bool> {
        match self.put_back()? {
            Some(cycle) if self.findings.has_sought_cycles => return Err(cycle),
            Some(_) => self.findings.stage = Stage::SeekingCycles,
            None if self.is_short_of_snapshots && self.findings.snapshots.is_none() => {
                self.findings.stage = Stage::TakingSnapshots;
            }
            None => self.bring_up_to_date(),
        }
        Ok(self.findings.stage == Stage::Real)
    }

    /// Reads no value, and returns a cycle if it meets one.
    fn put_back(&mut self) -> Result<Option<Error>> {
        self.restore_parents()?;
        for entry in self.roster()? {
            let cycle = match entry.record {
                Some(_) => self.quietly(|restorer| restorer.restore_instance(&entry))?,
                None => self.restore_instance(&entry)?,
            };
            if cycle.is_some() {
                return Ok(cycle);
            }
        }
        self.living().into_iter().try_for_each(|(entity, record)| self.restore_watches(entity, record))?;
        self.image.prepared.iter().try_for_each(|record| self.restore_prepared(record))?;
        self.link_arrival()?;
        Ok(self.outfitter.engine.catch_up_on_cycles().err())
    }

    fn bring_up_to_date(&mut self) {
        let arrival = self.is_import().then(|| self.first());
        self.outfitter.engine.settle_load(arrival);
        self.start_new_pools();
        for (index, lacks) in std::mem::take(&mut self.instances) {
            self.evaluate_new_args(index);
            self.start_missing_clocks(index, lacks);
        }
        // Only now is every instance whole, so only now may its triggers fire.
        self.outfitter.engine.announce_held_back();
        for record in self.image.entities.iter().filter(|record| record.is_gone) {
            self.outfitter.engine.state.release_source(self.plan, Some(self.entities[&record.index]));
        }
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
