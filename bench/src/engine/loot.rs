//! Rare loot, from two pools of a thousand affixes.

use modstack::{Entity, NewItem, Num, Rules, Spawn, World};

use super::{drain, rules};
use crate::measure::Runner;

const POOL: usize = 1_000;
const TIERS: usize = 10;

/// Families of ten tiers, whose weights test a level and a tag. Each affix rolls one stat, and a tenth are local.
fn loot() -> Rules {
    let mut text = r#"
        tags = ["Weapon", "Armour", "Jewel"]
        slots = { Hand = 1, Gem = 0 }
        items.Ruby = { slot = "Gem", stats = [{ attribute = "Stat1", add = "3 * level" }] }
        [items.Axe]
        slot = "Hand"
        tags = ["Weapon"]
        stats = [{ attribute = "Stat0", add = [20, 30] }]
        affixes = { Prefix = 3, Suffix = 3 }
        sockets = { Gem = 2 }
        [affixes]
    "#
    .to_owned();
    for index in 0..2 * POOL {
        let (pool, family, tier) = (["Prefix", "Suffix"][index / POOL], index / TIERS, index % TIERS);
        let (tag, stat) = (["Weapon", "Armour", "Jewel"][family % 3], family % 10);
        let size = if stat == 0 { "percent = [10, 50], local = true" } else { "add = [1, 20]" };
        text += &format!(
            "Affix{index} = {{ pool = '{pool}', family = 'Family{family}', \
             weight = 'if(level >= {} and has({tag}), {}, 0)', stats = [{{ attribute = 'Stat{stat}', {size} }}] }}\n",
            8 * tier,
            1_000 - 90 * tier,
        );
    }
    let attributes: Vec<_> = (0..10).map(|stat| format!("Stat{stat} = 10")).collect();
    rules(&attributes.iter().map(String::as_str).collect::<Vec<_>>(), &text)
}

fn hero_and_axe() -> (World, Entity, NewItem) {
    let rules = loot();
    let mut world = World::new(&rules).unwrap();
    let hero = world.spawn(Spawn::any()).unwrap();
    (world, hero, NewItem::of(rules.item("Axe").unwrap()).level(60))
}

/// Puts on a copy with six affixes and two gems, reads a value, and takes it off.
pub fn equip() -> Runner {
    let (mut world, hero, axe) = hero_and_axe();
    let (axe, stat) = (world.give_item(axe, hero).unwrap(), world.rules().attribute("Stat0").unwrap());
    for _ in 0..2 {
        let ruby = world.roll_item(world.rules().item("Ruby").unwrap(), hero).unwrap();
        world.socket(ruby, axe).unwrap();
    }
    assert_eq!(world.item_affixes(axe).unwrap().count(), 6);
    Runner::repeat(1, move || {
        world.equip(axe).unwrap();
        assert!(world.value(hero, stat).unwrap() >= Num::from_int(30));
        world.unequip(axe).unwrap();
        drain(&mut world);
    })
}

/// Rolls a copy with three affixes from each pool, and discards it.
pub fn roll() -> Runner {
    let (mut world, hero, axe) = hero_and_axe();
    Runner::repeat(1, move || {
        let copy = world.give_item(&axe, hero).unwrap();
        assert_eq!(world.item_affixes(copy).unwrap().count(), 6);
        world.discard_item(copy).unwrap();
        drain(&mut world);
    })
}
