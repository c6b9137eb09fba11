//! Random abilities, and the actions that concern them.

use super::actions::{entity, request};
use super::effects::attribute;
use super::formulas::{ANYWHERE, Place, amount, tag, whole};
use super::{ABILITIES, EFFECTS};
use crate::action::{Action, Id};
use crate::content::formula::{Formula, Read, What, Who, call};
use crate::content::names::{ARGS, ATTRIBUTES};
use crate::content::script::Statement;
use crate::content::*;
use crate::dice::Dice;
use crate::fixed::Fixed;
use crate::model::Model;

pub fn ability(dice: &mut Dice, content: &Content) -> Ability {
    let has_casts = content.vocabulary >= Vocabulary::Casts;
    let prefixes = &[Who::Own, Who::Own, Who::Target, Who::Global];
    let unlevelled = Place { prefixes, once: true, content: Some(content), ..ANYWHERE };
    let place = Place { words: &[Formula::Level], ..unlevelled };
    let mut pools = dice.few(70, |dice| dice.among(content.with_role(Role::is_pool)));
    pools.sort_by_key(|&pool| ATTRIBUTES[pool]);
    // Most users can afford most abilities.
    pools.retain(|&pool| content.attributes[pool].max.is_some() && (!has_casts || dice.percent(70)));
    let cost = |dice: &mut Dice| {
        if dice.percent(60) { whole(dice.between(0, 4)) } else { call("abs", [place.number(dice, 1)]) }
    };
    let words = [Formula::Level, Formula::Arg(dice.below(ARGS.len()), Some(amount(dice)))];
    let in_table = Place { words: &words, ..place };
    let list = |dice: &mut Dice, likelihood| {
        let effects = dice.few(likelihood, |dice| Some(dice.below(EFFECTS)));
        effects.into_iter().map(|effect| in_table.entry(dice, effect, |dice| in_table.anyone(dice))).collect()
    };
    let mut ability = Ability {
        requires: dice.maybe(30, |dice| place.lenient(dice)),
        level: dice.maybe(40, |dice| unlevelled.number(dice, 1)),
        cost: pools.into_iter().map(|pool| (pool, cost(dice))).collect(),
        cooldown: dice.maybe(70, |dice| place.time(dice, Fixed::ZERO)),
        args: place.args(dice),
        on_self: list(dice, 40),
        on_target: list(dice, 80),
        cues: dice.few(40, |dice| Some(tag(dice))),
        ..Ability::default()
    };
    if !has_casts {
        return ability;
    }
    ability.tags = dice.few(70, |dice| Some(tag(dice)));
    ability.needs_target = dice.percent(20);
    ability.charges = dice.maybe(55, |dice| charges(dice, &ability));
    ability.clock = ability.cooldown.as_ref().and_then(|_| dice.maybe(25, tag));
    ability.prepare = dice.few(35, |dice| Some(dice.below(EFFECTS)));
    if !ability.prepare.is_empty() {
        ability.lifetime = dice.maybe(85, |dice| place.time(dice, Fixed::hundredths(25)));
    }
    let casts = content.effects.iter().filter(|effect| effect.can_be_cast());
    if let Some(cast) = dice.among(casts).filter(|_| dice.percent(65)) {
        ability.cast = cast.name;
        ability.pulse = list(dice, if cast.period.is_some() { 55 } else { 0 });
        ability.pay = dice.maybe(85, |dice| {
            if ability.pulse.is_empty() { dice.pick(&["start", "end", "end", "end"]) } else { "start" }
        });
    }
    ability
}

/// It may not rest on `charges(…)`, not even through the level.
fn charges(dice: &mut Dice, ability: &Ability) -> Formula {
    let is_barred = |part: &Formula| matches!(part, Formula::Read(Read(_, What::Charges(_))));
    let mut words = vec![Formula::Read(Read(Who::Own, What::Cooldown(dice.below(ABILITIES))))];
    words.extend(ability.level.iter().all(|level| !level.any(is_barred)).then_some(Formula::Level));
    Place { words: &words, once: true, ..ANYWHERE }.count(dice)
}

pub fn action(dice: &mut Dice, model: &Model) -> Option<Action> {
    let (user, ability) = (entity(dice, model), dice.below(ABILITIES));
    Some(match dice.below(10) {
        0 => Action::SetCooldown { user, ability, time: Fixed::whole(dice.pick(&[-1, 0, 0, 1, 3])) },
        1 if dice.percent(50) => Action::Cancel { user, ability: dice.maybe(50, |_| ability) },
        _ => use_by(dice, model, user),
    })
}

fn use_by(dice: &mut Dice, model: &Model, user: Id) -> Action {
    let targets = (0..dice.pick(&[0, 1, 1, 2, 3])).map(|_| entity(dice, model)).collect();
    let context = if dice.percent(60) { model.latest_context + 1 } else { 0 };
    Action::Use { user, ability: dice.below(ABILITIES), targets, context }
}

/// Keeps the oldest entity casting, with effects that hear of it, while its targets and its means come and go.
pub fn about_a_caster(dice: &mut Dice, model: &Model) -> Option<Action> {
    let (content, user) = (&model.content, *model.living.get(1)?);
    let cast = dice.among(model.casts_of(user)).map(|(_, usage)| usage);
    Some(match (dice.below(20), cast) {
        (0 | 1, Some(cast)) => {
            Action::Despawn(dice.among(cast.targets.iter().copied().filter(|&it| it != user))?)
        }
        (2 | 13 | 14, Some(cast)) if content.abilities[cast.ability].pay == Some("end") => {
            // Leaves it without the charge that it has yet to pay.
            Action::SetCooldown { user, ability: cast.ability, time: Fixed::whole(6) }
        }
        (3..6, Some(_)) | (6, _) => Action::Advance(Fixed::whole(dice.between(1, 2))),
        (7 | 8, _) => {
            let attribute = attribute(dice, content, Role::is_pool);
            Action::SetBase { entity: user, attribute, base: Fixed::whole(dice.between(1, 30)) }
        }
        (9..12, _) => {
            let effect = dice.among(content.effects.iter().filter(|effect| concerns_abilities(effect)))?;
            Action::Apply(request(dice, model, effect.name?), user)
        }
        (12, _) => {
            let clock = dice.among(content.abilities.iter().filter_map(|ability| ability.clock))?;
            Action::Raise { entity: user, tag: clock, source: None }
        }
        _ => use_by(dice, model, user),
    })
}

fn concerns_abilities(effect: &Effect) -> bool {
    effect.triggers.iter().any(|trigger| matches!(trigger.on, "using" | "used"))
        || effect.statements().iter().any(|statement| matches!(statement, Statement::SetCooldown { .. }))
}
