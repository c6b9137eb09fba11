//! `modstack studio`

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{Layers, Limits};
use crate::Tools;
use crate::output::{Outcome, Output};
use crate::project::Project;
use crate::studio::{Workbench, serve};
use crate::watch::Watcher;

#[derive(clap::Args)]
pub struct Studio {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 4870)]
    port: u16,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    layers: Layers,
}

impl Studio {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let layers = self.layers.after(&self.path);
        let mut watcher = Watcher::new(layers.clone())?;
        let load = |watcher: &mut Watcher| Project::check(&watcher.read(&layers)?);
        let workbench =
            Arc::new(Workbench::new(self.layers.spelt_after(&self.path), self.limits.settings(tools)));
        workbench.update(load(&mut watcher));
        let address = serve(workbench.clone(), self.port)?;
        output.line(format_args!("The studio is at http://{address}/ (Ctrl-C stops it)"));
        output.flush();
        loop {
            watcher.wait_for_save();
            workbench.update(load(&mut watcher));
        }
    }
}
