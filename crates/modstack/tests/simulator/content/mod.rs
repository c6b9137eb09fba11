//! Content as the simulator sees it. The engine gets only its text.
//!
//! Where a key chooses among a few words, its field holds the word, and `None` leaves the key out.

pub mod formula;
pub mod names;
mod text;

use std::rc::Rc;

use crate::fixed::Fixed;
use formula::{Formula, Read, Statement, What, Who};

pub type Word = &'static str;

#[derive(Clone, Default)]
pub struct Content {
    pub theme: Theme,
    /// Names that no action touches, which spread the others' ids beyond 64.
    pub spare_tags: Vec<String>,
    pub spare_attributes: Vec<String>,
    pub title_cooldown: Option<Fixed>,
    pub attributes: Vec<Attribute>,
    pub curves: Vec<Curve>,
    pub groups: Vec<Vec<Fixed>>,
    pub calculations: Vec<Formula>,
    pub effects: Vec<Rc<Effect>>,
    pub kinds: Vec<Kind>,
    pub slots: Vec<u32>,
    /// The one trait: class tag and attribute.
    pub classes: Vec<(usize, usize)>,
    pub items: Vec<Item>,
    pub sets: Vec<Set>,
    pub titles: Vec<Gift>,
    pub abilities: Vec<Ability>,
}

/// What an episode leans towards, since even odds seldom build these shapes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Theme {
    #[default]
    Even,
    /// Deep hierarchies that sum and read each other.
    Families,
    /// Entities with many tags.
    Tags,
    /// Many timers at one moment.
    Timers,
}

#[derive(Clone)]
pub struct Attribute {
    pub role: Role,
    pub shape: Option<Formula>,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
    pub absent: Option<Fixed>,
}

#[derive(Clone)]
pub enum Role {
    Stored(Fixed),
    Derived(Formula),
    Pool { policy: Word, start: Option<Formula> },
    Meta { fills: bool, pools: Vec<usize>, cue: Option<usize> },
}

#[derive(Clone)]
pub struct Curve {
    pub interpolation: Word,
    /// Small whole numbers, which keep a cubic's exact fractions within `i128`.
    pub points: Vec<(i128, i128)>,
}

#[derive(Clone)]
pub struct Kind {
    pub extends: Option<usize>,
    pub attributes: Option<Vec<Word>>,
    pub bases: Vec<(usize, Fixed)>,
    pub tags: Vec<usize>,
    pub effects: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Add,
    MultiplyAdditive,
    Percent,
    DivideAdditive,
    MultiplyCompound,
    AddFinal,
    Override,
}

#[derive(Clone, Debug)]
pub struct Modifier {
    pub attribute: usize,
    pub op: Op,
    pub magnitude: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
    pub group: Option<usize>,
    pub inherit: bool,
}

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
    pub on_apply: Vec<usize>,
    pub on_expire: Vec<usize>,
    pub on_remove: Vec<usize>,
    pub cues: Vec<usize>,
    pub scripts: Vec<Vec<Statement>>,
    /// Each with the read that it joins, which stands in for the modifier's attribute.
    pub scoped: Vec<(Joins, Modifier)>,
    pub scale_with_stacks: Option<bool>,
    pub stacking: Option<Stacking>,
    pub triggers: Vec<Trigger>,
    pub absorbs: Option<Absorb>,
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
    pub limit: Option<usize>,
    pub duration: Option<Word>,
    pub period: Option<Word>,
    pub execute: Option<bool>,
    pub expiry: Option<Word>,
    pub overflow: Vec<usize>,
    pub at_limit: Option<Word>,
}

#[derive(Clone)]
pub struct Trigger {
    pub on: Word,
    pub attribute: Option<usize>,
    pub when: Option<Formula>,
    pub chance: Option<Formula>,
    pub cooldown: Option<Formula>,
    pub apply: usize,
    pub to_other: bool,
    pub args: Vec<(usize, Formula)>,
}

#[derive(Clone)]
pub struct Absorb {
    pub attribute: usize,
    pub amount: Formula,
    pub when: Option<Formula>,
    pub priority: i32,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub min: Fixed,
    pub max: Fixed,
    pub step: Option<Fixed>,
}

/// A range takes the place of the modifier's magnitude or the tag's count.
#[derive(Clone)]
pub enum Stat {
    Attribute(Modifier, Option<Range>),
    Trait(Modifier, Option<Range>),
    Tag(usize, u32, Option<Range>),
}

/// What an item, a set bonus or a title gives.
#[derive(Clone)]
pub struct Gift {
    pub stats: Vec<Stat>,
    pub effects: Vec<usize>,
}

#[derive(Clone)]
pub struct Item {
    pub slot: usize,
    pub set: Option<usize>,
    pub requires: Option<Formula>,
    pub gift: Gift,
}

#[derive(Clone)]
pub struct Set {
    pub tag: Option<usize>,
    pub bonuses: Vec<(usize, Gift)>,
}

#[derive(Clone)]
pub struct Ability {
    pub requires: Option<Formula>,
    pub level: Option<Formula>,
    /// In the order of the pools' names.
    pub cost: Vec<(usize, Formula)>,
    pub cooldown: Option<Formula>,
    pub args: Vec<(usize, Formula)>,
    pub on_self: Vec<usize>,
    pub on_target: Vec<usize>,
    pub cues: Vec<usize>,
}

