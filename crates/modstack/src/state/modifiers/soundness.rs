//! The check of the buckets, for `validate`.

use super::{Marks, ModifierRef, TermOwner};
use crate::index::*;
use crate::rules::Plan;
use crate::state::{Soundness, State, ensure};

impl State {
    /// Checks the buckets against what the modifiers of the world should have put in them.
    pub fn validate_buckets(&self, plan: &Plan, expected: &ExpectedBuckets) -> Soundness {
        let (modifiers, mut buckets, mut halves) = (&self.modifiers, 0, 0);
        ensure(modifiers.without_cell.is_sound(), "the table of buckets is broken")?;
        for holder in self.entities.indices() {
            let mut hit_gated = 0;
            for attribute in self.modified_attributes(plan, holder) {
                let bucket = self.bucket(holder, attribute).ok_or("the dead hold modifiers")?;
                let bucket = &modifiers.buckets[bucket];
                ensure(bucket.terms.is_sound(&modifiers.terms), "a list of terms is broken")?;
                let sums = [bucket.sums[0], bucket.sums[1], 0, 0].map(i128::from);
                let mut found = ExpectedBucket { sums, summed: bucket.summed, terms: Vec::new() };
                for (term, record) in modifiers.terms(bucket) {
                    ensure((record.holder, record.attribute) == (holder, attribute), "a term is misplaced")?;
                    match record.owner {
                        TermOwner::Modifier(modifier) => {
                            found.terms.push(term);
                            let bit = self.hit_bit_of(plan, modifier);
                            ensure(
                                bit & !self.entities[holder].hit_gated == 0,
                                "a mask of hits lacks a bit",
                            )?;
                            hit_gated += u32::from(bit != 0);
                        }
                        TermOwner::Sum(half) => {
                            found.sums[half.summand as usize] += half.worth(record.magnitude);
                            halves += 1;
                        }
                    }
                }
                found.terms.sort_unstable();
                ensure(expected.buckets.get(&(holder, attribute)) == Some(&found), "a bucket is wrong")?;
                let is_passed_down = bucket.summed > 0
                    || modifiers
                        .terms(bucket)
                        .any(|(_, record)| !record.marks.contains(Marks::NOT_INHERITED));
                let has_heirs = holder == EntityIx::GLOBAL
                    || plan.inheriting.iter().any(|&relation| self.links.child_count(holder, relation) > 0);
                ensure(
                    !(is_passed_down && has_heirs) || self.cells.may_be_inherited(attribute),
                    "an inherited modifier would be overlooked",
                )?;
                buckets += 1;
            }
            ensure(hit_gated == self.entities[holder].hit_gated_count, "hit-gated modifiers are miscounted")?;
        }
        let hit_gated: u32 =
            self.entities.indices().map(|entity| self.entities[entity].hit_gated_count).sum();
        let of_effects =
            self.instances.all().map(|(_, it)| plan.effects[it.effect].lasting.len() as u32).sum();
        ensure(
            (hit_gated, of_effects) == (*modifiers.hit_gated, *modifiers.of_effects),
            "modifiers are miscounted",
        )?;
        ensure(
            buckets == expected.buckets.len() && buckets == modifiers.buckets.occupied() as usize,
            "a bucket is lost",
        )?;
        ensure(expected.terms + halves == modifiers.terms.occupied(), "a term is lost")
    }

    fn hit_bit_of(&self, plan: &Plan, modifier: ModifierRef) -> u32 {
        let ModifierRef::OfEffect(instance, position) = modifier else { return 0 };
        plan.effects[self.instances[instance].effect].lasting[usize::from(position)].hit_bit
    }
}

/// What the buckets should hold, and how many records the modifiers should have.
#[derive(Debug, Default)]
pub(crate) struct ExpectedBuckets {
    pub buckets: std::collections::BTreeMap<(EntityIx, AttributeIx), ExpectedBucket>,
    pub terms: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct ExpectedBucket {
    pub sums: [i128; 4],
    pub summed: u32,
    /// Sorted.
    pub terms: Vec<TermIx>,
}
