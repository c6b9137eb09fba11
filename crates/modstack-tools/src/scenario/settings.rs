//! How a script is played.

use std::sync::Arc;

use modstack::{AttributeId, Error, Num, Rules, World, WorldBuilder};

use super::names::Slot;

/// Events that one command, or the timers of one instant, may raise, unless the game builds the world.
const EVENTS: u32 = 10_000_000;
/// How many of the latest hits can be explained.
const HITS: usize = 1_000;

/// What stops a scenario that would never end.
#[derive(Clone, Copy)]
pub struct Limits {
    pub max_steps: u64,
    pub max_timers: u64,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { max_steps: 5_000_000, max_timers: 10_000_000 };
}

/// How a game builds its worlds.
type Builder = dyn Fn(&Rules) -> Result<WorldBuilder, Error> + Send + Sync;

#[derive(Clone)]
pub struct Settings {
    pub builder: Arc<Builder>,
    pub limits: Limits,
    /// A seed that takes the place of the scenario's `seed` lines.
    pub seed: Option<u64>,
    /// Bases that take the place of those which these entities spawn with.
    pub bases: Vec<(Slot, AttributeId, Num)>,
    /// Whether every execution and write raises an event.
    pub trace: bool,
    /// Whether hits are traced, even if no line asks for one.
    pub hits: bool,
    /// Whether play goes on after a false `expect` or a wrong count of faults.
    pub plays_on: bool,
    /// Whether the stage keeps a recording.
    pub record: bool,
}

impl Settings {
    pub fn new(limits: Limits) -> Settings {
        let builder = Arc::new(|rules: &Rules| Ok(World::builder(rules).event_limit(EVENTS)));
        Settings {
            builder,
            limits,
            seed: None,
            bases: Vec::new(),
            trace: false,
            hits: false,
            plays_on: false,
            record: false,
        }
    }

    pub fn new_world(&self, rules: &Rules) -> Result<World, Error> {
        let mut world = (self.builder)(rules)?.seed(self.seed.unwrap_or(0)).trace(self.trace).build()?;
        world.trace_hits(if self.hits { HITS } else { 0 });
        Ok(world)
    }
}
