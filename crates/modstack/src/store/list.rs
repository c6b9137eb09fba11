//! Doubly linked lists threaded through records.
//!
//! A list is the index of its first record, or `NONE`. The first record's `previous` is the last one.
//! Functions that change a list return its new first record.

use std::ops::{Index, IndexMut};

use crate::dense::NONE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Links {
    pub previous: u32,
    pub next: u32,
}

impl Links {
    pub const UNLINKED: Links = Links { previous: NONE, next: NONE };
}

#[inline(always)]
#[must_use]
pub(crate) fn push_back<T>(
    records: &mut impl IndexMut<u32, Output = T>,
    first: u32,
    index: u32,
    links: impl Fn(&mut T) -> &mut Links,
) -> u32 {
    if first == NONE {
        *links(&mut records[index]) = Links { previous: index, next: NONE };
        return index;
    }
    let last = std::mem::replace(&mut links(&mut records[first]).previous, index);
    links(&mut records[last]).next = index;
    *links(&mut records[index]) = Links { previous: last, next: NONE };
    first
}

/// Puts `index` in front of `before`, or last if that is `NONE`.
#[must_use]
pub(crate) fn insert_before<T>(
    records: &mut impl IndexMut<u32, Output = T>,
    first: u32,
    before: u32,
    index: u32,
    links: impl Fn(&mut T) -> &mut Links,
) -> u32 {
    if before == NONE {
        return push_back(records, first, index, links);
    }
    let previous = std::mem::replace(&mut links(&mut records[before]).previous, index);
    *links(&mut records[index]) = Links { previous, next: before };
    if before == first {
        return index;
    }
    links(&mut records[previous]).next = index;
    first
}

#[inline(always)]
#[must_use]
pub(crate) fn remove<T>(
    records: &mut impl IndexMut<u32, Output = T>,
    first: u32,
    index: u32,
    links: impl Fn(&mut T) -> &mut Links,
) -> u32 {
    let Links { previous, next } = *links(&mut records[index]);
    if index == first {
        if next != NONE {
            links(&mut records[next]).previous = previous;
        }
        return next;
    }
    links(&mut records[previous]).next = next;
    links(&mut records[if next == NONE { first } else { next }]).previous = previous;
    first
}

#[inline]
pub(crate) fn iter<'a, T: 'a>(
    records: &'a impl Index<u32, Output = T>,
    first: u32,
    next: impl Fn(&T) -> u32,
) -> impl Iterator<Item = (u32, &'a T)> {
    let mut cursor = first;
    std::iter::from_fn(move || {
        (cursor != NONE).then(|| {
            let record = &records[cursor];
            (std::mem::replace(&mut cursor, next(record)), record)
        })
    })
}
