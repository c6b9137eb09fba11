//! What the fuzz targets share.

#[path = "../../crates/modstack/tests/battle/mod.rs"]
pub mod battle;

use battle::chaos::Chaos;
use modstack::{Command, Entity, Hit, Rules, World};

/// Content may have a period of 0.001, so time passes with a bound on the timers.
const TIMERS: u64 = 30;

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

/// Plays on any rules that need no natives.
pub fn try_out(rules: &Rules) {
    if let Ok(mut world) = World::new(rules) {
        play(&mut world, rules.fingerprint(), 60);
    }
}
