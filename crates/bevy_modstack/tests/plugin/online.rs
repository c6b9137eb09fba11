//! A server and a client whose packets the test carries.

use bevy_modstack::modstack_net::{ClientId, NetError, Order, Refusal, Request, Settings};
use bevy_modstack::*;

use super::*;

const CONTENT: &str = "
    tags = ['Cue.Hit', 'Hasted']
    slots.Hand = 1
    items.Axe.slot = 'Hand'
    attributes.Speed = { base = 100, replicate = 'all' }
    attributes.Mana = { pool = true, max = 50 }
    attributes.Health = { pool = true, max = 100, replicate = 'all' }
    attributes.Damage = { drains = ['Health'], cue = 'Cue.Hit', log = 'all' }
    effects.Haste = { duration = 2, replicate = 'all', grants = ['Hasted'], modifiers = [{ attribute = 'Speed', percent = 10 }] }
    effects.Hit.modifiers = [{ attribute = 'Damage', add = 30 }]
    abilities = { Sprint.self = ['Haste'], Strike = { cost = { Mana = 10 }, target = ['Hit'] } }
";
const CLIENT: ClientId = 7;

#[derive(Component)]
struct OutOfRange;

struct Pair {
    server: App,
    client: App,
    /// The hero and the foe, on the server.
    actors: [Entity; 2],
}

/// Reads a component and changes the engine's world, as a game's would.
fn decide(
    In((_, order)): In<(ClientId, Order)>,
    mut stats: StatsMut,
    far: Query<&OutOfRange>,
) -> Result<Order, u32> {
    if order.targets().filter_map(|it| stats.entity(it)).any(|it| far.contains(it)) {
        return Err(4);
    }
    if let Request::Game { entity, action, .. } = order.request() {
        let (actor, speed) = (stats.entity(entity).unwrap(), stats.rules().attribute("Speed").unwrap());
        stats.set_base(actor, speed, action).unwrap();
    }
    Ok(order)
}

impl Pair {
    fn new(settings: Settings) -> Pair {
        let [mut server, mut client] = [(); 2].map(|()| {
            let mut app = App::new();
            add_clock(&mut app, Duration::from_millis(20));
            app.add_plugins(ModstackPlugin::from_rules(Rules::parse(CONTENT).unwrap()))
                .register_required_components::<Actor, Health>()
                .mirror_attribute("Health", |health: &mut Health, value| health.0 = value);
            record::<Cue>(&mut app);
            record::<EffectApplied>(&mut app);
            record::<EffectEnded>(&mut app);
            record::<AmountPassed>(&mut app);
            record::<TagGained>(&mut app);
            record::<Refused>(&mut app);
            record::<ContentLoaded>(&mut app);
            app
        });
        server.add_plugins(ModstackServerPlugin::new(settings).decide(decide)).update();
        client.add_plugins(ModstackClientPlugin);
        let actors = [(); 2].map(|()| server.world_mut().spawn(Actor::any()).id());
        let mut stats = stats_mut(&mut server);
        stats.connect(CLIENT).unwrap();
        stats.set_controlled(CLIENT, actors[0], true).unwrap();
        stats.set_relevant(CLIENT, actors[1], true).unwrap();
        let mut pair = Pair { server, client, actors };
        pair.run();
        pair
    }

    fn run(&mut self) {
        for _ in 0..80 {
            self.client.update();
            let mut sent = self.client.world_mut().resource_mut::<Messages<ToServer>>();
            let packets = sent.drain().map(|ToServer(packet)| FromClient { client: CLIENT, packet });
            self.server.world_mut().write_message_batch(packets);
            self.server.update();
            let mut sent = self.server.world_mut().resource_mut::<Messages<ToClient>>();
            self.client.world_mut().write_message_batch(sent.drain().map(|it| FromServer(it.packet)));
        }
    }

    /// The hero and the foe, on the client.
    fn copies(&self) -> [Entity; 2] {
        self.actors.map(|it| stats(&self.client).entity(stats(&self.server).handle(it).unwrap()).unwrap())
    }

