//! The search, among entities, for the cycles that the graph of names says are possible.
//!
//! It looks at the world as a command would leave it, so a refusal has nothing to undo. It follows only
//! dependencies within one knot of names; content without knots never gets here.

mod imagined;
mod restored;

use imagined::Imagined;

use super::work::{Visited, buffer, most_held};
use super::{Engine, no_room};
use crate::dense::NONE;
use crate::error::Result;
use crate::rules::Plan;
use crate::rules::graph::Node;
use crate::state::{Alertness, GLOBAL, Instance, Sizes, State};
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
