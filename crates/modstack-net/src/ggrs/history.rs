//! What the game has been told of recent frames, so that playing them again tells it only the difference.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use ::ggrs::Frame;
use modstack::replica::{Retraction, Subject};
use modstack::{Event, World};

use crate::wire;

/// ggrs keeps the inputs of this many frames, so it never goes back further.
const FRAMES: Frame = 128;

type Dated = (Frame, Event);

#[derive(Debug)]
struct Replay {
    /// What the game was told of these frames.
    old: Vec<Dated>,
    new: Vec<Dated>,
    /// The earlier mispredictions in these frames, which may yet come true.
    mispredicted: Vec<Dated>,
    retraction: Retraction,
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// The next frame to be played, and the first that never has been.
    frame: Frame,
    newest: Frame,
    /// The events of each frame as it was last played.
    events: VecDeque<Dated>,
    /// One-off events that were raised, have not happened, and have not been taken back.
    mispredicted: Vec<Dated>,
    replay: Option<Replay>,
}

impl History {
    /// `world` has just gone back to the start of `frame`.
    pub fn go_back(&mut self, frame: Frame, world: &World, raise: impl FnMut(Event)) {
        self.end_replay(raise);
        let old: Vec<_> = self.events.drain(self.events.partition_point(|it| it.0 < frame)..).collect();
        let mispredicted = self.mispredicted.extract_if(.., |it| it.0 >= frame).collect();
        let retraction = Retraction::new(world, old.iter().map(|it| it.1));
        (self.frame, self.replay) = (frame, Some(Replay { old, new: Vec::new(), mispredicted, retraction }));
    }

    /// Takes the events of the frame that has just been played.
    pub fn add_frame(&mut self, events: impl Iterator<Item = Event>, mut raise: impl FnMut(Event)) {
        let frame = self.frame;
        match &mut self.replay {
            Some(replay) => replay.new.extend(events.map(|event| (frame, event))),
            None => self.events.extend(events.inspect(|&event| raise(event)).map(|event| (frame, event))),
        }
        self.frame += 1;
        if self.frame >= self.newest {
            self.newest = self.frame;
            self.end_replay(raise);
            self.events.drain(..self.events.partition_point(|it| it.0 < frame - FRAMES));
            self.mispredicted.retain(|it| it.0 >= frame - FRAMES);
        }
    }

    pub fn drain_mispredicted(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.mispredicted.drain(..).map(|it| it.1)
    }

    fn end_replay(&mut self, raise: impl FnMut(Event)) {
        let Some(replay) = self.replay.take() else { return };
        let mut is_told = vec![false; replay.new.len()];
        let undoing = replay.match_lasting(&mut is_told);
        self.mispredicted.extend(replay.match_one_offs(&mut is_told));
        let news = replay.new.iter().zip(is_told).filter(|&(_, is_told)| !is_told).map(|(it, _)| it.1);
        undoing.into_iter().chain(news).for_each(raise);
        self.events.extend(replay.new);
    }
}

/// One subject's events in the old frames.
#[derive(Default)]
struct SubjectEvents {
    events: Vec<Event>,
    last_place: usize,
    /// How many of them the new frames begin with too.
    confirmed: usize,
    has_diverged: bool,
}

impl Replay {
    /// A subject's events stand up to the first that differs. Returns what undoes the others, latest first.
    fn match_lasting(&self, is_told: &mut [bool]) -> Vec<Event> {
        let mut subjects = HashMap::<Subject, SubjectEvents>::new();
        for (place, &(_, event)) in self.old.iter().enumerate() {
            let Some(subject) = Subject::of(&event) else { continue };
            let told = subjects.entry(subject).or_default();
            told.events.push(event);
            told.last_place = place;
        }
        for ((_, event), is_told) in self.new.iter().zip(is_told) {
            let Some(told) = Subject::of(event).and_then(|subject| subjects.get_mut(&subject)) else {
                continue;
            };
            told.has_diverged |= told.events.get(told.confirmed) != Some(event);
            *is_told = !told.has_diverged;
            told.confirmed += usize::from(*is_told);
        }
        let mut subjects: Vec<_> = subjects.into_values().collect();
        subjects.sort_unstable_by_key(|told| Reverse(told.last_place));
        let parts = subjects.iter().map(|told| told.events.split_at(told.confirmed));
        parts.flat_map(|(confirmed, wrong)| self.retraction.undo(confirmed, wrong)).collect()
    }

    /// A one-off event stands if it happens again: in its own frame, or else in another, since a press that
    /// was only guessed too early should not sound twice. Returns those that do not.
    fn match_one_offs(&self, is_told: &mut [bool]) -> Vec<Dated> {
        let is_one_off = |event: &Event| Subject::of(event).is_none();
        let told = self.old.iter().chain(&self.mispredicted).copied();
        let mut left: Vec<_> = told.filter(|it| is_one_off(&it.1)).collect();
        for by_frame in [true, false] {
            // Events cannot be hashed, but their bytes can.
            let key = |&(frame, event): &Dated| (by_frame.then_some(frame), wire::encode(&event));
            let mut open = HashMap::<_, VecDeque<usize>>::new();
            for (place, new) in
                self.new.iter().enumerate().filter(|(place, it)| !is_told[*place] && is_one_off(&it.1))
            {
                open.entry(key(new)).or_default().push_back(place);
            }
            left.retain(|old| {
                let place = open.get_mut(&key(old)).and_then(VecDeque::pop_front);
                place.inspect(|&place| is_told[place] = true).is_none()
            });
        }
        // A count of lost events is nothing that the game could take back.
        left.retain(|it| !matches!(it.1, Event::Dropped { .. }));
        left
    }
}
