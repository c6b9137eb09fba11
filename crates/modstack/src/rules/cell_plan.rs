//! How each cell is computed.

use super::graph::{Graph, Subject};
use crate::Num;
use crate::definitions::{AttributeDef, Definitions, MetaDef, Occasion, PoolPolicy, Role};
use crate::dense::Dense;
use crate::formula::{Code, Formula};
use crate::index::*;

#[derive(Debug)]
pub(crate) struct CellPlan {
    pub recipe: Recipe,
    pub limits: Limits,
    /// Its bit in masks of hit-gated modifiers, and the bits of all those that reach it.
    pub hit_bit: u32,
    pub hit_mask: u32,
    /// For a pool or a meta attribute, the first of its three bits in masks of occasions.
    occasions: u64,
    /// Whether any `dealing` or `taking` trigger is about it.
    pub is_intercepted: bool,
    /// Where `global` has it.
    pub global_address: Address,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Recipe {
    Stored,
    /// An attribute whose base follows this formula.
    Derived(Code),
    /// The same, with the base cached in this other cell.
    DerivedThrough(Node),
    /// Such a cached base.
    Base(Code),
    Pool(PoolPlan),
    Meta(MetaDef),
    Sum(RelationIx, AttributeIx),
}

/// What `shape`, `max` and `min` do to the result of an attribute's modifiers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limits {
    None,
    Constant(Bounds),
    Formulas,
}

#[derive(Debug)]
pub(crate) struct PoolPlan {
    pub policy: PoolPolicy,
    pub constant_min: Option<Num>,
    pub constant_max: Option<Num>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub min: Num,
    pub max: Num,
}

impl Bounds {
    #[inline(always)]
    pub fn fit(self, amount: Num) -> Num {
        amount.min(self.max).max(self.min)
    }
}

impl PoolPlan {
    pub fn constant_bounds(&self) -> Option<Bounds> {
        Some(Bounds { min: self.constant_min?, max: self.constant_max? })
    }
}

impl CellPlan {
    #[inline(always)]
    pub fn pool(&self) -> Option<&PoolPlan> {
        if let Recipe::Pool(pool) = &self.recipe { Some(pool) } else { None }
    }

    #[inline(always)]
    pub fn takes_modifiers(&self) -> bool {
        matches!(self.recipe, Recipe::Stored | Recipe::Derived(_) | Recipe::DerivedThrough(_))
    }

    /// The bit of an occasion that concerns this attribute.
    #[inline(always)]
    pub fn bit_of(&self, occasion: Occasion) -> u64 {
        match occasion {
            Occasion::Taken(_) | Occasion::Depleted(_) => self.occasions,
            Occasion::Dealt(_) => self.occasions << 1,
            Occasion::Dealing(_) => self.occasions << 3,
            Occasion::Taking(_) => self.absorb_bit(),
            _ => 0,
        }
    }

    /// The bit that its absorbs have among the occasions.
    #[inline(always)]
    pub fn absorb_bit(&self) -> u64 {
        self.occasions << 2
    }
}

pub(super) fn plan_cells(defs: &Definitions, graph: &Graph) -> Dense<Node, CellPlan> {
    let hit_costs = graph.hit_costs(defs);
    let mut occasions = (0..(u64::BITS - 1) / 4).map(|place| 1 << (4 * place)).cycle();
    let plain = |recipe| CellPlan {
        recipe,
        limits: Limits::None,
        hit_bit: 0,
        hit_mask: 0,
        occasions: 0,
        is_intercepted: false,
        global_address: Address::new(0),
    };
    let plan = |cell: Node| {
        let attribute = match graph.subjects[cell] {
            Subject::Value(attribute) | Subject::DerivedBase(attribute) => attribute,
            Subject::Sum(relation, attribute) => return plain(Recipe::Sum(relation, attribute)),
            _ => unreachable!("only values, bases and sums have cells"),
        };
        let AttributeDef { role, min, max, shape, absent: _, replicate: _ } = &defs.attributes[attribute];
        let constant =
            |bound: &Option<Formula>, default| bound.as_ref().map_or(Some(default), Formula::constant);
        let recipe = match role {
            Role::Derived(base) if cell != attribute.into() => return plain(Recipe::Base(base.code.clone())),
            Role::Derived(base) => (graph.find(Subject::DerivedBase(attribute)))
                .map_or_else(|| Recipe::Derived(base.code.clone()), Recipe::DerivedThrough),
            Role::Stored(_) => Recipe::Stored,
            &Role::Pool { policy, start: _ } => {
                let (constant_min, constant_max) = (constant(min, Num::ZERO), constant(max, Num::MAX));
                Recipe::Pool(PoolPlan { policy, constant_min, constant_max })
            }
            Role::Meta(meta) => Recipe::Meta(meta.clone()),
        };
        let limits = match (shape, constant(min, Num::MIN), constant(max, Num::MAX)) {
            (None, Some(Num::MIN), Some(Num::MAX)) => Limits::None,
            (None, Some(min), Some(max)) => Limits::Constant(Bounds { min, max }),
            _ => Limits::Formulas,
        };
        let (cost, mut plan) = (hit_costs[attribute], plain(recipe));
        if !plan.takes_modifiers() {
            plan.occasions = occasions.next().unwrap_or(1);
        }
        CellPlan { limits, hit_bit: cost.bit, hit_mask: cost.mask, ..plan }
    };
    Node::up_to(graph.cells).map(plan).collect()
}
