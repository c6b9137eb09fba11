//! Clients come to see what the server has, whatever the network does, and at little cost.

use modstack::{Modifier, Origin, Snapshot, num};

use super::support::brawl::Brawl;
use super::support::compare::compare;
use super::*;

const RULES: &str = r#"
tags = ["Building", "Coastal", "Cue.Burning", "Cue.Pop"]
relations = { realm = {} }
groups = { Slow = { weights = [1, 0.5] } }

[attributes]
Wealth = { base = 10, replicate = "all" }
Treasury = { base = "sum(realm, Wealth)", replicate = "all" }
Share = { base = "realm.Treasury + global.Wealth", replicate = "all" }
Speed = { base = 100, replicate = "all" }
Damage = { meta = true }

[effects]
Port = { duration = "infinite", modifiers = [{ attribute = "Speed", add = 5, when = "heir.has(Coastal)" }] }
Tithe = { duration = "infinite", modifiers = [{ attribute = "Speed", add = "source.Wealth" }] }
Mud = { duration = 90, while = "source.Wealth < 15", modifiers = [{ attribute = "Speed", percent = -20, group = "Slow" }] }
Fixed = { duration = "infinite", modifiers = [{ attribute = "Speed", override = 1 }] }
Burning = { duration = 90, stacking = { duration = "independent" }, cues = ["Cue.Burning"], absorbs = { attribute = "Damage", amount = 9 } }
Pop = { cues = ["Cue.Pop"] }
"#;

#[test]
fn a_brawl_in_a_storm_with_a_patch_ends_with_equal_views_and_replays() {
    let mut brawl =
        Brawl::new(6, Weather { loss: 0.3, latency: Duration::from_millis(250), ..storm() }, 5).unwrap();
    (0..1500).for_each(|_| brawl.play().unwrap());
    brawl.patch().unwrap();
    (0..1500).for_each(|_| brawl.play().unwrap());
    brawl.settle().unwrap();
    assert!(brawl.tallies.iter().all(|it| it.confirmed > 20 && it.hits_logged > 20), "{:?}", brawl.tallies);
    assert!(brawl.casts > 0 && brawl.pickups > 0, "{} casts, {} pickups", brawl.casts, brawl.pickups);
    assert!(brawl.replay().unwrap().0 > 3000);
}

#[test]
fn values_that_move_because_of_other_entities_are_sent() {
    let mut game = Game::new(RULES, delay(40));
    let (hero, foe, realm) = (game.hero, game.foe, game.rules.relation("realm").unwrap());
    let [country, province, stranger] = [(); 3].map(|()| game.session.world.spawn(Spawn::any()).unwrap());
    let (speed, building) = (game.rules.attribute("Speed").unwrap(), game.rules.tag("Building").unwrap());
    let slow = Modifier::percent(speed, -10)
        .group(game.rules.group("Slow").unwrap())
        .origin(Origin::new(building, 7));
    let steps: [&dyn Fn(&mut Game); 15] = [
        &|game| {
            [hero, foe, province]
                .into_iter()
                .for_each(|it| game.session.world.link(it, realm, country).unwrap())
        },
        &|game| game.set(province, "Wealth", 70),
        &|game| game.set(Entity::GLOBAL, "Wealth", 3),
        &|game| game.apply("Port", country, country),
        &|game| game.session.world.add_tag(hero, game.rules.tag("Coastal").unwrap(), 2).unwrap(),
        &|game| [hero, country].into_iter().for_each(|target| game.apply("Tithe", stranger, target)),
        &|game| game.apply("Mud", stranger, hero),
        &|game| _ = game.session.world.add_modifier(Entity::GLOBAL, slow).unwrap(),
        &|game| game.set(stranger, "Wealth", 20),
        &|game| game.session.world.despawn(province).unwrap(),
        &|game| game.session.world.despawn(stranger).unwrap(),
        &|game| game.apply("Fixed", hero, hero),
        &|game| {
            _ = game
                .session
                .world
                .add_modifier(hero, Modifier::new(speed, modstack::Op::Override, 2))
                .unwrap()
        },
        &|game| game.session.world.unlink(foe, realm).unwrap(),
        &|game| game.session.world.despawn(country).unwrap(),
    ];
    for step in steps {
        step(&mut game);
        game.assert_in_step();
    }
}

#[test]
fn a_late_client_and_a_returning_one_get_everything() {
    let mut game = Game::new(RULES, storm());
    let (hero, foe) = (game.hero, game.foe);
    for _ in 0..3 {
        [hero, foe].into_iter().for_each(|target| game.apply("Burning", foe, target));
        game.session.run(1);
    }
    let late = game.session.join(foe, storm());
    // Packets of the old connection are still on their way.
    game.set(foe, "Wealth", 1);
    game.session.tick();
    game.session.authority.connect(0);
    *game.replica() = Replica::new(&game.rules);
    game.session.run(3);
    game.assert_in_step();
    compare(&game.session.world, &game.session.clients[late].replica, &[foe], &[]).unwrap();
    assert_eq!(game.replica().showing(foe).count(), 1);
}

