//! Up to a limit all works, in a debug build on a small stack. Past it, calls are refused.

use std::fmt::Write;

use modstack::{Entity, ErrorKind, Hit, Modifier, Num, Spawn, World, limits, num};

use crate::{refusal, spawn, start};

/// The stack that Rust gives a new thread.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn entities(world: &mut World, count: usize) -> Vec<Entity> {
    (0..count).map(|_| world.spawn(Spawn::any()).unwrap()).collect()
}

#[test]
fn an_entity_inherits_from_the_most_ancestors_and_can_get_no_more() {
    let (mut world, names, [extra]) = start("relations = { liege = {}, region = {} }\nattributes.Tax = 0");
    let (tax, liege) = (names.id("Tax"), names.id("liege"));
    let line = entities(&mut world, limits::ANCESTORS + 1);
    for pair in line.windows(2) {
        world.link(pair[0], liege, pair[1]).unwrap();
        world.add_modifier(pair[1], Modifier::add(tax, 1)).unwrap();
    }
    assert_eq!(world.value(line[0], tax).unwrap().to_int(), limits::ANCESTORS as i64);
    assert_eq!(refusal(world.link(line[limits::ANCESTORS], liege, extra)), ErrorKind::Capacity);
    assert_eq!(refusal(world.link(line[9], names.id("region"), extra)), ErrorKind::Capacity);
    assert_eq!(refusal(world.link(extra, liege, line[0])), ErrorKind::Capacity);
    world.link(line[0], names.id("region"), line[9]).unwrap();
    assert_eq!(world.value(line[0], tax).unwrap().to_int(), limits::ANCESTORS as i64);
}

/// `A0` is 0, and each later attribute is `step` with the one before it in place of the `@`.
fn chain_of_attributes(length: u32, step: &str) -> String {
    let mut content = "tags = ['Fire']\n[attributes]\nA0 = 0\n".to_owned();
    for link in 1..=length {
        writeln!(content, "A{link} = '{}'", step.replace('@', &format!("A{}", link - 1))).unwrap();
    }
    content
}

#[test]
fn long_chains_of_attributes_follow_a_change() {
    let tall = format!("@{} + 1", " + A0 - A0".repeat(limits::FORMULA_HEIGHT / 2 - 2));
    for (length, step) in [(256, "@ + 1".to_owned()), (5_000, "base(@) + 1".to_owned()), (20, tall)] {
        on_a_small_stack(move || {
            let (mut world, names, [hero]) = start(&chain_of_attributes(length, &step));
            let last = names.id(&format!("A{length}"));
            assert_eq!(world.value(hero, last).unwrap(), length.into());
            world.add_modifier(Entity::GLOBAL, Modifier::add(names.id("A1"), 0)).unwrap();
            world.set_base(hero, names.id("A0"), 7).unwrap();
            assert_eq!(world.explain(hero, last).unwrap().value, (length + 7).into());
        });
    }
}

#[test]
fn a_hit_flows_through_a_chain_of_256_attributes() {
    on_a_small_stack(|| {
        let fiery = "[effects.Fiery]\nduration = 1\nmodifiers = [{ attribute = 'A0', add = 5, when = 'hit.has(Fire)' }]";
        let (mut world, names, [hero]) = start(&(chain_of_attributes(256, "@ + 1") + fiery));
        world.apply(names.effect("Fiery"), hero).unwrap();
        let hit = Hit::new().tag(names.id("Fire"));
        assert_eq!(world.value_for_hit(hero, names.id("A256"), &hit).unwrap(), num!(261));
    });
}

const CHAINS: &str = r#"
relations = { next = { inherit = false }, parent = { inherit = false } }
attributes = { Power = 1, Own = 1, Distance = "next.Distance + Own", Total = "sum(parent, Total) + Own" }
effects.Lend = { duration = "infinite", modifiers = [{ attribute = "Power", add = "source.Power" }] }
"#;

#[test]
fn chains_of_thousands_of_entities_follow_a_change_and_survive_a_save() {
    on_a_small_stack(|| {
        let (mut world, names, []) = start(CHAINS);
        let line = entities(&mut world, 3_000);
        for pair in line.windows(2).rev() {
            world.apply(names.effect("Lend").source(pair[0]), pair[1]).unwrap();
            world.link(pair[1], names.id("next"), pair[0]).unwrap();
            world.link(pair[0], names.id("parent"), pair[1]).unwrap();
        }
        let (first, last) = (line[0], line[2_999]);
        let read =
            |world: &World| ["Power", "Distance", "Total"].map(|it| world.value(last, names.id(it)).unwrap());
        assert_eq!(read(&world), [num!(3000); 3]);
        world.set_base(first, names.id("Power"), 2).unwrap();
        world.set_base(first, names.id("Own"), 2).unwrap();
        assert_eq!(read(&world), [num!(3001); 3]);
        world.load(&world.save(), modstack::Misfits::Refuse).unwrap();
        assert_eq!(read(&world), [num!(3001); 3]);
        assert_eq!(refusal(world.apply(names.effect("Lend").source(last), first)), ErrorKind::Cycle);
    });
}

