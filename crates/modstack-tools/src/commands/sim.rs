//! `modstack sim`

use std::io;
use std::path::{Path, PathBuf};

use super::flags::{Layers, Limits, Threads};
use crate::Tools;
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;
use crate::report::Record;
use crate::sim::{Simulation, Sweep, csv_table, html_page, write_json, write_text};

/// The most in one simulation, over all varied values.
const RUNS: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct Sim {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The scenario whose `print` lines are summarised
    scenario: String,
    /// Play it under the seeds 0 to N-1
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=RUNS))]
    runs: u64,
    /// Give a row for each of these bases of NAME, or values of a key path such as effects.Burn.duration; twice, a heat map
    #[arg(long, value_name = "NAME.Attr=FROM..TO:STEP")]
    vary: Vec<String>,
    #[command(flatten)]
    threads: Threads,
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
        let vary = Sweep::parse(&self.vary, &project, script)?;
        self.csv.iter().chain(&self.html).try_for_each(|path| project.refuse_to_overwrite(path))?;
        if script.sets_seed() {
            output.aside("note: each run has a seed of its own, so the scenario's `seed` lines are skipped");
        }

        let simulation =
            Simulation { rules, script, settings: self.limits.settings(tools), runs: self.runs, vary };
        let total = simulation.total_runs();
        if total > RUNS {
            let most = RUNS / (total / self.runs);
            return Err(BadInput::new(format!(
                "that is {total} runs in all, and the limit is {RUNS}; take `--runs {most}` or a larger STEP"
            )));
        }
        let results = match self.threads.run(total, |after_each_run| simulation.run(after_each_run))? {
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
