//! Checked content, with all that can be worked out before play.

mod affix_plan;
mod analysis;
mod cell_plan;
pub(crate) mod describe;
mod effect_plan;
pub(crate) mod graph;
mod hit_sorts;
mod layout;
mod lookup;
mod needs;
mod node_plan;
mod plan;
mod query;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use self::affix_plan::{AffixPoolPlan, Weighed};
pub(crate) use self::cell_plan::{Bounds, CellPlan, Limits, PoolPlan, Recipe};
pub(crate) use self::effect_plan::EffectPlan;
use self::graph::Graph;
pub(crate) use self::hit_sorts::HitSorts;
pub(crate) use self::layout::{Layout, LayoutStart, Offset};
pub(crate) use self::lookup::foreign_id;
pub(crate) use self::plan::Plan;
pub use self::query::{Query, QueryError, QueryTerm};
use crate::definitions::Definitions;

/// Content, checked and compiled. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Rules(Arc<Plan>);

impl Rules {
    pub(crate) fn compile(defs: Definitions, graph: Graph) -> Rules {
        Rules(Arc::new(Plan::new(defs, graph)))
    }

    #[inline]
    pub(crate) fn plan(&self) -> &Plan {
        &self.0
    }

    #[inline]
    pub(crate) fn defs(&self) -> &Definitions {
        &self.0.defs
    }

    pub(crate) fn node_name(&self, node: crate::index::Node) -> String {
        self.0.graph.name(self.defs(), node)
    }

    /// A hash of what the content says, equal on every platform. How it is split into files, its order,
    /// its comments and its scenarios make no difference.
    pub fn fingerprint(&self) -> u64 {
        self.defs().fingerprint
    }

    /// A hash of what the [fingerprint](Self::fingerprint) leaves out and players are shown: descriptions, `data` and
    /// translations. A hot reload has something to do if either has changed.
    pub fn wording_hash(&self) -> u64 {
        self.defs().wording_hash
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rules({:016x})", self.fingerprint())
    }
}
