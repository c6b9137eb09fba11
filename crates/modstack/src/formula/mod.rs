//! Formulas and scripts: their checked form, and the parser that produces it.

mod expr;
mod script;

pub(crate) use expr::*;
pub use script::Side;
pub(crate) use script::*;
