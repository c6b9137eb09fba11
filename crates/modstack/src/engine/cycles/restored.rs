//! The search for cycles in state that is put back from a save.

use super::{Holding, Imagined, Point, Proposal};
use crate::engine::Engine;
use crate::error::Result;
use crate::{Error, ErrorKind};

impl Engine<'_> {
    /// Whether an instance that is about to be installed from a save closes a cycle.
    pub fn check_restored(&mut self, effect: u32, holder: u32, source: u32) -> Result<()> {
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
        self.work.search.is_put_off = self.plan.has_knots;
    }

    /// Searches the whole world once, if checks were put off. After an error it is fit only to be dropped.
    pub fn catch_up_on_cycles(&mut self) -> Result<()> {
        let (plan, state, search) = (self.plan, &*self.state, &mut self.work.search);
        if !std::mem::take(&mut search.is_put_off) {
            return Ok(());
        }
        let world = Imagined { plan, state, proposal: &Proposal::NOTHING };
        let knotted: Vec<_> =
            (0..plan.graph.cyclic.count()).filter(|&node| plan.graph.cyclic[node]).collect();
        let outcome = state.entities.indices().try_for_each(|entity| {
            search.pending.extend(knotted.iter().map(|&node| (Point::Node(entity, node), false)));
            search.run(&world, usize::MAX)
        });
        search.forget();
        outcome.map_err(|_| Error::new(ErrorKind::Cycle, "a stored value would depend on itself"))
    }
}
