//! The modstack add-on for Godot 4.
//!
//! The nodes are thin. Each holds a share of a [`session::Session`], and none is bound while a script runs, so a
//! signal's handler may call anything. The calls themselves are those of [`modstack_named`].

mod actor;
mod convert;
mod editor;
mod entry;
mod files;
mod host;
mod methods;
mod natives;
mod result;
mod session;
mod signals;
mod types;
mod wire;
mod world;
