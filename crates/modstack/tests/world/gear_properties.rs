//! What holds for any stat list, and for any sequence of changes of gear.

use std::collections::BTreeSet;

use fastrand::Rng;
use modstack::*;

use crate::{Names, spawn, start};

/// Each key with its operation, and the range of its magnitudes in hundredths.
const KEYS: [(&str, Op, i64, i64); 6] = [
    ("add", Op::Add, -2_000, 5_000),
    ("add_final", Op::AddFinal, -2_000, 5_000),
    ("percent", Op::MultiplyAdditive, -3_000, 9_000),
    ("multiply_additive", Op::MultiplyAdditive, 70, 250),
    ("divide_additive", Op::DivideAdditive, 95, 200),
    ("multiply_compound", Op::MultiplyCompound, 50, 200),
];

fn hundredths(count: i64) -> Num {
    Num::from_raw(count * 10_000)
}

#[test]
fn the_slots_of_any_stat_list_give_what_separate_modifiers_would() {
    let mut collapsed = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (mut written, mut rolls, mut apart) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..rng.u32(1..14) {
            let (key, op, least, most) = KEYS[rng.usize(..KEYS.len())];
            let (subject, attribute) = [
                ("attribute = 'Might'", "Might"),
                ("attribute = 'Wit'", "Wit"),
                ("trait = 'Primary'", "Might"),
            ][rng.usize(..3)];
            let magnitude = hundredths(rng.i64(least..=most));
            if rng.bool() {
                rolls.push(magnitude);
                written.push(format!(
                    "{{ {subject}, {key} = [{}, {}], step = 0.01 }}",
                    hundredths(least),
                    hundredths(most)
                ));
            } else {
                written.push(format!("{{ {subject}, {key} = {magnitude} }}"));
            }
            apart.push((attribute, key, op, magnitude));
        }
        let content = format!(
            "tags = ['Warrior']\nattributes = {{ Might = 37.5, Wit = 11 }}\nslots.Ring = 1\n\
             traits.Primary = {{ Warrior = 'Might' }}\nitems.Band = {{ slot = 'Ring', stats = [{}] }}",
            written.join(", ")
        );
        let (mut world, names, [wearer, model]) = start(&content);
        world.add_tag(wearer, names.id("Warrior"), 1).unwrap();
        let band = world.make_item(names.id("Band"), wearer, &rolls).unwrap();
        world.equip(band).unwrap();
        for &(attribute, key, op, magnitude) in &apart {
            let attribute = names.id(attribute);
            let modifier = if key == "percent" {
                Modifier::percent(attribute, magnitude)
            } else {
                Modifier::new(attribute, op, magnitude)
            };
            world.add_modifier(model, modifier).unwrap();
        }
        collapsed += apart.len().saturating_sub(names.0.item_slots(names.id("Band")).unwrap().len());

        for name in ["Might", "Wit"] {
            let [slotted, separate] =
                [wearer, model].map(|entity| world.value(entity, names.id(name)).unwrap());
            // Three factors of two decimal places still multiply exactly.
            let factors =
                apart.iter().filter(|stat| stat.0 == name && stat.2 == Op::MultiplyCompound).count();
            let tolerance = if factors > 3 { num!(0.01) } else { Num::ZERO };
            assert!(
                (slotted - separate).abs() <= tolerance,
                "seed {seed}: {slotted} ≠ {separate} in\n{content}"
            );
        }
    }
    assert!(collapsed > 100, "only {collapsed} stats shared a slot");
}

const WARDROBE: &str = r#"
tags = ["Class.Warrior", "Class.Mage", "Skill.Dash", "Skill.Blink", "Set.Ember", "Warm"]
settings.title_cooldown = 0
attributes = { Might = 10, Wit = 7, Attack = "Might * 2 + count(Skill)", Health = { pool = "keep_ratio", max = "Attack" } }
groups.Edge = { weights = [1, 0.7] }
slots = { Weapon = 1, Ring = 2, Gem = 0 }
traits.Primary = { "Class.Warrior" = "Might", "Class.Mage" = "Wit" }
effects.Warmth = { duration = "infinite", while = "Wit > 8", grants = ["Warm"], modifiers = [{ attribute = "Attack", percent = 7 }] }
titles.Hero = { stats = [{ attribute = "Might", multiply_compound = 1.07 }, { tag = "Class.Warrior" }] }
titles.Lore = { kind = "knowledge", stats = [{ attribute = "Wit", override = 9 }], effects = ["Warmth"] }

[sets.Ember]
tag = "Set.Ember"
bonuses = [
  { pieces = 2, stats = [{ attribute = "Wit", add = 3 }, { tag = "Skill.Blink", count = 2 }] },
  { pieces = 3, stats = [{ attribute = "Attack", divide_additive = 1.3, when = "has(Warm)" }], effects = ["Warmth"] },
]

[affixes]
Honed = { pool = "Prefix", family = "Edge", stats = [{ attribute = "Attack", add = [1.5, 9.5] }] }
Keen = { pool = "Prefix", family = "Edge", weight = "level", stats = [{ attribute = "Attack", add = "level / 3" }] }
Cruel = { pool = "Prefix", stats = [{ attribute = "Attack", percent = [11, 77], local = true }] }
Cosy = { stats = [{ tag = "Skill.Dash", count = [1, 2] }], effects = ["Warmth"] }

