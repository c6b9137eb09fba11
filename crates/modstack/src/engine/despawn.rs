//! Despawning. A source stays behind as a memory for as long as an effect names it.

use super::Engine;
use super::invalidate::Change;
use crate::EndReason;
use crate::index::*;
use crate::rules::graph::Subject;
use crate::state::Carrier;

impl Engine<'_> {
    pub fn despawn(&mut self, entity: EntityIx) {
        // It names itself meanwhile, so that ending its last effect does not free it halfway.
        self.state.entities.retain_source(Some(entity));
        self.touch(entity);
        self.state.clear_recharges(entity);
        self.freeze(entity);
        self.state.withdraw(self.plan, entity);
        if self.plan.acts_mid_step {
            self.hand_on_clocks(entity);
        }
        for relation in self.plan.defs.relations.indices() {
            self.relink(entity, relation, None);
            let mut children = std::mem::take(&mut self.work.lists.entities);
            children.extend(self.state.links.children(entity, relation));
            children.drain(..).for_each(|child| self.relink(child, relation, None));
            self.work.lists.entities = children;
        }
        self.remove_holdings(entity);
        // Its values and tags stay as they were. All else that other entities' effects read on it is gone.
        let is_remembered = |node| {
            let subject = self.plan.graph.subjects[node];
            matches!(
                subject,
                Subject::Value(_) | Subject::DerivedBase(_) | Subject::StoredBase(_) | Subject::Tag(_)
            )
        };
        let lost = self.state.subscriptions.nodes_of(entity).filter(|&node| !is_remembered(node));
        self.work.changes.extend(lost.map(|node| Change::Node(entity, node)));
        self.settle();
        self.state.release_source(self.plan, Some(entity));
    }

    /// Leaves each attribute's value and base in its cell, and ends the watches.
    fn freeze(&mut self, entity: EntityIx) {
        for (attribute, address) in self.state.attribute_cells(self.plan, entity) {
            self.evaluator().value(entity, attribute);
            let base = self.evaluator().base(entity, attribute, None);
            self.state.cells[address].set_base(base);
            if self.state.entities[entity].may_have_subscribers(attribute.into()) {
                self.unwatch(entity, attribute);
            }
        }
    }

    /// Oldest first, since the order in which records are freed decides future handles.
    fn remove_holdings(&mut self, entity: EntityIx) {
        let mut carriers = std::mem::take(&mut self.work.lists.carriers);
        carriers
            .extend(self.state.instances_on(entity).map(|(index, it)| (it.age, Carrier::Instance(index))));
        carriers.extend(self.state.added_to(entity).map(|(index, it)| (it.age, Carrier::Added(index))));
        carriers.sort_unstable();
        for (_, carrier) in carriers.drain(..) {
            match carrier {
                Carrier::Instance(index) => self.end_within_write(index, EndReason::Despawned),
                Carrier::Added(index) => self.uninstall_modifier(index),
            }
        }
        self.work.lists.carriers = carriers;
        self.state.promise_only_tags(entity);
    }
}
