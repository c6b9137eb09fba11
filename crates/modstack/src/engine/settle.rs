//! What follows every write at once: `while` conditions, pools and watches.
//!
//! Each reacts after all that it depends on, so none sees a value that exists only halfway through a write.

use std::cmp::Reverse;

use super::cycles::Point;
use super::write::Cause;
use super::{Engine, NO_DETAILS, no_room};
use crate::definitions::{PoolPolicy, Role};
use crate::dense::NONE;
use crate::error::Result;
use crate::rules::{Bounds, Recipe};
use crate::state::{Interest, Marks, Status};
use crate::store::pair;
use crate::{Event, Num};

/// What a pool's cell holds in place of a bucket while the pool waits to be fitted to its bounds.
const FOLLOWING: u32 = 0;
const STARTING_FULL: u32 = 1;
const STARTING: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reaction {
    rank: u32,
    /// Where the graph of names has a knot, the length of its longest chain of inputs, or 0 until that is known.
    depth: u32,
    /// Makes the order independent of how the change spread.
    tie: u64,
    subject: Reactor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reactor {
    Gate(u32),
    Tracked(u32),
    Pool(u32, u32),
    Watch(u32),
}

impl Engine<'_> {
    pub fn watch(&mut self, entity: u32, attribute: u32) -> Result<()> {
        let last = self.reader().value(entity, attribute);
        self.add_watch(entity, attribute, Interest::Watch { last, is_queued: false }).map(drop)
    }

    /// Returns the watch, which may have been there already.
    pub fn add_watch(&mut self, entity: u32, attribute: u32, watch: Interest) -> Result<u32> {
        if self.state.address(self.plan, entity, attribute).is_none() {
            return Err(self.lacks(attribute));
        }
        match self.state.readers.watch(entity, attribute) {
            Some(present) => Ok(present),
            None if self.state.readers.has_room(1) => {
                Ok(self.state.subscribe(entity, attribute, watch, entity, NONE))
            }
            None => Err(no_room(NO_DETAILS)),
        }
    }

    /// Has a pool that is queued to start follow on from these bounds instead.
    pub fn resume_pool(&mut self, address: u32, bounds: Bounds) {
        self.state.cells[address].bucket = FOLLOWING;
        self.state.cells[address + 1].set_bounds(bounds);
    }

    fn queue(&mut self, rank: u32, tie: u64, subject: Reactor) {
        self.work.reactions.push(Reverse(Reaction { rank, depth: 0, tie, subject }));
    }

    pub fn queue_gate(&mut self, index: u32) {
        let instance = &mut self.state.instances[index];
        if let Some(gate) = self.plan.effects[instance.effect].gate
            && !instance.status.contains(Status::GATE_QUEUED)
        {
            instance.status.insert(Status::GATE_QUEUED);
            let age = instance.age;
            self.queue(self.plan.graph.rank[gate], age, Reactor::Gate(index));
        }
    }

    /// Does nothing to a modifier that is not tracked.
    #[inline]
    pub(super) fn queue_tracked(&mut self, modifier: u32) {
        let record = &mut self.state.modifiers.records[modifier];
        if record.marks.contains(Marks::TRACKED) && !record.marks.contains(Marks::QUEUED) {
            record.marks.insert(Marks::QUEUED);
            let (age, attribute) = (record.age, self.state.modifiers.buckets[record.bucket].attribute);
            self.queue(self.plan.graph.rank[attribute], age, Reactor::Tracked(modifier));
        }
    }

    pub fn queue_pool(&mut self, entity: u32, pool: u32) {
        self.queue_pool_as(entity, pool, FOLLOWING);
    }

    /// Has a pool start at `amount` or else at its max, as soon as its bounds are known.
    pub fn queue_pool_start(&mut self, entity: u32, pool: u32, amount: Option<Num>) {
        let Some(address) = self.state.address(self.plan, entity, pool) else { return };
        let is_full = amount.is_none() && self.plan.defs.attributes[pool].max.is_some();
        self.store_amount(entity, pool, address, amount.unwrap_or_default());
        self.queue_pool_as(entity, pool, FOLLOWING);
        self.state.cells[address].bucket = if is_full { STARTING_FULL } else { STARTING };
    }

    fn queue_pool_as(&mut self, entity: u32, pool: u32, mark: u32) {
        if let Some(address) = self.state.address(self.plan, entity, pool)
            && self.state.cells[address].bucket == NONE
        {
            self.state.cells[address].bucket = mark;
            self.queue(self.plan.graph.rank[pool], pair(entity, pool), Reactor::Pool(entity, pool));
        }
    }

    pub fn queue_watch(&mut self, index: u32) {
        let reader = &mut self.state.readers[index];
        if let Interest::Watch { is_queued: is_queued @ false, .. } = &mut reader.interest {
            *is_queued = true;
            let tie = pair(reader.entity, reader.node);
            self.queue(u32::MAX, tie, Reactor::Watch(index));
        }
    }

    /// Ends a write.
    #[inline(always)]
    pub fn settle(&mut self) {
        self.settle_for(&Cause::NOBODY);
        self.announce_depletions(&Cause::NOBODY);
    }

    #[inline(always)]
    pub(super) fn settle_for(&mut self, cause: &Cause<'_>) {
        if !self.work.changes.is_empty() {
            self.spread();
        }
        if !self.work.reactions.is_empty() {
            self.react(cause);
        }
    }

    #[inline(never)]
    fn react(&mut self, cause: &Cause<'_>) {
        let depleted_directly = self.work.depleted.len();
        while let Some(Reverse(reaction)) = self.work.reactions.pop() {
            if let Some(depth) = self.unknown_depth(&reaction) {
                self.work.reactions.push(Reverse(Reaction { depth, ..reaction }));
                continue;
            }
            match reaction.subject {
                Reactor::Gate(instance) => self.review_gate(instance),
                Reactor::Tracked(modifier) => self.review_tracked(modifier),
                Reactor::Pool(entity, pool) => self.fit_pool(entity, pool, cause),
                Reactor::Watch(reader) => self.report_watch(reader),
            }
            self.spread();
        }
        self.work.search.forget();
        self.work.depleted[depleted_directly..].sort_unstable();
    }

    /// Finds the depth of a reaction whose rank does not settle its order.
    fn unknown_depth(&mut self, reaction: &Reaction) -> Option<u32> {
        let has_rival = self.work.reactions.peek().is_some_and(|Reverse(next)| next.rank == reaction.rank);
        let (node, point) = match reaction.subject {
            _ if reaction.depth != 0 || !has_rival => return None,
            Reactor::Gate(index) => {
                (self.plan.effects[self.state.instances[index].effect].gate?, Point::Gate(index))
            }
            Reactor::Pool(entity, pool) => (pool, Point::Node(entity, pool)),
            Reactor::Tracked(_) | Reactor::Watch(_) => return None,
        };
        self.plan.graph.cyclic[node].then(|| self.depth_of(point))
    }

    fn review_gate(&mut self, index: u32) {
        let instance = &mut self.state.instances[index];
        instance.status.remove(Status::GATE_QUEUED);
        if instance.age != 0
            && let Some(condition) = &self.plan.defs.effects[instance.effect].active_while
        {
            let is_active = self.holds_for(condition, index);
            self.set_active(index, is_active);
        }
    }

    fn fit_pool(&mut self, entity: u32, pool: u32, cause: &Cause<'_>) {
        let Some(address) = self.state.address(self.plan, entity, pool) else { return };
        let Role::Pool { policy, .. } = self.plan.defs.attributes[pool].role else { return };
        let (old, new) = (self.reader().settled_bounds(pool, address), self.reader().bounds(entity, pool));
        if let Recipe::Pool(None) = self.plan.cells[pool].recipe {
            self.state.cells[address + 1].set_bounds(new);
        }
        let amount = self.state.cells[address].base;
        match std::mem::replace(&mut self.state.cells[address].bucket, NONE) {
            STARTING_FULL => self.store_amount(entity, pool, address, new.fit(new.max)),
            STARTING => self.store_amount(entity, pool, address, new.fit(amount)),
            _ => {
                _ = self.set_amount(
                    entity,
                    pool,
                    address,
                    followed(policy, amount, old.max, new.max),
                    new,
                    cause,
                )
            }
        }
    }

    fn report_watch(&mut self, index: u32) {
        let reader = self.state.readers[index];
        let Interest::Watch { last: from, .. } = reader.interest else { return };
        if !self.state.entities.is_alive(reader.entity) {
            return;
        }
        let to = self.reader().value(reader.entity, reader.node);
        self.state.readers[index].interest = Interest::Watch { last: to, is_queued: false };
        if from != to {
            let (entity, attribute) = (self.state.entities.handle(reader.entity), self.plan.id(reader.node));
            self.emit(Event::ValueChanged { entity, attribute, before: from, after: to });
        }
    }
}

/// A pool's amount once its max has gone from `old` to `new`, before it is fitted to its bounds.
pub(crate) fn followed(policy: PoolPolicy, amount: Num, old: Num, new: Num) -> Num {
    match policy {
        _ if old == new => amount,
        PoolPolicy::Clamp => amount,
        PoolPolicy::KeepRatio => amount.mul_div(new, old).unwrap_or(new),
        PoolPolicy::KeepMissing => {
            Num::saturating_from_raw(i128::from(amount.raw()) + i128::from(new.raw()) - i128::from(old.raw()))
        }
    }
}
