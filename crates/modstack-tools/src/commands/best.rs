//! `modstack best`

use std::path::PathBuf;

use indicatif::ProgressBar;
use modstack::Num;

use super::flags::{Layers, Limits, Threads};
use crate::Tools;
use crate::best::{DEFAULT_TRIES, MOST_TRIES, Progress, Search, Stock};
use crate::output::{Outcome, Output, Status};
use crate::project::Project;
use crate::scenario::play;

#[derive(clap::Args)]
pub struct Best {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The scenario that sets the scene
    scenario: String,
    /// The entity to dress
    #[arg(long = "for", value_name = "NAME")]
    wearer: String,
    /// What to make largest; a read without a prefix is that entity's
    #[arg(long, alias = "maximize", value_name = "FORMULA", allow_hyphen_values = true)]
    maximise: String,
    /// What must be true of a loadout; it can be given several times
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    keep: Vec<String>,
    /// Choose among its own copies and titles, not among all that the content has
    #[arg(long)]
    owned: bool,
    /// Where rolls lie in their ranges, from 0 to 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = quality, conflicts_with = "owned")]
    quality: Num,
    /// How many loadouts to give
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    top: u16,
    /// Try every loadout if there are at most this many; otherwise search for about as long
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TRIES, value_parser = clap::value_parser!(u64).range(1..=MOST_TRIES))]
    tries: u64,
    /// The seed of a search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    layers: Layers,
}

fn quality(text: &str) -> Result<Num, &'static str> {
    text.parse().ok().filter(|it| (Num::ZERO..=Num::ONE).contains(it)).ok_or("expected a number from 0 to 1")
}

impl Progress for ProgressBar {
    fn plan(&self, tries: u64) {
        self.set_length(tries);
    }

    fn advance(&self, tries: u64) {
        self.inc(tries);
    }
}

impl Best {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let project = Project::load(&self.layers.after(&self.path))?;
        let script = project.scenario(&self.scenario)?;
        let played = play(&project.rules, script, &self.limits.settings(tools), &mut ())?;
        if let Some(failure) = played.failure {
            output.aside(format_args!("FAILED  {}\n\n{failure}", script.name));
            return Ok(Status::ScenarioFailed);
        }
        let search = Search {
            wearer: &self.wearer,
            maximise: &self.maximise,
            keep: &self.keep,
            stock: if self.owned { Stock::Owned } else { Stock::Content { quality: self.quality } },
            tries: self.tries,
            seed: self.seed,
            top: self.top.into(),
        };
        let report = self.threads.with_progress("tries", |progress| search.run(&played.stage, progress))?;
        if self.json {
            output.json(&report)
        } else {
            output.line(&report)
        }
        Ok(if report.is_empty() { Status::ScenarioFailed } else { Status::Fine })
    }
}
