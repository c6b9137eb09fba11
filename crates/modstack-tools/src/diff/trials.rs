//! Plays the scenarios of both sides under the same seeds.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use modstack::Rules;
use rayon::prelude::*;

use super::measures::{Measures, Observed};
use super::paired::{Movement, Paired};
use super::{Measure, ScenarioReview, Sides, Subject};
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Failure, Note, Observer, Script, Settings, Stage, play, suggestion};
use crate::sim::Tally;

/// Seeds whose results are held at once.
const BATCH: u64 = 256;

pub struct Trials<'a> {
    scenarios: BTreeMap<&'a str, Sides<Version<'a>>>,
    settings: Settings,
    runs: u64,
}

/// A scenario as one side has it.
struct Version<'a> {
    rules: &'a Rules,
    script: &'a Script,
    /// The steps that print, and what each is about.
    steps: Vec<usize>,
    prints: Vec<Subject>,
}

/// One side under one seed.
struct Run<'a> {
    steps: &'a [usize],
    observed: Observed,
    at_limit: Option<Box<Failure>>,
}

impl<'a> Trials<'a> {
    /// With no `chosen` names, all the scenarios.
    pub fn new(
        sides: [&'a Project; 2],
        chosen: &[String],
        settings: Settings,
        runs: u64,
    ) -> Outcome<Trials<'a>> {
        let mut scenarios = BTreeMap::<_, Sides<_>>::new();
        for (side, project) in sides.into_iter().enumerate() {
            for script in &project.scenarios {
                scenarios.entry(script.name.as_str()).or_default()[side] =
                    Some(Version::new(&project.rules, script));
            }
        }
        if let Some(name) = chosen.iter().find(|name| !scenarios.contains_key(name.as_str())) {
            let hint = suggestion(name, scenarios.keys().copied()).unwrap_or_default();
            return Err(BadInput::new(format!("neither side has a scenario `{name}`{hint}")));
        }
        scenarios.retain(|name, _| runs > 0 && (chosen.is_empty() || chosen.iter().any(|it| it == name)));
        Ok(Trials { scenarios, settings, runs })
    }

    pub fn total_runs(&self) -> u64 {
        self.scenarios.values().map(|versions| self.runs_of(versions)).sum()
    }

    fn runs_of(&self, versions: &Sides<Version>) -> u64 {
        if versions.iter().flatten().any(|version| !version.prints.is_empty()) { self.runs } else { 0 }
    }

    /// Uses the threads of the current rayon pool, and calls `after_each_run` on them.
    pub fn play(&self, after_each_run: &(dyn Fn() + Sync)) -> Outcome<Vec<ScenarioReview<Movement>>> {
        let played = self.scenarios.iter().map(|(name, versions)| self.trial(name, versions, after_each_run));
        let played = played.collect::<Outcome<Vec<_>>>()?;
        let tested = played.iter().flat_map(|it| &it.measures).filter(|(_, paired)| paired.differs()).count();
        let judged = played.into_iter().map(
            |ScenarioReview { name, endings, runs, stopped_by, broken_seed, measures }| {
                let measures =
                    measures.into_iter().map(|(subject, paired)| (subject, paired.judge(tested))).collect();
                ScenarioReview { name, endings, runs, stopped_by, broken_seed, measures }
            },
        );
        Ok(judged.collect())
    }

    fn trial(
        &self,
        name: &str,
        versions: &Sides<Version>,
        after_each_run: &(dyn Fn() + Sync),
    ) -> Outcome<ScenarioReview<Paired>> {
        let endings = on_each(versions, |version| {
            Ok(play(version.rules, version.script, &self.settings, &mut ())?.failure.map_or(Ok(()), Err))
        })?;
        let mut measures =
            Measures::new(versions.each_ref().map(|it| it.as_ref().map_or(&[][..], |it| &it.prints)));
        let (mut runs, mut stopped_by, mut broken_seed) = (0, None, None);
        // A run that reaches a limit is slow, so no later seed is begun.
        let end = AtomicU64::new(self.runs_of(versions));
        while runs < end.load(Relaxed) {
            let batch = (runs..end.load(Relaxed).min(runs + BATCH)).into_par_iter().map(|seed| {
                if seed > end.load(Relaxed) {
                    return Ok([None, None]);
                }
                let settings = Settings { seed: Some(seed), plays_on: true, ..self.settings.clone() };
                let pair = on_each(versions, |version| version.run(&settings))?;
                if pair.iter().flatten().any(|run| run.at_limit.is_some()) {
                    end.fetch_min(seed, Relaxed);
                }
                after_each_run();
                Ok(pair)
            });
            for mut pair in batch.collect::<Outcome<Vec<_>>>()? {
                stopped_by = pair.iter_mut().flatten().find_map(|run| run.at_limit.take());
                if stopped_by.is_some() {
                    break;
                }
                let observed = pair.map(|run| run.map(|run| run.observed));
                if matches!(&observed, [Some(old), Some(new)] if new.has_failed && !old.has_failed) {
                    broken_seed.get_or_insert(runs);
                }
                measures.add(&observed);
                runs += 1;
            }
        }
        Ok(ScenarioReview {
            name: name.to_owned(),
            endings,
            runs,
            stopped_by,
            broken_seed,
            measures: measures.finish(),
        })
    }
}

fn on_each<'v, 'a, T>(
    versions: &'v Sides<Version<'a>>,
    work: impl Fn(&'v Version<'a>) -> Outcome<T>,
) -> Outcome<Sides<T>> {
    let [old, new] = versions.each_ref().map(|version| version.as_ref().map(&work).transpose());
    Ok([old?, new?])
}

impl<'a> Version<'a> {
    fn new(rules: &'a Rules, script: &'a Script) -> Version<'a> {
        let prints = script.prints().map(|(step, query)| {
            let (formula, label) = (query.text().to_owned(), script.steps[step].comment.clone());
            (step, Subject { measure: Measure::Value, formula, label, is_condition: query.is_condition() })
        });
        let (steps, prints) = prints.unzip();
        Version { rules, script, steps, prints }
    }

    fn run(&self, settings: &Settings) -> Outcome<Run<'_>> {
        let observed = Observed { printed: vec![Tally::default(); self.steps.len()], has_failed: false };
        let mut run = Run { steps: &self.steps, observed, at_limit: None };
        let played = play(self.rules, self.script, settings, &mut run)?;
        run.observed.has_failed |= played.failure.is_some();
        run.at_limit = played.failure.filter(|_| played.is_at_limit);
        Ok(run)
    }
}

impl Observer for Run<'_> {
    fn note(&mut self, _: &Stage, note: Note) -> ControlFlow<()> {
        self.observed.has_failed |= matches!(note, Note::Mismatch(_));
        if let Note::Printed { step, value, .. } = note
            && let Ok(index) = self.steps.binary_search(&step)
        {
            self.observed.printed[index].add(value);
        }
        ControlFlow::Continue(())
    }
}
