//! The tools of [`modstack`] as a library: scenarios, balance simulation and the studio, with your game's own natives
//! and hooks.
//!
//! [`Tools`] plays scenarios, and [`Studio`] shows a running game. The manual is the `docs` folder of the repository.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `command` | yes | `Tools::main`, which is the `modstack` command with its flags, watcher and terminal |
#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "command"), allow(dead_code, unused_imports, reason = "the command uses more"))]

mod best;
#[cfg(feature = "command")]
mod commands;
#[cfg(feature = "command")]
mod diff;
mod output;
mod project;
mod report;
mod scenario;
mod sim;
mod studio;
mod tools;
#[cfg(feature = "command")]
mod watch;

pub use sim::Statistics;
pub use sim::columns::Column;
pub use studio::Studio;
pub use tools::{ToolError, Tools};

#[cfg(all(doctest, feature = "command"))]
#[doc = include_str!("../../../docs/tools-in-your-game.md")]
struct Guide;
