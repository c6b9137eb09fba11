//! The scenario language: text is read into a [`Script`], which is played on a [`Stage`].

mod act;
mod failure;
mod grammar;
mod names;
mod parse;
mod play;
mod problem;
mod script;
mod stage;
mod words;

pub use failure::Failure;
pub use names::{Slot, Sort};
pub use parse::Source;
pub use play::{Limits, Note, Observer, Settings, Unobserved, play};
pub use problem::{Problem, suggestion};
pub use script::Script;
pub use stage::Stage;
