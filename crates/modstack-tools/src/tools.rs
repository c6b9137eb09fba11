//! The tools, for the worlds of one game.

use std::fmt;
use std::sync::Arc;

use modstack::{Content, Rules, WorldBuilder};

use crate::output::BadInput;
use crate::project::Project;
use crate::scenario::{Limits, Settings, play};
use crate::sim::{Simulation, Statistics};

/// Plays scenarios in worlds that are built as your game builds its own.
#[derive(Clone)]
#[must_use]
pub struct Tools {
    pub(crate) settings: Settings,
}

impl Tools {
    /// Tools for content that needs no natives or hooks.
    pub fn new() -> Tools {
        Tools { settings: Settings::new(Limits::DEFAULT) }
    }

    /// Gives the way to build each world. It is called for every run, with the rules as they are then, so it
    /// should look its ids up in those. The tools set the seed and the tracing.
    pub fn world(
        mut self,
        builder: impl Fn(&Rules) -> Result<WorldBuilder, modstack::Error> + Send + Sync + 'static,
    ) -> Tools {
        self.settings.builder = Arc::new(builder);
        self
    }

    /// Plays every scenario, as `modstack test` does, and gives their number. The error reports all that fail.
    pub fn test(&self, content: &Content) -> Result<usize, ToolError> {
        let (mut passed, mut failures) = (0, Vec::new());
        for project in Project::by_layer(content)? {
            for script in &project.scenarios {
                match play(&project.rules, script, &self.settings, &mut ()).map_err(BadInput::from)?.failure {
                    None => passed += 1,
                    Some(failure) => failures.push(format!("FAILED  {}\n\n{failure}", script.name)),
                }
            }
        }
        if failures.is_empty() { Ok(passed) } else { Err(ToolError(failures.join("\n\n"))) }
    }

    /// Plays a scenario under the seeds below `runs`, as `modstack sim` does, and summarises each `print` line
    /// that was reached. A run that fails is an error.
    pub fn simulate(
        &self,
        content: &Content,
        scenario: &str,
        runs: u64,
    ) -> Result<Vec<Statistics>, ToolError> {
        let project = Project::check(content)?;
        let (rules, script) = (&project.rules, project.scenario(scenario)?);
        let simulation = Simulation { rules, script, settings: self.settings.clone(), runs, vary: None };
        let results = simulation.run(&|| ())?.map_err(|failed| ToolError(failed.to_string()))?;
        Ok(results.statistics())
    }

    /// Is the `modstack` command, for a binary of your own: it reads the process's arguments and gives its status.
    #[cfg(feature = "command")]
    pub fn main(&self) -> std::process::ExitCode {
        self.main_with(std::env::args_os()).into()
    }

    /// The same with these arguments, of which the first is the command's name. Help and bad usage end the process.
    #[cfg(feature = "command")]
    pub fn main_with(&self, arguments: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
        crate::commands::main(self, arguments)
    }
}

impl Default for Tools {
    fn default() -> Tools {
        Tools::new()
    }
}

impl fmt::Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tools").finish_non_exhaustive()
    }
}

/// Bad content, bad usage or a failed scenario, as the text that the command would show.
pub struct ToolError(String);

impl From<BadInput> for ToolError {
    fn from(BadInput(text): BadInput) -> ToolError {
        ToolError(text)
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that a test which unwraps it shows a report that can be read.
impl fmt::Debug for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ToolError {}
