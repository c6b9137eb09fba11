//! The example action RPG: its rules, a fighter with a bag of gear, a player who presses buttons at random, and what
//! the server makes of that.

use std::error::Error;

use fastrand::Rng;
use modstack::{AbilityId, Content, Entity, ItemCopy, ItemId, NewItem, Rules, TitleId, World};
use modstack_net::{ClientId, Order, Replica, Request};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg");
/// The game's number for its own request.
const PICK_UP: u32 = 1;
/// The game's number for all its refusals.
const OUT_OF_REACH: u32 = 1;
/// The most creatures that an area takes in.
pub const CROWD: usize = 3;

pub fn rules() -> Result<Rules, Box<dyn Error>> {
    Ok(Rules::load(FOLDER)?)
}

/// The rules with one more file as a layer.
pub fn patched_rules(patch: &[u8]) -> Result<Rules, Box<dyn Error>> {
    Ok(Content::read(FOLDER)?.layer(Content::new().root("hotfix").file("hotfix.toml", patch)).compile()?)
}

pub fn spawn_fighter(world: &mut World, dice: &mut Rng) -> Result<Entity, modstack::Error> {
    let rules = world.rules().clone();
    let fighter = world.spawn(rules.kind(["warrior", "mage", "ranger"][dice.usize(..3)])?)?;
    for item in dice.choose_multiple(rules.ids::<ItemId>(), 12) {
        world.give_item(NewItem::of(item).level(dice.u32(1..=30)), fighter)?;
    }
    rules.ids::<TitleId>().try_for_each(|title| world.unlock_title(fighter, title))?;
    Ok(fighter)
}

/// Something for the client's fighter to try, once it has one.
pub fn whim(replica: &Replica, dice: &mut Rng) -> Option<Request> {
    let (rules, entity) = (replica.rules(), replica.controlled().next()?);
    Some(match dice.u32(..10) {
        0 => Request::ChooseTitle { entity, title: dice.choice(rules.ids::<TitleId>()) },
        1..4 => match dice.choice(replica.items(entity).collect::<Vec<_>>())? {
            copy if copy.position.is_some() => Request::Unequip { entity, item: copy.handle },
            copy => Request::Equip { entity, item: copy.handle, position: None },
        },
        _ => {
            let target = dice.choice(replica.entities().collect::<Vec<_>>());
            Request::UseAbility { entity, ability: dice.choice(rules.ids::<AbilityId>())?, target }
        }
    })
}

/// The same with all else that a client can ask: loot, areas, and giving a cast up.
pub fn rich_whim(replica: &Replica, dice: &mut Rng) -> Option<Order> {
    let (rules, entity) = (replica.rules(), replica.controlled().next()?);
    let is_hoard = |other: &Entity| replica.kind_of(*other) == rules.kind("hoard").ok();
    let nova =
        Order::from(Request::UseAbility { entity, ability: rules.ability("FrostNova").ok()?, target: None });
    Some(match dice.u32(..20) {
        0 => {
            let hoard = replica.entities().find(is_hoard)?;
            let item = dice.choice(replica.items(hoard).collect::<Vec<_>>())?.handle;
            Request::Game { entity, action: PICK_UP, target: Some(hoard), item: Some(item) }.into()
        }
        1 => nova.with_open_targets().with_payload([dice.u8(..)]),
        2 => nova.with_targets(&dice.choose_multiple(replica.entities().filter(|it| !is_hoard(it)), CROWD)),
        3 => Request::CancelCast { entity, ability: Some(replica.casts(entity).next()?.ability) }.into(),
        4..7 => {
            let items: Vec<_> = replica.items(entity).collect();
            let fits = |(item, host): &(&ItemCopy, &ItemCopy)| {
                let slot = rules.slot_of(item.item).ok();
                rules.item_sockets(host.item).is_ok_and(|mut all| all.any(|it| Some(it.0) == slot))
            };
            let pairs = items.iter().flat_map(|item| items.iter().map(move |host| (item, host)));
            let (item, host) = dice.choice(pairs.filter(fits).collect::<Vec<_>>())?;
            Request::Socket { entity, item: item.handle, host: host.handle, position: None }.into()
        }
        _ => whim(replica, dice)?.into(),
    })
}

/// The server's part in an order. The creatures stand in a row, and an aim point is a place in it.
pub fn decide(world: &mut World, _: ClientId, order: &mut Order) -> Result<(), u32> {
    let (hoard, nova) = (world.rules().kind("hoard").ok(), world.rules().ability("FrostNova").ok());
    let is_hoard = |entity| world.kind_of(entity).ok().flatten() == hoard;
    match (order.request(), order.payload()) {
        (Request::Game { entity, action: PICK_UP, target: Some(target), item: Some(item) }, _)
            if is_hoard(target) =>
        {
            world.hand_item(item, entity).map_err(|_| OUT_OF_REACH)
        }
        (Request::UseAbility { ability, .. }, &[aim])
            if Some(ability) == nova && order.has_open_targets() =>
        {
            let row: Vec<_> = world.entities().filter(|&it| !is_hoard(it)).collect();
            order.set_targets(row[usize::from(aim) % row.len()..].chunks(CROWD).next().ok_or(OUT_OF_REACH)?);
            Ok(())
        }
        (Request::UseAbility { ability, .. }, _) if Some(ability) == nova || order.targets().count() <= 1 => {
            Ok(())
        }
        (Request::UseAbility { .. } | Request::Game { .. }, _) => Err(OUT_OF_REACH),
        _ => Ok(()),
    }
}
