//! Records that keep their index until they are freed.

use std::ops::{Index, IndexMut};

use super::{Column, Limit, Rewind};

/// Leaves the top bit of an index, and the markers near `u32::MAX`, free.
const MOST_RECORDS: u32 = (1 << 31) - 16;

#[derive(Debug)]
pub(crate) struct Arena<T> {
    records: Column<T>,
    /// Reused last in, first out. Saves keep the order, since it decides future handles.
    vacant: Column<u32>,
    limit: u32,
}

impl<T: Clone> Arena<T> {
    pub fn new(limit: Limit) -> Self {
        let most = limit.unwrap_or(MOST_RECORDS).min(MOST_RECORDS);
        Self { records: Column::new(limit), vacant: Column::new(limit), limit: most }
    }

    #[inline]
    pub fn occupied(&self) -> u32 {
        self.records.count() - self.vacant.count()
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        u64::from(self.occupied()) + u64::from(more) <= u64::from(self.limit)
    }

    #[inline]
    pub fn insert(&mut self, record: T) -> u32 {
        match self.vacant.pop() {
            Some(index) => {
                self.records[index] = record;
                index
            }
            None => self.records.push(record),
        }
    }

    /// Frees a record. It stays readable, so one that handles point at must be marked by its owner.
    #[inline]
    pub fn free(&mut self, index: u32) {
        self.vacant.push_within(index, self.records.capacity());
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.records.get(index as usize)
    }

    #[inline(always)]
    pub fn untracked(&mut self) -> Option<&mut [T]> {
        self.records.untracked()
    }

    /// Every record, the freed ones too.
    pub fn slots(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(self.records.iter())
    }

    pub fn slot_count(&self) -> u32 {
        self.records.count()
    }

    pub fn vacancies(&self) -> &[u32] {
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
        vacancies.iter().for_each(|&index| self.free(index));
        true
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.records[index]
    }
}

impl<T: Clone> IndexMut<u32> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.records[index]
    }
}

impl<T: Clone> Rewind for Arena<T> {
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
