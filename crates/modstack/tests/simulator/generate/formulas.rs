//! Random formulas, each within what its place in the content allows.

use super::{ABILITIES, CURVES, EFFECTS, GROUPS, ITEMS, TITLES, keeps_variables};
use crate::content::formula::{Formula, Read, What, Who, call};
use crate::content::names::{ARGS, ATTRIBUTES, COMMON_TAGS, RELATIONS, TAGS, VARIABLES};
use crate::content::{Content, Entry, Modifier, Op, Vocabulary};
use crate::dice::Dice;
use crate::fixed::Fixed;

/// What a formula may mention.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// On its own entity and `global`, only this many of the first attributes.
    pub attributes: usize,
    /// The prefixes, beside relations.
    pub prefixes: &'a [Who],
    /// Numbers with no prefix, such as `level`, `amount` or a local.
    pub words: &'a [Formula],
    /// Conditions with no prefix, such as `exists(source)`.
    pub tests: &'a [Formula],
    pub snapshots: bool,
    pub once: bool,
    pub hit_tags: bool,
    pub draws: bool,
    /// Given in effects and abilities, whose formulas use as much of the language as their content does.
    pub content: Option<&'a Content>,
}

/// The place of a stat's formula, from which the others are made.
pub const ANYWHERE: Place = Place {
    attributes: ATTRIBUTES.len(),
    prefixes: &[Who::Own, Who::Own, Who::Own, Who::Global],
    words: &[],
    tests: &[],
    snapshots: false,
    once: false,
    hit_tags: false,
    draws: false,
    content: None,
};

pub const OPS: [Op; 10] = [
    Op::Add,
    Op::Add,
    Op::Add,
    Op::MultiplyAdditive,
    Op::Percent,
    Op::DivideAdditive,
    Op::MultiplyCompound,
    Op::MultiplyCompound,
    Op::AddFinal,
    Op::Override,
];

pub fn whole(number: i64) -> Formula {
    Formula::Number(Fixed::whole(number))
}

pub fn tag(dice: &mut Dice) -> usize {
    let choices = if dice.percent(85) { COMMON_TAGS } else { TAGS.len() };
    dice.below(choices)
}

/// Mostly small and round; sometimes with all six places, or large enough to saturate.
pub fn amount(dice: &mut Dice) -> Fixed {
    match dice.below(400) {
        0 => Fixed::whole(dice.between(-9, 9) * 1_000_000_000_000),
        1..40 => Fixed(dice.between(-9_000_000, 30_000_000)),
        40..100 => Fixed::hundredths(dice.between(-10, 40) * 25),
        _ => Fixed::whole(dice.between(-4, 20)),
    }
}

/// At the edge of the large magnitudes, past it, or past it only with a few stacks.
fn large(dice: &mut Dice) -> Fixed {
    let edge = Fixed::LARGE.0;
    let size = match dice.below(4) {
        0 => edge + dice.between(-1, 1),
        1 => dice.between(edge / 3, edge),
        2 => dice.between(edge, 2 * edge),
        _ => dice.between(edge, 1_000 * edge),
    };
    Fixed(size * dice.pick(&[1, 1, -1]))
}

/// A magnitude that suits the operation.
pub fn magnitude(dice: &mut Dice, op: Op) -> Fixed {
    match op {
        Op::Add | Op::AddFinal if dice.percent(5) => large(dice),
        _ if dice.below(200) == 0 => large(dice),
        Op::Percent => Fixed::whole(dice.between(-10, 20) * 5),
        Op::Add | Op::AddFinal | Op::Override => amount(dice),
        _ if dice.percent(30) => Fixed(dice.between(-200_000, 2_000_000)),
        _ => Fixed::hundredths(dice.between(0, 8) * 25),
    }
}

/// Usually on a coarse grid, so that timers often coincide.
pub fn span(dice: &mut Dice) -> Fixed {
    if dice.percent(10) {
        Fixed(dice.between(300_000, 5_000_000))
    } else {
        Fixed::hundredths(dice.between(1, 10) * 50)
    }
}

