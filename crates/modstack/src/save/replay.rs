//! Recording commands, and running them again.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::envelope::{self, Sort};
use super::sections::Sections;
use crate::error::Result;
use crate::{Command, Error, ErrorKind, Misfits, Outcome, World};

/// A starting save, and commands with the state hash that each led to.
#[derive(Clone, Debug)]
pub struct Replay(Recording);

/// Stored by position, like the [records](super::format) of a save.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Recording {
    names_hash: u32,
    fingerprint: u64,
    save: Vec<u8>,
    first_hash: u64,
    steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Step {
    command: Command,
    timers_fired: u64,
    hash: Option<u64>,
}

/// Carries out commands and writes them down. A change that goes past it shows as a divergence on replay.
#[derive(Clone, Debug)]
pub struct Recorder {
    recording: Recording,
    hash_interval: usize,
}

/// The first step of a replay that did not lead where it had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The step, counted from 1; 0 if the starting states differ.
    pub step: usize,
    /// Its command.
    pub command: Option<Command>,
    in_words: Option<String>,
    /// The state hash that was recorded, if one was at this step.
    pub recorded: Option<u64>,
    /// The one that it led to now.
    pub replayed: u64,
}

impl Recorder {
    /// Starts from the world as it is now.
    pub fn new(world: &World) -> Recorder {
        let (names_hash, fingerprint) = (world.rules.names_hash(), world.rules.fingerprint());
        let recording = Recording {
            names_hash,
            fingerprint,
            save: world.save(),
            first_hash: world.state_hash(),
            steps: Vec::new(),
        };
        Recorder { recording, hash_interval: 1 }
    }

    /// Hashes the world only after every so many commands, since a hash visits all of it.
    #[must_use]
    pub fn hash_every(self, commands: u32) -> Recorder {
        Recorder { hash_interval: commands.max(1) as usize, ..self }
    }

    /// Calls [`World::execute`], and records the command even if it is refused.
    pub fn execute(&mut self, world: &mut World, command: &Command) -> Result<Outcome> {
        let (steps, timers_before) = (&mut self.recording.steps, world.timers_fired());
        let outcome = world.execute(command);
        let hash = (steps.len() + 1).is_multiple_of(self.hash_interval).then(|| world.state_hash());
        steps.push(Step {
            command: command.clone(),
            timers_fired: world.timers_fired() - timers_before,
            hash,
        });
        outcome
    }

    /// What has been recorded so far, for [`Replay::from_bytes`] and `modstack replay`.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(Sort::Replay, &self.recording, &Sections::default())
    }
}

impl Replay {
    /// Reads what a [`Recorder`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay> {
        envelope::open(Sort::Replay, bytes).map(|(recording, _)| Replay(recording))
    }

    /// The [fingerprint](crate::Rules::fingerprint) of the rules that it was recorded under.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Whether these bytes start as a replay's do, and not as a save's.
    pub fn is_one(bytes: &[u8]) -> bool {
        envelope::starts_as(Sort::Replay, bytes)
    }

    /// The save that it starts from.
    pub fn save(&self) -> &[u8] {
        &self.0.save
    }

    /// Its commands, in order.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = &Command> {
        self.0.steps.iter().map(|step| &step.command)
    }

    /// Loads the starting save into `world` and runs the commands, dropping their events. It stops at the first
    /// step that differs and leaves the world there. The rules may have other numbers, but not other names.
    pub fn run(&self, world: &mut World) -> Result<Option<Divergence>> {
        if world.rules.names_hash() != self.0.names_hash {
            let message = "the replay was recorded under content with other names; run it with that content";
            return Err(Error::new(ErrorKind::Incompatible, message));
        }
        world.load(&self.0.save, Misfits::Refuse)?;
        if world.state_hash() != self.0.first_hash {
            return Ok(Some(Divergence {
                step: 0,
                command: None,
                in_words: None,
                recorded: Some(self.0.first_hash),
                replayed: world.state_hash(),
            }));
        }
        for (step, Step { command, timers_fired, hash }) in (1..).zip(&self.0.steps) {
            let timers_before = world.timers_fired();
            // Other numbers could make time take far longer to pass; one timer too many is enough to tell.
            let limit = timers_fired.saturating_add(1);
            _ = match *command {
                Command::Advance { time } => world.advance_until(world.now() + time, limit).is_ok(),
                Command::AdvanceUntil { time, timer_limit } => {
                    world.advance_until(time, timer_limit.min(limit)).is_ok()
                }
                _ => world.execute(command).is_ok(),
            };
            world.work.events.drain();
            if world.timers_fired() - timers_before != *timers_fired
                || hash.is_some_and(|hash| hash != world.state_hash())
            {
                return Ok(Some(Divergence {
                    step,
                    command: Some(command.clone()),
                    in_words: Some(command.in_words(&world.rules, super::narration::by_number)),
                    recorded: *hash,
                    replayed: world.state_hash(),
                }));
            }
        }
        Ok(None)
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.in_words {
            Some(command) => write!(f, "step {} differs from the recording: {command}", self.step),
            None => f.write_str("the starting state differs from the recording"),
        }
    }
}
