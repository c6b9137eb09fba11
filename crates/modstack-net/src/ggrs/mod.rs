//! Lockstep and rollback with [ggrs]: every peer runs the whole [`World`], and only inputs travel.

mod history;

use std::sync::Arc;

use ::ggrs::{Config, Frame, GameStateCell, GgrsRequest, InputStatus};
use modstack::replica::Detour;
use modstack::{Command, Error, Event, Num, Snapshot, World};

use self::history::History;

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
    timer_limit: u64,
    rollbacks: u64,
    commands: Vec<Command>,
    history: History,
    detour: Detour,
}

impl Rollback {
    /// For a new session, each of whose frames lasts `step` in game time.
    pub fn new(step: impl Into<Num>) -> Rollback {
        Rollback {
            step: step.into(),
            timer_limit: crate::TIMER_LIMIT,
            rollbacks: 0,
            commands: Vec::new(),
            history: History::default(),
            detour: Detour::default(),
        }
    }

    /// The most timers that one frame fires. The default is 1,000,000. It must be the same on every peer.
    #[must_use]
    pub fn timer_limit(self, timer_limit: u64) -> Rollback {
        Rollback { timer_limit, ..self }
    }

    /// Carries out the requests of one `advance_frame`. `game` is whatever else must be rolled back, or `()`.
    ///
    /// For each frame, `decide` turns the players' inputs into commands. It must depend on its arguments alone. The
    /// commands are executed, a refused one being skipped on every peer alike, and time advances.
    ///
    /// Frames that are played again raise only what differs: first the opposites of the lasting changes that were
    /// guessed wrongly, then the events that are new. See also [`drain_mispredicted`](Self::drain_mispredicted).
    ///
    /// A frame that reaches the [timer limit](Self::timer_limit) ends early, on every peer alike. The other requests
    /// are carried out before its [`ErrorKind::Capacity`](modstack::ErrorKind::Capacity) is returned, so the session
    /// can go on.
    pub fn handle<C: Config<State = Saved<G>>, G: Clone>(
        &mut self,
        requests: Vec<GgrsRequest<C>>,
        world: &mut World,
        game: &mut G,
        decide: impl FnMut(&World, &mut G, &[(C::Input, InputStatus)], &mut Vec<Command>),
    ) -> Result<(), Error> {
        self.detour.begin(world);
        let outcome = self.carry_out(requests, world, game, decide);
        self.detour.end(world);
        outcome
    }

    fn carry_out<C: Config<State = Saved<G>>, G: Clone>(
        &mut self,
        requests: Vec<GgrsRequest<C>>,
        world: &mut World,
        game: &mut G,
        mut decide: impl FnMut(&World, &mut G, &[(C::Input, InputStatus)], &mut Vec<Command>),
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => save(&cell, frame, world, game),
                GgrsRequest::LoadGameState { cell, frame } => {
                    // A cell that was never saved is reported as the empty snapshot that it is.
                    let saved =
                        cell.load().unwrap_or_else(|| Saved { world: Arc::default(), game: game.clone() });
                    world.restore(&saved.world)?;
                    (*game, self.rollbacks) = (saved.game, self.rollbacks + 1);
                    self.history.go_back(frame, world, |event| self.detour.raise(event));
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    decide(world, game, &inputs, &mut self.commands);
                    self.commands.drain(..).for_each(|command| _ = world.execute(&command));
                    outcome = outcome.and(world.advance_until(world.now() + self.step, self.timer_limit));
                    self.history.add_frame(world.drain_events(), |event| self.detour.raise(event));
                }
            }
        }
        outcome
    }

    /// Takes the one-off events, such as `CueFired` and `AmountPassed`, that were raised on a wrong guess. They have
    /// no opposites, so a game that can cut a sound short or withdraw a number asks here after each
    /// [`handle`](Self::handle). One that was taken is raised again if it turns out to happen after all.
    pub fn drain_mispredicted(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.history.drain_mispredicted()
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
