//! What a client works out for itself equals what the server would say.

use modstack::{Hit, num};

use super::*;

const CONTENT: &str = "
    tags = ['Ogre']
    slots = { Hand = 1 }
    kinds = { pile.public_items = 'all' }
    items.Axe = { slot = 'Hand', stats = [{ attribute = 'Might', add = [1, 90] }, { attribute = 'Luck', add = 3 }] }
    effects.Hunter = { duration = 'infinite', modifiers = [{ attribute = 'Might', percent = 50, when = 'hit.target.has(Ogre)' }] }

    [attributes]
    Might = 10
    Luck = { base = 5, replicate = 'none' }
    Vigor = { base = 80, replicate = 'all' }
    Health = { pool = true, max = 'Vigor * 2', replicate = 'all' }
    Rage = { pool = true, max = 'Might', replicate = 'all' }
    Fate = { pool = true, max = 'Luck', replicate = 'all' }
";

#[test]
fn a_pools_bounds_are_known_unless_they_would_give_a_secret_away() {
    let mut game = Game::new(CONTENT, delay(40));
    game.set(game.foe, "Vigor", 30);
    game.assert_in_step();
    let replica = &game.session.clients[0].replica;
    let maxima = |entity| {
        ["Health", "Rage", "Fate"]
            .map(|it| replica.pool_bounds(entity, game.rules.attribute(it).unwrap()).map(|it| *it.end()))
    };
    assert_eq!(maxima(game.hero), [Some(num!(160)), Some(num!(10)), None]);
    assert_eq!(maxima(game.foe), [Some(num!(60)), None, None]);
}

#[test]
fn an_item_in_the_bag_or_on_the_ground_is_compared_with_what_is_worn() {
    let mut game = Game::new(CONTENT, delay(40));
    let (hero, axe, world) = (game.hero, game.rules.item("Axe").unwrap(), &mut game.session.world);
    let pile = world.spawn(game.rules.kind("pile").unwrap()).unwrap();
    let items = [(pile, 50), (hero, 20), (hero, 30)]
        .map(|(owner, roll)| (owner, world.make_item(axe, owner, &[roll.into()]).unwrap()));
    world.equip(items[1].1).unwrap();
    game.session.show(0, pile, true);
    game.session.run(1);
    for ((holder, item), count) in items.into_iter().zip([1, 0, 1]) {
        let changes = game.replica().compare_item(hero, holder, item).unwrap();
        assert_eq!((changes.len(), changes), (count, game.session.world.compare_item(hero, item).unwrap()));
    }
}

#[test]
fn a_value_for_a_hit_reads_its_targets_public_tags() {
    let mut game = Game::new(CONTENT, delay(40));
    let (hero, foe, might) = (game.hero, game.foe, game.rules.attribute("Might").unwrap());
    let stranger = game.session.world.spawn(Spawn::any()).unwrap();
    game.apply("Hunter", hero, hero);
    game.session.world.add_tag(foe, game.rules.tag("Ogre").unwrap(), 1).unwrap();
    game.session.run(1);
    let values = [foe, hero, stranger]
        .map(|it| game.replica().value_for_hit(hero, might, &Hit::new().source(hero).target(it)));
    assert_eq!(values, [Some(num!(15)), Some(num!(10)), None]);
}
