//! Reading values and evaluating formulas. Nothing here changes state; it only fills caches.

mod combine;
mod eval;
mod gather;
mod looks;
mod ripple;
mod scope;
mod script;
mod shortcuts;
mod value;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use combine::{Ranked, Term, Totals, weigh};
pub(crate) use gather::Standing;
pub(crate) use scope::{Extra, Hit, Scope, ScopedTerm};
pub(crate) use value::Stage;

use crate::extensions::Extensions;
use crate::random::Dice;
use crate::rules::Plan;
use crate::state::{Sizes, State};

/// What reads need besides the rules and the state.
pub(crate) struct Aids {
    pub extensions: Extensions,
    /// Room to sort more modifiers than fit on the stack.
    ranking: Mutex<Vec<Ranked>>,
    /// During a trial, the cells that reads have filled, which must not outlive it.
    pub on_trial: bool,
    pub filled: Mutex<Vec<u32>>,
}

impl Aids {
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
pub(crate) struct Reader<'w> {
    pub plan: &'w Plan,
    pub state: &'w State,
    aids: &'w Aids,
    /// Roughly how many calls deep the recomputations stand.
    depth: u32,
    /// A cell, as entity and index, that lay too deep. Until it is computed, results mean nothing.
    deferred: Option<(u32, u32)>,
    /// Whether an operation has left its domain.
    pub fault: bool,
    /// The target's, once a script has drawn.
    pub dice: Option<Dice>,
}

impl<'w> Reader<'w> {
    #[inline(always)]
    pub fn new(plan: &'w Plan, state: &'w State, aids: &'w Aids) -> Self {
        Self { plan, state, aids, depth: 0, deferred: None, fault: false, dice: None }
    }
}
