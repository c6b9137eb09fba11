#![doc = include_str!("../README.md")]

#[cfg_attr(packaged, path = "../shared/lib.rs")]
#[cfg_attr(not(packaged), path = "../../bevy_modstack/src/lib.rs")]
mod shared;

pub use shared::*;
