//! Linking children to parents.

use super::cycles::{Proposal, ProposedLink};
use super::invalidate::Change;
use super::{Engine, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::ancestors_by;
use crate::{Error, ErrorKind};

pub(super) const TOO_MANY_ANCESTORS: &str = "an entity would have more ancestors than `limits::ANCESTORS`";

impl Engine<'_> {
    pub fn link(&mut self, child: EntityIx, relation: RelationIx, parent: EntityIx) -> Result<()> {
        if self.state.links.parent(child, relation) != Some(parent) {
            self.check_link(ProposedLink { child, relation, parent }, crate::limits::CHAIN)?;
            self.relink(child, relation, Some(parent));
            self.settle();
        }
        Ok(())
    }

    pub fn check_link(&mut self, link: ProposedLink, longest_chain: usize) -> Result<()> {
        let ProposedLink { child, relation, parent } = link;
        if child == EntityIx::GLOBAL {
            return Err(Error::new(
                ErrorKind::Cycle,
                "`global` is above every entity and can have no parent",
            ));
        }
        if self.plan.defs.relations[relation].inherit {
            if child == parent || self.state.ancestors(self.plan, parent).contains(&child) {
                let message = "linking by {} would make the entity its own ancestor";
                return Err(self.refusal(ErrorKind::Cycle, message, relation));
            }
            let mut heirs = std::mem::take(&mut self.work.lists.entities);
            self.work.search.list_heirs(self.plan, self.state, child, &mut heirs);
            let parent_of = |entity, by| link.parent_of(self.state, entity, by);
            let fits = heirs.drain(..).all(|heir| ancestors_by(self.plan, heir, parent_of).is_some());
            self.work.lists.entities = heirs;
            if !fits {
                return Err(no_room(TOO_MANY_ANCESTORS));
            }
        }
        self.check_proposal(&Proposal { link: Some(link), longest_chain, ..Proposal::NOTHING })
    }

    /// Gives a child a new parent, or none, as part of a write. It spreads the change.
    pub fn relink(&mut self, child: EntityIx, relation: RelationIx, parent: Option<EntityIx>) {
        let former = self.state.links.parent(child, relation);
        if former == parent {
            return;
        }
        let plan = &self.plan.relations[relation];
        self.move_shares(child, &plan.sums, [former, parent]);
        self.state.set_parent(self.plan, child, relation, parent);
        self.touch(child);
        plan.child_nodes.iter().for_each(|&node| self.changed(child, node));
        for parent in former.into_iter().chain(parent) {
            if plan.children_node.is_some() || !plan.sums.is_empty() {
                self.touch(parent);
            }
            if let Some(node) = plan.children_node {
                self.changed(parent, node);
            }
            if self.plan.defs.relations[relation].inherit && parent != EntityIx::GLOBAL {
                self.receive_from(child, parent);
            }
        }
        self.spread();
    }

    /// Moves the child's share of each sum as it stands. If the new link changes it, that spreads like any change.
    fn move_shares(&mut self, child: EntityIx, sums: &[(AttributeIx, Node)], parents: [Option<EntityIx>; 2]) {
        // All are read before any sum is adjusted, since one sum may be part of the child's share in another.
        let state = &*self.state;
        let is_cached =
            |parent: EntityIx, sum| state.cells.cached(state.entities.location(parent), sum).is_some();
        let is_needed =
            sums.iter().any(|&(_, sum)| parents.into_iter().flatten().any(|it| is_cached(it, sum)));
        let mut shares = std::mem::take(&mut self.work.lists.shares);
        shares.extend(
            sums.iter().map(|&(attribute, _)| is_needed.then(|| self.evaluator().value(child, attribute))),
        );
        for (share, &(_, sum)) in shares.drain(..).zip(sums) {
            for (parent, sign) in parents.into_iter().zip([-1, 1]).filter_map(|(it, sign)| Some((it?, sign)))
            {
                self.adjust_sum(parent, sum, share.map(|share| sign * i128::from(share.raw())), None);
            }
        }
        self.work.lists.shares = shares;
    }

    /// Notes that what `child` inherits through `parent` has come or gone.
    fn receive_from(&mut self, child: EntityIx, parent: EntityIx) {
        let (plan, state, changes) = (self.plan, &*self.state, &mut self.work.changes);
        let mut receive = |ancestor: EntityIx| {
            changes.extend(
                state.modified_attributes(plan, ancestor).map(|attribute| Change::Received(child, attribute)),
            );
        };
        receive(parent);
        state.for_each_ancestor(plan, parent, receive);
    }
}
