//! Tags, and the other things that are counted on each entity.

use super::{Sizes, Soundness, State, ensure};
use crate::index::*;
use crate::store::{Limit, Plain, Sparse, rewind_fields};

/// Packed, since padding would make each entry a third larger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct TagCount {
    /// With the tags beneath it.
    pub total: u64,
    /// The part given to exactly this tag by code or by the entity's kind, not by an effect.
    pub direct: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Tally {
    ImmuneTo(TagIx),
    Stacks(EffectIx),
    Instances(EffectIx),
}

#[derive(Debug)]
pub(crate) struct Counters {
    tags: Sparse<TagIx, TagCount>,
    tallies: Sparse<Tally, u64>,
    /// An inhibited effect cannot be refused when it resumes, so entries are promised ahead of use.
    promised: Plain<u64>,
    limit: Plain<Limit>,
}

rewind_fields!(Counters { tags, tallies, promised, limit });

impl Counters {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self {
            tags: Sparse::new(sizes.details, sizes.entities),
            tallies: Sparse::new(sizes.derive(|all| all.details + all.instances), sizes.entities),
            promised: Plain::default(),
            limit: Plain::new(sizes.details),
        }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        *self.promised + u64::from(more) <= self.limit.unwrap_or(u32::MAX).into()
    }

    #[inline]
    pub fn tag(&self, entity: EntityIx, tag: TagIx) -> TagCount {
        self.tags.get(entity, tag).unwrap_or_default()
    }

    /// In an order that depends on the entity's history.
    pub fn tags(&self, entity: EntityIx) -> impl Iterator<Item = (TagIx, TagCount)> {
        self.tags.iter(entity)
    }

    #[inline]
    pub fn tally(&self, entity: EntityIx, tally: Tally) -> u64 {
        self.tallies.get(entity, tally).unwrap_or(0)
    }

    pub fn tallies(&self, entity: EntityIx) -> impl Iterator<Item = (Tally, u64)> {
        self.tallies.iter(entity)
    }

    pub(super) fn validate(&self) -> Soundness {
        ensure(self.tags.is_sound() && self.tallies.is_sound(), "the tables of counts are broken")?;
        ensure(u64::from(self.tags.count()) <= *self.promised, "there are more tags than were promised room")
    }
}

impl State {
    /// Changes one tag's count, whose `bit` may be 0. Returns whether the entity holds it, if that has changed.
    #[inline]
    pub fn change_tag(&mut self, entity: EntityIx, tag: TagIx, bit: u64, by: i64) -> Option<bool> {
        let mut turned = None;
        self.counters.tags.update(entity, tag, |count| {
            let before = count.unwrap_or_default();
            let total = before.total.saturating_add_signed(by);
            turned = Some(total > 0).filter(|&has| has != (before.total > 0));
            (total > 0).then_some(TagCount { total, ..before })
        });
        if turned.is_some() && bit != 0 {
            self.entities[entity].tag_bits ^= bit;
        }
        turned
    }

    /// Says how much of a tag's count was given directly.
    pub fn set_direct_tags(&mut self, entity: EntityIx, tag: TagIx, direct: u32) {
        self.counters.tags.update(entity, tag, |count| Some(TagCount { direct, ..count? }));
    }

    /// Gives a remembered source a tag's whole count.
    pub fn remember_tag(&mut self, entity: EntityIx, tag: TagIx, bit: u64, total: u64) {
        self.counters.tags.set(entity, tag, TagCount { total, direct: 0 });
        self.entities[entity].tag_bits |= bit;
        self.promise_only_tags(entity);
    }

    /// The tag counts that nothing else implies: a living entity's direct ones, and all of a remembered one's.
    pub fn kept_tags(&self, entity: EntityIx) -> impl Iterator<Item = (TagIx, u64)> {
        let is_alive = self.entities.is_alive(entity);
        let kept = move |(tag, count): (_, TagCount)| {
            (tag, if is_alive { count.direct.into() } else { count.total })
        };
        self.counters.tags(entity).map(kept).filter(|&(_, count)| count > 0)
    }

    pub(super) fn clear_tags(&mut self, entity: EntityIx) {
        self.counters.tags.clear(entity);
        self.promise_only_tags(entity);
    }

    pub fn change_tally(&mut self, entity: EntityIx, tally: Tally, by: i64) {
        let changed =
            |count: Option<u64>| Some(count.unwrap_or(0).saturating_add_signed(by)).filter(|&it| it > 0);
        self.counters.tallies.update(entity, tally, changed);
        if let Tally::ImmuneTo(_) = tally {
            let immunities = &mut self.entities[entity].immunities;
            *immunities = immunities.wrapping_add_signed(by as i32);
        }
    }

    /// Sets aside, or gives back, entries for an entity's tags and tallies.
    #[inline]
    pub fn promise(&mut self, entity: EntityIx, entries: i64) {
        *self.counters.promised = self.counters.promised.saturating_add_signed(entries);
        let promised = &mut self.entities[entity].promised;
        *promised = promised.wrapping_add_signed(entries as i32);
    }

    /// Gives back all that was set aside for an entity but what its tags take now.
    pub fn promise_only_tags(&mut self, entity: EntityIx) {
        let tags = self.counters.tags.count_on(entity);
        self.promise(entity, i64::from(tags) - i64::from(self.entities[entity].promised));
    }

    pub fn validate_promises(&self, expected: impl Fn(EntityIx) -> u32) -> Soundness {
        let mut total = 0;
        for entity in self.entities.indices() {
            let (record, tallies) = (&self.entities[entity], self.counters.tallies(entity));
            let immunities = tallies.filter(|(tally, _)| matches!(tally, Tally::ImmuneTo(_)));
            let immunities: u64 = immunities.map(|(_, count)| count).sum();
            ensure(immunities == u64::from(record.immunities), "an entity's count of immunities is wrong")?;
            ensure(record.promised == expected(entity), "an entity is promised the wrong room for tags")?;
            total += u64::from(record.promised);
        }
        ensure(total == *self.counters.promised, "the room promised for tags does not add up")
    }
}
