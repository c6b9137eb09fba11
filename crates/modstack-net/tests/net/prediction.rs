//! What a client shows before the server has answered, and afterwards.

use modstack::{AttributeId, ErrorKind, num};

use super::support::{arpg, compare::compare};
use super::*;

const RULES: &str = r#"
tags = ["Hasted", "Silenced", "Undead", "Cue.Cast", "Cue.Glow", "Cue.Contact", "Cue.Hit", "Cue.Smite"]
slots = { Hand = 1 }
items.Sword = { slot = "Hand", stats = [{ attribute = "Power", add = 7 }] }
titles.Bold = { stats = [{ attribute = "Power", add = 3 }] }
calculations = { Surge = "source.Power * 2 + global.Tide" }
executions = { Blow = "target.Damage += source.Power", Pray = "target.Power += 100" }

[attributes]
Speed = { base = 500, replicate = "all" }
Power = 10
Tide = { base = 1, replicate = "all" }
Mana = { pool = true, max = 100 }
Health = { pool = true, max = 100, replicate = "all" }
Damage = { drains = ["Health"], cue = "Cue.Hit" }

[effects]
Haste = { duration = 20, grants = ["Hasted"], cues = ["Cue.Glow"], modifiers = [{ attribute = "Speed", percent = 10 }] }
Surge = { duration = 20, modifiers = [{ attribute = "Speed", add = "calc(Surge)" }] }
Blink = { duration = 0.1, modifiers = [{ attribute = "Speed", add = 1 }] }
Blow = { execution = "Blow", cues = ["Cue.Contact"] }
Smite = { requires = "has(Undead)", cues = ["Cue.Smite"] }
Prayer = { execution = "Pray" }
Luck = { chance = 0.999999, modifiers = [{ attribute = "Power", add = 1000 }] }
Growth = { duration = 0.5, period = 1, modifiers = [{ attribute = "Power", add = 10000 }] }

[abilities]
Haste = { requires = "not has(Silenced)", cost = { Mana = 20 }, cooldown = 5, self = ["Haste"], cues = ["Cue.Cast"] }
Surge = { self = ["Surge"] }
Blink = { self = ["Blink"] }
Strike = { requires = "target.Health > 0", cooldown = 0.5, target = ["Blow", "Smite"] }
Gamble = { self = ["Prayer", "Luck", "Growth"] }
Tap = { cooldown = 0.2 }
"#;

#[test]
fn a_predicted_ten_percent_on_a_confirmed_ten_percent_of_500_shows_600() {
    let mut game = Game::new(RULES, delay(150));
    game.apply("Haste", game.hero, game.hero);
    game.session.run(1);
    assert_eq!(game.shown(game.hero, "Speed"), Some(num!(550)));
    game.cast("Haste", None).unwrap();
    assert_eq!(game.real(game.hero, "Speed"), num!(550));
    for _ in 0..50 {
        assert_eq!(game.shown(game.hero, "Speed"), Some(num!(600)));
        game.session.tick();
    }
    assert_eq!(game.real(game.hero, "Speed"), num!(600));
}

#[test]
fn a_use_shows_at_once_and_its_confirmation_shows_nothing() {
    for weather in [delay(0), delay(150), storm()] {
        let mut game = Game::new(RULES, weather);
        let (hero, id) = (game.hero, game.cast("Haste", None).unwrap());
        let (ability, hasted) = (game.rules.ability("Haste").unwrap(), game.rules.tag("Hasted").unwrap());
        assert_eq!(game.shown(hero, "Mana"), Some(num!(80)));
        assert_eq!(game.replica().ability_status(hero, ability).unwrap().cooldown, num!(5));
        assert_eq!(
            game.replica().effects(hero).map(|buff| buff.remaining).collect::<Vec<_>>(),
            [Some(num!(20))]
        );
        assert!(game.replica().has_tag(hero, hasted));
        assert_eq!(game.replica().showing(hero).count(), 1);
        let events = game.events();
        assert_eq!(game.cues(&events), ["Cue.Cast 0"]);
        assert_eq!(game.cast("Haste", None), Err(Refusal::Rules(ErrorKind::Cooldown)));

        game.assert_in_step();
        assert!(matches!(game.events()[..], [ReplicaEvent::Confirmed { request, .. }] if request == id));
    }
}

