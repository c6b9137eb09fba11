//! The `modstack` command, run as its users run it.

mod content;
mod cookbook;
mod failures;
mod language;
mod run;
mod sim;
mod studio;
mod support;
mod watch;
