//! What a scenario prints under each seed, unsummarised.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use modstack::{Checked, Num};
use rayon::prelude::*;

use super::FailedRun;
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Note, Observer, Script, Settings, Stage, play};
use crate::{ToolError, Tools};

/// What one `print` line gave in each run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The comment on its line, or else its formula. One that an earlier column has gets ` (2)`, ` (3)`…
    pub title: String,
    /// Whether its values are 1 for true and 0 for false.
    pub is_condition: bool,
    /// Whether it stands within `repeat`, so that a run may reach it any number of times.
    pub is_repeated: bool,
    values: Vec<Num>,
    /// How many of `values` each run gave.
    counts: Vec<u32>,
}

impl Column {
    /// The most values that all the columns of one simulation may hold.
    pub const MAX_VALUES: usize = 20_000_000;

    /// The values of each run, in the order of the seeds.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = &[Num]> {
        let mut end = 0;
        self.counts.iter().map(move |&count| {
            end += count as usize;
            &self.values[end - count as usize..end]
        })
    }
}

impl Tools {
    /// Plays a scenario under each seed, on the threads of the current rayon pool, and gives a column for each
    /// `print` line. The error tells of the first seed that fails. Setting `is_stopped` soon ends it with an error.
    pub fn columns(
        &self,
        content: &Checked,
        scenario: &str,
        seeds: &[u64],
        is_stopped: &AtomicBool,
    ) -> Result<Vec<Column>, ToolError> {
        let project = Project::new(content, content.scenarios()).map_err(BadInput::from)?;
        let script = project.scenario(scenario)?;
        let (steps, mut columns) = empty_columns(script);
        if columns.is_empty() {
            return Err(
                BadInput::new(format!("`{scenario}` has no `print` line, so it gives no values")).into()
            );
        } else if seeds.len().saturating_mul(columns.len()) > Column::MAX_VALUES {
            return Err(too_many_values().into());
        }

        let (repeated_values, first_failed) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let room = Column::MAX_VALUES - seeds.len() * columns.iter().filter(|it| !it.is_repeated).count();
        let play_batch = |(batch, seeds): (usize, &[u64])| -> Outcome<Vec<Column>> {
            let mut collector = Collector {
                steps: &steps,
                columns: columns.clone(),
                is_stopped,
                repeated_values: &repeated_values,
                room,
            };
            // Earlier batches go on after a failure, so that the first one is found whatever the threads do.
            for &seed in seeds.iter().take_while(|_| batch < first_failed.load(Relaxed)) {
                let settings = Settings { seed: Some(seed), ..self.settings.clone() };
                collector.columns.iter_mut().for_each(|column| column.counts.push(0));
                let played = play(&project.rules, script, &settings, &mut collector).map_err(BadInput::from);
                let outcome = played.and_then(|played| match played.failure {
                    Some(failure) => Err(BadInput(FailedRun { seed, varied: None, failure }.to_string())),
                    None => collector.may_go_on(),
                });
                outcome.inspect_err(|_| _ = first_failed.fetch_min(batch, Relaxed))?;
            }
            Ok(collector.columns)
        };
        let batch_size = seeds.len().div_ceil(rayon::current_num_threads() * BATCHES_PER_THREAD).max(1);
        let batches: Vec<_> = seeds.par_chunks(batch_size).enumerate().map(play_batch).collect();
        for batch in batches {
            for (column, part) in columns.iter_mut().zip(batch?) {
                column.values.extend(part.values);
                column.counts.extend(part.counts);
            }
        }
        Ok(columns)
    }
}

const BATCHES_PER_THREAD: usize = 64;

fn too_many_values() -> BadInput {
    BadInput::new(format!("a simulation may give at most {} values; use fewer seeds", Column::MAX_VALUES))
}

/// The step of each `print` line, and its column.
fn empty_columns(script: &Script) -> (Vec<usize>, Vec<Column>) {
    let (mut last_numbers, repeated) = (HashMap::new(), script.repeated_steps());
    let column = |(step, query): (usize, &modstack::Query)| {
        let comment = script.steps[step].comment.as_str();
        let plain = if comment.is_empty() { query.text() } else { comment };
        let (mut title, mut number) = (plain.to_owned(), last_numbers.get(plain).copied().unwrap_or(1));
        while last_numbers.contains_key(&title) {
            number += 1;
            title = format!("{plain} ({number})");
        }
        last_numbers.extend([(title.clone(), 1), (plain.to_owned(), number)]);
        let (is_condition, is_repeated) = (query.is_condition(), repeated[step]);
        (step, Column { title, is_condition, is_repeated, values: Vec::new(), counts: Vec::new() })
    };
    script.prints().map(column).unzip()
}

struct Collector<'a> {
    steps: &'a [usize],
    columns: Vec<Column>,
    is_stopped: &'a AtomicBool,
    /// How many values all threads have had from lines within `repeat`, which cannot be told beforehand.
    repeated_values: &'a AtomicUsize,
    room: usize,
}

impl Collector<'_> {
    fn may_go_on(&self) -> Outcome<()> {
        if self.is_stopped.load(Relaxed) {
            Err(BadInput::new("the simulation was stopped"))
        } else if self.repeated_values.load(Relaxed) > self.room {
            Err(too_many_values())
        } else {
            Ok(())
        }
    }
}

impl Observer for Collector<'_> {
    fn note(&mut self, _: &Stage, note: Note) -> ControlFlow<()> {
        if let Note::Printed { step, value, .. } = note
            && let Ok(index) = self.steps.binary_search(&step)
            && let Column { values, counts, is_repeated, .. } = &mut self.columns[index]
            && let Some(count) = counts.last_mut()
        {
            values.push(value);
            *count += 1;
            if *is_repeated && self.repeated_values.fetch_add(1, Relaxed) >= self.room {
                return ControlFlow::Break(());
            }
        }
        if self.is_stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
