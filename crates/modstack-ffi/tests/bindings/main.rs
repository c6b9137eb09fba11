//! The Rust side of the bindings' tests. `.ci/bindings` runs these, then the C and C# programs beside them.

mod abilities;
mod allocation;
mod complete;
mod crafting;
mod descriptions;
mod fight;
mod generated;
mod parents;
