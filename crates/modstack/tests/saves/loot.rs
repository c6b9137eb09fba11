//! Levels, affixes and sockets in saves and exported items.

use modstack::*;

use crate::damage::resealed;

const SMITHY: &str = r#"
attributes = { Harm = 5, Life = 10 }
slots = { Hand = 1, Gem = 0 }
affixes.Honed = { pool = "Prefix", stats = [{ attribute = "Harm", add = [1, 9] }, { attribute = "Life", add = [1, 9] }] }
affixes.Cruel = { pool = "Prefix", stats = [{ attribute = "Harm", percent = 50, local = true }] }
items.Axe = { slot = "Hand", affixes.Prefix = { roll = 0, max = 2 }, sockets.Gem = 2, stats = [{ attribute = "Harm", add = "level" }] }
items.Ruby = { slot = "Gem", stats = [{ attribute = "Harm", add = "10 * level" }] }
"#;

fn edited(old: &str, new: &str) -> Rules {
    assert!(SMITHY.contains(old));
    Rules::parse(&SMITHY.replace(old, new)).unwrap()
}

/// A hero who wears an axe of level 6 with both affixes, and a ruby of level 2 in its second socket.
fn armed() -> (World, Entity, ItemHandle) {
    let rules = Rules::parse(SMITHY).unwrap();
    let mut world = World::new(&rules).unwrap();
    let hero = world.spawn(Spawn::any()).unwrap();
    let [axe, ruby] = [("Axe", 6), ("Ruby", 2)].map(|(name, level)| {
        world.give_item(NewItem::of(rules.item(name).unwrap()).level(level), hero).unwrap()
    });
    world.add_affix_with_rolls(axe, rules.affix("Honed").unwrap(), &[num!(4), num!(7)]).unwrap();
    world.add_affix(axe, rules.affix("Cruel").unwrap()).unwrap();
    world.socket_at(ruby, axe, 1).unwrap();
    world.equip(axe).unwrap();
    (world, hero, axe)
}

fn harm_and_life(world: &World, hero: Entity) -> [Num; 2] {
    ["Harm", "Life"].map(|name| world.value(hero, world.rules().attribute(name).unwrap()).unwrap())
}

#[test]
fn a_copy_keeps_what_edited_content_still_has_a_place_for() {
    let honed = r#"{ attribute = "Harm", add = [1, 9] }, { attribute = "Life", add = [1, 9] }"#;
    let swapped = r#"{ attribute = "Life", add = [1, 3] }, { attribute = "Harm", add = [1, 9] }"#;
    for (rules, harm, life, misfits) in [
        (edited("Life = 10", "Life = 10, Luck = 1"), 50, 17, &[][..]),
        (edited(honed, swapped), 50, 17, &[]),
        (edited("max = 2", "max = 1"), 50, 17, &[]),
        (edited("affixes.Cruel", "renames.affixes.Cruel = 'Vile'\naffixes.Vile"), 50, 17, &[]),
        (edited("affixes.Cruel", "affixes.Vile"), 35, 17, &["Cruel"]),
        (edited(", local = true", ""), 52, 17, &[]),
        (edited("sockets.Gem = 2", "sockets.Gem = 1"), 20, 17, &["Ruby"]),
        (edited("items.Ruby", "items.Opal"), 20, 17, &["Ruby"]),
    ] {
        let (old, hero, axe) = armed();
        let mut world = World::new(&rules).unwrap();
        let report = world.load(&old.save(), Misfits::Drop).unwrap();
        let (buyer, parcel) = (world.spawn(Spawn::any()).unwrap(), old.export_item(axe).unwrap());
        assert_eq!(world.import_item(&parcel, buyer, Misfits::Refuse).is_ok(), misfits.is_empty());
        let (bought, of_import) = world.import_item(&parcel, buyer, Misfits::Drop).unwrap();
        world.equip(bought).unwrap();
        for (wearer, report) in [(hero, report), (buyer, of_import)] {
            assert_eq!(
                harm_and_life(&world, wearer).map(Num::floor),
                [harm, life].map(Num::from_int),
                "{report}"
            );
            assert_eq!(report.misfits().iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), misfits);
        }
        world.validate().unwrap();
    }
}

#[test]
fn a_refused_import_of_an_item_changes_nothing() {
    let (old, hero, axe) = armed();
    let parcel = old.export_item(axe).unwrap();
    let roomy = || Capacity::new(2);
    for (rules, capacity, bytes, kind) in [
        (edited("items.Axe", "items.Club"), roomy(), &parcel, ErrorKind::Incompatible),
        (old.rules().clone(), roomy().items(1), &parcel, ErrorKind::Capacity),
        (old.rules().clone(), roomy().affixes(1), &parcel, ErrorKind::Capacity),
        (old.rules().clone(), roomy(), &old.export(hero).unwrap(), ErrorKind::Corrupt),
    ] {
        let mut world = World::builder(&rules).capacity(capacity).build().unwrap();
        let before = world.state_hash();
        assert_eq!(world.import_item(bytes, Entity::GLOBAL, Misfits::Drop).unwrap_err().kind(), kind);
        assert_eq!(world.state_hash(), before);
        world.validate().unwrap();
    }
}

#[test]
fn altered_loot_with_a_good_checksum_is_refused_or_sound() {
    let (old, _, axe) = armed();
    let (originals, mut accepted) = ([old.save(), old.export_item(axe).unwrap()], 0);
    for (original, byte) in originals.iter().flat_map(|it| [0, 1, 2, 127].map(|byte| (it, byte))) {
        for position in 11..original.len() - 8 {
            let (mut bytes, mut world) = (original.clone(), World::new(old.rules()).unwrap());
            bytes[position] = byte;
            let bytes = resealed(bytes);
            if world.load(&bytes, Misfits::Drop).is_ok()
                || world.import_item(&bytes, Entity::GLOBAL, Misfits::Drop).is_ok()
            {
                accepted += 1;
                let owners = world.entities().chain([Entity::GLOBAL]);
                for copy in Vec::from_iter(owners.flat_map(|owner| world.items(owner).unwrap())) {
                    _ = (world.equip(copy.handle), world.reroll_stats(copy.handle));
                }
            }
            world.validate().unwrap_or_else(|error| panic!("with {byte} at {position}, {error}"));
        }
    }
    assert!(accepted > 100, "only {accepted} got past validation");
}
