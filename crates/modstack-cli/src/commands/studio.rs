//! `modstack studio`

use std::path::PathBuf;
use std::sync::Arc;

use crate::output::{Outcome, Output};
use crate::scenario::Limits;
use crate::studio::{Workbench, serve};
use crate::watch::Watcher;

#[derive(clap::Args)]
pub struct Studio {
    /// A content file, or a folder of them
    path: PathBuf,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 4870)]
    port: u16,
    #[command(flatten)]
    limits: Limits,
}

impl Studio {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let mut watcher = Watcher::new([&*self.path])?;
        let workbench = Arc::new(Workbench::new(&self.path, self.limits));
        workbench.update(watcher.load(&self.path));
        let address = serve(workbench.clone(), self.port)?;
        output.line(format_args!("The studio is at http://{address}/ (Ctrl-C stops it)"));
        output.flush();
        loop {
            watcher.wait_for_save();
            workbench.update(watcher.load(&self.path));
        }
    }
}
