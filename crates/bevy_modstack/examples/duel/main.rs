//! A server and two clients, each a headless app, fight a duel over UDP on loopback as fast as they can.

mod transport;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_modstack::modstack_net::ClientId;
use bevy_modstack::prelude::*;
use bevy_modstack::{ModstackClientPlugin, ModstackServerPlugin};
use bevy_time::{TimePlugin, TimeUpdateStrategy};

use self::transport::Joined;

const FRAME: Duration = Duration::from_millis(20);

#[derive(Resource)]
struct Ids {
    slash: AbilityId,
    sword: ItemId,
    dead: TagId,
}

#[derive(Component, Clone, Default, PartialEq)]
#[require(Blows)]
struct Health(Num);

/// How many amounts it has taken.
#[derive(Component, Default)]
struct Blows(u32);

#[derive(Component)]
struct Player(ClientId);

/// All that the server and the clients share, which is all but their input and who may spawn.
fn game(rules: &Rules) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ModstackPlugin::from_rules(rules.clone())))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_content_ids(|rules| {
            Ok(Ids {
                slash: rules.ability("Slash")?,
                sword: rules.item("Iron_Sword")?,
                dead: rules.tag("State.Dead")?,
            })
        })
        .register_required_components::<Actor, Health>()
        .mirror_attribute("Health", |health: &mut Health, value| health.0 = value)
        .add_observer(|passed: On<AmountPassed>, mut blows: Query<&mut Blows>| {
            blows.get_mut(passed.entity).into_iter().for_each(|mut blows| blows.0 += 1);
        });
    app
}

fn welcome(joined: On<Joined>, mut commands: Commands) {
    commands.spawn((Actor::of("warrior"), Player(joined.0)));
}

fn seat(
    mut stats: StatsMut,
    ids: Res<Ids>,
    new: Query<(Entity, &Player), Added<Player>>,
    all: Query<(Entity, &Player)>,
) -> Result {
    for (fighter, player) in new {
        stats.roll_item(ids.sword, fighter)?;
        stats.set_controlled(player.0, fighter, true)?;
        for (other, opponent) in all {
            stats.set_relevant(player.0, other, true)?;
            stats.set_relevant(opponent.0, fighter, true)?;
        }
    }
    Ok(())
}

fn swing(mut stats: StatsMut, ids: Res<Ids>, actors: Query<Entity, With<Actor>>) -> Result {
    let Some(me) = stats.controlled().next() else { return Ok(()) };
    let foe = actors
        .iter()
        .find(|&actor| actor != me && stats.has_tag(actor, ids.dead).is_ok_and(|is_dead| !is_dead));
    let sheathed = stats.items(me)?.find(|item| item.position.is_none());
    if let Some(sword) = sheathed {
        stats.equip(sword.handle)?;
    } else if foe.is_some() && stats.ability_status(me, ids.slash, foe)?.refusal.is_none() {
        stats.use_ability(me, ids.slash, foe)?;
    }
    Ok(())
}

/// Each fighter's health and blows, as one app has them.
fn standings(app: &mut App) -> Vec<(Num, u32)> {
    let mut fighters = app.world_mut().query::<(&Health, &Blows)>();
    let mut standings: Vec<_> =
        fighters.iter(app.world()).map(|(health, blows)| (health.0, blows.0)).collect();
    standings.sort();
    standings
}

fn main() -> Result {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg"))?;
    let mut apps = [(); 3].map(|()| game(&rules));
    let [server, clients @ ..] = &mut apps;
    let login = transport::listen(server)?;
    server.add_plugins(ModstackServerPlugin::default()).add_observer(welcome).add_systems(Update, seat);
    for (id, client) in (1..).zip(clients) {
        transport::connect(client.add_plugins(ModstackClientPlugin).add_systems(Update, swing), &login, id)?;
    }
    for _ in 0..30_000 {
        apps.iter_mut().for_each(App::update);
        let [server, first, second] = apps.each_mut().map(standings);
        if let [(Num::ZERO, blows), (health, _)] = server[..]
            && blows > 0
            && server == first
            && server == second
        {
            println!(
                "a fighter fell after {blows} blows, and all three agree that the other has {health} health"
            );
            return Ok(());
        }
    }
    Err(format!("the duel did not end alike on all sides: {:?}", apps.each_mut().map(standings)).into())
}

#[test]
fn a_server_and_two_clients_fight_over_loopback() {
    main().unwrap();
}
