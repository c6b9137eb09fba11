//! A knight and a witch fight an ogre by the rules of `games/arpg`, with no window, until one side is dead.
//!
//! Run it with `cargo run -p bevy_modstack --example arena`. With `--features studio -- PORT` added, it is fought in real
//! time, again and again, and the studio shows it at `http://127.0.0.1:PORT/`.

use std::process::ExitCode;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_app::{ScheduleRunnerPlugin, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_modstack::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

#[derive(Resource)]
struct Ids {
    slash: AbilityId,
    fireball: AbilityId,
    sword: ItemId,
    dead: TagId,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
enum Side {
    Heroes,
    Monsters,
}

#[derive(Component, Clone, Default, PartialEq)]
struct Health(f32);

fn main() -> ExitCode {
    #[cfg(feature = "studio")]
    if let Some(port) = std::env::args().nth(1) {
        return watch(&port);
    }
    if play().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn play() -> AppExit {
    arena()
        .add_plugins(ScheduleRunnerPlugin::default())
        // Each frame counts as a tick, so the fight need not take its real time.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64))
        .add_observer(bury)
        .add_systems(Update, (show_health, judge).chain())
        .run()
}

#[cfg(feature = "studio")]
fn watch(port: &str) -> ExitCode {
    use bevy_modstack::{StudioAddress, StudioPlugin};

    let mut app = arena();
    app.add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60)).add_observer(revive);
    if let Ok(port) = port.parse() {
        app.add_plugins(StudioPlugin::new(port).allow_commands(true));
    }
    let Some(address) = app.world().get_resource::<StudioAddress>() else {
        eprintln!("`{port}` is not a port that is free");
        return ExitCode::FAILURE;
    };
    println!("The studio is at http://{}/", address.0);
    if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(feature = "studio")]
fn revive(gained: On<TagGained>, ids: Res<Ids>, mut stats: StatsMut) -> Result {
    if gained.tag == ids.dead {
        let (fallen, rules) = (stats.handle(gained.entity)?, stats.rules().clone());
        stats.world_mut().dispel(fallen, rules.effect("Dead")?)?;
        stats.world_mut().set_base(fallen, rules.attribute("Health")?, Num::MAX)?;
    }
    Ok(())
}

fn arena() -> App {
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games");
    let mut app = App::new();
    // A game with a window has these among its `DefaultPlugins`.
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .add_plugins(AssetPlugin { file_path: games.to_owned(), ..Default::default() })
        .add_plugins(ModstackPlugin::new("arpg").world(|world| world.seed(7)))
        .add_content_ids(|rules| {
            Ok(Ids {
                slash: rules.ability("Slash")?,
                fireball: rules.ability("Fireball")?,
                sword: rules.item("Iron_Sword")?,
                dead: rules.tag("State.Dead")?,
            })
        })
        .mirror_attribute("Health", |health: &mut Health, value| health.0 = value.to_f32())
        .add_cue_handler("Cue", narrate)
        .add_observer(enter)
        .add_observer(give_up)
        .add_systems(FixedUpdate, attack.run_if(content_is_loaded).before(ModstackSystems::Advance));
    app
}

fn enter(loaded: On<ContentLoaded>, ids: Res<Ids>, mut commands: Commands) {
    if loaded.is_reload {
        return;
    }
    let sword = ids.sword;
    commands.spawn((Name::new("Witch"), Side::Heroes, Health::default(), Actor::of("mage")));
    commands.spawn((Name::new("Ogre"), Side::Monsters, Health::default(), Actor::of("ogre")));
    commands
        .spawn((Name::new("Knight"), Side::Heroes, Health::default(), Actor::of("warrior").base("Level", 3)))
        .with_stats(move |stats, knight| {
            let sword = stats.roll_item(sword, knight)?;
            stats.equip(sword)
        });
}

/// Only reads, so it could run beside other systems; its changes go through commands.
fn attack(stats: Stats, ids: Res<Ids>, fighters: Query<(Entity, &Side)>, mut commands: Commands) -> Result {
    for (fighter, side) in &fighters {
        let Some((foe, _)) = fighters.iter().find(|(_, other)| *other != side) else { continue };
        for ability in [ids.fireball, ids.slash] {
            if stats.ability_status(fighter, ability, Some(foe))?.refusal.is_none() {
                commands.entity(fighter).use_ability(ability, Some(foe));
            }
        }
    }
    Ok(())
}

fn narrate(In(cue): In<Cue>, stats: Stats, names: Query<&Name>) -> Result {
    if let (CuePhase::Fired, Ok(name)) = (cue.phase, names.get(cue.entity)) {
        let amount =
            if cue.amount == Num::ZERO { String::new() } else { format!(" {:.1}", cue.amount.to_f32()) };
        println!("{:5.2}  {name}: {}{amount}", stats.world().now().to_f32(), stats.rules().name(cue.cue)?);
    }
    Ok(())
}

fn show_health(changed: Query<(&Name, &Health), Changed<Health>>) {
    for (name, health) in &changed {
        println!("       {name} has {:.0} health", health.0);
    }
}

fn bury(gained: On<TagGained>, ids: Res<Ids>, names: Query<&Name>, mut commands: Commands) -> Result {
    if gained.tag == ids.dead {
        println!("       {} falls", names.get(gained.entity)?);
        commands.entity(gained.entity).despawn();
    }
    Ok(())
}

fn judge(stats: Stats, fighters: Query<&Side>, mut exit: MessageWriter<AppExit>) {
    let standing = fighters.iter().next();
    if fighters.iter().all(|side| Some(side) == standing) {
        println!("{}", standing.map_or("Nobody is left".to_owned(), |side| format!("{side:?} win")));
        exit.write(AppExit::Success);
    } else if stats.world().now() > num!(600) {
        eprintln!("nobody has won after ten minutes");
        exit.write(AppExit::error());
    }
}

fn give_up(rejected: On<ContentRejected>, mut exit: MessageWriter<AppExit>) {
    eprintln!("{}", rejected.message);
    exit.write(AppExit::error());
}

#[test]
fn the_fight_ends_by_itself() {
    assert_eq!(play(), AppExit::Success);
}
