//! Lasting modifiers, in a bucket for each holder and attribute.
//!
//! A plain modifier is only a share of its bucket's running sums, and has no record. The others are *terms*, which
//! a recomputation visits.

mod soundness;

use std::ops::Index;

pub(crate) use self::soundness::ExpectedBuckets;
use super::{Sizes, State};
use crate::index::*;
use crate::rules::Plan;
use crate::store::{Arena, Links, List, Plain, Sparse, linked, rewind_fields};
use crate::{Num, Op};

/// Distances from neutral for `add` and `multiply_additive`. Few values have the other two sums, so those are terms.
pub(crate) type Sums = [i64; 2];

/// An operation that has a running sum. The first two are in the order of [`Sums`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Summand {
    Add,
    Multiply,
    Divide,
    AddFinal,
}

impl Summand {
    #[inline(always)]
    pub fn of(op: Op) -> Option<Summand> {
        match op {
            Op::Add => Some(Summand::Add),
            Op::MultiplyAdditive => Some(Summand::Multiply),
            Op::DivideAdditive => Some(Summand::Divide),
            Op::AddFinal => Some(Summand::AddFinal),
            Op::MultiplyCompound | Op::Override => None,
        }
    }

    #[inline(always)]
    fn neutral(self) -> Num {
        if matches!(self, Summand::Multiply | Summand::Divide) { Num::ONE } else { Num::ZERO }
    }

    /// What a modifier of this magnitude adds to the sum.
    #[inline(always)]
    pub fn distance(self, magnitude: Num) -> i128 {
        i128::from(magnitude.raw()) - i128::from(self.neutral().raw())
    }
}

/// Half of a running sum, for which [`Sums`] has no room. The high half counts units of 2⁶⁴.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Half {
    pub summand: Summand,
    is_high: bool,
}

impl Half {
    /// The most that one bucket has as terms.
    const MOST: usize = 6;

    /// What it adds to its sum, given its term's magnitude.
    #[inline(always)]
    pub fn worth(self, magnitude: Num) -> i128 {
        i128::from(magnitude.raw()) << if self.is_high { 64 } else { 0 }
    }
}

