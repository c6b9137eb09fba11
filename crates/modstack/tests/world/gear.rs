//! Item rolls, the ranks of gear's refusals, and the status of abilities.

use std::collections::BTreeMap;

use modstack::{ErrorKind, Num, World, num};

use crate::{refusal, start};

const CONTENT: &str = r#"
tags = ["Silenced", "Undead", "Dash"]
attributes = { Level = 1, Attack = 100, Luck = 0, Mana = { pool = true, max = 50 } }
slots = { Ring = 2 }
titles = { Hero = {}, Sage = {} }
items.Crown = { slot = "Ring", requires = "Level >= 5" }
sets.Pair = { bonuses = [{ pieces = 2, stats = [{ attribute = "Level", add = 4 }] }] }
[items.Band]
slot = "Ring"
set = "Pair"
stats = [
  { attribute = "Attack", multiply_additive = [1.1, 1.3], step = 0.05 },
  { attribute = "Attack", add = 10 },
  { attribute = "Luck", add = [0.5, 0.52] },
  { tag = "Dash", count = [1, 2] },
]
[abilities.Banish]
requires = "not has(Silenced) and target.has(Undead)"
cost = { Mana = 30 }
cooldown = 4
"#;

#[test]
fn rolls_are_uniform_over_their_steps() {
    let (mut world, names, [hero]) = start(CONTENT);
    let mut counts = [(); 3].map(|()| BTreeMap::new());
    for _ in 0..3_000 {
        let band = world.roll_item(names.id("Band"), hero).unwrap();
        for (counts, roll) in counts.iter_mut().zip(world.item_rolls(band).unwrap()) {
            *counts.entry(roll.to_string()).or_insert(0usize) += 1;
        }
        world.discard_item(band).unwrap();
    }
    let steps = [&["1.1", "1.15", "1.2", "1.25", "1.3"][..], &["0.5", "0.51", "0.52"], &["1", "2"]];
    for (counts, steps) in counts.iter().zip(steps) {
        assert!(counts.keys().eq(steps), "{counts:?}");
        assert!(counts.values().all(|count| count.abs_diff(3_000 / steps.len()) < 100), "{counts:?}");
    }
}

#[test]
fn rolls_follow_the_seed_and_no_other_entitys_draws() {
    let rolls = |seed, draws_of_other| {
        let (mut world, names, [hero, other]) = start(CONTENT);
        world.set_seed(seed);
        [(); 8].map(|()| {
            (0..draws_of_other).for_each(|_| _ = world.roll_item(names.id("Band"), other).unwrap());
            let band = world.roll_item(names.id("Band"), hero).unwrap();
            world.item_rolls(band).unwrap().collect::<Vec<_>>()
        })
    };
    assert_eq!(rolls(1, 0), rolls(1, 3));
    assert_ne!(rolls(1, 0), rolls(2, 0));
}

#[test]
fn copies_keep_their_own_rolls_through_equipping_and_trading() {
    let (mut world, names, [hero, buyer]) = start(CONTENT);
    let rolls = [[num!(1.1), num!(0.5), num!(1)], [num!(1.3), num!(0.52), num!(2)]];
    let [poor, fine] = rolls.map(|rolls| world.make_item(names.id("Band"), hero, &rolls).unwrap());
    let worn = |world: &World, entity| {
        let attack = world.value(entity, names.id("Attack")).unwrap();
        (
            attack,
            world.tag_count(entity, names.id("Dash")).unwrap(),
            world.pieces_worn(entity, names.id("Pair")).unwrap(),
        )
    };
    assert_eq!([poor, fine].map(|item| world.equip(item).unwrap()), [None, None]);
    assert_eq!(worn(&world, hero), (num!(168), 3, 2));
    world.hand_item(fine, buyer).unwrap();
    assert_eq!((world.item(fine).unwrap().owner, world.item(fine).unwrap().position), (buyer, None));
    world.equip(fine).unwrap();
    assert_eq!([worn(&world, hero), worn(&world, buyer)], [(num!(121), 1, 1), (num!(143), 2, 1)]);
    assert!(world.item_rolls(fine).unwrap().eq(rolls[1]));
    assert!(world.items(hero).unwrap().map(|copy| copy.handle).eq([poor]));
}

