//! All that can be read of a world's entities, as text. `released/*/played/*.txt` were written by this.

use std::fmt::Write;

use modstack::{Entity, World};

pub fn census(world: &World) -> String {
    let (rules, mut text) = (world.rules(), format!("at {}\n", world.now()));
    for entity in world.entities().chain([Entity::GLOBAL]) {
        let values =
            world.attributes_of(entity).unwrap().map(|it| (rules.name(it), world.value(entity, it).unwrap()));
        let tags =
            world.tags(entity).unwrap().into_iter().map(|(tag, count)| (rules.name(tag), count.into()));
        let effects = world.effects(entity).unwrap().map(|it| (rules.name(it.effect), it.stacks.into()));
        write!(text, "{}:", entity.index()).unwrap();
        for (name, number) in values.chain(tags).chain(effects) {
            write!(text, " {}={number}", name.unwrap()).unwrap();
        }
        text.push('\n');
    }
    text
}

/// Of a world that has just been opened, and again when its timers have run for a while.
pub fn now_and_later(mut world: World) -> String {
    let now = census(&world);
    world.advance(10).unwrap();
    now + &census(&world)
}
