//! Random scripts.

use super::effects::{Maker, attribute};
use super::formulas::{Place, tag};
use super::{ABILITIES, EFFECTS, keeps_variables};
use crate::content::formula::{Formula, Who, call};
use crate::content::names::{RELATIONS, VARIABLES};
use crate::content::script::{Abilities, Order, Statement};
use crate::content::{Role, Vocabulary};
use crate::dice::Dice;
use crate::fixed::Fixed;

/// Where a script stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    Execution,
    /// A `dealing` or `taking` trigger.
    Passing,
    Trigger,
}

impl Maker<'_> {
    pub fn script(&self, dice: &mut Dice, place: &Place, host: Host) -> Vec<Statement> {
        let (mut words, place) = (place.words.to_vec(), Place { draws: true, ..*place });
        words.extend((host == Host::Execution).then_some(Formula::Transient));
        let (locals, mut script) = (dice.below(3), vec![]);
        for local in 0..locals {
            script.push(Statement::Let(local, Place { words: &words, ..place }.number(dice, 2)));
            words.extend([Formula::Local(local), Formula::Local(local)]);
        }
        let place = Place { words: &words, ..place };
        script.extend(dice.several(1, 3, |dice| self.statement(dice, &place, host, locals, 2)));
        script
    }

    fn statement(
        &self,
        dice: &mut Dice,
        place: &Place,
        host: Host,
        locals: usize,
        depth: usize,
    ) -> Statement {
        if host == Host::Passing && dice.percent(55) {
            return self.change_of_hit(dice, place);
        }
        if self.live.has(Vocabulary::Casts) && dice.percent(15) {
            let abilities = if dice.percent(50) {
                Abilities::Named(dice.below(ABILITIES))
            } else {
                Abilities::Tagged(tag(dice))
            };
            let (who, value) = (self.aim(dice, place), place.time(dice, Fixed::whole(-1)));
            return Statement::SetCooldown { abilities, who, sign: sign(dice), value };
        }
        if self.reacts() && dice.percent(40) {
            return self.act(dice, place, host);
        }
        let (who, sign) = (self.aim(dice, place), sign(dice));
        let block = |dice: &mut Dice, least| {
            dice.several(least, 2, |dice| self.statement(dice, place, host, locals, depth - 1))
        };
        match (dice.below(12), self.follow_up(dice)) {
            (0..3, _) if depth > 0 => Statement::If(place.condition(dice, 1), block(dice, 1), block(dice, 0)),
            (3, _) if depth < 2 => Statement::If(place.condition(dice, 0), vec![Statement::Return], vec![]),
            (4 | 5, _) if locals > 0 => Statement::Assign(dice.below(locals), sign, place.number(dice, 1)),
            (6, _) => Statement::Cue(tag(dice), dice.maybe(70, |dice| place.number(dice, 1))),
            (7, Some(effect)) => {
                let odds = if self.reacts() { 35 } else { 0 };
                Statement::Apply(Box::new(Order {
                    effect,
                    who,
                    stacks: dice.maybe(odds, |dice| place.count(dice)),
                    level: dice.maybe(odds, |dice| place.number(dice, 1)),
                    from: dice.maybe(odds, |dice| place.anyone(dice)),
                    args: place.args(dice),
                }))
            }
            _ => {
                let (attribute, is_meta) = self.written(dice);
                let sign = if is_meta { dice.pick(&["+=", "+=", "-=", "="]) } else { sign };
                Statement::Write { who, attribute, sign, value: place.number(dice, 1) }
            }
        }
    }

    /// Only an effect that reads its source aims at it, so that many need none.
    pub fn aim(&self, dice: &mut Dice, place: &Place) -> Who {
        let who = match dice.below(100) {
            0..30 => Who::Source,
            30..50 if self.reacts() => place.anyone(dice),
            50..60 if self.reacts() => Who::Parent(dice.below(RELATIONS.len())),
            _ => Who::Target,
        };
        if who == Who::Source && !self.live.prefixes.contains(&who) { Who::Target } else { who }
    }

    fn act(&self, dice: &mut Dice, place: &Place, host: Host) -> Statement {
        let (who, sign) = (self.aim(dice, place), sign(dice));
        let effect = if dice.percent(30) { self.index } else { dice.below(EFFECTS) };
        let (from, count) =
            (dice.maybe(20, |dice| place.anyone(dice)), dice.maybe(50, |dice| place.count(dice)));
        match dice.below(12) {
            0..6 if keeps_variables(self.content, self.index) => {
                Statement::SetVariable(dice.below(VARIABLES.len()), sign, place.number(dice, 1))
            }
            0 | 1 if host == Host::Execution => Statement::TagHit(tag(dice)),
            0..4 | 6 => Statement::Remove { effect, who, stacks: count, from },
            4 | 7 => Statement::Dispel { tag: tag(dice), who, count },
            5 | 8 | 9 => {
                Statement::Retime { effect, who, from, sign, value: place.time(dice, Fixed::whole(-1)) }
            }
            _ => Statement::Raise(tag(dice), who),
        }
    }

    fn change_of_hit(&self, dice: &mut Dice, place: &Place) -> Statement {
        let part =
            call("*", [Formula::Amount, Formula::Number(Fixed::hundredths(dice.pick(&[25, 50, 100])))]);
        let share = if dice.percent(50) { part } else { place.number(dice, 1) };
        match dice.below(9) {
            0 | 1 => Statement::SetAmount(sign(dice), share),
            2..5 => Statement::Absorb(share),
            5 => Statement::TagHit(tag(dice)),
            _ => Statement::Redirect {
                who: if dice.percent(40) { Who::HitSource } else { self.aim(dice, place) },
                share,
                attribute: dice.maybe(50, |dice| attribute(dice, self.content, Role::is_meta)),
            },
        }
    }
}

fn sign(dice: &mut Dice) -> &'static str {
    dice.pick(&["=", "+=", "+=", "-=", "*=", "/="])
}
