//! From the text of formulas and scripts to their checked form.

use super::{ExecutionBody, Expr, Place, Problem, Type};
use crate::definitions::Names;

/// As much of an attribute's role as formulas need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Stored,
    Derived,
    Pool,
    Meta,
}

/// An entry of `[calculations]`.
#[derive(Clone, Debug)]
pub(crate) enum Calculation<'a> {
    Text(&'a str),
    /// `native` is its index in `Definitions::natives`.
    Native {
        native: u32,
        reads: Vec<&'a str>,
    },
    /// The entry is malformed, which has been reported. Its uses fail quietly.
    Broken,
}

/// A problem in the text of a calculation, or in one of a native's reads.
#[derive(Clone, Debug)]
pub(crate) struct CalculationProblem {
    /// Its place in the list given to [`Compiler::new`].
    pub calculation: usize,
    /// Which read, for a native.
    pub read: Option<usize>,
    pub problem: Problem,
}

/// An `Err` with no problems means that the text uses a calculation whose problems were already given.
pub(crate) type Parsed<T> = Result<T, Vec<Problem>>;

/// Parses and checks all the formulas of one content.
pub(crate) struct Compiler<'a> {
    names: &'a Names,
}

impl<'a> Compiler<'a> {
    /// Checks every calculation, used or not. `Table::Arg` must already hold [`args_read`] of every text,
    /// and `storage` has an entry for each attribute.
    pub fn new(
        names: &'a Names,
        storage: Vec<Storage>,
        calculations: &[(&'a str, Calculation<'a>)],
    ) -> (Compiler<'a>, Vec<CalculationProblem>) {
        todo!()
    }

    pub fn formula(&mut self, text: &str, place: Place, wanted: Type) -> Parsed<Expr> {
        todo!()
    }

    pub fn script(&mut self, text: &str) -> Parsed<ExecutionBody> {
        todo!()
    }

    /// One of a native execution's `reads`, or a scoped modifier's `read`: an `Expr::Read` or
    /// `Expr::Snapshot`, or for natives also an arg, a transient, `level`, `stacks` or `hit.has`.
    pub fn read(&mut self, text: &str) -> Parsed<Expr> {
        todo!()
    }

    /// The number of the transient `name`, which is given one if it has none.
    pub fn transient(&mut self, name: &str) -> u32 {
        todo!()
    }

    /// The calculations that no formula or script compiled so far uses, by their place in the list.
    pub fn unused_calculations(&self) -> Vec<usize> {
        todo!()
    }
}

/// The names in each `arg(…)` of a formula, script or native read, even one with errors.
pub(crate) fn args_read(text: &str) -> Vec<&str> {
    todo!()
}

/// Whether formulas keep `word` for themselves, so that no attribute or relation may start with it.
pub(crate) fn is_reserved(word: &str) -> bool {
    todo!()
}
