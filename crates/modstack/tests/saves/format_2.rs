//! Bytes of format 2, which between them have every section. Every later release must open them, so they are never
//! written again.

use modstack::*;

use crate::duel::*;
use crate::scene::{loaded, value};

const SAVE: &[u8] = include_bytes!("fixtures/format-2.save");
const ENTITY: &[u8] = include_bytes!("fixtures/format-2.entity");
const ITEM: &[u8] = include_bytes!("fixtures/format-2.item");
/// The duel, and then an import of the entity, one of the item, a reload with the hotfix and a load of the save, each
/// followed by a second of play.
const REPLAY: &[u8] = include_bytes!("fixtures/format-2.replay");

fn blank() -> World {
    World::new(&rules()).unwrap()
}

#[track_caller]
fn assert_is_the_hero(world: &World, hero: Entity) {
    let values = ["Power", "Luck", "Health"].map(|name| value(world, hero, name));
    assert_eq!(values, [43, 6 + 1 + 6 + 7 + (3 + 43 + 3), 103 - 11].map(Num::from_int));
    let dash = world.ability_status(hero, world.rules().ability("Dash").unwrap(), None).unwrap();
    assert_eq!((dash.charges, dash.cooldown), (1, num!(9)));
    let casts = world.casts(hero).unwrap().map(|cast| (cast.remaining, cast.context));
    assert_eq!(Vec::from_iter(casts), [(num!(2), 7)]);
    world.validate().unwrap();
}

#[test]
fn the_save_opens_whole_and_plays_on() {
    let (mut world, Duel { world: fresh, hero, foe, .. }) =
        (loaded(&rules(), SAVE, Misfits::Refuse).unwrap().0, duel(blank()).unwrap());
    assert_eq!(world.diff(&fresh), None);
    assert_is_the_hero(&world, hero);
    world.advance(7).unwrap();
    assert_eq!([value(&world, foe, "Health"), value(&world, hero, "Mana")], [num!(58), num!(40)]);
    assert!(world.drain_events().any(|event| matches!(event, Event::PreparedExpired { .. })));
}

#[test]
fn the_same_state_is_still_written_as_the_same_bytes() {
    let Duel { world, hero, axe, .. } = duel(blank()).unwrap();
    assert_eq!(
        [world.save(), world.export(hero).unwrap(), world.export_item(axe).unwrap()],
        [SAVE, ENTITY, ITEM]
    );
}

#[test]
fn the_entity_and_the_item_open_whole() {
    let mut world = blank();
    let (hero, _) = world.import(ENTITY, Misfits::Refuse).unwrap();
    assert_is_the_hero(&world, hero);
    let buyer = world.spawn(Spawn::any()).unwrap();
    let (axe, _) = world.import_item(ITEM, buyer, Misfits::Refuse).unwrap();
    world.equip(axe).unwrap();
    assert_eq!(["Power", "Luck"].map(|name| value(&world, buyer, name)), [num!(42), num!(19)]);
}

#[test]
fn the_save_names_a_missing_layer_and_follows_reordered_rolls() {
    let (power, luck) =
        (r#"{ attribute = "Power", add = [1, 9] }"#, r#"{ attribute = "Luck", add = [1, 9] }"#);
    let reordered = BASE.replace(&format!("{power}, {luck}"), &format!("{luck}, {power}"));
    assert_ne!(reordered, BASE);
    let (world, report) = loaded(&Rules::parse(&reordered).unwrap(), SAVE, Misfits::Drop).unwrap();
    assert_eq!(report.missing_layers(), ["gems"]);
    assert_eq!(value(&world, world.entities().next().unwrap(), "Power"), num!(23));
}

#[test]
fn the_replay_reaches_every_recorded_hash_in_every_chapter() {
    let (replay, mut world) = (Replay::from_bytes(REPLAY).unwrap(), blank());
    assert_eq!((replay.first_break(), replay.commands().len()), (Some(16), 20));
    assert_eq!(replay.run_with_reloads(&mut world, &[hotfixed_rules()]).unwrap(), None);
    assert_eq!((world.now(), world.rules().fingerprint()), (num!(2), hotfixed_rules().fingerprint()));
}
