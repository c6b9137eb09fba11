//! `modstack check`

use std::path::PathBuf;

use crate::output::{Outcome, Output, Status, counted};
use crate::project::Project;

#[derive(clap::Args)]
pub struct Check {
    /// A content file, or a folder of them
    path: PathBuf,
}

impl Check {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let project = Project::load(&self.path)?;
        for warning in &project.warnings {
            output.aside(format_args!("{}\n", warning.trim_end()));
        }
        output.line(format_args!(
            "{}: no errors, {} ({}, {})",
            self.path.display(),
            counted(project.warnings.len(), "warning"),
            counted(project.files.len(), "file"),
            counted(project.scenarios.len(), "scenario"),
        ));
        Ok(Status::Fine)
    }
}
