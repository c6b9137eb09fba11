//! Everything that the world looks up in play.

use super::cell_plan::{CellPlan, plan_cells};
use super::effect_plan::{EffectPlan, plan_effects};
use super::graph::{Graph, Subject};
use super::hit_sorts::{EffectSorts, sort_hits};
use super::layout::Layouts;
use super::lookup;
use super::node_plan::{NodePlan, plan_nodes};
use crate::Id;
use crate::definitions::{Definitions, EffectDef, Occasion};
use crate::dense::Dense;
use crate::formula::{Expr, Read, What};
use crate::ids::sealed::Sealed;
use crate::index::*;

#[derive(Debug)]
pub(crate) struct Plan {
    pub defs: Definitions,
    pub graph: Graph,
    pub brand: u32,
    pub cells: Dense<Node, CellPlan>,
    pub nodes: Dense<Node, NodePlan>,
    pub layouts: Layouts,
    pub effects: Dense<EffectIx, EffectPlan>,
    pub affix_pools: Dense<AffixPoolIx, super::AffixPoolPlan>,
    pub hit_sorts: Dense<EffectIx, EffectSorts>,
    /// One for each relation, then one for the link to `global`.
    pub relations: Dense<RelationIx, RelationPlan>,
    pub inheriting: Vec<RelationIx>,
    /// The other relations through which a formula reads a parent.
    pub read_but_not_inherited: Vec<RelationIx>,
    pub tags: Dense<TagIx, TagPlan>,
    /// Each attribute's node for its stored base, if a live formula reads that.
    pub base_nodes: Dense<AttributeIx, Option<Node>>,
    /// Whether any command could close a cycle.
    pub may_cycle: bool,
    /// Whether the content has anything that can end an instance halfway through a step, or read one that has
    /// ended. The engine then takes ways that allow for it.
    pub acts_mid_step: bool,
    /// Whether it has an `applied` or `applies` trigger.
    pub hears_applications: bool,
    /// Whether any ability has a `clock`.
    pub has_ability_clocks: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RelationPlan {
    /// The child's nodes that change with its parent.
    pub child_nodes: Vec<Node>,
    pub children_node: Option<Node>,
    /// The attribute and cell of each sum over it.
    pub sums: Vec<(AttributeIx, Node)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagPlan {
    /// Up to 64 of the tags that formulas test have a bit on each entity, which spares a lookup.
    pub bit: u64,
    /// Its bit in masks of what can be removed, if it is in some `removes` list.
    pub removal_bit: u32,
    pub node: Option<Node>,
}

impl Plan {
    pub(super) fn new(defs: Definitions, graph: Graph) -> Plan {
        let mut cells = plan_cells(&defs, &graph);
        let layouts = Layouts::new(&defs, &graph, &cells);
        for (cell, plan) in cells.indexed_mut() {
            // Its row is the first, and has every cell.
            plan.global_address =
                layouts.offset(None, cell).within(Address::new(0)).unwrap_or(Address::new(0));
        }
        for occasion in occasions(&defs) {
            if let Occasion::Dealing(attribute) | Occasion::Taking(attribute) = occasion {
                cells[attribute.into()].is_intercepted = true;
            }
        }
        let hears_applications =
            occasions(&defs).any(|on| matches!(on, Occasion::Applied | Occasion::Applies));
        let mut plan = Plan {
            brand: lookup::brand(&defs.names),
            nodes: plan_nodes(&graph, &cells),
            effects: Dense::default(),
            affix_pools: super::affix_plan::plan_affix_pools(&defs),
            hit_sorts: sort_hits(&defs),
            relations: Dense::filled(RelationPlan::default(), defs.relations.count() + 1),
            inheriting: defs.relations.indexed().filter(|(_, def)| def.inherit).map(|(by, _)| by).collect(),
            read_but_not_inherited: Vec::new(),
            tags: Dense::filled(TagPlan::default(), defs.tags.count()),
            base_nodes: Dense::filled(None, defs.attributes.count()),
            may_cycle: graph.cyclic.contains(&true),
            acts_mid_step: defs.effects.iter().any(acts_mid_step)
                || defs.abilities.iter().any(|def| def.cast.is_some()),
            has_ability_clocks: defs.abilities.iter().any(|def| def.clock.is_some()),
            hears_applications,
            cells,
            layouts,
            defs,
            graph,
        };
        plan.index_nodes();
        plan.give_tags_bits();
        plan.effects = plan_effects(&plan);
        plan
    }

    fn index_nodes(&mut self) {
        for (node, &subject) in self.graph.subjects.indexed() {
            match subject {
                Subject::Tag(tag) => self.tags[tag].node = Some(node),
                Subject::StoredBase(attribute) => self.base_nodes[attribute] = Some(node),
                Subject::Via(by, _) | Subject::Linked(by) => self.relations[by].child_nodes.push(node),
                Subject::Children(by) => self.relations[by].children_node = Some(node),
                Subject::Sum(by, attribute) => self.relations[by].sums.push((attribute, node)),
                _ => {}
            }
        }
        let others = self.defs.relations.indexed().filter(|(_, def)| !def.inherit).map(|(by, _)| by);
        self.read_but_not_inherited =
            others.filter(|&by| !self.relations[by].child_nodes.is_empty()).collect();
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

        let mut bits = (0..u32::BITS).map(|position| 1 << position).cycle();
        for &tag in self.defs.effects.iter().flat_map(|def| &def.removes) {
            if self.tags[tag].removal_bit == 0 {
                self.tags[tag].removal_bit = bits.next().unwrap_or(1);
            }
        }
    }

    #[inline(always)]
    pub fn cell(&self, attribute: AttributeIx) -> &CellPlan {
        &self.cells[attribute.into()]
    }

    /// The attribute whose value a node is, if it is one.
    #[inline(always)]
    pub fn attribute_at(&self, node: Node) -> Option<AttributeIx> {
        (node.get() < self.defs.attributes.count()).then(|| AttributeIx::new(node.get()))
    }

    /// 0 for `rise`, which is tested rather than set off. Those that have no attribute share the last bit.
    #[inline(always)]
    pub fn occasion_bit(&self, occasion: Occasion) -> u64 {
        match occasion {
            Occasion::Taken(it)
            | Occasion::Dealt(it)
            | Occasion::Depleted(it)
            | Occasion::Dealing(it)
            | Occasion::Taking(it) => self.cell(it).bit_of(occasion),
            Occasion::Applied
            | Occasion::Applies
            | Occasion::Blocked
            | Occasion::Event(_)
            | Occasion::Using
            | Occasion::Used => 1 << (u64::BITS - 1),
            Occasion::Rise => 0,
        }
    }

    /// `None` if `id` comes from rules with other names.
    #[inline(always)]
    pub fn position_of<I: Id>(&self, id: I) -> Option<u32> {
        let (index, brand) = id.parts();
        (brand == self.brand && index < self.defs.names.table(I::TABLE).count()).then_some(index)
    }

    #[inline(always)]
    pub fn index_of<I: Indexed>(&self, id: I) -> Option<I::Ix> {
        self.position_of(id).map(Ix::new)
    }

    #[inline(always)]
    pub fn id<I: Named>(&self, index: I) -> I::Id {
        Sealed::new(index.get(), self.brand)
    }
}

fn occasions(defs: &Definitions) -> impl Iterator<Item = Occasion> {
    defs.effects.iter().flat_map(|def| &def.triggers).map(|trigger| trigger.on)
}

fn acts_mid_step(def: &EffectDef) -> bool {
    def.has_acts
        || def.pauses
        || def.clock.is_some()
        || def.triggers.iter().any(|trigger| !trigger.is_simple())
        || def.lists().any(|list| !list.tables().is_empty())
}
