//! Runs a script's steps in order, and tells an observer what happens.

use modstack::*;

use super::failure::Failure;
use super::formula::Formula;
use super::names::Slot;
use super::observer::{Note, Observer};
use super::script::{Action, Rounds, Script, Step, StepKind};
use super::settings::Settings;
use super::stage::{Mark, Refusal, Stage};

/// Faults that a failure describes.
const FAULTS_SHOWN: usize = 5;
/// For each so many names in a script, its recording has one more command between two hashes.
const NAMES_PER_HASH: usize = 100;

pub struct Played<'a> {
    pub stage: Stage<'a>,
    pub failure: Option<Box<Failure>>,
    /// Whether it failed with all its steps or timers spent.
    pub is_at_limit: bool,
}

/// Plays `script` in a new world. The error is that no such world can be made.
pub fn play<'a>(
    rules: &Rules,
    script: &'a Script,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<Played<'a>, Error> {
    let settings = &Settings { hits: settings.hits || script.explains_hits(), ..settings.clone() };
    let mut world = settings.new_world(rules)?;
    for &(_, attribute, base) in settings.bases.iter().filter(|base| base.0 == Slot::GLOBAL) {
        world.set_base(Entity::GLOBAL, attribute, base)?;
    }
    let mut stage = Stage::new(world, &script.names);
    // A hash visits the whole world, so a script that makes much is hashed less often.
    let interval = u32::try_from(script.names.count().div_ceil(NAMES_PER_HASH)).unwrap_or(u32::MAX);
    stage.recorder = settings.record.then(|| Recorder::new(&stage.world).hash_every(interval));
    let mut player = Player {
        stage,
        script,
        settings,
        observer,
        at: 0,
        loops: Vec::new(),
        previews: Vec::new(),
        faults: Faults::default(),
        steps: 0,
        timers: 0,
        events: Vec::new(),
    };
    let failure = match player.play() {
        Err(Halt::Failed(failure)) => Some(failure),
        Ok(()) | Err(Halt::Stopped) => None,
    };
    let is_spent = player.steps > settings.limits.max_steps || player.timers >= settings.limits.max_timers;
    Ok(Played { stage: player.stage, is_at_limit: is_spent && failure.is_some(), failure })
}

enum Halt {
    Failed(Box<Failure>),
    Stopped,
}

type Playing<T = ()> = Result<T, Halt>;

/// Faults since the last `faults` line.
#[derive(Clone, Default)]
struct Faults {
    count: u64,
    /// The earliest ones, each with the step during which it came.
    first: Vec<(usize, Fault)>,
}

struct Loop {
    start: usize,
    rounds: u64,
}

struct Player<'a, 'p> {
    stage: Stage<'a>,
    script: &'a Script,
    settings: &'p Settings,
    observer: &'p mut dyn Observer,
    at: usize,
    loops: Vec<Loop>,
    previews: Vec<(Mark, Faults)>,
    faults: Faults,
    steps: u64,
    timers: u64,
    events: Vec<Event>,
}

