//! bevy_alchemy, with two schedules run: its timers, and a system that deals the damage.

use std::time::Duration;

use bevy::prelude::{App, Component, PostUpdate, PreUpdate, Query, Time};
use bevy_alchemy::{AlchemyPlugin, Delay, EffectTimer, Effecting};

use crate::job::{self, ENTITIES, FRAMES};
use crate::measure::Runner;

#[derive(Component)]
struct Health(i32);

#[derive(Component)]
struct Poison(i32);

fn deal_damage(effects: Query<(&Effecting, &Delay, &Poison)>, mut targets: Query<&mut Health>) {
    effects.iter().for_each(|(target, delay, poison)| {
        if delay.timer.is_finished() {
            let mut health = targets.get_mut(target.0).unwrap();
            health.0 = (health.0 - poison.0).max(0);
        }
    });
}

fn start_of(frame: usize) -> Duration {
    Duration::from_secs(frame as u64) / FRAMES as u32
}

pub fn tick() -> Runner {
    let mut app = App::new();
    app.add_plugins(AlchemyPlugin).init_resource::<Time>().add_systems(PostUpdate, deal_damage);
    let mut world = std::mem::take(app.world_mut());
    for index in 0..ENTITIES {
        let target = world.spawn(Health(job::LASTING_HEALTH)).id();
        let mut delay = Delay::from_seconds(1.0);
        delay.timer.set_elapsed(start_of(index % FRAMES));
        world.spawn((Effecting(target), delay, Poison(1)));
    }
    let mut frame = 0;
    Runner::metered(FRAMES, move |seconds, meter| {
        meter.time(|| {
            for _ in 0..seconds * FRAMES {
                frame += 1;
                world.resource_mut::<Time>().advance_to(start_of(frame));
                world.run_schedule(PreUpdate);
                world.run_schedule(PostUpdate);
            }
        });
        let left = job::LASTING_HEALTH - (frame / FRAMES) as i32;
        assert!(world.query::<&Health>().iter(&world).all(|health| health.0 == left));
    })
}
