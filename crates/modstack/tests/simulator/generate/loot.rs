//! Random affixes, gems and local stats, and the actions on them.

use std::rc::Rc;

use super::actions::{entity, level, recent};
use super::formulas::{ANYWHERE, OPS, Place, tag, whole};
use super::{CURVES, effects, range};
use crate::action::{Action, Craft, Order};
use crate::content::formula::{Formula, Read, What, Who, call};
use crate::content::names::POOLS;
use crate::content::*;
use crate::dice::Dice;
use crate::fixed::Fixed;
use crate::model::{ItemCopy, Model};

/// Under ten, so that their numbers are in the order of their names.
const AFFIXES: usize = 8;
const GEMS: usize = 3;
/// The slot that no wearer has.
const GEM_SLOT: usize = 2;
const MOST_COPIES: usize = 8;

const LEVELLED: Place = Place { words: &[Formula::Level], ..ANYWHERE };

/// Adds gems and affixes, and gives the items levels, sockets and pools. `bare` has only the attributes.
pub fn add_to(dice: &mut Dice, content: &mut Content, bare: &Rc<Content>, holdable: &[usize]) {
    // Most stats are on one attribute, so that local ones have something to act on.
    let favourite = effects::attribute(dice, bare, Role::takes_modifiers);
    let gift = |dice: &mut Dice| loop {
        let mut gift = super::gift(dice, content, holdable, true);
        gift.stats.truncate(dice.pick(&[0, 1, 1, 3]));
        gift.stats.extend(dice.several(usize::from(gift.stats.is_empty()), 2, |dice| stat(dice, favourite)));
        if !Model::closes_cycle(bare, &content.effects_of(&gift, &[], None), true) {
            break gift;
        }
    };
    let affixes = dice.several(AFFIXES, AFFIXES, |dice| Affix {
        pool: dice.maybe(85, pool),
        family: dice.maybe(45, |dice| dice.below(2)),
        weight: dice.maybe(70, |dice| call("min", [weight(dice, 2), whole(1_000)])),
        gift: gift(dice),
    });
    let mut items = content.items.clone();
    items.extend(dice.several(GEMS, GEMS, |dice| Item {
        slot: dice.maybe(92, |_| GEM_SLOT),
        set: dice.maybe(50, |dice| dice.below(content.sets.len())),
        ..content.items[0].clone()
    }));
    for item in &mut items {
        item.gift = gift(dice);
        item.requires = dice.maybe(25, |dice| LEVELLED.lenient(dice));
        item.tags = dice.few(70, |dice| Some(tag(dice)));
        item.affixes =
            dice.few(80, |dice| Some(pool(dice))).into_iter().map(|it| allowance(dice, it)).collect();
        if dice.percent(if item.slot == Some(GEM_SLOT) { 5 } else { 70 }) {
            let slots = dice.few(100, |dice| Some(dice.pick(&[GEM_SLOT, GEM_SLOT, GEM_SLOT, 1])));
            item.sockets = slots.into_iter().map(|slot| (slot, dice.pick(&[1, 2]))).collect();
        }
    }
    // Formulas ask only whether the first few are worn.
    dice.shuffle(&mut items);
    (content.items, content.affixes) = (items, affixes);
}

fn pool(dice: &mut Dice) -> usize {
    dice.pick(&[0, 0, 1, 1, POOLS.len() - 1])
}

fn allowance(dice: &mut Dice, pool: usize) -> Allowance {
    let fewest = dice.pick(&[0, 0, 1, 1, 2]);
    let most = fewest + dice.pick(&[0, 0, 1]);
    Allowance { pool, fewest, most, max: dice.maybe(65, |dice| most + dice.pick(&[0, 1, 2])) }
}

fn stat(dice: &mut Dice, attribute: usize) -> Stat {
    let op = dice.pick(&OPS);
    let modifier = match dice.below(10) {
        0..4 => LEVELLED.modifier(dice, attribute, Op::Add, None),
        4..8 => Modifier { local: true, ..LEVELLED.modifier(dice, attribute, op, None) },
        // Compound stats that are not local may be multiplied in advance, so a list has only one.
        _ => Modifier { op: Op::Add, priority: 0, ..LEVELLED.lasting(dice, attribute) },
    };
    match dice.maybe(35, |dice| range(dice, modifier.op)) {
        Some(range) => Stat::Attribute(Modifier { magnitude: whole(0), ..modifier }, Some(range)),
        None => Stat::Attribute(modifier, None),
    }
}

fn weight(dice: &mut Dice, depth: usize) -> Formula {
    let inner = |dice: &mut Dice| weight(dice, depth - 1);
    let test = |dice: &mut Dice| match dice.below(3) {
        0 => call("not", [Formula::Read(Read(Who::Own, What::Has(tag(dice))))]),
        1 => Formula::Read(Read(Who::Own, What::Has(tag(dice)))),
        _ => call(dice.pick(&[">=", "<"]), [inner(dice), whole(dice.between(1, 3))]),
    };
    match dice.below(if depth == 0 { 6 } else { 12 }) {
        0..3 => Formula::Number(Fixed::hundredths(dice.between(-2, 20) * 25)),
        3 | 4 => Formula::Level,
        5 => Formula::Read(Read(Who::Own, What::Count(tag(dice)))),
        6 | 7 => call(dice.pick(&["+", "-", "*", "/", "max"]), [inner(dice), inner(dice)]),
        8 => Formula::Curve(dice.below(CURVES), inner(dice).into()),
        9 => call("if", [test(dice), inner(dice), inner(dice)]),
        _ => {
            call("if", [call(dice.pick(&["and", "or"]), [test(dice), test(dice)]), inner(dice), inner(dice)])
        }
    }
}