/// One lasting modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModifierRef {
    Added(AddedIx),
    /// By its place among its effect's lasting modifiers.
    OfEffect(InstanceIx, u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermOwner {
    Modifier(ModifierRef),
    /// It has a term only while it is not 0.
    Sum(Half),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Marks: u8 {
        const INHIBITED = 1;
        /// `inherit = false`.
        const NOT_INHERITED = 2;
        /// It is evaluated as soon as what it reads changes, and is in the sums instead of the list.
        const TRACKED = 4;
        /// For a tracked one: its magnitude is in the sums now; it waits to be evaluated.
        const SUMMED = 8;
        const QUEUED = 16;
        /// Only its `when` keeps it out of its bucket's [`Sums`]. While that holds, its record's magnitude counts.
        const SIMPLE = 32;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TermRecord {
    /// Scaled by stacks. Unused if the magnitude is live and not tracked.
    pub magnitude: Num,
    pub owner: TermOwner,
    pub holder: EntityIx,
    pub attribute: AttributeIx,
    /// The next term of its instance.
    pub sibling: Option<TermIx>,
    pub op: Op,
    pub marks: Marks,
    pub links: Links<TermIx>,
}

linked!(TermRecord, TermIx);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bucket {
    sums: Sums,
    terms: List<TermIx>,
    /// How many modifiers are in the sums.
    summed: u32,
}

impl Bucket {
    #[inline(always)]
    pub fn sums(&self) -> &Sums {
        &self.sums
    }

    #[inline(always)]
    pub fn has_terms(&self) -> bool {
        !self.terms.is_empty()
    }
}

/// Where a bucket is named: in its holder's cell, if the holder has one for that attribute.
#[derive(Clone, Copy)]
struct BucketPlace {
    holder: EntityIx,
    attribute: AttributeIx,
    address: Option<Address>,
}

#[derive(Debug)]
pub(crate) struct Modifiers {
    buckets: Arena<BucketIx, Bucket>,
    terms: Arena<TermIx, TermRecord>,
    /// The buckets for attributes that the holder's kind lacks.
    without_cell: Sparse<AttributeIx, BucketIx>,
    /// How many lasting modifiers the world's instances have, and how many of those are hit-gated.
    of_effects: Plain<u32>,
    hit_gated: Plain<u32>,
}

rewind_fields!(Modifiers { buckets, terms, without_cell, of_effects, hit_gated });

impl Modifiers {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        // A tracked modifier has a record, and can also make a sum overflow, or be part of a sum that is a term.
        let lasting = plan.defs.effects.iter().zip(plan.effects.iter());
        let mut lasting = lasting.flat_map(|(def, plan)| def.lasting.iter().zip(&plan.lasting));
        let may_take_two = lasting
            .any(|(def, plan)| plan.is_trackable && matches!(def.op, Op::DivideAdditive | Op::AddFinal));
        let terms = |count: u64| count * (1 + u64::from(may_take_two)) + 4 * count.min(1 << 10);
        Self {
            buckets: Arena::new(sizes.modifiers),
            terms: Arena::new(sizes.derive(|all| terms(all.modifiers))),
            without_cell: Sparse::new(sizes.modifiers, sizes.entities),
            of_effects: Plain::default(),
            hit_gated: Plain::default(),
        }
    }

    #[inline(always)]
    pub fn terms(&self, bucket: &Bucket) -> impl Iterator<Item = (TermIx, &TermRecord)> + use<'_> {
        bucket.terms.iter(&self.terms)
    }

    #[inline(always)]
    pub fn term(&self, term: TermIx) -> &TermRecord {
        &self.terms[term]
    }

    #[inline(always)]
    pub fn set_magnitude(&mut self, term: TermIx, magnitude: Num) {
        self.terms[term].magnitude = magnitude;
    }

    #[inline(always)]
    pub fn mark(&mut self, term: TermIx, marks: Marks, is_set: bool) {
        self.terms[term].marks.set(marks, is_set);
    }

    /// Whether any entity has a hit-gated modifier.
    #[inline(always)]
    pub fn has_hit_gated(&self) -> bool {
        *self.hit_gated > 0
    }

    /// Counts the modifiers of an instance that comes or goes, for [`State::has_room_for_modifiers`].
    #[inline(always)]
    pub fn count_of_effects(&mut self, by: i32) {
        *self.of_effects = self.of_effects.wrapping_add_signed(by);
    }
}

impl State {
    #[inline(always)]
    pub fn has_room_for_modifiers(&self, more: u32) -> bool {
        self.added.has_room(more.saturating_add(*self.modifiers.of_effects))
    }

    /// The modifiers of `attribute` that a living entity holds.
    #[inline(always)]
    pub fn bucket(&self, holder: EntityIx, attribute: AttributeIx) -> Option<BucketIx> {
        match self.cells.find(self.entities.location(holder), attribute.into()) {
            Some(cell) => cell.bucket,
            None => self.modifiers.without_cell.get(holder, attribute),
        }
    }

    /// The attributes of which an entity holds modifiers that count now or are visited.
    pub fn modified_attributes(&self, plan: &Plan, holder: EntityIx) -> impl Iterator<Item = AttributeIx> {
        let own =
            self.attribute_cells(plan, holder).filter(|&(_, address)| self.cells[address].bucket.is_some());
        own.map(|it| it.0).chain(self.modifiers.without_cell.iter(holder).map(|it| it.0))
    }

    /// Changes one modifier's share of a running sum. A magnitude of `None` is no share. Returns where the holder
    /// has that attribute.
    #[inline(always)]
    pub fn change_share(
        &mut self,
        holder: EntityIx,
        attribute: AttributeIx,
        summand: Summand,
        [before, after]: [Option<Num>; 2],
    ) -> Option<Address> {
        let place = self.place_of(holder, attribute);
        let index = self.open_bucket(place);
        let bucket = &mut self.modifiers.buckets[index];
        bucket.summed = bucket.summed + u32::from(after.is_some()) - u32::from(before.is_some());
        let (from, to) =
            (before.unwrap_or(summand.neutral()).raw(), after.unwrap_or(summand.neutral()).raw());
        if let Some(sum) = bucket.sums.get_mut(summand as usize)
            && let Some(by) = to.checked_sub(from)
            && let Some(total) = sum.checked_add(by)
        {
            *sum = total;
        } else {
            self.change_halves(index, (holder, attribute), summand, i128::from(to) - i128::from(from));
        }
        if after.is_none() {
            self.close_bucket_if_empty(index, place);
        }
        place.address
    }

    #[cold]
    fn change_halves(&mut self, bucket: BucketIx, key: (EntityIx, AttributeIx), summand: Summand, by: i128) {
        let add = |half: &mut i64, by: i128| {
            let total = i128::from(*half) + by;
            *half = total as i64;
            (total - i128::from(*half)) >> 64
        };
        let carry = match self.modifiers.buckets[bucket].sums.get_mut(summand as usize) {
            Some(low) => add(low, by),
            None => self.change_half(bucket, key, Half { summand, is_high: false }, |low| add(low, by)),
        };
        if carry != 0 {
            self.change_half(bucket, key, Half { summand, is_high: true }, |high| add(high, carry));
        }
    }

    fn change_half<T>(
        &mut self,
        bucket: BucketIx,
        (holder, attribute): (EntityIx, AttributeIx),
        half: Half,
        change: impl FnOnce(&mut i64) -> T,
    ) -> T {
        let Modifiers { buckets, terms, .. } = &mut self.modifiers;
        let (list, owner) = (&mut buckets[bucket].terms, TermOwner::Sum(half));
        // They are kept in front, so there are few to look at.
        let found =
            list.iter(terms).take(Half::MOST).find(|(_, term)| term.owner == owner).map(|(term, _)| term);
        let term = found.unwrap_or_else(|| {
            let (magnitude, marks, links) = (Num::ZERO, Marks::empty(), Links::default());
            let record =
                TermRecord { magnitude, owner, holder, attribute, sibling: None, op: Op::Add, marks, links };
            let term = terms.insert(record);
            list.insert(terms, term, list.first());
            term
        });
        let mut value = terms[term].magnitude.raw();
        let outcome = change(&mut value);
        terms[term].magnitude = Num::from_raw(value);
        if value == 0 {
            list.remove(terms, term);
            terms.free(term);
        }
        outcome
    }

    /// Gives a modifier a record. `hit_bit` is its attribute's if it is hit-gated, and else 0.
    pub fn add_term(&mut self, record: TermRecord, hit_bit: u32) -> TermIx {
        let term = self.modifiers.terms.insert(record);
        if !record.marks.contains(Marks::TRACKED) {
            let bucket = self.open_bucket(self.place_of(record.holder, record.attribute));
            self.modifiers.buckets[bucket].terms.push_back(&mut self.modifiers.terms, term);
        }
        if hit_bit != 0 {
            let holder = &mut self.entities[record.holder];
            holder.hit_gated |= hit_bit;
            holder.hit_gated_count += 1;
            *self.modifiers.hit_gated += 1;
        }
        term
    }

    pub fn delete_term(&mut self, term: TermIx, is_hit_gated: bool) {
        let TermRecord { holder, attribute, marks, .. } = self.modifiers.terms[term];
        if marks.contains(Marks::TRACKED) {
            self.share_tracked(term, None);
        } else if let Some(bucket) = self.bucket(holder, attribute) {
            self.modifiers.buckets[bucket].terms.remove(&mut self.modifiers.terms, term);
            self.close_bucket_if_empty(bucket, self.place_of(holder, attribute));
        }
        // It may still be in the queue of reactions.
        self.modifiers.terms[term].marks = Marks::empty();
        self.modifiers.terms.free(term);
        if is_hit_gated {
            let holder = &mut self.entities[holder];
            holder.hit_gated_count -= 1;
            holder.hit_gated = if holder.hit_gated_count == 0 { 0 } else { holder.hit_gated };
            *self.modifiers.hit_gated -= 1;
        }
    }

    /// Gives a tracked modifier a new share of its sum. Returns whether that differs from the old one.
    pub fn share_tracked(&mut self, term: TermIx, share: Option<Num>) -> bool {
        let record = &mut self.modifiers.terms[term];
        let before = record.marks.contains(Marks::SUMMED).then_some(record.magnitude);
        let Some(summand) = Summand::of(record.op).filter(|_| before != share) else { return false };
        record.magnitude = share.unwrap_or_default();
        record.marks.set(Marks::SUMMED, share.is_some());
        let (holder, attribute) = (record.holder, record.attribute);
        self.change_share(holder, attribute, summand, [before, share]);
        true
    }

    /// A mask of the attributes on which an entity has or inherits hit-gated modifiers.
    #[inline(always)]
    pub fn hit_gated(&self, plan: &Plan, entity: EntityIx) -> u32 {
        if !self.modifiers.has_hit_gated() {
            return 0;
        }
        let mut mask = self.entities[entity].hit_gated | self.entities[EntityIx::GLOBAL].hit_gated;
        self.for_each_ancestor(plan, entity, |ancestor| mask |= self.entities[ancestor].hit_gated);
        mask
    }

    #[inline(always)]
    fn place_of(&self, holder: EntityIx, attribute: AttributeIx) -> BucketPlace {
        BucketPlace { holder, attribute, address: self.address(holder, attribute) }
    }

    #[inline(always)]
    fn open_bucket(&mut self, place: BucketPlace) -> BucketIx {
        let present = match place.address {
            Some(address) => self.cells[address].bucket,
            None => self.modifiers.without_cell.get(place.holder, place.attribute),
        };
        if let Some(bucket) = present {
            return bucket;
        }
        let bucket = self.modifiers.buckets.insert(Bucket::default());
        self.set_bucket(place, Some(bucket));
        bucket
    }

    #[inline(always)]
    fn close_bucket_if_empty(&mut self, index: BucketIx, place: BucketPlace) {
        let bucket = &self.modifiers.buckets[index];
        if bucket.summed == 0 && !bucket.has_terms() {
            self.modifiers.buckets.free(index);
            self.set_bucket(place, None);
        }
    }

    #[inline(always)]
    fn set_bucket(
        &mut self,
        BucketPlace { holder, attribute, address }: BucketPlace,
        bucket: Option<BucketIx>,
    ) {
        match address {
            Some(address) => self.cells[address].bucket = bucket,
            None => self.set_bucket_without_cell(holder, attribute, bucket),
        }
    }

    #[inline(never)]
    fn set_bucket_without_cell(
        &mut self,
        holder: EntityIx,
        attribute: AttributeIx,
        bucket: Option<BucketIx>,
    ) {
        self.modifiers.without_cell.update(holder, attribute, |_| bucket);
    }

    /// Keeps a cell's bucket as for an attribute that the entity lacks, since it is about to lose its cells.
    pub(super) fn detach_bucket(&mut self, holder: EntityIx, attribute: AttributeIx, address: Address) {
        if let Some(bucket) = self.cells[address].bucket.take() {
            self.set_bucket_without_cell(holder, attribute, Some(bucket));
        }
    }
}

impl Index<BucketIx> for Modifiers {
    type Output = Bucket;
    #[inline(always)]
    fn index(&self, bucket: BucketIx) -> &Bucket {
        &self.buckets[bucket]
    }
}