impl<'a> Player<'a, '_> {
    fn play(&mut self) -> Playing {
        while let Some(step) = self.script.steps.get(self.at) {
            self.count_step()?;
            self.at = self.step(step)?;
        }
        let Some(&(first, _)) = self.faults.first.first() else { return Ok(()) };
        self.at = first;
        let count = faults_in_words(self.faults.count);
        self.mismatch(self.failure_of_faults(format!("no `faults` line accounts for {count}")))
    }

    /// Runs one step, and gives the index of the next.
    fn step(&mut self, step: &'a Step) -> Playing<usize> {
        match &step.kind {
            StepKind::Do { action, refused } => self.command(step, action, *refused)?,
            StepKind::Faults(expected) if *expected == self.faults.count => self.faults = Faults::default(),
            StepKind::Faults(expected) => {
                let message = format!("expected {}, not {}", faults_in_words(*expected), self.faults.count);
                self.mismatch(self.failure_of_faults(message))?;
                self.faults = Faults::default();
            }
            StepKind::Repeat { rounds, end } => {
                if !self.begin_round(rounds)? {
                    return Ok(end + 1);
                }
            }
            StepKind::EndRepeat { start } => return Ok(*start),
            StepKind::Preview => {
                self.note(Note::Command(step))?;
                self.previews.push((self.stage.mark(), self.faults.clone()));
            }
            StepKind::EndPreview => {
                self.note(Note::Command(step))?;
                if let Some((mark, faults)) = self.previews.pop() {
                    self.stage.rewind(mark);
                    self.faults = faults;
                }
                self.note(Note::Settled)?;
            }
        }
        Ok(self.at + 1)
    }

    fn count_step(&mut self) -> Playing {
        self.steps += u64::from(!self.loops.is_empty());
        let limit = self.settings.limits.max_steps;
        if self.steps <= limit {
            return Ok(());
        }
        // The loop that has gone round most often is the likeliest to be the one that never ends.
        self.at = self.loops.iter().max_by_key(|open| open.rounds).map_or(self.at, |open| open.start);
        let message = format!("this is still repeating at the limit of {limit} steps; --max-steps raises it");
        Err(Halt::Failed(match &self.script.steps[self.at].kind {
            StepKind::Repeat { rounds: Rounds::Until(condition), .. } => {
                self.failure(message).with_terms(&self.stage, condition)
            }
            _ => self.failure(message),
        }))
    }

    fn begin_round(&mut self, rounds: &Rounds) -> Playing<bool> {
        let start = self.at;
        let done = self.loops.pop_if(|open| open.start == start).map_or(0, |open| open.rounds);
        let again = match rounds {
            Rounds::Count(count) => done < *count,
            Rounds::Until(condition) => match self.stage.evaluate(condition, &condition.query) {
                Ok(value) => value == Num::ZERO,
                Err(refusal) => {
                    return Err(Halt::Failed(
                        self.failure(refusal.message).with_terms(&self.stage, condition),
                    ));
                }
            },
        };
        if again {
            self.loops.push(Loop { start, rounds: done + 1 });
        }
        Ok(again)
    }

    fn command(&mut self, step: &Step, action: &Action, announced: Option<ErrorKind>) -> Playing {
        let only_looks = matches!(
            action,
            Action::Expect(_)
                | Action::Print(_)
                | Action::Describe(_)
                | Action::Explain { .. }
                | Action::ExplainHit { .. }
        );
        if !only_looks || announced.is_some() {
            self.note(Note::Command(step))?;
        }
        let refusal = self.attempt(step, action)?.err();
        if !only_looks {
            self.settle()?;
        }
        let message = match (announced, &refusal) {
            (None, None) => return Ok(()),
            (Some(reason), Some(refusal)) if reason == refusal.kind => {
                return self.note(Note::Refused(refusal));
            }
            (Some(reason), None) => {
                format!("this should have been refused (`{reason}`), but was carried out")
            }
            (Some(reason), Some(Refusal { kind, message })) => {
                format!("this was refused as `{kind}`, not `{reason}`: {message}")
            }
            (None, Some(Refusal { kind: ErrorKind::Invalid, message })) if only_looks => message.clone(),
            (None, Some(Refusal { kind, message })) => format!("this was refused (`{kind}`): {message}"),
        };
        Err(Halt::Failed(match action {
            Action::Expect(formula) | Action::Print(formula) => {
                self.failure(message).with_terms(&self.stage, formula)
            }
            _ => self.failure(message),
        }))
    }

    fn attempt(&mut self, step: &Step, action: &Action) -> Playing<Result<(), Refusal>> {
        let noted = match action {
            Action::Wait(span) => return self.wait(*span),
            Action::Expect(formula) => self.value(formula).map(|value| {
                if value == Num::ZERO {
                    self.mismatch(self.failure("this is false".to_owned()).with_terms(&self.stage, formula))
                } else {
                    self.note(Note::Held(step))
                }
            }),
            Action::Print(formula) => self.value(formula).map(|value| {
                self.note(Note::Printed { step: self.at, label: &step.comment, query: &formula.query, value })
            }),
            Action::Explain { entity, attribute } => self
                .stage
                .entity(*entity)
                .and_then(|entity| Ok(self.stage.world.explain_with_parts(entity, *attribute)?))
                .map(|explanation| self.note(Note::Explained(&explanation))),
            Action::Describe(described) => {
                self.stage.describe(*described).map(|tooltip| self.note(Note::Described(&tooltip)))
            }
            Action::ExplainHit { effect, target } => self.stage.latest_hit(*effect, *target).map(|hits| {
                let flow = self.observer.note(&self.stage, Note::ExplainedHit(&hits));
                if flow.is_break() { Err(Halt::Stopped) } else { Ok(()) }
            }),
            _ => self.stage.act(action, self.settings).map(Ok),
        };
        match noted {
            Ok(playing) => playing.map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    fn value(&self, formula: &Formula) -> Result<Num, Refusal> {
        self.stage.evaluate(formula, &formula.query)
    }

    /// Goes from one timer's instant to the next, so that each event is seen at its own time.
    fn wait(&mut self, span: Num) -> Playing<Result<(), Refusal>> {
        let goal = self.stage.world.now() + span;
        if span < Num::ZERO || goal > limits::TIME {
            return Ok(self.stage.world.advance(span).map_err(Refusal::from));
        }
        let limit = self.settings.limits.max_timers;
        loop {
            let world = &self.stage.world;
            let stop = world.next_timer().map_or(goal, |due| due.clamp(world.now(), goal));
            let (fired, timer_limit) = (world.timers_fired(), limit.saturating_sub(self.timers));
            let advanced = self.stage.execute(&Command::AdvanceUntil { time: stop, timer_limit }).map(drop);
            self.timers += self.stage.world.timers_fired() - fired;
            match advanced {
                Err(error) if error.kind() == ErrorKind::Capacity => {
                    let message =
                        format!("more than the limit of {limit} timers are due; --max-timers raises it");
                    return Err(Halt::Failed(self.failure(message)));
                }
                Ok(()) if stop < goal => self.settle()?,
                _ => return Ok(advanced.map_err(Refusal::from)),
            }
        }
    }

    fn settle(&mut self) -> Playing {
        let mut events = std::mem::take(&mut self.events);
        events.extend(self.stage.world.drain_events());
        let kept = events.len().saturating_sub(1);
        for event in events.drain(..) {
            match event {
                Event::CueFired { cue, .. } => self.stage.count_cue(cue),
                Event::EffectPrepared { handle, context, .. } => self.stage.note_prepared(handle, context),
                Event::Fault(fault) => {
                    self.faults.count += 1;
                    if self.faults.first.len() < FAULTS_SHOWN {
                        self.faults.first.push((self.at, fault));
                    }
                }
                Event::Dropped { .. } => {
                    return Err(Halt::Failed(self.failure(format!("more than {kept} events came at once"))));
                }
                _ => {}
            }
            self.note(Note::Event(&event))?;
        }
        self.events = events;
        self.note(Note::Settled)
    }

    fn note(&mut self, note: Note) -> Playing {
        if self.observer.note(&self.stage, note).is_break() { Err(Halt::Stopped) } else { Ok(()) }
    }

    fn failure(&self, message: String) -> Box<Failure> {
        Failure::new(&self.stage, &self.script.steps[self.at], message)
    }

    fn mismatch(&mut self, failure: Box<Failure>) -> Playing {
        if self.settings.plays_on { self.note(Note::Mismatch(&failure)) } else { Err(Halt::Failed(failure)) }
    }

    fn failure_of_faults(&self, message: String) -> Box<Failure> {
        let mut failure = self.failure(message);
        failure.details.extend(self.faults.first.iter().map(|(step, fault)| {
            format!(
                "line {}: {}",
                self.script.steps[*step].place.line,
                fault.describe(self.stage.world.rules())
            )
        }));
        failure
    }
}

fn faults_in_words(count: u64) -> String {
    format!("{count} fault{}", if count == 1 { "" } else { "s" })
}
