//! The example action RPG: its rules, a fighter with a bag of gear, and a player who presses buttons at random.

use std::error::Error;

use fastrand::Rng;
use modstack::{AbilityId, Entity, ItemId, Rules, TitleId, World};
use modstack_net::{Replica, Request};

pub fn rules() -> Result<Rules, Box<dyn Error>> {
    Ok(Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg"))?)
}

pub fn spawn_fighter(world: &mut World, dice: &mut Rng) -> Result<Entity, modstack::Error> {
    let rules = world.rules().clone();
    let fighter = world.spawn(rules.kind(["warrior", "mage", "ranger"][dice.usize(..3)])?)?;
    for item in dice.choose_multiple(rules.ids::<ItemId>(), 12) {
        world.roll_item(item, fighter)?;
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
