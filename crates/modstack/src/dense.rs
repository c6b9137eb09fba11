//! A vector addressed by one sort of index.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use crate::index::Ix;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dense<I, T>(Vec<T>, PhantomData<I>);

impl<I: Ix, T> Dense<I, T> {
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    /// Appends `item` and returns its index.
    pub fn add(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.count() - 1)
    }

    #[inline(always)]
    pub fn get(&self, index: I) -> Option<&T> {
        self.0.get(index.as_usize())
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone + use<I, T> {
        I::up_to(self.count())
    }

    pub fn indexed(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.indices().zip(&self.0)
    }

    pub fn indexed_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.indices().zip(&mut self.0)
    }
}

impl<I, T: Clone> Dense<I, T> {
    pub fn filled(item: T, count: u32) -> Self {
        vec![item; count as usize].into()
    }

    /// Reuses its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl<I, T> Default for Dense<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Dense<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self(items, PhantomData)
    }
}

impl<I, T> FromIterator<T> for Dense<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<I, T> Deref for Dense<I, T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I, T> DerefMut for Dense<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I: Ix, T> Index<I> for Dense<I, T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.0[index.as_usize()]
    }
}

impl<I: Ix, T> IndexMut<I> for Dense<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.0[index.as_usize()]
    }
}
