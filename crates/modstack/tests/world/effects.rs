//! What a buff bar asks, prepared effects, remembered sources and the ranks of refusals.

use modstack::{Capacity, ErrorKind, Num, Origin, Spawn, World, num};

use crate::{Names, faults, refusal, spawn, start};

const CONTENT: &str = r#"
tags = ["Wet", "Fire", "Shrine"]
kinds.troll = { effects = ["Regrowth"] }
slots = { Ring = 1 }
items.Band = { slot = "Ring", stats = [{ attribute = "Power", add = 1 }] }

[attributes]
Power = 10
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"] }

[effects]
Regrowth = { duration = "infinite", while = "not has(Wet)" }
Venom = { duration = "2 * level", stacking = { limit = 5, duration = "independent" } }
Chill = { duration = 3, stacking = { expiry = "one" } }
Ward = { duration = 10, absorbs = { attribute = "Damage", amount = 25 } }
Arrow = { tags = ["Fire"], modifiers = [{ attribute = "Damage", add = "snapshot(source.Power) + arg(Extra, 0)" }] }
Drain = { duration = 2, period = 1, execute_on_apply = false, modifiers = [{ attribute = "Damage", add = "source.Power" }] }
Fireproof = { duration = "infinite", immune_to = ["Fire"] }
Chain = { on_apply = ["Ward"] }
"#;

#[test]
fn a_buff_bar_lists_named_effects_oldest_first() {
    let (mut world, names, [witch]) = start(CONTENT);
    let troll = world.spawn(Spawn::of(names.id("troll"))).unwrap();
    let ward = world.apply(names.effect("Ward"), troll).unwrap().unwrap();
    world.apply(names.effect("Venom").level(3), troll).unwrap();
    world.apply(names.effect("Chill").stacks(2), troll).unwrap();
    let band = world.roll_item(names.id("Band"), troll).unwrap();
    world.equip(band).unwrap();
    world.advance(1).unwrap();
    world.apply(names.effect("Venom").source(witch).stacks(2), troll).unwrap();
    world.set_base(troll, names.id("Damage"), 10).unwrap();
    world.add_tag(troll, names.id("Wet"), 1).unwrap();

    let bar: Vec<_> = world.effects(troll).unwrap().collect();
    let icons = bar.iter().map(|it| (names.0.name(it.effect).unwrap(), it.stacks, it.remaining, it.duration));
    assert_eq!(
        icons.collect::<Vec<_>>(),
        [
            ("Regrowth", 1, None, None),
            ("Ward", 1, Some(num!(9)), Some(num!(10))),
            ("Venom", 3, Some(num!(5)), Some(num!(2))),
            ("Chill", 2, Some(num!(2)), Some(num!(3))),
        ]
    );
    let details = bar.iter().map(|it| (it.source, it.held, it.inhibited, it.absorb));
    assert_eq!(
        details.collect::<Vec<_>>(),
        [
            (Some(troll), true, true, None),
            (None, false, false, Some(num!(15))),
            (Some(witch), false, false, None),
            (None, false, false, None),
        ]
    );
    assert_eq!(world.effect(ward).unwrap(), bar[1]);
    assert_eq!(world.next_timer(), Some(num!(3)));
}

#[test]
fn a_held_effect_resists_removal() {
    let (mut world, names, []) = start(CONTENT);
    let troll = world.spawn(Spawn::of(names.id("troll"))).unwrap();
    let held = world.effects(troll).unwrap().next().unwrap();
    assert_eq!(refusal(world.remove_effect(held.handle)), ErrorKind::Invalid);
    assert_eq!(refusal(world.set_level(held.handle, 2)), ErrorKind::Invalid);
    assert_eq!(world.dispel(troll, held.effect).unwrap(), 0);
    assert_eq!(world.effect(held.handle).unwrap(), held);
}

#[test]
fn a_prepared_effect_keeps_its_snapshots_and_args_until_it_is_released() {
    let (mut world, names, [archer, orc]) = start(CONTENT);
    let arrow = world.prepare(names.effect("Arrow").source(archer).arg(names.id("Extra"), 2)).unwrap();
    world.set_base(archer, names.id("Power"), 50).unwrap();
    world.launch(arrow, orc).unwrap();
    world.despawn(archer).unwrap();
    world.launch(arrow, orc).unwrap();
    assert_eq!(world.value(orc, names.id("Health")).unwrap(), num!(76));
    world.release(arrow).unwrap();
    assert_eq!(refusal(world.launch(arrow, orc)), ErrorKind::Stale);
    assert_eq!(refusal(world.release(arrow)), ErrorKind::Stale);
}

#[test]
fn launch_all_tells_of_each_target_and_carries_on_past_refusals() {
    let (mut world, names, [archer, first, proof, gone, last]) = start(CONTENT);
    world.apply(names.effect("Fireproof"), proof).unwrap();
    world.despawn(gone).unwrap();
    let arrow = world.prepare(names.effect("Arrow").source(archer)).unwrap();
    let (targets, mut outcomes) = ([first, proof, gone, last, first], Vec::new());

    let mut one_by_one = world.clone();
    targets.iter().for_each(|&target| _ = one_by_one.launch(arrow, target));
    let note = |target, outcome: Result<_, modstack::Error>| {
        outcomes.push((target, outcome.err().map(|it| it.kind())))
    };
    world.launch_all(arrow, &targets, note).unwrap();

    let refusals = [None, Some(ErrorKind::Immune), Some(ErrorKind::Stale), None, None];
    assert_eq!(outcomes, targets.into_iter().zip(refusals).collect::<Vec<_>>());
    let mut health = [Num::ZERO; 3];
    world.values(&[first, proof, last], names.id("Health"), &mut health).unwrap();
    assert_eq!(health, [num!(80), num!(100), num!(90)]);
    assert!(world.drain_events().eq(one_by_one.drain_events()));
}

