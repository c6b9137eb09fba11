//! The dependencies of a world in which a proposal has been carried out.

use super::{Holding, NEWBORN, Point, Proposal, ProposedLink};
use crate::dense::NONE;
use crate::rules::graph::{Input, Node, Subject, Whose};
use crate::rules::{Plan, Recipe};
use crate::state::{Alertness, Ancestors, GLOBAL, Marks, State, ancestors_by, is_of_effect};

pub(super) struct Imagined<'a> {
    pub plan: &'a Plan,
    pub state: &'a State,
    pub proposal: &'a Proposal<'a>,
}

impl Imagined<'_> {
    pub fn parent(&self, child: u32, relation: u16) -> u32 {
        match self.proposal.link {
            _ if relation == self.plan.graph.global_relation => GLOBAL,
            _ if child == NEWBORN => NONE,
            Some(link) => link.parent_of(self.state, child, relation),
            None => self.state.links.parent(child, relation),
        }
    }

    fn has_cell(&self, entity: u32, cell: u32) -> bool {
        match self.proposal.newborn.filter(|_| entity == NEWBORN) {
            Some(kind) => self.plan.layouts.offset(kind, cell) != NONE,
            None => self.state.address(self.plan, entity, cell).is_some(),
        }
    }

    fn ancestors(&self, entity: u32) -> Ancestors {
        ancestors_by(self.plan, entity, |child, relation| self.parent(child, relation)).unwrap_or_default()
    }

    fn holding(&self, gate: Point) -> Option<Holding> {
        match gate {
            Point::Node(..) => None,
            Point::ComingGate(position) => Some(self.proposal.coming[position as usize]),
            Point::Gate(index) => {
                let instance = &self.state.instances[index];
                let holding =
                    Holding { effect: instance.effect, holder: instance.target, source: instance.source };
                (instance.age != 0 && !(self.proposal.is_leaving)(index, instance)).then_some(holding)
            }
        }
    }

    pub fn node(&self, point: Point) -> Option<Node> {
        match point {
            Point::Node(_, node) => Some(node),
            gate => self.plan.effects[self.holding(gate)?.effect].gate,
        }
    }

    /// Visits what `point` depends on directly, within its knot.
    pub fn inputs(&self, point: Point, visit: &mut dyn FnMut(Point)) {
        let Some(rank) = self.node(point).map(|node| self.plan.graph.rank[node]) else { return };
        let visit = &mut |input| {
            if self.node(input).is_some_and(|node| self.plan.graph.rank[node] == rank) {
                visit(input);
            }
        };
        match point {
            Point::Node(entity, node) if entity == NEWBORN || self.state.entities.is_alive(entity) => {
                self.node_inputs(entity, node, visit);
            }
            Point::Node(..) => {}
            gate => self.holding(gate).into_iter().for_each(|holding| {
                effect_inputs(&self.plan.effects[holding.effect].gate_inputs, holding, holding.holder, visit);
            }),
        }
    }

    fn node_inputs(&self, entity: u32, node: Node, visit: &mut dyn FnMut(Point)) {
        let plan = self.plan;
        match plan.graph.subjects[node] {
            Subject::Value(_) | Subject::DerivedBase(_) if self.has_cell(entity, node) => {
                plan.nodes[node].inputs.iter().for_each(|&input| visit(Point::Node(entity, input)));
                if matches!(
                    plan.cells[node].recipe,
                    Recipe::Stored | Recipe::Derived(_) | Recipe::DerivedThrough(_)
                ) {
                    let inherited =
                        self.ancestors(entity).into_iter().chain((entity != GLOBAL).then_some(GLOBAL));
                    std::iter::once(entity)
                        .chain(inherited)
                        .for_each(|holder| self.modifier_inputs(holder, node, entity, visit));
                }
            }
            Subject::Sum(relation, attribute) if entity != NEWBORN => {
                let present = self.state.links.children(entity, relation, Alertness::Quiet);
                let children = present.chain(self.proposal.link.map(|link| link.child));
                children
                    .filter(|&child| self.parent(child, relation) == entity)
                    .for_each(|child| visit(Point::Node(child, attribute)));
            }
            Subject::Via(relation, seen) if self.parent(entity, relation) != NONE => {
                visit(Point::Node(self.parent(entity, relation), seen));
            }
            Subject::Tag(tag) => {
                let present = (entity != NEWBORN)
                    .then(|| self.state.instances_on(entity).map(|(index, _)| Point::Gate(index)));
                let coming = (0..self.proposal.coming.len() as u32).map(Point::ComingGate);
                for gate in present.into_iter().flatten().chain(coming) {
                    let grants = self
                        .holding(gate)
                        .filter(|it| it.holder == entity)
                        .map(|it| &plan.defs.effects[it.effect].grants);
                    if grants.is_some_and(|grants| {
                        grants.iter().any(|grant| plan.defs.tag_is_within(grant.tag, tag))
                    }) {
                        visit(gate);
                    }
                }
            }
            _ => {}
        }
    }

    /// What the modifiers of `attribute` that `holder` has, or would have, read when they land on `heir`.
    fn modifier_inputs(&self, holder: u32, attribute: u32, heir: u32, visit: &mut dyn FnMut(Point)) {
        let mut of_modifier = |gate: Point, position: usize| {
            let Some(holding) = self.holding(gate) else { return };
            let plan = &self.plan.effects[holding.effect].lasting[position];
            if !plan.is_hit_gated {
                effect_inputs(&plan.inputs, holding, heir, visit);
                visit(gate);
            }
        };
        let bucket = if holder == NEWBORN { NONE } else { self.state.bucket(self.plan, holder, attribute) };
        let first = if bucket == NONE { NONE } else { self.state.modifiers.buckets[bucket].visited };
        for (index, record) in self.state.modifiers.list(first) {
            if is_of_effect(index) && (holder == heir || !record.marks.contains(Marks::LOCAL)) {
                of_modifier(Point::Gate(record.owner), record.position_or_group.into());
            }
        }
        for (index, holding) in
            (0..).zip(self.proposal.coming).filter(|(_, holding)| holding.holder == holder)
        {
            for (position, def) in self.plan.defs.effects[holding.effect].lasting.iter().enumerate() {
                if def.attribute == attribute && (holder == heir || def.inherit) {
                    of_modifier(Point::ComingGate(index), position);
                }
            }
        }
    }

    /// Visits a point on each new dependency, since any new cycle runs through one.
    pub fn starts(&self, heirs_of: &mut impl FnMut(u32, &mut dyn FnMut(u32)), visit: &mut dyn FnMut(Point)) {
        let (plan, cyclic) = (self.plan, &self.plan.graph.cyclic);
        let reads_heir = |attribute: u32| plan.nodes[attribute].reads_heir_in_knot;
        for (index, &holding) in (0..).zip(self.proposal.coming) {
            visit(Point::ComingGate(index));
            let lasting =
                plan.defs.effects[holding.effect].lasting.iter().zip(&plan.effects[holding.effect].lasting);
            for (def, lasting) in lasting.filter(|(def, _)| cyclic[def.attribute]) {
                effect_inputs(&lasting.inputs, holding, holding.holder, visit);
                if reads_heir(def.attribute) {
                    heirs_of(holding.holder, &mut |heir| visit(Point::Node(heir, def.attribute)));
                }
            }
        }
        let Some(ProposedLink { child, relation, parent }) = self.proposal.link else { return };
        let by = &plan.relations[relation.into()];
        let summed = by.sums.iter().filter(|(_, sum)| cyclic[*sum]).map(|&(attribute, _)| attribute);
        by.child_nodes.iter().copied().chain(summed).for_each(|node| visit(Point::Node(child, node)));
        if plan.defs.relations[relation.into()].inherit {
            for holder in std::iter::once(parent).chain(self.ancestors(parent)) {
                let buckets = self.state.modifiers.buckets_from(self.state.entities[holder].buckets);
                for attribute in
                    buckets.map(|(_, bucket)| bucket.attribute).filter(|&attribute| cyclic[attribute])
                {
                    self.modifier_inputs(holder, attribute, child, visit);
                    if reads_heir(attribute) {
                        heirs_of(child, &mut |heir| visit(Point::Node(heir, attribute)));
                    }
                }
            }
        }
    }
}

fn effect_inputs(inputs: &[Input], holding: Holding, heir: u32, visit: &mut dyn FnMut(Point)) {
    for input in inputs {
        let entity = match input.whose {
            Whose::Holder => holding.holder,
            Whose::Source => holding.source,
            Whose::Heir => heir,
        };
        if entity != NONE {
            visit(Point::Node(entity, input.node));
        }
    }
}
