//! Where Godot enters the library.
#![allow(unsafe_code, reason = "the trait's rule is for scripts to keep: they call from the main thread")]

use godot::prelude::*;

struct Modstack;

#[gdextension(entry_symbol = modstack_init)]
unsafe impl ExtensionLibrary for Modstack {}
