//! Levels, affixes and sockets: what is told, shown and drawn.

use modstack::*;

use crate::{refusal, start};

const SMITHY: &str = r#"
tags = ["Doomed"]
attributes = { Harm = 5, Life = 10 }
slots = { Hand = 1, Gem = 0 }
sets.Alpha.bonuses = [{ pieces = 1, stats = [{ attribute = "Life", override = 1 }] }]
sets.Omega.bonuses = [{ pieces = 1, stats = [{ attribute = "Life", override = 2 }] }]

[affixes]
Honed = { pool = "Prefix", weight = 3, stats = [{ attribute = "Harm", add = [1, 9] }] }
Cruel = { pool = "Prefix", stats = [{ attribute = "Harm", percent = 50, local = true }] }
Cursed = { pool = "Curse", stats = [{ attribute = "Life", add = "Harm * 2" }, { tag = "Doomed", count = [1, 9] }] }

[items]
Axe = { slot = "Hand", affixes = { Prefix = { max = 2 }, Curse = { max = 1 } }, sockets.Gem = 2, stats = [{ attribute = "Harm", add = "level" }] }
Staff = { slot = "Hand", set = "Omega", sockets.Gem = 1 }
Ruby = { slot = "Gem", stats = [{ attribute = "Harm", add = 10 }] }
Leech = { slot = "Gem", set = "Alpha", stats = [{ attribute = "Harm", add = "Life" }] }
"#;

#[test]
fn each_craft_is_told_and_a_tooltip_and_a_comparison_have_all_of_a_copy() {
    let (mut world, names, [smith, buyer]) = start(SMITHY);
    let [axe, ruby] = ["Axe", "Ruby"].map(|name| world.roll_item(names.id(name), smith).unwrap());
    world.add_affix_with_rolls(axe, names.id("Honed"), &[num!(4)]).unwrap();
    world.add_affix(axe, names.id("Cruel")).unwrap();
    world.upgrade_item(axe, 6).unwrap();
    world.socket_at(ruby, axe, 1).unwrap();

    let tooltip = world.item_tooltip(axe).unwrap().to_string();
    for part in
        ["Level 6", "Prefix: Honed", "+4 Harm", "Prefix: Cruel", "socket: empty", "socket: Ruby", "+10 Harm"]
    {
        assert!(tooltip.contains(part), "`{part}` is not in:\n{tooltip}");
    }
    let changes = world.compare_item(buyer, axe).unwrap();
    assert_eq!(Vec::from_iter(changes.iter().map(|it| (it.before, it.after))), [(num!(5), num!(35))]);

    world.unequip(ruby).unwrap();
    world.reroll_item(axe, &[]).unwrap();
    let told = world.drain_events().map(|event| match event {
        Event::AffixAdded { item, affix, .. } if item == axe => format!("+{}", names.0.name(affix).unwrap()),
        Event::AffixRemoved { item, affix, .. } if item == axe => {
            format!("-{}", names.0.name(affix).unwrap())
        }
        Event::ItemUpgraded { before, after, .. } => format!("{before} to {after}"),
        Event::Socketed { item, host, position, .. } if (item, host) == (ruby, axe) => {
            format!("in {position}")
        }
        Event::Unsocketed { item, host, position, .. } if (item, host) == (ruby, axe) => {
            format!("out {position}")
        }
        Event::ItemRerolled { entity, .. } if entity == smith => "rerolled".into(),
        other => format!("{other:?}"),
    });
    assert_eq!(
        Vec::from_iter(told),
        ["+Honed", "+Cruel", "1 to 6", "in 1", "out 1", "-Honed", "-Cruel", "rerolled"]
    );
}

#[test]
fn affixes_come_as_often_as_their_weights_say() {
    let (mut world, names, [smith]) = start(SMITHY);
    let (axe, mut honed) = (world.roll_item(names.id("Axe"), smith).unwrap(), 0);
    for _ in 0..4_000 {
        let drawn = world.add_random_affix(axe, names.id("Prefix")).unwrap();
        honed += u32::from(drawn == names.id("Honed"));
        world.remove_affix(axe, drawn).unwrap();
    }
    assert!((2_900..3_100).contains(&honed), "{honed}");
}

#[test]
fn a_craft_that_would_close_a_cycle_changes_nothing_and_spends_no_draw() {
    let (mut world, names, [smith]) = start(SMITHY);
    let [axe, leech] = ["Axe", "Leech"].map(|name| world.roll_item(names.id(name), smith).unwrap());
    world.socket(leech, axe).unwrap();
    world.equip(axe).unwrap();
    world.drain_events().for_each(drop);
    let (before, curse) = (world.state_hash(), names.id("Curse"));
    assert_eq!(refusal(world.add_affix(axe, names.id("Cursed"))), ErrorKind::Cycle);
    assert_eq!(refusal(world.add_random_affix(axe, curse)), ErrorKind::Cycle);
    assert_eq!(refusal(world.reroll_item(axe, &[(curse, 1)])), ErrorKind::Cycle);
    assert_eq!((world.state_hash(), world.drain_events().len()), (before, 0));
    world.validate().unwrap();
}

#[test]
fn bonuses_that_come_together_start_in_the_order_of_their_sets() {
    let (mut world, names, [smith]) = start(SMITHY);
    let [staff, leech] = ["Staff", "Leech"].map(|name| world.roll_item(names.id(name), smith).unwrap());
    world.socket(leech, staff).unwrap();
    world.equip(staff).unwrap();
    assert_eq!(world.value(smith, names.id("Life")).unwrap(), num!(2));
}
