//! Copies of the first world in which an item is tried on, or sent to another owner as bytes.

use modstack::*;

use super::{Step, Twin};
use crate::action::Action;
use crate::coverage::Feature;
use crate::dice::Dice;
use crate::engine::num;

pub struct Trader;

/// All of a copy that travels with it, as text.
fn description(world: &World, item: ItemHandle) -> String {
    let (copy, rolls) = (world.item(item).unwrap(), Vec::from_iter(world.item_rolls(item).unwrap()));
    let with_rolls = |affix| (affix, Vec::from_iter(world.affix_rolls(item, affix).unwrap()));
    let affixes = Vec::from_iter(world.item_affixes(item).unwrap().map(with_rolls));
    let sockets = world.item_sockets(item).unwrap().map(|it| it.item.map(|inner| description(world, inner)));
    format!("{:?}", (copy.item, copy.level, rolls, affixes, Vec::from_iter(sockets)))
}

fn any_item(dice: &mut Dice, world: &World) -> Option<ItemCopy> {
    let owners = world.entities().chain([Entity::GLOBAL]);
    dice.among(Vec::from_iter(owners.flat_map(|owner| world.items(owner).unwrap())).into_iter())
}

/// Sends one of `old`'s items to a world that may have other content. Says whether it arrived.
pub fn mail(dice: &mut Dice, old: &World, world: &mut World) -> bool {
    let Some(copy) = any_item(dice, old) else { return false };
    let (parcel, before) = (old.export_item(copy.handle).unwrap(), world.state_hash());
    let result = world.import_item(&parcel, copy.owner, Misfits::Drop);
    if let Err(error) = &result {
        assert_eq!((error.kind(), world.state_hash()), (ErrorKind::Incompatible, before), "{error}");
    }
    result.is_ok()
}

/// Any craft, for a world that no model follows.
pub fn craft(dice: &mut Dice, world: &World) -> Option<Command> {
    let (item, host, rules) = (any_item(dice, world)?.handle, any_item(dice, world)?.handle, world.rules());
    let affix = dice.among(Vec::from_iter(rules.ids()).into_iter())?;
    Some(match dice.below(8) {
        0 => Command::UpgradeItem { item, level: Num::from_int(dice.between(1, 5)) },
        1 => Command::AddAffix { item, affix },
        2 => Command::AddRandomAffix { item, pool: dice.among(Vec::from_iter(rules.ids()).into_iter())? },
        3 => Command::RemoveAffix { item, affix: world.item_affixes(item).ok()?.next()? },
        4 => Command::RerollItem { item, affixes: vec![] },
        5 => Command::RerollStats { item },
        _ => Command::Socket { item, host },
    })
}

impl Trader {
    fn send(step: &Step, copy: usize, to: usize) {
        let (mut world, item) = (step.first.world.clone(), step.handles.copies[copy]);
        let parcel = world.export_item(item).unwrap();
        let (arrived, _) = world.import_item(&parcel, step.handles.entities[to], Misfits::Refuse).unwrap();
        assert_eq!(description(&world, arrived), description(&world, item), "i{copy} arrives changed");
        let ItemCopy { position, socket, .. } = world.item(arrived).unwrap();
        assert_eq!((position, socket), (None, None), "i{copy} arrives in use");
        world.validate().unwrap_or_else(|error| panic!("after i{copy} is imported, {error}"));
        step.seen.saw(Feature::ItemImported);
    }

    fn try_on(step: &Step, copy: usize, wearer: usize) {
        let Step { first, model, handles, .. } = step;
        let mut after = model.scout();
        let held = model.copies[copy].as_ref().expect("it was picked for being there");
        let is_on = held.owner == wearer && model.counts_as_worn(held);
        let actions = [Action::Hand { copy, to: wearer }, Action::Equip { copy, position: None }];
        if !is_on && actions.iter().any(|action| after.perform(action).is_err() || after.gave_up) {
            return;
        }
        let mut world = first.world.clone();
        let changes = world.compare_item(handles.entities[wearer], handles.copies[copy]).unwrap();
        assert_eq!(world.state_hash(), first.world.state_hash(), "trying i{copy} on leaves a trace");
        for (index, &attribute) in first.ids.attributes.iter().enumerate() {
            let [old, new] = [model, &after].map(|model| num(model.value(wearer, index, None)));
            let told = changes.iter().find(|it| it.attribute == attribute).map(|it| (it.before, it.after));
            assert_eq!(told, (old != new).then_some((old, new)), "what trying i{copy} on e{wearer} says");
        }
        step.seen.saw_if(!changes.is_empty(), Feature::ItemCompared);
    }
}

impl Twin for Trader {
    fn follow(&mut self, step: &mut Step) {
        let copies = (0..step.model.copies.len()).filter(|&copy| step.model.copies[copy].is_some());
        let Some(copy) = step.dice.maybe(2, |dice| dice.among(copies)).flatten() else { return };
        let entity = step.dice.pick(&step.model.living);
        if step.dice.percent(50) {
            Trader::send(step, copy, entity)
        } else {
            Trader::try_on(step, copy, entity)
        }
    }
}