impl Content {
    /// The attributes whose role passes the test.
    pub fn with_role(&self, test: fn(&Role) -> bool) -> impl Iterator<Item = usize> + Clone {
        (0..self.attributes.len()).filter(move |&attribute| test(&self.attributes[attribute].role))
    }

    /// A kind and those that it extends, the most general first.
    pub fn lineage(&self, kind: Option<usize>) -> Vec<&Kind> {
        let Some(kind) = kind.map(|kind| &self.kinds[kind]) else { return vec![] };
        let mut lineage = self.lineage(kind.extends);
        lineage.push(kind);
        lineage
    }

    /// For each attribute, whether an entity of this kind has it.
    pub fn attributes_of(&self, kind: Option<usize>) -> [bool; names::ATTRIBUTES.len()] {
        let lineage = self.lineage(kind);
        let listed: Vec<Word> = lineage.iter().flat_map(|kind| kind.attributes.clone()).flatten().collect();
        let has_all = lineage.first().is_none_or(|root| root.attributes.is_none());
        let mut has = names::ATTRIBUTES.map(|name| {
            has_all || listed.iter().any(|&word| name == word || name.split('.').next() == Some(word))
        });
        // On its own entity an attribute needs only earlier ones, so one pass backwards finds them all.
        for (index, attribute) in self.attributes.iter().enumerate().rev() {
            if has[index] {
                attribute.needs().into_iter().for_each(|needed| has[needed] = true);
            }
        }
        has
    }
}

impl Role {
    pub fn is_pool(&self) -> bool {
        matches!(self, Role::Pool { .. })
    }

    pub fn is_meta(&self) -> bool {
        matches!(self, Role::Meta { .. })
    }

    pub fn takes_modifiers(&self) -> bool {
        matches!(self, Role::Stored(_) | Role::Derived(_))
    }

    pub fn takes_writes(&self) -> bool {
        !matches!(self, Role::Derived(_))
    }

    pub fn is_stored(&self) -> bool {
        matches!(self, Role::Stored(_) | Role::Pool { .. })
    }
}

impl Attribute {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let base = match &self.role {
            Role::Stored(_) | Role::Meta { .. } => None,
            Role::Derived(base) => Some(base),
            Role::Pool { start, .. } => start.as_ref(),
        };
        base.into_iter().chain(&self.shape).chain(&self.min).chain(&self.max)
    }

    /// What it reads on the same entity, drains or fills.
    fn needs(&self) -> Vec<usize> {
        let mut needed = if let Role::Meta { pools, .. } = &self.role { pools.clone() } else { vec![] };
        for formula in self.formulas() {
            formula.walk(&mut |part| {
                if let Formula::Read(Read(Who::Own, What::Value(of) | What::Base(of) | What::Bonus(of))) =
                    part
                {
                    needed.push(*of);
                }
            });
        }
        needed
    }
}

impl Op {
    pub fn key(self) -> Word {
        match self {
            Op::Add => "add",
            Op::MultiplyAdditive => "multiply_additive",
            Op::Percent => "percent",
            Op::DivideAdditive => "divide_additive",
            Op::MultiplyCompound => "multiply_compound",
            Op::AddFinal => "add_final",
            Op::Override => "override",
        }
    }
}

impl Modifier {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.when.iter().chain([&self.magnitude])
    }

    pub fn is_hit_gated(&self) -> bool {
        self.when.as_ref().is_some_and(Formula::mentions_hit)
    }
}

impl Effect {
    pub fn can_be_held(&self) -> bool {
        matches!(self.duration, Duration::Infinite)
            && [&self.requires, &self.until, &self.chance].iter().all(|key| key.is_none())
            && self.stacking.is_none()
            && self.absorbs.is_none()
            && !self
                .formulas()
                .iter()
                .any(|formula| formula.any(|part| matches!(part, Formula::Arg(_, None))))
    }

    pub fn statements(&self) -> Vec<&Statement> {
        let mut all = vec![];
        self.scripts.iter().flatten().for_each(|statement| statement.walk(&mut |inner| all.push(inner)));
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
            all.extend([&trigger.when, &trigger.chance, &trigger.cooldown].into_iter().flatten());
            all.extend(trigger.args.iter().map(|(_, value)| value));
        }
        all.extend(self.absorbs.iter().flat_map(|absorb| absorb.when.iter().chain([&absorb.amount])));
        all
    }
}

impl Range {
    pub fn step(&self) -> Fixed {
        let whole = self.min.0 % Fixed::ONE.0 == 0 && self.max.0 % Fixed::ONE.0 == 0;
        self.step.unwrap_or(if whole { Fixed::ONE } else { Fixed::hundredths(1) })
    }

    /// How many different rolls there are.
    pub fn outcomes(&self) -> u64 {
        ((self.max.0 - self.min.0) / self.step().0 + 1) as u64
    }

    pub fn nth(&self, steps: u64) -> Fixed {
        Fixed(self.min.0 + self.step().0 * steps as i64)
    }
}

impl Gift {
    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.stats.iter().filter_map(|stat| match stat {
            Stat::Attribute(_, range) | Stat::Trait(_, range) | Stat::Tag(_, _, range) => *range,
        })
    }
}
