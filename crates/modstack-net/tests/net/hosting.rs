//! An authority beside a game that drains events, reloads, loads and runs bad content.

use modstack::{ErrorKind, Misfits, Snapshot, num};

use super::*;

const RULES: &str = r#"
tags = ["Cue.Pop"]
attributes.Wealth = { base = 10, replicate = "all" }
abilities.Pop = { self = ["Pop"] }

[effects]
Pop = { cues = ["Cue.Pop"] }
Start = { duration = 0.000001, on_expire = ["Start"] }
"#;

impl Game {
    fn pop(&mut self) {
        self.apply("Pop", self.hero, self.foe);
    }

    fn cues_heard(&mut self) -> usize {
        self.session.run(1);
        let events = self.events();
        let cues = self.cues(&events);
        assert!(cues.iter().all(|cue| cue == "Cue.Pop 0"), "{cues:?}");
        cues.len()
    }

    fn reload(&mut self, content: &str) {
        self.session.world.reload(&Rules::parse(content).unwrap(), Misfits::Refuse).unwrap();
    }

    fn advance(&mut self, time: Num) -> Result<(), modstack::Error> {
        self.session.authority.advance(&mut self.session.world, time, |_, _, _| Ok(()))
    }
}

#[test]
fn the_game_may_drain_the_world_directly() {
    let mut game = Game::new(RULES, delay(40));
    for _ in 0..3 {
        game.pop();
        game.advance(Num::ZERO).unwrap();
        game.pop();
        assert_eq!(game.session.world.drain_events().count(), 4);
    }
    assert_eq!(game.cues_heard(), 6);
}

#[test]
fn cues_reach_clients_although_the_games_queue_is_full() {
    let world = World::builder(&Rules::parse(RULES).unwrap()).track_changes(true).event_limit(3);
    let mut game = Game::of(world.build().unwrap(), delay(40), Settings::default());
    (0..5).for_each(|_| game.pop());
    assert_eq!(game.cues_heard(), 5);
}

#[test]
fn cues_are_sent_once_across_a_reload_or_a_load() {
    let mut game = Game::new(RULES, delay(40));
    game.pop();
    game.advance(Num::ZERO).unwrap();
    game.pop();
    game.reload(RULES);
    game.pop();
    game.session.world.drain_events().for_each(drop);
    assert_eq!(game.cues_heard(), 3);

    game.session.world.load(&game.session.world.save(), Misfits::Refuse).unwrap();
    (0..9).for_each(|_| game.pop());
    assert_eq!(game.cues_heard(), 9);
}

#[test]
fn cues_that_were_undone_or_fired_in_a_copy_are_not_sent() {
    let (mut game, mut snapshot) = (Game::new(RULES, delay(40)), Snapshot::default());
    game.session.world.snapshot(&mut snapshot);
    game.pop();
    game.session.world.clone().drain_events().for_each(drop);
    game.session.world.restore(&snapshot).unwrap();
    assert_eq!(game.cues_heard(), 0);
}

#[test]
fn a_change_between_two_reloads_is_sent() {
    for is_seen in [false, true] {
        let mut game = Game::new(RULES, delay(40));
        let other = RULES.replace("[\"Cue.Pop\"]\nattr", "[\"Cue.Bang\", \"Cue.Pop\", \"Cue.Zap\"]\nattr");
        let original = game.rules.clone();
        game.set(game.hero, "Wealth", 5);
        game.reload(&other);
        game.rules = game.session.world.rules().clone();
        game.set(game.foe, "Wealth", 7);
        // Its tag has another place in the client's rules.
        game.pop();
        if is_seen {
            game.advance(Num::ZERO).unwrap();
        }
        game.reload(RULES);
        game.rules = original;
        assert_eq!(game.cues_heard(), 0);
        assert_eq!([game.hero, game.foe].map(|it| game.shown(it, "Wealth")), [Some(num!(5)), Some(num!(7))]);
        game.assert_in_step();
    }
}