#[test]
fn gear_titles_and_calculated_magnitudes_are_predicted() {
    let mut game = Game::new(RULES, delay(150));
    let (entity, title) = (game.hero, game.rules.title("Bold").unwrap());
    let item = game.session.world.roll_item(game.rules.item("Sword").unwrap(), entity).unwrap();
    game.session.world.unlock_title(entity, title).unwrap();
    game.set(Entity::GLOBAL, "Tide", 4);
    game.session.run(1);

    game.cast("Surge", None).unwrap();
    assert_eq!(game.shown(entity, "Speed"), Some(num!(524)));
    game.replica().request(Request::Equip { entity, item, position: None }).unwrap();
    game.replica().request(Request::ChooseTitle { entity, title: Some(title) }).unwrap();
    assert_eq!(game.shown(entity, "Speed"), Some(num!(544)));
    game.replica().request(Request::Unequip { entity, item }).unwrap();
    assert_eq!(game.shown(entity, "Speed"), Some(num!(530)));
    let events = game.events();
    let is_gear = |it: &&_| {
        matches!(
            it,
            ReplicaEvent::Equipped { .. }
                | ReplicaEvent::Unequipped { .. }
                | ReplicaEvent::TitleChanged { .. }
        )
    };
    assert_eq!(events.iter().filter(is_gear).count(), 3);

    game.assert_in_step();
    let events = game.events();
    assert!(
        events.len() == 4 && events.iter().all(|it| matches!(it, ReplicaEvent::Confirmed { .. })),
        "{events:?}"
    );
}

#[test]
fn a_buff_shorter_than_the_round_trip_does_not_come_back() {
    let mut game = Game::new(RULES, delay(150));
    game.cast("Blink", None).unwrap();
    game.session.run(2);
    let value =
        |event| if let ReplicaEvent::ValueChanged { after: to, .. } = event { Some(to) } else { None };
    assert_eq!(game.events().into_iter().filter_map(value).collect::<Vec<_>>(), [num!(501), num!(500)]);
}

#[test]
fn a_rejection_rolls_back_and_says_why() {
    let mut game = Game::new(RULES, delay(150));
    game.cast("Haste", None).unwrap();
    game.session.veto = |_, _, _| Err(7);
    assert_eq!(game.refusals(), [Refusal::Vetoed(7)]);
    assert_eq!(
        (game.shown(game.hero, "Speed"), game.shown(game.hero, "Mana")),
        (Some(num!(500)), Some(num!(100)))
    );

    game.session.veto = |_, _, _| Ok(());
    game.cast("Haste", None).unwrap();
    game.session.world.add_tag(game.hero, game.rules.tag("Silenced").unwrap(), 1).unwrap();
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::Requirement)]);
    assert_eq!(game.replica().mispredictions(), 2);
    game.assert_in_step();
}

#[test]
fn a_confirmed_request_with_another_result_counts_as_a_misprediction() {
    let mut game = Game::new(RULES, delay(150));
    game.cast("Surge", None).unwrap();
    (0..9).for_each(|_| game.session.tick());
    assert_eq!(game.real(game.hero, "Speed"), num!(500));
    // It must change in the very tick of the request, or the client would hear of it first and predict anew.
    while game.real(game.hero, "Speed") == num!(500) {
        let power = game.real(game.hero, "Power") + num!(1);
        game.set(game.hero, "Power", power);
        game.session.tick();
    }
    assert_eq!(game.refusals(), []);
    assert_eq!(game.replica().mispredictions(), 1);
}

