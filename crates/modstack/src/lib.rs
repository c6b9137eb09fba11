//! Exact, explainable, deterministic game numbers.
#![forbid(unsafe_code)]

mod content;
mod curve;
mod definitions;
mod dense;
mod error;
mod formula;
mod ids;
mod import;
pub mod limits;
mod num;
mod operation;
mod rules;
mod tooltip;

pub use content::{Checked, Content, ContentError, Diagnostic, Scenario, Severity};
pub use definitions::Replicate;
pub use error::{Error, ErrorKind};
pub use formula::{Query, QueryError, QueryTerm, Side};
pub use ids::*;
pub use num::{Num, ParseNumError};
pub use operation::Op;
pub use rules::Rules;
pub use rules::describe::{AttributeRole, RollRange};
pub use tooltip::{Amount, Stat, StatSlot, StatSubject, Tooltip, TooltipFact, TooltipLine};
