//! For each node of the graph: how its cell is computed, and whom to tell when it changes.

use super::graph::{Cause, Graph, Node, Subject, Whose};
use super::straight::{Ripple, Simple, ripple};
use crate::Num;
use crate::definitions::{AttributeDef, Definitions, Role};
use crate::dense::Dense;
use crate::formula::{Expr, Formula};

#[derive(Debug)]
pub(crate) struct CellPlan {
    pub recipe: Recipe,
    pub simple: Option<Simple>,
    /// Whether a `shape`, `min` or `max` acts on the value.
    pub is_shaped: bool,
    /// Whether a hit-gated modifier can reach it.
    pub feels_hits: bool,
    /// Roughly how many calls deep its own formulas go.
    pub height: u32,
    /// Its place in the row of `global`, which is the first row.
    pub global_offset: u32,
}

#[derive(Debug)]
pub(crate) enum Recipe {
    Stored,
    /// An attribute whose base follows this formula.
    Derived(Expr),
    /// The same, with the base cached in this other cell.
    DerivedThrough(u32),
    /// Such a cached base.
    Base(Expr),
    /// With its bounds, if they are constant.
    Pool(Option<Bounds>),
    Meta,
    Sum {
        relation: u16,
        attribute: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Num,
    pub max: Num,
}

impl Bounds {
    #[inline]
    pub fn fit(self, amount: Num) -> Num {
        amount.min(self.max).max(self.min)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NodePlan {
    /// Cells of the same entity whose formulas, or inherited modifiers' conditions, read it.
    pub cells: Vec<u32>,
    /// Pools of the same entity whose bounds read it.
    pub pools: Vec<u32>,
    /// The relation and cell of each sum that it is part of.
    pub sums: Vec<(u16, u32)>,
    /// The relation and node by which children see it.
    pub vias: Vec<(u16, Node)>,
    /// Whether it reaches further than `cells`.
    pub reaches_far: bool,
    /// For a cell, itself and all that follows it, if they are few and none reaches further.
    pub ripple: Box<[Ripple]>,
    /// Every node that follows it without being told, on any entity.
    pub lazy: Vec<Node>,
    pub is_sum: bool,
    /// Whether a modifier's `heir.` condition could make it depend on itself.
    pub reads_heir_in_knot: bool,
    /// The nodes on the same entity that its own formulas read.
    pub inputs: Vec<Node>,
}

pub(super) fn plan_cells(defs: &Definitions, graph: &Graph) -> Dense<CellPlan> {
    let hit_costs = graph.hit_costs(defs);
    let plan = |cell: u32| {
        let hidden = |recipe, height| CellPlan {
            recipe,
            simple: None,
            is_shaped: false,
            feels_hits: false,
            height,
            global_offset: 0,
        };
        let attribute = match graph.subjects[cell] {
            Subject::Value(attribute) | Subject::DerivedBase(attribute) => attribute,
            Subject::Sum(relation, attribute) => return hidden(Recipe::Sum { relation, attribute }, 1),
            _ => unreachable!("only values, bases and sums have cells"),
        };
        let def = &defs.attributes[attribute];
        let height = def.live_formulas().map(|formula| formula.expr.height()).max().unwrap_or(0);
        let recipe = match &def.role {
            Role::Derived(base) if cell != attribute => {
                return hidden(Recipe::Base(base.expr.clone()), height);
            }
            Role::Derived(base) => graph
                .find(Subject::DerivedBase(attribute))
                .map_or_else(|| Recipe::Derived(base.expr.clone()), Recipe::DerivedThrough),
            Role::Stored(_) => Recipe::Stored,
            Role::Pool { .. } => Recipe::Pool(constant_bounds(def, Num::ZERO)),
            Role::Meta(_) => Recipe::Meta,
        };
        let is_shaped = def.shape.is_some() || def.min.is_some() || def.max.is_some();
        CellPlan {
            simple: Simple::of(defs, attribute, &recipe),
            recipe,
            is_shaped,
            feels_hits: hit_costs[attribute].paths > 0,
            height,
            global_offset: 0,
        }
    };
    (0..graph.cells).map(plan).collect()
}

pub(super) fn constant_bounds(def: &AttributeDef, default_min: Num) -> Option<Bounds> {
    let constant = |bound: &Option<Formula>, default| match bound {
        None => Some(default),
        Some(Formula { expr: Expr::Const(bound), .. }) => Some(*bound),
        Some(_) => None,
    };
    Some(Bounds { min: constant(&def.min, default_min)?, max: constant(&def.max, Num::MAX)? })
}

pub(super) fn plan_nodes(graph: &Graph, cells: &Dense<CellPlan>) -> Dense<NodePlan> {
    let mut nodes = Dense::filled(NodePlan::default(), graph.subjects.count());
    let is_pool =
        |node: Node| matches!(cells.get(node as usize), Some(CellPlan { recipe: Recipe::Pool(_), .. }));
    for (from, edges) in graph.edges.indexed() {
        for edge in edges {
            if edge.cause == Cause::Formula {
                nodes[edge.to].inputs.push(from);
            }
            let is_in_knot = graph.rank[from] == graph.rank[edge.to];
            nodes[edge.to].reads_heir_in_knot |=
                is_in_knot && matches!(edge.cause, Cause::Effect(_, Whose::Heir));
            let node = &mut nodes[from];
            match (graph.subjects[edge.to], edge.cause) {
                (Subject::While(_), _) => continue,
                _ if is_pool(edge.to) => {
                    node.pools.push(edge.to);
                    continue;
                }
                (Subject::Sum(relation, _), _) => node.sums.push((relation, edge.to)),
                (Subject::Via(relation, _), _) => node.vias.push((relation, edge.to)),
                (_, Cause::Formula | Cause::Effect(_, Whose::Heir)) => node.cells.push(edge.to),
                _ => {}
            }
            node.lazy.push(edge.to);
        }
        let node = &mut nodes[from];
        node.cells.dedup();
        node.lazy.dedup();
        node.is_sum = matches!(graph.subjects[from], Subject::Sum(..));
        node.reaches_far = !(node.pools.is_empty() && node.sums.is_empty() && node.vias.is_empty());
    }
    for cell in 0..cells.count() {
        nodes[cell].ripple = ripple(cell, &nodes, cells);
    }
    nodes
}
