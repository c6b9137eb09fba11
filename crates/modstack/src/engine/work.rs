//! The buffers that commands work in. Only the events, the journal and the traces outlast a command.

use std::cmp::Reverse;
use std::hash::Hash;

use super::budget::{Allowance, Budget};
use super::cycles::Search;
use super::execute::ScriptBuffers;
use super::follow_ups::FollowUps;
use super::inherit::Wave;
use super::invalidate::Change;
use super::mid_step::MidStep;
use super::odds::Odds;
use super::reviews::Reviews;
use super::settle::Reactions;
use super::sums::SumUpdate;
use super::{Coming, Journal};
use crate::Num;
use crate::event::Events;
use crate::index::*;
use crate::rules::Plan;
use crate::state::{Carrier, Sizes};
use crate::store::{FastMap, Limit, fast_map};
use crate::trace::HitLog;

#[derive(Debug)]
pub(crate) struct Work {
    pub events: Events,
    pub journal: Journal,
    /// Whether executions and writes raise events.
    pub raises_trace_events: bool,
    pub hits: HitLog,
    /// Whether either of those wants to hear of them.
    pub(super) is_tracing: bool,
    pub timers_fired: u64,

    // Within a write.
    pub(super) changes: Vec<Change>,
    pub(super) wave: Wave,
    pub(super) sum_updates: Vec<SumUpdate>,
    pub(super) reactions: Reactions,
    pub(super) search: Search,

    // Within a command or a timer.
    pub(super) reviews: Reviews,
    pub(super) follow_ups: FollowUps,
    pub(super) budget: Budget,
    pub(super) mid_step: MidStep,

    // Within one function.
    pub(super) script: ScriptBuffers,
    pub lists: Lists,
    pub odds: Odds,
}

/// Each is taken, filled and given back empty by the function that uses it.
#[derive(Debug)]
pub(crate) struct Lists {
    /// Pools, each with the amount that it moved by.
    pub(super) moved: Vec<(AttributeIx, Num)>,
    /// What the latest test of a use found to pay. This one stays until the next test.
    pub(super) costs: Vec<(AttributeIx, Num)>,
    pub(super) abilities: Vec<AbilityIx>,
    /// With priority and age.
    pub(super) absorbers: Vec<(Reverse<i32>, u64, InstanceIx)>,
    /// What is about to be removed, with its age.
    pub(super) carriers: Vec<(u64, Carrier)>,
    pub(super) entities: Vec<EntityIx>,
    /// A child's share of each sum over the relation that is changing.
    pub(super) shares: Vec<Option<Num>>,
    pub coming: Vec<Coming>,
}

pub(super) fn buffer<T>(limit: Limit) -> Vec<T> {
    Vec::with_capacity(limit.unwrap_or(0) as usize)
}

impl Work {
    pub fn new(plan: &Plan, sizes: &Sizes, events: Events, journal: Journal, allowance: Allowance) -> Self {
        let pools = plan.layouts.of(None).pools.len() as u64;
        let sums = plan.relations.iter().map(|relation| relation.sums.len() as u64).sum::<u64>();
        Self {
            events,
            journal,
            raises_trace_events: false,
            hits: HitLog::default(),
            is_tracing: false,
            timers_fired: 0,
            changes: buffer(sizes.derive(|all| {
                all.entities * (all.row + 4) + all.details + 2 * all.modifiers + 2 * plan.nodes.len() as u64
            })),
            wave: Wave::new(plan, sizes),
            sum_updates: buffer(sizes.derive(|all| 3 * all.entities * sums)),
            reactions: Reactions::new(sizes, pools),
            search: Search::new(plan, sizes),
            reviews: Reviews::new(sizes),
            follow_ups: FollowUps::new(sizes),
            budget: Budget::new(allowance),
            mid_step: MidStep::new(plan, sizes),
            script: ScriptBuffers::new(plan, sizes),
            odds: Odds::new(plan, sizes),
            lists: Lists {
                moved: buffer(sizes.derive(|_| pools)),
                costs: buffer(sizes.derive(|_| pools)),
                abilities: buffer(sizes.derive(|all| all.details.min(plan.defs.abilities.count().into()))),
                absorbers: buffer(sizes.instances),
                carriers: buffer(sizes.derive(|all| all.instances + all.modifiers + all.details)),
                entities: buffer(sizes.derive(|all| all.entities * u64::from(plan.relations.count()))),
                shares: buffer(sizes.derive(|_| sums)),
                coming: buffer(sizes.derive(|all| most_held(plan, all.instances))),
            },
        }
    }

    /// Follows a change of `raises_trace_events` or `hits`.
    pub fn note_tracing(&mut self) {
        self.is_tracing = self.raises_trace_events || self.hits.is_on();
    }

    /// Gives it these traces, and returns those that it had.
    pub fn replace_hits(&mut self, hits: HitLog) -> HitLog {
        let old = std::mem::replace(&mut self.hits, hits);
        self.note_tracing();
        old
    }

    /// Forgets a write that will be rolled back instead of finished.
    pub fn abandon(&mut self) {
        self.changes.clear();
        self.wave.end();
        self.sum_updates.clear();
        self.reactions.clear();
        self.reviews.clear();
        self.follow_ups.clear();
        self.search.forget();
        self.mid_step.clear();
        self.hits.command_ends();
        self.lists.coming.clear();
    }

    /// Replaces the buffers after a panic in the game's code, which may have left any of them half used or taken away.
    #[cold]
    pub fn start_over(&mut self, plan: &Plan, sizes: &Sizes) {
        let journal = std::mem::replace(&mut self.journal, Journal::new(false, None));
        let fresh = Work::new(plan, sizes, std::mem::take(&mut self.events), journal, self.budget.allowance);
        *self = Work { raises_trace_events: self.raises_trace_events, ..fresh };
        self.note_tracing();
    }

    /// Whether nothing is left over from a command.
    pub fn is_at_rest(&self) -> bool {
        let is_written = self.changes.is_empty() && self.sum_updates.is_empty() && self.reactions.is_empty();
        is_written
            && self.reviews.is_empty()
            && self.mid_step.is_at_rest()
            && self.follow_ups.is_empty()
            && self.lists.coming.is_empty()
    }
}

/// The most effects that one spawn, item or title can bring, in a world with room for so many `instances`.
pub(super) fn most_held(plan: &Plan, instances: u64) -> u64 {
    let defs = &plan.defs;
    let of_affix = defs.affixes.iter().map(|affix| affix.gives.held().count()).max().unwrap_or(0);
    let of_item = defs.items.iter().map(|item| item.gives.held().count()).max().unwrap_or(0);
    let of_copy = of_item + of_affix * defs.affixes.len().min(crate::limits::AFFIXES);
    let sockets = defs.items.iter().map(|item| item.sockets.iter().map(|it| it.1 as usize).sum::<usize>());
    let titles = defs.titles.iter().map(|title| title.gives.held().count());
    let others = titles.chain(defs.kinds.iter().map(|kind| kind.effects.len()));
    let sets =
        defs.sets.iter().map(|set| set.bonuses.iter().map(|(_, list)| list.held().count()).sum::<usize>());
    let of_piece = of_copy + sets.max().unwrap_or(0);
    let of_host =
        (of_piece as u64 * (1 + sockets.max().unwrap_or(0) as u64)).min(instances + of_piece as u64);
    of_host.max(others.max().unwrap_or(0) as u64)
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
