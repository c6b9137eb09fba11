//! Variables, clocks and triggers with scripts are the server's to play, and the client shows what came of them.

use modstack::{Command, num};

use super::*;

#[test]
fn a_client_keeps_step_with_a_melee() {
    for (seed, rules) in (0..3).flat_map(|seed| [(seed, melee::rules()), (seed, melee::casting_rules())]) {
        let mut world = World::builder(&rules).track_changes(true).seed(seed).build().unwrap();
        world.spawn(Spawn::any()).unwrap();
        let mut game = Game::of(world, delay(0), Settings::default().margin(0).patience(0));
        let (step, mut melee) = (game.session.step, melee::Melee(seed));
        for _ in 0..25 {
            for _ in 0..12 {
                let command = melee.command(&game.session.world);
                if !matches!(
                    command,
                    Command::Despawn { .. } | Command::Advance { .. } | Command::AdvanceUntil { .. }
                ) {
                    _ = game.session.world.execute(&command);
                }
            }
            game.session.step = step;
            game.session.run(1);
            // With the clock still, what is left can be compared, whether it counts time or turns.
            game.session.step = Num::ZERO;
            game.assert_in_step();
        }
    }
}

#[test]
fn tables_and_variables_wait_for_the_server_and_a_clock_ignores_the_clients_time() {
    let content = "
        tags = ['Turn']
        attributes = { Plain = 0, Listed = 0, Kept = 0 }
        effects.Plain = { duration = 2, clock = 'Turn', args = { Size = 3 }, modifiers = [{ attribute = 'Plain', add = 'arg(Size)' }] }
        effects.Listed = { duration = 99, modifiers = [{ attribute = 'Listed', add = 1 }] }
        effects.Kept = { duration = 99, vars = { Size = 7 }, modifiers = [{ attribute = 'Kept', add = 'var(Size)' }] }
        abilities.All.self = ['Plain', { effect = 'Listed', stacks = 5 }, 'Kept']
    ";
    let mut game = Game::new(content, delay(150));
    let shown = |game: &Game| ["Plain", "Listed", "Kept"].map(|it| game.shown(game.hero, it).unwrap());
    game.cast("All", None).unwrap();
    assert_eq!(shown(&game), [num!(3), num!(0), num!(0)]);
    game.session.run(5);
    assert_eq!(shown(&game), [num!(3), num!(5), num!(7)]);
    for _ in 0..2 {
        game.session.world.raise(game.hero, game.rules.tag("Turn").unwrap(), None).unwrap();
    }
    game.session.run(1);
    assert_eq!(shown(&game)[0], num!(0));
}
