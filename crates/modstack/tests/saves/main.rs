//! Saves, exports, hot reload, replays, hashes and diffs.
#![cfg(feature = "save")]

#[cfg(feature = "import")]
mod census;
mod changed_content;
#[cfg(feature = "import")]
#[allow(dead_code, reason = "the battle uses the rest")]
#[path = "../battle/chaos.rs"]
mod chaos;
mod damage;
mod differences;
mod duel;
mod exports;
mod fixtures;
mod format_2;
mod logging_in;
mod loot;
mod patches;
#[cfg(feature = "import")]
mod released;
mod round_trips;
mod scene;
