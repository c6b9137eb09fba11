//! Formulas and scripts: their checked form, and the parser that produces it.

mod act;
mod calculations;
mod code;
mod compiler;
mod expr;
mod lexer;
mod operators;
mod parser;
mod place;
mod problem;

mod script;
mod spelling;
#[cfg(test)]
mod tests;
mod vocabulary;

pub(crate) use act::{Abilities, Act, Assign};
pub(crate) use calculations::{Calculation, CalculationProblem};
pub(crate) use code::{Code, Comparison, NativeCode, Operand, Program, Scaled, Step};
pub(crate) use compiler::{Compiler, args_read, parse_query};
pub(crate) use expr::*;
pub(crate) use lexer::{bare_tokens, numbers_in};
pub(crate) use operators::truth;

pub(crate) use parser::is_keyword;
pub(crate) use place::{Host, Place, Type};
pub(crate) use problem::{Parsed, Problem, dice_as_roll};

pub use script::Side;
pub(crate) use script::*;
pub(crate) use vocabulary::{Storage, is_reserved};
