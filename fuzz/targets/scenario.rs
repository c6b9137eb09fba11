//! A scenario is refused with problems that can be printed, or plays to its end or to a failure.
#![no_main]

#[allow(dead_code, unused_imports, reason = "the command uses more of it")]
#[path = "../../crates/modstack-tools/src/scenario/mod.rs"]
mod scenario;

use std::sync::LazyLock;

use modstack::Rules;
use scenario::{Limits, Script, Settings, Source, play};

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::parse(modstack_fuzz::battle::CONTENT).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = str::from_utf8(bytes) else { return };
    match Script::new("fuzzed").extended(&RULES, Source { file: "fuzzed", first_line: 1, text }) {
        Ok(script) => {
            let settings = Settings::new(Limits { max_steps: 200, max_timers: 200 });
            let played = play(&RULES, &script, &settings, &mut ()).unwrap();
            drop(played.failure.map(|failure| failure.to_string()));
        }
        Err(problems) => problems.iter().for_each(|problem| drop(problem.to_string())),
    }
});
