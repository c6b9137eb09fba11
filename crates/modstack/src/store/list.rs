//! Doubly linked lists threaded through records.

use std::ops::{Index, IndexMut};

use crate::index::Ix;

/// A list is its first record, whose `previous` is the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct List<I>(Option<I>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Links<I> {
    previous: I,
    next: Option<I>,
}

/// A record that can be in one list.
pub(crate) trait Linked<I> {
    fn links(&self) -> &Links<I>;
    fn links_mut(&mut self) -> &mut Links<I>;
}

/// Implements [`Linked`] through a field called `links`.
macro_rules! linked {
    ($record:ty, $index:ty $(, <$($parameter:ident),*>)?) => {
        impl$(<$($parameter),*>)? $crate::store::Linked<$index> for $record {
            #[inline(always)]
            fn links(&self) -> &$crate::store::Links<$index> {
                &self.links
            }
            #[inline(always)]
            fn links_mut(&mut self) -> &mut $crate::store::Links<$index> {
                &mut self.links
            }
        }
    };
}
pub(crate) use linked;

impl<I: Ix> Default for Links<I> {
    #[inline(always)]
    fn default() -> Self {
        Self { previous: I::new(0), next: None }
    }
}

impl<I: Ix> Links<I> {
    #[inline(always)]
    pub fn next(&self) -> Option<I> {
        self.next
    }
}

impl<I> Default for List<I> {
    #[inline(always)]
    fn default() -> Self {
        Self(None)
    }
}

impl<I: Ix> List<I> {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn first(self) -> Option<I> {
        self.0
    }

    #[inline(always)]
    pub fn last(self, records: &impl Index<I, Output: Linked<I>>) -> Option<I> {
        Some(records[self.0?].links().previous)
    }

    #[inline(always)]
    pub fn before(self, records: &impl Index<I, Output: Linked<I>>, index: I) -> Option<I> {
        (self.0 != Some(index)).then(|| records[index].links().previous)
    }

    #[inline(always)]
    pub fn push_back(&mut self, records: &mut impl IndexMut<I, Output: Linked<I>>, index: I) {
        let Some(first) = self.0 else {
            *records[index].links_mut() = Links { previous: index, next: None };
            return self.0 = Some(index);
        };
        let last = std::mem::replace(&mut records[first].links_mut().previous, index);
        records[last].links_mut().next = Some(index);
        *records[index].links_mut() = Links { previous: last, next: None };
    }

    /// Puts `index` in front of `before`, or else last.
    #[inline]
    pub fn insert(&mut self, records: &mut impl IndexMut<I, Output: Linked<I>>, index: I, before: Option<I>) {
        let Some(next) = before else { return self.push_back(records, index) };
        let previous = std::mem::replace(&mut records[next].links_mut().previous, index);
        *records[index].links_mut() = Links { previous, next: before };
        if before == self.0 {
            self.0 = Some(index);
        } else {
            records[previous].links_mut().next = Some(index);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, records: &mut impl IndexMut<I, Output: Linked<I>>, index: I) {
        let Links { previous, next } = *records[index].links();
        if self.0 == Some(index) {
            self.0 = next;
        } else {
            records[previous].links_mut().next = next;
        }
        if let Some(follower) = next.or(self.0) {
            records[follower].links_mut().previous = previous;
        }
    }

    #[inline(always)]
    pub fn iter<'a, T: Linked<I> + 'a, R: Index<I, Output = T>>(
        self,
        records: &'a R,
    ) -> impl Iterator<Item = (I, &'a T)> + Clone + use<'a, I, T, R> {
        let mut cursor = self.0;
        std::iter::from_fn(move || {
            let index = cursor?;
            let record = &records[index];
            cursor = record.links().next;
            Some((index, record))
        })
    }

    /// Whether it ends, and each link agrees with the one that leads back.
    pub fn is_sound(self, records: &impl Index<I, Output: Linked<I> + Sized>) -> bool {
        let mut previous = self.last(records);
        let mut seen_first = false;
        let leads_back = |(index, record): (I, &_)| {
            let is_repeat = Some(index) == self.0 && std::mem::replace(&mut seen_first, true);
            !is_repeat && previous.replace(index) == Some(Linked::links(record).previous)
        };
        self.iter(records).all(leads_back) && previous == self.last(records)
    }
}
