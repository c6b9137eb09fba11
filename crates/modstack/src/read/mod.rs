//! Reading values and running formulas. Nothing here changes state; it only fills caches.

mod abilities;
mod batch;
mod combine;
mod context;
mod gather;
mod hit;
mod instances;
mod local;
mod machine;
mod passing;
mod reads;
mod script;
mod value;
mod witness;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use abilities::Use;
pub(crate) use combine::{Ranked, Term, Totals, weigh};
pub(crate) use context::{Context, Extra, Hit, ScopedTerm};
pub(crate) use gather::Standing;
pub(crate) use passing::{Passing, Share};
pub(crate) use value::Stage;
pub(crate) use witness::{Stepped, Witness};

use crate::extensions::Extensions;
use crate::index::*;
use crate::rules::Plan;
use crate::state::{Sizes, State};

/// What reads need besides the rules and the state.
pub(crate) struct Services {
    pub extensions: Extensions,
    /// Room to sort more modifiers than fit on the stack.
    ranking: Mutex<Vec<Ranked>>,
    /// During a trial, the cells that reads have filled, which must not outlive it.
    pub on_trial: bool,
    pub filled: Mutex<Vec<Address>>,
}

impl Services {
    pub fn new(extensions: Extensions, sizes: &Sizes) -> Self {
        let ranking =
            Vec::with_capacity(sizes.modifiers.map_or(0, |count| count as usize + crate::limits::SCOPED));
        Self { extensions, ranking: Mutex::new(ranking), on_trial: false, filled: Mutex::default() }
    }
}

/// These buffers hold nothing that a panic in a native could spoil.
pub(crate) fn lock<T>(buffer: &Mutex<T>) -> MutexGuard<'_, T> {
    buffer.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One read or evaluation in progress.
pub(crate) struct Evaluator<'w> {
    pub plan: &'w Plan,
    pub state: &'w State,
    services: &'w Services,
    /// Roughly how many recomputations stand above one another.
    depth: u32,
    /// A cell that lay too deep. Until it is computed, results mean nothing.
    deferred: Option<(EntityIx, Node)>,
    /// How many draws it has made from the target's sequence, which its caller must then spend.
    pub draws: u64,
    /// Whether an operation has left its domain.
    pub fault: bool,
}

impl<'w> Evaluator<'w> {
    #[inline(always)]
    pub fn new(plan: &'w Plan, state: &'w State, services: &'w Services) -> Self {
        Self { plan, state, services, depth: 0, deferred: None, draws: 0, fault: false }
    }

    /// Another, whose faults and draws are its own.
    pub fn afresh(&self) -> Self {
        Self::new(self.plan, self.state, self.services)
    }
}
