//! The C ABI of modstack. `include/modstack.h` and the `*.g.cs` files in `csharp/` are generated from this crate,
//! and the header gives every type here the prefix `Modstack`. The header is the API; the Rust items are not, and
//! may change in any release.
//!
//! # Safety
//!
//! One contract covers every function. A pointer is null, or valid for its type and its count for the whole
//! call; a string ends with a zero byte; an object is not used after it is freed; and a call that takes an
//! object by a pointer that is not `const` overlaps no other call on it.
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "the contract above is every function's, and the only `unsafe` is following the caller's pointers"
)]

mod abilities;
mod attributes;
mod authority;
mod callbacks;
mod crafting;
mod descriptions;
mod effects;
mod entities;
mod enums;
mod estimates;
mod events;
mod explain;
mod gear;
mod handles;
mod hooks;
mod memory;
mod natives;
mod numbers;
mod outputs;
mod packets;
mod replica;
mod replica_events;
mod replica_reads;
mod requests;
mod rules;
mod state;
mod status;
mod studio;
mod traces;
mod world;

pub use abilities::*;
pub use attributes::*;
pub use authority::*;
pub use callbacks::*;
pub use crafting::*;
pub use descriptions::*;
pub use effects::*;
pub use entities::*;
pub use enums::*;
pub use estimates::*;
pub use events::*;
pub use explain::*;
pub use gear::*;
pub use handles::*;
pub use hooks::*;
pub use memory::*;
pub use natives::*;
pub use numbers::*;
pub use outputs::*;
pub use packets::*;
pub use replica::*;
pub use replica_events::*;
pub use replica_reads::*;
pub use requests::*;
pub use rules::*;
pub use state::*;
pub use status::*;
pub use studio::*;
pub use traces::*;
pub use world::*;
