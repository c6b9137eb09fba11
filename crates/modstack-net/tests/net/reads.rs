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

#[cfg(feature = "fluent")]
mod tooltips {
    use modstack::{AbilityId, Topic};

    use super::*;

    #[test]
    fn what_a_client_may_not_see_is_put_in_words() {
        let content = "
            slots.Hand = 1
            kinds.pile.public_items = 'all'
            items.Axe = { slot = 'Hand', stats = [{ attribute = 'Might', add = [1, 90] }, { attribute = 'Luck', add = [1, 9] }] }
            attributes = { Might = 10, Luck = { base = 5, replicate = 'none' }, Size = { base = 3, replicate = 'all' }, Harm = 0 }
            effects.Hit.modifiers = [{ attribute = 'Harm', add = 'source.Might + Size' }]
            effects.Hex.modifiers = [{ attribute = 'Harm', add = 'source.Luck + Might' }]
            abilities = { Hit.target = ['Hit'], Hex.target = ['Hex'] }
        ";
        let mut game = Game::new(content, delay(40));
        let (hero, foe, world) = (game.hero, game.foe, &mut game.session.world);
        let pile = world.spawn(game.rules.kind("pile").unwrap()).unwrap();
        let [seen, private] = [pile, foe]
            .map(|it| world.make_item(game.rules.item("Axe").unwrap(), it, &[num!(77), num!(4)]).unwrap());
        game.session.show(0, pile, true);
        game.set(hero, "Might", 20);
        game.set(foe, "Size", 7);
        game.session.run(1);
        let [hit, hex] = ["Hit", "Hex"].map(|it| Topic::of(game.rules.ability(it).unwrap()).by(hero).on(foe));
        let texts = [hit, hex, seen.into(), private.into()]
            .map(|it| game.replica().describe(it).map(|it| it.to_string()));
        let [Some(hit), Some(hex), Some(axe), None] = &texts else { panic!("{texts:?}") };
        assert!(hit.contains("27") && hex.contains("Luck") && hex.contains("Might"), "{hit}\n{hex}");
        assert!(
            axe.contains("+77 Might")
                && axe.contains("9")
                && !axe.contains("+4 Luck")
                && !axe.contains("+0 Luck"),
            "{axe}"
        );
    }

    #[test]
    fn the_action_rpgs_tooltips_on_oneself_are_the_servers() {
        let (rules, mut dice) = (support::arpg::rules().unwrap(), fastrand::Rng::with_seed(3));
        let mut world = World::builder(&rules).track_changes(true).build().unwrap();
        let hero = support::arpg::spawn_fighter(&mut world, &mut dice).unwrap();
        let items: Vec<_> = world.items(hero).unwrap().map(|it| it.handle).collect();
        items.iter().for_each(|&item| _ = world.equip(item));
        let mut session = Session::new(world, Settings::default());
        session.join(hero, delay(0));
        session.run(1);
        let abilities = rules.ids::<AbilityId>().map(|it| Topic::of(it).by(hero).on(hero));
        for topic in abilities.chain(items.into_iter().map(Topic::of)) {
            let server = session.world.describe(topic.clone()).unwrap().to_string();
            let client = session.clients[0].replica.describe(topic).unwrap().to_string();
            assert!(client == server || server.contains("Loot Luck"), "{client}\n{server}");
        }
    }
}
