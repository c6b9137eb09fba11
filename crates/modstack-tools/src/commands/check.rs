//! `modstack check`

use std::path::PathBuf;

use modstack::Content;

use super::flags::Layers;
use crate::output::{Outcome, Output, Status, counted};
use crate::project::Project;
use crate::report::Finding;

#[derive(clap::Args)]
pub struct Check {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// Write each error and warning as one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    layers: Layers,
}

impl Check {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        if self.json {
            return Ok(self.write_json(output));
        }
        let project = Project::load(&self.layers.after(&self.path))?;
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

    fn write_json(&self, output: &mut Output) -> Status {
        let checked =
            match Content::read_layers(self.layers.after(&self.path)).and_then(|content| content.check()) {
                Ok(checked) => checked,
                Err(error) => {
                    error.diagnostics().iter().for_each(|error| output.json(&Finding::from(error)));
                    return Status::BadInput;
                }
            };
        checked.warnings().iter().for_each(|warning| output.json(&Finding::from(warning)));
        let Err(problems) = Project::new(&checked, checked.scenarios()) else { return Status::Fine };
        problems.iter().for_each(|problem| output.json(&Finding::from(problem)));
        Status::BadInput
    }
}
