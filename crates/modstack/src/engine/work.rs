//! The buffers that commands work in. Between commands all but the events and the journal are empty.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::Hash;

use super::Journal;
use super::cycles::Search;
use super::held::Held;
use super::settle::Reaction;
use super::spread::{Change, Wave};
use super::steps::{Chain, FollowUp};
use crate::event::Events;
use crate::extensions::Output;
use crate::formula::{Execution, ExecutionBody, Statement};
use crate::read::ScopedTerm;
use crate::rules::Plan;
use crate::state::{Carrier, Sizes};
use crate::store::{FastMap, Limit, fast_map};
use crate::{Num, limits};

#[derive(Debug)]
pub(crate) struct Work {
    pub events: Events,
    pub journal: Journal,
    pub is_tracing: bool,
    pub timers_fired: u64,

    pub(super) changes: Vec<Change>,
    pub(super) wave: Wave,
    /// Sums being mended: the parent, the cell, and a child to add or `NONE`.
    pub(super) mends: Vec<(u32, u32, u32)>,
    /// A child's share of each sum over the relation that is changing.
    pub(super) parts: Vec<Option<Num>>,
    pub(super) reactions: BinaryHeap<Reverse<Reaction>>,
    /// Entity and pool.
    pub(super) depleted: Vec<(u32, u32)>,
    pub(super) search: Search,

    /// Instances that may have something to do after the step, by age.
    pub(super) chores: BinaryHeap<Reverse<(u64, u32)>>,
    pub(super) executed_on_resume: Vec<u32>,
    pub(super) follow_ups: VecDeque<FollowUp>,
    pub(super) follow_up_limit: usize,
    pub(super) chain: Chain,
    /// How many follow-ups descend from each one of depth 1.
    pub(super) descendants: Vec<u32>,
    pub(super) has_cut_chain: bool,

    pub(super) outputs: Vec<Output>,
    pub(super) scoped: Vec<ScopedTerm>,
    pub(super) locals: Vec<Num>,
    /// Pools, each with an amount that it moved by or that is to be paid from it.
    pub(super) moved: Vec<(u32, Num)>,
    pub costs: Vec<(u32, Num)>,
    /// Priority, age and instance.
    pub(super) absorbers: Vec<(Reverse<i32>, u64, u32)>,
    /// With their ages.
    pub(super) doomed: Vec<(u64, Carrier)>,
    pub coming: Vec<Held>,
    pub(super) entities: Vec<u32>,
}

pub(super) fn buffer<T>(limit: Limit) -> Vec<T> {
    Vec::with_capacity(limit.unwrap_or(0) as usize)
}

impl Work {
    /// Whether no trace or journal has to hear of writes.
    #[inline(always)]
    pub fn is_silent(&self) -> bool {
        !self.is_tracing && !self.journal.is_kept
    }

    pub fn new(plan: &Plan, sizes: &Sizes, events: Events, journal: Journal, is_tracing: bool) -> Self {
        let defs = &plan.defs;
        let pools = plan.layouts.of(crate::dense::NONE).pools.len() as u64;
        let sums = plan.relations.iter().map(|relation| relation.sums.len() as u64).sum::<u64>();
        let few = |count: usize| sizes.derive(|_| count as u64);
        Self {
            events,
            journal,
            is_tracing,
            timers_fired: 0,
            changes: buffer(sizes.derive(|all| {
                all.entities * (all.row + 4) + all.details + 2 * all.modifiers + 2 * plan.nodes.len() as u64
            })),
            wave: Wave::new(plan, sizes),
            mends: buffer(sizes.derive(|all| 3 * all.entities * sums)),
            parts: buffer(few(sums as usize)),
            reactions: buffer(
                sizes.derive(|all| all.entities * pools + all.instances + all.modifiers + all.details),
            )
            .into(),
            depleted: buffer(sizes.derive(|all| (all.entities + 1) * pools)),
            search: Search::new(plan, sizes),
            chores: buffer(sizes.derive(|all| 2 * all.instances)).into(),
            executed_on_resume: buffer(sizes.instances),
            follow_ups: buffer(sizes.follow_ups).into(),
            follow_up_limit: sizes.follow_ups.map_or(usize::MAX, |limit| limit as usize),
            chain: Chain::START,
            descendants: buffer(sizes.follow_ups),
            has_cut_chain: false,
            outputs: buffer(few(most_outputs(plan))),
            scoped: buffer(few(limits::SCOPED)),
            locals: vec![Num::ZERO; defs.executions.iter().map(locals).max().unwrap_or(0)],
            moved: buffer(few(pools as usize)),
            costs: buffer(few(pools as usize)),
            absorbers: buffer(sizes.instances),
            doomed: buffer(sizes.derive(|all| all.instances + all.modifiers + all.details)),
            coming: buffer(few(most_held(plan))),
            entities: buffer(sizes.derive(|all| all.entities * u64::from(plan.relations.count()))),
        }
    }
}

impl Work {
    /// Forgets a write that will be rolled back instead of finished.
    pub fn abandon(&mut self) {
        self.changes.clear();
        self.wave.end();
        self.mends.clear();
        self.reactions.clear();
        self.chores.clear();
        self.coming.clear();
    }
}

fn locals(execution: &Execution) -> usize {
    match execution.body {
        ExecutionBody::Script { locals, .. } => locals as usize,
        ExecutionBody::Native(_) => 0,
    }
}

fn most_outputs(plan: &Plan) -> usize {
    let scripts = plan.defs.executions.iter().map(|execution| {
        let mut outputs = 0;
        execution.statements(|statement| {
            outputs += if let Statement::Apply { args, .. } = statement { 1 + args.len() } else { 1 };
        });
        outputs
    });
    let modifiers = plan.defs.effects.iter().map(|effect| effect.executed.len());
    scripts.chain(modifiers).fold(limits::NATIVE_OUTPUTS, usize::max)
}

/// The most effects that one spawn, item or title can bring.
pub(super) fn most_held(plan: &Plan) -> usize {
    let defs = &plan.defs;
    let lists = defs.items.iter().map(|item| &item.gives).chain(defs.titles.iter().map(|title| &title.gives));
    let worn = lists.map(|list| list.held().count()).chain(defs.kinds.iter().map(|kind| kind.effects.len()));
    let sets =
        defs.sets.iter().map(|set| set.bonuses.iter().map(|(_, list)| list.held().count()).sum::<usize>());
    worn.max().unwrap_or(0) + sets.max().unwrap_or(0)
}

/// A map that is emptied at the cost of its entries, not of its capacity.
#[derive(Debug)]
pub(super) struct Visited<K, V> {
    map: FastMap<K, V>,
    keys: Vec<K>,
}

impl<K: Copy + Eq + Hash, V: Copy> Visited<K, V> {
    pub fn new(limit: Limit) -> Self {
        Self { map: fast_map(limit), keys: buffer(limit) }
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.map.get(&key).copied()
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    /// Returns whether the key is new.
    pub fn insert(&mut self, key: K, value: V) -> bool {
        let is_new = self.map.insert(key, value).is_none();
        if is_new {
            self.keys.push(key);
        }
        is_new
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(key) = self.keys.pop() {
            self.map.remove(&key);
        }
    }
}
