//! Published crates that do part of what modstack does, each in the fastest way that it offers.

mod alchemy;
mod game_stat;
mod gauge;
mod stat_query;

use crate::catalog::Peer;
use crate::job::{self, ENTITIES};

/// Each workload that a peer can do.
pub const ALL: &[Peer] = &[
    ("read", "game_stat", game_stat::read),
    ("modify", "game_stat", game_stat::modify),
    ("scope_50", "game_stat", || game_stat::scope(50)),
    ("scope_10000", "game_stat", || game_stat::scope(ENTITIES)),
    ("scope_read", "game_stat", game_stat::scope_read),
    ("memory", "game_stat", game_stat::memory),
    ("read", "bevy_stat_query", stat_query::read),
    ("modify", "bevy_stat_query", stat_query::modify),
    ("derive", "bevy_stat_query", stat_query::derive),
    ("scope_50", "bevy_stat_query", || stat_query::scope(50)),
    ("scope_10000", "bevy_stat_query", || stat_query::scope(ENTITIES)),
    ("scope_read", "bevy_stat_query", stat_query::scope_read),
    ("memory", "bevy_stat_query", stat_query::memory),
    ("read", "bevy_gauge", gauge::read),
    ("modify", "bevy_gauge", gauge::modify),
    ("derive", "bevy_gauge", gauge::derive),
    ("hit", "bevy_gauge", gauge::hit),
    ("scope_50", "bevy_gauge", || gauge::scope(50, false)),
    ("scope_10000", "bevy_gauge", || gauge::scope(ENTITIES, false)),
    ("scope_read", "bevy_gauge", || gauge::scope(ENTITIES, true)),
    ("memory", "bevy_gauge", gauge::memory),
    ("tick", "bevy_alchemy", alchemy::tick),
];

/// Sums bit patterns, because a sum of floats would round and would make each read wait for the last.
fn checksum(values: impl Iterator<Item = f32>) -> u64 {
    values.map(|value| u64::from(value.to_bits())).sum()
}

fn read_checksum() -> u64 {
    checksum((0..ENTITIES).map(|entity| job::modified(job::base(entity)) as f32))
}

/// Without and with the country's modifier.
fn province_checksums(provinces: usize) -> [u64; 2] {
    [0, 1].map(|side| checksum((0..provinces).map(|province| job::province_values(province)[side] as f32)))
}

fn share(percent: i32) -> f32 {
    percent as f32 / 100.0
}