impl Place<'_> {
    pub fn has(&self, vocabulary: Vocabulary) -> bool {
        self.content.is_some_and(|content| content.vocabulary >= vocabulary)
    }

    /// An entity that is named by itself.
    pub fn anyone(&self, dice: &mut Dice) -> Who {
        match self.who(dice) {
            _ if dice.percent(30) => Who::Source,
            Who::Own | Who::Heir => Who::Target,
            who => who,
        }
    }

    /// A small count, which may be none or a fraction.
    pub fn count(&self, dice: &mut Dice) -> Formula {
        if dice.percent(50) {
            whole(dice.between(1, 3))
        } else {
            call("min", [self.number(dice, 1), whole(3)])
        }
    }

    /// An entry of a list of effects, with `aim` to pick who else may get it.
    pub fn entry(&self, dice: &mut Dice, effect: usize, aim: impl FnOnce(&mut Dice) -> Who) -> Entry {
        if !self.has(Vocabulary::Reactions) || dice.percent(45) {
            return Entry::bare(effect);
        }
        let place = Place { draws: true, ..*self };
        Entry {
            effect,
            repeat: dice.maybe(20, |dice| place.count(dice)),
            when: dice.maybe(25, |dice| place.lenient(dice)),
            stacks: dice.maybe(35, |dice| place.count(dice)),
            level: dice.maybe(25, |dice| place.number(dice, 1)),
            args: dice.maybe(40, |dice| place.args(dice)).unwrap_or_default(),
            tags: dice.few(25, |dice| Some(tag(dice))),
            to: dice.maybe(30, aim),
            from: dice.maybe(25, |dice| place.anyone(dice)),
        }
    }

    /// A number that the basic vocabulary lacks.
    fn further_number(&self, dice: &mut Dice, content: &Content, depth: usize) -> Formula {
        let inner = |dice: &mut Dice| self.number(dice, depth.saturating_sub(1));
        let (who, effect) = (self.who(dice), dice.below(EFFECTS));
        let what = match dice.below(4) {
            _ if keeps_variables(content, effect) => What::Variable(effect, dice.below(VARIABLES.len())),
            0 => What::AbsorbLeft(effect),
            1 => What::Remaining(effect),
            _ => What::Stacks(effect),
        };
        match (dice.below(10), &content.function) {
            (0..3, _) if self.once => Formula::From(Read(who, what), self.anyone(dice)),
            (3 | 4, _) if self.once => Formula::Read(Read(who, what)),
            (5 | 6, _) if self.draws => call("roll", [self.count(dice), whole(dice.between(0, 8))]),
            (7, _) if dice.percent(50) => call("round", [inner(dice), whole(dice.between(0, 6))]),
            (7, _) => call("round", [inner(dice), self.number_read(dice)]),
            (8, Some(function)) => {
                Formula::Function([inner(dice), inner(dice)].into(), function.clone().into())
            }
            _ => call("mod", [inner(dice), inner(dice)]),
        }
    }

    fn who(&self, dice: &mut Dice) -> Who {
        if dice.percent(12) { Who::Parent(dice.below(RELATIONS.len())) } else { dice.pick(self.prefixes) }
    }

    fn frozen_or_live(&self, dice: &mut Dice, read: Read) -> Formula {
        let can_freeze = self.snapshots && !matches!(read.0, Who::Heir | Who::HitSource | Who::HitTarget);
        if can_freeze && dice.percent(25) { Formula::Snapshot(read) } else { Formula::Read(read) }
    }

    fn number_read(&self, dice: &mut Dice) -> Formula {
        let (who, relation) = (self.who(dice), dice.below(RELATIONS.len()));
        let any_attribute = dice.below(ATTRIBUTES.len());
        let reach = if matches!(who, Who::Parent(_)) { ATTRIBUTES.len() } else { self.attributes };
        let what = match dice.below(20) {
            _ if who == Who::Heir || reach == 0 => What::Count(tag(dice)),
            0..2 => What::Base(dice.below(reach)),
            2 => What::Bonus(dice.below(reach)),
            3..5 => What::Count(tag(dice)),
            5 => What::Stacks(dice.below(EFFECTS)),
            6..8 if who != Who::Global => What::Sum(relation, any_attribute),
            8 => What::Children(relation),
            9 if self.once => What::Remaining(dice.below(EFFECTS)),
            10 | 11 if self.once && self.has(Vocabulary::Casts) => {
                dice.pick(&[What::Cooldown as fn(_) -> _, What::Charges])(dice.below(ABILITIES))
            }
            _ => What::Value(dice.below(reach)),
        };
        self.frozen_or_live(dice, Read(who, what))
    }

    pub fn number(&self, dice: &mut Dice, depth: usize) -> Formula {
        let inner = |dice: &mut Dice| self.number(dice, depth.saturating_sub(1));
        if let Some(content) =
            self.content.filter(|_| self.has(Vocabulary::Numbers) && depth > 0 && dice.percent(15))
        {
            return self.further_number(dice, content, depth);
        }
        if depth == 0 || dice.percent(25) {
            return match dice.below(10) {
                0..3 => Formula::Number(amount(dice)),
                3..6 if !self.words.is_empty() => self.words[dice.below(self.words.len())].clone(),
                6 if self.draws => call("*", [call("random", []), whole(10)]),
                _ => self.number_read(dice),
            };
        }
        match dice.below(24) {
            0..9 => call(dice.pick(&["+", "+", "-"]), [inner(dice), inner(dice)]),
            9..12 => call("*", [inner(dice), Formula::Number(magnitude(dice, Op::MultiplyCompound))]),
            12 => call("*", [inner(dice), inner(dice)]),
            13..15 => call("/", [inner(dice), inner(dice)]),
            15..17 => call(dice.pick(&["negate", "abs", "floor", "ceil", "round", "sqrt"]), [inner(dice)]),
            17..19 => Formula::Call(dice.pick(&["min", "max"]), dice.several(2, 3, inner)),
            19 => call("clamp", [inner(dice), inner(dice), inner(dice)]),
            20 => call("pow", [inner(dice), whole(dice.between(2, 3))]),
            21 => Formula::Curve(dice.below(CURVES), inner(dice).into()),
            _ => call("if", [self.condition(dice, depth - 1), inner(dice), inner(dice)]),
        }
    }

    pub fn condition(&self, dice: &mut Dice, depth: usize) -> Formula {
        match dice.below(24) {
            0..3 if depth > 0 => call(
                dice.pick(&["and", "or"]),
                [self.condition(dice, depth - 1), self.condition(dice, depth - 1)],
            ),
            3..6 if depth > 0 => call("not", [self.condition(dice, depth - 1)]),
            6..9 if self.hit_tags => Formula::HitHas(tag(dice)),
            9..11 if !self.tests.is_empty() => self.tests[dice.below(self.tests.len())].clone(),
            11 if self.draws => call("chance", [self.likelihood(dice)]),
            12 => match dice.below(5) {
                0 => Formula::Truth(dice.percent(50)),
                1 | 2 => Formula::Linked(dice.below(RELATIONS.len())),
                3 => Formula::Read(Read(Who::Own, What::WearsItem(dice.below(ITEMS)))),
                _ => Formula::Read(Read(Who::Own, What::WearsTitle(dice.below(TITLES)))),
            },
            19 if self.has(Vocabulary::Numbers) => Formula::Same(self.anyone(dice), self.anyone(dice)),
            13..19 => {
                let comparison = dice.pick(&["<", "<", "<=", ">", ">", ">=", "==", "!=", "~="]);
                call(comparison, [self.number_read(dice), self.number(dice, depth)])
            }
            _ => {
                let read = Read(self.who(dice), What::Has(tag(dice)));
                self.frozen_or_live(dice, read)
            }
        }
    }

    /// A condition that is often easy for an action to turn.
    pub fn switch(&self, dice: &mut Dice) -> Formula {
        let has = Formula::Read(Read(dice.pick(self.prefixes), What::Has(tag(dice))));
        match dice.below(5) {
            0 => has,
            1 => call("not", [has]),
            _ => self.condition(dice, 1),
        }
    }

    /// A condition that holds more often than not.
    pub fn lenient(&self, dice: &mut Dice) -> Formula {
        call("or", [call("not", [self.condition(dice, 0)]), self.condition(dice, 0)])
    }

    pub fn likelihood(&self, dice: &mut Dice) -> Formula {
        if dice.percent(70) {
            return Formula::Number(Fixed::hundredths(dice.between(2, 10) * 10));
        }
        call("/", [self.number(dice, 1), whole(10)])
    }

    /// A time that is never absurdly short or long, and with a `floor` of 0 may be none at all.
    pub fn time(&self, dice: &mut Dice, floor: Fixed) -> Formula {
        if dice.percent(65) {
            return Formula::Number(span(dice));
        }
        call("clamp", [self.number(dice, 1), Formula::Number(floor), whole(6)])
    }

    pub fn args(&self, dice: &mut Dice) -> Vec<(usize, Formula)> {
        (0..ARGS.len()).filter_map(|arg| dice.maybe(60, |dice| (arg, self.number(dice, 1)))).collect()
    }

    /// A modifier with no optional key but `priority` and `when`.
    pub fn modifier(&self, dice: &mut Dice, attribute: usize, op: Op, when: Option<Formula>) -> Modifier {
        let magnitude = match op {
            _ if dice.percent(55) => Formula::Number(magnitude(dice, op)),
            Op::Add | Op::AddFinal | Op::Override | Op::Percent => self.number(dice, 2),
            _ => call("+", [whole(1), call("/", [self.number(dice, 1), whole(30)])]),
        };
        Modifier { attribute, op, magnitude, when, priority: 0, group: None, inherit: true, local: false }
    }

    /// A modifier that joins others, and so may have a priority or a group.
    pub fn ranked(&self, dice: &mut Dice, attribute: usize, when: Option<Formula>) -> Modifier {
        let op = dice.pick(&OPS);
        let (priority, group) = ranking(dice, op);
        Modifier { priority, group, ..self.modifier(dice, attribute, op, when) }
    }

    pub fn lasting(&self, dice: &mut Dice, attribute: usize) -> Modifier {
        let when = dice.maybe(40, |dice| match dice.below(8) {
            0 | 1 => Place { prefixes: &[Who::Heir, Who::Heir, Who::Own], ..*self }.condition(dice, 1),
            2 => Formula::HitHas(tag(dice)),
            3 | 4 => Place { prefixes: &[Who::HitSource, Who::HitTarget], hit_tags: true, ..*self }
                .condition(dice, 1),
            _ => self.condition(dice, 1),
        });
        Modifier { inherit: dice.percent(85), ..self.ranked(dice, attribute, when) }
    }
}

/// A priority and a group.
pub fn ranking(dice: &mut Dice, op: Op) -> (i32, Option<usize>) {
    if op == Op::Override {
        (dice.pick(&[0, 0, 0, 1, -1]), None)
    } else {
        (0, dice.maybe(30, |dice| dice.below(GROUPS)))
    }
}