#[test]
fn by_default_a_tick_fires_a_million_timers_at_most() {
    let mut game = Game::new(RULES, delay(40));
    for _ in 0..100 {
        let entity = game.session.world.spawn(Spawn::any()).unwrap();
        game.apply("Start", entity, entity);
    }
    let error = game.advance(num!(0.02)).unwrap_err();
    assert_eq!((error.kind(), game.session.world.timers_fired()), (ErrorKind::Capacity, 1_000_000));
    assert!(error.to_string().contains("`Start`"), "{error}");
}

#[test]
fn a_tick_that_reaches_the_timer_limit_leaves_a_game_that_goes_on() {
    let mut game = Game::of(world_of(RULES), delay(0), Settings::default().timer_limit(500).margin(0));
    game.apply("Start", game.foe, game.foe);
    (0..3).for_each(|_| _ = game.cast("Pop", None).unwrap());
    let Session { clients, authority, .. } = &mut game.session;
    clients[0].replica.send(Duration::ZERO, |packet| authority.receive(0, &packet).unwrap());
    let start = game.session.world.now();
    for tick in 1..=3 {
        assert_eq!(game.advance(num!(0.1)).unwrap_err().kind(), ErrorKind::Capacity);
        assert_eq!(game.session.world.timers_fired(), 500 * tick as u64);
        assert_eq!(game.session.world.now(), start + num!(0.0005) * Num::from_int(tick));
    }
    let world = &mut game.session.world;
    let mut copy = world.clone();
    copy.load(&world.save(), Misfits::Refuse).unwrap();
    assert_eq!(copy.state_hash(), world.state_hash());
    let runaway = world.effects(game.foe).unwrap().next().unwrap().handle;
    world.remove_effect(runaway).unwrap();
    game.session.run(2);
    let confirmed = game.events().into_iter().filter(|it| matches!(it, ReplicaEvent::Confirmed { .. }));
    assert_eq!(confirmed.count(), 3);
    game.assert_in_step();
}

#[test]
fn a_replica_tells_when_it_reaches_its_timer_limit() {
    for (limit, is_reached) in [(None, true), (Some(200_000), false)] {
        let mut game = Game::new(RULES, delay(0));
        // With time standing still, only the client meets the timers.
        game.session.step = Num::ZERO;
        game.apply("Start", game.hero, game.hero);
        if let Some(limit) = limit {
            game.replica().set_timer_limit(limit);
        }
        game.session.tick();
        game.events();
        game.replica().advance(num!(0.02));
        let (hero, events) = (game.hero, game.events());
        let is_told =
            matches!(events[..], [ReplicaEvent::TimerLimitReached { entity, .. }] if entity == hero);
        assert_eq!((is_told, game.replica().effects(hero).count()), (is_reached, 1), "{events:?}");
    }
}

#[test]
fn with_no_margin_a_client_that_never_advances_follows_each_step_of_the_servers_time() {
    let mut world = world_of("abilities.Guard.cooldown = 2");
    let (hero, guard) = (world.spawn(Spawn::any()).unwrap(), world.rules().ability("Guard").unwrap());
    let mut authority =
        modstack_net::Authority::new(&world, Settings::default().margin(0).patience(0)).unwrap();
    let mut replica = Replica::new(world.rules());
    authority.connect(0);
    authority.set_controlled(&world, 0, hero, true).unwrap();
    world.use_ability(hero, guard, None).unwrap();

    let frame = Duration::from_millis(20);
    for (step, cooldown) in [(0, 2), (1, 1), (1, 0)] {
        authority.advance(&mut world, step, |_, _, _| Ok(())).unwrap();
        for _ in 0..5 {
            replica.send(frame, |packet| authority.receive(0, &packet).unwrap());
            authority.send(&world, frame, |_, packet| replica.receive(&packet).unwrap()).unwrap();
        }
        assert_eq!(replica.now(), world.now());
        assert_eq!(replica.ability_status(hero, guard).unwrap().cooldown, cooldown.into());
    }
}
