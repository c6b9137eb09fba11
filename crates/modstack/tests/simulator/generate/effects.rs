//! Random effects.

use super::EFFECTS;
use super::formulas::{ANYWHERE, OPS, Place, amount, tag, whole};
use crate::content::formula::{Formula, Read, Statement, What, Who};
use crate::content::names::ARGS;
use crate::content::*;
use crate::dice::Dice;
use crate::fixed::Fixed;

/// What the making of one effect goes by.
struct Maker<'a> {
    content: &'a Content,
    index: usize,
    live: Place<'a>,
}

pub fn effect(dice: &mut Dice, content: &Content, index: usize) -> Effect {
    let mut prefixes = ANYWHERE.prefixes.to_vec();
    let mut words = vec![Formula::Level, Formula::Arg(dice.below(ARGS.len()), Some(amount(dice)))];
    if dice.percent(45) {
        prefixes.extend([Who::Source; 4]);
    }
    words.extend(dice.maybe(25, |dice| Formula::Arg(dice.below(ARGS.len()), None)));
    words.extend(dice.maybe(25, |_| Formula::Stacks));
    let calculation = dice.below(content.calculations.len());
    words.extend(
        dice.maybe(40, |_| Formula::Calc(calculation, content.calculations[calculation].clone().into())),
    );
    let tests = [Formula::SourceExists];
    let live = Place { prefixes: &prefixes, words: &words, tests: &tests, snapshots: true, ..ANYWHERE };
    let maker = Maker { content, index, live };
    let mut effect = if dice.percent(30) { maker.instant(dice) } else { maker.lingering(dice) };
    let reads_stacks =
        effect.formulas().iter().any(|formula| formula.any(|part| matches!(part, Formula::Stacks)));
    let scales = effect.executed.len() + effect.lasting.len() + effect.scripts.len() > 0;
    if reads_stacks || scales && dice.percent(15) {
        effect.scale_with_stacks = Some(dice.percent(40));
    }
    effect
}

pub fn attribute(dice: &mut Dice, content: &Content, test: fn(&Role) -> bool) -> usize {
    dice.among(content.with_role(test)).expect("content has attributes of every role")
}

fn tags(dice: &mut Dice, likelihood: usize) -> Vec<usize> {
    dice.few(likelihood, |dice| Some(tag(dice)))
}

