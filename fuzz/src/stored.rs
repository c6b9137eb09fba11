//! Saves, exports and replays, which the fuzzer holds without their checksums.

use modstack::{Command, Num, Replay};

pub fn unsealed(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len() - size_of::<u64>()]
}

pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    [bytes, &xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes()].concat()
}

/// A replay may rightly ask for years of play, which would look like a hang.
pub fn is_brief(replay: &Replay) -> bool {
    replay.commands().all(|command| match *command {
        Command::Advance { time } | Command::AdvanceUntil { time, .. } => time < Num::from_int(100),
        _ => true,
    })
}
