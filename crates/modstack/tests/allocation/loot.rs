//! Affixes, sockets and upgrades.

use modstack::*;

use crate::counted;

fn rules() -> Rules {
    let mut text = r#"
        attributes = { Harm = 5, Life = 10, Health = { pool = "keep_ratio", max = "Life" } }
        slots = { Hand = 1, Gem = 0 }
        effects.Glow = { duration = "infinite", vars.Was = "Harm", modifiers = [{ attribute = "Life", add = "level" }] }
        sets.Stars.bonuses = [{ pieces = 2, effects = ["Glow"] }]
        items.Axe = { slot = "Hand", affixes.Prefix = 6, sockets.Gem = 2, stats = [{ attribute = "Harm", add = [5, 9] }] }
        items.Ruby = { slot = "Gem", set = "Stars", stats = [{ attribute = "Harm", multiply_compound = 2, local = true }] }
        [affixes]
    "#
    .to_owned();
    for index in 0..1_000 {
        let gives = [
            "stats = [{ attribute = 'Life', add = [1, 9] }]",
            "stats = [{ attribute = 'Harm', percent = [1, 9], local = true }]",
            "effects = ['Glow']",
        ][index % 3];
        let family = index / 10;
        text += &format!(
            "A{index} = {{ pool = 'Prefix', family = 'F{family}', weight = 'level + {index}', {gives} }}\n"
        );
    }
    Rules::parse(&text).unwrap()
}

/// Makes a copy with six affixes and two gems, puts it on, crafts it in every way and discards it.
fn craft(world: &mut World) -> Result<(), Error> {
    let rules = world.rules().clone();
    let axe = world.give_item(NewItem::of(rules.item("Axe")?).level(9), Entity::GLOBAL)?;
    let gems = [
        world.roll_item(rules.item("Ruby")?, Entity::GLOBAL)?,
        world.roll_item(rules.item("Ruby")?, Entity::GLOBAL)?,
    ];
    gems.into_iter().try_for_each(|gem| world.socket(gem, axe).map(drop))?;
    world.equip(axe)?;
    assert_eq!((world.item_affixes(axe)?.count(), world.item_sockets(axe)?.count()), (6, 2));
    assert!(world.value(Entity::GLOBAL, rules.attribute("Harm")?)? >= num!(25));

    let first = world.item_affixes(axe)?.next().unwrap();
    assert_eq!(world.add_affix(axe, first).unwrap_err().kind(), ErrorKind::Requirement);
    world.remove_affix(axe, first)?;
    world.add_random_affix(axe, rules.affix_pool("Prefix")?)?;
    world.upgrade_item(axe, 12)?;
    world.reroll_stats(axe)?;
    world.reroll_item(axe, &[])?;
    world.socket_at(gems[0], axe, 1).unwrap_err();
    world.unequip(gems[0])?;
    assert_eq!(world.socket_at(gems[0], axe, 1)?, Some(gems[1]));
    [gems[1], axe].into_iter().try_for_each(|item| world.discard_item(item))?;
    world.drain_events().for_each(drop);
    Ok(())
}

#[test]
fn rolling_equipping_and_crafting_allocate_nothing() {
    let rules = rules();
    let mut fixed = World::builder(&rules).capacity(Capacity::new(2)).build().unwrap();
    let mut growing = World::new(&rules).unwrap();
    (0..200).for_each(|_| craft(&mut growing).unwrap());
    for world in [&mut fixed, &mut growing] {
        assert_eq!(counted(|| (0..20).for_each(|_| craft(world).unwrap())).0, 0);
    }
}
