//! `modstack diff`

use std::path::{Path, PathBuf};

use super::flags::{Layers, Limits, Threads};
use crate::Tools;
use crate::diff::{Review, Trials, changes, write_json, write_markdown, write_text};
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 the same, 1 different, 2 bad content or usage.")]
pub struct Diff {
    /// The content before: a file, a folder of them, or a pack
    old: PathBuf,
    /// The content after
    new: PathBuf,
    #[command(flatten)]
    layers: Layers,
    /// A layer of OLD alone, after those of --layer; give it once for each, in order
    #[arg(long, value_name = "PATH")]
    old_layer: Vec<PathBuf>,
    /// A layer of NEW alone, likewise
    #[arg(long, value_name = "PATH")]
    new_layer: Vec<PathBuf>,
    /// Play each scenario that prints under the seeds 0 to N-1, on both sides; 0 plays nothing
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(..=1_000_000_000))]
    runs: u64,
    /// Play only this scenario; give it once for each
    #[arg(long, value_name = "NAME")]
    scenario: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// Write Markdown, for a pull request or patch notes
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Write one JSON object for each finding
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Diff {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let (old, new) =
            (self.load("OLD", &self.old, &self.old_layer)?, self.load("NEW", &self.new, &self.new_layer)?);
        let trials = Trials::new([&old, &new], &self.scenario, self.limits.settings(tools), self.runs)?;
        let changes = changes(&old, &new)?;
        let scenarios = self.threads.run(trials.total_runs(), |after_each_run| trials.play(after_each_run));
        let scenarios = scenarios.map_err(|BadInput(error)| {
            BadInput(format!("{error}\n`--runs 0` compares the definitions without playing them"))
        })?;
        let review = Review { changes, scenarios, runs: self.runs };
        match (self.json, self.markdown) {
            (true, _) => write_json(&review, output),
            (_, true) => write_markdown(&review, output),
            _ => write_text(&review, output),
        }
        Ok(if review.is_different() { Status::DIFFERENT } else { Status::Fine })
    }

    fn load(&self, side: &str, first: &Path, own_layers: &[PathBuf]) -> Outcome<Project> {
        let mut layers = self.layers.after(first);
        layers.extend(own_layers.iter().map(PathBuf::as_path));
        Project::load(&layers)
            .map_err(|BadInput(errors)| BadInput::new(format!("{side} does not load\n\n{errors}")))
    }
}
