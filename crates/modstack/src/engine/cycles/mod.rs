//! The search, among entities, for the cycles that the graph of names says are possible.
//!
//! It looks at the world as a command would leave it, so a refusal has nothing to undo. It follows only
//! dependencies within one cyclic component of that graph, and starts only where the effects that entities
//! really have make a cycle of names. Most content never gets here.

mod live;
mod proposed;
mod restored;

use live::LiveCycles;
use proposed::Proposed;

use super::work::{Visited, buffer, most_held};
use super::{Engine, no_room};
use crate::error::Result;
use crate::index::*;
use crate::rules::Plan;
use crate::rules::graph::{Input, Subject, Whose};
use crate::state::{Instance, Request, Sizes, State};
use crate::{Error, limits};

/// Stands for an entity that is about to be spawned.
pub(super) const NEWBORN: EntityIx = EntityIx::LAST;
/// The depth of a point whose inputs are still being searched.
const OPEN: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Point {
    Node(EntityIx, Node),
    /// The `while` of an instance, and of one of a proposal's effects.
    Gate(InstanceIx),
    ComingGate(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Holding {
    pub effect: EffectIx,
    pub holder: EntityIx,
    pub source: Option<EntityIx>,
}

impl Holding {
    /// Visits the points that some of its formulas read, when its modifiers land on `heir`.
    fn visit_inputs(self, inputs: &[Input], heir: EntityIx, visit: &mut dyn FnMut(Point)) {
        for input in inputs {
            let entity = match input.whose {
                Whose::Holder => Some(self.holder),
                Whose::Source => self.source,
                Whose::Heir => Some(heir),
            };
            entity.into_iter().for_each(|entity| visit(Point::Node(entity, input.node)));
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProposedLink {
    pub child: EntityIx,
    pub relation: RelationIx,
    pub parent: EntityIx,
}

impl ProposedLink {
    pub(super) fn parent_of(&self, state: &State, child: EntityIx, relation: RelationIx) -> Option<EntityIx> {
        if (child, relation) == (self.child, self.relation) {
            Some(self.parent)
        } else {
            state.links.parent(child, relation)
        }
    }
}

/// The parents that a new entity starts with, each by another relation.
pub(crate) type FirstLinks = [(RelationIx, EntityIx)];

/// What a command would change.
#[derive(Clone, Copy)]
pub(super) struct Proposal<'a> {
    pub coming: &'a [Holding],
    pub is_leaving: &'a dyn Fn(InstanceIx, &Instance) -> bool,
    pub link: Option<ProposedLink>,
    /// The kind of [`NEWBORN`].
    pub newborn_kind: Option<KindIx>,
    pub newborn_parents: &'a FirstLinks,
    pub longest_chain: usize,
}

impl Proposal<'_> {
    pub const NOTHING: Proposal<'static> = Proposal {
        coming: &[],
        is_leaving: &|_, _| false,
        link: None,
        newborn_kind: None,
        newborn_parents: &[],
        longest_chain: limits::CHAIN,
    };

    fn links(&self) -> impl Iterator<Item = ProposedLink> {
        let of_newborn = |&(relation, parent)| ProposedLink { child: NEWBORN, relation, parent };
        self.link.into_iter().chain(self.newborn_parents.iter().map(of_newborn))
    }
}

#[derive(Debug)]
pub(crate) struct Search {
    /// The length of the longest chain of inputs that ends in each point.
    depths: Visited<Point, u32>,
    /// Points to search, and with `true` those on the current path.
    pending: Vec<(Point, bool)>,
    listed: Visited<EntityIx, ()>,
    live: LiveCycles,
    pub(super) coming: Vec<Holding>,
    /// Whether proposals pass unsearched, for one search of the whole world to follow.
    is_put_off: bool,
}

enum Failure {
    Cycle(Point),
    TooLong,
}

impl Search {
    pub fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let cyclic = || plan.graph.subjects.indexed().filter(|&(node, _)| plan.graph.cyclic[node]);
        let count = |is_of_sort: fn(&Subject) -> bool| cyclic().filter(|it| is_of_sort(it.1)).count() as u64;
        let cells = count(|it| matches!(it, Subject::Value(_) | Subject::DerivedBase(_) | Subject::Sum(..)));
        let vias = count(|it| matches!(it, Subject::Via(..)));
        // An entity has only the cells of its row, and only a tag that is granted has inputs.
        let points = sizes.derive(|all| match plan.may_cycle {
            true => cells + all.entities * (cells.min(all.row) + vias) + all.details + all.instances,
            false => 0,
        });
        Self {
            depths: Visited::new(points),
            pending: buffer(sizes.derive(|all| {
                if plan.may_cycle { 4 * u64::from(points.unwrap_or(0)) + all.details } else { 0 }
            })),
            listed: Visited::new(
                sizes.derive(|all| if plan.inheriting.len() > 1 { all.entities } else { 0 }),
            ),
            live: LiveCycles::new(count(|_| true), sizes),
            coming: buffer(sizes.derive(|all| most_held(plan, all.instances))),
            is_put_off: false,
        }
    }

    #[inline]
    pub fn forget(&mut self) {
        self.depths.clear();
        self.pending.clear();
    }

    /// Lists `entity` and all that inherit from it, each once.
    pub fn list_heirs(&mut self, plan: &Plan, state: &State, entity: EntityIx, heirs: &mut Vec<EntityIx>) {
        heirs.push(entity);
        if entity == EntityIx::GLOBAL {
            return heirs.extend(state.links.children(entity, plan.graph.global_relation));
        }
        let mut position = 0;
        while let Some(&parent) = heirs.get(position) {
            position += 1;
            for &relation in
                plan.inheriting.iter().filter(|_| parent != NEWBORN && state.entities[parent].has_children())
            {
                let children = state.links.children(parent, relation);
                heirs.extend(
                    children.filter(|&child| plan.inheriting.len() == 1 || self.listed.insert(child, ())),
                );
            }
        }
        self.listed.clear();
    }

    /// Searches all that is pending, depth first.
    fn run(&mut self, world: &Proposed<'_>, longest: usize) -> std::result::Result<(), Failure> {
        let mut open = 0;
        while let Some(&(point, is_open)) = self.pending.last() {
            if is_open {
                let mut depth = 0;
                world.inputs(point, &mut |input| depth = depth.max(self.depths.get(input).unwrap_or(1)));
                self.depths.insert(point, depth + 1);
                self.pending.pop();
                open -= 1;
                continue;
            }
            match self.depths.get(point) {
                Some(OPEN) => return Err(Failure::Cycle(point)),
                Some(_) => _ = self.pending.pop(),
                None if open >= longest => return Err(Failure::TooLong),
                // Such a point has no inputs, and is not worth remembering.
                None if world.is_absent(point) => _ = self.pending.pop(),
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

impl Engine<'_> {
    /// Whether an application would close a cycle. `replaced` is the instance that it joins.
    #[inline(always)]
    pub fn check_cycle(
        &mut self,
        request: &Request,
        holder: EntityIx,
        replaced: Option<InstanceIx>,
    ) -> Result<()> {
        if !self.plan.effects[request.effect].may_cycle {
            return Ok(());
        }
        let coming = [Holding { effect: request.effect, holder, source: request.source }];
        let is_leaving = &|index, _: &Instance| Some(index) == replaced;
        self.check_proposal(&Proposal { coming: &coming, is_leaving, ..Proposal::NOTHING })
    }

    pub(super) fn check_proposal(&mut self, proposal: &Proposal<'_>) -> Result<()> {
        let is_empty = proposal.coming.is_empty() && proposal.links().next().is_none();
        if !self.plan.may_cycle || is_empty || self.work.search.is_put_off {
            return Ok(());
        }
        let (plan, state) = (self.plan, &*self.state);
        let (search, heirs) = (&mut self.work.search, &mut self.work.lists.entities);
        let world = Proposed { plan, state, proposal };
        let mut pending = std::mem::take(&mut search.pending);
        let mut heirs_of = |entity, visit: &mut dyn FnMut(EntityIx)| {
            search.list_heirs(plan, state, entity, heirs);
            heirs.drain(..).for_each(visit);
        };
        world.starts(&mut heirs_of, &mut |point| {
            if world.node(point).is_some_and(|node| plan.graph.cyclic[node]) {
                pending.push((point, false));
            }
        });
        let mut is_live = |node| search.live.contains(plan, state, proposal.coming, node);
        pending.retain(|&(point, _)| world.node(point).is_some_and(&mut is_live));
        search.live.forget();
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

    /// The length of the longest chain within its cyclic component that ends in `point`. It is kept until the write ends.
    pub(super) fn depth_of(&mut self, point: Point) -> u32 {
        let search = &mut self.work.search;
        search.pending.push((point, false));
        // Commands that would close a cycle are refused, so this search cannot fail.
        _ = search
            .run(&Proposed { plan: self.plan, state: self.state, proposal: &Proposal::NOTHING }, usize::MAX);
        search.depths.get(point).unwrap_or(0).max(1)
    }
}
