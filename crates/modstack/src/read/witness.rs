//! Who may watch the machine run.

use super::{Context, Evaluator};
use crate::Num;
use crate::formula::Step;

/// A step that the machine has just taken.
#[derive(Clone, Copy)]
pub(crate) struct Stepped<'a> {
    pub step: &'a Step,
    /// Among the steps of its program.
    pub place: usize,
    /// The accumulator.
    pub before: Num,
    pub after: Num,
    pub draws_before: u64,
    pub has_skipped: bool,
    pub registers: &'a [Num],
}

/// The machine is compiled once for each witness, so play without one has no trace of it.
pub(crate) trait Witness {
    const IS_PRESENT: bool;

    fn saw(&mut self, evaluator: &Evaluator<'_>, stepped: Stepped<'_>, context: &Context<'_>);
}

impl Witness for () {
    const IS_PRESENT: bool = false;

    fn saw(&mut self, _: &Evaluator<'_>, _: Stepped<'_>, _: &Context<'_>) {}
}
