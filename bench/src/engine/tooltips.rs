//! Tooltips for players.

use std::hint::black_box;

use modstack::{Topic, World};

use super::{compile, game};
use crate::measure::Runner;

/// An ability with a description, a cost, requirements, damage and a lasting effect, as text.
pub fn fireball() -> Runner {
    let rules = compile(&game("arpg"));
    let mut world = World::new(&rules).unwrap();
    let [mage, ogre] = ["mage", "ogre"].map(|kind| world.spawn(rules.kind(kind).unwrap()).unwrap());
    let fireball = rules.ability("Fireball").unwrap();
    Runner::repeat(1, move || {
        black_box(world.describe(Topic::of(fireball).by(mage).on(ogre)).unwrap().text_in("en"));
    })
}
