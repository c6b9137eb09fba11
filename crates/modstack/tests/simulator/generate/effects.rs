//! Random effects.

use super::formulas::{ANYWHERE, OPS, Place, amount, tag, whole};
use super::scripts::Host;
use super::{EFFECTS, keeps_variables};
use crate::content::formula::{Formula, Read, What, Who, call};
use crate::content::names::{ARGS, VARIABLES};
use crate::content::script::Statement;
use crate::content::*;
use crate::dice::Dice;
use crate::fixed::Fixed;

/// What the making of one effect goes by.
pub struct Maker<'a> {
    pub content: &'a Content,
    pub index: usize,
    pub live: Place<'a>,
    /// For what is tested before there is an instance, and so cannot read its variables.
    beforehand: Place<'a>,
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
    let beforehand = Place {
        prefixes: &prefixes,
        words: &words,
        tests: &tests,
        snapshots: true,
        content: Some(content),
        ..ANYWHERE
    };
    let has_variables = keeps_variables(content, index);
    let variables = (0..VARIABLES.len()).filter(|_| has_variables).map(Formula::Variable);
    let words: Vec<_> = words.iter().cloned().chain(variables).collect();
    let live = Place { words: &words, ..beforehand };
    let maker = Maker { content, index, live, beforehand: Place { once: true, ..beforehand } };
    let mut effect = if !has_variables && !maker.is_for_casting() && dice.percent(35) {
        maker.instant(dice)
    } else {
        maker.lingering(dice)
    };
    let reads_stacks = effect.reads(|part| matches!(part, Formula::Stacks));
    let scales = effect.executed.len() + effect.lasting.len() + effect.scripts.len() > 0;
    if reads_stacks || scales && dice.percent(15) {
        effect.scale_with_stacks = Some(dice.percent(40));
    }
    effect
}

pub fn attribute(dice: &mut Dice, content: &Content, test: fn(&Role) -> bool) -> usize {
    // In a duel, most writes and triggers meet on one pool and one meta attribute.
    let choices = if content.theme == Theme::Duel && dice.percent(70) { 1 } else { usize::MAX };
    dice.among(content.with_role(test).take(choices)).expect("content has attributes of every role")
}

fn tags(dice: &mut Dice, likelihood: usize) -> Vec<usize> {
    dice.few(likelihood, |dice| Some(tag(dice)))
}

impl<'a> Maker<'a> {
    pub fn reacts(&self) -> bool {
        self.live.has(Vocabulary::Reactions)
    }

    /// The first two effects are timed and do not stack, and the first is periodic, so that abilities find casts.
    fn is_for_casting(&self) -> bool {
        self.live.has(Vocabulary::Casts) && self.index < 2
    }

