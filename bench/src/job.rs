//! The numbers that every implementation works with, and the results that they must reach.

/// Entities in a sweep.
pub const ENTITIES: usize = 10_000;
/// Attributes of an entity.
pub const ATTRIBUTES: usize = 20;
/// Operations in a round of the workloads that are too quick to time singly.
pub const BATCH: usize = 1_000;

/// Four of the eight modifiers add these.
pub const FLATS: [i32; 4] = [1, 2, 3, 4];
/// The other four are these percentages.
pub const PERCENTS: [i32; 4] = [25; 4];
/// What the modifier that comes and goes in `modify` adds.
pub const EXTRA: i32 = 5;
/// The percentage that comes and goes on a country.
pub const COUNTRY_PERCENT: i32 = 100;

/// The attacker's `Attack` in `hit`.
pub const ATTACK: i32 = 50;
/// The defender's `Defense`.
pub const DEFENSE: i32 = 25;
/// The defender's health before a batch of hits.
pub const HEALTH: i32 = 100_000;
/// And after it.
pub const HEALTH_LEFT: i32 = HEALTH - BATCH as i32 * (ATTACK * 100 / (100 + DEFENSE));

/// Frames in a second.
pub const FRAMES: usize = 60;
/// Health that outlasts any run of `tick`.
pub const LASTING_HEALTH: i32 = 1_000_000_000;

/// Entities in `snapshot`.
pub const SNAPSHOT_ENTITIES: usize = 1_000;

/// A prime, so that multiplying by it shuffles a count of entities without repeats.
pub const SCATTER: usize = 7_919;

/// An entity's base of the attribute that is read.
pub fn base(entity: usize) -> i32 {
    100 + (entity % 10) as i32
}

/// That attribute under the eight modifiers.
pub fn modified(base: i32) -> i32 {
    (base + FLATS.iter().sum::<i32>()) * (100 + PERCENTS.iter().sum::<i32>()) / 100
}

/// The total of a sweep in `read`.
pub fn read_total() -> i64 {
    (0..ENTITIES).map(|entity| i64::from(modified(base(entity)))).sum()
}

/// A province's value without and with its country's modifier.
pub fn province_values(province: usize) -> [i32; 2] {
    [base(province), base(province) * (100 + COUNTRY_PERCENT) / 100]
}

/// The totals of a sweep in `scope_read`, without and with the country's modifier.
pub fn province_totals(provinces: usize) -> [i64; 2] {
    [0, 1].map(|side| (0..provinces).map(|province| i64::from(province_values(province)[side])).sum())
}

/// The end of the chain in `derive`.
pub fn derived(vitality: i32) -> i32 {
    let max_health = 50 + vitality * 10;
    let toughness = max_health * 2 + 5;
    toughness * 3 - 1
}
