//! A battle told call by call. It allocates nothing itself.

use modstack::*;

/// Plays it with newly spawned entities, and calls `round_over` after each exchange of blows.
pub fn fight(world: &mut World, mut round_over: impl FnMut(&mut World)) -> Result<(), Error> {
    let rules = world.rules().clone();
    let effect = |name| rules.effect(name).map(Application::of);
    let camp = world.spawn(rules.kind("camp")?)?;
    let knight = world.spawn(rules.kind("warrior")?)?;
    let witch = world.spawn(rules.kind("mage")?)?;
    let ogre =
        world.spawn(Spawn::of(rules.kind("warrior")?).base(rules.attribute("Vitality")?, num!(31.5)))?;
    let banner = Origin::new(rules.tag("Banner")?, u64::MAX - 1);

    world.set_base(Entity::GLOBAL, rules.attribute("Difficulty")?, num!(1.3))?;
    for ally in [knight, witch] {
        world.link(ally, rules.relation("army")?, camp)?;
        world.link(ally, rules.relation("region")?, camp)?;
        world.link(ally, rules.relation("rival")?, ogre)?;
    }
    world.watch(knight, rules.attribute("Morale")?)?;
    world.apply(effect("Standard")?.origin(banner), camp)?;
    let mud = Modifier::percent(rules.attribute("Speed")?, -12).group(rules.group("Slow")?);
    world.add_modifier(Entity::GLOBAL, mud.duration(num!(6.5)).origin(banner))?;

    for (item, owner) in [("Sword", knight), ("EmberRing", ogre), ("EmberRing", ogre), ("EmberRing", witch)] {
        let copy = world.roll_item(rules.item(item)?, owner)?;
        world.equip(copy)?;
    }
    for (title, owner) in [("Champion", knight), ("Alchemy", witch)] {
        world.unlock_title(owner, rules.title(title)?)?;
        world.choose_title(owner, Some(rules.title(title)?))?;
    }
    world.apply(effect("Trance")?, witch)?;
    world.apply(effect("Inspire")?.source(knight), witch)?;
    world.apply(effect("Focused")?.source(witch), knight)?;
    let fireball = world.prepare(effect("Fireball")?.source(witch).arg(rules.arg("Base")?, 9).context(7))?;

    for round in 1..=12 {
        // The dice and the state of the fight refuse some of these.
        _ = world.use_ability(witch, rules.ability("Cast")?, Some(ogre));
        _ = world.apply(effect("Slash")?.source(knight).level(round), ogre);
        _ = world.apply(effect("Smite")?.source(ogre), knight);
        _ = world.apply(effect("Venom")?.level(1 + round % 3).stacks(2), ogre);
        _ = world.apply(effect("Chill")?.level(round), knight);
        match round {
            2 => _ = world.apply(effect("Soak")?.level(2), ogre)?,
            3 => _ = world.apply(effect("Slash")?.source(ogre).tag(rules.tag("Damage.Fire")?), witch)?,
            4 => _ = world.apply(effect("Echo")?, camp)?,
            5 => _ = world.apply(effect("Cleanse")?, ogre)?,
            6 => _ = world.apply(effect("Inspire")?.source(witch).stacks(3), ogre)?,
            7 => world.despawn(witch)?,
            8 => world.launch_all(fireball, &[ogre, camp, camp, camp, camp], |_, _| {})?,
            9 => _ = world.remove_origin(banner)?,
            _ => {}
        }
        world.apply(effect("Divine")?, knight)?;
        world.apply(effect("Divine")?, ogre)?;
        world.advance(num!(0.65))?;
        round_over(world);
    }
    world.release(fireball)
}
