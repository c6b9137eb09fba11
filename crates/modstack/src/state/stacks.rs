//! Stacks, in batches that share an origin and an end, and the index from an origin to all that carry it.

use std::ops::{Index, IndexMut};

use super::Sizes;
use crate::Num;
use crate::dense::NONE;
use crate::store::{Arena, Links, Map, list, rewind_fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OriginKey {
    pub tag: u32,
    pub number: u64,
}

impl OriginKey {
    pub const NONE: OriginKey = OriginKey { tag: NONE, number: 0 };
}

/// What can carry an origin and expire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Carrier {
    Instance(u32),
    /// A modifier added by code.
    Modifier(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub carrier: Carrier,
    pub count: u32,
    /// A modifier's. An instance has one timer for all its batches.
    pub timer: u32,
    pub origin: OriginKey,
    /// [`Num::MAX`] unless its stacks are independent.
    pub ends: Num,
    pub links: Links,
    origin_links: Links,
}

#[derive(Debug)]
pub(crate) struct Stacks {
    batches: Arena<Batch>,
    /// The first batch with each origin, and how many there are.
    by_origin: Map<OriginKey, (u32, u32)>,
}

rewind_fields!(Stacks { batches, by_origin });

impl Stacks {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { batches: Arena::new(sizes.details), by_origin: Map::new(sizes.details) }
    }

    pub fn has_room(&self, batches: u32) -> bool {
        self.batches.has_room(batches)
    }

    /// Adds stacks to a carrier's list, behind all that end no later. Returns the list's first batch.
    #[must_use]
    pub fn add(&mut self, first: u32, carrier: Carrier, count: u32, origin: OriginKey, ends: Num) -> u32 {
        let (mut before, mut after) =
            (NONE, if first == NONE { NONE } else { self.batches[first].links.previous });
        while after != NONE && self.batches[after].ends > ends {
            before = after;
            after = if after == first { NONE } else { self.batches[after].links.previous };
        }
        if after != NONE && (self.batches[after].origin, self.batches[after].ends) == (origin, ends) {
            self.batches[after].count += count;
            return first;
        }
        let (links, origin_links) = (Links::UNLINKED, Links::UNLINKED);
        let batch =
            self.batches.insert(Batch { carrier, count, timer: NONE, origin, ends, links, origin_links });
        if origin != OriginKey::NONE {
            let (sharing, total) = self.by_origin.get(origin).unwrap_or((NONE, 0));
            let sharing = list::push_back(&mut self.batches, sharing, batch, |batch| &mut batch.origin_links);
            self.by_origin.set(origin, (sharing, total + 1));
        }
        list::insert_before(&mut self.batches, first, before, batch, |batch| &mut batch.links)
    }

    #[must_use]
    pub fn remove(&mut self, first: u32, batch: u32) -> u32 {
        let origin = self.batches[batch].origin;
        if origin != OriginKey::NONE
            && let Some((sharing, total)) = self.by_origin.get(origin)
        {
            match list::remove(&mut self.batches, sharing, batch, |batch| &mut batch.origin_links) {
                NONE => _ = self.by_origin.remove(origin),
                sharing => self.by_origin.set(origin, (sharing, total - 1)),
            }
        }
        self.batches.free(batch);
        list::remove(&mut self.batches, first, batch, |batch| &mut batch.links)
    }

    /// Drops up to `count` stacks from the front.
    #[must_use]
    pub fn drop_first(&mut self, mut first: u32, mut count: u32) -> u32 {
        while count > 0 && first != NONE {
            let dropped = count.min(self.batches[first].count);
            count -= dropped;
            self.batches[first].count -= dropped;
            if self.batches[first].count == 0 {
                first = self.remove(first, first);
            }
        }
        first
    }

    /// The batch that would be dropped last.
    #[inline]
    pub fn last(&self, first: u32) -> &Batch {
        &self.batches[self.batches[first].links.previous]
    }

    pub fn list(&self, first: u32) -> impl Iterator<Item = (u32, &Batch)> {
        list::iter(&self.batches, first, |batch| batch.links.next)
    }

    pub fn count_carrying(&self, origin: OriginKey) -> u32 {
        self.by_origin.get(origin).map_or(0, |(_, total)| total)
    }

    pub fn carrying(&self, origin: OriginKey) -> impl Iterator<Item = (u32, &Batch)> {
        let first = self.by_origin.get(origin).map_or(NONE, |(first, _)| first);
        list::iter(&self.batches, first, |batch| batch.origin_links.next)
    }
}

impl Index<u32> for Stacks {
    type Output = Batch;
    #[inline]
    fn index(&self, index: u32) -> &Batch {
        &self.batches[index]
    }
}

impl IndexMut<u32> for Stacks {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Batch {
        &mut self.batches[index]
    }
}
