//! Live and conditional modifiers on an attribute that has very many of them.
//!
//! Such modifiers are normally evaluated at each recomputation, so that a change to what they read costs next to
//! nothing. With thousands on one attribute that would make every read slow, so the later ones are *tracked*:
//! evaluated when what they read changes, and kept in the running sums.

use super::Engine;
use crate::dense::NONE;
use crate::read::Standing;
use crate::state::Marks;

/// How many modifiers of one holder and attribute a recomputation visits before further ones are tracked.
const CROWD: u32 = 32;

impl Engine<'_> {
    pub(super) fn is_crowded(&self, entity: u32, attribute: u32) -> bool {
        let bucket = self.state.bucket(self.plan, entity, attribute);
        bucket != NONE && self.state.modifiers.buckets[bucket].visited_count >= CROWD
    }

    /// Evaluates a tracked modifier, as part of a write.
    pub(super) fn review_tracked(&mut self, modifier: u32) {
        let record = self.state.modifiers.records[modifier];
        if record.age == 0 || !record.marks.contains(Marks::QUEUED) {
            return;
        }
        let bucket = &self.state.modifiers.buckets[record.bucket];
        let (entity, attribute, mut reader) = (bucket.entity, bucket.attribute, self.reader());
        let counts = reader.standing(modifier, &record, entity, None) == Standing::Counts;
        let magnitude = reader.term(modifier, &record).magnitude;
        self.state.modifiers.change(modifier, |record| {
            record.magnitude = magnitude;
            record.marks.remove(Marks::QUEUED);
            record.marks.set(Marks::UNMET, !counts);
        });
        // One too large to be summed is visited, and may have been cached from what it read before.
        let is_same = record.marks.contains(Marks::SUMMED)
            && (magnitude, !counts) == (record.magnitude, record.marks.contains(Marks::UNMET));
        if !is_same {
            self.modifier_changed(entity, attribute, record.marks);
        }
    }
}
