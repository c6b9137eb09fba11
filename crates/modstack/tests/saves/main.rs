//! Saves, exports, hot reload, replays, hashes and diffs.
#![cfg(feature = "save")]

mod changed_content;
mod damage;
mod differences;
mod exports;
mod fixtures;
mod logging_in;
mod loot;
mod patches;
mod round_trips;
mod scene;
