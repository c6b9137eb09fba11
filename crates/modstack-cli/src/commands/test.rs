//! `modstack test`

use std::path::PathBuf;

use crate::output::{Outcome, Output, Status};
use crate::project::Project;
use crate::report::LostFollowUps;
use crate::scenario::{Limits, Settings, play};
use crate::watch::{Load, once_or_watching};

#[derive(clap::Args)]
pub struct Test {
    /// Content files or folders; each is content of its own
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run again whenever the content is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Test {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let paths = self.paths.iter().map(PathBuf::as_path);
        once_or_watching(self.watch, paths, output, |load, output| Ok(self.test_all(load, output)))
    }

    fn test_all(&self, load: Load, output: &mut Output) -> Status {
        let (mut tally, mut status) = (Tally::default(), Status::Fine);
        for path in &self.paths {
            let outcome = load(path).and_then(|project| self.test(&project, &mut tally, output));
            status = status.max(output.conclude(outcome));
        }
        output.line(format_args!("{} passed, {} failed", tally.passed, tally.failed));
        status
    }

    fn test(&self, project: &Project, tally: &mut Tally, output: &mut Output) -> Outcome {
        let mut status = Status::Fine;
        for script in &project.scenarios {
            let mut lost = LostFollowUps::default();
            match play(&project.rules, script, &Settings::new(self.limits), &mut lost)?.failure {
                None => {
                    tally.passed += 1;
                    output.line(format_args!("ok      {}", script.name));
                }
                Some(failure) => {
                    tally.failed += 1;
                    status = Status::ScenarioFailed;
                    output.line(format_args!("FAILED  {}\n\n{failure}\n", script.name));
                }
            }
            lost.warnings().for_each(|warning| output.aside(warning));
            output.flush();
        }
        Ok(status)
    }
}
