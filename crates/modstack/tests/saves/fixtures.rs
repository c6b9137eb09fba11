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
fn a_format_1_save_is_written_again_as_format_2() {
    let again = loaded(&rules(), SAVE, Misfits::Refuse).unwrap().0.save();
    assert_eq!((SAVE[9], again[9]), (1, 2));
    assert_eq!(again, scene().world.save());
}

#[test]
fn a_format_1_entity_gets_the_tags_that_its_kind_has_gained() {
    let rules = edited(&[("tags = [\"Class.Mage\"]", "tags = [\"Class.Mage\", \"Event\"]")]);
    let mut zone = World::new(&rules).unwrap();
    let (hero, _) = zone.import(ENTITY, Misfits::Refuse).unwrap();
    let counts = ["Class.Mage", "Event"].map(|tag| zone.tag_count(hero, rules.tag(tag).unwrap()).unwrap());
    assert_eq!(counts, [1, 1]);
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
