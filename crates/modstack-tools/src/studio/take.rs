//! One playing of a scenario, as the page asks for it.

use std::ops::ControlFlow;

use modstack::{Entity, Rules};
use serde::Deserialize;

use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Failure, Note, Observer, Script, Settings, Sort, Source, Stage, play};

/// The file that the console's commands are said to stand in.
pub const CONSOLE: &str = "console";

#[derive(Deserialize)]
pub struct TakeRequest {
    /// `None` is an empty world.
    scenario: Option<String>,
    seed: Option<u64>,
    console: String,
}

pub struct Take<'a> {
    pub rules: &'a Rules,
    pub script: Script,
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
    pub fn new(project: &'a Project, request: &TakeRequest, settings: &Settings) -> Outcome<Take<'a>> {
        let start = match &request.scenario {
            Some(name) => project.scenario(name)?.clone(),
            None => Script::new(CONSOLE),
        };
        let script = start
            .extended(&project.rules, Source { file: CONSOLE, first_line: 1, text: &request.console })?;
        let settings = Settings { seed: request.seed, trace: true, ..settings.clone() };
        Ok(Take { rules: &project.rules, script, settings })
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

    /// The entity that `name` stands for at this point.
    pub fn entity(&self, stage: &Stage, name: &str) -> Outcome<Entity> {
        let slot = self.script.names.find(Sort::Entity, name).map_err(BadInput)?;
        stage.entity(slot).map_err(|_| BadInput(format!("{name} is not in the world at this moment.")))
    }
}