#[test]
fn the_contact_cue_is_at_once_and_the_damage_follows() {
    let mut game = Game::new(RULES, delay(150));
    let watcher = game.session.join(game.foe, delay(150));
    game.session.run(2);
    game.cast("Strike", Some(game.foe)).unwrap();
    let events = game.events();
    assert!(matches!(events[..], [ReplicaEvent::CueFired { entity: target, .. }] if target == game.foe));
    assert_eq!(game.cues(&events), ["Cue.Contact 0"]);
    assert_eq!(game.shown(game.foe, "Health"), Some(num!(100)));

    game.session.run(1);
    let events = game.events();
    assert_eq!(game.cues(&events), ["Cue.Hit 10"]);
    assert_eq!(game.shown(game.foe, "Health"), Some(num!(90)));
    assert_eq!(game.cues(&game.session.clients[watcher].events), ["Cue.Hit 10", "Cue.Contact 0"]);
}

#[test]
fn prediction_reads_the_public_state_of_the_target() {
    let mut game = Game::new(RULES, delay(150));
    game.session.world.add_tag(game.foe, game.rules.tag("Undead").unwrap(), 1).unwrap();
    game.set(game.foe, "Health", 10);
    game.session.run(1);
    game.cast("Strike", Some(game.foe)).unwrap();
    let events = game.events();
    assert_eq!(game.cues(&events), ["Cue.Contact 0", "Cue.Smite 0"]);
    game.session.run(1);
    assert_eq!(game.cast("Strike", Some(game.foe)), Err(Refusal::Rules(ErrorKind::Requirement)));
}

#[test]
fn executions_periods_and_rolls_wait_for_the_server() {
    let mut game = Game::new(RULES, delay(150));
    game.cast("Gamble", None).unwrap();
    assert_eq!(game.shown(game.hero, "Power"), Some(num!(10)));
    game.assert_in_step();
    assert_eq!(game.shown(game.hero, "Power"), Some(num!(11110)));
}

/// How often the server lets a client that holds the button down use an ability in 20 seconds.
fn uses_in_twenty_seconds(weather: Weather) -> usize {
    let mut game = Game::new(RULES, weather);
    let mut uses = 0;
    for tick in 0..1200 {
        if tick < 1000 {
            _ = game.cast("Tap", None);
        }
        game.session.tick();
        uses +=
            game.session.events.iter().filter(|it| matches!(it, modstack::Event::AbilityUsed { .. })).count();
    }
    uses
}

#[test]
fn latency_does_not_lower_the_rate_of_use() {
    assert_eq!([0, 150].map(|latency| uses_in_twenty_seconds(delay(latency))), [100, 100]);
    let uses = uses_in_twenty_seconds(storm());
    assert!((88..=101).contains(&uses), "{uses}");
}

