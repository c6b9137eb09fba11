//! The world's Rust API, in what scenarios cannot show.

mod regressions;

use std::fmt::Debug;

use modstack::{Application, Entity, Error, ErrorKind, Id, Rules, Spawn, World};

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
