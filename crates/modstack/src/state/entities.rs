//! Entities, and the first record of each list that they own.

use std::ops::{Index, IndexMut};

use super::{Alertness, Sizes};
use crate::Entity;
use crate::dense::NONE;
use crate::rules::NO_LAYOUT;
use crate::store::{Arena, Column, rewind_fields};

/// The index of [`Entity::GLOBAL`].
pub(crate) const GLOBAL: u32 = 0;
/// A [`Place::lineage`] of more than one parent.
pub(crate) const SEVERAL: u32 = NONE - 1;

/// What every read needs, kept apart so that it stays in the processor's cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// 0 if the slot is vacant.
    pub serial: u32,
    pub row: u32,
    /// [`NO_LAYOUT`] unless it is alive.
    pub layout: u32,
    /// Its only parent that passes modifiers down, or `NONE` or [`SEVERAL`].
    pub lineage: u32,
}

impl Place {
    pub const VACANT: Place = Place { serial: 0, row: 0, layout: NO_LAYOUT, lineage: NONE };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Holdings {
    pub tag_bits: u64,
    pub draws: u64,
    pub kind: u32,
    /// Lists of instances, oldest first. One that reacts to writes is also in one of the first two.
    pub applied: u32,
    pub held: u32,
    pub reactors: u32,
    pub buckets: u32,
    /// The readers of its nodes, and how many of them have to be told of an inherited change.
    pub readers: u32,
    pub urgent_readers: u32,
    /// The active, waiting and prepared effects whose source it is.
    pub named_by: u32,
    pub children: u32,
    pub immunities: u32,
    /// Its instances to which the caller added tags.
    pub tagged_instances: u32,
    /// Its share of the entries that [`Counters`](super::Counters) has promised.
    pub promised: u32,
    /// What its kind alone calls for, and what it is listed under now.
    pub least_alertness: Alertness,
    pub alertness: Alertness,
}

impl Holdings {
    pub const EMPTY: Holdings = Holdings {
        tag_bits: 0,
        draws: 0,
        kind: NONE,
        applied: NONE,
        held: NONE,
        reactors: NONE,
        buckets: NONE,
        readers: 0,
        urgent_readers: 0,
        named_by: 0,
        children: 0,
        immunities: 0,
        tagged_instances: 0,
        promised: 0,
        least_alertness: Alertness::Quiet,
        alertness: Alertness::Quiet,
    };
}

#[derive(Debug)]
pub(crate) struct Entities {
    pub places: Column<Place>,
    pub holdings: Arena<Holdings>,
}

rewind_fields!(Entities { places, holdings });

impl Entities {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { places: Column::new(sizes.entities), holdings: Arena::new(sizes.entities) }
    }

    /// The index of the living entity that `entity` names.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<u32> {
        self.place_of(entity).filter(|place| place.layout != NO_LAYOUT).map(|_| entity.index)
    }

    /// One that is not alive has a place without cells.
    #[inline(always)]
    pub fn place_of(&self, entity: Entity) -> Option<Place> {
        self.places.get(entity.index as usize).copied().filter(|place| place.serial == entity.serial)
    }

    #[inline]
    pub fn handle(&self, index: u32) -> Entity {
        Entity { index, serial: self.places[index].serial }
    }

    #[inline]
    pub fn optional_handle(&self, index: u32) -> Option<Entity> {
        (index != NONE).then(|| self.handle(index))
    }

    /// False for `NONE` and for a source that is only remembered.
    #[inline]
    pub fn is_alive(&self, index: u32) -> bool {
        self.places.get(index as usize).is_some_and(|place| place.layout != NO_LAYOUT)
    }

    /// Living and remembered entities.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..self.places.count()).filter(|&index| self.places[index].serial != 0)
    }

    pub fn set_place(&mut self, index: u32, place: Place) {
        while self.places.count() <= index {
            self.places.push(Place::VACANT);
        }
        self.places[index] = place;
    }

    pub fn free(&mut self, index: u32) {
        self.places[index] = Place::VACANT;
        self.holdings.free(index);
    }
}

impl Index<u32> for Entities {
    type Output = Holdings;
    #[inline(always)]
    fn index(&self, index: u32) -> &Holdings {
        &self.holdings[index]
    }
}

impl IndexMut<u32> for Entities {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Holdings {
        &mut self.holdings[index]
    }
}