impl<'a> Maker<'a> {
    fn once(&self) -> Place<'a> {
        Place { once: true, ..self.live }
    }

    /// Nearly always a later effect, so that most chains end by themselves.
    fn follow_up(&self, dice: &mut Dice) -> Option<usize> {
        if dice.percent(4) { Some(dice.below(EFFECTS)) } else { dice.among(self.index + 1..EFFECTS) }
    }

    fn follow_ups(&self, dice: &mut Dice, likelihood: usize) -> Vec<usize> {
        dice.few(likelihood, |dice| self.follow_up(dice))
    }

    /// The keys that every sort of effect has.
    fn common(&self, dice: &mut Dice) -> Effect {
        Effect {
            name: Some(self.index),
            tags: tags(dice, 60),
            requires: dice.maybe(12, |dice| Place { hit_tags: true, ..self.once() }.lenient(dice)),
            chance: dice.maybe(12, |dice| self.once().likelihood(dice)),
            removes: tags(dice, 10),
            on_apply: self.follow_ups(dice, 15),
            cues: tags(dice, 25),
            ..Effect::default()
        }
    }

    fn instant(&self, dice: &mut Dice) -> Effect {
        let mut effect = self.common(dice);
        self.add_execution(dice, &mut effect);
        effect
    }

    fn lingering(&self, dice: &mut Dice) -> Effect {
        let (content, live, timed) = (self.content, self.live, dice.percent(60));
        let mut effect = Effect {
            duration: if timed {
                Duration::Timed(self.once().time(dice, Fixed::ZERO))
            } else {
                Duration::Infinite
            },
            lasting: dice.several(0, 3, |dice| {
                let attribute = attribute(dice, content, Role::takes_modifiers);
                live.lasting(dice, attribute)
            }),
            grants: tags(dice, 35),
            active_while: dice.maybe(40, |dice| live.switch(dice)),
            until: dice.maybe(20, |dice| live.switch(dice)),
            immune_to: tags(dice, 8),
            on_expire: if timed { self.follow_ups(dice, 25) } else { vec![] },
            on_remove: self.follow_ups(dice, 20),
            triggers: (0..dice.pick(&[0, 0, 0, 1, 1, 2])).filter_map(|_| self.trigger(dice)).collect(),
            absorbs: dice.maybe(15, |dice| self.absorb(dice)),
            ..self.common(dice)
        };
        if live.prefixes.contains(&Who::Source) && dice.percent(40) {
            let [to, from] = [(); 2].map(|()| attribute(dice, content, Role::takes_modifiers));
            let magnitude = Formula::Read(Read(Who::Source, What::Value(from)));
            effect.lasting.push(Modifier { magnitude, ..live.modifier(dice, to, Op::Add, None) });
        }
        if dice.percent(40) {
            effect.period = Some(self.once().time(dice, Fixed::hundredths(50)));
            effect.execute_on_apply = dice.maybe(40, |dice| dice.percent(25));
            let resume = dice.pick(&["keep", "reset", "execute", "execute"]);
            effect.resume = effect.active_while.as_ref().map(|_| resume);
            self.add_execution(dice, &mut effect);
        }
        effect.stacking = dice
            .maybe(if timed { 65 } else { 35 }, |dice| self.stacking(dice, timed, effect.period.is_some()));
        effect
    }

    fn stacking(&self, dice: &mut Dice, timed: bool, periodic: bool) -> Stacking {
        let mut stacking = Stacking {
            by: dice.maybe(40, |dice| dice.pick(&["target", "source", "source"])),
            ..Stacking::default()
        };
        if dice.percent(70) {
            stacking.limit = Some(1 + dice.below(4));
            stacking.overflow = self.follow_ups(dice, 35);
            stacking.at_limit = dice.maybe(50, |dice| dice.pick(&["refresh", "deny", "clear"]));
        }
        if timed {
            stacking.duration = dice
                .maybe(85, |dice| dice.pick(&["refresh", "keep", "extend", "independent", "independent"]));
        }
        if timed && stacking.duration != Some("independent") {
            stacking.expiry = dice.maybe(50, |dice| dice.pick(&["all", "one", "one"]));
        }
        if periodic {
            stacking.period = dice.maybe(60, |dice| dice.pick(&["keep", "reset", "reset"]));
            stacking.execute = dice.maybe(35, |dice| dice.percent(50));
        }
        stacking
    }

    fn about_a_hit(&self) -> Place<'a> {
        let prefixes = &[Who::Own, Who::Own, Who::HitSource, Who::HitTarget];
        Place { prefixes, hit_tags: true, ..self.once() }
    }

    fn absorb(&self, dice: &mut Dice) -> Absorb {
        Absorb {
            attribute: attribute(dice, self.content, Role::is_meta),
            amount: if dice.percent(60) { whole(dice.between(1, 15)) } else { self.once().number(dice, 1) },
            when: dice.maybe(35, |dice| self.about_a_hit().condition(dice, 1)),
            priority: dice.pick(&[0, 0, 1]),
        }
    }

    fn trigger(&self, dice: &mut Dice) -> Option<Trigger> {
        let on = dice.pick(&["taken", "dealt", "depleted", "rise"]);
        let role = if on == "depleted" { Role::is_pool } else { Role::is_meta };
        let attribute = (on != "rise").then(|| attribute(dice, self.content, role));
        let mut words = self.live.words.to_vec();
        if let Some(Role::Meta { pools, .. }) =
            attribute.map(|attribute| &self.content.attributes[attribute].role)
        {
            words.extend([Formula::Amount, Formula::Amount]);
            words.extend(pools.iter().map(|&pool| Formula::Moved(pool)));
        }
        let place = if on == "rise" { self.once() } else { Place { words: &words, ..self.about_a_hit() } };
        Some(Trigger {
            on,
            attribute,
            when: if on == "rise" {
                Some(self.live.switch(dice))
            } else {
                dice.maybe(35, |dice| place.lenient(dice))
            },
            chance: dice.maybe(25, |dice| place.likelihood(dice)),
            cooldown: dice.maybe(50, |dice| self.once().time(dice, Fixed::ZERO)),
            apply: self.follow_up(dice)?,
            to_other: on != "rise" && dice.percent(40),
            args: place.args(dice),
        })
    }

    /// An attribute to write to, and whether it is a meta one.
    fn written(&self, dice: &mut Dice) -> (usize, bool) {
        let role = dice.pick(&[Role::is_meta, Role::is_meta, Role::is_pool, Role::takes_writes]);
        let attribute = attribute(dice, self.content, role);
        (attribute, self.content.attributes[attribute].role.is_meta())
    }

    fn add_execution(&self, dice: &mut Dice, effect: &mut Effect) {
        let place = Place { hit_tags: true, ..self.once() };
        let scripted = dice.percent(45);
        effect.executed = dice.several(usize::from(!scripted), 2, |dice| {
            let (attribute, is_meta) = self.written(dice);
            let op = if is_meta {
                dice.pick(&[Op::Add, Op::Add, Op::AddFinal, Op::Override])
            } else {
                dice.pick(&OPS)
            };
            let when = dice.maybe(20, |dice| place.condition(dice, 1));
            place.modifier(dice, attribute, op, when)
        });
        if !scripted {
            return;
        }
        effect.scripts = (0..dice.pick(&[1, 1, 1, 2])).map(|_| self.script(dice)).collect();
        let mut joinable = vec![];
        for formula in effect.statements().into_iter().flat_map(Statement::formulas) {
            formula.walk(&mut |part| joinable.extend(self.joinable(part)));
        }
        for _ in 0..dice.pick(&[0, 2, 3, 4]) {
            let Some(joins) = dice.among(joinable.iter().copied()) else { break };
            let when = dice.maybe(20, |dice| self.once().condition(dice, 0));
            effect.scoped.push((joins, self.once().ranked(dice, 0, when)));
        }
    }

    fn joinable(&self, part: &Formula) -> Option<Joins> {
        let takes = |read: Read| matches!(read.1, What::Value(of) if self.content.attributes[of].role.takes_modifiers());
        match *part {
            Formula::Transient => Some(Joins::Transient),
            Formula::Read(read) if takes(read) => Some(Joins::Read(read)),
            Formula::Snapshot(read) if takes(read) => Some(Joins::Snapshot(read)),
            _ => None,
        }
    }

    fn script(&self, dice: &mut Dice) -> Vec<Statement> {
        let mut words = [self.live.words, &[Formula::Transient]].concat();
        let place = Place { hit_tags: true, draws: true, ..self.once() };
        let (locals, mut script) = (dice.below(3), vec![]);
        for local in 0..locals {
            script.push(Statement::Let(local, Place { words: &words, ..place }.number(dice, 2)));
            words.extend([Formula::Local(local), Formula::Local(local)]);
        }
        script.extend(
            dice.several(1, 3, |dice| self.statement(dice, &Place { words: &words, ..place }, locals, 2)),
        );
        script
    }

    fn statement(&self, dice: &mut Dice, place: &Place, locals: usize, depth: usize) -> Statement {
        let to_source = place.prefixes.contains(&Who::Source) && dice.percent(35);
        let sign = dice.pick(&["=", "+=", "+=", "-=", "*=", "/="]);
        let block = |dice: &mut Dice, least| {
            dice.several(least, 2, |dice| self.statement(dice, place, locals, depth - 1))
        };
        match (dice.below(12), self.follow_up(dice)) {
            (0..3, _) if depth > 0 => Statement::If(place.condition(dice, 1), block(dice, 1), block(dice, 0)),
            (3, _) if depth < 2 => Statement::If(place.condition(dice, 0), vec![Statement::Return], vec![]),
            (4 | 5, _) if locals > 0 => Statement::Assign(dice.below(locals), sign, place.number(dice, 1)),
            (6, _) => Statement::Cue(tag(dice), dice.maybe(70, |dice| place.number(dice, 1))),
            (7, Some(effect)) => Statement::Apply { effect, to_source, args: place.args(dice) },
            _ => {
                let (attribute, is_meta) = self.written(dice);
                let sign = if is_meta { dice.pick(&["+=", "+=", "-=", "="]) } else { sign };
                Statement::Write { to_source, attribute, sign, value: place.number(dice, 1) }
            }
        }
    }
}
