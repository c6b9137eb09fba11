//! What follows every write at once: `while` conditions, pools and watches.
//!
//! Each reacts after all that it depends on, so none sees a value that exists only halfway through a write.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Engine;
use super::cycles::Point;
use super::work::buffer;
use super::write::Cause;
use crate::index::*;
use crate::state::{Marks, ModifierRef, Sizes, Status, TermOwner};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Reaction {
    rank: u32,
    /// Within a cyclic component, the length of its longest chain of inputs, or 0 until that is known.
    depth: u32,
    /// Makes the order independent of how the change spread.
    tie: u64,
    reactor: Reactor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reactor {
    Gate(InstanceIx),
    Tracked(TermIx),
    Pool(EntityIx, AttributeIx),
}

/// What has yet to hear of the present write.
#[derive(Debug)]
pub(super) struct Reactions {
    queue: BinaryHeap<Reverse<Reaction>>,
    /// These come last, since they change nothing.
    pub watches: Vec<(EntityIx, Node, SubscriptionIx)>,
    /// Pools that have run out.
    pub depleted: Vec<(EntityIx, AttributeIx)>,
    /// How many of those belong to an earlier write, which will announce them.
    pub held_back: usize,
}

impl Reactions {
    pub fn new(sizes: &Sizes, pools: u64) -> Self {
        Self {
            queue: buffer(sizes.derive(|all| all.entities * pools + all.instances + all.modifiers)).into(),
            watches: buffer(sizes.details),
            depleted: buffer(sizes.derive(|all| (all.entities + 1) * pools)),
            held_back: 0,
        }
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.watches.clear();
        self.depleted.clear();
        self.held_back = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.watches.is_empty() && self.depleted.is_empty()
    }
}

impl Engine<'_> {
    /// Has `reactor` act in the turn of `node`.
    #[inline]
    pub(super) fn queue_reaction(&mut self, node: Node, tie: u64, reactor: Reactor) {
        let rank = self.plan.graph.rank[node];
        self.work.reactions.queue.push(Reverse(Reaction { rank, depth: 0, tie, reactor }));
    }

    #[inline(always)]
    pub fn queue_gate(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        if let Some(gate) = self.plan.effects[instance.effect].gate
            && !instance.status.contains(Status::GATE_QUEUED)
        {
            self.queue_reaction(gate, instance.age, Reactor::Gate(index));
            self.state.instances[index].status.insert(Status::GATE_QUEUED);
        }
    }

    pub(super) fn queue_tracked(&mut self, term: TermIx) {
        let record = self.state.modifiers.term(term);
        if let TermOwner::Modifier(ModifierRef::OfEffect(instance, _)) = record.owner
            && !record.marks.contains(Marks::QUEUED)
        {
            self.queue_reaction(
                record.attribute.into(),
                self.state.instances[instance].age,
                Reactor::Tracked(term),
            );
            self.state.modifiers.mark(term, Marks::QUEUED, true);
        }
    }

    /// Ends a write.
    #[inline(always)]
    pub fn settle(&mut self) {
        self.follow_changes(&Cause::NOBODY);
        self.announce_depletions(&Cause::NOBODY);
    }

    /// Ends the write of a load, but holds back its depletions, and those of further writes, until
    /// [`announce_held_back`](Self::announce_held_back). Arriving is not running out, so the pools of an `arrival`
    /// announce nothing.
    pub fn settle_load(&mut self, arrival: Option<EntityIx>) {
        self.follow_changes(&Cause::NOBODY);
        self.work.reactions.depleted.retain(|&(entity, _)| Some(entity) != arrival);
        self.work.reactions.held_back = usize::MAX;
    }

    pub fn announce_held_back(&mut self) {
        self.work.reactions.held_back = 0;
        self.announce_depletions(&Cause::NOBODY);
    }

    /// Brings the world up to date with the changes so far. Depletions have yet to be announced.
    #[inline(always)]
    pub(super) fn follow_changes(&mut self, cause: &Cause<'_>) {
        if !self.work.changes.is_empty() {
            self.spread();
        }
        if !self.work.reactions.queue.is_empty() {
            self.react(cause);
        }
        if !self.work.reactions.watches.is_empty() {
            self.report_watches();
        }
    }

    #[inline(never)]
    fn react(&mut self, cause: &Cause<'_>) {
        let depleted_directly = self.work.reactions.depleted.len();
        while let Some(Reverse(reaction)) = self.work.reactions.queue.pop() {
            if let Some(depth) = self.unknown_depth(&reaction) {
                self.work.reactions.queue.push(Reverse(Reaction { depth, ..reaction }));
                continue;
            }
            match reaction.reactor {
                Reactor::Gate(instance) => self.review_gate(instance),
                Reactor::Tracked(term) => self.review_tracked(term),
                Reactor::Pool(entity, pool) => self.fit_pool(entity, pool, cause),
            }
            if !self.work.changes.is_empty() {
                self.spread();
            }
        }
        self.work.search.forget();
        self.work.reactions.depleted[depleted_directly..].sort_unstable();
    }

    /// Finds the depth of a reaction whose rank does not settle its order.
    #[inline(always)]
    fn unknown_depth(&mut self, reaction: &Reaction) -> Option<u32> {
        let has_rival =
            self.work.reactions.queue.peek().is_some_and(|Reverse(next)| next.rank == reaction.rank);
        let (node, point) = match reaction.reactor {
            _ if reaction.depth != 0 || !has_rival => return None,
            Reactor::Gate(index) => {
                (self.plan.effects[self.state.instances[index].effect].gate?, Point::Gate(index))
            }
            Reactor::Pool(entity, pool) => (pool.into(), Point::Node(entity, pool.into())),
            Reactor::Tracked(_) => return None,
        };
        self.plan.graph.cyclic[node].then(|| self.depth_of(point))
    }
}
