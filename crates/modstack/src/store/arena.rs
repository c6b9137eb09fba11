//! Records that keep their index until they are freed.

use std::ops::{Index, IndexMut};

use super::{Column, Limit, Rewind};
use crate::index::Ix;

/// Keeps every count of records within an `i32`.
const MOST_RECORDS: u32 = (1 << 31) - 16;

#[derive(Debug)]
pub(crate) struct Arena<I, T> {
    records: Column<I, T>,
    /// Reused last in, first out. Saves keep the order, since it decides future handles.
    vacant: Column<u32, I>,
    limit: u32,
}

impl<I: Ix, T: Clone> Arena<I, T> {
    pub fn new(limit: Limit) -> Self {
        let most = limit.unwrap_or(MOST_RECORDS).min(MOST_RECORDS);
        Self { records: Column::new(limit), vacant: Column::new(limit), limit: most }
    }

    #[inline(always)]
    pub fn occupied(&self) -> u32 {
        self.records.count() - self.vacant.count()
    }

    #[inline(always)]
    pub fn has_room(&self, more: u32) -> bool {
        u64::from(self.occupied()) + u64::from(more) <= u64::from(self.limit)
    }

    #[inline(always)]
    pub fn insert(&mut self, record: T) -> I {
        match self.vacant.pop() {
            Some(index) => {
                self.records[index] = record;
                index
            }
            None => self.records.push(record),
        }
    }

    /// Frees a record. It stays readable, so one that handles point at must be marked by its owner.
    #[inline(always)]
    pub fn free(&mut self, index: I) {
        // Room for a good share at once, so that a growing world soon stops allocating.
        self.vacant.push_among(index, self.records.len() / 8 + 16);
    }

    #[inline(always)]
    pub fn get(&self, index: I) -> Option<&T> {
        self.records.get(index)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: I) -> Option<&mut T> {
        self.records.get_mut(index)
    }

    /// Every record, the freed ones too.
    pub fn slots(&self) -> impl Iterator<Item = (I, &T)> {
        self.records.indexed()
    }

    pub fn slot_count(&self) -> u32 {
        self.records.count()
    }

    pub fn vacancies(&self) -> &[I] {
        &self.vacant
    }

    /// Lays out an empty arena as a saved one was, for its records to be written in place.
    /// Returns whether that fits.
    pub fn lay_out(&mut self, slots: u32, vacancies: &[u32], blank: T) -> bool {
        if slots > self.limit {
            return false;
        }
        while self.records.count() < slots {
            self.records.push(blank.clone());
        }
        vacancies.iter().for_each(|&index| self.free(I::new(index)));
        true
    }

    /// Puts a record in a slot that [`lay_out`](Self::lay_out) has kept for it, or else in a free one.
    #[inline(always)]
    pub fn insert_at(&mut self, slot: Option<I>, record: T) -> I {
        let Some(slot) = slot else { return self.insert(record) };
        self.records[slot] = record;
        slot
    }
}

impl<I: Ix, T> Index<I> for Arena<I, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.records[index]
    }
}

impl<I: Ix, T: Clone> IndexMut<I> for Arena<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.records[index]
    }
}

impl<I: Ix, T: Clone> Rewind for Arena<I, T> {
    fn copy_from(&mut self, other: &Self) {
        self.records.copy_from(&other.records);
        self.vacant.copy_from(&other.vacant);
    }
    fn begin_trial(&mut self) {
        self.records.begin_trial();
        self.vacant.begin_trial();
    }
    fn roll_back(&mut self) {
        self.records.roll_back();
        self.vacant.roll_back();
    }
}
