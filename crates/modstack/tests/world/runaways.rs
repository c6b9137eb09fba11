//! Content that runs away meets a bound, is named in a fault, and leaves a sound world.

use modstack::{Entity, ErrorKind, Event, World, limits, num};

use crate::{Names, faults, spawn};

const WORK: u64 = 20_000;
const PILE: u32 = 300;

const PROC: &str = "attributes = { Hp = { pool = true, max = 100 }, Damage = { drains = ['Hp'] } }
    [effects.Start]\nduration = 10\nperiod = 1
    modifiers = [{ attribute = 'Damage', add = 1 }]
    triggers = [{ on = 'taken', attribute = 'Damage', apply = 'Start' }]";
const SPLIT: &str = "effects.Start = { duration = 1, on_expire = ['Start', 'Start'] }";
const SPREAD: &str = "attributes.X = 0
    executions.Spread = 'target.X += 1; apply(Start, target)'
    effects.Start = { duration = 10, period = 1, execute_on_apply = false, execution = 'Spread' }";
const SEESAW: &str = "attributes.X = 0
    [effects.Start]\nduration = 'infinite'\nperiod = 1\nwhile = 'X > 0'\nresume = 'execute'
    modifiers = [{ attribute = 'X', add = -1 }]
    [effects.Other]\nduration = 'infinite'\nperiod = 1\nwhile = 'X <= 0'\nresume = 'execute'
    modifiers = [{ attribute = 'X', add = 1 }]";

fn bounded(content: &str) -> (World, Names, Entity) {
    let names = Names::of(content);
    let builder = World::builder(&names.0).work_limit(WORK).pile_limit(PILE).event_limit(1 << 20);
    let mut world = builder.build().unwrap();
    let [victim] = spawn(&mut world);
    (world, names, victim)
}

#[test]
fn an_effect_that_multiplies_never_passes_the_pile_limit() {
    for content in [PROC, SPLIT, SPREAD] {
        let (mut world, names, victim) = bounded(content);
        world.apply(names.effect("Start"), victim).unwrap();
        let mut said = Vec::new();
        while world.now() < num!(60) {
            assert!(world.effects(victim).unwrap().count() <= PILE as usize + 1);
            _ = world.advance_until(60, 1);
            said.extend(faults(&mut world));
            assert!(world.timers_fired() < 10 * u64::from(PILE));
        }
        assert!(
            said.iter().any(|fault| fault.contains("limit allows") && fault.contains("Start")),
            "{said:?}"
        );
        world.validate().unwrap();
    }
}

#[test]
fn one_command_does_no_more_than_the_work_limit_allows() {
    let names = Names::of(PROC);
    let [small, large] = [WORK, 4 * WORK].map(|limit| {
        let mut world = World::builder(&names.0).work_limit(limit).event_limit(1 << 20).build().unwrap();
        let [victim] = spawn(&mut world);
        world.apply(names.effect("Start"), victim).unwrap();
        let applied =
            world.clone().drain_events().filter(|it| matches!(it, Event::EffectApplied { .. })).count();
        assert!(
            faults(&mut world).iter().any(|fault| fault.contains("work limit") && fault.contains("Start"))
        );
        assert!(world.effects(victim).unwrap().count() <= 2, "what it piled up has been ended");
        world.validate().unwrap();
        assert!(applied as u64 <= limit / 10);
        applied
    });
    assert!(small < large);
}

#[test]
fn a_pile_that_reads_have_to_visit_counts_as_work() {
    let [summed, listed] = ["add = 1", "multiply_compound = 1.01"].map(|modifier| {
        let names = Names::of(&format!(
            "attributes.X = 1
            effects.Layer = {{ duration = 9, modifiers = [{{ attribute = 'X', {modifier} }}] }}
            effects.Start.on_apply = [{{ effect = 'Layer', repeat = 800 }}]"
        ));
        let mut world = World::builder(&names.0).work_limit(WORK).event_limit(1 << 20).build().unwrap();
        let [victim] = spawn(&mut world);
        world.apply(names.effect("Start"), victim).unwrap();
        world.validate().unwrap();
        faults(&mut world)
    });
    assert!(summed.is_empty(), "{summed:?}");
    assert!(listed.iter().any(|fault| fault.contains("work limit") && fault.contains("Layer")), "{listed:?}");
}

#[test]
fn the_default_limits_stop_a_runaway_too() {
    let names = Names::of(SPLIT);
    let mut world = World::builder(&names.0).event_limit(1 << 20).build().unwrap();
    let [victim] = spawn(&mut world);
    world.apply(names.effect("Start"), victim).unwrap();
    world.advance_until(60, 4 * u64::from(limits::PILED_INSTANCES)).unwrap();
    assert!(faults(&mut world)[0].contains("instances of Start"));
    world.validate().unwrap();
}

#[test]
fn effects_that_resume_one_another_are_cut_short() {
    let (mut world, names, victim) = bounded(SEESAW);
    for effect in ["Start", "Other"].repeat(40) {
        world.apply(names.effect(effect), victim).unwrap();
    }
    world.drain_events().for_each(drop);
    _ = world.advance_until(1, 1);
    assert!(world.clone().drain_events().len() as u64 <= WORK / 4);
    let said = faults(&mut world);
    assert!(
        said.iter()
            .any(|it| it.contains("work limit") && ["Start", "Other"].iter().any(|name| it.contains(name)))
    );
    world.validate().unwrap();
}

#[test]
fn a_timer_limit_names_the_effect_that_keeps_coming_due() {
    let (mut world, names, victim) =
        bounded("effects.Start = { duration = 0.000001, on_expire = ['Start'] }");
    world.apply(names.effect("Start"), victim).unwrap();
    let error = world.advance_until(1, 500).unwrap_err();
    assert!(error.to_string().contains("Start"), "{error}");
    assert_eq!((error.kind(), world.timers_fired()), (ErrorKind::Capacity, 500));
    world.validate().unwrap();
}

#[test]
#[cfg(feature = "save")]
fn a_loaded_world_runs_out_at_the_same_place() {
    let (mut world, names, victim) = bounded(SPREAD);
    world.apply(names.effect("Start"), victim).unwrap();
    world.advance(5).unwrap();
    let (mut twin, ..) = bounded(SPREAD);
    twin.load(&world.save(), modstack::Misfits::Refuse).unwrap();
    for world in [&mut world, &mut twin] {
        world.advance(20).unwrap();
        assert!(!faults(world).is_empty());
    }
    assert_eq!(twin.diff(&world), None);
}
