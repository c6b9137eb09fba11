//! Everything that the world looks up in play.

use super::effect_plan::{EffectPlan, plan_effects};
use super::graph::{Graph, Node, Subject};
use super::layout::Layouts;
use super::lookup;
use super::node_plan::{CellPlan, NodePlan, plan_cells, plan_nodes};
use super::straight::Strike;
use crate::Id;
use crate::definitions::Definitions;
use crate::dense::{Dense, NONE};
use crate::formula::{Expr, Read, What};

#[derive(Debug)]
pub(crate) struct Plan {
    pub defs: Definitions,
    pub graph: Graph,
    pub brand: u32,
    pub cells: Dense<CellPlan>,
    pub nodes: Dense<NodePlan>,
    pub layouts: Layouts,
    pub effects: Dense<EffectPlan>,
    /// One for each relation, then one for the link to `global`.
    pub relations: Dense<RelationPlan>,
    pub inheriting: Vec<u16>,
    pub tags: Dense<TagPlan>,
    /// Each attribute's node for its stored base, if a live formula reads that.
    pub base_nodes: Dense<Option<Node>>,
    /// What reads differently once a source is only remembered.
    pub fading: Vec<Node>,
    /// Whether any command could close a cycle.
    pub has_knots: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RelationPlan {
    /// The child's nodes that change with its parent.
    pub child_nodes: Vec<Node>,
    pub children_node: Option<Node>,
    /// The attribute and cell of each sum over it.
    pub sums: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagPlan {
    pub node: Option<Node>,
    /// Up to 64 of the tags that formulas test have a bit on each entity, which spares a lookup.
    pub bit: u64,
}

impl Plan {
    pub(super) fn new(defs: Definitions, graph: Graph) -> Plan {
        let mut cells = plan_cells(&defs, &graph);
        let layouts = Layouts::new(&defs, &graph, &cells);
        for (cell, plan) in (0..).zip(cells.iter_mut()) {
            plan.global_offset = layouts.offset(NONE, cell);
        }
        let mut plan = Plan {
            brand: lookup::brand(&defs.names),
            nodes: plan_nodes(&graph, &cells),
            effects: plan_effects(&defs, &graph),
            relations: Dense::filled(RelationPlan::default(), defs.relations.count() + 1),
            inheriting: (0..)
                .zip(defs.relations.iter())
                .filter(|(_, def)| def.inherit)
                .map(|(at, _)| at)
                .collect(),
            tags: Dense::filled(TagPlan::default(), defs.tags.count()),
            base_nodes: Dense::filled(None, defs.attributes.count()),
            fading: Vec::new(),
            has_knots: graph.cyclic.contains(&true),
            cells,
            layouts,
            defs,
            graph,
        };
        for (effect, def) in plan.effects.iter_mut().zip(plan.defs.effects.iter()) {
            effect.strike = Strike::of(def, &plan.nodes, &plan.cells);
        }
        plan.index_nodes();
        plan.give_tags_bits();
        plan
    }

    fn index_nodes(&mut self) {
        for (node, &subject) in self.graph.subjects.indexed() {
            match subject {
                Subject::Tag(tag) => self.tags[tag].node = Some(node),
                Subject::StoredBase(attribute) => self.base_nodes[attribute] = Some(node),
                Subject::Via(by, _) | Subject::Linked(by) => self.relations[by.into()].child_nodes.push(node),
                Subject::Children(by) => self.relations[by.into()].children_node = Some(node),
                Subject::Sum(by, attribute) => self.relations[by.into()].sums.push((attribute, node)),
                _ => {}
            }
            let is_remembered = matches!(
                subject,
                Subject::Value(_) | Subject::DerivedBase(_) | Subject::StoredBase(_) | Subject::Tag(_)
            );
            if !is_remembered && !matches!(subject, Subject::Via(..) | Subject::While(_)) {
                self.fading.push(node);
            }
        }
    }

    fn give_tags_bits(&mut self) {
        let mut bits = (0..u64::BITS).map(|position| 1 << position);
        let mut note = |expr: &Expr| {
            expr.live_reads(|Read { what, .. }| match what {
                What::Has(tag) if self.tags[tag].bit == 0 => self.tags[tag].bit = bits.next().unwrap_or(0),
                _ => {}
            });
        };
        self.defs.executions.iter().for_each(|execution| execution.exprs(&mut note));
        (self.defs.attributes.iter().flat_map(|def| def.live_formulas()))
            .chain(self.defs.effects.iter().flat_map(|def| def.formulas()))
            .for_each(|formula| note(&formula.expr));
    }

    /// `None` if `id` comes from rules with other names.
    #[inline(always)]
    pub fn index_of<I: Id>(&self, id: I) -> Option<u32> {
        let (index, brand) = id.parts();
        (brand == self.brand && index < self.defs.names.table(I::TABLE).count()).then_some(index)
    }

    #[inline]
    pub fn id<I: Id>(&self, index: u32) -> I {
        I::new(index, self.brand)
    }
}
