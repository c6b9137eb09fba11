//! What the graph says about content: its cycles, and what a hit can reach.

use std::collections::{BTreeMap, VecDeque};

use super::graph::{Cause, Edge, Graph, Subject, Whose};
use crate::definitions::{Definitions, Role};
use crate::dense::Dense;
use crate::formula::{Read, What, Who};
use crate::index::*;
use crate::limits;

/// Reads during a hit are not cached, so they recurse; this bounds the operations that stand above one another.
const HIT_HEIGHT: u32 = 1_536;

/// The work of reading an attribute during a hit. Zero if no hit-gated modifier reaches it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HitCost {
    paths: u32,
    height: u32,
    /// The attribute's bit in masks of hit-gated modifiers, if it has such modifiers.
    pub bit: u32,
    /// The bits of all the attributes whose hit-gated modifiers reach it.
    pub mask: u32,
}

impl Graph {
    /// One cycle from each cyclic component among attribute formulas. Each node depends on the next, and the last on the first.
    pub fn attribute_cycles(&self) -> Vec<Vec<Node>> {
        // `global` has every attribute, and there `global.X` is plain `X`.
        let on_one_entity = |edge: &Edge| match self.subjects[edge.to] {
            Subject::Via(relation, _) => relation == self.global_relation,
            _ => edge.cause == Cause::Formula,
        };
        let cycle = |component: Vec<Node>| {
            let within = |edge: &&Edge| on_one_entity(edge) && component.binary_search(&edge.to).is_ok();
            cycle_through(component[0], |node| {
                self.edges[node].iter().filter(within).map(|edge| edge.to).collect()
            })
        };
        self.components(|_, edge| on_one_entity(edge)).into_iter().filter_map(cycle).collect()
    }

    /// A cycle that `effect` makes on its target with no other effect's help, ordered as above.
    pub fn self_cycle(&self, effect: EffectIx, is_target_the_source: bool) -> Option<Vec<Node>> {
        let mut own = BTreeMap::<Node, Vec<Node>>::new();
        for &(from, edge) in &self.effect_edges[effect] {
            let is_on_target = is_target_the_source || edge.cause != Cause::Effect(effect, Whose::Source);
            if is_on_target && self.rank[from] == self.rank[edge.to] {
                own.entry(from).or_default().push(edge.to);
            }
        }
        let next = |node: Node| {
            let formulas =
                self.edges[node].iter().filter(|edge| edge.cause == Cause::Formula).map(|edge| edge.to);
            let all = formulas.chain(own.get(&node).into_iter().flatten().copied());
            all.filter(|&to| self.rank[to] == self.rank[node]).collect()
        };
        own.keys().find_map(|&start| cycle_through(start, next))
    }

    /// The effects in each cyclic component: those that may close a cycle when they meet.
    pub fn effects_in_cycles(&self) -> Vec<Vec<EffectIx>> {
        let mut components = BTreeMap::<u32, Vec<EffectIx>>::new();
        for (effect, edges) in self.effect_edges.indexed() {
            for &(from, _) in edges.iter().filter(|(from, edge)| self.rank[*from] == self.rank[edge.to]) {
                let effects = components.entry(self.rank[from]).or_default();
                if effects.last() != Some(&effect) {
                    effects.push(effect);
                }
            }
        }
        components.into_values().collect()
    }

    /// An attribute that would take too much work to read during a hit.
    pub fn too_many_hit_paths(&self, defs: &Definitions) -> Option<AttributeIx> {
        let too_much = |cost: &HitCost| cost.paths > limits::HIT_PATHS || cost.height > HIT_HEIGHT;
        self.hit_costs(defs).iter().position(too_much).map(|attribute| AttributeIx::new(attribute as u32))
    }

    pub(super) fn hit_costs(&self, defs: &Definitions) -> Dense<AttributeIx, HitCost> {
        let mut costs = Dense::filled(HitCost::default(), defs.attributes.count());
        // The last bit is left for scoped modifiers.
        let mut bits = (0..u32::BITS - 1).map(|position| 1 << position).cycle();
        for modifier in defs.effects.iter().flat_map(|effect| &effect.lasting) {
            if modifier.is_hit_gated() && costs[modifier.attribute].bit == 0 {
                let bit = bits.next().unwrap_or(1);
                costs[modifier.attribute] = HitCost { paths: 1, height: 0, bit, mask: bit };
            }
        }
        // A derived base is costed with its attribute, so reading it must come after that attribute too.
        let order = self.components(|_, edge| edge.cause == Cause::Formula).into_iter().flatten();
        for node in order {
            let (Subject::Value(attribute) | Subject::DerivedBase(attribute)) = self.subjects[node] else {
                continue;
            };
            let def = &defs.attributes[attribute];
            if matches!(def.role, Role::Pool { .. }) {
                continue;
            }
            let mut cost = HitCost { paths: 0, height: 0, ..costs[attribute] };
            for formula in def.live_formulas() {
                let height = formula.expr.height() + 2;
                formula.expr.live_reads(|Read { who, what }| {
                    let (input, times) = match (who, what) {
                        (Who::Target, What::Value(input) | What::Base(input)) => (input, 1),
                        (Who::Target, What::Bonus(input)) => (input, 2),
                        _ => return,
                    };
                    if costs[input].paths > 0 && input != attribute {
                        cost.paths = cost.paths.saturating_add(costs[input].paths.saturating_mul(times));
                        cost.mask |= costs[input].mask;
                        cost.height = cost.height.max(costs[input].height.saturating_add(height));
                    }
                });
            }
            if cost.paths > 0 {
                costs[attribute] = HitCost { paths: cost.paths.saturating_add(1), ..cost };
            }
        }
        costs
    }
}

/// The shortest way from `start` back to itself, listed against the direction of `next`.
fn cycle_through(start: Node, next: impl Fn(Node) -> Vec<Node>) -> Option<Vec<Node>> {
    let mut reached_from = BTreeMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for to in next(node) {
            if to == start {
                let back = std::iter::successors(Some(node), |node| reached_from.get(node).copied());
                return Some(std::iter::once(start).chain(back.take_while(|&node| node != start)).collect());
            }
            reached_from.entry(to).or_insert_with(|| {
                queue.push_back(to);
                node
            });
        }
    }
    None
}
