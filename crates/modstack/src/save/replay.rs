//! Running a recording again.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::envelope::{self, Sort};
use super::sections::whole;
use crate::error::Result;
use crate::{Command, Entity, Error, ErrorKind, Misfits, RelationId, Rules, World};

/// A starting save, and what was done to it, with the state hashes that it led to.
#[derive(Clone, Debug)]
pub struct Replay(Vec<(Start, Chapter)>);

/// Commands, from the start of a recording or from a change that is no command.
/// Stored by position, like the [records](super::format) of a save.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Chapter<Steps = Vec<Step>> {
    pub names_hash: u32,
    pub fingerprint: u64,
    /// Empty unless it starts with a load.
    pub save: Vec<u8>,
    pub first_hash: u64,
    pub steps: Steps,
}

/// What leads to a chapter's first state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Start {
    Load,
    Reload,
    Import { exported: Vec<u8>, parents: Vec<(RelationId, Entity)> },
    ImportItem { exported: Vec<u8>, owner: Entity },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub command: Command,
    pub timers_fired: u64,
    pub hash: Option<u64>,
}

/// The first step of a replay that did not lead where it had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The step, counted from 1; 0 if the starting states differ. For a load, a reload or an import, the step before it.
    pub step: usize,
    /// Its command.
    pub command: Option<Command>,
    in_words: String,
    /// The state hash that was recorded, if one was at this step.
    pub recorded: Option<u64>,
    /// The one that it led to now.
    pub replayed: u64,
}

impl<Steps: Default> Chapter<Steps> {
    pub fn at(world: &World) -> Self {
        Chapter {
            names_hash: world.rules.names_hash(),
            fingerprint: world.rules.fingerprint(),
            save: Vec::new(),
            first_hash: world.state_hash(),
            steps: Steps::default(),
        }
    }
}

impl Step {
    /// Returns whether it leads where it had.
    fn run(&self, world: &mut World) -> bool {
        let timers_before = world.timers_fired();
        // Other numbers could make time take far longer to pass; one timer too many is enough to tell.
        let limit = self.timers_fired.saturating_add(1);
        _ = match self.command {
            Command::Advance { time } => world.advance_until(world.now() + time, limit).is_ok(),
            Command::AdvanceUntil { time, timer_limit } => {
                world.advance_until(time, timer_limit.min(limit)).is_ok()
            }
            _ => world.execute(&self.command).is_ok(),
        };
        world.work.events.drain();
        world.timers_fired() - timers_before == self.timers_fired
            && self.hash.is_none_or(|hash| hash == world.state_hash())
    }
}

impl Replay {
    /// Reads what a [`Recorder`](crate::Recorder) or a [recording world](World::start_recording) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay> {
        let (first, sections) = envelope::open(Sort::Replay, bytes)?;
        let damaged = |_| Error::new(ErrorKind::Corrupt, "a replay is damaged: its records cannot be read");
        let later = sections.chapters.iter().map(|bytes| whole(bytes).map_err(damaged));
        std::iter::once(Ok((Start::Load, first))).chain(later).collect::<Result<_>>().map(Replay)
    }

    /// The [fingerprint](crate::Rules::fingerprint) of the rules that its recording began under.
    pub fn fingerprint(&self) -> u64 {
        self.0[0].1.fingerprint
    }

    /// Whether these bytes start as a replay's do, and not as a save's.
    #[doc(hidden)]
    pub fn is_one(bytes: &[u8]) -> bool {
        envelope::starts_as(Sort::Replay, bytes)
    }

    /// The save that it starts from.
    #[doc(hidden)]
    pub fn save(&self) -> &[u8] {
        &self.0[0].1.save
    }

    /// Its commands, in order.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = &Command> {
        let steps = self.0.iter().flat_map(|(_, chapter)| &chapter.steps);
        steps.map(|step| &step.command).collect::<Vec<_>>().into_iter()
    }

    /// How many of its commands come before its first load, import or reload. `None` if it has none of those.
    #[doc(hidden)]
    pub fn first_break(&self) -> Option<usize> {
        (self.0.len() > 1).then(|| self.0[0].1.steps.len())
    }

    /// Loads the starting save into `world` and runs the commands, dropping their events. It stops at the first
    /// step that differs and leaves the world there. The rules may have other numbers, but not other names.
    pub fn run(&self, world: &mut World) -> Result<Option<Divergence>> {
        self.run_with_reloads(world, &[])
    }

    /// The same for a recording in which the rules were [reloaded](World::reload). Each reload takes the rules of its
    /// fingerprint, from `reloaded` or else those that `world` starts with. If one has none, nothing is run.
    pub fn run_with_reloads(&self, world: &mut World, reloaded: &[Rules]) -> Result<Option<Divergence>> {
        if world.rules.names_hash() != self.0[0].1.names_hash {
            let message = "the replay was recorded under content with other names; run it with that content";
            return Err(Error::new(ErrorKind::Incompatible, message));
        }
        let first_rules = world.rules.clone();
        let rules_of = |&Chapter { fingerprint, .. }: &Chapter| {
            reloaded.iter().chain([&first_rules]).find(|it| it.fingerprint() == fingerprint).ok_or_else(|| {
                let message = format!(
                    "the recording reloads to content with the fingerprint {fingerprint:016x}; give that content too"
                );
                Error::text(ErrorKind::Incompatible, message)
            })
        };
        let mut reloads = self.0.iter().filter(|(start, _)| matches!(start, Start::Reload));
        reloads.try_for_each(|(_, chapter)| rules_of(chapter).map(drop))?;

        let mut step = 0;
        for (place, (start, chapter)) in self.0.iter().enumerate() {
            // What was recorded succeeded, so dropping misfits does whatever was done.
            let noun = match start {
                Start::Load => world.load(&chapter.save, Misfits::Refuse).map(|_| "load"),
                Start::Reload => world.reload(rules_of(chapter)?, Misfits::Drop).map(|_| "reload"),
                Start::Import { exported, parents } => {
                    world.import_linked(exported, parents, Misfits::Drop).map(|_| "import")
                }
                Start::ImportItem { exported, owner } => {
                    world.import_item(exported, *owner, Misfits::Drop).map(|_| "import")
                }
            }?;
            if world.state_hash() != chapter.first_hash {
                let in_words = match place {
                    0 => "the starting state differs from the recording".to_owned(),
                    _ => format!("the {noun} after step {step} differs from the recording"),
                };
                let (recorded, replayed) = (Some(chapter.first_hash), world.state_hash());
                return Ok(Some(Divergence { step, command: None, in_words, recorded, replayed }));
            }
            for recorded in &chapter.steps {
                step += 1;
                if !recorded.run(world) {
                    let told = recorded.command.in_words(&world.rules, super::narration::by_number);
                    return Ok(Some(Divergence {
                        step,
                        command: Some(recorded.command.clone()),
                        in_words: format!("step {step} differs from the recording: {told}"),
                        recorded: recorded.hash,
                        replayed: world.state_hash(),
                    }));
                }
            }
        }
        Ok(None)
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words)
    }
}
