//! A client that asks too much, or whose packets are wrong, harms nobody.

use modstack::{ErrorKind, num};
use modstack_net::{Authority, MAX_PACKET, NetError, PROTOCOL_VERSION};

use super::support::arpg;
use super::support::session::TICK;
use super::*;

const RULES: &str = r#"
slots = { Hand = 1 }
items.Sword = { slot = "Hand", stats = [{ attribute = "Uses", add = 100 }] }
titles.Bold = { stats = [{ attribute = "Uses", add = 1000 }] }
attributes = { Uses = { base = 0, replicate = "all" } }
effects.Count = { modifiers = [{ attribute = "Uses", add = 1 }] }
abilities.Count = { self = ["Count"] }
"#;

fn packets_of(replica: &mut Replica) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    replica.send(TICK, |packet| packets.push(packet));
    packets
}

#[test]
fn a_world_must_track_changes() {
    let world = World::new(&Rules::parse(RULES).unwrap()).unwrap();
    assert!(Authority::new(&world, Settings::default()).unwrap_err().to_string().contains("track_changes"));
}

#[test]
fn the_server_checks_what_a_client_believed() {
    let mut game = Game::new(RULES, delay(150));
    let (entity, foe, title) = (game.hero, game.foe, game.rules.title("Bold").unwrap());
    let mut before = Default::default();
    game.session.world.snapshot(&mut before);
    let item = game.session.world.roll_item(game.rules.item("Sword").unwrap(), entity).unwrap();
    game.session.world.unlock_title(entity, title).unwrap();
    game.session.run(1);

    game.replica().request(Request::Equip { entity, item, position: None }).unwrap();
    game.session.world.hand_item(item, foe).unwrap();
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::NotOwned)]);
    game.replica().request(Request::ChooseTitle { entity, title: Some(title) }).unwrap();
    game.session.world.restore(&before).unwrap();
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::NotOwned)]);
    game.cast("Count", Some(foe)).unwrap();
    game.session.show(0, foe, false);
    assert_eq!(game.refusals(), [Refusal::UnknownTarget]);
    game.cast("Count", None).unwrap();
    game.session.control(0, entity, false);
    assert_eq!(game.refusals(), [Refusal::NotControlled]);
    assert_eq!([entity, foe].map(|it| game.real(it, "Uses")), [num!(0); 2]);
}

#[test]
fn requests_past_the_rate_limit_are_refused() {
    let mut game = Game::of(world_of(RULES), delay(40), Settings::default().rate_limit(2, 5));
    (0..8).for_each(|_| _ = game.cast("Count", None).unwrap());
    assert_eq!(game.refusals(), [Refusal::RateLimited; 3]);
    (0..8).for_each(|_| _ = game.cast("Count", None).unwrap());
    assert_eq!(game.refusals(), [Refusal::RateLimited; 4]);
    assert_eq!(game.shown(game.hero, "Uses"), Some(num!(9)));
    assert_eq!((0..100).filter(|_| game.cast("Count", None).is_ok()).count(), 64);
}

#[test]
fn other_rules_are_refused_with_a_message() {
    let mut game = Game::new(RULES, storm());
    let other = Rules::parse(&RULES.replace("1000", "1001")).unwrap();
    game.session.authority.connect(0);
    *game.replica() = Replica::new(&other);
    game.session.run(2);
    let failure = game.replica().failure().unwrap();
    assert_eq!(failure, NetError::Rules { server: game.rules.fingerprint(), client: other.fingerprint() });
    assert!(failure.to_string().contains("load the same content"));
    assert_eq!(game.replica().entities().count(), 0);
}

#[test]
fn a_reload_on_the_server_refuses_the_clients_that_it_has() {
    let mut game = Game::new(RULES, delay(40));
    let other = Rules::parse(&RULES.replace("1000", "1001")).unwrap();
    game.session.world.reload(&other, modstack::Misfits::Refuse).unwrap();
    game.session.run(2);
    assert!(matches!(game.replica().failure(), Some(NetError::Rules { .. })));
    game.session.authority.connect(0);
    *game.replica() = Replica::new(&other);
    game.assert_in_step();
}

