//! Random actions: mostly sensible for the model's state, now and then stale or invalid.

use super::effects::attribute;
use super::formulas::{OPS, amount, magnitude, ranking, span, tag};
use super::{abilities, loot, themes};
use crate::action::{Action, BareModifier, GLOBAL, Id, Order, Origin, Request};
use crate::content::formula::{Formula, Read, What, Who};
use crate::content::names::{ATTRIBUTES, RELATIONS, subtree};
use crate::content::{Content, Role, Theme, Vocabulary};
use crate::dice::Dice;
use crate::engine::Handles;
use crate::fixed::Fixed;
use crate::model::{Instance, MOST_ENTITIES, Model};

/// Small worlds keep the model quick, and make things meet.
const MOST_LIVING: usize = 5;
const MOST_LIVING_IN_FAMILIES: usize = 6;
const CROWD: usize = 14;

pub fn action(dice: &mut Dice, model: &Model, known: &Handles) -> Action {
    loop {
        let crowded = model.instances.len() > CROWD && dice.percent(50);
        let action = match dice.below(100) {
            _ if model.living.len() < 3 && model.bodies.len() < MOST_ENTITIES => spawn(dice, model),
            _ if dice.percent(model.content.loot_share) => loot::action(dice, model),
            _ if dice.percent(themes::share(model)) => themes::action(dice, model),
            _ if model.content.vocabulary >= Vocabulary::Reactions && dice.percent(12) => {
                raising(dice, model)
            }
            _ if model.content.vocabulary >= Vocabulary::Casts && dice.percent(8) => {
                abilities::action(dice, model)
            }
            _ if crowded => removal(dice, model, known),
            0..16 => about_entities(dice, model),
            16..24 => provocation(dice, model),
            24..31 => Some(Action::AddModifier(entity(dice, model), bare_modifier(dice, &model.content))),
            31..64 => application(dice, model),
            64..71 => removal(dice, model, known),
            71..80 => Some(Action::Advance(time(dice))),
            80..83 => {
                Some(Action::AdvanceUntil { time: model.now.plus(time(dice)), timers: dice.below(5) as u64 })
            }
            _ => about_gear(dice, model),
        };
        if let Some(action) = action {
            return action;
        }
    }
}

pub(super) fn entity(dice: &mut Dice, model: &Model) -> Id {
    match dice.below(60) {
        0 => dice.below(model.bodies.len()),
        1..6 => GLOBAL,
        // Leaning on one entity makes stacks, limits and triggers meet.
        6..25 => model.living[model.living.len() - 1],
        _ => dice.among(model.living[1..].iter().copied()).unwrap_or(GLOBAL),
    }
}

fn origin(dice: &mut Dice) -> Origin {
    (dice.pick(&[0, 0, 1]), dice.pick(&[1, 1, 2]))
}

fn time(dice: &mut Dice) -> Fixed {
    match dice.below(40) {
        0 => Fixed::whole(-1),
        1 => Fixed::ZERO,
        2..5 => Fixed(dice.between(1, 1_500_000)),
        5..10 => span(dice),
        _ => Fixed::hundredths(dice.pick(&[25, 50, 50, 100])),
    }
}

pub(super) fn level(dice: &mut Dice) -> Fixed {
    if dice.percent(15) { amount(dice) } else { Fixed::whole(dice.between(1, 4)) }
}

pub(super) fn spawn(dice: &mut Dice, model: &Model) -> Option<Action> {
    let mut kind = dice.maybe(60, |dice| dice.below(model.content.kinds.len()));
    if dice.percent(35) {
        kind = model.bodies[model.bodies.len() - 1].kind;
    }
    let most_living =
        if model.content.theme == Theme::Families { MOST_LIVING_IN_FAMILIES } else { MOST_LIVING };
    let base = dice.maybe(40, |dice| (attribute(dice, &model.content, Role::is_stored), amount(dice)));
    (model.living.len() < most_living && model.bodies.len() < MOST_ENTITIES)
        .then_some(Action::Spawn { kind, base })
}

