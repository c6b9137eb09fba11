//! An instance's stacks, in batches that share an origin and an end.
//!
//! Most stacks have neither, and an instance that has only such stacks has no batches.

use super::{Carrier, Instance, OriginKey, Sizes, Soundness, State, ensure};
use crate::Num;
use crate::index::*;
use crate::store::{Arena, Links, linked, rewind_fields};

/// Stacks that are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Batch {
    pub count: u32,
    pub origin: Option<OriginKey>,
    /// [`Num::MAX`] unless its stacks are independent.
    pub ends: Num,
}

impl Batch {
    #[inline(always)]
    fn plain(count: u32) -> Batch {
        Batch { count, origin: None, ends: Num::MAX }
    }
}

#[derive(Clone, Copy, Debug)]
struct Record {
    ends: Num,
    count: u32,
    claim: Option<ClaimIx>,
    links: Links<BatchIx>,
}

linked!(Record, BatchIx);

#[derive(Debug)]
pub(crate) struct Stacks {
    batches: Arena<BatchIx, Record>,
}

rewind_fields!(Stacks { batches });

impl Stacks {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { batches: Arena::new(sizes.details) }
    }
}

impl State {
    /// Whether this many more batches fit, each with an origin.
    #[inline]
    pub fn has_room_for_batches(&self, more: u32) -> bool {
        self.stacks.batches.has_room(more) && self.origins.has_room(more)
    }

    /// An instance's batches, first to be dropped first.
    #[inline]
    pub fn batches(&self, instance: &Instance) -> impl Iterator<Item = Batch> + use<'_> {
        let unlisted = instance.batches.is_empty().then(|| Batch::plain(instance.stacks));
        let listed = instance.batches.iter(&self.stacks.batches);
        let listed =
            listed.map(|(_, it)| Batch { count: it.count, origin: self.origins.of(it.claim), ends: it.ends });
        unlisted.into_iter().chain(listed)
    }

    /// The origin of the stack that would be dropped last.
    #[inline]
    pub fn last_origin(&self, instance: &Instance) -> Option<OriginKey> {
        self.origins.of(self.stacks.batches[instance.batches.last(&self.stacks.batches)?].claim)
    }

    /// When the first of an instance's independent stacks ends.
    #[inline]
    pub fn first_end(&self, instance: &Instance) -> Num {
        instance.batches.first().map_or(Num::MAX, |first| self.stacks.batches[first].ends)
    }

    /// When an instance next expires, or its last independent stack does. `None` if it is infinite.
    pub fn end_of(&self, instance: &Instance, is_independent: bool) -> Option<Num> {
        let timer = instance.expiry_timer?;
        let last = instance.batches.last(&self.stacks.batches).filter(|_| is_independent);
        Some(last.map_or_else(|| self.timers.time(timer), |last| self.stacks.batches[last].ends))
    }

    /// Adds stacks to an instance, behind all that end no later. It takes up to two batches.
    #[inline(always)]
    pub fn add_stacks(&mut self, index: InstanceIx, batch: Batch) {
        let instance = &mut self.instances[index];
        let present = instance.stacks;
        instance.stacks += batch.count;
        let is_unlisted = instance.batches.is_empty();
        if batch.count > 0 && !(is_unlisted && batch == Batch::plain(batch.count)) {
            if is_unlisted && present > 0 {
                self.list_batch(index, Batch::plain(present));
            }
            self.list_batch(index, batch);
        }
    }

    fn list_batch(&mut self, index: InstanceIx, Batch { count, origin, ends }: Batch) {
        let (list, records) = (&mut self.instances[index].batches, &mut self.stacks.batches);
        let (mut earlier, mut later) = (list.last(records), None);
        while let Some(batch) = earlier.filter(|&batch| records[batch].ends > ends) {
            (earlier, later) = (list.before(records, batch), earlier);
        }
        match earlier.filter(|&it| records[it].ends == ends && self.origins.of(records[it].claim) == origin) {
            Some(alike) => records[alike].count += count,
            None => {
                let claim = origin.map(|origin| self.origins.claim(origin, Carrier::Instance(index)));
                let batch = records.insert(Record { ends, count, claim, links: Links::default() });
                list.insert(records, batch, later);
            }
        }
    }

    /// Drops up to `count` of an instance's stacks from the front.
    #[inline(always)]
    pub fn drop_first_stacks(&mut self, index: InstanceIx, count: u32) {
        let instance = &mut self.instances[index];
        instance.stacks -= count.min(instance.stacks);
        if !instance.batches.is_empty() {
            self.drop_from_batches(index, count);
        }
    }

    fn drop_from_batches(&mut self, index: InstanceIx, mut count: u32) {
        while let Some(first) = self.instances[index].batches.first().filter(|_| count > 0) {
            let batch = &mut self.stacks.batches[first];
            if batch.count > count {
                return batch.count -= count;
            }
            count -= batch.count;
            self.delete_batch(index, first);
        }
    }

    /// Drops the stacks of an instance that carry `origin`.
    pub fn drop_stacks_from(&mut self, index: InstanceIx, origin: OriginKey) {
        let mut cursor = self.instances[index].batches.first();
        while let Some(batch) = cursor {
            let record = self.stacks.batches[batch];
            if self.origins.of(record.claim) == Some(origin) {
                self.instances[index].stacks -= record.count;
                self.delete_batch(index, batch);
            }
            cursor = record.links.next();
        }
    }

    /// Gives all of an instance's stacks one end, as they become independent.
    pub fn end_stacks_at(&mut self, index: InstanceIx, ends: Num) {
        if self.instances[index].batches.is_empty() {
            self.list_batch(index, Batch::plain(self.instances[index].stacks));
        }
        self.move_stack_ends(index, |_| ends);
    }

    /// Moves the end of each of an instance's independent stacks. `change` must keep them in order.
    pub fn move_stack_ends(&mut self, index: InstanceIx, change: impl Fn(Num) -> Num) {
        let mut cursor = self.instances[index].batches.first();
        while let Some(batch) = cursor {
            let record = &mut self.stacks.batches[batch];
            record.ends = change(record.ends);
            cursor = record.links.next();
        }
    }

    #[inline(always)]
    fn delete_batch(&mut self, index: InstanceIx, batch: BatchIx) {
        if let Some(claim) = self.stacks.batches[batch].claim {
            self.origins.release(claim);
        }
        self.instances[index].batches.remove(&mut self.stacks.batches, batch);
        self.stacks.batches.free(batch);
    }

    pub(super) fn validate_stacks(&self) -> Soundness {
        let (records, mut listed, mut claims) = (&self.stacks.batches, 0, Vec::new());
        for (index, instance) in self.instances.all() {
            ensure(instance.batches.is_sound(records), "a list of batches is broken")?;
            let stacks: u64 = self.batches(instance).map(|batch| u64::from(batch.count)).sum();
            let are_filled = self.batches(instance).all(|batch| batch.count > 0);
            ensure(
                are_filled && stacks == u64::from(instance.stacks),
                "an instance's batches do not add up",
            )?;
            ensure(self.batches(instance).is_sorted_by_key(|batch| batch.ends), "batches are out of order")?;
            for (_, batch) in instance.batches.iter(records) {
                claims.extend(batch.claim.map(|claim| (claim, Carrier::Instance(index))));
                listed += 1;
            }
        }
        ensure(listed == records.occupied(), "a batch is lost")?;
        self.origins.validate(claims.into_iter().chain(self.added.claims()))
    }
}
