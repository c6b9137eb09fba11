//! Who is told of which hit, and of what about it.

use modstack::num;
use modstack_net::LoggedHit;

use super::*;

const CONTENT: &str = "
    tags = ['Fire', 'Crit']

    [attributes]
    Health = { pool = true, max = 20, replicate = 'all' }
    Mana = { pool = true, max = 20 }
    Damage = { drains = ['Health'], log = 'all' }
    Sapping = { drains = ['Mana'], log = 'involved' }
    Threat = { meta = true }

    [effects]
    Bolt = { tags = ['Fire'], modifiers = [{ attribute = 'Damage', add = 30 }] }
    Trap = { tags = ['Fire'], replicate = 'none', modifiers = [{ attribute = 'Damage', add = 1 }] }
    Sap = { modifiers = [{ attribute = 'Sapping', add = 5 }] }
    Ward = { duration = 9, absorbs = { attribute = 'Damage', amount = 4 } }
";

fn hits(game: &mut Game, client: usize) -> Vec<LoggedHit> {
    game.session.run(3);
    game.session.clients[client].replica.drain_hits().collect()
}

#[test]
fn a_line_says_who_hit_whom_with_what_for_how_much_and_comes_once() {
    let mut game = Game::new(CONTENT, storm());
    let Game { hero, foe, .. } = game;
    let (bolt, tags) =
        (game.rules.effect("Bolt").unwrap(), ["Crit", "Fire"].map(|it| game.rules.tag(it).unwrap()));
    game.apply("Ward", foe, foe);
    game.session.world.apply(Application::of(bolt).source(hero).tag(tags[0]).context(77), foe).unwrap();
    let [hit] = &hits(&mut game, 0)[..] else { panic!("there is not one line") };
    assert_eq!((hit.source, hit.entity, hit.effect, &hit.tags[..]), (Some(hero), foe, Some(bolt), &tags[..]));
    assert_eq!((hit.amount, hit.absorbed, hit.moved, hit.context), (num!(30), num!(4), Some(num!(20)), 77));
}

#[test]
fn a_line_leaves_out_what_its_client_may_not_see() {
    let mut game = Game::new(CONTENT, delay(40));
    let Game { hero, foe, .. } = game;
    let stranger = game.session.world.spawn(Spawn::any()).unwrap();
    game.apply("Trap", stranger, foe);
    game.apply("Sap", hero, foe);
    game.apply("Sap", foe, hero);
    let told = |hit: &LoggedHit| (hit.source, hit.effect.is_some(), hit.tags.len(), hit.moved);
    assert_eq!(
        hits(&mut game, 0).iter().map(told).collect::<Vec<_>>(),
        [(None, false, 0, Some(num!(1))), (Some(hero), true, 0, None), (Some(foe), true, 0, Some(num!(5)))]
    );
}

#[test]
fn hits_that_are_not_for_a_client_or_never_happened_send_it_nothing() {
    let mut game = Game::new(CONTENT, delay(40));
    let Game { hero, foe, .. } = game;
    let (stranger, sent) =
        (game.session.world.spawn(Spawn::any()).unwrap(), game.session.clients[0].down.bytes);
    game.apply("Bolt", hero, stranger);
    game.apply("Sap", foe, foe);
    game.set(hero, "Threat", 9);
    let application = Application::of(game.rules.effect("Bolt").unwrap());
    let tried = modstack::Command::Apply { application, target: foe };
    game.session.world.preview(&[tried], |_| ()).unwrap();
    assert_eq!(hits(&mut game, 0), []);
    assert_eq!(game.session.clients[0].down.bytes, sent);
}
