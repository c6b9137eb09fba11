//! Charges and the start of a cast are predicted, and its going through waits for the server.

use modstack::{ErrorKind, num};

use super::*;

const CONTENT: &str = "
    tags = ['Casting']
    attributes.Luck = { base = 2, replicate = 'none' }
    attributes.Mana = { pool = true, max = 50 }
    attributes.Health = { pool = true, max = 100, replicate = 'all' }
    effects.Focus = { duration = 3, requires = 'not has(Casting)', grants = ['Casting'], on_remove = ['Hit'] }
    effects.Hit.modifiers = [{ attribute = 'Health', add = -10 }]
    abilities.Pyre = { needs_target = true, cast = 'Focus', cost = { Mana = 20 }, target = ['Hit'] }
    abilities.Mend = { cast = 'Focus', pay = 'end', cost = { Mana = 30 } }
    abilities.Dash = { charges = 2, cooldown = 10 }
    abilities.Gamble = { charges = 'Luck', cooldown = 50 }
";

fn status(game: &mut Game, ability: &str) -> modstack::AbilityStatus {
    let (hero, ability) = (game.hero, game.rules.ability(ability).unwrap());
    game.replica().ability_status(hero, ability).unwrap()
}

#[test]
fn charges_are_spent_at_once_and_come_back_on_both_sides() {
    let mut game = Game::new(CONTENT, delay(150));
    assert!(game.cast("Dash", None).is_ok() && game.cast("Dash", None).is_ok());
    assert_eq!(game.cast("Dash", None), Err(Refusal::Rules(ErrorKind::Cooldown)));
    assert_eq!(game.refusals(), []);
    game.session.run(9);
    assert_eq!(status(&mut game, "Dash").charges, 1);
    assert_eq!(game.replica().mispredictions(), 0);
    game.assert_in_step();
}

#[test]
fn charges_that_rest_on_a_secret_are_left_to_the_server() {
    let mut game = Game::new(CONTENT, delay(150));
    assert_eq!(status(&mut game, "Gamble").max_charges, 1);
    (0..3).for_each(|_| _ = game.cast("Gamble", None).unwrap());
    assert_eq!(game.refusals(), [Refusal::Rules(ErrorKind::Cooldown)]);
    game.assert_in_step();
}

#[test]
fn a_cast_shows_at_once_and_lands_when_the_server_says() {
    let mut game = Game::new(CONTENT, delay(150));
    let (hero, foe) = (game.hero, game.foe);
    assert_eq!(game.cast("Pyre", None), Err(Refusal::Rules(ErrorKind::MissingTarget)));
    game.cast("Pyre", Some(foe)).unwrap();
    assert_eq!(
        (game.shown(hero, "Mana"), status(&mut game, "Pyre").cast.unwrap().remaining),
        (Some(num!(30)), num!(3))
    );
    assert_eq!(game.cast("Mend", None), Err(Refusal::Rules(ErrorKind::Requirement)));
    game.assert_in_step();
    assert_eq!((game.replica().casts(hero).count(), game.replica().casts(foe).count()), (1, 0));
    game.assert_in_step();
    assert_eq!([hero, foe].map(|it| game.shown(it, "Health")), [Some(num!(100)), Some(num!(90))]);
    assert_eq!(game.replica().mispredictions(), 0);
}

#[test]
fn a_cancelled_cast_is_gone_at_once_and_is_never_paid_for() {
    let mut game = Game::new(CONTENT, delay(150));
    let (entity, mend) = (game.hero, game.rules.ability("Mend").unwrap());
    assert_eq!(game.replica().ability_costs(entity, mend, None).unwrap()[0].1, num!(30));
    game.cast("Mend", None).unwrap();
    game.session.run(1);
    game.replica().request(Request::CancelCast { entity, ability: None }).unwrap();
    assert_eq!((game.replica().casts(entity).count(), game.shown(entity, "Health")), (0, Some(num!(90))));
    game.session.run(3);
    assert_eq!((game.real(entity, "Mana"), game.real(entity, "Health")), (num!(50), num!(90)));
    game.assert_in_step();
}
