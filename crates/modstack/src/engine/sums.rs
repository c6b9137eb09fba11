//! Keeps a cached `sum` up to date when one child changes, by taking its old value off and adding the new.

use super::Engine;
use super::invalidate::Change;
use crate::Num;
use crate::index::*;
use crate::rules::Recipe;
use crate::state::Stamp;

/// One change to a sum. They are ordered so that a sum is mended before any that rests on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SumUpdate {
    rank: u32,
    sum: Node,
    parent: EntityIx,
    /// A child whose new value is still to be added.
    child: Option<EntityIx>,
    by: i128,
}

impl Engine<'_> {
    /// A child's share of its parents' sums is about to differ from `old`.
    #[inline(never)]
    pub(super) fn share_changed(&mut self, child: EntityIx, attribute: Node, old: Option<Num>) {
        for &(relation, sum) in &self.plan.nodes[attribute].sums {
            if let Some(parent) = self.state.links.parent(child, relation) {
                self.adjust_sum(parent, sum, old.map(|old| -i128::from(old.raw())), Some(child));
            }
        }
    }

    /// Moves a cached sum `by` so much, and by the value of `child`, once the write has spread. With no `by`, or no
    /// exact total to start from, the sum is left to be added up again.
    pub(super) fn adjust_sum(
        &mut self,
        parent: EntityIx,
        sum: Node,
        by: Option<i128>,
        child: Option<EntityIx>,
    ) {
        let Some(address) = self.state.address(parent, sum) else { return };
        let cell = &self.state.cells[address];
        let is_exact = cell.stamp().epoch().is_some() && Num::MIN < cell.value() && cell.value() < Num::MAX;
        let Some(by) = by.filter(|_| is_exact || cell.stamp() == Stamp::MENDING) else {
            return self.invalidate_at(parent, sum, address);
        };
        self.work.sum_updates.push(SumUpdate { rank: self.plan.graph.rank[sum], sum, parent, child, by });
        if is_exact {
            self.state.cells[address].restamp(Stamp::MENDING);
            // Even with no dependents this is queued, so that the write spreads and the sum is mended.
            self.work.changes.push(Change::Node(parent, sum));
        }
    }

    #[inline(never)]
    pub(super) fn mend_sums(&mut self) {
        let mut sum_updates = std::mem::take(&mut self.work.sum_updates);
        sum_updates.sort_unstable();
        for changes in sum_updates.chunk_by(|a, b| (a.sum, a.parent) == (b.sum, b.parent)) {
            self.mend(changes[0].parent, changes[0].sum, changes);
        }
        sum_updates.clear();
        self.work.sum_updates = sum_updates;
    }

    fn mend(&mut self, parent: EntityIx, sum: Node, changes: &[SumUpdate]) {
        let (Some(address), &Recipe::Sum(_, attribute)) =
            (self.state.address(parent, sum), &self.plan.cells[sum].recipe)
        else {
            return;
        };
        // It may have been given up since, or added up anew by a read.
        if self.state.cells[address].stamp() != Stamp::MENDING {
            return;
        }
        let (mut total, mut evaluator) =
            (i128::from(self.state.cells[address].value().raw()), self.evaluator());
        for SumUpdate { child, by, .. } in changes {
            total += by + child.map_or(0, |child| evaluator.value(child, attribute).raw().into());
        }
        let epoch = self.state.cells.epoch(sum);
        // Through `&mut`, so that a trial notes it.
        let cell = &mut self.state.cells[address];
        cell.cache(Num::saturating_from_raw(total), epoch);
    }
}
