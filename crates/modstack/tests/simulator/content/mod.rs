//! Content as the simulator sees it. The engine gets only its text.
//!
//! Where a key chooses among a few words, its field holds the word, and `None` leaves the key out.

mod ability;
mod effect;
pub mod formula;
mod loot;
pub mod names;
pub mod script;
mod text;

use std::rc::Rc;

use crate::fixed::Fixed;
pub use ability::Ability;
pub use effect::*;
use formula::{Formula, Read, What, Who};
pub use loot::{Affix, Allowance};

pub type Word = &'static str;

#[derive(Clone, Default)]
pub struct Content {
    pub theme: Theme,
    pub vocabulary: Vocabulary,
    /// Names that no action touches, which spread the others' ids beyond 64.
    pub spare_tags: Vec<String>,
    pub spare_attributes: Vec<String>,
    pub title_cooldown: Option<Fixed>,
    pub attributes: Vec<Attribute>,
    pub curves: Vec<Curve>,
    pub groups: Vec<Vec<Fixed>>,
    pub calculations: Vec<Formula>,
    /// The calculation that takes numbers.
    pub function: Option<Formula>,
    pub effects: Vec<Rc<Effect>>,
    pub kinds: Vec<Kind>,
    pub slots: Vec<u32>,
    /// The one trait: class tag and attribute.
    pub classes: Vec<(usize, usize)>,
    pub items: Vec<Item>,
    /// How many per cent of the actions are about affixes, sockets and levels. With none, it has none of those.
    pub loot_share: usize,
    pub affixes: Vec<Affix>,
    pub sets: Vec<Set>,
    pub titles: Vec<Gift>,
    pub abilities: Vec<Ability>,
}

/// How much of the language it uses, since the engine leaves work out for content that has no need of it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Vocabulary {
    #[default]
    Basic,
    /// Variables that no script writes, dice, and reads of instances.
    Numbers,
    /// Tables, clocks, and scripts and triggers that change the world at once.
    Reactions,
    /// Charges, casts, and what reads or hears of abilities.
    Casts,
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
    /// Two entities with many triggers, which keep hitting each other.
    Duel,
    /// One entity that keeps using abilities.
    Caster,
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
    pub local: bool,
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
    pub slot: Option<usize>,
    pub tags: Vec<usize>,
    pub affixes: Vec<Allowance>,
    /// Slots, each with its number of sockets.
    pub sockets: Vec<(usize, u32)>,
    pub set: Option<usize>,
    pub requires: Option<Formula>,
    pub gift: Gift,
}

#[derive(Clone)]
pub struct Set {
    pub tag: Option<usize>,
    pub bonuses: Vec<(usize, Gift)>,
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
