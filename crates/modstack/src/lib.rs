//! Exact, explainable, deterministic game numbers.
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "save"),
    allow(dead_code, unused_imports, reason = "the engine's ways in for saves")
)]

mod application;
mod codegen;
mod compare;
mod content;
mod curve;
mod definitions;
mod dense;
mod engine;
mod error;
mod event;
mod explain;
mod extensions;
mod fault;
mod formula;
mod gear;
mod ids;
mod import;
pub mod limits;
mod names;
mod num;
mod operation;
mod random;
mod read;
#[cfg(feature = "replica")]
#[doc(hidden)]
pub mod replica;
mod rules;
#[cfg(feature = "save")]
mod save;
mod state;
mod store;
mod tooltip;
mod world;

pub use application::{Application, Hit, Modifier, Origin, Spawn};
pub use codegen::IdLanguage;
pub use compare::Difference;
pub use content::{Checked, Content, ContentError, Diagnostic, Scenario, Severity};
pub use definitions::Replicate;
pub use error::{Error, ErrorKind};
pub use event::{EndReason, Event};
pub use explain::{Explanation, Line, LineKind, LineStatus};
pub use extensions::{AfterWrite, Inputs, Outputs, Verdict, Write};
pub use fault::Fault;
pub use formula::Side;
pub use ids::*;
pub use num::{Num, ParseNumError};
pub use operation::Op;
pub use rules::{Query, QueryError, QueryTerm, Rules};
pub use rules::describe::{AttributeRole, RollRange};
#[cfg(feature = "save")]
pub use save::{Divergence, LoadReport, Misfit, Misfits, Recorder, Replay};
pub use tooltip::{Amount, Stat, StatSlot, StatSubject, Tooltip, TooltipFact, TooltipLine};
pub use world::{
    AbilityStatus, ActiveEffect, Capacity, Change, Command, ItemCopy, Outcome, Snapshot, World, WorldBuilder,
};

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../../../docs/determinism.md")]
struct DeterminismPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct RustGuide;
