//! Effects and their parts.

use super::formula::{Formula, Read, Who};
use super::names::{ARGS, VARIABLES};
use super::script::Statement;
use super::{Modifier, Word};
use crate::fixed::Fixed;

pub type Args = [Option<Fixed>; ARGS.len()];

#[derive(Clone, Default)]
pub enum Duration {
    #[default]
    Instant,
    Timed(Formula),
    Infinite,
}

#[derive(Clone, Default)]
pub struct Effect {
    /// `None` for the effects that the model makes of stat lists and bare modifiers.
    pub name: Option<usize>,
    pub tags: Vec<usize>,
    pub duration: Duration,
    pub period: Option<Formula>,
    pub execute_on_apply: Option<bool>,
    pub resume: Option<Word>,
    pub executed: Vec<Modifier>,
    pub lasting: Vec<Modifier>,
    /// A tag stands here as often as it is granted.
    pub grants: Vec<usize>,
    pub requires: Option<Formula>,
    pub active_while: Option<Formula>,
    pub until: Option<Formula>,
    pub chance: Option<Formula>,
    pub immune_to: Vec<usize>,
    pub removes: Vec<usize>,
    pub on_apply: Vec<Entry>,
    pub on_expire: Vec<Entry>,
    pub on_remove: Vec<Entry>,
    pub cues: Vec<usize>,
    pub scripts: Vec<Vec<Statement>>,
    /// Whether its last script is written as `run`.
    pub has_run: bool,
    /// Each with the read that it joins, which stands in for the modifier's attribute.
    pub scoped: Vec<(Joins, Modifier)>,
    pub scale_with_stacks: Option<bool>,
    pub stacking: Option<Stacking>,
    pub triggers: Vec<Trigger>,
    pub absorbs: Option<Absorb>,
    pub args: Args,
    pub variables: Option<[Formula; VARIABLES.len()]>,
    pub clock: Option<Clock>,
    pub pause: bool,
    pub export: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub tag: usize,
    pub of_source: bool,
}

/// An entry of a list of effects to apply. With nothing but its effect, it is written as a bare name.
#[derive(Clone, Default)]
pub struct Entry {
    pub effect: usize,
    pub repeat: Option<Formula>,
    pub when: Option<Formula>,
    pub stacks: Option<Formula>,
    pub level: Option<Formula>,
    pub args: Vec<(usize, Formula)>,
    pub tags: Vec<usize>,
    pub to: Option<Who>,
    pub from: Option<Who>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Joins {
    Read(Read),
    Snapshot(Read),
    Transient,
}

#[derive(Clone, Default)]
pub struct Stacking {
    pub by: Option<Word>,
    pub limit: Option<Formula>,
    pub duration: Option<Word>,
    pub period: Option<Word>,
    pub execute: Option<bool>,
    pub expiry: Option<Word>,
    pub overflow: Vec<Entry>,
    pub at_limit: Option<Word>,
}

#[derive(Clone, Default)]
pub struct Trigger {
    pub on: Word,
    pub attribute: Option<usize>,
    pub tag: Option<usize>,
    pub when: Option<Formula>,
    pub chance: Option<Formula>,
    pub cooldown: Option<Formula>,
    pub apply: Vec<Entry>,
    pub to: Recipient,
    pub args: Vec<(usize, Formula)>,
    pub run: Vec<Statement>,
    pub consume: Option<Formula>,
    pub priority: i32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Recipient {
    #[default]
    Holder,
    Other,
    Who(Who),
}

#[derive(Clone)]
pub struct Absorb {
    pub attribute: usize,
    pub amount: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
}

impl Entry {
    pub fn bare(effect: usize) -> Entry {
        Entry { effect, ..Entry::default() }
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let keys = [&self.repeat, &self.when, &self.stacks, &self.level];
        keys.into_iter().flatten().chain(self.args.iter().map(|(_, value)| value))
    }
}

impl Effect {
    pub fn can_be_held(&self) -> bool {
        matches!(self.duration, Duration::Infinite)
            && [&self.requires, &self.until, &self.chance].iter().all(|key| key.is_none())
            && self.stacking.is_none()
            && self.absorbs.is_none()
            && self.triggers.iter().all(|trigger| trigger.consume.is_none())
            && !self.lacks_an_arg(&self.args)
    }

    pub fn can_be_cast(&self) -> bool {
        matches!(self.duration, Duration::Timed(_)) && self.stacking.is_none()
    }

    pub fn lacks_an_arg(&self, args: &Args) -> bool {
        self.reads(|part| matches!(part, Formula::Arg(arg, None) if args[*arg].is_none()))
    }

    pub fn needs_a_source(&self) -> bool {
        let source = Some(Who::Source);
        self.reads(|part| part.whose() == source)
            || self.statements().into_iter().any(|statement| statement.aim() == source)
            || self.entries().any(|entry| entry.to == source)
            || self.triggers.iter().any(|trigger| trigger.to == Recipient::Who(Who::Source))
    }

    pub fn reads(&self, test: impl Fn(&Formula) -> bool) -> bool {
        self.formulas().iter().any(|formula| formula.any(&test))
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        let overflow = self.stacking.iter().flat_map(|stacking| &stacking.overflow);
        let triggered = self.triggers.iter().flat_map(|trigger| &trigger.apply);
        [&self.on_apply, &self.on_expire, &self.on_remove]
            .into_iter()
            .flatten()
            .chain(overflow)
            .chain(triggered)
    }

    /// Its triggers' too.
    pub fn statements(&self) -> Vec<&Statement> {
        let mut all = vec![];
        for statement in self.scripts.iter().chain(self.triggers.iter().map(|trigger| &trigger.run)).flatten()
        {
            statement.walk(&mut |inner| all.push(inner));
        }
        all
    }

    /// All of them, its scripts' too.
    pub fn formulas(&self) -> Vec<&Formula> {
        let keys = [&self.period, &self.requires, &self.active_while, &self.until, &self.chance];
        let mut all: Vec<&Formula> = keys.into_iter().flatten().collect();
        if let Duration::Timed(duration) = &self.duration {
            all.push(duration);
        }
        let scoped = self.scoped.iter().map(|(_, modifier)| modifier);
        all.extend(self.executed.iter().chain(&self.lasting).chain(scoped).flat_map(Modifier::formulas));
        all.extend(self.statements().into_iter().flat_map(Statement::formulas));
        for trigger in &self.triggers {
            all.extend(
                [&trigger.when, &trigger.chance, &trigger.cooldown, &trigger.consume].into_iter().flatten(),
            );
            all.extend(trigger.args.iter().map(|(_, value)| value));
        }
        all.extend(self.absorbs.iter().flat_map(|absorb| absorb.when.iter().chain([&absorb.amount])));
        all.extend(self.variables.iter().flatten());
        all.extend(self.stacking.iter().flat_map(|stacking| &stacking.limit));
        all.extend(self.entries().flat_map(Entry::formulas));
        all
    }
}
