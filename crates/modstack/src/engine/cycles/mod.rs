//! The search, among entities, for the cycles that the graph of names says are possible.
//!
//! It looks at the world as a command would leave it, so a refusal has nothing to undo. It follows only
//! dependencies within one knot of names; content without knots never gets here.

mod restored;

use super::work::{Visited, buffer, most_held};
use super::{Engine, no_room};
use crate::dense::NONE;
use crate::error::Result;
use crate::rules::graph::{Input, Node, Subject, Whose};
use crate::rules::{Plan, Recipe};
use crate::state::{Alertness, Ancestors, GLOBAL, Instance, Marks, Sizes, State, ancestors_by, is_of_effect};
use crate::{Error, limits};

/// Stands for an entity that is about to be spawned.
pub(super) const NEWBORN: u32 = NONE - 2;
/// The depth of a point whose inputs are still being searched.
const OPEN: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Point {
    Node(u32, Node),
    /// The `while` of an instance, and of one of a proposal's effects.
    Gate(u32),
    ComingGate(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Holding {
    pub effect: u32,
    pub holder: u32,
    pub source: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProposedLink {
    pub child: u32,
    pub relation: u16,
    pub parent: u32,
}

impl ProposedLink {
    pub(super) fn parent_of(&self, state: &State, child: u32, relation: u16) -> u32 {
        if (child, relation) == (self.child, self.relation) {
            self.parent
        } else {
            state.links.parent(child, relation)
        }
    }
}

/// What a command would change.
#[derive(Clone, Copy)]
pub(super) struct Proposal<'a> {
    pub coming: &'a [Holding],
    pub is_leaving: &'a dyn Fn(u32, &Instance) -> bool,
    pub link: Option<ProposedLink>,
    /// The kind of [`NEWBORN`].
    pub newborn: Option<u32>,
    pub longest_chain: usize,
}

impl Proposal<'_> {
    pub const NOTHING: Proposal<'static> = Proposal {
        coming: &[],
        is_leaving: &|_, _| false,
        link: None,
        newborn: None,
        longest_chain: limits::CHAIN,
    };
}

#[derive(Debug)]
pub(super) struct Search {
    /// The length of the longest chain of inputs that ends in each point.
    depths: Visited<Point, u32>,
    /// Points to search, and with `true` those on the current path.
    pending: Vec<(Point, bool)>,
    listed: Visited<u32, ()>,
    pub coming: Vec<Holding>,
    /// Whether proposals pass unsearched, for one search of the whole world to follow.
    is_put_off: bool,
}

enum Failure {
    Cycle(Point),
    TooLong,
}

impl Search {
    pub fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let knotted = plan.graph.cyclic.iter().filter(|&&is_cyclic| is_cyclic).count() as u64;
        let points =
            sizes.derive(|all| if knotted == 0 { 0 } else { (all.entities + 1) * knotted + all.instances });
        Self {
            depths: Visited::new(points),
            pending: buffer(sizes.derive(|all| {
                if knotted == 0 { 0 } else { 4 * u64::from(points.unwrap_or(0)) + all.details }
            })),
            listed: Visited::new(
                sizes.derive(|all| if plan.inheriting.len() > 1 { all.entities } else { 0 }),
            ),
            coming: buffer(sizes.derive(|_| most_held(plan) as u64)),
            is_put_off: false,
        }
    }

    #[inline]
    pub fn forget(&mut self) {
        self.depths.clear();
        self.pending.clear();
    }

    /// Lists `entity` and all that inherit from it, each once.
    pub fn list_heirs(&mut self, plan: &Plan, state: &State, entity: u32, heirs: &mut Vec<u32>) {
        heirs.push(entity);
        if entity == GLOBAL {
            return heirs.extend(state.links.children(GLOBAL, plan.graph.global_relation, Alertness::Quiet));
        }
        let mut position = 0;
        while let Some(&parent) = heirs.get(position) {
            position += 1;
            for &relation in
                plan.inheriting.iter().filter(|_| parent != NEWBORN && state.entities[parent].children > 0)
            {
                let children = state.links.children(parent, relation, Alertness::Quiet);
                heirs.extend(
                    children.filter(|&child| plan.inheriting.len() == 1 || self.listed.insert(child, ())),
                );
            }
        }
        self.listed.clear();
    }

    /// Searches all that is pending, depth first.
    fn run(&mut self, world: &Imagined<'_>, longest: usize) -> std::result::Result<(), Failure> {
        let mut open = 0;
        while let Some(&(point, is_open)) = self.pending.last() {
            if is_open {
                let mut depth = 0;
                world.inputs(point, &mut |input| depth = depth.max(self.depths.get(input).unwrap_or(0)));
                self.depths.insert(point, depth + 1);
                self.pending.pop();
                open -= 1;
                continue;
            }
            match self.depths.get(point) {
                Some(OPEN) => return Err(Failure::Cycle(point)),
                Some(_) => _ = self.pending.pop(),
                None if open >= longest => return Err(Failure::TooLong),
                None => {
                    self.depths.insert(point, OPEN);
                    self.pending.pop();
                    self.pending.push((point, true));
                    open += 1;
                    world.inputs(point, &mut |input| self.pending.push((input, false)));
                }
            }
        }
        Ok(())
    }
}

