//! Plays the scenarios of both sides under the same seeds.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use modstack::Rules;

use super::measures::{Measures, Observed};
use super::paired::{Movement, Paired};
use super::{Measure, ScenarioReview, Sides, Subject};
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Failure, Script, Settings, play, suggestion};
use crate::sim::Tally;
use crate::sim::runs::{Runner, in_order};

pub struct Trials<'a> {
    scenarios: BTreeMap<&'a str, Sides<Version<'a>>>,
    settings: Settings,
    runs: u64,
}

/// A scenario as one side has it.
struct Version<'a> {
    rules: &'a Rules,
    script: &'a Script,
    runner: Runner<'a>,
    /// What each `print` line is about.
    prints: Vec<Subject>,
}

/// Why no more seeds are played.
enum Halt {
    /// Such a run is slow, and later ones are likely to be so too.
    AtLimit(Box<Failure>),
    NoWorld(BadInput),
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
                    Some(Version::new(&project.rules, script, &settings));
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
            play(version.rules, version.script, &self.settings, &mut ())
                .map(|it| it.failure.map_or(Ok(()), Err))
        })?;
        let mut measures =
            Measures::new(versions.each_ref().map(|it| it.as_ref().map_or(&[][..], |it| &it.prints)));
        let (mut runs, mut broken_seed) = (0, None);
        let run = |seed| on_each(versions, |version| version.run(seed)).inspect(|_| after_each_run());
        let halt = in_order(self.runs_of(versions), run, |observed| {
            if matches!(&observed, [Some(old), Some(new)] if new.has_failed && !old.has_failed) {
                broken_seed.get_or_insert(runs);
            }
            measures.add(&observed);
            runs += 1;
        });
        let stopped_by = match halt {
            Ok(()) => None,
            Err(Halt::AtLimit(failure)) => Some(failure),
            Err(Halt::NoWorld(error)) => return Err(error),
        };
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

fn on_each<T, E>(versions: &Sides<Version>, work: impl Fn(&Version) -> Result<T, E>) -> Result<Sides<T>, E> {
    let of = |side: usize| versions[side].as_ref().map(&work).transpose();
    Ok([of(0)?, of(1)?])
}

impl<'a> Version<'a> {
    fn new(rules: &'a Rules, script: &'a Script, settings: &Settings) -> Version<'a> {
        let prints = script.prints().map(|(step, query)| {
            let (formula, label) = (query.text().to_owned(), script.steps[step].comment.clone());
            Subject { measure: Measure::Value, formula, label, is_condition: query.is_condition() }
        });
        let runner = Runner::new(rules, script, Settings { plays_on: true, ..settings.clone() }, None);
        Version { rules, script, runner, prints: prints.collect() }
    }

    fn run(&self, seed: u64) -> Result<Observed, Halt> {
        let mut printed = vec![Tally::default(); self.prints.len()];
        let ending = self.runner.run(seed, |line, value| {
            printed[line].add(value);
            ControlFlow::Continue(())
        });
        let ending = ending.map_err(Halt::NoWorld)?;
        match ending.failure {
            Some(failure) if ending.is_at_limit => Err(Halt::AtLimit(failure)),
            failure => Ok(Observed { printed, has_failed: ending.has_mismatch || failure.is_some() }),
        }
    }
}