#[test]
fn another_version_is_refused_with_a_message() {
    let mut game = Game::new(RULES, delay(0));
    let mut replica = Replica::new(&game.rules);
    let mut hello = packets_of(&mut replica).remove(0);
    assert_eq!((PROTOCOL_VERSION, &hello[..2]), (2, &[0, 2][..]));
    hello[1] = 1;
    let Session { authority, world, .. } = &mut game.session;
    authority.connect(0);
    assert_eq!(authority.receive(0, &hello), Err(NetError::Version { server: 2, client: 1 }));

    let mut refusal = Vec::new();
    authority.send(world, TICK, |_, packet| refusal = packet).unwrap();
    assert_eq!(refusal[..2], [0, 2]);
    refusal[1] = 3;
    let error = replica.receive(&refusal).unwrap_err();
    assert_eq!(error.to_string(), "the server speaks protocol version 3 and the client 2; update the older");
}

/// If these bytes change, so must `PROTOCOL_VERSION`.
#[test]
fn the_wire_format_is_that_of_version_2() {
    let mut game = Game::new(RULES, delay(0));
    let client = &mut game.session.clients[0];
    (client.up.tap, client.down.tap) = (Some(Vec::new()), Some(Vec::new()));
    game.cast("Count", None).unwrap();
    game.assert_in_step();
    let client = &mut game.session.clients[0];
    let [up, down] = [&mut client.up, &mut client.down].map(|link| link.tap.take().unwrap());
    let update = down.iter().max_by_key(|packet| packet.len()).unwrap();
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    assert_eq!(
        [hex(&up[0]), hex(update)],
        [
            "010100809bee02010001000111a0a8f4020301020087c9bee00700000000",
            "020101000101011200c0c4f502000100010101060080897a0000"
        ]
    );
}

#[test]
fn replayed_packets_do_nothing() {
    let mut game = Game::new(RULES, delay(40));
    game.session.authority.connect(0);
    *game.replica() = Replica::new(&game.rules);
    game.session.clients[0].up.tap = Some(Vec::new());
    game.session.run(1);
    game.cast("Count", None).unwrap();
    game.session.run(1);
    let recorded = game.session.clients[0].up.tap.take().unwrap();
    for reconnects in [false, true] {
        if reconnects {
            game.session.authority.connect(0);
            *game.replica() = Replica::new(&game.rules);
        }
        recorded.iter().for_each(|packet| game.session.authority.receive(0, packet).unwrap());
        game.assert_in_step();
        assert_eq!(game.real(game.hero, "Uses"), num!(1));
    }
}

#[test]
fn each_sort_of_bad_packet_is_named() {
    let mut game = Game::new(RULES, delay(40));
    let authority = &mut game.session.authority;
    assert_eq!(authority.receive(5, &[0]), Err(NetError::UnknownClient));
    assert_eq!(authority.receive(0, &[]), Err(NetError::Malformed));
    assert_eq!(authority.receive(0, &[1; MAX_PACKET + 1]), Err(NetError::Oversized));
    assert_eq!((0..300).map(|_| authority.receive(0, &[9])).last(), Some(Err(NetError::Flooding)));
    assert_eq!(game.replica().receive(&[9]), Err(NetError::Malformed));
    game.cast("Count", None).unwrap();
    assert_eq!(game.refusals(), []);
}

fn damage(packet: &mut Vec<u8>, dice: &mut fastrand::Rng) {
    let place = dice.usize(..packet.len());
    match dice.u32(..8) {
        0 => packet.truncate(place),
        1 => _ = packet.splice(place..place, [0xff; 8]),
        2..5 => packet[place] = dice.u8(..),
        _ => packet[place] ^= 1 << dice.u32(..3),
    }
}

