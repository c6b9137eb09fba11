//! Several targets, payloads, and requests of the game's own.

use modstack::{ErrorKind, num};
use modstack_net::{MAX_PAYLOAD, MAX_TARGETS, Order};

use super::*;

const CONTENT: &str = "
    slots = { Hand = 1 }
    items.Axe = { slot = 'Hand' }
    kinds = { pile.public_items = 'all' }
    attributes.Mana = { pool = true, max = 50 }
    attributes.Health = { pool = true, max = 100, replicate = 'all' }
    effects.Hit.modifiers = [{ attribute = 'Health', add = -10 }]
    abilities.Nova = { needs_target = true, cost = { Mana = 10 }, target = ['Hit'] }
";

fn game(target_limit: u32) -> Game {
    Game::of(world_of(CONTENT), delay(100), Settings::default().target_limit(target_limit))
}

fn nova(game: &Game) -> Order {
    Request::UseAbility { entity: game.hero, ability: game.rules.ability("Nova").unwrap(), target: None }
        .into()
}

fn spawn_seen(game: &mut Game, spawn: impl Into<Spawn>) -> Entity {
    let entity = game.session.world.spawn(spawn.into()).unwrap();
    game.session.show(0, entity, true);
    entity
}

#[test]
fn several_targets_are_hit_for_one_predicted_payment_within_the_servers_limit() {
    let mut game = game(2);
    let targets = [game.foe, spawn_seen(&mut game, Spawn::any()), game.hero];
    game.session.run(1);
    let orders = [&targets[..2], &targets].map(|targets| nova(&game).with_targets(targets));
    orders.into_iter().for_each(|order| _ = game.replica().submit(order).unwrap());
    assert_eq!(game.shown(game.hero, "Mana"), Some(num!(30)));
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::Capacity)]);
    assert_eq!(targets.map(|it| game.real(it, "Health")), [num!(90), num!(90), num!(100)]);
    assert_eq!(game.shown(game.hero, "Mana"), Some(num!(40)));
}

#[test]
fn each_target_must_be_in_sight_and_pass_the_veto() {
    let mut game = game(2);
    let targets = [game.foe, spawn_seen(&mut game, Spawn::any())];
    game.session.run(1);
    game.set(targets[1], "Health", 1);
    game.session.veto = |world, _, request| match *request {
        Request::UseAbility { target: Some(target), .. }
            if world.value(target, world.rules().attribute("Health").unwrap()).unwrap() == num!(1) =>
        {
            Err(9)
        }
        _ => Ok(()),
    };
    let order = nova(&game).with_targets(&targets);
    game.replica().submit(order.clone()).unwrap();
    assert_eq!(game.refusals(), [Refusal::Vetoed(9)]);
    game.replica().submit(order).unwrap();
    game.session.show(0, targets[1], false);
    assert_eq!(game.refusals(), [Refusal::UnknownTarget]);
}

#[test]
fn the_server_chooses_targets_from_a_payload() {
    let mut game = game(1);
    let unseen = game.session.world.spawn(Spawn::any()).unwrap();
    game.session.decide = Some(|world, _, order| {
        let targets: Vec<_> =
            world.entities().filter(|it| order.payload().contains(&(it.index() as u8))).collect();
        order.set_targets(&targets);
        Ok(())
    });
    for aim in [vec![game.foe.index() as u8, unseen.index() as u8], vec![99; MAX_PAYLOAD]] {
        let order = nova(&game).with_open_targets().with_payload(aim);
        game.replica().submit(order).unwrap();
    }
    assert_eq!(game.shown(game.hero, "Mana"), Some(num!(30)));
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::MissingTarget)]);
    assert_eq!([game.foe, unseen].map(|it| game.real(it, "Health")), [num!(90); 2]);
}

#[test]
fn the_longest_order_arrives_and_a_longer_or_senseless_one_is_refused() {
    let mut game = game(1000);
    let crowd: Vec<_> = (0..=MAX_TARGETS).map(|_| spawn_seen(&mut game, Spawn::any())).collect();
    game.session.run(1);
    let longest = nova(&game).with_targets(&crowd[1..]).with_payload([0xff; MAX_PAYLOAD]);
    for (order, kind) in [
        (longest.clone().with_targets(&crowd), ErrorKind::Capacity),
        (longest.clone().with_payload([0; MAX_PAYLOAD + 1]), ErrorKind::Capacity),
        (longest.clone().with_targets(&[game.foe; 2]), ErrorKind::Invalid),
    ] {
        assert_eq!(game.replica().submit(order), Err(Refusal::Rules(kind)));
    }
    game.replica().submit(longest).unwrap();
    assert_eq!((game.refusals(), game.real(crowd[MAX_TARGETS], "Health")), (vec![], num!(90)));
}

#[test]
fn the_games_own_requests_keep_their_turn_and_name_only_items_that_the_client_sees() {
    let mut game = game(1);
    let (entity, foe, kind) = (game.hero, game.foe, game.rules.kind("pile").unwrap());
    let pile = spawn_seen(&mut game, kind);
    let [loot, private] =
        [pile, foe].map(|it| game.session.world.roll_item(game.rules.item("Axe").unwrap(), it).unwrap());
    game.session.decide = Some(|world, _, order| match order.request() {
        Request::Game { entity, action: 1, item: Some(item), .. } => {
            world.hand_item(item, entity).map_err(|_| 0)
        }
        Request::Game { entity, .. } => {
            Err(world.value(entity, world.rules().attribute("Mana").unwrap()).unwrap().to_f64() as u32)
        }
        _ => Ok(()),
    });
    game.session.run(1);
    let own = |action, target, item| Request::Game { entity, action, target, item };
    game.replica().request(own(2, None, None)).unwrap();
    game.cast("Nova", Some(foe)).unwrap();
    for request in [own(2, None, None), own(1, Some(pile), Some(loot)), own(1, Some(foe), Some(private))] {
        game.replica().request(request).unwrap();
    }
    assert_eq!(
        game.refusals(),
        [Refusal::Vetoed(50), Refusal::Vetoed(40), Refusal::Rules(ErrorKind::NotOwned)]
    );
    assert_eq!(game.replica().items(entity).map(|it| it.handle).collect::<Vec<_>>(), [loot]);
}
