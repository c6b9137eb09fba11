//! The scenario language: text is read into a [`Script`], which is played on a [`Stage`].
//!
//! It imports nothing else of this crate, because the simulator and the fuzzer compile it by its path.

mod act;
mod failure;
mod formula;
mod grammar;
mod hits;
mod names;
mod observer;
mod parse;
mod play;
mod problem;
mod recorded;
mod script;
mod settings;
mod spaced;
mod stage;
mod visit;
mod words;

pub use failure::Failure;
pub use formula::Formula;
pub use hits::hit_with_follow_ups;
pub use names::{Slot, Sort};
pub use observer::{Note, Observer};
pub use parse::Source;
pub use play::play;
pub use problem::{Problem, suggestion};
pub use recorded::{Opened, numbered_name};
pub use script::Script;
pub use settings::{Limits, Settings};
pub use spaced::names_of;
pub use stage::Stage;
pub use visit::Visitor;
