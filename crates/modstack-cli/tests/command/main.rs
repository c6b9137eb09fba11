//! The `modstack` command, run as its users run it.

mod best;
mod content;
mod cookbook;
mod diff;
mod docs;
mod failures;
mod ids;
mod language;
mod layers;
mod released;
mod replay;
mod run;
mod sim;
mod studio;
mod support;
mod text;
mod vary;
mod watch;
