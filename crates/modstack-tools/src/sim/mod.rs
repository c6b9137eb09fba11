//! Plays one scenario under many seeds, and summarises what it prints.

mod export;
mod histogram;
pub mod rows;
mod statistics;
mod summary;
mod terminal;
mod vary;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use modstack::{Num, Rules};
use serde::Serialize;

pub use export::{csv_table, html_page, write_json};
pub use statistics::Statistics;
use summary::{Samples, Summary};
pub use terminal::write_text;
pub use vary::Vary;

use crate::output::{BadInput, Outcome};
use crate::report::Exact;
use crate::scenario::{Failure, Note, Observer, Script, Settings, Stage, play};

pub struct Simulation<'a> {
    pub rules: &'a Rules,
    pub script: &'a Script,
    pub settings: Settings,
    /// Runs for each varied value.
    pub runs: u64,
    pub vary: Option<Vary>,
}

#[derive(Serialize)]
pub struct Results {
    scenario: String,
    runs: u64,
    /// `NAME.Attr`.
    varied: Option<String>,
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
    /// The varied value.
    value: Option<Exact>,
    /// `None` if no run reached the line.
    summary: Option<Summary>,
    /// The mean as a percentage, and each bin's share of the samples. Pages show these, and so round as the terminal does.
    mean_percentage: Option<String>,
    bin_percentages: Vec<String>,
}

impl Row {
    fn new(value: Option<Num>, summary: Option<Summary>) -> Row {
        let shares =
            summary.iter().flat_map(|it| it.histogram.iter().map(|bin| bin.count as f64 / it.samples as f64));
        let bin_percentages = shares.map(terminal::percentage).collect();
        let mean_percentage = summary.as_ref().map(|it| terminal::percentage(it.mean.0.to_f64()));
        Row { value: value.map(Exact), summary, mean_percentage, bin_percentages }
    }
}

pub struct FailedRun {
    pub seed: u64,
    /// `NAME.Attr=N`.
    pub varied: Option<String>,
    pub failure: Box<Failure>,
}

impl std::fmt::Display for FailedRun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let varied = self.varied.as_ref().map(|varied| format!(" and {varied}")).unwrap_or_default();
        write!(f, "FAILED  with seed {}{varied}\n\n{}", self.seed, self.failure)
    }
}

/// What each `print` line gave. Merging is exact, so the way runs are shared out cannot change it.
struct Collector<'a> {
    steps: &'a [usize],
    samples: Vec<Samples>,
    is_stopped: &'a AtomicBool,
}

impl Observer for Collector<'_> {
    fn note(&mut self, _: &Stage, note: Note) -> ControlFlow<()> {
        if let Note::Printed { step, value, .. } = note
            && let Ok(index) = self.steps.binary_search(&step)
        {
            self.samples[index].add(value);
        }
        if self.is_stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Simulation<'_> {
    pub fn total_runs(&self) -> u64 {
        self.runs.saturating_mul(self.vary.as_ref().map_or(1, |vary| vary.values.len() as u64))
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
        let (steps, mut prints): (Vec<usize>, Vec<Print>) = self
            .script
            .prints()
            .map(|(index, query)| {
                let step = &self.script.steps[index];
                let (formula, label) = (query.text().to_owned(), step.comment.clone());
                let is_condition = query.is_condition();
                (index, Print { formula, label, line: step.place.line, is_condition, rows: Vec::new() })
            })
            .unzip();
        if prints.is_empty() {
            let name = &self.script.name;
            return Err(BadInput::new(format!(
                "`{name}` has no `print` line, so there is nothing to summarise"
            )));
        }
        let values =
            self.vary.as_ref().map_or(vec![None], |vary| vary.values.iter().copied().map(Some).collect());
        for value in values {
            let samples = match self.run_seeds(&steps, value, is_stopped, after_each_run)? {
                Ok(samples) => samples,
                Err(failed) => return Ok(Err(failed)),
            };
            for (print, samples) in prints.iter_mut().zip(samples) {
                print.rows.push(Row::new(value, samples.summary()));
            }
        }
        let varied = self.vary.as_ref().map(|vary| vary.name.clone());
        Ok(Ok(Results { scenario: self.script.name.clone(), runs: self.runs, varied, prints }))
    }

    fn run_seeds(
        &self,
        steps: &[usize],
        value: Option<Num>,
        is_stopped: &AtomicBool,
        after_each_run: &(dyn Fn() + Sync),
    ) -> Outcome<Result<Vec<Samples>, FailedRun>> {
        let varied = self.vary.as_ref().zip(value);
        let base = varied.map(|(vary, value)| (vary.entity, vary.attribute, value));
        // Seeds are handed out in order and every run begun is finished, so the lowest failing one is found.
        let (next_seed, end) = (AtomicU64::new(0), AtomicU64::new(self.runs));
        let shares = rayon::broadcast(|_| {
            let mut collector =
                Collector { steps, samples: vec![Samples::default(); steps.len()], is_stopped };
            loop {
                let seed = next_seed.fetch_add(1, Relaxed);
                if seed >= end.load(Relaxed) || is_stopped.load(Relaxed) {
                    return Ok((collector.samples, None));
                }
                let settings = Settings { seed: Some(seed), base, ..self.settings.clone() };
                if let Some(failure) = play(self.rules, self.script, &settings, &mut collector)?.failure {
                    end.fetch_min(seed, Relaxed);
                    return Ok((collector.samples, Some((seed, failure))));
                }
                after_each_run();
            }
        });
        let (shares, failures): (Vec<_>, Vec<_>) = shares.into_iter().collect::<Outcome<_>>()?;

        if let Some((seed, failure)) = failures.into_iter().flatten().min_by_key(|&(seed, _)| seed) {
            let varied = varied.map(|(vary, value)| format!("{}={value}", vary.name));
            return Ok(Err(FailedRun { seed, varied, failure }));
        }
        let mut merged = vec![Samples::default(); steps.len()];
        for share in shares {
            merged.iter_mut().zip(share).for_each(|(all, some)| all.merge(some));
        }
        Ok(Ok(merged))
    }
}
