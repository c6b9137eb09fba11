//! Writing down what is done to a world, for a [`Replay`](super::Replay).

use serde::ser::{Serialize, SerializeTuple, Serializer};

use super::envelope::{self, Sort};
use super::replay::{Chapter, Start, Step};
use super::sections::Sections;
use crate::error::Result;
use crate::{Command, Outcome, World, limits};

/// Steps that are encoded already, since a `Command` takes many times the room. It is stored as a `Vec<Step>` is.
#[derive(Clone, Debug, Default)]
struct Steps {
    count: usize,
    bytes: Vec<u8>,
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut parts = serializer.serialize_tuple(1 + self.bytes.len())?;
        parts.serialize_element(&self.count)?;
        self.bytes.iter().try_for_each(|byte| parts.serialize_element(byte))?;
        parts.end()
    }
}

fn encode(value: &impl Serialize, onto: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, onto).expect("the records hold only what postcard can write")
}

/// A recording under way.
#[derive(Clone, Debug)]
pub(crate) struct Tape {
    /// Each with its encoded start, but for the first.
    chapters: Vec<(Vec<u8>, Chapter<Steps>)>,
    /// The latest command, with the timers fired before it. What it led to is known when the next begins.
    open: Option<(Command, u64)>,
    steps: usize,
    bytes: usize,
    hash_interval: usize,
}

impl Tape {
    fn new(world: &World, hash_interval: u32) -> Tape {
        let first = Chapter { save: world.save(), ..Chapter::at(world) };
        let (bytes, hash_interval) = (first.save.len(), hash_interval.max(1) as usize);
        Tape { chapters: vec![(Vec::new(), first)], open: None, steps: 0, bytes, hash_interval }
    }

    pub fn has_room(&self) -> bool {
        self.bytes < limits::RECORDING_BYTES
    }

    pub fn begin_step(&mut self, world: &World, command: Command) {
        self.end_step(world);
        self.open = self.has_room().then(|| (command, world.timers_fired()));
    }

    fn end_step(&mut self, world: &World) {
        if let Some(((command, timers_before), (_, chapter))) = self.open.take().zip(self.chapters.last_mut())
        {
            self.steps += 1;
            let hash = self.steps.is_multiple_of(self.hash_interval).then(|| world.state_hash());
            let step = Step { command, timers_fired: world.timers_fired() - timers_before, hash };
            let Steps { count, bytes } = std::mem::take(&mut chapter.steps);
            self.bytes -= bytes.len();
            chapter.steps = Steps { count: count + 1, bytes: encode(&step, bytes) };
            self.bytes += chapter.steps.bytes.len();
        }
    }

    /// Notes what no command can do, once it has been done.
    pub(super) fn begin_chapter(&mut self, world: &World, start: &Start) {
        if self.has_room() {
            let mut chapter = Chapter::at(world);
            if let Start::Load = start {
                chapter.save = world.save();
            }
            let start = encode(start, Vec::new());
            self.bytes += start.len() + chapter.save.len() + size_of::<Chapter<Steps>>();
            self.chapters.push((start, chapter));
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let later = self.chapters[1..].iter().map(|(start, chapter)| encode(chapter, start.clone()));
        let sections = Sections { chapters: later.collect(), ..Sections::default() };
        envelope::seal(Sort::Replay, &self.chapters[0].1, &sections)
    }
}

impl World {
    /// From now on, writes down all that is done to this world, by whatever call and whoever makes it: commands,
    /// imports, loads, restores and reloads. Previews and clones are left out. It replaces any recording under way.
    ///
    /// The world is hashed after every `hash_every` commands. While it records, even a fixed world allocates.
    /// At [`limits::RECORDING_BYTES`] the recording takes no more.
    pub fn start_recording(&mut self, hash_every: u32) {
        self.tape = Some(Box::new(Tape::new(self, hash_every)));
    }

    /// What has been recorded so far, for [`Replay::from_bytes`](super::Replay::from_bytes) and `modstack replay`.
    /// The recording goes on. `None` if there is none.
    pub fn recording(&mut self) -> Option<Vec<u8>> {
        self.end_recorded_step();
        self.tape.as_deref().map(Tape::to_bytes)
    }

    /// The same, and ends the recording.
    pub fn stop_recording(&mut self) -> Option<Vec<u8>> {
        let bytes = self.recording();
        self.tape = None;
        bytes
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn on_tape(&mut self, write: impl FnOnce(&mut Tape, &World)) {
        if let Some(mut tape) = self.tape.take() {
            write(&mut tape, self);
            self.tape = Some(tape);
        }
    }

    /// Must come before a change that is no command.
    pub(crate) fn end_recorded_step(&mut self) {
        self.on_tape(Tape::end_step);
    }

    /// Notes that the whole state has been replaced.
    pub(crate) fn record_jump(&mut self) {
        self.on_tape(|tape, world| tape.begin_chapter(world, &Start::Load));
    }
}

/// Carries out commands and writes them down. A change that goes past it shows as a divergence on replay;
/// [`World::start_recording`] misses none.
#[derive(Clone, Debug)]
pub struct Recorder {
    tape: Tape,
}

impl Recorder {
    /// Starts from the world as it is now.
    pub fn new(world: &World) -> Recorder {
        Recorder { tape: Tape::new(world, 1) }
    }

    /// Hashes the world only after every so many commands, since a hash visits all of it.
    #[must_use]
    pub fn hash_every(self, commands: u32) -> Recorder {
        Recorder { tape: Tape { hash_interval: commands.max(1) as usize, ..self.tape } }
    }

    /// Calls [`World::execute`], and records the command even if it is refused.
    pub fn execute(&mut self, world: &mut World, command: &Command) -> Result<Outcome> {
        self.tape.begin_step(world, command.clone());
        let outcome = world.execute(command);
        self.tape.end_step(world);
        outcome
    }

    /// What has been recorded so far, for [`Replay::from_bytes`](super::Replay::from_bytes) and `modstack replay`.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.tape.to_bytes()
    }
}
