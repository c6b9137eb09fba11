//! State that was stored with a layer, and is opened without it.

use modstack::{Application, ErrorKind, LoadReport, Misfits, Spawn, World, num};

use crate::layered;

const LAYERS: [&str; 3] = [
    "effects.Rage = { duration = 9, stacking.limit = 2 }",
    "layer.name = 'frost'\neffects.Chill.duration = 9\nitems.Icicle.slot = 'Hand'\ntags = ['Frozen']",
    "layer.name = 'fury'\npatch.effects.Rage.stacking.limit = 5\nattributes.Wrath = 0",
];

fn world_of(texts: &[&str]) -> World {
    World::new(&layered(texts).compile().unwrap()).unwrap()
}

/// A save and an export of a hero who has something of each layer.
fn stored() -> (Vec<u8>, Vec<u8>) {
    let rules = layered(&LAYERS).compile().unwrap();
    let mut world = World::new(&rules).unwrap();
    let hero = world.spawn(Spawn::any()).unwrap();
    world.apply(Application::of(rules.effect("Chill").unwrap()), hero).unwrap();
    world.apply(Application::of(rules.effect("Rage").unwrap()).stacks(4), hero).unwrap();
    world.roll_item(rules.id("Icicle").unwrap(), hero).unwrap();
    world.add_tag(hero, rules.id("Frozen").unwrap(), 1).unwrap();
    world.set_base(hero, rules.id("Wrath").unwrap(), num!(3)).unwrap();
    (world.save(), world.export(hero).unwrap())
}

fn lines(report: &LoadReport) -> Vec<String> {
    report.misfits().iter().map(ToString::to_string).collect()
}

#[test]
fn each_thing_that_is_dropped_names_its_mod() {
    let (save, export) = stored();
    let report = world_of(&[LAYERS[0], LAYERS[2]]).load(&save, Misfits::Drop).unwrap();
    assert_eq!(report.missing_layers(), ["frost"]);
    assert_eq!(
        lines(&report),
        ["effect `Chill`", "tag `Frozen`", "item `Icicle`"]
            .map(|thing| format!("the {thing} is no longer defined; it came from the missing layer `frost`"))
    );
    assert_eq!(world_of(&[LAYERS[0], LAYERS[2]]).import(&export, Misfits::Drop).unwrap().1, report);

    let refusal = world_of(&LAYERS[..1]).load(&save, Misfits::Refuse).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Incompatible);
    assert!(
        refusal.to_string().contains("`Wrath` is no longer defined; it came from the missing layer `fury`")
    );
}

#[test]
fn what_only_a_patch_had_room_for_names_the_mod_too() {
    let report = world_of(&LAYERS[..2]).load(&stored().0, Misfits::Drop).unwrap();
    assert_eq!(
        lines(&report)[0],
        "the effect `Rage` now has a lower stack limit; it was stored with the missing layer `fury`"
    );
}

#[test]
fn a_missing_mod_that_left_nothing_is_no_misfit() {
    let save = world_of(&[LAYERS[0], "patch.effects.Rage.duration = 1"]).save();
    let report = world_of(&LAYERS[..1]).load(&save, Misfits::Refuse).unwrap();
    assert_eq!((report.misfits().len(), report.missing_layers()), (0, &["l1".to_owned()][..]));

    let (save, mut world) = (stored().0, world_of(&LAYERS));
    assert_eq!(world.load(&save, Misfits::Refuse).unwrap(), LoadReport::default());
    assert_eq!(world.save(), save);
}