#[test]
fn nothing_is_mispredicted_when_nothing_is_lost_and_nobody_interferes() {
    let rules = arpg::rules().unwrap();
    for (seed, latency) in [(1, 0), (2, 150), (3, 150), (4, 330)] {
        let mut world = World::builder(&rules).seed(seed).track_changes(true).build().unwrap();
        let mut dice = fastrand::Rng::with_seed(seed);
        let hero = arpg::spawn_fighter(&mut world, &mut dice).unwrap();
        let dummy =
            Spawn::of(rules.kind("goblin").unwrap()).base(rules.attribute("Vitality").unwrap(), 100_000);
        let dummy = world.spawn(dummy).unwrap();
        let mut session = Session::new(world, Settings::default());
        session.join(hero, delay(latency));
        session.show(0, dummy, true);
        let (mut asked, mut history) = (0, Vec::new());
        for _ in 0..1000 {
            let replica = &mut session.clients[0].replica;
            // Hitting oneself would be interference.
            let request = arpg::whim(replica, &mut dice).map(|request| match request {
                Request::UseAbility { entity, ability, .. } => {
                    Request::UseAbility { entity, ability, target: Some(dummy) }
                }
                other => other,
            });
            // Application tables, a channel's upkeep and a payment at a cast's end wait for the server.
            let waits = |it: &Request| {
                let Request::UseAbility { ability, .. } = *it else { return false };
                ["Immolation", "DrainLife", "Pyroblast"].contains(&rules.name(ability).unwrap())
            };
            asked += request
                .filter(|it| !waits(it))
                .filter(|_| dice.u32(..4) == 0)
                .map_or(0, |it| usize::from(replica.request(it).is_ok()));
            let values = || {
                rules.ids::<AttributeId>().filter(|&it| {
                    it != rules.attribute("Mana").unwrap() && it != rules.attribute("Stamina").unwrap()
                })
            };
            history.push((replica.now(), values().map(|it| replica.value(hero, it)).collect::<Vec<_>>()));
            session.tick();
            // What was shown for a moment is what the server has once it has served that moment's requests.
            if let Some((_, shown)) =
                history.iter().rfind(|(at, shown)| *at <= session.world.now() && shown[0].is_some())
            {
                for (attribute, shown) in values().zip(shown).filter(|(_, shown)| shown.is_some()) {
                    let is_due =
                        session.events.iter().any(|it| matches!(it, modstack::Event::EffectEnded { .. }));
                    assert!(
                        is_due || *shown == session.world.value(hero, attribute).ok(),
                        "{:?}",
                        rules.name(attribute)
                    );
                }
            }
        }
        session.run(2);
        let client = &session.clients[0];
        let confirmed =
            client.events.iter().filter(|it| matches!(it, ReplicaEvent::Confirmed { .. })).count();
        assert!(asked > 50, "{asked}");
        assert_eq!(
            (confirmed, client.replica.mispredictions()),
            (asked, 0),
            "seed {seed}: {:?}",
            client.events.iter().find(|it| matches!(it, ReplicaEvent::Refused { .. }))
        );
        session.run(15);
        session.step = Num::ZERO;
        session.run(1);
        compare(&session.world, &session.clients[0].replica, &[hero], &[dummy]).unwrap();
    }
}

#[test]
fn a_game_whose_clock_stands_still_is_served() {
    let mut game = Game::of(world_of(RULES), delay(150), Settings::default().margin(0).patience(0));
    game.session.step = Num::ZERO;
    game.cast("Haste", None).unwrap();
    assert_eq!(game.refusals(), []);
    assert_eq!(game.real(game.hero, "Speed"), num!(550));
}

#[test]
fn an_abilitys_status_can_be_asked_for_a_target() {
    let content = r#"
        tags = ["Foe"]
        attributes.Armour = { base = 5, replicate = "all" }
        abilities.Smite = { cooldown = 3, requires = "target.has(Foe) and target.Armour < 9" }
    "#;
    let mut game = Game::new(content, delay(40));
    let (hero, foe, smite) = (game.hero, game.foe, game.rules.ability("Smite").unwrap());
    let refusal = |game: &mut Game, target| {
        game.session.run(1);
        let status = game.replica().ability_status_on(hero, smite, target).unwrap();
        assert_eq!(
            status.refusal,
            game.session.world.ability_status(hero, smite, Some(target)).unwrap().refusal
        );
        status.refusal
    };
    let unmet = Some(modstack::ErrorKind::Requirement);
    assert_eq!(refusal(&mut game, foe), unmet);
    game.session.world.add_tag(foe, game.rules.tag("Foe").unwrap(), 1).unwrap();
    assert_eq!([refusal(&mut game, foe), refusal(&mut game, hero)], [None, unmet]);
    game.cast("Smite", Some(foe)).unwrap();
    assert_eq!(refusal(&mut game, foe), Some(modstack::ErrorKind::Cooldown));
    game.set(foe, "Armour", 9);
    assert_eq!(refusal(&mut game, foe), unmet);
    let stranger = game.session.world.spawn(Spawn::any()).unwrap();
    assert_eq!(game.replica().ability_status_on(hero, smite, stranger), None);
}
