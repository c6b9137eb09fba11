//! The deck-builder.

use modstack::{AbilityId, Num, World};

use super::{compile, drain, game};
use crate::measure::Runner;

/// The turns of each side in one battle.
const BATTLE: usize = 3;

/// A hero's turn of three cards with every relic, and a beast's of two moves.
pub fn turn() -> Runner {
    let rules = compile(&game("cards"));
    let mut world = World::new(&rules).unwrap();
    let [hero, beast] = ["hero", "beast"].map(|kind| world.spawn(rules.kind(kind).unwrap()).unwrap());
    for relic in rules.ids() {
        let copy = world.roll_item(relic, hero).unwrap();
        world.equip(copy).unwrap();
    }
    let [start, end, battle_start, battle_end] =
        ["Turn.Start", "Turn.End", "Battle.Start", "Battle.End"].map(|name| rules.tag(name).unwrap());
    let named =
        |names: &[&str]| names.iter().map(|name| rules.ability(name).unwrap()).collect::<Vec<AbilityId>>();
    let turns =
        [(hero, beast, named(&["Spores", "Flurry", "Brace"])), (beast, hero, named(&["Bite", "Bristle"]))];
    let health = rules.attribute("Health").unwrap();
    Runner::repeat(BATTLE, move || {
        for entity in [hero, beast] {
            world.set_base(entity, health, Num::MAX).unwrap();
            world.raise(entity, battle_start, None).unwrap();
        }
        for (player, foe, cards) in turns.iter().cycle().take(2 * BATTLE) {
            world.raise(*player, start, None).unwrap();
            cards.iter().for_each(|&card| world.use_ability(*player, card, Some(*foe)).unwrap());
            world.raise(*player, end, None).unwrap();
            drain(&mut world);
        }
        assert!(world.value(beast, health).unwrap() < Num::from_int(45));
        [hero, beast].into_iter().for_each(|entity| world.raise(entity, battle_end, None).unwrap());
    })
}
