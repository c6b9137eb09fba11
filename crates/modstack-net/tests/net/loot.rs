//! Affixes and sockets, on a client's own items and on others'.

use modstack::{ErrorKind, ItemHandle, NewItem, num};

use super::support::compare::{compare_items, is_worn};
use super::*;

const CONTENT: &str = "
    slots = { Hand = 1, Gem = 0 }
    attributes = { Might = 10, Luck = { base = 0, replicate = 'none' } }
    kinds = { ally.public_items = 'worn', spy = {} }
    affixes.Keen = { pool = 'Prefix', stats = [{ attribute = 'Might', add = [1, 900] }, { attribute = 'Luck', add = [1, 900] }] }
    items.Axe = { slot = 'Hand', affixes.Prefix = [0, 1], sockets = { Gem = 1 } }
    items.Ruby = { slot = 'Gem', stats = [{ attribute = 'Might', add = 100 }] }
";

/// Returns an axe with an affix of these rolls, and a loose ruby.
fn outfit(game: &mut Game, owner: Entity, rolls: [i32; 2]) -> [ItemHandle; 2] {
    let (world, rules) = (&mut game.session.world, &game.rules);
    let plain =
        NewItem::of(rules.item("Axe").unwrap()).level(7).affixes(rules.affix_pool("Prefix").unwrap(), 0);
    let axe = world.give_item(plain, owner).unwrap();
    world.add_affix_with_rolls(axe, rules.affix("Keen").unwrap(), &rolls.map(Num::from)).unwrap();
    [axe, world.roll_item(rules.item("Ruby").unwrap(), owner).unwrap()]
}

fn spawn_seen(game: &mut Game, kind: &str) -> Entity {
    let entity = game.session.world.spawn(game.rules.kind(kind).unwrap()).unwrap();
    game.session.show(0, entity, true);
    entity
}

#[test]
fn socketing_is_predicted_and_needs_both_items_to_be_the_clients() {
    let mut game = Game::new(CONTENT, delay(150));
    let Game { hero: entity, foe, .. } = game;
    let [host, item] = outfit(&mut game, entity, [5, 6]);
    game.session.world.equip(host).unwrap();
    game.session.run(1);
    let socket = Request::Socket { entity, item, host, position: None };
    game.replica().request(socket).unwrap();
    assert_eq!(game.shown(entity, "Might"), Some(num!(115)));
    assert_eq!((game.refusals(), game.replica().mispredictions()), (vec![], 0));
    game.assert_in_step();

    game.replica().request(Request::Unequip { entity, item }).unwrap();
    game.session.run(1);
    game.replica().request(socket).unwrap();
    game.session.world.hand_item(host, foe).unwrap();
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::NotOwned)]);
}

#[test]
fn an_allys_weapon_is_seen_and_compared_with_its_affixes_and_gems() {
    let mut game = Game::new(CONTENT, delay(40));
    let (hero, ally, keen) = (game.hero, spawn_seen(&mut game, "ally"), game.rules.affix("Keen").unwrap());
    let [axe, ruby] = outfit(&mut game, ally, [5, 6]);
    game.session.world.socket(ruby, axe).unwrap();
    game.session.run(1);
    assert_eq!(game.replica().items(ally).count(), 0);
    game.session.world.equip(axe).unwrap();
    game.session.run(1);
    let (world, replica) = (&game.session.world, &game.session.clients[0].replica);
    compare_items(world, replica, ally, |it| is_worn(world, it)).unwrap();
    assert_eq!(replica.affix_rolls(ally, axe, keen), Some(&[Some(num!(5)), None][..]));
    assert_eq!(replica.compare_item(hero, ally, axe).unwrap()[0].after, num!(115));
}

#[test]
fn the_bytes_sent_do_not_depend_on_hidden_rolls_or_on_the_affixes_of_private_items() {
    let wire = |[own_luck, allys_luck, spied, allys_might]: [i32; 4]| {
        let mut game = Game::new(CONTENT, delay(40));
        game.session.clients[0].down.tap = Some(Vec::new());
        let owners = [game.hero, spawn_seen(&mut game, "ally"), spawn_seen(&mut game, "spy")];
        for (owner, rolls) in owners.into_iter().zip([[5, own_luck], [allys_might, allys_luck], [spied; 2]]) {
            let [axe, _] = outfit(&mut game, owner, rolls);
            game.session.world.equip(axe).unwrap();
        }
        game.session.run(2);
        game.session.clients[0].down.tap.take().unwrap()
    };
    let changed = |place| wire(std::array::from_fn(|it| if it == place { 700 } else { 50 }));
    let usual = wire([50; 4]);
    (0..3).for_each(|place| assert_eq!(usual, changed(place), "{place}"));
    assert_ne!(usual, changed(3), "what it may see");
}