    fn use_ability(&mut self, name: &str, target: Option<Entity>) {
        let (ability, [hero, _]) = (stats(&self.client).rules().ability(name).unwrap(), self.copies());
        command(&mut self.client, hero, |hero| _ = hero.use_ability(ability, target));
    }
}

fn stats_mut(app: &mut App) -> Mut<'_, Modstack> {
    app.world_mut().resource_mut()
}

fn replace_content(app: &mut App, content: &str) {
    ReplaceRules(Rules::parse(content).unwrap()).apply(app.world_mut());
}

#[test]
fn reads_mirrors_and_events_are_alike_on_both_sides() {
    let mut pair = Pair::new(Settings::default());
    let copies = pair.copies();
    pair.use_ability("Sprint", None);
    pair.use_ability("Strike", Some(copies[1]));
    assert_eq!(value(&pair.client, copies[0], "Speed"), num!(110));
    pair.run();
    for (app, [hero, foe]) in [(&pair.server, pair.actors), (&pair.client, copies)] {
        assert_eq!((value(app, hero, "Mana"), app.world().get(foe)), (num!(40), Some(&Health(num!(70)))));
        assert_eq!(stats(app).effects(hero).unwrap().count(), 1);
        #[cfg(feature = "fluent")]
        {
            let strike =
                stats(app).describe(stats(app).rules().ability("Strike").unwrap(), Some(hero), Some(foe));
            assert!(strike.unwrap().to_string().contains("30 Damage"));
        }
        let [passed] = seen::<AmountPassed>(app) else { panic!("there is not one amount") };
        assert_eq!((passed.entity, passed.source, passed.moved), (foe, Some(hero), num!(30)));
        assert!(matches!(seen::<Cue>(app), [cue] if (cue.entity, cue.amount) == (foe, num!(30))));
        assert!(matches!(seen::<TagGained>(app), [gained] if gained.entity == hero));
    }
}

#[test]
fn a_client_neither_reads_secrets_nor_changes_the_world() {
    let mut pair = Pair::new(Settings::default());
    let ([hero, foe], mut stats) = (pair.copies(), stats_mut(&mut pair.client));
    let mana = stats.rules().attribute("Mana").unwrap();
    assert!(matches!(stats.value(foe, mana), Err(StatsError::NotTold)));
    assert!(matches!(stats.set_base(hero, mana, 1), Err(StatsError::OnlyOnServer)));
    pair.client.world_mut().spawn(Actor::any());
    pair.run();
    assert!(matches!(seen(&pair.client), [Refused { error: StatsError::OnlyOnServer, .. }]));
}

#[test]
fn the_games_system_vetoes_and_carries_out_orders() {
    let mut pair = Pair::new(Settings::default());
    let [hero, foe] = pair.copies();
    pair.server.world_mut().entity_mut(pair.actors[1]).insert(OutOfRange);
    pair.use_ability("Strike", Some(foe));
    let entity = stats(&pair.client).handle(hero).unwrap();
    stats_mut(&mut pair.client)
        .request(Request::Game { entity, action: 33, target: None, item: None })
        .unwrap();
    pair.run();
    let refusals = seen::<Refused>(&pair.client);
    assert!(
        matches!(refusals, [Refused { entity, error: StatsError::Request(Refusal::Vetoed(4)), .. }] if *entity == hero)
    );
    assert_eq!(["Mana", "Speed"].map(|it| value(&pair.client, hero, it)), [num!(50), num!(33)]);
}

#[test]
fn an_actor_is_despawned_on_the_client_after_the_blow_that_felled_it() {
    let mut pair = Pair::new(Settings::default());
    let [_, foe] = pair.copies();
    apply(&mut pair.server, "Hit", pair.actors[1]);
    // Both reach the client in one frame.
    pair.server.update();
    pair.server.world_mut().despawn(pair.actors[1]);
    pair.run();
    assert!(matches!(seen::<AmountPassed>(&pair.client), [passed] if passed.entity == foe));
    assert!(pair.client.world().get_entity(foe).is_err());
}