#[test]
fn entities_leave_and_enter() {
    use ReplicaEvent::*;
    let mut game = Game::new(RULES, storm());
    let foe = game.foe;
    game.apply("Burning", foe, foe);
    game.assert_in_step();
    game.events();
    game.session.show(0, foe, false);
    game.apply("Pop", foe, foe);
    game.set(foe, "Wealth", 99);
    game.session.run(2);
    assert!(matches!(game.events()[..], [CueHidden { .. }, Left { entity, .. }] if entity == foe));
    assert_eq!(game.shown(foe, "Wealth"), None);

    game.session.show(0, foe, true);
    game.assert_in_step();
    assert!(matches!(game.events()[..], [Entered { entity, .. }, CueShown { .. }] if entity == foe));

    game.apply("Pop", foe, foe);
    game.session.authority.drain_events(&mut game.session.world).for_each(drop);
    game.session.world.despawn(foe).unwrap();
    game.foe = game.session.world.spawn(Spawn::any()).unwrap();
    assert_eq!(game.foe.index(), foe.index());
    game.session.show(0, game.foe, true);
    game.session.show(0, foe, false);
    game.assert_in_step();
    assert!(matches!(game.events()[..], [CueFired { .. }, CueHidden { .. }, Left { .. }, Entered { .. }]));
}

#[test]
fn control_can_pass_from_one_entity_to_another() {
    let mut game = Game::new(RULES, delay(40));
    game.session.show(0, game.hero, true);
    game.session.control(0, game.hero, false);
    game.session.control(0, game.foe, true);
    (game.hero, game.foe) = (game.foe, game.hero);
    game.assert_in_step();
    assert_eq!(game.events(), []);
}

#[test]
fn clients_follow_a_server_that_goes_back() {
    for is_from_bytes in [false, true] {
        let mut game = Game::new(RULES, delay(40));
        let (mut snapshot, save) = (Snapshot::default(), game.session.world.save());
        game.session.world.snapshot(&mut snapshot);
        let newcomer = game.session.world.spawn(Spawn::any()).unwrap();
        game.session.show(0, newcomer, true);
        game.set(game.hero, "Wealth", 5);
        game.session.run(5);
        match is_from_bytes {
            true => _ = game.session.world.load(&save, modstack::Misfits::Refuse).unwrap(),
            false => game.session.world.restore(&snapshot).unwrap(),
        }
        game.assert_in_step();
        assert!(game.replica().now() - game.session.world.now() < num!(0.5));
    }
}

#[test]
fn after_another_games_save_nobody_keeps_an_entity_by_its_handle() {
    let mut game = Game::new(RULES, delay(40));
    let mut other = modstack::World::new(&game.rules).unwrap();
    let stranger = other.spawn(Spawn::any()).unwrap();
    assert_eq!(stranger, game.hero);
    game.session.world.load(&other.save(), modstack::Misfits::Refuse).unwrap();
    game.session.authority.revoke_all();
    game.session.run(2);
    assert_eq!(game.replica().entities().count(), 0);
    game.session.control(0, stranger, true);
    game.session.run(2);
    compare(&game.session.world, &game.session.clients[0].replica, &[stranger], &[]).unwrap();
}

#[test]
fn an_idle_world_sends_nothing() {
    let mut game = Game::new(RULES, delay(150));
    game.apply("Burning", game.foe, game.hero);
    game.session.run(2);
    let bytes = |game: &Game| (game.session.clients[0].down.bytes, game.session.clients[0].up.bytes);
    let before = bytes(&game);
    game.session.run(60);
    assert_eq!(bytes(&game).0, before.0);
    assert!(bytes(&game).1 - before.1 <= 60 * 12);
}

#[test]
fn fifty_changes_among_a_thousand_entities_fit_600_bytes() {
    let mut game = Game::new(RULES, delay(0));
    let crowd: Vec<_> = (0..1000).map(|_| game.session.world.spawn(Spawn::any()).unwrap()).collect();
    crowd.iter().for_each(|&entity| game.session.show(0, entity, true));
    game.session.run(2);
    let before = game.session.clients[0].down.bytes;
    crowd.iter().step_by(20).for_each(|&entity| game.set(entity, "Speed", num!(98765432.123456)));
    game.session.run(2);
    let bytes = game.session.clients[0].down.bytes - before;
    assert!(bytes <= 600, "{bytes}");
    compare(
        &game.session.world,
        &game.session.clients[0].replica,
        &[game.hero],
        &[&crowd[..], &[game.foe]].concat(),
    )
    .unwrap();
}
