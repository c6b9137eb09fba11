//! Tags, and the other things that are counted on each entity.

use super::Sizes;
use crate::store::{Limit, Map, Plain, Rewind, Sparse};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagCount {
    /// With the tags beneath it.
    pub total: u64,
    /// The part given to exactly this tag by code or by the entity's kind.
    pub loose: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tally {
    ImmuneTo(u32),
    /// The instances that a `removes` of this tag would end.
    RemovableAs(u32),
    Stacks(u32),
    WearsItem(u32),
    WearsTitle(u32),
}

#[derive(Debug)]
pub(crate) struct Counters {
    pub tags: Sparse<TagCount>,
    tallies: Map<(u32, Tally), u64>,
    /// An inhibited effect cannot be refused when it resumes, so entries are promised ahead of use.
    pub promised: Plain<u64>,
    limit: Limit,
}

impl Counters {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self {
            tags: Sparse::new(sizes.details, sizes.entities),
            tallies: Map::new(sizes.details),
            promised: Plain::default(),
            limit: sizes.details,
        }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        *self.promised + u64::from(more) <= self.limit.unwrap_or(u32::MAX).into()
    }

    #[inline]
    pub fn tag(&self, entity: u32, tag: u32) -> TagCount {
        self.tags.get(entity, tag).unwrap_or_default()
    }

    pub fn set_tag(&mut self, entity: u32, tag: u32, count: TagCount) {
        if count.total == 0 {
            self.tags.remove(entity, tag);
        } else {
            self.tags.set(entity, tag, count);
        }
    }

    #[inline]
    pub fn tally(&self, entity: u32, tally: Tally) -> u64 {
        self.tallies.get((entity, tally)).unwrap_or(0)
    }

    pub fn change_tally(&mut self, entity: u32, tally: Tally, by: i64) {
        match self.tally(entity, tally).saturating_add_signed(by) {
            0 => _ = self.tallies.remove((entity, tally)),
            count => self.tallies.set((entity, tally), count),
        }
    }
}

impl Rewind for Counters {
    fn copy_from(&mut self, other: &Self) {
        self.tags.copy_from(&other.tags);
        self.tallies.copy_from(&other.tallies);
        self.promised.copy_from(&other.promised);
    }
    fn begin_trial(&mut self) {
        self.tags.begin_trial();
        self.tallies.begin_trial();
        self.promised.begin_trial();
    }
    fn roll_back(&mut self) {
        self.tags.roll_back();
        self.tallies.roll_back();
        self.promised.roll_back();
    }
}
