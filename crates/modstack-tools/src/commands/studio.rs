//! `modstack studio`

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{Layers, Limits};
use super::replay::read_stored;
use crate::Tools;
use crate::output::{BadInput, Outcome, Output};
use crate::project::Project;
use crate::studio::{Workbench, open_file, serve};
use crate::watch::Watcher;

#[derive(clap::Args)]
pub struct Studio {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 4870)]
    port: u16,
    /// Start on a save or a replay of this content, as if it were a scenario
    #[arg(long, value_name = "FILE")]
    open: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    layers: Layers,
}

impl Studio {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let layers = self.layers.after(&self.path);
        let mut watcher = Watcher::new(layers.clone())?;
        let settings = self.limits.settings(tools);
        let file =
            self.open.as_deref().map(|path| Outcome::Ok((path, read_stored(path, "open")?))).transpose()?;
        let load = |watcher: &mut Watcher| Project::check(&watcher.read(&layers)?);
        let with_file = |mut project: Project| {
            if let Some((path, bytes)) = &file {
                open_file(&mut project, &path.display().to_string(), bytes, &settings)?;
            }
            Ok(project)
        };
        let workbench = Arc::new(Workbench::new(self.layers.spelt_after(&self.path), settings.clone()));
        // Saving can mend the content, but not a file that is of no use from the start.
        workbench.update(match load(&mut watcher) {
            Ok(project) => Ok(with_file(project)?),
            errors => errors,
        });
        let address = serve(workbench.clone(), self.port).map_err(|error| {
            BadInput::new(format!("cannot listen on port {}: {error}; choose another with --port", self.port))
        })?;
        output.line(format_args!("The studio is at http://{address}/ (Ctrl-C stops it)"));
        output.flush();
        loop {
            watcher.wait_for_save();
            workbench.update(load(&mut watcher).and_then(with_file));
        }
    }
}
