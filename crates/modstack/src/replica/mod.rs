//! What `modstack-net` needs from inside the engine. It is no part of the API, and changes with any version.
//!
//! A server [captures](Sight::capture) entities as [`Fact`]s. A client builds a [`Mirror`] of each entity that it
//! owns: a small world under [`PredictionRules`], which is the rules with all that a client cannot know taken out.
//! So prediction is the ordinary engine at work, and the engine has no mode for it.

mod capture;
mod changes;
#[cfg(feature = "fluent")]
mod description;
mod explanation;
mod fact;
mod install;
mod log;
mod mirror;
mod prediction;
mod public;
mod sight;

pub use changes::Tracker;
#[cfg(feature = "fluent")]
pub use description::user_and_item;
pub use fact::{EffectFact, Fact, ItemFact, Key, LineFact};
pub use log::{LogEntry, Standpoint};
pub use mirror::Mirror;
pub use prediction::PredictionRules;
pub use public::PublicEffectFact;
pub use sight::Sight;

pub use crate::event::followers::{CueCursor, Detour, Passage};
pub use crate::event::retraction::{Retraction, Subject};
use crate::{Id, Rules};

/// The id at a place in its table, if there is one.
pub fn id_at<I: Id>(rules: &Rules, index: u32) -> Option<I> {
    (index < rules.defs().names.table(I::TABLE).count()).then(|| I::new(index, rules.names_hash()))
}

/// A hash of what each layer says by itself. Empty if there is only one.
pub fn layer_hashes(rules: &Rules) -> &[u64] {
    &rules.defs().layers.hashes
}