[items]
Ruby = { slot = "Gem", set = "Ember", affixes.Prefix = [0, 1], stats = [{ attribute = "Attack", add = "level * Wit / 7" }] }
Flint = { slot = "Gem", stats = [{ attribute = "Attack", divide_additive = "1 + level / 9", local = true }] }
Axe = { slot = "Weapon", set = "Ember", affixes.Prefix = [0, 2], sockets.Gem = 2, stats = [{ attribute = "Attack", multiply_compound = [1.01, 1.99] }] }
Staff = { slot = "Weapon", affixes.Prefix = 1, sockets = { Gem = 1, Ring = 1 }, stats = [{ tag = "Class.Mage" }, { attribute = "Attack", add = "Wit / 3" }] }
Band = { slot = "Ring", set = "Ember", stats = [{ trait = "Primary", add = [1, 5] }, { tag = "Skill.Dash", count = [1, 3] }] }
Loop = { slot = "Ring", stats = [{ attribute = "Might", percent = [5, 25], group = "Edge" }], effects = ["Warmth"] }
"#;

/// Every value but the pool's, every tag count, and the number of effects and of explained lines.
fn looks(world: &World, names: &Names, entity: Entity) -> impl PartialEq + std::fmt::Debug + use<> {
    let explained = ["Might", "Wit", "Attack"].map(|name| {
        (
            world.value(entity, names.id(name)).unwrap(),
            world.explain(entity, names.id(name)).unwrap().lines.len(),
        )
    });
    (explained, world.tags(entity).unwrap(), world.effects(entity).unwrap().count())
}

fn affixes(world: &World, item: ItemHandle) -> Vec<(AffixId, Vec<Num>)> {
    let with_rolls = |affix| (affix, world.affix_rolls(item, affix).unwrap().collect());
    world.item_affixes(item).unwrap().map(with_rolls).collect()
}

fn change_gear(world: &mut World, rng: &mut Rng, people: &[Entity], items: &[ItemHandle]) -> Option<u32> {
    let (item, person, sort) = (*rng.choice(items)?, *rng.choice(people)?, rng.u32(..12));
    let (host, affix) = (*rng.choice(items)?, world.rules().ids().nth(rng.usize(..4))?);
    let outcome = match sort {
        0 => world.equip(item).map(drop),
        1 => world.equip_at(item, rng.u32(..2)).map(drop),
        2 => world.unequip(item),
        3 => world.hand_item(item, person),
        4 => world.socket(item, host).map(drop),
        5 => world.socket_at(item, host, rng.u32(..2)).map(drop),
        6 => world.upgrade_item(item, rng.i32(1..9)),
        7 => world.add_affix(item, affix),
        8 => world.add_random_affix(item, world.rules().ids().next()?).map(drop),
        9 => world.remove_affix(item, affix),
        // A copy's own rolls cannot be put back.
        10 if world.item_rolls(item).ok()?.len() == 0 => world.reroll_item(item, &[]),
        10 => return None,
        _ => world.choose_title(person, world.rules().ids().nth(rng.usize(..3))),
    };
    outcome.ok().map(|()| sort)
}

#[test]
fn any_changes_of_gear_once_undone_leave_everything_as_it_was() {
    let (names, mut sorts) = (Names::of(WARDROBE), BTreeSet::new());
    for seed in 0..100 {
        let (mut rng, mut world) =
            (Rng::with_seed(seed), World::builder(&names.0).seed(seed).build().unwrap());
        let people: [Entity; 2] = spawn(&mut world);
        let mut items = Vec::new();
        for (person, class) in people.into_iter().zip(["Class.Warrior", "Class.Mage"]) {
            world.add_tag(person, names.id(class), 1).unwrap();
            names.0.ids().for_each(|title| world.unlock_title(person, title).unwrap());
            items.extend(names.0.ids().map(|item| world.roll_item(item, person).unwrap()));
        }
        (0..rng.u32(..200)).for_each(|_| _ = change_gear(&mut world, &mut rng, &people, &items));
        let before = people.map(|person| looks(&world, &names, person));
        let titles = people.map(|person| (person, world.title(person).unwrap()));
        let mut places: Vec<_> =
            items.iter().map(|&item| (world.item(item).unwrap(), affixes(&world, item))).collect();

        sorts.extend((0..200).filter_map(|_| change_gear(&mut world, &mut rng, &people, &items)));

        rng.shuffle(&mut places);
        for (ItemCopy { handle, owner, level, .. }, had) in &places {
            world.upgrade_item(*handle, *level).unwrap();
            affixes(&world, *handle).iter().for_each(|it| world.remove_affix(*handle, it.0).unwrap());
            had.iter().for_each(|(affix, rolls)| world.add_affix_with_rolls(*handle, *affix, rolls).unwrap());
            world.hand_item(*handle, *owner).unwrap();
        }
        for (ItemCopy { handle, position, socket, .. }, _) in places {
            position.into_iter().for_each(|position| _ = world.equip_at(handle, position).unwrap());
            socket.into_iter().for_each(|(host, at)| _ = world.socket_at(handle, host, at).unwrap());
        }
        titles.into_iter().for_each(|(person, title)| world.choose_title(person, title).unwrap());
        assert_eq!(people.map(|person| looks(&world, &names, person)), before, "seed {seed}");
    }
    assert_eq!(sorts.len(), 12);
}