#[test]
fn a_client_follows_a_patch_with_the_same_actors_and_new_ids() {
    let mut pair = Pair::new(Settings::default().patch_clients(true));
    let (copies, patched) = (pair.copies(), format!("{CONTENT}\nattributes.Agility = 4"));
    pair.client.add_observer(|needed: On<RulesNeeded>, mut commands: Commands| {
        let text = str::from_utf8(needed.content.as_ref().unwrap()).unwrap();
        commands.queue(ReplaceRules(Rules::parse(text).unwrap()));
    });
    replace_content(&mut pair.server, &patched);
    let rules = stats(&pair.server).rules().clone();
    stats_mut(&mut pair.server).authority_mut().unwrap().offer_content(&rules, patched).unwrap();
    apply(&mut pair.server, "Hit", pair.actors[1]);
    pair.run();
    assert_eq!((pair.copies(), value(&pair.client, copies[0], "Agility")), (copies, num!(4)));
    assert_eq!(pair.client.world().get(copies[1]), Some(&Health(num!(70))));
    assert!(matches!(seen(&pair.client), [_, ContentLoaded { is_reload: true, ids_changed: true, .. }]));
}

#[test]
fn a_client_that_is_refused_for_its_content_reconnects_with_the_new() {
    let mut pair = Pair::new(Settings::default());
    let (old, patched) = (pair.copies(), format!("{CONTENT}\nattributes.Agility = 4"));
    record::<ConnectionFailed>(&mut pair.client);
    replace_content(&mut pair.server, &patched);
    pair.run();
    assert!(matches!(seen(&pair.client), [ConnectionFailed { error: NetError::Rules { .. }, .. }]));
    replace_content(&mut pair.client, &patched);
    stats_mut(&mut pair.client).reconnect().unwrap();
    stats_mut(&mut pair.server).connect(CLIENT).unwrap();
    pair.run();
    assert!(old.iter().all(|&it| pair.client.world().get_entity(it).is_err()));
    assert_eq!(pair.client.world().get(pair.copies()[1]), Some(&Health(num!(100))));
}

#[test]
fn lasting_effects_begin_and_end_once_on_both_sides() {
    let mut pair = Pair::new(Settings::default());
    let (copies, haste) = (pair.copies(), stats(&pair.client).rules().effect("Haste").unwrap());
    pair.use_ability("Sprint", None);
    apply(&mut pair.server, "Haste", pair.actors[1]);
    pair.run();
    stats_mut(&mut pair.server).dispel(pair.actors[1], haste).unwrap();
    pair.run();
    for (app, [hero, foe]) in [(&pair.server, pair.actors), (&pair.client, copies)] {
        let ended =
            seen::<EffectEnded>(app).iter().map(|it| (it.entity, it.reason == modstack::EndReason::Expired));
        assert_eq!(
            (seen::<EffectApplied>(app).len(), ended.collect()),
            (2, vec![(foe, false), (hero, true)])
        );
    }
}

#[test]
fn a_clients_swap_of_gear_is_predicted_and_reaches_the_server() {
    let mut pair = Pair::new(Settings::default());
    let (hero, axe) = (pair.actors[0], stats(&pair.server).rules().item("Axe").unwrap());
    let axes = [(); 2].map(|()| stats_mut(&mut pair.server).roll_item(axe, hero).unwrap());
    pair.run();
    assert_eq!(axes.map(|it| stats_mut(&mut pair.client).equip(it).unwrap()), [None, Some(axes[0])]);
    assert!(matches!(stats_mut(&mut pair.client).upgrade_item(axes[0], 9), Err(StatsError::OnlyOnServer)));
    pair.run();
    let worn = stats(&pair.server).items(hero).unwrap().find(|it| it.position.is_some());
    assert_eq!(worn.map(|it| it.handle), Some(axes[1]));
}
