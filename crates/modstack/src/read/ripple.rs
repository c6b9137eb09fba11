//! Brings a changed cell, and the few that depend on it, up to date at once. Each function may decline.

use super::combine::apply_sums;
use super::shortcuts::bounded;
use crate::Num;
use crate::dense::NONE;
use crate::rules::{Ripple, RippleBase, Straight};
use crate::state::{DIRTY, GLOBAL, Modifiers, Place, Row, State};

impl State {
    /// Recomputes or marks the cells of `steps`. Declines if anything else may have to be told.
    #[inline(always)]
    pub fn ripple(&mut self, entity: u32, steps: &[Ripple]) -> Option<()> {
        self.ripple_from_stored(entity, steps, None).or_else(|| self.ripple_from_any(entity, steps))
    }

    /// The usual case, where the first cell is stored and unbounded. It takes the `new_base` unless this declines.
    #[inline(always)]
    pub fn ripple_from_stored(&mut self, entity: u32, steps: &[Ripple], new_base: Option<Num>) -> Option<()> {
        let [Ripple { cell, base: RippleBase::Stored, bounds: None }, later @ ..] = steps else {
            return None;
        };
        let place = self.entities.places[entity];
        if self.entities[entity].readers > 0 || self.inherits(place) {
            return None;
        }
        let mut row = self.cells.row(place)?;
        let (stored, epoch) = row.get_mut(*cell)?;
        let base = new_base.unwrap_or(stored.base);
        let value = with_own(&self.modifiers, stored.bucket, base)?;
        stored.base = base;
        stored.set(value, epoch);
        if !later.is_empty() {
            ripple_along(row, &self.modifiers, later, value);
        }
        Some(())
    }

    /// Cold, so that the compiler gives its registers to the usual case.
    #[cold]
    #[inline(never)]
    fn ripple_from_any(&mut self, entity: u32, steps: &[Ripple]) -> Option<()> {
        if steps.is_empty() || self.entities[entity].readers > 0 {
            return None;
        }
        let place = self.entities.places[entity];
        // Finding what an entity inherits costs more than leaving it to the next read.
        let modifiers = (!self.inherits(place)).then_some(&self.modifiers);
        ripple_on(self.cells.row(place)?, modifiers, steps);
        Some(())
    }

    #[inline(always)]
    fn inherits(&self, place: Place) -> bool {
        place.lineage != NONE || self.entities[GLOBAL].buckets != NONE
    }
}

/// A base with one bucket's modifiers, unless some must be visited.
#[inline(always)]
fn with_own(modifiers: &Modifiers, bucket: u32, base: Num) -> Option<Num> {
    if bucket == NONE {
        return Some(base);
    }
    Some(apply_sums(base, modifiers.complete_sums(bucket)?))
}

/// Goes quickly for as long as each cell has no modifiers and follows the one before, which has this `value`.
#[inline(always)]
fn ripple_along(mut row: Row<'_>, modifiers: &Modifiers, mut steps: &[Ripple], mut value: Num) {
    while let [step, later @ ..] = steps {
        if let RippleBase::OfPrevious(operand) = &step.base
            && let Some((stored, epoch)) = row.get_mut(step.cell)
            && stored.bucket == NONE
            && let Some(next) = operand.given(value)
        {
            stored.set(next, epoch);
            (steps, value) = (later, next);
        } else {
            return ripple_on(row, Some(modifiers), steps);
        }
    }
}

/// With no `modifiers`, it only marks.
#[inline(never)]
fn ripple_on(mut row: Row<'_>, modifiers: Option<&Modifiers>, steps: &[Ripple]) {
    for Ripple { cell, base, bounds } in steps {
        let value = modifiers.and_then(|modifiers| {
            let stored = row.get(*cell)?;
            let base = match base {
                RippleBase::Stored => stored.base,
                RippleBase::OfPrevious(operand) => operand.given(row.cached(operand.attribute)?)?,
                RippleBase::Straight(base) => cached_base(&row, base)?,
                RippleBase::Unknown => return None,
            };
            Some(bounded(with_own(modifiers, stored.bucket, base)?, bounds))
        });
        match (row.get_mut(*cell), value) {
            (Some((stored, epoch)), Some(value)) => stored.set(value, epoch),
            (Some((stored, _)), None) => *stored.stamp() = DIRTY,
            (None, _) => {}
        }
    }
}

#[inline(never)]
fn cached_base(row: &Row<'_>, base: &Straight) -> Option<Num> {
    base.value(|operand| row.cached(operand.attribute))
}
