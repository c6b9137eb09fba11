//! Lasting modifiers, in a bucket for each holder and attribute.
//!
//! A bucket keeps running sums of its plain modifiers, so that only the others are visited to compute a value.

use std::ops::{Index, IndexMut};

use super::{Sizes, State};
use crate::dense::NONE;
use crate::rules::Plan;
use crate::store::{Arena, Links, Map, list, pair, rewind_fields};
use crate::{ModifierHandle, Num, Op};

/// Set in the index of an effect's modifier. Those added by code have an arena of their own, so that their
/// handles do not depend on how many modifiers effects have.
const OF_EFFECT: u32 = 1 << 31;

/// With these two bounds the sums of 66 buckets fit an `i64`. Modifiers past them are visited instead.
const LARGEST_SUMMED: u64 = 1 << 36;
const MOST_SUMMED: u32 = 1 << 20;

pub(crate) const NO_GROUP: u16 = u16::MAX;

/// Distances from neutral for `add`, `multiply_additive`, `divide_additive` and `add_final`.
pub(crate) type Sums = [i64; 4];

/// An operation's place in [`Sums`].
#[inline(always)]
pub(crate) fn sum_of(op: Op) -> Option<usize> {
    match op {
        Op::Add => Some(0),
        Op::MultiplyAdditive => Some(1),
        Op::DivideAdditive => Some(2),
        Op::AddFinal => Some(3),
        Op::MultiplyCompound | Op::Override => None,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Marks: u8 {
        /// Nothing but its size keeps it out of the running sums.
        const PLAIN = 1;
        const SUMMED = 2;
        const INHIBITED = 4;
        /// `inherit = false`.
        const LOCAL = 8;
        /// Its formulas are evaluated as soon as what they read changes, so that it can be summed.
        const TRACKED = 16;
        /// For a tracked one: its `when` is false; it waits to be evaluated.
        const UNMET = 32;
        const QUEUED = 64;
        /// Either keeps it out of the sums.
        const IDLE = Self::INHIBITED.bits() | Self::UNMET.bits();
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lasting {
    /// Scaled by stacks. Unused if the magnitude is live.
    pub magnitude: Num,
    /// Its own or its instance's; 0 if the record is vacant.
    pub age: u64,
    pub bucket: u32,
    pub links: Links,
    /// Its instance; or, if code added it, the batch that holds its origin and timer, or `NONE`.
    pub owner: u32,
    /// The next modifier of its instance; or, if code added it, its priority.
    pub sibling_or_priority: u32,
    /// Its place among its effect's lasting modifiers; or, if code added it, its group.
    pub position_or_group: u16,
    pub op: Op,
    pub marks: Marks,
}

impl Lasting {
    pub const VACANT: Lasting = Lasting {
        magnitude: Num::ZERO,
        age: 0,
        bucket: NONE,
        links: Links::UNLINKED,
        owner: NONE,
        sibling_or_priority: 0,
        position_or_group: NO_GROUP,
        op: Op::Add,
        marks: Marks::empty(),
    };

    #[inline(always)]
    fn distance(&self) -> i64 {
        self.magnitude.raw().saturating_sub(self.op.neutral().raw())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bucket {
    pub sums: Sums,
    /// Two lists of modifiers.
    pub visited: u32,
    pub summed: u32,
    summed_count: u32,
    pub visited_count: u32,
    pub entity: u32,
    pub attribute: u32,
    pub links: Links,
}

#[derive(Debug)]
pub(crate) struct Records {
    pub of_code: Arena<Lasting>,
    of_effects: Arena<Lasting>,
}

rewind_fields!(Records { of_code, of_effects });

#[derive(Debug)]
pub(crate) struct Modifiers {
    pub records: Records,
    pub buckets: Arena<Bucket>,
    /// The buckets for attributes that the holder's kind lacks.
    without_cell: Map<u64, u32>,
}

rewind_fields!(Modifiers { records, buckets, without_cell });

#[inline(always)]
pub(crate) fn is_of_effect(modifier: u32) -> bool {
    modifier & OF_EFFECT != 0
}

impl Index<u32> for Records {
    type Output = Lasting;
    #[inline(always)]
    fn index(&self, index: u32) -> &Lasting {
        if is_of_effect(index) { &self.of_effects[index ^ OF_EFFECT] } else { &self.of_code[index] }
    }
}

impl IndexMut<u32> for Records {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Lasting {
        if is_of_effect(index) { &mut self.of_effects[index ^ OF_EFFECT] } else { &mut self.of_code[index] }
    }
}

impl Modifiers {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self {
            records: Records {
                of_code: Arena::new(sizes.modifiers),
                of_effects: Arena::new(sizes.modifiers),
            },
            buckets: Arena::new(sizes.modifiers),
            without_cell: Map::new(sizes.modifiers),
        }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        self.records.of_code.has_room(more.saturating_add(self.records.of_effects.occupied()))
    }

    #[inline]
    pub fn find(&self, handle: ModifierHandle) -> Option<u32> {
        let record = self.records.of_code.get(handle.index)?;
        (record.age as u32 == handle.serial && record.age != 0).then_some(handle.index)
    }

    #[inline]
    pub fn handle(&self, index: u32) -> ModifierHandle {
        ModifierHandle { index, serial: self.records[index].age as u32 }
    }

    pub fn insert_for_effect(&mut self, record: Lasting) -> u32 {
        self.records.of_effects.insert(record) | OF_EFFECT
    }

    #[inline]
    pub(super) fn bucket_without_cell(&self, entity: u32, attribute: u32) -> u32 {
        self.without_cell.get(pair(entity, attribute)).unwrap_or(NONE)
    }

    #[inline]
    pub fn list(&self, first: u32) -> impl Iterator<Item = (u32, &Lasting)> {
        list::iter(&self.records, first, |record| record.links.next)
    }

    pub fn all_in(&self, bucket: u32) -> impl Iterator<Item = (u32, &Lasting)> {
        self.list(self.buckets[bucket].summed).chain(self.list(self.buckets[bucket].visited))
    }

    /// A bucket's sums, unless it has modifiers that must be visited.
    #[inline(always)]
    pub fn complete_sums(&self, bucket: u32) -> Option<&Sums> {
        self.buckets.get(bucket).filter(|bucket| bucket.visited == NONE).map(|bucket| &bucket.sums)
    }

    pub fn buckets_from(&self, first: u32) -> impl Iterator<Item = (u32, &Bucket)> {
        list::iter(&self.buckets, first, |bucket| bucket.links.next)
    }

    /// Changes a modifier's magnitude or marks, and its bucket with them.
    pub fn change(&mut self, index: u32, change: impl FnOnce(&mut Lasting)) {
        self.unlist(index);
        change(&mut self.records[index]);
        self.enlist(index);
    }

    #[inline(always)]
    fn enlist(&mut self, index: u32) {
        let record = &mut self.records[index];
        let bucket = &mut self.buckets[record.bucket];
        let distance = record.distance();
        let fits = distance.unsigned_abs() < LARGEST_SUMMED && bucket.summed_count < MOST_SUMMED;
        let first = match sum_of(record.op) {
            Some(sum) if fits && record.marks.contains(Marks::PLAIN) => {
                record.marks.insert(Marks::SUMMED);
                bucket.summed_count += 1;
                if !record.marks.intersects(Marks::IDLE) {
                    bucket.sums[sum] += distance;
                }
                &mut bucket.summed
            }
            _ => {
                bucket.visited_count += 1;
                &mut bucket.visited
            }
        };
        *first = list::push_back(&mut self.records, *first, index, |record| &mut record.links);
    }

    #[inline(always)]
    fn unlist(&mut self, index: u32) {
        let record = &mut self.records[index];
        let bucket = &mut self.buckets[record.bucket];
        let first = match sum_of(record.op) {
            Some(sum) if record.marks.contains(Marks::SUMMED) => {
                record.marks.remove(Marks::SUMMED);
                bucket.summed_count -= 1;
                if !record.marks.intersects(Marks::IDLE) {
                    bucket.sums[sum] -= record.distance();
                }
                &mut bucket.summed
            }
            _ => {
                bucket.visited_count -= 1;
                &mut bucket.visited
            }
        };
        *first = list::remove(&mut self.records, *first, index, |record| &mut record.links);
    }
}

impl State {
    /// The modifiers that code has added to an entity, in an order that depends on history.
    pub fn loose_modifiers(&self, entity: u32) -> impl Iterator<Item = (u32, &Lasting)> {
        let buckets = self.modifiers.buckets_from(self.entities[entity].buckets);
        buckets
            .flat_map(|(bucket, _)| self.modifiers.all_in(bucket))
            .filter(|&(index, _)| !is_of_effect(index))
    }

    /// Puts a modifier's record in the bucket of `entity` and `attribute`.
    #[inline(always)]
    pub fn attach_modifier(&mut self, plan: &Plan, index: u32, entity: u32, attribute: u32) {
        let mut bucket = self.bucket(plan, entity, attribute);
        if bucket == NONE {
            bucket = self.open_bucket(plan, entity, attribute);
        }
        self.modifiers.records[index].bucket = bucket;
        self.modifiers.enlist(index);
    }

    /// Frees a modifier, and returns the holder and attribute that it had.
    #[inline(always)]
    pub fn delete_modifier(&mut self, plan: &Plan, index: u32) -> (u32, u32) {
        self.modifiers.unlist(index);
        let records = &mut self.modifiers.records;
        let bucket = records[index].bucket;
        records[index].age = 0;
        if is_of_effect(index) {
            records.of_effects.free(index ^ OF_EFFECT)
        } else {
            records.of_code.free(index)
        }
        let Bucket { summed, visited, entity, attribute, .. } = self.modifiers.buckets[bucket];
        if summed == NONE && visited == NONE {
            self.close_bucket(plan, bucket, entity, attribute);
        }
        (entity, attribute)
    }

    fn open_bucket(&mut self, plan: &Plan, entity: u32, attribute: u32) -> u32 {
        let links = Links::UNLINKED;
        let empty = Bucket {
            sums: [0; 4],
            visited: NONE,
            summed: NONE,
            summed_count: 0,
            visited_count: 0,
            entity,
            attribute,
            links,
        };
        let bucket = self.modifiers.buckets.insert(empty);
        let first = &mut self.entities[entity].buckets;
        *first = list::push_back(&mut self.modifiers.buckets, *first, bucket, |bucket| &mut bucket.links);
        match self.address(plan, entity, attribute) {
            Some(address) => self.cells[address].bucket = bucket,
            None => self.modifiers.without_cell.set(pair(entity, attribute), bucket),
        }
        bucket
    }

    fn close_bucket(&mut self, plan: &Plan, bucket: u32, entity: u32, attribute: u32) {
        let first = &mut self.entities[entity].buckets;
        *first = list::remove(&mut self.modifiers.buckets, *first, bucket, |bucket| &mut bucket.links);
        self.modifiers.buckets.free(bucket);
        match self.remembered_address(plan, entity, attribute) {
            Some(address) => self.cells[address].bucket = NONE,
            None => _ = self.modifiers.without_cell.remove(pair(entity, attribute)),
        }
    }
}
