//! What a client may not see never reaches it.

use modstack::{LineKind, num};

use super::*;

const RULES: &str = r#"
tags = ["Cue.Hit"]
slots = { Hand = 1 }
relations = { party = {} }
items.Charm = { slot = "Hand", stats = [{ attribute = "Secret", add = [1, 900] }, { attribute = "Armor", add = [1, 9] }] }

[attributes]
Secret = { base = 3, replicate = "none" }
Might = 10
Armor = { base = 100, shape = "value * 2", replicate = "all" }
Block = "Armor / 10"
Luck = "min(Secret, 2)"
Reach = { base = 50, max = "min(Secret, 2) * 10" }
Mana = { pool = true, max = 100 }
Damage = { drains = ["Mana"] }

[effects]
Plate = { duration = "infinite", modifiers = [{ attribute = "Armor", add = 20 }] }
Fate = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "min(Secret, 2)" }, { attribute = "Secret", add = 7 }] }
Omen = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "min(snapshot(Secret), 2) * 2" }] }
Gift = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "min(source.Might, 5)" }] }
Hex = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "min(arg(Size), 1)" }] }
Rally = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "min(Might, 8)" }] }
Lucky = { duration = "infinite", modifiers = [{ attribute = "Luck", percent = 50 }] }
Windfall = { modifiers = [{ attribute = "Might", add = "Secret" }] }

[abilities]
Hex = { args = { Size = "Might" }, target = ["Hex"] }
Lucky = { self = ["Lucky"] }
Windfall = { cost = { Mana = 1 }, self = ["Windfall", "Fate"] }
Wager = { cost = { Mana = "Secret" }, cooldown = 9 }
"#;

/// A game in which hidden values differ as told, while all that client 0 may see stays the same.
fn wire(secret: i32, foes_might: i32, seed: u64, own_might: i32) -> Vec<Vec<u8>> {
    let mut game = Game::new(RULES, delay(40));
    let Game { hero, foe, .. } = game;
    game.session.clients[0].down.tap = Some(Vec::new());
    game.session.world.set_seed(seed);
    [hero, foe, Entity::GLOBAL].into_iter().for_each(|entity| game.set(entity, "Secret", secret));
    [foe, Entity::GLOBAL].into_iter().for_each(|entity| game.set(entity, "Might", foes_might));
    game.set(hero, "Might", own_might);
    game.set(foe, "Damage", foes_might);
    for (effect, target) in [("Plate", hero), ("Fate", hero), ("Omen", hero), ("Gift", hero), ("Rally", foe)]
    {
        game.apply(effect, foe, target);
    }
    let (world, rules) = (&mut game.session.world, &game.rules);
    world.link(hero, rules.relation("party").unwrap(), foe).unwrap();
    world.use_ability(foe, rules.ability("Hex").unwrap(), Some(hero)).unwrap();
    let charm = world.make_item(rules.item("Charm").unwrap(), hero, &[secret.into(), num!(4)]).unwrap();
    world.equip(charm).unwrap();
    world.add_modifier(hero, modstack::Modifier::add(rules.attribute("Secret").unwrap(), secret)).unwrap();
    game.assert_in_step();
    assert_eq!(game.replica().item_rolls(hero, charm), Some(&[None, Some(num!(4))][..]));
    game.session.clients[0].down.tap.take().unwrap()
}

#[test]
fn the_bytes_sent_do_not_depend_on_anything_hidden() {
    let usual = wire(11, 20, 1, 10);
    assert_eq!(usual, wire(777, 20, 1, 10), "an attribute that is for nobody");
    assert_eq!(usual, wire(11, 64, 1, 10), "another's own attribute, and a meta one");
    assert_eq!(usual, wire(11, 20, 99, 10), "the seed");
    assert_ne!(usual, wire(11, 20, 1, 12), "what it may see");
}

#[test]
fn hidden_lines_merge_into_one() {
    let mut game = Game::new(RULES, delay(40));
    let (hero, armor) = (game.hero, game.rules.attribute("Armor").unwrap());
    game.apply("Gift", hero, hero);
    ["Plate", "Fate", "Omen", "Gift"].into_iter().for_each(|effect| game.apply(effect, game.foe, hero));
    game.assert_in_step();
    let explanation = game.replica().explain(hero, armor).unwrap();
    let lines: Vec<_> = explanation.lines.iter().map(|line| (&*line.label, line.change)).collect();
    assert_eq!(lines, [("Gift", num!(5)), ("Plate", num!(20)), ("Hidden", num!(147))]);
    assert_eq!((explanation.value, explanation.lines[2].kind), (num!(272), LineKind::Hidden));
    assert!(explanation.to_string().ends_with("+147"), "{explanation}");
    assert_eq!(game.shown(hero, "Block"), Some(num!(27.2)));
}

#[test]
fn a_formula_that_reads_a_hidden_value_is_not_predicted() {
    let mut game = Game::new(RULES, delay(150));
    let hero = game.hero;
    game.set(hero, "Secret", 30);
    game.cast("Wager", None).unwrap();
    game.cast("Windfall", None).unwrap();
    let shown = |game: &Game| ["Mana", "Might", "Armor", "Reach"].map(|name| game.shown(hero, name).unwrap());
    assert_eq!(shown(&game), [num!(99), num!(10), num!(200), num!(20)]);
    game.assert_in_step();
    assert_eq!(shown(&game), [num!(69), num!(40), num!(204), num!(20)]);
    assert_eq!(game.cast("Wager", None), Err(Refusal::Rules(modstack::ErrorKind::Cooldown)));
    assert_eq!(game.replica().mispredictions(), 0);
}

#[test]
fn modifiers_on_a_base_that_reads_a_hidden_value_are_predicted() {
    let mut game = Game::new(RULES, delay(150));
    game.cast("Lucky", None).unwrap();
    assert_eq!(game.shown(game.hero, "Luck"), Some(num!(3)));
}

#[test]
fn a_client_needs_no_code_for_natives() {
    let rules = Rules::parse(
        r#"
        calculations.Double = { native = true, reads = ["Might"] }
        attributes = { Might = 10, Force = "calc(Double)", Armor = 1 }
        effects.Boon = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "calc(Double)" }] }
        "#,
    );
    let world = World::builder(&rules.unwrap()).track_changes(true).calculation("Double", |_| num!(20));
    let mut game = Game::of(world.build().unwrap(), delay(40), Settings::default());
    game.apply("Boon", game.hero, game.hero);
    game.assert_in_step();
    assert_eq!(["Force", "Armor"].map(|name| game.shown(game.hero, name)), [Some(num!(20)), Some(num!(21))]);
}