    pub fn once(&self) -> Place<'a> {
        Place { once: true, ..self.live }
    }

    /// Nearly always a later effect, so that most chains end by themselves.
    pub fn follow_up(&self, dice: &mut Dice) -> Option<usize> {
        if dice.percent(4) { Some(dice.below(EFFECTS)) } else { dice.among(self.index + 1..EFFECTS) }
    }

    pub fn entry(&self, dice: &mut Dice, place: &Place) -> Option<Entry> {
        let effect = self.follow_up(dice)?;
        Some(place.entry(dice, effect, |dice| self.aim(dice, place)))
    }

    pub fn list(&self, dice: &mut Dice, place: &Place, likelihood: usize) -> Vec<Entry> {
        let length = if dice.percent(likelihood) { dice.pick(&[1, 1, 2]) } else { 0 };
        (0..length).filter_map(|_| self.entry(dice, place)).collect()
    }

    fn follow_ups(&self, dice: &mut Dice, likelihood: usize) -> Vec<Entry> {
        self.list(dice, &Place { hit_tags: true, ..self.once() }, likelihood)
    }

    /// The likelihood of a key that needs that vocabulary.
    fn odds(&self, vocabulary: Vocabulary, likelihood: usize) -> usize {
        if self.live.has(vocabulary) { likelihood } else { 0 }
    }

    /// The same place, with dice if the content has them outside scripts.
    fn with_dice(&self, place: Place<'a>) -> Place<'a> {
        Place { draws: self.live.has(Vocabulary::Numbers), ..place }
    }

    /// The keys that every sort of effect has.
    fn common(&self, dice: &mut Dice) -> Effect {
        Effect {
            name: Some(self.index),
            tags: tags(dice, 60),
            requires: dice.maybe(12, |dice| Place { hit_tags: true, ..self.beforehand }.lenient(dice)),
            chance: dice.maybe(12, |dice| self.beforehand.likelihood(dice)),
            args: [(); ARGS.len()].map(|()| dice.maybe(self.odds(Vocabulary::Numbers, 20), amount)),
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
        let (content, live, timed) = (self.content, self.live, self.is_for_casting() || dice.percent(60));
        let mut effect = Effect {
            duration: if timed {
                Duration::Timed(self.with_dice(self.beforehand).time(dice, Fixed::ZERO))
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
            absorbs: dice.maybe(15, |dice| self.absorb(dice)),
            variables: keeps_variables(content, self.index)
                .then(|| std::array::from_fn(|it| self.variable(dice, it))),
            export: dice.maybe(self.odds(Vocabulary::Numbers, 10), |dice| dice.percent(20)),
            ..self.common(dice)
        };
        effect.triggers = self.triggers(dice, !effect.immune_to.is_empty());
        if live.prefixes.contains(&Who::Source) && dice.percent(40) {
            let [to, from] = [(); 2].map(|()| attribute(dice, content, Role::takes_modifiers));
            let magnitude = Formula::Read(Read(Who::Source, What::Value(from)));
            effect.lasting.push(Modifier { magnitude, ..live.modifier(dice, to, Op::Add, None) });
        }
        if self.is_for_casting() && self.index == 0 || dice.percent(40) {
            effect.period = Some(self.once().time(dice, Fixed::hundredths(50)));
            effect.execute_on_apply = dice.maybe(40, |dice| dice.percent(25));
            let resume = dice.pick(&["keep", "reset", "execute", "execute"]);
            effect.resume = effect.active_while.as_ref().map(|_| resume);
            self.add_execution(dice, &mut effect);
        }
        effect.stacking = dice
            .maybe(if timed { 65 } else { 35 }, |dice| self.stacking(dice, timed, effect.period.is_some()));
        effect.stacking.take_if(|_| self.is_for_casting());
        if timed || effect.period.is_some() {
            let clock = |dice: &mut Dice| Clock { tag: tag(dice), of_source: dice.percent(35) };
            effect.clock = dice.maybe(self.odds(Vocabulary::Reactions, 30), clock);
            effect.pause =
                effect.active_while.is_some() && dice.percent(self.odds(Vocabulary::Reactions, 45));
        }
        effect
    }

    fn variable(&self, dice: &mut Dice, variable: usize) -> Formula {
        let fresh = self.with_dice(Place { hit_tags: true, ..self.once() }).number(dice, 1);
        if dice.percent(50) { call("+", [Formula::Variable(variable), fresh]) } else { fresh }
    }

    fn stacking(&self, dice: &mut Dice, timed: bool, periodic: bool) -> Stacking {
        let mut stacking = Stacking {
            by: dice.maybe(40, |dice| dice.pick(&["target", "source", "source"])),
            ..Stacking::default()
        };
        if dice.percent(70) {
            let formula = |dice: &mut Dice| call("min", [self.beforehand.number(dice, 1), whole(4)]);
            stacking.limit =
                dice.maybe(self.odds(Vocabulary::Numbers, 25), formula).or(Some(whole(dice.between(1, 4))));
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

    /// An attribute to write to, and whether it is a meta one.
    pub fn written(&self, dice: &mut Dice) -> (usize, bool) {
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
            self.with_dice(place).modifier(dice, attribute, op, when)
        });
        if !scripted {
            return;
        }
        effect.scripts =
            (0..dice.pick(&[1, 1, 1, 2])).map(|_| self.script(dice, &place, Host::Execution)).collect();
        effect.has_run = dice.percent(self.odds(Vocabulary::Numbers, 50));
        let (mut joinable, mut statements) = (vec![], vec![]);
        effect
            .scripts
            .iter()
            .flatten()
            .for_each(|statement| statement.walk(&mut |inner| statements.push(inner)));
        for formula in statements.into_iter().flat_map(Statement::formulas) {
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
}