/// Now and then the first is out of its range.
pub fn rolls(dice: &mut Dice, gift: &Gift) -> Option<Vec<Fixed>> {
    dice.maybe(40, |dice| {
        let mut beyond = dice.percent(5);
        let roll = |range: Range| match std::mem::take(&mut beyond) {
            true => range.max.plus(Fixed::ONE),
            false => range.nth(dice.below(range.outcomes() as usize) as u64),
        };
        gift.ranges().map(roll).collect()
    })
}

fn counts(dice: &mut Dice, item: &Item) -> Vec<(usize, u32)> {
    let pools = dice.few(30, |dice| Some(pool(dice)));
    let count =
        |pool| (pool, dice.between(0, item.room_in(pool).into()) as u32 + u32::from(dice.percent(10)));
    pools.into_iter().map(count).collect()
}

pub fn action(dice: &mut Dice, model: &Model) -> Option<Action> {
    let content = &model.content;
    // Gems need a host with the same owner.
    let owner = if dice.percent(75) { *model.living.get(1)? } else { entity(dice, model) };
    let held = model.copies.iter().flatten().count();
    if held < MOST_COPIES && dice.percent(if held < 5 { 60 } else { 15 }) {
        let index = dice.below(content.items.len());
        let (item, level) = (&content.items[index], dice.maybe(60, level).unwrap_or(Fixed::ONE));
        let order = Order { level, rolls: rolls(dice, &item.gift), counts: counts(dice, item) };
        return Some(Action::Give { item: index, owner, order });
    }
    let index = recent(dice, &model.copies)?;
    let Some(copy) = &model.copies[index] else { return Some(Action::Craft(index, Craft::RerollStats)) };
    let (item, affix) = (&content.items[copy.item], dice.below(content.affixes.len()));
    let position = dice.maybe(30, |dice| dice.pick(&[0, 0, 1]));
    let is_free = copy.position.is_none() && copy.socket.is_none();
    let craft = match dice.below(40) {
        0..12 => return Some(Action::Socket { copy: index, host: host(dice, model, copy)?, position }),
        12..19 if !is_free || item.slot == Some(GEM_SLOT) => return None,
        12..19 => return Some(Action::Equip { copy: index, position }),
        19 | 20 => return Some(Action::Unequip(index)),
        21 => return Some(Action::Hand { copy: index, to: owner }),
        22 => return Some(Action::Discard(index)),
        23..27 => Craft::Upgrade(level(dice)),
        27..31 => Craft::Add { affix, rolls: rolls(dice, &content.affixes[affix].gift) },
        31..34 => Craft::Draw { pool: dice.among(item.affixes.iter()).map_or(0, |listed| listed.pool) },
        34 => Craft::Remove { affix },
        35..37 => Craft::Remove { affix: dice.among(copy.affixes.iter())?.affix },
        37 | 38 => Craft::Reroll { counts: counts(dice, item) },
        _ => Craft::RerollStats,
    };
    Some(Action::Craft(index, craft))
}

/// Nearly always one that the copy fits.
fn host(dice: &mut Dice, model: &Model, copy: &ItemCopy) -> Option<usize> {
    let items = &model.content.items;
    let fits =
        |host: &ItemCopy| host.owner == copy.owner && items[host.item].sockets_for(items[copy.item].slot) > 0;
    match dice.below(12) {
        0 => recent(dice, &model.copies),
        1.. if copy.socket.is_some() && dice.percent(85) => None,
        _ => {
            dice.among((0..model.copies.len()).filter(|&host| model.copies[host].as_ref().is_some_and(fits)))
        }
    }
}

/// Changes an item's pools or sockets, or an affix, to the donor's, or removes an affix.
pub fn edit(dice: &mut Dice, content: &mut Content, donor: &Content) {
    let (item, affix) = (dice.below(content.items.len()), dice.below(content.affixes.len()));
    let (item, from) = (&mut content.items[item], &donor.items[dice.below(donor.items.len())]);
    let other = &donor.affixes[affix];
    match dice.below(8) {
        0 => (item.affixes, item.tags) = (from.affixes.clone(), from.tags.clone()),
        1 | 2 => item.sockets.clone_from(&from.sockets),
        3 => item.sockets.iter_mut().for_each(|socket| socket.1 = 1),
        4 => content.affixes[affix] = other.clone(),
        5 => content.affixes[affix] = Affix { gift: content.affixes[affix].gift.clone(), ..other.clone() },
        6 if content.affixes.len() > 1 => _ = content.affixes.pop(),
        _ => {
            for stat in item.gift.stats.iter_mut().chain(&mut content.affixes[affix].gift.stats) {
                if let Stat::Attribute(modifier, _) = stat {
                    modifier.local = modifier.is_bare_add();
                }
            }
        }
    }
}
