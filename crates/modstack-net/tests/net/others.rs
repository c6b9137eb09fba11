//! The effects and items that a client is told of, on entities that it does not control.

use modstack::{ItemHandle, num};

use super::support::compare::compare_items;
use super::*;

const CONTENT: &str = "
    tags = ['Cursed', 'Cue.Curse', 'Turn']
    slots = { Hand = 1 }
    attributes = { Armor = 10, Damage.meta = true, Luck = { base = 0, replicate = 'none' } }
    items.Axe = { slot = 'Hand', stats = [{ attribute = 'Armor', add = [1, 900] }, { attribute = 'Luck', add = [1, 900] }] }
    kinds = { ally.public_items = 'worn', captain.extends = 'ally', pile.public_items = 'all', spy = {} }

    [effects]
    Rage = { duration = 20, replicate = 'all', stacking = { limit = 5 } }
    Burn = { duration = 20, replicate = 'involved' }
    Daze = { duration = 2, clock = 'Turn', replicate = 'all' }
    Plot = { duration = 'infinite', vars = { Size = 'arg(Size)' }, replicate = 'all' }
    Ward = { duration = 'infinite', replicate = 'all', absorbs = { attribute = 'Damage', amount = 'arg(Size)' } }
    Quiet = { duration = 20 }
    Curse = { duration = 'arg(Size)', replicate = 'none', grants = ['Cursed'], cues = ['Cue.Curse'], modifiers = [{ attribute = 'Armor', add = -3 }] }
";

fn game() -> Game {
    Game::new(CONTENT, delay(40))
}

fn names(game: &Game, client: usize, entity: Entity) -> Vec<String> {
    let effects = game.session.clients[client].replica.effects(entity);
    effects.map(|it| game.rules.name(it.effect).unwrap().to_owned()).collect()
}

fn apply_sized(game: &mut Game, effect: &str, size: i32, target: Entity) {
    let application =
        Application::of(game.rules.effect(effect).unwrap()).arg(game.rules.arg("Size").unwrap(), size);
    game.session.world.apply(application, target).unwrap();
}

fn spawn_with_axes(game: &mut Game, kind: &str, rolls: [[i32; 2]; 2]) -> (Entity, [ItemHandle; 2]) {
    let (world, axe) = (&mut game.session.world, game.rules.item("Axe").unwrap());
    let entity = world.spawn(game.rules.kind(kind).unwrap()).unwrap();
    let axes = rolls.map(|rolls| world.make_item(axe, entity, &rolls.map(Num::from)).unwrap());
    world.equip(axes[0]).unwrap();
    game.session.show(0, entity, true);
    (entity, axes)
}

#[test]
fn each_client_is_told_of_the_effects_that_content_allows_it() {
    let mut game = game();
    let Game { hero, foe, .. } = game;
    let bystander = game.session.world.spawn(Spawn::any()).unwrap();
    let [victim, witness] = [foe, bystander].map(|entity| game.session.join(entity, delay(40)));
    game.session.show(witness, foe, true);
    ["Rage", "Rage", "Burn", "Quiet"].into_iter().for_each(|effect| game.apply(effect, hero, foe));
    apply_sized(&mut game, "Curse", 20, foe);
    let end = game.session.world.now() + num!(20);
    game.assert_in_step();
    assert_eq!(names(&game, 0, foe), ["Rage", "Burn"]);
    assert_eq!(names(&game, victim, foe), ["Rage", "Burn", "Quiet"]);
    assert_eq!(names(&game, witness, foe), ["Rage"]);

    let rage = |client: usize| game.session.clients[client].replica.effects(foe).next().unwrap();
    assert_eq!((rage(0).stacks, rage(0).source, rage(witness).source), (2, Some(hero), None));
    assert_eq!(rage(0).remaining, Some(end - game.session.clients[0].replica.now()));
}