/// All that an authority holds is in its debug text, so that grows if its memory does.
fn size(authority: &Authority) -> usize {
    format!("{authority:?}").len()
}

#[test]
fn a_flood_of_damaged_packets_from_a_deaf_client_harms_nobody_and_takes_bounded_memory() {
    let mut game = Game::new(RULES, delay(40));
    let (rogue, mut dice) = (game.session.join(game.foe, delay(0)), fastrand::Rng::with_seed(1));
    game.session.show(rogue, game.hero, true);
    game.session.run(1);
    game.session.clients[rogue].down.weather.loss = 1.0;
    let request =
        Request::UseAbility { entity: game.foe, ability: game.rules.ability("Count").unwrap(), target: None };
    let (mut sizes, mut seen) = (Vec::new(), Vec::new());
    for tick in 0..900 {
        let replica = &mut game.session.clients[rogue].replica;
        _ = replica.request(request);
        seen.extend(packets_of(replica).into_iter().filter(|_| tick < 20));
        for _ in 0..100 {
            let mut packet = seen[dice.usize(..seen.len())].clone();
            damage(&mut packet, &mut dice);
            _ = game.session.authority.receive(rogue as u64, &packet);
        }
        if tick % 5 == 0 {
            game.cast("Count", None).unwrap();
        }
        game.session.tick();
        sizes.extend((tick == 599 || tick == 899).then(|| size(&game.session.authority)));
    }
    assert_eq!(game.refusals(), []);
    assert_eq!(game.real(game.hero, "Uses"), num!(180));
    game.assert_in_step();
    assert!(sizes[1] < sizes[0] * 5 / 4 && sizes[1] < 100_000, "{sizes:?}");
}

#[test]
fn damaged_updates_never_panic_a_client() {
    let (rules, mut dice) = (arpg::rules().unwrap(), fastrand::Rng::with_seed(2));
    let mut world = World::builder(&rules).track_changes(true).build().unwrap();
    let hero = arpg::spawn_fighter(&mut world, &mut dice).unwrap();
    let foe = arpg::spawn_fighter(&mut world, &mut dice).unwrap();
    let items: Vec<_> = world.items(hero).unwrap().chain(world.items(foe).unwrap().take(1)).collect();
    world.apply(Application::of(rules.effect("Poison").unwrap()).source(hero), foe).unwrap();
    items.iter().for_each(|item| _ = world.equip(item.handle));
    for effect in ["Poison", "Poison", "Emboldened", "DevotionAura"] {
        world.apply(Application::of(rules.effect(effect).unwrap()).source(hero), hero).unwrap();
    }
    let (mut authority, mut failures) = (Authority::new(&world, Settings::default()).unwrap(), 0);
    for _ in 0..300 {
        let mut replica = Replica::new(&rules);
        authority.connect(0);
        authority.set_controlled(&world, 0, hero, true).unwrap();
        authority.set_relevant(&world, 0, foe, true).unwrap();
        for is_update in [false, true] {
            packets_of(&mut replica).iter().for_each(|packet| authority.receive(0, packet).unwrap());
            let deliver = |_, mut packet| {
                if is_update {
                    damage(&mut packet, &mut dice);
                }
                _ = replica.receive(&packet);
            };
            authority.send(&world, TICK, deliver).unwrap();
        }
        for _ in 0..4 {
            arpg::rich_whim(&replica, &mut dice).into_iter().for_each(|order| _ = replica.submit(order));
            replica.advance(3);
        }
        rules.ids().for_each(|attribute| _ = replica.explain(hero, attribute));
        for entity in replica.entities() {
            replica.effects(entity).for_each(drop);
            replica.items(entity).for_each(|item| _ = replica.compare_item(hero, entity, item.handle));
        }
        failures += usize::from(replica.failure().is_some());
    }
    assert!((20..280).contains(&failures), "{failures}");
}
