//! The scenario player of the `modstack` command, compiled from its own files, since a binary cannot be linked.
#![allow(dead_code, reason = "the command uses more of it")]

#[path = "../../../../modstack-cli/src/scenario/act.rs"]
mod act;
#[path = "../../../../modstack-cli/src/scenario/failure.rs"]
mod failure;
#[path = "../../../../modstack-cli/src/scenario/grammar.rs"]
mod grammar;
#[path = "../../../../modstack-cli/src/scenario/names.rs"]
mod names;
#[path = "../../../../modstack-cli/src/scenario/observer.rs"]
mod observer;
#[path = "../../../../modstack-cli/src/scenario/parse.rs"]
mod parse;
#[path = "../../../../modstack-cli/src/scenario/play.rs"]
mod play;
#[path = "../../../../modstack-cli/src/scenario/problem.rs"]
mod problem;
#[path = "../../../../modstack-cli/src/scenario/script.rs"]
mod script;
#[path = "../../../../modstack-cli/src/scenario/spaced.rs"]
mod spaced;
#[path = "../../../../modstack-cli/src/scenario/stage.rs"]
mod stage;
#[path = "../../../../modstack-cli/src/scenario/words.rs"]
mod words;

/// The command's own settings need its argument parser.
mod settings {
    use modstack::{AttributeId, Num};

    pub struct Limits {
        pub max_steps: u64,
        pub max_timers: u64,
    }

    pub struct Settings {
        pub limits: Limits,
        pub seed: Option<u64>,
        pub base: Option<(super::names::Slot, AttributeId, Num)>,
        pub trace: bool,
        pub record: bool,
    }
}

use std::ops::ControlFlow;

use modstack::{Rules, World};

use crate::content::formula::joined;

struct Unobserved;

impl observer::Observer for Unobserved {
    fn note(&mut self, _: &stage::Stage, _: observer::Note) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The world at the end of the scenario, or its mistakes or failure.
pub fn play(rules: &Rules, text: &str) -> Result<World, String> {
    let source = parse::Source { file: "scenario", first_line: 1, text };
    let script =
        script::Script::new("").extended(rules, source).map_err(|problems| joined(problems, "\n"))?;
    let limits = settings::Limits { max_steps: u64::MAX, max_timers: u64::MAX };
    let settings = settings::Settings { limits, seed: None, base: None, trace: false, record: false };
    let played = play::play(rules, &script, &settings, &mut Unobserved).unwrap();
    played.failure.map_or(Ok(played.stage.world), |failure| Err(failure.to_string()))
}
