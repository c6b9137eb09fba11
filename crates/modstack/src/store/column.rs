//! A vector that can undo its changes.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use super::{Limit, Rewind};
use crate::index::Ix;

/// Below this size a column doubles. Above it, it grows by a thirty-second, so that little memory lies unused.
const DOUBLING_BYTES: usize = 32 << 10;

#[derive(Debug)]
pub(crate) struct Column<I, T> {
    items: Vec<T>,
    /// How many items it had when the trial began, each of which is noted before it changes. 0 outside a trial.
    noted_below: usize,
    undo: Vec<(u32, T)>,
    index: PhantomData<I>,
}

impl<I: Ix, T: Clone> Column<I, T> {
    pub fn new(limit: Limit) -> Self {
        Self::from(Vec::with_capacity(limit.unwrap_or(0) as usize))
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    #[inline(always)]
    pub fn get(&self, index: I) -> Option<&T> {
        self.items.get(index.as_usize())
    }

    pub fn indexed(&self) -> impl Iterator<Item = (I, &T)> {
        I::up_to(self.count()).zip(&self.items)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        if self.items.len() == self.items.capacity() {
            self.grow();
        }
        self.items.push(item);
        I::new(self.count() - 1)
    }

    /// Pushes, and if that takes more room, makes enough for `likely` more items at once.
    #[inline]
    pub fn push_among(&mut self, item: T, likely: usize) {
        if self.items.len() == self.items.capacity() {
            self.items.reserve(likely);
        }
        self.items.push(item);
    }

    /// Pushes copies of `blank` until `index` is there.
    #[inline]
    pub fn reach(&mut self, index: I, blank: T) {
        while self.items.len() <= index.as_usize() {
            self.push(blank.clone());
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let item = self.items.pop()?;
        if self.items.len() < self.noted_below {
            note(&mut self.undo, self.items.len(), &item);
        }
        Some(item)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: I) -> Option<&mut T> {
        (index.as_usize() < self.items.len()).then(|| &mut self[index])
    }

    /// All the items, to change freely. During a trial this costs a copy of each.
    #[inline]
    pub fn all_mut(&mut self) -> &mut [T] {
        for (position, item) in self.items.iter().enumerate().take(self.noted_below) {
            note(&mut self.undo, position, item);
        }
        &mut self.items
    }

    #[cold]
    fn grow(&mut self) {
        let length = self.items.len();
        let is_small = size_of_val(&*self.items) < DOUBLING_BYTES;
        self.items.reserve_exact(if is_small { length.max(4) } else { length / 32 });
    }
}

#[cold]
#[inline(never)]
fn note<T: Clone>(undo: &mut Vec<(u32, T)>, position: usize, item: &T) {
    undo.push((position as u32, item.clone()));
}

impl<I, T> From<Vec<T>> for Column<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, noted_below: 0, undo: Vec::new(), index: PhantomData }
    }
}

impl<I, T> Deref for Column<I, T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I: Ix, T> Index<I> for Column<I, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.items[index.as_usize()]
    }
}

impl<I: Ix, T: Clone> IndexMut<I> for Column<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        // The item is found first, so that a read of it just before shares the bounds check.
        let item = &mut self.items[index.as_usize()];
        if index.as_usize() < self.noted_below {
            note(&mut self.undo, index.as_usize(), item);
        }
        item
    }
}

impl<I, T: Clone> Rewind for Column<I, T> {
    fn copy_from(&mut self, other: &Self) {
        self.items.clone_from(&other.items);
    }

    fn begin_trial(&mut self) {
        self.noted_below = self.items.len();
    }

    fn roll_back(&mut self) {
        self.items.truncate(std::mem::take(&mut self.noted_below));
        while let Some((position, item)) = self.undo.pop() {
            match self.items.get_mut(position as usize) {
                Some(changed) => *changed = item,
                None => self.items.resize(position as usize + 1, item),
            }
        }
    }
}
