//! Linking children to parents.

use super::cycles::{Proposal, ProposedLink};
use super::spread::Change;
use super::{Engine, no_room};
use crate::dense::NONE;
use crate::error::Result;
use crate::state::{GLOBAL, ancestors_by};
use crate::{Error, ErrorKind, Table};

impl Engine<'_> {
    pub fn link(&mut self, child: u32, relation: u16, parent: u32) -> Result<()> {
        if self.state.links.parent(child, relation) != parent {
            self.check_link(ProposedLink { child, relation, parent }, crate::limits::CHAIN)?;
            self.relink(child, relation, parent);
            self.settle();
        }
        Ok(())
    }

    pub fn check_link(&mut self, link: ProposedLink, longest_chain: usize) -> Result<()> {
        let ProposedLink { child, relation, parent } = link;
        if child == GLOBAL {
            return Err(Error::new(
                ErrorKind::Cycle,
                "`global` is above every entity and can have no parent",
            ));
        }
        if self.plan.defs.relations[relation.into()].inherit {
            if child == parent || self.state.ancestors(self.plan, parent).contains(&child) {
                let message = "linking by {} would make the entity its own ancestor";
                return Err(Error::named(
                    ErrorKind::Cycle,
                    message,
                    self.rules,
                    Table::Relations,
                    relation.into(),
                ));
            }
            let mut heirs = std::mem::take(&mut self.work.entities);
            self.work.search.list_heirs(self.plan, self.state, child, &mut heirs);
            let parent_of = |entity, by| link.parent_of(self.state, entity, by);
            let fits = heirs.drain(..).all(|heir| ancestors_by(self.plan, heir, parent_of).is_some());
            self.work.entities = heirs;
            if !fits {
                return Err(no_room("an entity would have more ancestors than `limits::ANCESTORS`"));
            }
        }
        self.check_proposal(&Proposal { link: Some(link), longest_chain, ..Proposal::NOTHING })
    }

    /// Gives a child a new parent, or `NONE`, as part of a write. It spreads the change.
    pub fn relink(&mut self, child: u32, relation: u16, parent: u32) {
        let former = self.state.links.parent(child, relation);
        if former == parent {
            return;
        }
        let plan = &self.plan.relations[relation.into()];
        self.move_parts(child, &plan.sums, former, parent);
        let alertness = self.state.entities[child].alertness;
        self.state.links.detach(child, relation, alertness);
        if parent != NONE {
            self.state.links.attach(child, relation, parent, alertness);
        }
        self.state.retrace(self.plan, child);
        self.touch(child);
        plan.child_nodes.iter().for_each(|&node| self.changed(child, node));
        for (parent, change) in [(former, -1), (parent, 1)].into_iter().filter(|&(parent, _)| parent != NONE)
        {
            let children = &mut self.state.entities[parent].children;
            *children = children.wrapping_add_signed(change);
            self.state.review_alertness(parent);
            if plan.children_node.is_some() || !plan.sums.is_empty() {
                self.touch(parent);
            }
            if let Some(node) = plan.children_node {
                self.changed(parent, node);
            }
            if self.plan.defs.relations[relation.into()].inherit && parent != GLOBAL {
                self.receive_from(child, parent);
            }
        }
        self.spread();
    }

    /// Moves the child's part of each sum as it stands. If the new link changes it, that spreads like any change.
    fn move_parts(&mut self, child: u32, sums: &[(u32, u32)], former: u32, parent: u32) {
        // All are read before any sum is adjusted, since one sum may be part of the child's share in another.
        let (plan, state) = (self.plan, &*self.state);
        let is_cached = |parent: u32, sum: u32| {
            let address = (parent != NONE).then(|| state.address(plan, parent, sum)).flatten();
            address.is_some_and(|address| state.cells[address].cached(state.cells.epochs[sum]).is_some())
        };
        let mut parts = std::mem::take(&mut self.work.parts);
        let is_needed = sums.iter().any(|&(_, sum)| is_cached(former, sum) || is_cached(parent, sum));
        parts.extend(
            sums.iter().map(|&(attribute, _)| is_needed.then(|| self.reader().value(child, attribute))),
        );
        for (part, &(_, sum)) in parts.drain(..).zip(sums) {
            for (parent, sign) in
                [(former, -1), (parent, 1)].into_iter().filter(|&(parent, _)| parent != NONE)
            {
                self.adjust_sum(parent, sum, part.map(|part| sign * i128::from(part.raw())), NONE);
            }
        }
        self.work.parts = parts;
    }

    /// Notes that what `child` inherits through `parent` has come or gone.
    fn receive_from(&mut self, child: u32, parent: u32) {
        let (state, changes) = (&*self.state, &mut self.work.changes);
        let mut receive = |ancestor: u32| {
            let buckets = state.modifiers.buckets_from(state.entities[ancestor].buckets);
            changes.extend(buckets.map(|(_, bucket)| Change::Received(child, bucket.attribute)));
        };
        receive(parent);
        state.for_each_ancestor(self.plan, parent, receive);
    }
}
