//! Whom to tell when a node changes, as far as that is the same on every entity.

use super::cell_plan::CellPlan;
use super::graph::{Cause, Graph, Subject, Whose};
use crate::dense::Dense;
use crate::index::*;

#[derive(Clone, Debug, Default)]
pub(crate) struct NodePlan {
    /// Cells of the same entity whose formulas, or inherited modifiers' conditions, read it.
    pub cells: Vec<Node>,
    /// Pools of the same entity whose bounds read it.
    pub pools: Vec<AttributeIx>,
    /// The relation and cell of each sum that it is part of.
    pub sums: Vec<(RelationIx, Node)>,
    /// The relation and node by which children see it.
    pub vias: Vec<(RelationIx, Node)>,
    /// Whether `cells`, `pools` or `vias` has an entry.
    pub has_dependents: bool,
    /// Whether `pools` or `vias` has.
    pub reaches_past_cells: bool,
    /// Whether one of `cells` is part of a sum.
    pub reaches_sums: bool,
    /// Whether a modifier's `heir.` condition could make it depend on itself.
    pub reads_heir_in_cycle: bool,
    /// The nodes on the same entity that its own formulas read.
    pub inputs: Vec<Node>,
}

pub(super) fn plan_nodes(graph: &Graph, cells: &Dense<Node, CellPlan>) -> Dense<Node, NodePlan> {
    let mut nodes = Dense::filled(NodePlan::default(), graph.subjects.count());
    for (from, edges) in graph.edges.indexed() {
        for edge in edges {
            if edge.cause == Cause::Formula {
                nodes[edge.to].inputs.push(from);
            }
            let is_in_cycle = graph.rank[from] == graph.rank[edge.to];
            nodes[edge.to].reads_heir_in_cycle |=
                is_in_cycle && matches!(edge.cause, Cause::Effect(_, Whose::Heir));
            let node = &mut nodes[from];
            // What an effect reads on its holder or source is subscribed to by each of its instances.
            match (graph.subjects[edge.to], edge.cause) {
                (Subject::Value(pool), _) if cells[edge.to].pool().is_some() => node.pools.push(pool),
                (Subject::Sum(relation, _), _) => node.sums.push((relation, edge.to)),
                (Subject::Via(relation, _), _) => node.vias.push((relation, edge.to)),
                (Subject::While(_), _) => {}
                (_, Cause::Formula | Cause::Effect(_, Whose::Heir)) => node.cells.push(edge.to),
                _ => {}
            }
        }
        let node = &mut nodes[from];
        node.cells.dedup();
        node.reaches_past_cells = !(node.pools.is_empty() && node.vias.is_empty());
        node.has_dependents = node.reaches_past_cells || !node.cells.is_empty();
    }
    for node in nodes.indices() {
        nodes[node].reaches_sums = nodes[node].cells.iter().any(|&cell| !nodes[cell].sums.is_empty());
    }
    nodes
}
