//! How a script is played.

use modstack::{AttributeId, Num};

use super::names::Slot;

/// What stops a scenario that would never end.
#[derive(Clone, Copy, clap::Args)]
pub struct Limits {
    /// Fail a scenario once its `repeat` blocks have run this many lines
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    pub max_steps: u64,
    /// Fail a scenario once it has fired this many timers
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    pub max_timers: u64,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub limits: Limits,
    /// A seed that takes the place of the scenario's `seed` lines.
    pub seed: Option<u64>,
    /// A base that takes the place of the one which that entity spawns with.
    pub base: Option<(Slot, AttributeId, Num)>,
    /// Whether every execution and write raises an event.
    pub trace: bool,
    /// Whether the stage keeps a recording.
    pub record: bool,
}

impl Settings {
    pub fn new(limits: Limits) -> Settings {
        Settings { limits, seed: None, base: None, trace: false, record: false }
    }
}
