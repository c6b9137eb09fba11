//! `modstack test`

use std::path::PathBuf;

use super::flags::{Layers, Limits};
use crate::Tools;
use crate::output::{Outcome, Output, Status};
use crate::project::Project;
use crate::report::LostFollowUps;
use crate::scenario::play;
use crate::watch::{Load, once_or_watching};

#[derive(clap::Args)]
pub struct Test {
    /// Content files, folders or packs; each is content of its own
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run again whenever the content is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    layers: Layers,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Test {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let paths = self.paths.iter().map(PathBuf::as_path).chain(self.layers.paths());
        once_or_watching(self.watch, paths, output, |load, output| Ok(self.test_all(tools, load, output)))
    }

    fn test_all(&self, tools: &Tools, load: Load, output: &mut Output) -> Status {
        let (mut tally, mut status) = (Tally::default(), Status::Fine);
        for path in &self.paths {
            let projects = load(&self.layers.after(path)).and_then(|content| Project::by_layer(&content));
            let outcome = projects.and_then(|projects| {
                projects.iter().try_fold(Status::Fine, |worst, project| {
                    Ok(worst.max(self.test(tools, project, &mut tally, output)?))
                })
            });
            status = status.max(output.conclude(outcome));
        }
        output.line(format_args!("{} passed, {} failed", tally.passed, tally.failed));
        status
    }

    fn test(&self, tools: &Tools, project: &Project, tally: &mut Tally, output: &mut Output) -> Outcome {
        let mut status = Status::Fine;
        // Two layers may use one name.
        let layer = project.rules.layers().last().filter(|_| self.layers.paths().next().is_some());
        let layer = layer.map(|layer| format!("{layer}: ")).unwrap_or_default();
        for script in &project.scenarios {
            let mut lost = LostFollowUps::default();
            match play(&project.rules, script, &self.limits.settings(tools), &mut lost)?.failure {
                None => {
                    tally.passed += 1;
                    output.line(format_args!("ok      {layer}{}", script.name));
                }
                Some(failure) => {
                    tally.failed += 1;
                    status = Status::ScenarioFailed;
                    output.line(format_args!("FAILED  {layer}{}\n\n{failure}\n", script.name));
                }
            }
            lost.warnings().for_each(|warning| output.aside(warning));
            output.flush();
        }
        Ok(status)
    }
}
