//! Tells all that depends on a change: caches are marked, and what must react is queued.

use super::Engine;
use crate::index::*;
use crate::state::{Stamp, Subscriber};

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    /// A node of an entity has changed, or may have.
    Node(EntityIx, Node),
    /// The modifiers of an attribute that an entity passes down have changed.
    Passed(EntityIx, AttributeIx),
    /// Those that it receives have.
    Received(EntityIx, AttributeIx),
    /// Something that every entity reads on `global` has, and this one has to be told.
    SeenOnGlobal(EntityIx, Node),
}

impl Engine<'_> {
    /// Marks a cached value as out of date.
    #[inline(always)]
    pub(super) fn invalidate(&mut self, entity: EntityIx, cell: Node) {
        if let Some(address) = self.state.address(entity, cell) {
            self.invalidate_at(entity, cell, address);
        }
    }

    #[inline(always)]
    pub(super) fn invalidate_at(&mut self, entity: EntityIx, cell: Node, address: Address) {
        if self.mark(entity, cell, address, true) {
            self.changed(entity, cell);
        }
    }

    /// Returns whether those who depend on the cell have yet to be told.
    #[inline(always)]
    fn mark(&mut self, entity: EntityIx, cell: Node, address: Address, may_be_summed: bool) -> bool {
        let stamp = self.state.cells[address].restamp(Stamp::DIRTY);
        if stamp.has_told_dependents() {
            return false;
        }
        if may_be_summed && !self.plan.nodes[cell].sums.is_empty() {
            self.share_changed(entity, cell, stamp.epoch().map(|_| self.state.cells[address].value()));
        }
        true
    }

    /// Has those who depend on a node told before the write ends.
    #[inline(always)]
    pub fn changed(&mut self, entity: EntityIx, node: Node) {
        if self.plan.nodes[node].has_dependents || self.state.entities[entity].may_have_subscribers(node) {
            self.work.changes.push(Change::Node(entity, node));
        }
    }

    /// A modifier that `holder` has has come, gone or changed.
    #[inline(always)]
    pub(super) fn modifier_changed(&mut self, holder: EntityIx, attribute: AttributeIx, is_inherited: bool) {
        self.modifier_changed_at(holder, attribute, self.state.address(holder, attribute), is_inherited);
    }

    #[inline(always)]
    pub(super) fn modifier_changed_at(
        &mut self,
        holder: EntityIx,
        attribute: AttributeIx,
        address: Option<Address>,
        is_inherited: bool,
    ) {
        if let Some(address) = address {
            self.invalidate_at(holder, attribute.into(), address);
        }
        if is_inherited && (self.state.entities[holder].has_children() || holder == EntityIx::GLOBAL) {
            self.work.changes.push(Change::Passed(holder, attribute));
        }
    }

    /// Carries the changes so far to all that depends on them. No value may be read before that.
    #[inline(never)]
    pub fn spread(&mut self) {
        while let Some(change) = self.work.changes.pop() {
            match change {
                Change::Node(entity, node) => self.tell_dependents(entity, node),
                Change::Passed(entity, attribute) => self.pass_down(entity, attribute),
                Change::Received(entity, attribute) => self.receive(entity, attribute),
                Change::SeenOnGlobal(entity, via) => self.see_on_global(entity, via),
            }
        }
        if self.work.wave.has_begun() {
            self.work.wave.end();
        }
        if !self.work.sum_updates.is_empty() {
            self.mend_sums();
        }
    }

    #[inline(always)]
    fn tell_dependents(&mut self, entity: EntityIx, first: Node) {
        let (location, record) = (*self.state.entities.location(entity), self.state.entities[entity]);
        // The first of the cells that each node marks is taken up here, which spares it the queue.
        let mut node = first;
        loop {
            let plan = &self.plan.nodes[node];
            if plan.reaches_past_cells {
                self.tell_pools_and_children(entity, node);
            }
            if record.may_have_subscribers(node) {
                self.tell_subscribers(entity, node);
            }
            let Some((&next, others)) = plan.cells.split_first() else { return };
            if !others.is_empty() {
                self.invalidate_each(entity, others);
            }
            match self.state.cells.address(&location, next) {
                Some(address) if self.mark(entity, next, address, plan.reaches_sums) => node = next,
                _ => return,
            }
        }
    }

    #[inline(never)]
    fn invalidate_each(&mut self, entity: EntityIx, cells: &[Node]) {
        cells.iter().for_each(|&cell| self.invalidate(entity, cell));
    }

    #[inline(never)]
    fn tell_pools_and_children(&mut self, entity: EntityIx, node: Node) {
        let plan = &self.plan.nodes[node];
        for &pool in &plan.pools {
            self.queue_pool(entity, pool);
        }
        if !plan.vias.is_empty() && (self.state.entities[entity].has_children() || entity == EntityIx::GLOBAL)
        {
            self.tell_children(entity, node);
        }
    }

    #[inline(never)]
    pub(super) fn tell_subscribers(&mut self, entity: EntityIx, node: Node) {
        let mut next = self.state.subscriptions.first(entity, node);
        while let Some(index) = next {
            let subscription = &self.state.subscriptions[index];
            next = subscription.next();
            match subscription.subscriber {
                Subscriber::Term(term) => self.term_input_changed(term),
                Subscriber::Gate(instance) => self.queue_gate(instance),
                Subscriber::Review(instance) => self.queue_review(instance),
                Subscriber::Watch { .. } => self.queue_watch(index),
            }
        }
    }
}
