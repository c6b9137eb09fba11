//! What a scenario prints under each seed, unsummarised.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use modstack::{Checked, Num};

use super::FailedRun;
use super::runs::{Runner, in_order};
use crate::output::BadInput;
use crate::project::Project;
use crate::scenario::Script;
use crate::{ToolError, Tools};

/// What one `print` line gave in each run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Column {
    /// The comment on its line, or else its formula. One that an earlier column has gets ` (2)`, ` (3)`…
    pub title: String,
    /// Whether its values are 1 for true and 0 for false.
    pub is_condition: bool,
    /// Whether it stands within `repeat`, so that a run may reach it any number of times.
    pub is_repeated: bool,
    values: Vec<Num>,
    /// Where each run's values end.
    ends: Vec<u32>,
}

impl Column {
    /// The most values that all the columns of one simulation may hold.
    pub const MAX_VALUES: usize = 20_000_000;

    /// The values of each run, in the order of the seeds.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = &[Num]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.values[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

impl Tools {
    /// Plays a scenario under each seed, on the threads of the current rayon pool, and gives a column for each
    /// `print` line. The error tells of the first seed that fails. Setting `is_stopped` soon ends it with an error.
    #[doc(hidden)]
    pub fn columns(
        &self,
        content: &Checked,
        scenario: &str,
        seeds: &[u64],
        is_stopped: &AtomicBool,
    ) -> Result<Vec<Column>, ToolError> {
        let project = Project::new(content, content.scenarios()).map_err(BadInput::from)?;
        let script = project.scenario(scenario)?;
        let mut columns = empty_columns(script);
        if columns.is_empty() {
            return Err(
                BadInput::new(format!("`{scenario}` has no `print` line, so it gives no values")).into()
            );
        } else if seeds.len().saturating_mul(columns.len()) > Column::MAX_VALUES {
            return Err(too_many_values().into());
        }

        // How many values the lines within `repeat` give cannot be told beforehand, so all threads count them.
        let are_repeated: Vec<_> = columns.iter().map(|column| column.is_repeated).collect();
        let room = Column::MAX_VALUES - seeds.len() * are_repeated.iter().filter(|is| !**is).count();
        let repeated_values = AtomicUsize::new(0);
        let runner = Runner::new(&project.rules, script, self.settings.clone(), Some(is_stopped));
        let run = |number: u64| {
            let (seed, mut printed) = (seeds[number as usize], Vec::new());
            let ending = runner.run(seed, |line, value| {
                printed.push((line, value));
                let is_full = are_repeated[line] && repeated_values.fetch_add(1, Relaxed) >= room;
                if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            match ending.failure {
                Some(failure) => Err(BadInput(FailedRun { seed, varied: None, failure }.to_string())),
                None if is_stopped.load(Relaxed) => Err(BadInput::new("the simulation was stopped")),
                None if repeated_values.load(Relaxed) > room => Err(too_many_values()),
                None => Ok(printed),
            }
        };
        in_order(seeds.len() as u64, run, |printed| {
            printed.into_iter().for_each(|(line, value)| columns[line].values.push(value));
            columns.iter_mut().for_each(|column| column.ends.push(column.values.len() as u32));
        })?;
        Ok(columns)
    }
}

fn too_many_values() -> BadInput {
    BadInput::new(format!("a simulation may give at most {} values; use fewer seeds", Column::MAX_VALUES))
}

/// One for each `print` line.
fn empty_columns(script: &Script) -> Vec<Column> {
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
        Column { title, is_condition, is_repeated, values: Vec::new(), ends: Vec::new() }
    };
    script.prints().map(column).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn columns(script: &str, seeds: &[u64], is_stopped: bool) -> Result<Vec<Column>, ToolError> {
        let text = format!(
            "attributes.Roll = 0
             effects.Throw.modifiers = [{{ attribute = 'Roll', override = 'roll(1, 6)' }}]
             scenarios.it = '''\nspawn die\napply Throw to die\n{script}'''"
        );
        let content = modstack::Content::new().file("dice.toml", text).check().unwrap();
        Tools::new().columns(&content, "it", seeds, &AtomicBool::new(is_stopped))
    }

    #[test]
    fn each_run_has_what_its_seed_prints_alone() {
        let script = "print die.Roll\nrepeat until die.Roll == 6\napply Throw to die\nprint die.Roll\nend";
        let seeds = Vec::from_iter((0..600).rev());
        let all = columns(script, &seeds, false).unwrap();
        assert!(all[1].runs().any(<[Num]>::is_empty) && all[1].runs().any(|run| run.len() > 1));
        for place in [0, 1, 299, 599] {
            for (together, alone) in all.iter().zip(columns(script, &seeds[place..=place], false).unwrap()) {
                assert_eq!(together.runs().nth(place), alone.runs().next());
            }
        }
    }

    #[test]
    fn the_error_tells_of_the_first_seed_that_fails_or_of_a_stop() {
        let seeds = Vec::from_iter(100..700);
        let rolls = columns("print die.Roll", &seeds, false).unwrap().remove(0);
        let six = seeds[rolls.runs().position(|run| run == [Num::from_int(6)]).unwrap()];
        let error = columns("print die.Roll\nexpect die.Roll < 6", &seeds, false).unwrap_err();
        assert!(error.to_string().starts_with(&format!("FAILED  with seed {six}\n")), "{error}");
        assert!(columns("print die.Roll", &seeds, true).unwrap_err().to_string().contains("stopped"));
    }
}
