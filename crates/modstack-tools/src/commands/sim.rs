//! `modstack sim`

use std::io;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::flags::{Layers, Limits};
use crate::Tools;
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;
use crate::report::Record;
use crate::sim::{Simulation, Vary, csv_table, html_page, write_json, write_text};

#[derive(clap::Args)]
pub struct Sim {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The scenario whose `print` lines are summarised
    scenario: String,
    /// Play it under the seeds 0 to N-1
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    runs: u64,
    /// Spawn NAME with each of these bases in turn, and give a row for each
    #[arg(long, value_name = "NAME.Attr=FROM..TO:STEP")]
    vary: Option<String>,
    /// How many threads to use; the results are the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write one JSON object for each summary
    #[arg(long)]
    json: bool,
    /// Also write the summaries as a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write one self-contained page of plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    layers: Layers,
}

impl Sim {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let project = Project::load(&self.layers.after(&self.path))?;
        let (rules, script) = (&project.rules, project.scenario(&self.scenario)?);
        let vary = self.vary.as_deref().map(|text| Vary::parse(text, rules, script)).transpose()?;
        self.csv.iter().chain(&self.html).try_for_each(|path| project.refuse_to_overwrite(path))?;
        if script.sets_seed() {
            output.aside("note: each run has a seed of its own, so the scenario's `seed` lines are skipped");
        }

        let simulation =
            Simulation { rules, script, settings: self.limits.settings(tools), runs: self.runs, vary };
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let threads = threads.map_err(|error| BadInput::new(format!("cannot start threads: {error}")))?;
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left").map_err(BadInput::new)?;
        let progress = ProgressBar::new(simulation.total_runs()).with_style(style);
        let outcome = threads.install(|| simulation.run(&|| progress.inc(1)));
        progress.finish_and_clear();

        let results = match outcome? {
            Ok(results) => results,
            Err(failed) => {
                if self.json {
                    output.json(&Record::from(&*failed.failure));
                }
                output.aside(&failed);
                if failed.varied.is_none() {
                    let (path, name, seed) =
                        (self.layers.spelt_after(&self.path), &self.scenario, failed.seed);
                    output
                        .aside(format_args!("\nSee its timeline: modstack run {path} {name} --seed {seed}"));
                }
                return Ok(Status::ScenarioFailed);
            }
        };
        if self.json {
            write_json(&results, output)
        } else {
            write_text(&results, output)
        }
        self.csv.iter().try_for_each(|path| save(path, csv_table(&results)))?;
        self.html.iter().try_for_each(|path| save(path, html_page(&results)))?;
        Ok(Status::Fine)
    }
}

fn save(path: &Path, bytes: io::Result<Vec<u8>>) -> Outcome<()> {
    bytes.and_then(|bytes| std::fs::write(path, bytes)).map_err(|error| BadInput::cannot_write(path, error))
}
