//! Values of [simple](Simple) attributes, worked out without a reader. Each function may decline.

use super::combine::apply_sums;
use crate::dense::NONE;
use crate::rules::{Bounds, Plan, Simple, Straight};
use crate::state::{Cell, Modifiers, Place, SEVERAL, State, Sums};
use crate::{Entity, Num};

/// How many uncached inputs deep a short cut goes.
const DEEPEST: u32 = 6;

/// Adds a bucket's sums, unless it has modifiers that must be visited.
#[inline(always)]
fn add_bucket(modifiers: &Modifiers, bucket: u32, sums: &mut Sums) -> Option<()> {
    if bucket != NONE {
        // Spelt out, since an iterator here is not always inlined.
        let ([a, b, c, d], [e, f, g, h]) = (*sums, *modifiers.complete_sums(bucket)?);
        *sums = [a + e, b + f, c + g, d + h];
    }
    Some(())
}

#[inline(always)]
pub(super) fn bounded(value: Num, bounds: &Option<Bounds>) -> Num {
    bounds.as_ref().map_or(value, |bounds| bounds.fit(value))
}

impl State {
    /// What an entity with this lineage inherits. The entity may not be `global`.
    #[inline(always)]
    fn inherited_sums(&self, plan: &Plan, mut lineage: u32, attribute: u32) -> Option<Sums> {
        let mut sums = [0; 4];
        while lineage < SEVERAL {
            add_bucket(&self.modifiers, self.bucket(plan, lineage, attribute), &mut sums)?;
            lineage = self.entities.places[lineage].lineage;
        }
        add_bucket(&self.modifiers, self.cells[plan.cells[attribute].global_offset].bucket, &mut sums)?;
        (lineage == NONE).then_some(sums)
    }

    /// Computes and caches a value of an entity other than `global`. Not for use during a trial.
    #[inline(always)]
    pub fn refresh_simple(&self, plan: &Plan, place: Place, attribute: u32, cell: &Cell) -> Option<Num> {
        self.refresh_within(plan, place, attribute, cell, DEEPEST)
    }

    #[inline(always)]
    fn refresh_within(
        &self,
        plan: &Plan,
        place: Place,
        attribute: u32,
        cell: &Cell,
        depth: u32,
    ) -> Option<Num> {
        let simple = plan.cells[attribute].simple.as_ref()?;
        let mut sums = self.inherited_sums(plan, place.lineage, attribute)?;
        add_bucket(&self.modifiers, cell.bucket, &mut sums)?;
        let base = match &simple.base {
            None => cell.base,
            Some(base) => self.straight_base(plan, place, base, depth)?,
        };
        let value = bounded(apply_sums(base, &sums), &simple.bounds);
        cell.store(value, self.cells.epochs[attribute]);
        Some(value)
    }

    #[inline(never)]
    fn straight_base(&self, plan: &Plan, place: Place, base: &Straight, depth: u32) -> Option<Num> {
        base.value(|operand| {
            let input = self.cells.find(place, operand.attribute)?;
            let cached = input.cached(self.cells.epochs[operand.attribute]);
            cached
                .or_else(|| self.refresh_within(plan, place, operand.attribute, input, depth.checked_sub(1)?))
        })
    }

    /// Reads an attribute of the first entities, for as long as they are of one kind and it is cached.
    /// Returns how many.
    #[inline(never)]
    pub fn read_cached(&self, attribute: u32, entities: &[Entity], values: &mut [Num]) -> usize {
        let epoch = self.cells.epochs[attribute];
        self.read_alike(attribute, entities, values, |_, cell| cell.cached(epoch))
    }

    /// The same for entities that also have one parent, computing the values that only have a stored base and
    /// what they all inherit. Not for use during a trial.
    #[inline(never)]
    pub fn read_siblings(
        &self,
        plan: &Plan,
        attribute: u32,
        entities: &[Entity],
        values: &mut [Num],
    ) -> Option<usize> {
        let (lineage, epoch) =
            (self.entities.place_of(*entities.first()?)?.lineage, self.cells.epochs[attribute]);
        let Some(Simple { base: None, bounds: None }) = plan.cells[attribute].simple else { return None };
        let [add, multiply, 0, 0] = self.inherited_sums(plan, lineage, attribute)? else { return None };
        Some(self.read_alike(attribute, entities, values, |place, cell| {
            // `global` passes too if it has no modifiers, and then it inherits none.
            let value = (place.lineage == lineage && cell.bucket == NONE)
                .then(|| apply_sums(cell.base, &[add, multiply, 0, 0]))?;
            cell.store(value, epoch);
            Some(value)
        }))
    }

    #[inline(always)]
    fn read_alike(
        &self,
        attribute: u32,
        entities: &[Entity],
        values: &mut [Num],
        read: impl Fn(Place, &Cell) -> Option<Num>,
    ) -> usize {
        let Some(first) = entities.first().and_then(|&entity| self.entities.place_of(entity)) else {
            return 0;
        };
        let cells = self.cells.column(first, attribute);
        let count = entities.len().min(values.len());
        // A plain loop, since a chain of iterators is not always inlined and then keeps its state in memory.
        for index in 0..count {
            if let Some(place) = self.entities.place_of(entities[index])
                && place.layout == first.layout
                && let Some(cell) = cells.get(place.row as usize)
                && let Some(value) = read(place, cell)
            {
                values[index] = value;
            } else {
                return index;
            }
        }
        count
    }
}
