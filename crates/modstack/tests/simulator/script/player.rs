//! The scenario player, compiled from its own files, so that the engine's tests need not build the other tools.

#[allow(dead_code, unused_imports, reason = "the tools use more of it")]
#[path = "../../../../modstack-tools/src/scenario/mod.rs"]
mod scenario;

use modstack::{Rules, World};
use scenario::{Limits, Script, Settings, Source};

use crate::content::formula::joined;

/// The world at the end of the scenario, or its mistakes or failure.
pub fn play(rules: &Rules, text: &str) -> Result<World, String> {
    let source = Source { file: "scenario", first_line: 1, text };
    let script = Script::new("").extended(rules, source).map_err(|problems| joined(problems, "\n"))?;
    let settings = Settings::new(Limits { max_steps: u64::MAX, max_timers: u64::MAX });
    let played = scenario::play(rules, &script, &settings, &mut ()).unwrap();
    played.failure.map_or(Ok(played.stage.world), |failure| Err(failure.to_string()))
}