fn about_entities(dice: &mut Dice, model: &Model) -> Option<Action> {
    let (entity, other, relation) = (entity(dice, model), entity(dice, model), dice.below(RELATIONS.len()));
    let (tag, count) = (tag(dice), dice.pick(&[1, 1, 2]));
    Some(match dice.below(44) {
        0 if dice.percent(30) => Action::SetSeed(dice.below(1000) as u64),
        0..4 => spawn(dice, model)?,
        4..6 => Action::Despawn(entity),
        6..14 => Action::Link { child: entity, relation, parent: other },
        14..16 => Action::Unlink { child: entity, relation },
        16..19 => Action::AddBase { entity, attribute: dice.below(ATTRIBUTES.len()), amount: amount(dice) },
        19..28 => Action::SetBase { entity, attribute: dice.below(ATTRIBUTES.len()), base: amount(dice) },
        28..34 => Action::AddTag { entity, tag, count },
        _ => {
            let held =
                (0..8).map(|_| super::formulas::tag(dice)).find(|&tag| model.tag_count(entity, tag) > 0);
            Action::RemoveTag { entity, tag: held.unwrap_or(tag), count }
        }
    })
}

/// Changes something that an instance is waiting on.
fn provocation(dice: &mut Dice, model: &Model) -> Option<Action> {
    let instance = dice.among(model.instances.iter())?;
    let (effect, mut reads) = (&instance.cast.effect, vec![]);
    let rises = effect.triggers.iter().filter(|trigger| trigger.on == "rise").map(|trigger| &trigger.when);
    for condition in [&effect.active_while, &effect.until].into_iter().chain(rises).flatten() {
        condition
            .walk(&mut |part| reads.extend(if let Formula::Read(read) = part { Some(*read) } else { None }));
    }
    let listened_to = effect.triggers.iter().filter_map(|trigger| trigger.attribute);
    reads.extend(listened_to.map(|attribute| Read(Who::Own, What::Value(attribute))));
    let Read(who, what) = dice.among(reads.into_iter())?;
    let entity = match who {
        Who::Source => instance.cast.source?,
        Who::Global => GLOBAL,
        Who::Parent(relation) => model.bodies[instance.target].parents[relation]?,
        _ => instance.target,
    };
    Some(match what {
        What::Has(tag) | What::Count(tag) if model.tag_count(entity, tag) > 0 => {
            Action::RemoveTag { entity, tag, count: 9 }
        }
        What::Has(tag) | What::Count(tag) => Action::AddTag { entity, tag, count: 1 },
        What::Value(attribute) | What::Base(attribute) => {
            Action::SetBase { entity, attribute, base: dice.maybe(65, amount).unwrap_or(Fixed::whole(-9)) }
        }
        _ => return None,
    })
}

/// Mostly of a tag that a clock counts or a trigger awaits.
fn raising(dice: &mut Dice, model: &Model) -> Option<Action> {
    let mut awaited = vec![(entity(dice, model), tag(dice))];
    for instance in &model.instances {
        awaited.extend(model.clock_of(instance));
        awaited.extend(
            instance.cast.effect.triggers.iter().filter_map(|trigger| Some((instance.target, trigger.tag?))),
        );
    }
    let (on, tag) = dice.pick(&awaited);
    let tag = dice.among(subtree(tag))?;
    Some(Action::Raise { entity: on, tag, source: dice.maybe(60, |dice| entity(dice, model)) })
}

pub fn bare_modifier(dice: &mut Dice, content: &Content) -> BareModifier {
    let op = dice.pick(&OPS);
    let (priority, group) = ranking(dice, op);
    BareModifier {
        attribute: attribute(dice, content, Role::takes_modifiers),
        op,
        magnitude: magnitude(dice, op),
        group,
        priority,
        duration: dice.maybe(60, span),
        origin: dice.maybe(40, origin),
        inherit: dice.percent(85),
    }
}

