//! The world's Rust API, in what scenarios cannot show.

mod abilities;
mod bad_input;
mod bases;
#[path = "../battle/mod.rs"]
mod battle;
mod cycles;
mod effects;
mod estimates;
mod events;
mod explanations;
mod extremes;
mod gear;
mod gear_properties;
mod golden;
mod limits;
mod loot;
mod manual;
mod mechanics;
#[path = "../melee/mod.rs"]
mod melee;
#[path = "../melee/golden.rs"]
mod melee_golden;
mod natives;
mod recording;
mod regressions;
mod rewind;
mod runaways;
mod shortcuts;
mod traces;
mod watches;
mod work;

use std::fmt::Debug;

use modstack::{Application, Entity, Error, ErrorKind, Event, Id, Rules, Spawn, World};

/// Rules whose lookups are known to succeed.
struct Names(Rules);

impl Names {
    #[track_caller]
    fn of(content: &str) -> Names {
        Names(Rules::parse(content).unwrap_or_else(|error| panic!("{error}")))
    }

    #[track_caller]
    fn id<I: Id>(&self, name: &str) -> I {
        self.0.id(name).unwrap()
    }

    #[track_caller]
    fn effect(&self, name: &str) -> Application {
        Application::of(self.id(name))
    }
}

/// A world of this content, with `N` entities of no kind and no unread events.
#[track_caller]
fn start<const N: usize>(content: &str) -> (World, Names, [Entity; N]) {
    let names = Names::of(content);
    let mut world = World::new(&names.0).unwrap();
    let entities = spawn(&mut world);
    (world, names, entities)
}

fn spawn<const N: usize>(world: &mut World) -> [Entity; N] {
    let entities = std::array::from_fn(|_| world.spawn(Spawn::any()).unwrap());
    world.drain_events().for_each(drop);
    entities
}

#[track_caller]
fn refusal<T: Debug>(result: Result<T, Error>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// Drains the events, and describes the faults among them.
fn faults(world: &mut World) -> Vec<String> {
    let rules = world.rules().clone();
    let describe = |event| if let Event::Fault(fault) = event { Some(fault.describe(&rules)) } else { None };
    world.drain_events().filter_map(describe).collect()
}
