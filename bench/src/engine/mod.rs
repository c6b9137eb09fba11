//! modstack's side of each workload: content, the public API, and a default world that grows.

pub mod arpg;
pub mod basics;
pub mod bulk;
pub mod cards;
pub mod cliffs;
pub mod layers;
pub mod load;
pub mod loot;
pub mod network;
pub mod ordinary;
pub mod strategy;
pub mod studio;
pub mod tooltips;
mod unused;

use std::hint::black_box;
use std::path::Path;

use modstack::{AttributeId, Content, Entity, Event, Modifier, Num, Rules, Spawn, World};

use crate::job::{self, ATTRIBUTES, FRAMES};

/// Compiles content from its attributes, which are padded to twenty, and its other tables.
fn rules(attributes: &[&str], rest: &str) -> Rules {
    let padding: String =
        (attributes.len()..ATTRIBUTES).map(|index| format!("Other{index} = 10\n")).collect();
    let text = format!("{rest}\n[attributes]\n{}\n{padding}", attributes.join("\n"));
    Rules::parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

/// The content of an example game.
fn game(name: &str) -> Content {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../games").join(name);
    Content::read(folder).unwrap_or_else(|error| panic!("{error}"))
}

fn compile(content: &Content) -> Rules {
    content.compile().unwrap_or_else(|error| panic!("{error}"))
}

/// A world of entities with eight modifiers on `Power`.
struct Crowd {
    world: World,
    entities: Vec<Entity>,
    power: AttributeId,
}

impl Crowd {
    fn rules() -> Rules {
        rules(&["Power = 0"], "")
    }

    fn new(rules: &Rules, count: usize) -> Crowd {
        let (mut world, power) = (World::new(rules).unwrap(), rules.attribute("Power").unwrap());
        let flats = job::FLATS.map(|flat| Modifier::add(power, flat));
        let percents = job::PERCENTS.map(|percent| Modifier::percent(power, percent));
        let spawn = |index| {
            let entity = world.spawn(Spawn::any().base(power, job::base(index))).unwrap();
            for &modifier in flats.iter().chain(&percents) {
                world.add_modifier(entity, modifier).unwrap();
            }
            drain(&mut world);
            entity
        };
        let entities = (0..count).map(spawn).collect();
        Crowd { world, entities, power }
    }
}

/// Reads each entity's attribute, one call at a time. Returns the total in millionths.
fn sweep(world: &World, entities: &[Entity], attribute: AttributeId) -> i64 {
    let world = black_box(world);
    entities.iter().map(|&entity| world.value(entity, attribute).unwrap().raw()).sum()
}

fn millionths(whole: i64) -> i64 {
    Num::from_int(whole).raw()
}

/// Looks at each waiting event, as a game does once a frame.
fn drain(world: &mut World) {
    for event in world.drain_events() {
        assert!(!matches!(black_box(&event), Event::Fault(_) | Event::Dropped { .. }), "{event:?}");
    }
}

/// A 60 Hz clock that lands on each whole second exactly.
#[derive(Default)]
struct Clock {
    frame: usize,
}

impl Clock {
    fn advance(&mut self, world: &mut World) {
        self.frame += 1;
        world.advance(Num::from_raw(millionths(self.frame as i64) / FRAMES as i64) - world.now()).unwrap();
    }

    fn next_frame(&mut self, world: &mut World) {
        self.advance(world);
        drain(world);
    }
}
