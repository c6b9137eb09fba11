//! All that a world remembers, as plain records. Each part keeps its own records consistent and knows no rules.

mod cells;
mod counters;
mod entities;
mod instances;
mod lineage;
mod links;
mod modifiers;
mod notes;
mod readers;
mod sizes;
mod stacks;
mod timers;

pub(crate) use cells::*;
pub(crate) use counters::*;
pub(crate) use entities::*;
pub(crate) use instances::*;
pub(crate) use lineage::*;
pub(crate) use links::*;
pub(crate) use modifiers::*;
pub(crate) use notes::*;
pub(crate) use readers::*;
pub(crate) use sizes::Sizes;
pub(crate) use stacks::*;
pub(crate) use timers::*;

use crate::Num;
use crate::dense::NONE;
use crate::rules::Plan;
use crate::store::{Arena, Plain, rewind_fields};

#[derive(Debug)]
pub(crate) struct State {
    pub clock: Plain<Clock>,
    pub entities: Entities,
    pub cells: Cells,
    pub links: Family,
    pub counters: Counters,
    pub modifiers: Modifiers,
    pub instances: Instances,
    pub stacks: Stacks,
    pub notes: Notes,
    pub readers: Readers,
    pub timers: Timers,
    pub prepared: Arena<Prepared>,
}

rewind_fields!(State {
    clock,
    entities,
    cells,
    links,
    counters,
    modifiers,
    instances,
    stacks,
    notes,
    readers,
    timers,
    prepared
});

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub now: Num,
    pub seed: u64,
    /// The age last given out. A smaller age is older, and an age's low half is its handle's serial.
    pub age: u64,
    /// The serial last given to an entity.
    pub serial: u32,
}

impl Clock {
    #[inline]
    pub fn next_age(&mut self) -> u64 {
        // A serial of 0 marks a vacant record.
        self.age = self.age.wrapping_add(if self.age as u32 == u32::MAX { 2 } else { 1 });
        self.age
    }

    pub fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.checked_add(1).unwrap_or(1);
        self.serial
    }
}

/// An application with its ids checked: the caller's, a follow-up or a prepared effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub effect: u32,
    pub source: u32,
    pub level: Num,
    pub stacks: u32,
    /// Its args, extra tags and snapshots.
    pub notes: u32,
    pub origin: OriginKey,
    pub context: u64,
}

impl Request {
    pub const fn of(effect: u32, source: u32) -> Request {
        Request {
            effect,
            source,
            level: Num::ONE,
            stacks: 1,
            notes: NONE,
            origin: OriginKey::NONE,
            context: 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prepared {
    pub serial: u32,
    pub request: Request,
}

impl Prepared {
    pub const VACANT: Prepared = Prepared { serial: 0, request: Request::of(NONE, NONE) };
}

impl State {
    /// A state without even `global`.
    pub fn empty(plan: &Plan, sizes: &Sizes) -> State {
        State {
            clock: Plain::default(),
            entities: Entities::new(sizes),
            cells: Cells::new(plan, sizes),
            links: Family::new(plan, sizes),
            counters: Counters::new(sizes),
            modifiers: Modifiers::new(sizes),
            instances: Instances::new(sizes),
            stacks: Stacks::new(sizes),
            notes: Notes::new(sizes),
            readers: Readers::new(plan, sizes),
            timers: Timers::new(sizes),
            prepared: Arena::new(sizes.prepared),
        }
    }

    /// Where a living entity keeps `cell`, if its kind has it.
    #[inline(always)]
    pub fn address(&self, plan: &Plan, entity: u32, cell: u32) -> Option<u32> {
        let place = self.entities.places[entity];
        let offset = plan.layouts.offsets[(place.layout + cell) as usize];
        (offset != NONE).then(|| place.row + offset)
    }

    /// The same for an entity that may be only remembered.
    pub fn remembered_address(&self, plan: &Plan, entity: u32, cell: u32) -> Option<u32> {
        let offset = plan.layouts.offset(self.entities[entity].kind, cell);
        (offset != NONE).then(|| self.entities.places[entity].row + offset)
    }

    /// The attributes that a living or remembered entity has, each with its address.
    pub fn attribute_cells<'p>(
        &self,
        plan: &'p Plan,
        entity: u32,
    ) -> impl Iterator<Item = (u32, u32)> + use<'p> {
        let (layout, row) = (plan.layouts.of(self.entities[entity].kind), self.entities.places[entity].row);
        let attributes = layout.cells.iter().take_while(|&&cell| cell < plan.defs.attributes.count());
        attributes.map(move |&attribute| {
            (attribute, row + plan.layouts.offsets[(layout.start + attribute) as usize])
        })
    }

    /// The tag counts that nothing else implies: a living entity's loose ones, and all of a remembered one's.
    pub fn kept_tags(&self, entity: u32) -> impl Iterator<Item = (u32, u64)> {
        let is_alive = self.entities.is_alive(entity);
        let counts = self
            .counters
            .tags
            .iter(entity)
            .map(move |(tag, count)| (tag, if is_alive { count.loose.into() } else { count.total }));
        counts.filter(|&(_, count)| count > 0)
    }

    /// The bucket of the modifiers of `attribute` that a living entity holds, or `NONE`.
    #[inline(always)]
    pub fn bucket(&self, plan: &Plan, entity: u32, attribute: u32) -> u32 {
        match self.address(plan, entity, attribute) {
            Some(address) => self.cells[address].bucket,
            None => self.modifiers.bucket_without_cell(entity, attribute),
        }
    }
}