#[test]
fn equipping_is_refused_in_rank_and_tested_with_what_is_worn_now() {
    let (mut world, names, [hero]) = start(CONTENT);
    let [crown, first, second] =
        ["Crown", "Band", "Band"].map(|it| world.roll_item(names.id(it), hero).unwrap());
    assert_eq!(refusal(world.unequip(crown)), ErrorKind::NotEquipped);
    assert_eq!(refusal(world.equip(crown)), ErrorKind::Requirement);
    world.equip(first).unwrap();
    world.equip(second).unwrap();
    assert_eq!(world.equip(crown).unwrap(), Some(first));
    assert_eq!(world.value(hero, names.id("Level")).unwrap(), num!(1));
    assert_eq!(refusal(world.equip(crown)), ErrorKind::Equipped);
}

#[test]
fn a_title_is_too_soon_before_it_is_not_owned() {
    let (mut world, names, [hero]) = start(CONTENT);
    let (owned, other) = (names.id("Hero"), names.id("Sage"));
    world.unlock_title(hero, owned).unwrap();
    assert_eq!([owned, other].map(|title| world.owns_title(hero, title).unwrap()), [true, false]);
    assert_eq!(refusal(world.choose_title(hero, Some(other))), ErrorKind::NotOwned);
    world.choose_title(hero, Some(owned)).unwrap();
    world.advance(num!(0.999999)).unwrap();
    assert_eq!(refusal(world.choose_title(hero, Some(other))), ErrorKind::TooSoon);
    world.advance(num!(0.000001)).unwrap();
    assert_eq!(refusal(world.choose_title(hero, Some(other))), ErrorKind::NotOwned);
}

#[test]
fn an_abilitys_status_says_why_not_and_for_how_long() {
    let (mut world, names, [priest, ghoul]) = start(CONTENT);
    let (banish, silenced) = (names.id("Banish"), names.id("Silenced"));
    world.add_tag(ghoul, names.id("Undead"), 1).unwrap();
    let status = |world: &World, target| {
        let status = world.ability_status(priest, banish, target).unwrap();
        assert_eq!(
            world.clone().use_ability(priest, banish, target).err().map(|it| it.kind()),
            status.refusal
        );
        (status.refusal, status.cooldown)
    };
    assert_eq!(status(&world, None), (Some(ErrorKind::Requirement), Num::ZERO));
    assert_eq!(status(&world, Some(ghoul)), (None, Num::ZERO));
    world.use_ability(priest, banish, Some(ghoul)).unwrap();
    world.advance(num!(1.5)).unwrap();
    world.add_tag(priest, silenced, 1).unwrap();
    assert_eq!(status(&world, Some(ghoul)), (Some(ErrorKind::Requirement), num!(2.5)));
    world.remove_tag(priest, silenced, 1).unwrap();
    assert_eq!(status(&world, Some(ghoul)), (Some(ErrorKind::Cooldown), num!(2.5)));
    world.advance(num!(2.5)).unwrap();
    assert_eq!(status(&world, Some(ghoul)), (Some(ErrorKind::Cost), Num::ZERO));
    world.set_base(priest, names.id("Mana"), 30).unwrap();
    assert_eq!(status(&world, Some(ghoul)), (None, Num::ZERO));
}

