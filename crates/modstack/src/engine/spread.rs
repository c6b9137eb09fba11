//! Tells all that depends on a change: caches are marked, and what must react is queued.

use super::Engine;
use super::work::{Visited, buffer};
use crate::Num;
use crate::dense::{Dense, NONE};
use crate::rules::Plan;
use crate::rules::graph::Node;
use crate::state::{Alertness, DIRTY, GLOBAL, Interest, MENDING, Marks, SEVERAL, Sizes};

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    /// A node of an entity has changed, or may have.
    Node(u32, Node),
    /// The modifiers of an attribute that an entity passes down have changed.
    Passed(u32, u32),
    /// Those that it receives have.
    Received(u32, u32),
}

/// The inherited changes of one write.
#[derive(Debug)]
pub(super) struct Wave {
    /// The epoch that the nodes reached have moved to, or 0 before the first.
    epoch: u32,
    /// The least alert children that have to be visited, if any do.
    least: Option<Alertness>,
    /// Nodes to reach, and whether the way to them led through a sum.
    pending: Vec<(Node, bool)>,
    reached_through_sum: Dense<bool>,
    through_sum: Vec<Node>,
    /// The entities with several parents that have passed an attribute's change on.
    passed: Visited<(u32, u32), ()>,
    /// A fixed world has room in `passed` for one attribute's descent.
    most_passed: usize,
}

impl Wave {
    pub fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let edges = plan.nodes.iter().map(|node| node.lazy.len() as u64).sum::<u64>();
        let has_diamonds = plan.inheriting.len() > 1;
        Self {
            epoch: 0,
            least: None,
            pending: buffer(sizes.derive(|_| 2 * edges + 1)),
            reached_through_sum: Dense::filled(false, plan.nodes.count()),
            through_sum: buffer(sizes.derive(|_| plan.nodes.len() as u64)),
            passed: Visited::new(sizes.derive(|all| if has_diamonds { all.entities } else { 0 })),
            most_passed: sizes.entities.map_or(usize::MAX, |entities| entities as usize),
        }
    }

    /// Whether `entity` has yet to pass this attribute's change on. Passing one on twice only wastes time.
    fn is_first_pass(&mut self, entity: u32, attribute: u32) -> bool {
        if self.passed.count() == self.most_passed {
            self.passed.clear();
        }
        self.passed.insert((entity, attribute), ())
    }
}

impl Wave {
    /// Makes ready for the next write. Returns this one's epoch.
    pub fn end(&mut self) -> u32 {
        self.least = None;
        self.passed.clear();
        self.through_sum.drain(..).for_each(|node| self.reached_through_sum[node] = false);
        std::mem::take(&mut self.epoch)
    }
}

