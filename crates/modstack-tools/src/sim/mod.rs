//! Plays one scenario under many seeds, and summarises what it prints.

pub mod columns;
mod export;
pub mod figures;
mod heat_map;
mod histogram;
pub mod interval;
mod range;
pub mod runs;
mod statistics;
mod summary;
mod sweep;
mod terminal;
mod vary;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use modstack::{Num, Rules};
use serde::Serialize;

pub use export::{csv_table, html_page, write_json};
use runs::{Runner, in_shares};
pub use statistics::Statistics;
pub use summary::Tally;
use summary::{Samples, Summary};
pub use sweep::Sweep;
pub use terminal::write_text;

use crate::output::{BadInput, Outcome};
use crate::report::Exact;
use crate::scenario::{Failure, Script, Settings};

pub struct Simulation<'a> {
    pub rules: &'a Rules,
    pub script: &'a Script,
    pub settings: Settings,
    /// Runs for each combination of varied values.
    pub runs: u64,
    pub vary: Option<Sweep>,
}

#[derive(Serialize)]
pub struct Results {
    scenario: String,
    runs: u64,
    /// The names of the first varied number and of the second.
    varied: Option<String>,
    varied2: Option<String>,
    prints: Vec<Print>,
}

#[derive(Serialize)]
struct Print {
    formula: String,
    /// The comment on its line.
    label: String,
    line: usize,
    is_condition: bool,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    /// The values of the varied numbers.
    value: Option<Exact>,
    value2: Option<Exact>,
    /// `None` if no run reached the line.
    summary: Option<Summary>,
    /// The mean as a percentage, and each bin's share of the samples. Pages show these, and so round as the terminal does.
    mean_percentage: Option<String>,
    bin_percentages: Vec<String>,
    /// `LOW to HIGH`.
    mean_interval: Option<String>,
}

impl Row {
    fn new(point: &[Num], samples: &Samples, is_condition: bool) -> Row {
        let summary = samples.summary(is_condition);
        let shares =
            summary.iter().flat_map(|it| it.histogram.iter().map(|bin| bin.count as f64 / it.samples as f64));
        let bin_percentages = shares.map(figures::percentage).collect();
        let mean_percentage = summary.as_ref().map(|it| figures::percentage(it.mean.0.to_f64()));
        let mean_interval = summary.as_ref().and_then(|it| figures::mean_interval(it, is_condition));
        let [value, value2] = [0, 1].map(|axis| point.get(axis).copied().map(Exact));
        Row { value, value2, summary, mean_percentage, bin_percentages, mean_interval }
    }
}

pub struct FailedRun {
    pub seed: u64,
    /// `NAME=N`, for each varied number.
    pub varied: Option<String>,
    pub failure: Box<Failure>,
}

impl std::fmt::Display for FailedRun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let varied = self.varied.as_ref().map(|varied| format!(" and {varied}")).unwrap_or_default();
        write!(f, "FAILED  with seed {}{varied}\n\n{}", self.seed, self.failure)
    }
}

/// Why no more seeds are played.
enum Halt {
    Failed(Box<Failure>),
    Stopped,
    NoWorld(BadInput),
}

impl Simulation<'_> {
    pub fn total_runs(&self) -> u64 {
        self.runs.saturating_mul(self.vary.as_ref().map_or(1, |vary| vary.points().len() as u64))
    }

    /// Uses the threads of the current rayon pool, and calls `after_each_run` on them.
    pub fn run(&self, after_each_run: &(dyn Fn() + Sync)) -> Outcome<Result<Results, FailedRun>> {
        self.run_until(&AtomicBool::new(false), after_each_run)
    }

    /// The same, but once `is_stopped` is set it soon ends, with results that mean nothing.
    pub fn run_until(
        &self,
        is_stopped: &AtomicBool,
        after_each_run: &(dyn Fn() + Sync),
    ) -> Outcome<Result<Results, FailedRun>> {
        let mut prints: Vec<Print> = self
            .script
            .prints()
            .map(|(index, query)| {
                let step = &self.script.steps[index];
                let (formula, label) = (query.text().to_owned(), step.comment.clone());
                let is_condition = query.is_condition();
                Print { formula, label, line: step.place.line, is_condition, rows: Vec::new() }
            })
            .collect();
        if prints.is_empty() {
            let name = &self.script.name;
            return Err(BadInput::new(format!(
                "`{name}` has no `print` line, so there is nothing to summarise"
            )));
        }
        let points = self.vary.as_ref().map_or(vec![Vec::new()], Sweep::points);
        for point in points.iter().take_while(|_| !is_stopped.load(Relaxed)) {
            let samples = match self.run_seeds(point, is_stopped, after_each_run)? {
                Ok(samples) => samples,
                Err(failed) => return Ok(Err(failed)),
            };
            for (print, samples) in prints.iter_mut().zip(samples) {
                print.rows.push(Row::new(point, &samples, print.is_condition));
            }
        }
        let [varied, varied2] = [0, 1].map(|axis| self.vary.as_ref()?.name(axis));
        Ok(Ok(Results { scenario: self.script.name.clone(), runs: self.runs, varied, varied2, prints }))
    }

    fn run_seeds(
        &self,
        point: &[Num],
        is_stopped: &AtomicBool,
        after_each_run: &(dyn Fn() + Sync),
    ) -> Outcome<Result<Vec<Samples>, FailedRun>> {
        let sweep = self.vary.as_ref();
        let game = sweep.map(|sweep| sweep.game_at(point, self.script)).transpose()?.flatten();
        let (rules, script) = game.as_ref().map_or((self.rules, self.script), |game| (&game.0, &game.1));
        let bases = sweep.map(|sweep| sweep.bases_at(point)).unwrap_or_default();
        let runner =
            Runner::new(rules, script, Settings { bases, ..self.settings.clone() }, Some(is_stopped));
        let no_samples = || vec![Samples::default(); runner.print_count()];
        let (shares, halt) = in_shares(0..self.runs, no_samples, |samples, seed| {
            let ending = runner.run(seed, |line, value| {
                samples[line].add(value);
                ControlFlow::Continue(())
            });
            ending.map_err(Halt::NoWorld)?.failure.map_or(Ok(()), |it| Err(Halt::Failed(it)))?;
            samples.iter_mut().for_each(Samples::end_run);
            after_each_run();
            if is_stopped.load(Relaxed) { Err(Halt::Stopped) } else { Ok(()) }
        });
        match halt {
            Some((seed, Halt::Failed(failure))) => {
                return Ok(Err(FailedRun {
                    seed,
                    varied: sweep.map(|sweep| sweep.describe(point)),
                    failure,
                }));
            }
            Some((_, Halt::NoWorld(error))) => return Err(error),
            Some((_, Halt::Stopped)) | None => {}
        }
        // Merging is exact, so the way in which runs were shared out cannot change the result.
        let mut merged = no_samples();
        for share in shares {
            merged.iter_mut().zip(share).for_each(|(all, some)| all.merge(some));
        }
        Ok(Ok(merged))
    }
}
