//! Checked content, with all that can be worked out before play.

mod analysis;
pub(crate) mod describe;
pub(crate) mod graph;
mod lookup;

use std::sync::Arc;

use self::graph::Graph;
use crate::definitions::Definitions;

/// Content, checked and compiled. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Rules(Arc<Compiled>);

struct Compiled {
    defs: Definitions,
    graph: Graph,
    brand: u32,
}

impl Rules {
    pub(crate) fn compile(defs: Definitions, graph: Graph) -> Rules {
        Rules(Arc::new(Compiled { brand: lookup::brand(&defs.names), defs, graph }))
    }

    #[inline]
    pub(crate) fn defs(&self) -> &Definitions {
        &self.0.defs
    }

    pub(crate) fn node_name(&self, node: u32) -> String {
        self.0.graph.name(self.defs(), node)
    }

    /// A hash of what the content says, equal on every platform. How it is split into files, its order,
    /// its comments and its scenarios make no difference.
    pub fn fingerprint(&self) -> u64 {
        self.defs().fingerprint
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rules({:016x})", self.fingerprint())
    }
}
