//! What the fuzz targets share.

#[path = "../../crates/modstack/tests/battle/mod.rs"]
pub mod battle;
pub mod bundle;
#[path = "../../crates/modstack/tests/saves/duel.rs"]
pub mod duel;
pub mod seeds;
pub mod stored;

use battle::chaos::Chaos;
use modstack::*;

/// Content may have a period of 0.001, so time passes with a bound on the timers.
const TIMERS: u64 = 30;
/// Enough for an effect that doubles to reach the pile limit.
const MOST_TIMERS: u32 = 50_000;

/// Runs seeded commands, then checks what holds in every world.
pub fn play(world: &mut World, seed: u64, commands: u32) {
    let mut chaos = Chaos::new(seed, 6);
    for _ in 0..commands {
        let command = match chaos.command(world) {
            Command::Advance { time } => {
                Command::AdvanceUntil { time: world.now() + time, timer_limit: TIMERS }
            }
            command => command,
        };
        match world.execute(&command) {
            Ok(outcome) => chaos.remember(outcome),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
        world.drain_events().for_each(drop);
    }
    inspect(world);
}

/// An explanation works its value out afresh, so it also finds a stale cache.
pub fn inspect(world: &World) {
    for entity in world.entities().take(4).chain([Entity::GLOBAL]) {
        for attribute in world.attributes_of(entity).unwrap().take(24) {
            let (value, explanation) = (world.value(entity, attribute), world.explain(entity, attribute));
            assert_eq!(value.unwrap(), explanation.unwrap().value, "{:?}", world.rules().name(attribute));
            world.value_for_hit(entity, attribute, &Hit::new().source(entity).target(entity)).unwrap();
        }
    }
}

/// Content is refused with a report that can be printed, or gives rules whose every tooltip can be.
pub fn read_out(content: &Content) -> Option<Rules> {
    fn describe<I: Id>(rules: &Rules) {
        for id in rules.ids::<I>().take(16) {
            let description = rules.describe(id).unwrap();
            rules.languages().for_each(|language| drop(description.text_in(language)));
        }
    }
    let checked = content.check().inspect_err(|error| assert!(!error.to_string().is_empty())).ok()?;
    let rules = checked.rules();
    checked.warnings().iter().for_each(|warning| drop(warning.to_string()));
    rules.ids().take(16).for_each(|effect| drop(rules.effect_tooltip(effect).unwrap().to_string()));
    rules.ids().take(16).for_each(|item| drop(rules.item_tooltip(item).unwrap().to_string()));
    describe::<AbilityId>(rules);
    describe::<AffixId>(rules);
    describe::<AttributeId>(rules);
    describe::<EffectId>(rules);
    describe::<ItemId>(rules);
    describe::<SetId>(rules);
    Some(rules.clone())
}

/// Plays on any rules that need no natives, under the default limits, which are what keeps a runaway within the
/// caps that `run` sets on time and memory.
pub fn try_out(rules: &Rules) {
    let Ok(mut world) = World::new(rules) else { return };
    play(&mut world, rules.fingerprint(), 60);
    apply_each_effect(&mut world);
    world.validate().unwrap();
    let mut reopened = World::new(rules).unwrap();
    reopened.load(&world.save(), Misfits::Refuse).expect("a world's own save must open");
    assert_eq!(reopened.diff(&world), None);
}

/// Seeded commands may miss an effect, and let too few timers fire for one to multiply.
fn apply_each_effect(world: &mut World) {
    let (rules, Ok(victim)) = (world.rules().clone(), world.spawn(Spawn::any())) else { return };
    for effect in rules.ids().take(16) {
        let application = Application::of(effect).source(victim);
        _ = world.apply(rules.ids().take(16).fold(application, |it, arg| it.arg(arg, 2)), victim);
    }
    let end = world.now() + Num::from_int(60);
    // Each timer may do as much as the limits allow, so the first fault ends the wait.
    for _ in 0..MOST_TIMERS {
        if world.drain_events().any(|it| matches!(it, Event::Fault(_))) || world.advance_until(end, 1).is_ok()
        {
            break;
        }
    }
}
