//! Watched values, and the entities that have changed.

use modstack::{Entity, ErrorKind, Event, Modifier, Snapshot, World};

use crate::{Names, refusal, spawn, start};

const CONTENT: &str = r#"
tags = ["Coastal"]
relations.owner = {}
slots.Seal = 1
items.Seal = { slot = "Seal", stats = [{ attribute = "Tax", add = 3 }] }
titles.Duke = {}
abilities.Parade = { cooldown = 5 }
effects.Boom = { duration = 2, modifiers = [{ attribute = "Tax", add = 4 }] }
effects.Port = { duration = 9, modifiers = [{ attribute = "Tax", add = 6, when = "heir.has(Coastal)" }] }
[attributes]
Tax = { base = 10, max = 30 }
Yield = "Tax * 2"
Income = "sum(owner, Yield)"
Envy = "owner.Income + global.Tax"
Store = { pool = true, max = "Tax" }
"#;

fn changes(world: &mut World) -> Vec<(Entity, i64, i64)> {
    let change = |event| match event {
        Event::ValueChanged { entity, before: from, after: to, .. } => {
            Some((entity, from.to_int(), to.to_int()))
        }
        _ => None,
    };
    world.drain_events().filter_map(change).collect()
}

#[test]
fn a_watch_reports_each_write_that_changes_the_value_and_no_other() {
    let (mut world, names, [town]) = start(CONTENT);
    let (tax, watched) = (names.id("Tax"), names.id("Yield"));
    world.watch(town, watched).unwrap();
    world.watch(town, watched).unwrap();
    world.apply(names.effect("Boom"), town).unwrap();
    world.advance(2).unwrap();
    for base in [10, 35, 40] {
        world.set_base(town, tax, base).unwrap();
    }
    assert_eq!(changes(&mut world), [(town, 20, 28), (town, 28, 20), (town, 20, 60)]);
    world.unwatch(town, watched).unwrap();
    world.set_base(town, tax, 1).unwrap();
    assert_eq!(changes(&mut world), []);
}

#[test]
fn a_watch_follows_what_is_inherited() {
    let (mut world, names, [town, duchy, realm, rival]) = start(CONTENT);
    let (tax, owner) = (names.id("Tax"), names.id("owner"));
    world.link(town, owner, duchy).unwrap();
    world.link(duchy, owner, realm).unwrap();
    world.add_modifier(rival, Modifier::add(tax, 2)).unwrap();
    world.watch(town, names.id("Yield")).unwrap();

    world.add_modifier(realm, Modifier::add(tax, 1)).unwrap();
    world.add_modifier(realm, Modifier::add(tax, 9).inherit(false)).unwrap();
    world.link(duchy, owner, rival).unwrap();
    world.apply(names.effect("Port"), Entity::GLOBAL).unwrap();
    world.add_tag(town, names.id("Coastal"), 1).unwrap();
    world.despawn(rival).unwrap();
    assert_eq!(changes(&mut world), [(town, 20, 22), (town, 22, 24), (town, 24, 36), (town, 36, 32)]);
}

#[test]
fn a_watch_follows_a_sum_and_those_who_read_it() {
    let (mut world, names, [realm, first, second]) = start(CONTENT);
    let (tax, owner) = (names.id("Tax"), names.id("owner"));
    world.link(first, owner, realm).unwrap();
    world.watch(realm, names.id("Income")).unwrap();
    world.watch(first, names.id("Envy")).unwrap();
    let mut expect = |from, to, change: &dyn Fn(&mut World)| {
        change(&mut world);
        assert_eq!(changes(&mut world), [(realm, from, to), (first, from + 10, to + 10)]);
    };
    expect(20, 40, &|world| world.link(second, owner, realm).unwrap());
    expect(40, 42, &|world| world.set_base(second, tax, 11).unwrap());
    expect(42, 46, &|world| _ = world.add_modifier(realm, Modifier::add(tax, 1)).unwrap());
    expect(46, 22, &|world| world.despawn(second).unwrap());
}

#[test]
fn a_watched_pool_follows_its_bound_and_does_not_see_the_middle_of_a_swap() {
    let (mut world, names, [town]) = start(CONTENT);
    let [old, new] = [(); 2].map(|()| world.roll_item(names.id("Seal"), town).unwrap());
    world.equip(old).unwrap();
    world.watch(town, names.id("Store")).unwrap();
    world.set_base(town, names.id("Store"), 99).unwrap();
    world.equip(new).unwrap();
    assert_eq!(changes(&mut world), [(town, 10, 13)]);
    world.unequip(new).unwrap();
    assert_eq!(changes(&mut world), [(town, 13, 10)]);
}

#[test]
fn a_watch_does_not_pass_to_the_next_entity_in_its_place() {
    let (mut world, names, [old]) = start(CONTENT);
    world.watch(old, names.id("Tax")).unwrap();
    world.despawn(old).unwrap();
    let [new] = spawn(&mut world);
    world.set_base(new, names.id("Tax"), 1).unwrap();
    assert_eq!((new.index(), changes(&mut world)), (old.index(), vec![]));
}

#[test]
fn changed_since_names_the_entities_whose_own_state_moved() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).track_changes(true).build().unwrap();
    let [town, realm, _bystander] = spawn(&mut world);
    let seal = world.roll_item(names.id("Seal"), town).unwrap();
    let mut expect = |expected: &[Entity], change: &dyn Fn(&mut World)| {
        let revision = world.revision();
        change(&mut world);
        let mut changed: Vec<_> = world.changed_since(revision).unwrap().collect();
        changed.sort();
        assert_eq!(changed, expected);
    };
    expect(&[town], &|world| world.set_base(town, names.id("Tax"), 12).unwrap());
    expect(&[town, realm], &|world| world.link(town, names.id("owner"), realm).unwrap());
    expect(&[town], &|world| world.add_tag(town, names.id("Coastal"), 1).unwrap());
    expect(&[realm], &|world| _ = world.apply(names.effect("Boom"), realm).unwrap());
    expect(&[], &|world| world.advance(1).unwrap());
    expect(&[realm], &|world| world.advance(1).unwrap());
    expect(&[], &|world| _ = world.set_base(town, names.id("Yield"), 1).unwrap_err());
    expect(&[town], &|world| _ = world.equip(seal).unwrap());
    expect(&[town, realm], &|world| world.hand_item(seal, realm).unwrap());
    expect(&[realm], &|world| world.unlock_title(realm, names.id("Duke")).unwrap());
    expect(&[realm], &|world| world.choose_title(realm, Some(names.id("Duke"))).unwrap());
    expect(&[realm], &|world| world.use_ability(realm, names.id("Parade"), None).unwrap());
    expect(&[town], &|world| world.despawn(realm).unwrap());
}

#[test]
fn a_restore_counts_as_a_change() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).track_changes(true).build().unwrap();
    let ([town], mut snapshot) = (spawn(&mut world), Snapshot::default());
    world.snapshot(&mut snapshot);
    world.set_base(town, names.id("Tax"), 12).unwrap();
    let saved = world.revision();
    world.restore(&snapshot).unwrap();
    assert!(world.changed_since(saved).unwrap().any(|entity| entity == town));
}

#[test]
fn changes_must_be_tracked_to_be_asked_for() {
    let (world, _, []) = start(CONTENT);
    assert_eq!(refusal(world.changed_since(0).map(drop)), ErrorKind::Invalid);
}
