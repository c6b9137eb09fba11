//! The actions that an episode's theme adds.

use super::abilities::about_a_caster;
use super::actions::{bare_modifier, entity, request, spawn};
use super::effects::attribute;
use crate::action::{Action, BareModifier, GLOBAL, Request};
use crate::content::names::{RELATIONS, TAGS};
use crate::content::{Duration, Effect, Modifier, Role, Theme};
use crate::dice::Dice;
use crate::fixed::Fixed;
use crate::model::Model;

/// In per cent of the actions.
pub fn share(model: &Model) -> usize {
    match model.content.theme {
        Theme::Even => 0,
        Theme::Families | Theme::Tags => 20,
        Theme::Timers => 35,
        Theme::Duel | Theme::Caster => 55,
    }
}

pub fn action(dice: &mut Dice, model: &Model) -> Option<Action> {
    match model.content.theme {
        Theme::Even => None,
        Theme::Families => about_families(dice, model),
        Theme::Tags => about_tags(dice, model),
        Theme::Timers => about_timers(dice, model),
        Theme::Duel => about_a_duel(dice, model),
        Theme::Caster => about_a_caster(dice, model),
    }
}

fn about_families(dice: &mut Dice, model: &Model) -> Option<Action> {
    let (people, relation) = (&model.living[1..], dice.below(RELATIONS.len()));
    // An older parent closes no loop of links.
    let rank = dice.among(1..people.len())?;
    let (child, elder) = (people[rank], people[rank - 1]);
    let ancestor = if dice.percent(20) { GLOBAL } else { dice.pick(&people[..rank]) };
    Some(match dice.below(12) {
        0 | 1 => spawn(dice, model)?,
        2 | 3 => Action::Link { child, relation, parent: elder },
        4 | 5 => Action::Link { child, relation, parent: dice.pick(&people[..rank]) },
        6..9 => {
            // Towards being the elder's sibling.
            let (own, wanted) = (model.bodies[child].parents, model.bodies[elder].parents);
            let relation = dice.among((0..RELATIONS.len()).filter(|&at| own[at] != wanted[at]))?;
            wanted[relation].map_or(Action::Unlink { child, relation }, |parent| Action::Link {
                child,
                relation,
                parent,
            })
        }
        9 => Action::AddModifier(ancestor, bare_modifier(dice, &model.content)),
        _ => {
            let gated = dice.percent(50);
            let suits = |modifier: &Modifier| modifier.inherit && modifier.is_hit_gated() == gated;
            let effect =
                dice.among(model.content.effects.iter().filter(|effect| effect.lasting.iter().any(suits)))?;
            Action::Apply(request(dice, model, effect.name?), ancestor)
        }
    })
}

/// Keeps the oldest entity's tags rising and falling around what a small list holds.
fn about_tags(dice: &mut Dice, model: &Model) -> Option<Action> {
    let entity = *model.living.get(1)?;
    let tags = |held| (0..TAGS.len()).filter(move |&tag| (model.bodies[entity].loose_tags[tag] > 0) == held);
    Some(if tags(true).count() < dice.between(7, 13) as usize {
        Action::AddTag { entity, tag: dice.among(tags(false))?, count: 1 }
    } else {
        Action::RemoveTag { entity, tag: dice.among(tags(true))?, count: 9 }
    })
}

/// Piles timers onto one moment, and stops among them.
fn about_timers(dice: &mut Dice, model: &Model) -> Option<Action> {
    let later = model.timers().map(|timer| timer.0).filter(|&time| time > model.now);
    let moment = dice.among(later).unwrap_or(model.now.plus(Fixed::ONE));
    let timers_until = |end| model.timers().filter(|timer| timer.0 <= end).count();
    Some(match dice.below(10) {
        0..4 => {
            let duration = Some(moment.minus(model.now));
            Action::AddModifier(
                entity(dice, model),
                BareModifier { duration, ..bare_modifier(dice, &model.content) },
            )
        }
        4..8 => {
            // Another of the newest periodic effect ticks with it, unless time has passed.
            let newest = model
                .instances
                .last()
                .map(|instance| &instance.cast.effect)
                .filter(|one| one.period.is_some());
            let effect =
                newest.or(dice.among(model.content.effects.iter().filter(|one| one.period.is_some())))?;
            Action::Apply(request(dice, model, effect.name?), entity(dice, model))
        }
        _ => Action::AdvanceUntil { time: moment, timers: dice.below(timers_until(moment) + 1) as u64 },
    })
}

/// Arms the two oldest entities with triggers, refills their pools, and has one strike the other.
fn about_a_duel(dice: &mut Dice, model: &Model) -> Option<Action> {
    let mut rivals = [*model.living.get(1)?, *model.living.get(2)?];
    dice.shuffle(&mut rivals);
    let [source, target] = rivals;
    let suits: fn(&Effect) -> bool = match dice.below(10) {
        0 | 1 => {
            let attribute = attribute(dice, &model.content, Role::is_pool);
            return Some(Action::SetBase {
                entity: target,
                attribute,
                base: Fixed::whole(dice.between(1, 20)),
            });
        }
        2..6 if model.instances_on(target).count() < 6 => |effect| !effect.triggers.is_empty(),
        _ => |effect| matches!(effect.duration, Duration::Instant),
    };
    let effect = dice.among(model.content.effects.iter().filter(|effect| suits(effect)))?.name?;
    Some(Action::Apply(Request { source: Some(source), ..request(dice, model, effect) }, target))
}
