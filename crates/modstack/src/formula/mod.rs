//! Formulas and scripts: their checked form, and the parser that produces it.

mod compiler;
mod expr;
mod operators;
mod place;
mod problem;
mod script;

pub(crate) use compiler::*;
pub(crate) use expr::*;
pub(crate) use place::{Place, Type};
pub(crate) use problem::Problem;
pub use script::Side;
pub(crate) use script::*;
