//! The dependencies of a world in which a proposal has been carried out.

use super::{Holding, NEWBORN, Point, Proposal, ProposedLink};
use crate::index::*;
use crate::rules::Plan;
use crate::rules::graph::Subject;
use crate::state::{Ancestors, Marks, ModifierRef, State, TermOwner, ancestors_by};

pub(super) struct Proposed<'a> {
    pub plan: &'a Plan,
    pub state: &'a State,
    pub proposal: &'a Proposal<'a>,
}

impl Proposed<'_> {
    pub fn parent(&self, child: EntityIx, relation: RelationIx) -> Option<EntityIx> {
        match self.proposal.link {
            _ if relation == self.plan.graph.global_relation => Some(EntityIx::GLOBAL),
            _ if child == NEWBORN => {
                self.proposal.newborn_parents.iter().find(|it| it.0 == relation).map(|it| it.1)
            }
            Some(link) => link.parent_of(self.state, child, relation),
            None => self.state.links.parent(child, relation),
        }
    }

    fn has_cell(&self, entity: EntityIx, cell: Node) -> bool {
        match entity {
            NEWBORN => self.plan.layouts.offset(self.proposal.newborn_kind, cell).is_present(),
            _ => self.state.address(entity, cell).is_some(),
        }
    }

    /// Whether it is a cell that its entity lacks.
    pub fn is_absent(&self, point: Point) -> bool {
        matches!(point, Point::Node(entity, node) if node.get() < self.plan.graph.cells && !self.has_cell(entity, node))
    }

    fn ancestors(&self, entity: EntityIx) -> Ancestors {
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

    /// Visits what `point` depends on directly, within its cyclic component.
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
                holding.visit_inputs(&self.plan.effects[holding.effect].gate_inputs, holding.holder, visit);
            }),
        }
    }

    fn node_inputs(&self, entity: EntityIx, node: Node, visit: &mut dyn FnMut(Point)) {
        let plan = self.plan;
        match plan.graph.subjects[node] {
            Subject::Value(attribute) | Subject::DerivedBase(attribute) if self.has_cell(entity, node) => {
                plan.nodes[node].inputs.iter().for_each(|&input| visit(Point::Node(entity, input)));
                if plan.cells[node].takes_modifiers() {
                    let inherited = self
                        .ancestors(entity)
                        .into_iter()
                        .chain(Some(EntityIx::GLOBAL).filter(|&it| it != entity));
                    std::iter::once(entity)
                        .chain(inherited)
                        .for_each(|holder| self.modifier_inputs(holder, attribute, entity, visit));
                }
            }
            Subject::Sum(relation, attribute) if entity != NEWBORN => {
                let present = self.state.links.children(entity, relation);
                let children = present.chain(self.proposal.links().map(|link| link.child));
                children
                    .filter(|&child| self.parent(child, relation) == Some(entity))
                    .for_each(|child| visit(Point::Node(child, attribute.into())));
            }
            Subject::Via(relation, seen) => {
                self.parent(entity, relation).into_iter().for_each(|parent| visit(Point::Node(parent, seen)));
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
    fn modifier_inputs(
        &self,
        holder: EntityIx,
        attribute: AttributeIx,
        heir: EntityIx,
        visit: &mut dyn FnMut(Point),
    ) {
        let mut of_modifier = |gate: Point, position: usize| {
            let Some(holding) = self.holding(gate) else { return };
            let plan = &self.plan.effects[holding.effect].lasting[position];
            if plan.hit_bit == 0 {
                holding.visit_inputs(&plan.inputs, heir, visit);
                visit(gate);
            }
        };
        let modifiers = &self.state.modifiers;
        let bucket = if holder == NEWBORN { None } else { self.state.bucket(holder, attribute) };
        for (_, record) in bucket.into_iter().flat_map(|bucket| modifiers.terms(&modifiers[bucket])) {
            if let TermOwner::Modifier(ModifierRef::OfEffect(instance, position)) = record.owner
                && (holder == heir || !record.marks.contains(Marks::NOT_INHERITED))
            {
                of_modifier(Point::Gate(instance), position.into());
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

    /// Visits the child's end of each dependency that a link makes by itself.
    pub fn visit_linked(&self, child: EntityIx, relation: RelationIx, visit: &mut dyn FnMut(Point)) {
        let by = &self.plan.relations[relation];
        let summed = by
            .sums
            .iter()
            .filter(|(_, sum)| self.plan.graph.cyclic[*sum])
            .map(|&(attribute, _)| attribute.into());
        by.child_nodes.iter().copied().chain(summed).for_each(|node| visit(Point::Node(child, node)));
    }

    /// Visits a point on each new dependency, since any new cycle runs through one.
    pub fn starts(
        &self,
        heirs_of: &mut impl FnMut(EntityIx, &mut dyn FnMut(EntityIx)),
        visit: &mut dyn FnMut(Point),
    ) {
        let (plan, cyclic) = (self.plan, &self.plan.graph.cyclic);
        let reads_heir = |attribute: AttributeIx| plan.nodes[attribute.into()].reads_heir_in_cycle;
        for (index, &holding) in (0..).zip(self.proposal.coming) {
            visit(Point::ComingGate(index));
            let lasting =
                plan.defs.effects[holding.effect].lasting.iter().zip(&plan.effects[holding.effect].lasting);
            for (def, lasting) in lasting.filter(|(def, _)| cyclic[def.attribute.into()]) {
                holding.visit_inputs(&lasting.inputs, holding.holder, visit);
                if reads_heir(def.attribute) {
                    heirs_of(holding.holder, &mut |heir| visit(Point::Node(heir, def.attribute.into())));
                }
            }
        }
        for ProposedLink { child, relation, parent } in self.proposal.links() {
            self.visit_linked(child, relation, visit);
            if !plan.defs.relations[relation].inherit {
                continue;
            }
            for holder in std::iter::once(parent).chain(self.ancestors(parent)) {
                for attribute in self.state.modified_attributes(plan, holder).filter(|&it| cyclic[it.into()])
                {
                    self.modifier_inputs(holder, attribute, child, visit);
                    if reads_heir(attribute) {
                        heirs_of(child, &mut |heir| visit(Point::Node(heir, attribute.into())));
                    }
                }
            }
        }
    }
}
