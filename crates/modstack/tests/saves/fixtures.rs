//! Bytes that a release wrote. Every later release must open them, so they are never written again.

use modstack::*;

use crate::scene::*;

const SAVE: &[u8] = include_bytes!("fixtures/format-1.save");
const ENTITY: &[u8] = include_bytes!("fixtures/format-1.entity");
const REPLAY: &[u8] = include_bytes!("fixtures/format-1.replay");

#[test]
fn the_format_1_save_opens_whole() {
    let (world, _) = loaded(&rules(), SAVE, Misfits::Refuse).unwrap();
    assert_eq!(world.diff(&scene().world), None);
}

#[test]
fn the_format_1_entity_opens_whole() {
    let Scene { world, hero, .. } = scene();
    let [stored, fresh] = [ENTITY, &world.export(hero).unwrap()].map(|bytes| {
        let mut zone = World::new(&rules()).unwrap();
        zone.import(bytes, Misfits::Refuse).unwrap();
        zone
    });
    assert_eq!(stored.diff(&fresh), None);
}

#[test]
fn the_format_1_replay_reaches_every_recorded_hash() {
    let (replay, mut world) = (Replay::from_bytes(REPLAY).unwrap(), World::new(&rules()).unwrap());
    assert_eq!(replay.fingerprint(), rules().fingerprint());
    assert_eq!(replay.run(&mut world).unwrap(), None);
    assert_eq!(world.diff(&scene().world), None);
}
