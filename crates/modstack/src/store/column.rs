//! A vector that can undo its changes.

use std::ops::{Deref, Index, IndexMut};

use super::{Limit, Rewind};

/// Below this size a column doubles. Above it, it grows by a thirty-second, so that little memory lies unused.
const DOUBLING_BYTES: usize = 32 << 10;

#[derive(Debug)]
pub(crate) struct Column<T> {
    items: Vec<T>,
    on_trial: bool,
    length_before_trial: u32,
    undo: Vec<(u32, T)>,
}

impl<T: Clone> Column<T> {
    pub fn new(limit: Limit) -> Self {
        Self::from(Vec::with_capacity(limit.unwrap_or(0) as usize))
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    #[inline]
    pub fn push(&mut self, item: T) -> u32 {
        if self.items.len() == self.items.capacity() {
            self.grow();
        }
        self.items.push(item);
        self.count() - 1
    }

    /// Pushes, and if that takes more room, makes enough for `most` items at once.
    #[inline]
    pub fn push_within(&mut self, item: T, most: usize) {
        if self.items.len() == self.items.capacity() {
            self.items.reserve_exact(most.saturating_sub(self.items.len()));
        }
        self.items.push(item);
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        if self.on_trial && !self.items.is_empty() {
            self.remember(self.count() - 1);
        }
        self.items.pop()
    }

    /// The items, to change freely, unless changes have to be noted.
    #[inline(always)]
    pub fn untracked(&mut self) -> Option<&mut [T]> {
        (!self.on_trial).then_some(&mut self.items)
    }

    #[cold]
    fn grow(&mut self) {
        let length = self.items.len();
        let is_small = size_of_val(&*self.items) < DOUBLING_BYTES;
        self.items.reserve_exact(if is_small { length.max(4) } else { length / 32 });
    }

    #[cold]
    #[inline(never)]
    fn remember(&mut self, index: u32) {
        if index < self.length_before_trial {
            self.undo.push((index, self.items[index as usize].clone()));
        }
    }
}

impl<T> From<Vec<T>> for Column<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, on_trial: false, length_before_trial: 0, undo: Vec::new() }
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> Index<u32> for Column<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T: Clone> IndexMut<u32> for Column<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        if self.on_trial {
            self.remember(index);
        }
        &mut self.items[index as usize]
    }
}

impl<T: Clone> Rewind for Column<T> {
    fn copy_from(&mut self, other: &Self) {
        self.items.clone_from(&other.items);
    }

    fn begin_trial(&mut self) {
        self.on_trial = true;
        self.length_before_trial = self.count();
    }

    fn roll_back(&mut self) {
        self.on_trial = false;
        self.items.truncate(self.length_before_trial as usize);
        while let Some((index, item)) = self.undo.pop() {
            if index as usize >= self.items.len() {
                self.items.resize(index as usize + 1, item);
            } else {
                self.items[index as usize] = item;
            }
        }
    }
}
