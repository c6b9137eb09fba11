//! An entity's ancestors, and what follows from its place among its relatives.

use arrayvec::ArrayVec;

use super::{Attention, Epoch, Soundness, State, ensure};
use crate::index::*;
use crate::limits;
use crate::rules::Plan;

/// The parents that pass modifiers down to an entity, `global` aside: [`Parents`] in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lineage(Option<EntityIx>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parents {
    None,
    One(EntityIx),
    Several,
}

impl Lineage {
    pub const NONE: Lineage = Lineage(None);
    /// `global` is never counted among them, so its index is free to mean this.
    const SEVERAL: Lineage = Lineage(Some(EntityIx::GLOBAL));

    #[inline(always)]
    pub fn parents(self) -> Parents {
        match self.0 {
            None => Parents::None,
            Some(EntityIx::GLOBAL) => Parents::Several,
            Some(parent) => Parents::One(parent),
        }
    }
}

pub(crate) type Ancestors = ArrayVec<EntityIx, { limits::ANCESTORS }>;

/// Each ancestor once, nearest first and without `global`, or `None` if there are too many.
pub(crate) fn ancestors_by(
    plan: &Plan,
    entity: EntityIx,
    parent: impl Fn(EntityIx, RelationIx) -> Option<EntityIx>,
) -> Option<Ancestors> {
    let mut found = Ancestors::new();
    let (mut child, mut searched) = (entity, 0);
    loop {
        for parent in plan.inheriting.iter().filter_map(|&relation| parent(child, relation)) {
            if parent != EntityIx::GLOBAL && !found.contains(&parent) {
                found.try_push(parent).ok()?;
            }
        }
        let Some(&next) = found.get(searched) else { return Some(found) };
        (child, searched) = (next, searched + 1);
    }
}

impl State {
    #[inline(never)]
    pub fn ancestors(&self, plan: &Plan, entity: EntityIx) -> Ancestors {
        // Links that would exceed the limit are refused.
        ancestors_by(plan, entity, |child, relation| self.links.parent(child, relation)).unwrap_or_default()
    }

    /// Visits each ancestor once, `global` aside. A line of single parents needs no search for repeats.
    #[inline(always)]
    pub fn for_each_ancestor(&self, plan: &Plan, entity: EntityIx, mut visit: impl FnMut(EntityIx)) {
        let mut child = entity;
        loop {
            match self.entities.location(child).lineage.parents() {
                Parents::None => return,
                Parents::One(parent) => child = parent,
                Parents::Several => return self.ancestors(plan, child).into_iter().for_each(visit),
            }
            visit(child);
        }
    }

    /// Whether an inherited change may have reached a cell since the epoch at which its value was good.
    #[inline(always)]
    pub fn is_outdated(&self, plan: &Plan, entity: EntityIx, cell: Node, good_at: Epoch) -> bool {
        // Most such changes come from a sole parent.
        matches!(self.entities.location(entity).lineage.parents(), Parents::One(parent) if self.entities[parent].passed_at > good_at)
            || self.last_passed(plan, entity, cell) > good_at
    }

    /// The last epoch in which anything that could reach a cell has passed a change down.
    #[inline(never)]
    fn last_passed(&self, plan: &Plan, entity: EntityIx, cell: Node) -> Epoch {
        let mut latest = self.cells.global_epoch(cell).max(self.entities[entity].passed_at);
        let mut consider = |parent: EntityIx| latest = latest.max(self.entities[parent].passed_at);
        self.for_each_ancestor(plan, entity, &mut consider);
        plan.read_but_not_inherited
            .iter()
            .filter_map(|&relation| self.links.parent(entity, relation))
            .for_each(consider);
        latest
    }

    /// Notes that `parent` has passed down a change in the last epoch.
    #[inline(always)]
    pub fn note_passed(&mut self, parent: EntityIx) {
        self.entities[parent].passed_at = self.cells.last_epoch();
    }

    /// Gives a child another parent by one relation, or none.
    pub fn set_parent(
        &mut self,
        plan: &Plan,
        child: EntityIx,
        relation: RelationIx,
        parent: Option<EntityIx>,
    ) {
        let attention = self.entities[child].attention;
        if let Some(former) = self.links.detach(child, relation, attention) {
            self.entities[former].children -= 1;
        }
        if let Some(parent) = parent {
            self.links.attach(child, relation, parent, attention);
            self.entities[parent].children += 1;
            self.set_attention(parent, Attention::Always);
        }
        self.entities.set_lineage(child, self.lineage(plan, child));
        // Its values, and its heirs', may have missed a change that only a former parent knows of.
        self.note_passed(child);
        self.review_attention(plan, child);
    }

    fn lineage(&self, plan: &Plan, entity: EntityIx) -> Lineage {
        let parents = plan.inheriting.iter().filter_map(|&relation| self.links.parent(entity, relation));
        let lineages =
            parents.filter(|&parent| parent != EntityIx::GLOBAL).map(|parent| Lineage(Some(parent)));
        lineages
            .reduce(|first, other| if first == other { first } else { Lineage::SEVERAL })
            .unwrap_or(Lineage::NONE)
    }

    /// Lists an entity under the attention that it needs. Too much only costs a visit, so that may be put off.
    pub fn review_attention(&mut self, plan: &Plan, entity: EntityIx) {
        self.set_attention(entity, self.attention_needed(plan, entity));
    }

    fn attention_needed(&self, plan: &Plan, entity: EntityIx) -> Attention {
        let record = &self.entities[entity];
        // A parent that passes a change down knows of its own sums, but not of the other parent's.
        let is_in_anothers_sum = || {
            let parents =
                || plan.defs.relations.indices().filter_map(|by| Some((by, self.links.parent(entity, by)?)));
            let summing = parents().find(|&(by, _)| !plan.relations[by].sums.is_empty());
            summing.is_some_and(|(_, summing)| parents().any(|(_, other)| other != summing))
        };
        if record.has_children() || is_in_anothers_sum() {
            Attention::Always
        } else if record.subscribed != 0 {
            Attention::ForSubscribers
        } else {
            Attention::for_layout(plan.layouts.of(record.kind))
        }
    }

    #[inline]
    pub(super) fn set_attention(&mut self, entity: EntityIx, attention: Attention) {
        let before = self.entities[entity].attention;
        if before != attention {
            self.entities[entity].attention = attention;
            self.links.relist(entity, before, attention);
        }
    }

    pub(super) fn validate_links(&self, plan: &Plan) -> Soundness {
        self.links.validate(self.entities.living(), |child| self.entities[child].attention)?;
        for entity in self.entities.indices() {
            let (record, is_alive) = (&self.entities[entity], self.entities.is_alive(entity));
            let children: u32 =
                plan.defs.relations.indices().map(|by| self.links.child_count(entity, by)).sum();
            ensure(children == record.children, "an entity's children are miscounted")?;
            ensure(
                self.entities.location(entity).lineage == self.lineage(plan, entity),
                "a lineage is wrong",
            )?;
            ensure(
                !is_alive || record.attention >= self.attention_needed(plan, entity),
                "a child is not heeded",
            )?;
            let is_under_global = self.links.parent(entity, plan.graph.global_relation).is_some();
            ensure(
                is_under_global == (is_alive && entity != EntityIx::GLOBAL),
                "a link to `global` is wrong",
            )?;
            let ancestors = ancestors_by(plan, entity, |child, by| self.links.parent(child, by));
            ensure(ancestors.is_some_and(|all| !all.contains(&entity)), "an entity's ancestors are endless")?;
        }
        Ok(())
    }
}
