//! Values of [simple](Simple) attributes, worked out without a reader. Each function may decline.

use super::combine::apply_sums;
use crate::Num;
use crate::dense::NONE;
use crate::rules::{Bounds, Plan, Ripple, RippleBase, Simple, Straight};
use crate::state::{Cell, DIRTY, GLOBAL, Modifiers, Place, Row, SEVERAL, State, Sums};

/// How many uncached inputs deep a short cut goes.
const DEEPEST: u32 = 6;

/// Adds a bucket's sums, unless it has modifiers that must be visited.
#[inline(always)]
fn add_bucket(modifiers: &Modifiers, bucket: u32, sums: &mut Sums) -> Option<()> {
    if bucket != NONE {
        let bucket = modifiers.buckets.get(bucket).filter(|bucket| bucket.visited == NONE)?;
        sums.iter_mut().zip(bucket.sums).for_each(|(total, sum)| *total += sum);
    }
    Some(())
}

#[inline(always)]
fn bounded(value: Num, bounds: &Option<Bounds>) -> Num {
    bounds.as_ref().map_or(value, |bounds| bounds.fit(value))
}

impl State {
    /// What an entity with this lineage inherits. The entity may not be `global`.
    #[inline(always)]
    pub fn inherited_sums(&self, plan: &Plan, mut lineage: u32, attribute: u32) -> Option<Sums> {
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
        let inherited = self.inherited_sums(plan, place.lineage, attribute)?;
        let value = self.simple_value(plan, place, (simple, inherited), cell, depth)?;
        cell.store(value, self.cells.epochs[attribute]);
        Some(value)
    }

    /// The same for a caller that has what the entity inherits at hand, and caches the result itself.
    #[inline(always)]
    pub fn simple_value(
        &self,
        plan: &Plan,
        place: Place,
        (simple, mut sums): (&Simple, Sums),
        cell: &Cell,
        depth: u32,
    ) -> Option<Num> {
        add_bucket(&self.modifiers, cell.bucket, &mut sums)?;
        let base = match &simple.base {
            None => cell.base,
            Some(base) => self.straight_base(plan, place, base, depth)?,
        };
        Some(bounded(apply_sums(base, &sums), &simple.bounds))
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

    /// Reads one attribute of many entities, sharing what neighbours with one parent inherit.
    /// `otherwise` reads what this cannot. Returns false if it declines too.
    #[inline]
    pub fn read_many(
        &self,
        plan: &Plan,
        (attribute, simple): (u32, Option<&Simple>),
        (entities, values): (&[crate::Entity], &mut [Num]),
        otherwise: impl Fn(crate::Entity) -> Option<Num>,
    ) -> bool {
        let epoch = self.cells.epochs[attribute];
        let mut shared: (u32, Option<Sums>) = (SEVERAL, None);
        entities.iter().zip(values).all(|(&entity, value)| {
            let quick = self.entities.place_of(entity).and_then(|place| {
                let cell = self.cells.find(place, attribute)?;
                cell.cached(epoch).or_else(|| {
                    let simple = simple.filter(|_| entity.index != GLOBAL)?;
                    if shared.0 != place.lineage {
                        shared = (place.lineage, self.inherited_sums(plan, place.lineage, attribute));
                    }
                    self.simple_value(plan, place, (simple, shared.1?), cell, DEEPEST)
                        .inspect(|&value| cell.store(value, epoch))
                })
            });
            quick.or_else(|| otherwise(entity)).map(|found| *value = found).is_some()
        })
    }

    /// Brings a changed cell, and the few that depend on it, up to date at once or marks them.
    /// Declines if anything else may have to be told.
    #[inline(never)]
    pub fn ripple(&mut self, entity: u32, steps: &[Ripple]) -> Option<()> {
        if steps.is_empty() || self.entities[entity].readers > 0 {
            return None;
        }
        let place = self.entities.places[entity];
        let mut row = self.cells.row(place)?;
        // Finding what an entity inherits costs more than leaving it to the next read.
        let inherits = place.lineage != NONE || self.entities[GLOBAL].buckets != NONE;
        if inherits {
            steps.iter().for_each(|step| _ = row.get_mut(step.cell).map(|(cell, _)| *cell.stamp() = DIRTY));
            return Some(());
        }
        let mut previous = None;
        for Ripple { cell, base, bounds } in steps {
            let Some((stored, _)) = row.get_mut(*cell) else {
                previous = None;
                continue;
            };
            let bucket = stored.bucket;
            let mut value = match base {
                RippleBase::Stored => Some(stored.base),
                RippleBase::OfPrevious(operand) => previous.and_then(|previous| operand.given(previous)),
                RippleBase::Straight(base) => cached_base(row.reborrow(), base),
                RippleBase::Unknown => None,
            };
            if bucket != NONE {
                let bucket = self.modifiers.buckets.get(bucket).filter(|bucket| bucket.visited == NONE);
                value = value.zip(bucket).map(|(base, bucket)| apply_sums(base, &bucket.sums));
            }
            previous = value.map(|value| bounded(value, bounds));
            if let Some((stored, epoch)) = row.get_mut(*cell) {
                match previous {
                    Some(value) => stored.set(value, epoch),
                    None => *stored.stamp() = DIRTY,
                }
            }
        }
        Some(())
    }
}

#[inline(never)]
fn cached_base(row: Row<'_>, base: &Straight) -> Option<Num> {
    base.value(|operand| row.cached(operand.attribute))
}
