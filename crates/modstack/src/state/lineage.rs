//! An entity's ancestors.

use arrayvec::ArrayVec;

use super::{GLOBAL, SEVERAL, State};
use crate::dense::NONE;
use crate::limits;
use crate::rules::Plan;

pub(crate) type Ancestors = ArrayVec<u32, { limits::ANCESTORS }>;

/// Each ancestor once, nearest first and without `global`, or `None` if there are too many.
pub(crate) fn ancestors_by(plan: &Plan, entity: u32, parent: impl Fn(u32, u16) -> u32) -> Option<Ancestors> {
    let mut found = Ancestors::new();
    let (mut child, mut searched) = (entity, 0);
    loop {
        for &relation in &plan.inheriting {
            let parent = parent(child, relation);
            if parent != NONE && parent != GLOBAL && !found.contains(&parent) {
                found.try_push(parent).ok()?;
            }
        }
        let Some(&next) = found.get(searched) else { return Some(found) };
        (child, searched) = (next, searched + 1);
    }
}

impl State {
    pub fn ancestors(&self, plan: &Plan, entity: u32) -> Ancestors {
        // Links that would exceed the limit are refused.
        ancestors_by(plan, entity, |child, relation| self.links.parent(child, relation)).unwrap_or_default()
    }

    /// Visits each ancestor once, `global` aside. A line of single parents needs no search for repeats.
    #[inline(always)]
    pub fn for_each_ancestor(&self, plan: &Plan, entity: u32, mut visit: impl FnMut(u32)) {
        let mut child = entity;
        loop {
            match self.entities.places[child].lineage {
                NONE => return,
                SEVERAL => return self.ancestors(plan, child).into_iter().for_each(visit),
                parent => child = parent,
            }
            visit(child);
        }
    }

    /// Brings [`Place::lineage`](super::Place::lineage) up to date after a link has changed.
    pub fn retrace(&mut self, plan: &Plan, entity: u32) {
        let parents = plan.inheriting.iter().map(|&relation| self.links.parent(entity, relation));
        let lineage = (parents.filter(|&parent| parent != NONE && parent != GLOBAL))
            .reduce(|first, other| if first == other { first } else { SEVERAL });
        self.entities.places[entity].lineage = lineage.unwrap_or(NONE);
    }

    /// Lists the entity among its siblings by why it may have to hear of a change.
    #[inline]
    pub fn review_alertness(&mut self, entity: u32) {
        let holdings = &self.entities[entity];
        let is_observed = holdings.urgent_readers > 0 || holdings.children > 0;
        let alertness = if is_observed { super::Alertness::Observed } else { holdings.least_alertness };
        if alertness != holdings.alertness {
            let before = std::mem::replace(&mut self.entities[entity].alertness, alertness);
            self.links.relist(entity, before, alertness);
        }
    }
}
