//! Whether a name is on a cycle among the effects that some entity has. Those that nobody has cannot close one.

use super::Holding;
use crate::engine::work::{Visited, buffer};
use crate::index::*;
use crate::rules::Plan;
use crate::rules::graph::Cause;
use crate::state::{Sizes, State};

#[derive(Debug)]
pub(super) struct LiveCycles {
    /// The nodes asked about for the present proposal.
    answers: Visited<Node, bool>,
    reached: Visited<Node, ()>,
    pending: Vec<Node>,
}

impl LiveCycles {
    pub fn new(cyclic_nodes: u64, sizes: &Sizes) -> Self {
        let limit = sizes.derive(|_| cyclic_nodes);
        Self { answers: Visited::new(limit), reached: Visited::new(limit), pending: buffer(limit) }
    }

    pub fn forget(&mut self) {
        self.answers.clear();
    }

    pub fn contains(&mut self, plan: &Plan, state: &State, coming: &[Holding], start: Node) -> bool {
        let graph = &plan.graph;
        if let Some(answer) = self.answers.get(start).or((!graph.cyclic[start]).then_some(false)) {
            return answer;
        }
        let is_live = |cause| match cause {
            Cause::Effect(effect, _) => {
                state.instances.has_any_of(effect) || coming.iter().any(|it| it.effect == effect)
            }
            Cause::Formula | Cause::Relation => true,
        };
        let mut next = Some(start);
        while let Some(node) = next.filter(|_| self.reached.get(start).is_none()) {
            let edges = graph.edges[node]
                .iter()
                .filter(|it| graph.rank[it.to] == graph.rank[start] && is_live(it.cause));
            self.pending.extend(edges.map(|edge| edge.to).filter(|&to| self.reached.insert(to, ())));
            next = self.pending.pop();
        }
        let answer = self.reached.get(start).is_some();
        self.reached.clear();
        self.pending.clear();
        self.answers.insert(start, answer);
        answer
    }
}
