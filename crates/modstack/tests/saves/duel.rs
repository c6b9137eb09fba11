//! A world that holds one of everything that format 2 adds to a save. The tests of the network and the fuzz targets
//! use it too.
#![allow(dead_code, reason = "each of those uses a part")]

use modstack::*;

pub const BASE: &str = include_str!("fixtures/format-2.toml");
const GEMS: &str = include_str!("fixtures/format-2-gems.toml");
/// A layer for a running game.
pub const HOTFIX: &str = "layer.name = 'hotfix'\npatch.attributes.Secret = { plus = 1 }";

pub fn content(base: &str) -> Content {
    Content::new().file("base.toml", base).layer(Content::new().file("gems.toml", GEMS))
}

pub fn rules() -> Rules {
    content(BASE).compile().unwrap()
}

pub fn hotfixed_rules() -> Rules {
    content(BASE).layer(Content::new().file("hotfix.toml", HOTFIX)).compile().unwrap()
}

pub struct Duel {
    pub world: World,
    pub hero: Entity,
    pub foe: Entity,
    pub axe: ItemHandle,
    pub ruby: ItemHandle,
}

/// At time 1 the hero has Power 10 + 5 + 4 + 20 + 3 + 1 = 43, from an axe, its affix, its ruby, its set and a title.
/// They have one Dash left, a Bolt in the air, and are two seconds from a Pyre on the foe.
pub fn duel(mut world: World) -> Result<Duel, Error> {
    let rules = world.rules().clone();
    let (hero, foe) = (world.spawn(rules.kind("hero")?)?, world.spawn(rules.kind("hero")?)?);
    let axe = world.give_item(NewItem::of(rules.item("Axe")?).level(3).rolls(vec![num!(5)]), hero)?;
    let ruby = world.give_item(NewItem::of(rules.item("Ruby")?).level(2), hero)?;
    world.add_affix_with_rolls(axe, rules.affix("Honed")?, &[num!(4), num!(7)])?;
    world.socket_at(ruby, axe, 1)?;
    world.equip(axe)?;
    world.unlock_title(hero, rules.title("Bold")?)?;
    world.choose_title(hero, Some(rules.title("Bold")?))?;
    world.apply(Application::of(rules.effect("Grudge")?), hero)?;
    world.apply(Application::of(rules.effect("Bolt")?).source(foe), hero)?;
    for ability in ["Dash", "Dash", "Throw"] {
        world.use_ability(hero, rules.ability(ability)?, None)?;
    }
    world.use_ability_on(hero, rules.ability("Pyre")?, &[foe], 7)?;
    world.advance(1)?;
    world.drain_events().for_each(drop);
    Ok(Duel { world, hero, foe, axe, ruby })
}
