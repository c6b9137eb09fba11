//! One playing of a scenario, as the page asks for it.

use std::ops::ControlFlow;

use modstack::Rules;
use serde::Deserialize;
use serde_json::Value;

use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Failure, Note, Observer, Script, Settings, Source, Stage, play};

/// The file that the console's commands are said to stand in.
pub const CONSOLE: &str = "console";

#[derive(Deserialize)]
pub struct TakeRequest {
    /// `None` is an empty world.
    scenario: Option<String>,
    /// A number, or its digits as text: JavaScript cannot hold the larger ones.
    seed: Option<Value>,
    console: String,
    #[serde(default)]
    also: Vec<String>,
}

#[derive(Clone)]
pub struct Take<'a> {
    pub rules: &'a Rules,
    pub script: Script,
    /// Entities that its timeline must have.
    pub also: Vec<String>,
    settings: Settings,
}

/// A frame is a command, or the timers of one instant, with all that follows from it. They count from 0.
struct UpToFrame<F> {
    frame: usize,
    last: usize,
    observe: F,
}

impl<F: FnMut(&Stage, usize, Note)> Observer for UpToFrame<F> {
    fn note(&mut self, stage: &Stage, note: Note) -> ControlFlow<()> {
        let settled = matches!(note, Note::Settled);
        (self.observe)(stage, self.frame, note);
        self.frame += usize::from(settled);
        if self.frame > self.last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl<'a> Take<'a> {
    pub fn new(project: &'a Project, request: TakeRequest, settings: &Settings) -> Outcome<Take<'a>> {
        let start = match &request.scenario {
            Some(name) => project.scenario(name)?.clone(),
            None => Script::new(CONSOLE),
        };
        let script = start
            .extended(&project.rules, Source { file: CONSOLE, first_line: 1, text: &request.console })?;
        let seed = request.seed.as_ref().map(read_seed).transpose()?;
        let settings = Settings { seed, trace: true, plays_on: true, ..settings.clone() };
        Ok(Take { rules: &project.rules, script, also: request.also, settings })
    }

    pub fn with_hits(&self) -> Take<'a> {
        Take { settings: Settings { hits: true, ..self.settings.clone() }, ..self.clone() }
    }

    /// The stage at the end of a frame.
    pub fn at(&self, frame: usize) -> Outcome<Stage<'_>> {
        Ok(self.play(frame, |_, _, _| ())?.0)
    }

    /// Plays to the end of frame `last`, telling `observe` of each note and the frame that it belongs to.
    pub fn play(
        &self,
        last: usize,
        observe: impl FnMut(&Stage, usize, Note),
    ) -> Outcome<(Stage<'_>, Option<Box<Failure>>)> {
        let played =
            play(self.rules, &self.script, &self.settings, &mut UpToFrame { frame: 0, last, observe })?;
        Ok((played.stage, played.failure))
    }
}

fn read_seed(seed: &Value) -> Outcome<u64> {
    let text = seed.as_str().map_or_else(|| seed.to_string(), str::to_owned);
    let wrong = |_| BadInput::new(format!("the seed `{text}` is not a whole number from 0 to {}", u64::MAX));
    text.trim().parse().map_err(wrong)
}

pub fn absent(name: &str) -> BadInput {
    BadInput(format!("{name} is not in the world at this moment."))
}