/// The world with a proposal carried out.
struct Imagined<'a> {
    plan: &'a Plan,
    state: &'a State,
    proposal: &'a Proposal<'a>,
}

impl Imagined<'_> {
    fn parent(&self, child: u32, relation: u16) -> u32 {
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

    fn node(&self, point: Point) -> Option<Node> {
        match point {
            Point::Node(_, node) => Some(node),
            gate => self.plan.effects[self.holding(gate)?.effect].gate,
        }
    }

    /// Visits what `point` depends on directly, within its knot.
    fn inputs(&self, point: Point, visit: &mut dyn FnMut(Point)) {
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
    fn starts(&self, heirs_of: &mut impl FnMut(u32, &mut dyn FnMut(u32)), visit: &mut dyn FnMut(Point)) {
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

impl Engine<'_> {
    pub(super) fn check_proposal(&mut self, proposal: &Proposal<'_>) -> Result<()> {
        let is_empty = proposal.coming.is_empty() && proposal.link.is_none();
        if !self.plan.has_knots || is_empty || self.work.search.is_put_off {
            return Ok(());
        }
        let (plan, state) = (self.plan, &*self.state);
        let (search, heirs) = (&mut self.work.search, &mut self.work.entities);
        let world = Imagined { plan, state, proposal };
        let mut pending = std::mem::take(&mut search.pending);
        let mut heirs_of = |entity, visit: &mut dyn FnMut(u32)| {
            search.list_heirs(plan, state, entity, heirs);
            heirs.drain(..).for_each(visit);
        };
        world.starts(&mut heirs_of, &mut |point| {
            if world.node(point).is_some_and(|node| plan.graph.cyclic[node]) {
                pending.push((point, false));
            }
        });
        search.pending = pending;
        let outcome = search.run(&world, proposal.longest_chain).map_err(|failure| match failure {
            Failure::TooLong => no_room("a value would be read through a chain longer than `limits::CHAIN`"),
            Failure::Cycle(start) => {
                let path = search.pending.iter().filter(|(_, is_open)| *is_open).map(|&(point, _)| point);
                Error::cycle(
                    self.rules,
                    path.skip_while(|&point| point != start).filter_map(|point| world.node(point)),
                )
            }
        });
        search.forget();
        outcome
    }

    /// The length of the longest chain within its knot that ends in `point`. It is kept until the write ends.
    pub(super) fn depth_of(&mut self, point: Point) -> u32 {
        let search = &mut self.work.search;
        search.pending.push((point, false));
        // Commands that would close a cycle are refused, so this search cannot fail.
        _ = search
            .run(&Imagined { plan: self.plan, state: self.state, proposal: &Proposal::NOTHING }, usize::MAX);
        search.depths.get(point).unwrap_or(0).max(1)
    }
}
