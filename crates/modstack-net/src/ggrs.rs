//! Lockstep and rollback with [ggrs]: every peer runs the whole [`World`], and only inputs travel.

use std::sync::Arc;

use ::ggrs::{Config, Frame, GameStateCell, GgrsRequest, InputStatus};
use modstack::{Command, Error, Num, Snapshot, World};

/// A frame of a world and of the game's own state `G`. Make it the `State` of your ggrs `Config`.
#[derive(Clone, Debug)]
pub struct Saved<G = ()> {
    world: Arc<Snapshot>,
    game: G,
}

/// Does to a world what a ggrs session asks: saves it with its state hash as the checksum, loads it, and steps it.
#[derive(Debug)]
pub struct Rollback {
    step: Num,
    frame: Frame,
    newest: Frame,
    rollbacks: u64,
    commands: Vec<Command>,
}

impl Rollback {
    /// For a new session, each of whose frames lasts `step` in game time.
    pub fn new(step: impl Into<Num>) -> Rollback {
        Rollback { step: step.into(), frame: 0, newest: 0, rollbacks: 0, commands: Vec::new() }
    }

    /// Carries out the requests of one `advance_frame`. `game` is whatever else must be rolled back, or `()`.
    ///
    /// For each frame, `decide` turns the players' inputs into commands. It must depend on its arguments alone. The
    /// commands are executed, a refused one being skipped on every peer alike, and time advances. A frame that
    /// is played again raises no events, so drain the world after each call and nothing sounds twice.
    pub fn handle<C: Config<State = Saved<G>>, G: Clone>(
        &mut self,
        requests: Vec<GgrsRequest<C>>,
        world: &mut World,
        game: &mut G,
        mut decide: impl FnMut(&World, &mut G, &[(C::Input, InputStatus)], &mut Vec<Command>),
    ) -> Result<(), Error> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => save(&cell, frame, world, game),
                GgrsRequest::LoadGameState { cell, frame } => {
                    // A cell that was never saved is reported as the empty snapshot that it is.
                    let saved =
                        cell.load().unwrap_or_else(|| Saved { world: Arc::default(), game: game.clone() });
                    world.restore(&saved.world)?;
                    (*game, self.frame, self.rollbacks) = (saved.game, frame, self.rollbacks + 1);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    decide(world, game, &inputs, &mut self.commands);
                    self.commands.drain(..).for_each(|command| _ = world.execute(&command));
                    world.advance(self.step)?;
                    self.frame += 1;
                    if self.frame <= self.newest {
                        world.drain_events().for_each(drop);
                    }
                    self.newest = self.newest.max(self.frame);
                }
            }
        }
        Ok(())
    }

    /// How often the world has gone back.
    pub fn rollbacks(&self) -> u64 {
        self.rollbacks
    }
}

/// Writes over the cell's old snapshot, so that its memory is used again.
fn save<G: Clone>(cell: &GameStateCell<Saved<G>>, frame: Frame, world: &World, game: &G) {
    let old = cell.load();
    cell.save(frame, None, None);
    let mut snapshot = old.and_then(|old| Arc::into_inner(old.world)).unwrap_or_default();
    world.snapshot(&mut snapshot);
    let saved = Saved { world: Arc::new(snapshot), game: game.clone() };
    cell.save(frame, Some(saved), Some(world.state_hash().into()));
}
