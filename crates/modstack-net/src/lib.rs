//! Multiplayer for [`modstack`], in both ways that games go online.
//!
//! - **Server authority.** An [`Authority`] beside the server's world takes [`Request`]s and tells each client what
//!   it may see. A [`Replica`] on the client holds that, and predicts the client's own requests. Neither does any
//!   I/O: they take and give packets, which may be lost, repeated or reordered. The `renet` module carries them.
//! - **Lockstep and rollback.** The `ggrs` module runs a whole world on every peer.
//!
//! The manual starts at `docs/networking.md` in the repository.
#![forbid(unsafe_code)]

mod authority;
mod delta;
mod error;
#[cfg(feature = "ggrs")]
pub mod ggrs;
mod layers;
mod order;
#[cfg(feature = "renet")]
pub mod renet;
mod replica;
mod request;
mod stream;
mod wire;

pub use authority::{Authority, ClientId, Settings};
pub use error::NetError;
pub use layers::LayerDifference;
pub use order::{MAX_PAYLOAD, MAX_TARGETS, Order};
pub use replica::{LoggedHit, NeededRules, Replica, ReplicaEffect, ReplicaEvent};
pub use request::{Refusal, Request, RequestId};
pub use wire::{MAX_CONTENT, MAX_PACKET, PROTOCOL_VERSION};

/// The default for the timers of one tick. Effects can renew each other all but endlessly, and a game must not hang.
const TIMER_LIMIT: u64 = 1_000_000;

#[cfg(all(doctest, feature = "renet", feature = "ggrs"))]
#[doc = include_str!("../../../docs/networking.md")]
struct NetworkingPage;

#[cfg(all(doctest, feature = "ggrs"))]
#[doc = include_str!("../../../docs/rollback.md")]
struct RollbackPage;
