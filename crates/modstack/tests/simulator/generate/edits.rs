//! Patches to content: parts of it reordered, removed, or taken from other content with the same attributes.

use std::rc::Rc;

use super::formulas::{amount, whole};
use crate::content::formula::{Formula, Read, What, Who, call};
use crate::content::*;
use crate::dice::Dice;

/// The result need not compile.
pub fn edited(dice: &mut Dice, content: &Content, donor: &Content) -> Content {
    let mut new = if dice.percent(30) { reordered(dice, content) } else { content.clone() };
    if dice.percent(15) {
        entangle(&mut new);
    }
    for _ in 0..dice.pick(&[1, 3, 6, 12]) {
        edit(dice, &mut new, donor);
    }
    new
}

/// The same content with its lists in another order, where that has no meaning.
pub fn reordered(dice: &mut Dice, content: &Content) -> Content {
    let mut new = content.clone();
    for effect in new.effects.iter_mut().map(Rc::make_mut) {
        dice.shuffle(&mut effect.triggers);
        dice.shuffle(&mut effect.grants);
    }
    for kind in &mut new.kinds {
        dice.shuffle(&mut kind.tags);
        dice.shuffle(&mut kind.effects);
    }
    new.sets.iter_mut().for_each(|set| dice.shuffle(&mut set.bonuses));
    for gift in gifts(&mut new) {
        dice.shuffle(&mut gift.effects);
        // Of two overrides, the later wins.
        let overrides = |stat: &&Stat| matches!(stat, Stat::Attribute(it, _) | Stat::Trait(it, _) if it.op == Op::Override);
        if gift.stats.iter().filter(overrides).count() < 2 {
            dice.shuffle(&mut gift.stats);
        }
    }
    new
}

/// Makes the first two attributes feed each other on whoever has both an item and a timed effect or a title.
fn entangle(content: &mut Content) {
    let feeding = |attribute: usize| Modifier {
        attribute,
        op: Op::Add,
        magnitude: Formula::Read(Read(Who::Own, What::Value(1 - attribute))),
        when: None,
        priority: 0,
        group: None,
        inherit: true,
        local: false,
    };
    content.items.iter_mut().for_each(|item| item.gift.stats.push(Stat::Attribute(feeding(0), None)));
    content.titles.iter_mut().for_each(|title| title.stats.push(Stat::Attribute(feeding(1), None)));
    let timed = content.effects.iter_mut().filter(|effect| matches!(effect.duration, Duration::Timed(_)));
    timed.for_each(|effect| Rc::make_mut(effect).lasting.push(feeding(1)));
}

fn gifts(content: &mut Content) -> Vec<&mut Gift> {
    let bonuses = content.sets.iter_mut().flat_map(|set| &mut set.bonuses).map(|(_, gift)| gift);
    let affixes = content.affixes.iter_mut().map(|affix| &mut affix.gift);
    let items = content.items.iter_mut().map(|item| &mut item.gift);
    items.chain(affixes).chain(&mut content.titles).chain(bonuses).collect()
}

fn one<'a, T>(dice: &mut Dice, all: &'a [T]) -> &'a T {
    &all[dice.below(all.len())]
}

fn one_mut<'a, T>(dice: &mut Dice, all: &'a mut [T]) -> &'a mut T {
    &mut all[dice.below(all.len())]
}

/// Removes an entry, adds one of the donor's or a copy of its own, or does two of those.
fn edit_list<T: Clone>(dice: &mut Dice, list: &mut Vec<T>, donor: &[T]) {
    let added = if dice.percent(75) { dice.among(donor.iter()) } else { dice.among(list.iter()) }.cloned();
    if !list.is_empty() && dice.percent(50) {
        list.remove(dice.below(list.len()));
    }
    if let Some(added) = added.filter(|_| dice.percent(70)) {
        list.insert(dice.below(list.len() + 1), added);
    }
}