impl Engine<'_> {
    /// Marks a cached value as out of date.
    #[inline(always)]
    pub(super) fn soil(&mut self, entity: u32, cell: u32) {
        if let Some(address) = self.state.address(self.plan, entity, cell)
            && self.mark(entity, cell, address)
        {
            self.changed(entity, cell);
        }
    }

    /// The same for an attribute that a write has changed, which may be recomputed at once instead.
    #[inline(always)]
    pub(super) fn renew(&mut self, entity: u32, attribute: u32) {
        if self.state.ripple(entity, &self.plan.nodes[attribute].ripple).is_none() {
            self.soil_apart(entity, attribute);
        }
    }

    #[inline(never)]
    fn soil_apart(&mut self, entity: u32, cell: u32) {
        self.soil(entity, cell);
    }

    /// Returns whether those who depend on the cell have yet to be told.
    #[inline(always)]
    fn mark(&mut self, entity: u32, cell: u32, address: u32) -> bool {
        let stamp = std::mem::replace(self.state.cells[address].stamp(), DIRTY);
        if stamp <= MENDING {
            return false;
        }
        if !self.plan.nodes[cell].sums.is_empty() {
            let old =
                (stamp == self.state.cells.epochs[cell]).then(|| self.state.cells[address].last_value());
            self.part_changed(entity, cell, old);
        }
        true
    }

    #[inline(always)]
    pub fn changed(&mut self, entity: u32, node: Node) {
        let plan = &self.plan.nodes[node];
        if plan.reaches_far || !plan.cells.is_empty() || self.state.entities[entity].readers > 0 {
            self.work.changes.push(Change::Node(entity, node));
        }
    }

    /// A modifier that `entity` holds has come, gone or changed.
    #[inline(always)]
    pub(super) fn modifier_changed(&mut self, entity: u32, attribute: u32, marks: Marks) {
        self.renew(entity, attribute);
        if (self.state.entities[entity].children > 0 || entity == GLOBAL) && !marks.contains(Marks::LOCAL) {
            self.work.changes.push(Change::Passed(entity, attribute));
        }
    }

    #[inline(never)]
    pub fn spread(&mut self) {
        while let Some(change) = self.work.changes.pop() {
            match change {
                Change::Node(entity, node) => self.tell_dependents(entity, node),
                Change::Passed(entity, attribute) => self.pass_down(entity, attribute),
                Change::Received(entity, attribute) => {
                    self.soil(entity, attribute);
                    self.pass_down(entity, attribute);
                }
            }
        }
        if self.work.wave.epoch != 0 || !self.work.mends.is_empty() {
            self.end_wave();
        }
    }

    #[inline(always)]
    fn tell_dependents(&mut self, entity: u32, node: Node) {
        let plan = &self.plan.nodes[node];
        for &cell in &plan.cells {
            self.soil(entity, cell);
        }
        if plan.reaches_far {
            self.tell_pools_and_children(entity, node);
        }
        if self.state.entities[entity].readers > 0 {
            self.tell_readers(entity, node);
        }
    }

    #[inline(never)]
    fn tell_pools_and_children(&mut self, entity: u32, node: Node) {
        let plan = &self.plan.nodes[node];
        plan.pools.iter().for_each(|&pool| self.queue_pool(entity, pool));
        if self.state.entities[entity].children == 0 && entity != GLOBAL {
            return;
        }
        for &(relation, via) in &plan.vias {
            if entity == GLOBAL && relation == self.plan.graph.global_relation {
                self.work.changes.push(Change::Node(GLOBAL, via));
            }
            if self.state.links.child_count(entity, relation) > 0
                && let Some(least) = self.move_epochs(via)
            {
                let children = self.state.links.children(entity, relation, least);
                self.work.changes.extend(children.map(|child| Change::Node(child, via)));
            }
        }
    }

    #[inline(never)]
    pub(super) fn tell_readers(&mut self, entity: u32, node: Node) {
        let mut index = self.state.readers.first(entity, node);
        while index != NONE {
            let reader = self.state.readers[index];
            match reader.interest {
                Interest::Modifier(modifier) => {
                    let record = self.state.modifiers.records[modifier];
                    if !record.marks.contains(Marks::INHIBITED) {
                        let bucket = &self.state.modifiers.buckets[record.bucket];
                        self.modifier_changed(bucket.entity, bucket.attribute, record.marks);
                    }
                }
                Interest::Tracked(modifier) => self.queue_tracked(modifier),
                Interest::Gate(instance) => self.queue_gate(instance),
                Interest::Chore(instance) => self.queue_chore(instance),
                Interest::Watch { .. } => self.queue_watch(index),
            }
            index = reader.links.next;
        }
    }

    #[inline(never)]
    fn pass_down(&mut self, entity: u32, attribute: u32) {
        let relations = match entity {
            GLOBAL => std::slice::from_ref(&self.plan.graph.global_relation),
            _ if self.state.entities[entity].children == 0 => return,
            _ => &self.plan.inheriting,
        };
        let Some(least) = self.move_epochs(attribute) else { return };
        if self.state.entities.places[entity].lineage == SEVERAL
            && !self.work.wave.is_first_pass(entity, attribute)
        {
            return;
        }
        for &relation in relations {
            let children = self.state.links.children(entity, relation, least);
            self.work.changes.extend(children.map(|child| Change::Received(child, attribute)));
        }
    }

    /// Outdates `start` and all that follows it, on every entity. Returns which children have to be visited.
    fn move_epochs(&mut self, start: Node) -> Option<Alertness> {
        let (wave, cells) = (&mut self.work.wave, &mut self.state.cells);
        if wave.epoch == 0 {
            wave.epoch = cells.next_epoch();
        }
        wave.pending.push((start, false));
        while let Some((node, through_sum)) = wave.pending.pop() {
            let plan = &self.plan.nodes[node];
            let through_sum = through_sum || plan.is_sum;
            let mut is_new = std::mem::replace(&mut cells.epochs[node], wave.epoch) != wave.epoch;
            if through_sum && !std::mem::replace(&mut wave.reached_through_sum[node], true) {
                wave.through_sum.push(node);
                is_new = true;
            }
            if !is_new {
                continue;
            }
            let reacts = match (plan.pools.is_empty(), self.state.readers.observers[node]) {
                (true, 0) => None,
                _ if through_sum => Some(Alertness::Quiet),
                (true, _) => Some(Alertness::Observed),
                (false, _) => Some(Alertness::Pools),
            };
            wave.least = wave.least.into_iter().chain(reacts).min();
            wave.pending.extend(plan.lazy.iter().map(|&next| (next, through_sum)));
        }
        wave.least
    }

    /// A child's part in its parents' sums is about to differ from `old`.
    #[inline(never)]
    pub(super) fn part_changed(&mut self, child: u32, attribute: u32, old: Option<Num>) {
        for &(relation, sum) in &self.plan.nodes[attribute].sums {
            let parent = self.state.links.parent(child, relation);
            if parent != NONE {
                self.adjust_sum(parent, sum, old.map(|old| -i128::from(old.raw())), child);
            }
        }
    }

    /// Moves a cached sum by `delta` now, and by the value of `child` (unless `NONE`) once the write has spread.
    /// With no `delta`, or no exact total to start from, the sum is left to be added up again.
    pub(super) fn adjust_sum(&mut self, parent: u32, sum: u32, delta: Option<i128>, child: u32) {
        let Some(address) = self.state.address(self.plan, parent, sum) else { return };
        let epoch = self.state.cells.epochs[sum];
        let cell = &mut self.state.cells[address];
        let exact = cell.cached(epoch).filter(|&total| Num::MIN < total && total < Num::MAX);
        let is_mending = *cell.stamp() == MENDING;
        let total = if is_mending { Some(cell.base) } else { exact };
        let Some(total) = total.zip(delta).and_then(|(total, delta)| exact_sum(total, delta)) else {
            return self.soil(parent, sum);
        };
        *cell.stamp() = MENDING;
        cell.base = total;
        cell.bucket = if is_mending { cell.bucket + 1 } else { 1 };
        self.work.mends.push((parent, sum, child));
        if !is_mending {
            self.work.changes.push(Change::Node(parent, sum));
        }
    }

    fn end_wave(&mut self) {
        let epoch = self.work.wave.end();
        for position in 0..self.work.mends.len() {
            let (parent, sum, child) = self.work.mends[position];
            self.mend(parent, sum, child, epoch);
        }
        self.work.mends.clear();
    }

    fn mend(&mut self, parent: u32, sum: u32, child: u32, wave_epoch: u32) {
        let Some(address) = self.state.address(self.plan, parent, sum) else { return };
        let crate::rules::Recipe::Sum { attribute, .. } = self.plan.cells[sum].recipe else { return };
        let epoch = self.state.cells.epochs[sum];
        if *self.state.cells[address].stamp() != MENDING {
            return;
        }
        // An inherited change may have moved the other children too.
        let part = (epoch != wave_epoch)
            .then(|| if child == NONE { Num::ZERO } else { self.reader().value(child, attribute) });
        let cell = &mut self.state.cells[address];
        match part.and_then(|part| exact_sum(cell.base, part.raw().into())) {
            None => *cell.stamp() = DIRTY,
            Some(total) if cell.bucket == 1 => cell.store(total, epoch),
            Some(total) => (cell.base, cell.bucket) = (total, cell.bucket - 1),
        }
    }
}

fn exact_sum(total: Num, delta: i128) -> Option<Num> {
    (i128::from(total.raw()) + delta).try_into().ok().map(Num::from_raw)
}
