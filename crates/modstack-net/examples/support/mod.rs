//! What the examples and the tests share.
#![allow(dead_code, reason = "each program uses a part")]

pub mod arpg;
pub mod brawl;
pub mod compare;
pub mod link;
pub mod session;
#[cfg(feature = "renet")]
pub mod udp;
