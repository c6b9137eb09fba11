//! The search for cycles in state that is put back from a save.

use super::{Holding, Point, Proposal, Proposed, Search};
use crate::engine::Engine;
use crate::error::Result;
use crate::index::*;
use crate::rules::Plan;
use crate::state::State;
use crate::{Error, ErrorKind};

impl Engine<'_> {
    /// Whether an instance that is about to be installed from a save closes a cycle.
    pub fn check_restored(
        &mut self,
        effect: EffectIx,
        holder: EntityIx,
        source: Option<EntityIx>,
    ) -> Result<()> {
        let coming = [Holding { effect, holder, source }];
        let count = usize::from(self.plan.effects[effect].may_cycle);
        self.check_proposal(&Proposal {
            coming: &coming[..count],
            longest_chain: usize::MAX,
            ..Proposal::NOTHING
        })
    }

    /// Lets every proposal pass until [`catch_up_on_cycles`](Self::catch_up_on_cycles), since a search for each
    /// record would walk a chain once for each of its links. No value may be read meanwhile.
    pub fn put_off_cycle_checks(&mut self) {
        self.work.search.is_put_off = self.plan.may_cycle;
    }

    /// Searches the whole world once, if checks were put off. After an error it is fit only to be dropped.
    pub fn catch_up_on_cycles(&mut self) -> Result<()> {
        if std::mem::take(&mut self.work.search.is_put_off)
            && self.work.search.finds_cycle(self.plan, self.state)
        {
            return Err(Error::new(ErrorKind::Cycle, "a stored value would depend on itself"));
        }
        Ok(())
    }
}

impl Search {
    /// Whether any value depends on itself. A cycle needs an instance or a link, so only those are started from.
    pub fn finds_cycle(&mut self, plan: &Plan, state: &State) -> bool {
        let world = Proposed { plan, state, proposal: &Proposal::NOTHING };
        let mut finds_cycle = false;
        let mut search_from = |point| {
            if !finds_cycle && world.node(point).is_some_and(|node| plan.graph.cyclic[node]) {
                self.pending.push((point, false));
                finds_cycle = self.run(&world, usize::MAX).is_err();
            }
        };
        for (index, instance) in state.instances.all().filter(|(_, it)| plan.effects[it.effect].may_cycle) {
            let holding =
                Holding { effect: instance.effect, holder: instance.target, source: instance.source };
            search_from(Point::Gate(index));
            for lasting in &plan.effects[instance.effect].lasting {
                holding.visit_inputs(&lasting.inputs, holding.holder, &mut search_from);
            }
        }
        for child in state.entities.living() {
            for relation in
                plan.defs.relations.indices().filter(|&by| state.links.parent(child, by).is_some())
            {
                world.visit_linked(child, relation, &mut search_from);
            }
        }
        self.forget();
        finds_cycle
    }
}