#[test]
fn an_effect_at_the_end_of_too_long_a_chain_is_refused() {
    on_a_small_stack(|| {
        let (mut world, names, [extra]) = start(CHAINS);
        let line = entities(&mut world, limits::CHAIN + 1);
        for pair in line.windows(2).rev() {
            world.apply(names.effect("Lend").source(pair[0]), pair[1]).unwrap();
        }
        let lend = |source: usize| names.effect("Lend").source(line[source]);
        assert_eq!(refusal(world.apply(lend(limits::CHAIN), extra)), ErrorKind::Capacity);
        world.apply(lend(limits::CHAIN - 2), extra).unwrap();
        assert_eq!(world.value(extra, names.id("Power")).unwrap().to_int(), limits::CHAIN as i64);
    });
}

#[test]
fn stacks_go_up_to_their_limits() {
    let (mut world, names, [hero]) = start(
        r#"
        attributes = { Count = 0, Decay = 1 }
        effects.Single = { duration = 1, stacking = { duration = "independent" } }
        [effects.Heap]
        duration = 9
        stacking = {}
        modifiers = [{ attribute = "Count", add = 1 }, { attribute = "Decay", multiply_compound = 0.999999 }]
        "#,
    );
    for (name, most) in [("Heap", u32::MAX), ("Single", limits::INDEPENDENT_STACKS)] {
        world.apply(names.effect(name).stacks(most - 1), hero).unwrap();
        let instance = world.apply(names.effect(name), hero).unwrap().unwrap();
        assert_eq!(refusal(world.apply(names.effect(name), hero)), ErrorKind::Capacity);
        assert_eq!(world.effect(instance).unwrap().stacks, most);
    }
    assert_eq!(world.value(hero, names.id("Count")).unwrap(), u32::MAX.into());
    assert_eq!(world.value(hero, names.id("Decay")).unwrap(), Num::ZERO);
}

#[test]
fn timers_keep_time_up_to_the_end_of_time() {
    let (mut world, names, [hero]) = start(
        r#"
        attributes.Ticks = 0
        effects.Clock = { duration = "level", period = 1, modifiers = [{ attribute = "Ticks", add = 1 }] }
        "#,
    );
    world.advance(limits::TIME - num!(3)).unwrap();
    let endless = world.apply(names.effect("Clock").level(Num::MAX), hero).unwrap().unwrap();
    world.apply(names.effect("Clock").level(2), hero).unwrap();
    assert_eq!(refusal(world.advance(num!(3.000001))), ErrorKind::Capacity);
    world.advance(3).unwrap();
    assert_eq!((world.now(), world.value(hero, names.id("Ticks")).unwrap()), (limits::TIME, num!(7)));
    assert_eq!(world.effects(hero).unwrap().map(|it| it.handle).collect::<Vec<_>>(), [endless]);
}

#[test]
fn a_period_is_never_shorter_than_the_shortest() {
    let (mut world, names, [hero]) = start(
        r#"
        attributes.Ticks = 0
        effects.Clock = { duration = 1, period = "level - 1", modifiers = [{ attribute = "Ticks", add = 1 }] }
        "#,
    );
    world.apply(names.effect("Clock"), hero).unwrap();
    world.advance(limits::SHORTEST_PERIOD * num!(10)).unwrap();
    assert_eq!(world.value(hero, names.id("Ticks")).unwrap(), num!(11));
}

#[test]
fn overfull_builders_are_refused_when_used() {
    let (mut world, names, []) = start("tags = ['Fire']\nattributes.Power = 0\neffects.Spark = {}");
    let (power, fire, [hero]) = (names.id("Power"), names.id("Fire"), spawn(&mut world));
    let tagged = |count| (0..count).fold(names.effect("Spark"), |spark, _| spark.tag(fire));
    let based = |count| (0..count).fold(Spawn::any(), |spawn, _| spawn.base(power, 1));
    world.apply(tagged(limits::APPLICATION_EXTRAS), hero).unwrap();
    world.spawn(based(limits::SPAWN_BASES)).unwrap();
    assert_eq!(refusal(world.apply(tagged(limits::APPLICATION_EXTRAS + 1), hero)), ErrorKind::Capacity);
    assert_eq!(refusal(world.spawn(based(limits::SPAWN_BASES + 1))), ErrorKind::Capacity);
}
