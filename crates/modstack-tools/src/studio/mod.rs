//! The studio's server. One page asks its questions of a `workbench`, which plays scenarios, or of a `live` game.

pub mod assets;
mod best;
mod catalogue;
mod comparison;
mod explanation;
mod hits;
mod http;
mod live;
mod recording;
mod request;
mod sheet;
mod simulation;
mod take;
mod timeline;
mod workbench;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

pub(crate) use http::serve;
pub use live::Studio;
pub use workbench::{Workbench, open_file};

/// Nothing that the studio locks is left half changed by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Versions of the content count on from here, so that a page can tell a server that has been started again.
fn first_version() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as u64)
}
