//! The few values that a roll can have. A range alone forgets that two reads of one roll agree.

use std::cell::Cell;

use super::quantity::Quantity;
use super::scene::Scene;
use super::writer::Writer;
use crate::Num;
use crate::formula::Expr;

const MOST_OUTCOMES: usize = 100;
/// Two rolls that meet in more ways than this are known only by their range.
pub(super) const MOST_PAIRS: usize = 400;
/// Following outcomes may take one part in this many of the work that a tooltip has left.
const SHARE_OF_WORK: usize = 10;

/// The distinct `values`, or none if there are too many to follow.
pub(super) fn distinct(values: impl Iterator<Item = Num>) -> Vec<Num> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    if values.len() > MOST_OUTCOMES { Vec::new() } else { values }
}

/// The whole numbers from `min` to `max`, likewise.
pub(super) fn whole_numbers(min: Num, max: Num) -> Vec<Num> {
    distinct((min.to_int()..=max.to_int()).take(MOST_OUTCOMES + 1).map(Num::from_int))
}

impl Writer<'_> {
    /// What `follow` makes of `roll`, one outcome at a time if that can be afforded.
    pub fn by_outcome(
        &mut self,
        roll: &Quantity,
        mut follow: impl FnMut(&mut Self, Quantity) -> Quantity,
    ) -> Quantity {
        let before = self.work_left();
        let rough = follow(self, roll.clone());
        let work = (before - self.work_left()) * roll.outcomes().len();
        if roll.outcomes().len() < 2 || work > self.work_left() / SHARE_OF_WORK || rough.number().is_none() {
            return rough;
        }
        let each = roll.outcomes().iter().map(|&outcome| follow(self, roll.factor(outcome.into())));
        each.reduce(|all, next| all.or(&next)).filter(|all| all.number().is_some()).unwrap_or(rough)
    }

    /// Estimates a formula of a hit, following the first rolled local that it reads twice.
    pub fn in_hit(&mut self, expr: &Expr, scene: &Scene) -> Quantity {
        let is_read_twice = |slot: usize| {
            let is_seen = Cell::new(false);
            expr.any(&|it| *it == Expr::Local(slot as u32) && is_seen.replace(true))
        };
        let mut rolled = scene.locals.iter().enumerate().filter(|(_, it)| it.0.outcomes().len() > 1);
        let Some((slot, (roll, _))) = rolled.find(|(slot, _)| self.afford(1) && is_read_twice(*slot)) else {
            return self.estimate(expr, scene, scene.viewpoint);
        };
        let mut scene = scene.clone();
        self.by_outcome(roll, |it, outcome| {
            scene.locals[slot].0 = outcome;
            it.estimate(expr, &scene, scene.viewpoint)
        })
    }
}