/// A remembered source takes up an entity's place, which shows when it is forgotten.
#[test]
fn a_source_is_remembered_just_as_long_as_something_names_it() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).capacity(Capacity::new(2)).build().unwrap();
    let [witch, orc] = spawn(&mut world);
    world.apply(names.effect("Drain").source(witch), orc).unwrap();
    let prepared = world.prepare(names.effect("Drain").source(witch)).unwrap();
    world.set_base(witch, names.id("Power"), 7).unwrap();
    world.despawn(witch).unwrap();
    assert!(!world.contains(witch));
    assert_eq!(world.effects(orc).unwrap().next().unwrap().source, Some(witch));
    assert_eq!(refusal(world.value(witch, names.id("Power"))), ErrorKind::Stale);

    world.advance(2).unwrap();
    assert_eq!(refusal(world.spawn(Spawn::any())), ErrorKind::Capacity);
    world.launch(prepared, orc).unwrap();
    world.release(prepared).unwrap();
    assert_eq!(refusal(world.spawn(Spawn::any())), ErrorKind::Capacity);
    world.advance(2).unwrap();
    assert_eq!(world.value(orc, names.id("Health")).unwrap(), num!(72));
    assert_ne!(world.spawn(Spawn::any()).unwrap(), witch);
}

#[test]
fn sources_that_name_only_each_other_are_forgotten() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).capacity(Capacity::new(2)).build().unwrap();
    for _ in 0..3 {
        let pair @ [first, second] = spawn(&mut world);
        for (source, target) in [(first, second), (second, first), (first, first)] {
            world.apply(names.effect("Drain").source(source), target).unwrap();
        }
        pair.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        assert_eq!(world.next_timer(), None);
    }
}

#[test]
fn an_origin_goes_from_one_entity_or_from_all() {
    let (mut world, names, all @ [first, ..]) = start::<3>(CONTENT);
    let [doomed, other] = [1, 2].map(|number| Origin::new(names.id("Shrine"), number));
    for (entity, origin) in all.into_iter().flat_map(|entity| [(entity, doomed), (entity, other)]) {
        world.apply(names.effect("Chill").stacks(origin.number() as u32).origin(origin), entity).unwrap();
    }
    let stacks = |world: &World| all.map(|entity| world.effects(entity).unwrap().next().unwrap().stacks);
    assert_eq!(world.remove_origin_from(first, doomed).unwrap(), 1);
    assert_eq!(stacks(&world), [2, 3, 3]);
    assert_eq!(world.remove_origin(doomed).unwrap(), 2);
    assert_eq!(stacks(&world), [2, 2, 2]);
    assert_eq!(world.remove_origin(doomed).unwrap(), 0);
}

#[test]
fn a_follow_up_that_finds_no_room_is_a_fault() {
    let names = Names::of(CONTENT);
    let mut world = World::builder(&names.0).capacity(Capacity::new(1).effects(0)).build().unwrap();
    let [hero] = spawn(&mut world);
    world.apply(names.effect("Chain"), hero).unwrap();
    assert_eq!(faults(&mut world), ["the world had no room for the follow-up Ward"]);
}

/// Every reason holds at first, and each is cleared in turn.
#[test]
fn an_application_is_refused_for_the_first_reason_that_holds() {
    let names = Names::of(
        r#"
        tags = ["Curse"]
        attributes = { Power = 1, Ready = 1, Odds = 1, Time = 1 }
        effects.Blessing = { duration = "infinite", immune_to = ["Curse"] }
        effects.Filler = { duration = "infinite" }
        [effects.Curse]
        tags = ["Curse"]
        requires = "Ready > 0"
        chance = "Odds"
        duration = "Time"
        stacking = { by = "source", limit = 1, at_limit = "deny" }
        modifiers = [{ attribute = "Power", add = "source.Power * arg(Share)" }]
        "#,
    );
    let mut world = World::builder(&names.0).capacity(Capacity::new(3).effects(3)).build().unwrap();
    let [hero, witch, hag] = spawn(&mut world);
    let curse = |source| names.effect("Curse").source(source).arg(names.id("Share"), 1);
    let first = world.apply(curse(witch), hero).unwrap().unwrap();
    let blessing = world.apply(names.effect("Blessing"), hero).unwrap().unwrap();
    world.apply(names.effect("Filler"), hag).unwrap();
    let switches =
        [("Ready", ErrorKind::Requirement), ("Odds", ErrorKind::Chance), ("Time", ErrorKind::NoDuration)];
    switches.iter().for_each(|(name, _)| world.set_base(hero, names.id(name), 0).unwrap());

    assert_eq!(refusal(world.apply(names.effect("Curse"), hero)), ErrorKind::MissingSource);
    assert_eq!(refusal(world.apply(names.effect("Curse").source(witch), hero)), ErrorKind::MissingArg);
    assert_eq!(refusal(world.apply(curse(witch), hero)), ErrorKind::Immune);
    world.remove_effect(blessing).unwrap();
    world.apply(names.effect("Filler"), hag).unwrap();
    for (name, expected) in switches {
        assert_eq!(refusal(world.apply(curse(witch), hero)), expected);
        world.set_base(hero, names.id(name), 1).unwrap();
    }
    assert_eq!(refusal(world.apply(curse(witch), hero)), ErrorKind::Overflow);
    assert_eq!(refusal(world.apply(curse(hero), witch)), ErrorKind::Cycle);
    assert_eq!(refusal(world.apply(curse(hag), witch)), ErrorKind::Capacity);
    world.remove_effect(first).unwrap();
    assert!(world.apply(curse(hero), witch).unwrap().is_some());
}
