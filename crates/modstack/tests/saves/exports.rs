use modstack::*;

use crate::scene::*;

#[test]
fn a_character_moves_with_its_effects_items_and_titles() {
    let Scene { mut world, hero, .. } = scene();
    let rules = rules();
    let mut zone = World::new(&rules).unwrap();
    zone.spawn(Spawn::any()).unwrap();
    zone.advance(100).unwrap();
    let (arrived, report) = zone.import(&world.export(hero).unwrap(), Misfits::Refuse).unwrap();
    assert_eq!(report.misfits(), []);

    let guild = rules.relation("guild").unwrap();
    assert_eq!(zone.parent(arrived, guild).unwrap(), None);
    world.unlink(hero, guild).unwrap();
    assert_eq!(zone.title(arrived).unwrap(), Some(rules.title("Hero").unwrap()));
    let rolls = |world: &World, entity| -> Vec<Vec<_>> {
        world.items(entity).unwrap().map(|copy| world.item_rolls(copy.handle).unwrap().collect()).collect()
    };
    assert_eq!(rolls(&zone, arrived), rolls(&world, hero));
    let zap = rules.ability("Zap").unwrap();
    for _ in 0..24 {
        assert_eq!(
            zone.ability_status(arrived, zap, None).unwrap(),
            world.ability_status(hero, zap, None).unwrap()
        );
        for name in ["Health", "Mana", "Power"] {
            assert_eq!(value(&zone, arrived, name), value(&world, hero, name), "{name} at {}", world.now());
        }
        zone.advance(num!(0.5)).unwrap();
        world.advance(num!(0.5)).unwrap();
    }
}

#[test]
fn a_living_source_goes_along_as_it_was() {
    let rules = rules();
    let (power, mut world) = (rules.attribute("Power").unwrap(), World::new(&rules).unwrap());
    let (witch, hero) = (world.spawn(Spawn::any()).unwrap(), world.spawn(Spawn::any()).unwrap());
    world.apply(Application::of(rules.effect("Burning").unwrap()).source(witch), hero).unwrap();
    world.set_base(witch, power, 50).unwrap();

    let (copy, _) = world.import(&world.export(hero).unwrap(), Misfits::Refuse).unwrap();
    world.set_base(witch, power, 0).unwrap();
    world.advance(3).unwrap();
    assert_eq!((value(&world, hero, "Health"), value(&world, copy, "Health")), (num!(89), num!(84)));
    assert!(!world.contains(world.effects(copy).unwrap().next().unwrap().source.unwrap()));
}

#[test]
fn a_refused_import_leaves_no_trace() {
    let Scene { world, hero, .. } = scene();
    let exported = world.export(hero).unwrap();
    let fixed = |capacity| World::builder(&rules()).capacity(capacity).build().unwrap();
    let zones = [
        (fixed(Capacity::new(1)), ErrorKind::Capacity),
        (fixed(Capacity::new(9).effects(4)), ErrorKind::Capacity),
        (fixed(Capacity::new(9).items(2)), ErrorKind::Capacity),
        (World::new(&edited(&[("titles.Hero", "titles.Other")])).unwrap(), ErrorKind::Incompatible),
    ];
    for (mut zone, kind) in zones {
        let mut untouched = zone.clone();
        assert_eq!(zone.import(&exported, Misfits::Refuse).unwrap_err().kind(), kind);
        assert_eq!(zone.spawn(Spawn::any()).unwrap(), untouched.spawn(Spawn::any()).unwrap());
        assert_eq!((zone.diff(&untouched), zone.drain_events().len()), (None, 0));
    }
    assert_eq!(world.export(Entity::GLOBAL).unwrap_err().kind(), ErrorKind::Invalid);
}