#[test]
fn any_item_can_be_compared_with_what_is_worn() {
    let (mut world, names, [hero, orc]) = start(CONTENT);
    let mut band = |owner, attack| {
        let band = world.make_item(names.id("Band"), owner, &[attack, num!(0.5), num!(1)]).unwrap();
        world.equip(band).unwrap();
        band
    };
    let [worn, _, loot] = [band(hero, num!(1.1)), band(hero, num!(1.1)), band(orc, num!(1.3))];
    let crown = world.roll_item(names.id("Crown"), orc).unwrap();
    world.drain_events().for_each(drop);
    let hash = world.state_hash();
    let mut compared = |wearer, item| -> Vec<_> {
        let changes = world.compare_item(wearer, item).unwrap();
        changes.iter().map(|it| (names.0.name(it.attribute).unwrap(), it.before, it.after)).collect()
    };
    assert_eq!(compared(hero, loot), [("Attack", num!(144), num!(168))]);
    assert_eq!(compared(hero, worn), []);
    // The orc is below the crown's level, and has a free finger.
    assert_eq!(compared(orc, crown), []);
    assert_eq!(compared(hero, crown)[0], ("Attack", num!(144), num!(121)));
    assert_eq!((world.state_hash(), world.drain_events().len()), (hash, 0));
}

#[test]
fn a_cooldown_can_be_set_and_cleared() {
    let (mut world, names, [hero]) = start(CONTENT);
    let banish = names.id("Banish");
    world.add_tag(hero, names.id("Undead"), 1).unwrap();
    world.set_cooldown(hero, banish, 9).unwrap();
    world.advance(2).unwrap();
    let status = world.ability_status(hero, banish, None).unwrap();
    assert_eq!((status.refusal, status.cooldown), (Some(ErrorKind::Cooldown), num!(7)));
    assert_eq!(refusal(world.set_cooldown(hero, banish, -1)), ErrorKind::Invalid);
    for outcome in [Ok(()), Err("the user has too little `Mana` to pay the ability's `cost`".to_owned())] {
        world.set_cooldown(hero, banish, 0).unwrap();
        assert_eq!(world.use_ability(hero, banish, None).map_err(|error| error.to_string()), outcome);
    }
}

#[test]
fn unlocked_titles_are_listed_by_name() {
    let (mut world, names, [hero, orc]) = start(CONTENT);
    ["Sage", "Hero"].into_iter().for_each(|title| world.unlock_title(hero, names.id(title)).unwrap());
    assert_eq!(world.titles(hero).unwrap(), [names.id("Hero"), names.id("Sage")]);
    assert_eq!(world.titles(orc).unwrap(), []);
}

#[test]
fn a_bad_roll_is_named_with_its_range() {
    let (mut world, names, [hero]) = start(CONTENT);
    let mut complaint =
        |rolls: [Num; 3]| world.make_item(names.id("Band"), hero, &rolls).unwrap_err().to_string();
    assert_eq!(
        complaint([num!(1.1), num!(7), num!(1)]),
        "roll 2 for `Band` is 7, which is not in its range from 0.5 to 0.52"
    );
    assert_eq!(
        complaint([num!(1.1), num!(0.5), num!(1.5)]),
        "roll 3 for `Band` is 1.5, which is not a whole count from 1 to 2"
    );
}

#[test]
fn choosing_or_equipping_what_is_worn_changes_nothing() {
    let (mut world, names, [hero]) = start(
        "attributes.Gold = 0\nslots.Hand = 1
        effects.Stipend = { duration = 'infinite', period = 100, modifiers = [{ attribute = 'Gold', add = 5 }] }
        titles.Sir.effects = ['Stipend']
        items.Purse = { slot = 'Hand', effects = ['Stipend'] }",
    );
    let (sir, purse) = (names.id("Sir"), world.roll_item(names.id("Purse"), hero).unwrap());
    world.unlock_title(hero, sir).unwrap();
    world.choose_title(hero, Some(sir)).unwrap();
    world.equip(purse).unwrap();
    world.advance(2).unwrap();
    world.drain_events().for_each(drop);
    let before = world.state_hash();
    world.choose_title(hero, Some(sir)).unwrap();
    assert_eq!(refusal(world.equip_at(purse, 0)), ErrorKind::Equipped);
    assert_eq!((world.state_hash(), world.drain_events().len()), (before, 0));
    assert_eq!(world.value(hero, names.id("Gold")).unwrap(), num!(10));
}
