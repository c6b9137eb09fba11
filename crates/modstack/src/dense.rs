//! A vector addressed by the `u32` indices that rules and worlds store.

use std::ops::{Deref, DerefMut, Index, IndexMut};

/// Marks an index that points at nothing.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dense<T>(pub Vec<T>);

impl<T> Dense<T> {
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    /// Appends `item` and returns its index.
    pub fn add(&mut self, item: T) -> u32 {
        self.0.push(item);
        self.count() - 1
    }

    pub fn indexed(&self) -> impl DoubleEndedIterator<Item = (u32, &T)> {
        (0..self.count()).zip(&self.0)
    }
}

impl<T: Clone> Dense<T> {
    pub fn filled(item: T, count: u32) -> Self {
        Self(vec![item; count as usize])
    }
}

impl<T> Default for Dense<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<T> for Dense<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T> Deref for Dense<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Dense<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Index<u32> for Dense<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.0[index as usize]
    }
}

impl<T> IndexMut<u32> for Dense<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize]
    }
}
