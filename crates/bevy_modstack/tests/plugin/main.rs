//! The plugin in headless apps.

mod loot;
mod online;
mod play;
mod reload;

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_modstack::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

#[derive(Component, Clone, Debug, Default, PartialEq)]
struct Health(Num);

#[derive(Resource)]
struct Seen<E>(Vec<E>);

/// Makes each frame one tick long.
fn add_clock(app: &mut App, tick: Duration) {
    app.add_plugins(TimePlugin)
        .insert_resource(Time::<Fixed>::from_duration(tick))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
}

fn record<E: Event + Clone>(app: &mut App) {
    app.insert_resource(Seen::<E>(Vec::new()))
        .add_observer(|event: On<E>, mut seen: ResMut<Seen<E>>| seen.0.push(event.event().clone()));
}

fn seen<E: Send + Sync + 'static>(app: &App) -> &[E] {
    &app.world().resource::<Seen<E>>().0
}

fn stats(app: &App) -> &Modstack {
    app.world().resource()
}

fn value(app: &App, entity: Entity, attribute: &str) -> Num {
    stats(app).value(entity, stats(app).rules().attribute(attribute).unwrap()).unwrap()
}

fn application(app: &App, effect: &str) -> Application {
    Application::of(stats(app).rules().effect(effect).unwrap())
}

fn command(app: &mut App, entity: Entity, queue: impl FnOnce(&mut EntityCommands<'_>)) {
    queue(&mut app.world_mut().commands().entity(entity));
    app.world_mut().flush();
}

fn apply(app: &mut App, effect: &str, target: Entity) {
    let application = application(app, effect);
    command(app, target, |target| _ = target.apply_effect(application));
}