pub(super) fn request(dice: &mut Dice, model: &Model, effect: usize) -> Request {
    Request {
        effect,
        source: dice.maybe(85, |dice| entity(dice, model)),
        level: dice.maybe(40, level).unwrap_or(Fixed::ONE),
        stacks: dice.pick(&[1, 1, 1, 1, 2, 3]),
        origin: dice.maybe(40, origin),
        tags: dice.few(25, |dice| Some(tag(dice))).into_iter().collect(),
        args: [(); 2].map(|()| dice.maybe(75, amount)),
    }
}

fn application(dice: &mut Dice, model: &Model) -> Option<Action> {
    let (mut effect, mut target) = (dice.below(model.content.effects.len()), entity(dice, model));
    let stackable = model.instances.iter().filter(|instance| instance.cast.effect.stacking.is_some());
    if let Some(instance) = dice.among(stackable).filter(|_| dice.percent(25)) {
        (effect, target) = (instance.cast.effect.name?, instance.target);
    }
    let request = request(dice, model, effect);
    let has_name = |&prepared: &usize| model.shot(prepared).is_none_or(|shot| shot.first_of.is_some());
    let prepared = recent(dice, &model.prepared).filter(has_name);
    Some(match dice.below(30) {
        0 | 1 if model.prepared.iter().flatten().count() < 3 => Action::Prepare(request),
        0 => Action::Release(prepared?),
        1..5 => Action::Launch { prepared: prepared?, target },
        _ => Action::Apply(request, target),
    })
}

/// The position of an entry, nearly always of one that is still there.
pub(super) fn recent<T>(dice: &mut Dice, entries: &[Option<T>]) -> Option<usize> {
    let any = dice.percent(4);
    dice.among((0..entries.len()).filter(|&index| any || entries[index].is_some()))
}

fn removal(dice: &mut Dice, model: &Model, known: &Handles) -> Option<Action> {
    if dice.percent(3) {
        let instance = dice.among(known.instances.keys()).map(|&age| Action::RemoveEffect(age));
        return instance
            .filter(|_| dice.percent(50))
            .or(dice.among(known.modifiers.keys()).map(|&age| Action::RemoveModifier(age)));
    }
    let &Instance { age, target, ref cast, held_by, .. } = dice.among(model.instances.iter())?;
    Some(match (dice.below(10), cast.effect.name, held_by) {
        (0, ..) => Action::RemoveOrigin(origin(dice), dice.maybe(60, |_| target)),
        (_, None, None) => Action::RemoveModifier(age),
        (1, None, Some(_)) => Action::Unequip(recent(dice, &model.copies)?),
        (_, None, Some(_)) => return None,
        (1 | 2, Some(effect), _) => Action::Dispel { entity: target, effect },
        (3 | 4, ..) => Action::RemoveStacks(age, dice.pick(&[1, 1, 2])),
        (7, ..) => Action::SetRemaining(age, time(dice)),
        (5 | 6, ..) => Action::SetLevel(age, level(dice)),
        _ => Action::RemoveEffect(age),
    })
}

fn about_gear(dice: &mut Dice, model: &Model) -> Option<Action> {
    let (content, entity, copy) = (&model.content, entity(dice, model), recent(dice, &model.copies));
    let title = dice.below(content.titles.len());
    let is_worn = copy.and_then(|copy| model.copies[copy].as_ref()?.position).is_some();
    Some(match dice.below(36) {
        0..6 if model.copies.iter().flatten().count() < 6 => {
            let item = dice.below(content.items.len());
            let rolls = loot::rolls(dice, &content.items[item].gift);
            Action::Give { item, owner: entity, order: Order { level: Fixed::ONE, rolls, counts: vec![] } }
        }
        0 => Action::Discard(copy?),
        1..16 if is_worn && dice.percent(70) => return None,
        1..16 => Action::Equip { copy: copy?, position: dice.maybe(25, |dice| dice.pick(&[0, 0, 1])) },
        16..19 => Action::Unequip(copy?),
        19..21 => Action::Hand { copy: copy?, to: entity },
        21..24 => Action::Unlock { entity, title },
        24..27 if !model.bodies[entity].unlocked.contains(&title) => Action::Unlock { entity, title },
        24..29 => Action::ChooseTitle { entity, title: dice.maybe(75, |_| title) },
        _ => abilities::action(dice, model)?,
    })
}