fn edit(dice: &mut Dice, content: &mut Content, donor: &Content) {
    if content.has_loot() && dice.percent(25) {
        return super::loot::edit(dice, content, donor);
    }
    match dice.below(24) {
        20.. if !content.abilities.is_empty() => {
            let from = one(dice, &donor.abilities);
            let ability = one_mut(dice, &mut content.abilities);
            edit_ability(dice, ability, from);
        }
        0..9 => {
            let index = dice.below(content.effects.len());
            edit_effect(dice, Rc::make_mut(&mut content.effects[index]), &donor.effects[index]);
        }
        9..13 => {
            let (from, mut gifts) = (&one(dice, &donor.items).gift, gifts(content));
            let gift = one_mut(dice, &mut gifts);
            match one_mut(dice, &mut gift.stats) {
                Stat::Attribute(_, Some(range)) if dice.percent(50) => range.max = range.min,
                _ if dice.percent(30) => edit_list(dice, &mut gift.effects, &from.effects),
                _ => edit_list(dice, &mut gift.stats, &from.stats),
            }
            if gift.stats.is_empty() {
                gift.stats.clone_from(&one(dice, &donor.titles).stats);
            }
        }
        13 => {
            let from = &one(dice, &donor.sets).bonuses;
            let set = one_mut(dice, &mut content.sets);
            edit_list(dice, &mut set.bonuses, from);
        }
        14 => {
            let (item, from) = (one_mut(dice, &mut content.items), one(dice, &donor.items));
            (item.slot, item.set) = (from.slot, from.set);
        }
        15 => *one_mut(dice, &mut content.slots) = dice.pick(&[1, 2, 3]),
        16 => {
            let (kind, from) = (one_mut(dice, &mut content.kinds), one(dice, &donor.kinds));
            edit_list(dice, &mut kind.tags, &from.tags);
            edit_list(dice, &mut kind.effects, &from.effects);
        }
        17 => match dice.below(4) {
            0 if content.items.len() > 1 => _ = content.items.pop(),
            1 if content.titles.len() > 1 => _ = content.titles.pop(),
            2 if content.kinds.len() > 1 => _ = content.kinds.pop(),
            _ => _ = content.abilities.pop(),
        },
        _ => {
            let attribute = one_mut(dice, &mut content.attributes);
            match (&mut attribute.role, &mut attribute.max) {
                (_, Some(formula)) | (Role::Derived(formula), _) => rebalance(dice, formula),
                (Role::Stored(base), _) => *base = amount(dice),
                _ => {}
            }
        }
    }
}

fn edit_effect(dice: &mut Dice, effect: &mut Effect, donor: &Effect) {
    match dice.below(12) {
        0..3 => *effect = donor.clone(),
        3 | 4 => edit_list(dice, &mut effect.triggers, &donor.triggers),
        5 => edit_list(dice, &mut effect.lasting, &donor.lasting),
        6 => edit_list(dice, &mut effect.grants, &donor.grants),
        7 => effect.stacking = donor.stacking.clone(),
        8 => effect.active_while = donor.active_while.clone(),
        _ => {
            let modifiers = effect.lasting.iter_mut().chain(&mut effect.executed).map(|it| &mut it.magnitude);
            let cooldowns = effect.triggers.iter_mut().flat_map(|it| &mut it.cooldown);
            for formula in modifiers.chain(cooldowns) {
                if dice.percent(70) { turn_snapshots(formula) } else { rebalance(dice, formula) }
            }
        }
    }
}

fn edit_ability(dice: &mut Dice, ability: &mut Ability, donor: &Ability) {
    match dice.below(7) {
        0 => *ability = donor.clone(),
        1 => ability.charges = donor.charges.clone(),
        2 => ability.clock = donor.clock,
        3 => ability.pay = Some(if ability.pay == Some("end") { "start" } else { "end" }),
        4 => ability.args = donor.args.clone(),
        5 => ability.cost = donor.cost.clone(),
        _ => (ability.prepare, ability.lifetime) = (donor.prepare.clone(), donor.lifetime.clone()),
    }
}

fn rebalance(dice: &mut Dice, formula: &mut Formula) {
    *formula = call(dice.pick(&["+", "*", "/"]), [formula.clone(), whole(dice.between(2, 4))]);
}

/// Freezes the live reads, and thaws the frozen ones.
fn turn_snapshots(formula: &mut Formula) {
    match formula {
        Formula::Read(read) => *formula = Formula::Snapshot(*read),
        Formula::Snapshot(read) => *formula = Formula::Read(*read),
        Formula::Call(_, operands) => operands.iter_mut().for_each(turn_snapshots),
        _ => {}
    }
}