#[test]
fn what_is_told_of_an_effect_follows_who_sees_and_controls_its_source() {
    let mut game = game();
    let (foe, pet) = (game.foe, game.session.world.spawn(Spawn::any()).unwrap());
    ["Rage", "Burn"].into_iter().for_each(|effect| game.apply(effect, pet, foe));
    let sources = |game: &mut Game| {
        game.session.run(1);
        game.replica().effects(foe).map(|it| it.source).collect::<Vec<_>>()
    };
    assert_eq!(sources(&mut game), [None]);
    game.session.control(0, pet, true);
    assert_eq!(sources(&mut game), [Some(pet); 2]);
    game.session.world.despawn(pet).unwrap();
    assert_eq!(sources(&mut game), [None]);
}

#[test]
fn a_running_timer_costs_no_update_and_a_clock_ignores_time() {
    let mut game = game();
    let foe = game.foe;
    ["Daze", "Rage"].into_iter().for_each(|effect| game.apply(effect, foe, foe));
    game.session.run(1);
    let sent = game.session.clients[0].down.bytes;
    game.session.run(5);
    assert_eq!(game.session.clients[0].down.bytes, sent);
    game.session.world.raise(foe, game.rules.tag("Turn").unwrap(), None).unwrap();
    game.session.run(1);
    assert_eq!(game.replica().effects(foe).next().unwrap().remaining, Some(num!(1)));
}

#[test]
fn an_effect_for_nobody_shows_its_owner_only_what_it_does() {
    let mut game = game();
    let (hero, armor) = (game.hero, game.rules.attribute("Armor").unwrap());
    apply_sized(&mut game, "Curse", 20, hero);
    game.assert_in_step();
    assert_eq!((names(&game, 0, hero).len(), game.shown(hero, "Armor")), (0, Some(num!(7))));
    assert_eq!(game.replica().showing(hero).count(), 1);
    assert!(!game.replica().explain(hero, armor).unwrap().to_string().contains("Curse"));
}

#[test]
fn a_kind_makes_worn_or_all_items_public() {
    let mut game = game();
    let [(captain, axes), (pile, _), (spy, _)] =
        ["captain", "pile", "spy"].map(|kind| spawn_with_axes(&mut game, kind, [[5, 6], [7, 8]]));
    game.session.run(1);
    let counts = [captain, pile, spy].map(|entity| game.replica().items(entity).count());
    assert_eq!(counts, [1, 2, 0]);
    assert_eq!(game.replica().item_rolls(captain, axes[0]), Some(&[Some(num!(5)), None][..]));

    game.events();
    game.session.world.equip(axes[1]).unwrap();
    game.session.run(1);
    let (world, replica) = (&game.session.world, &game.session.clients[0].replica);
    compare_items(world, replica, captain, |it| it.position.is_some()).unwrap();
    let is_swap = matches!(game.events()[..], [ReplicaEvent::Unequipped { item: old, .. }, ReplicaEvent::Equipped { item: new, .. }] if [old, new] == axes);
    assert!(is_swap);
}

#[test]
fn the_bytes_sent_of_others_do_not_depend_on_anything_hidden() {
    let wire = |[variable, absorb, curse, luck, in_bag, spied, worn]: [i32; 7]| {
        let mut game = game();
        let Game { hero, foe, .. } = game;
        game.session.clients[0].down.tap = Some(Vec::new());
        [hero, foe].into_iter().for_each(|entity| apply_sized(&mut game, "Plot", variable, entity));
        apply_sized(&mut game, "Ward", absorb, foe);
        [hero, foe].into_iter().for_each(|entity| apply_sized(&mut game, "Curse", curse, entity));
        spawn_with_axes(&mut game, "ally", [[worn, luck], [in_bag, in_bag]]);
        spawn_with_axes(&mut game, "spy", [[spied; 2]; 2]);
        game.session.run(2);
        game.session.clients[0].down.tap.take().unwrap()
    };
    let changed = |place| wire(std::array::from_fn(|it| if it == place { 700 } else { 50 }));
    let usual = wire([50; 7]);
    for (place, what) in
        ["variable", "absorb", "hidden effect", "hidden roll", "bag", "private item"].iter().enumerate()
    {
        assert_eq!(usual, changed(place), "{what}");
    }
    assert_ne!(usual, changed(6), "what it may see");
}
