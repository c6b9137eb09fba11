//! What the studio keeps of a running game between frames: the recent past of the entities on the page.

use std::time::{Duration, Instant};

use super::Game;
use crate::report::{Exact, Scene, hit_in_brief};
use crate::scenario::Visitor;
use crate::studio::first_version;
use crate::studio::recording::{Entry, Recording};

const BETWEEN_SAMPLES: Duration = Duration::from_millis(100);
/// At this many, the older half is dropped.
const SAMPLES: usize = 600;
const ENTITIES: usize = 8;
/// Lines in the log, and hits that can be explained.
const LOG_ENTRIES: usize = 200;
/// New hits that get a line at one sample.
const HITS_PER_SAMPLE: usize = 20;
/// A page that has not asked for this long is taken to be closed.
const ABSENCE: Duration = Duration::from_secs(5);

pub struct Watch {
    pub allows_commands: bool,
    pub visitor: Visitor,
    /// Goes up when the rules change.
    pub version: u64,
    fingerprint: Option<u64>,
    pub recording: Recording,
    /// The entity whose hits are traced.
    chosen: String,
    last_hit: u64,
    /// While a page is open.
    asked_at: Option<Instant>,
    sampled_at: Instant,
}

impl Watch {
    pub fn new() -> Watch {
        Watch {
            allows_commands: false,
            visitor: Visitor::new(),
            version: first_version(),
            fingerprint: None,
            recording: Recording::default(),
            chosen: String::new(),
            last_hit: 0,
            asked_at: None,
            sampled_at: Instant::now(),
        }
    }

    /// Called in each frame.
    pub fn follow(&mut self, game: &mut Game) {
        let fingerprint = Some(game.world.rules().fingerprint());
        if std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint {
            // The ids in it may now mean other things.
            (self.version, self.recording) = (self.version + 1, Recording::default());
        }
        let Some(asked_at) = self.asked_at else { return };
        if asked_at.elapsed() > ABSENCE {
            (self.asked_at, self.recording) = (None, Recording::default());
            game.world.trace_hits(0);
        } else if self.sampled_at.elapsed() >= BETWEEN_SAMPLES {
            self.sample(game);
        }
    }

    /// Samples these entities from now on, and traces the hits of the first.
    pub fn look_at(&mut self, game: &mut Game, names: &[String]) {
        self.asked_at = Some(Instant::now());
        let names = &names[..names.len().min(ENTITIES)];
        let known = &self.recording.entities;
        let (count, new) = (known.len(), names.iter().filter(|name| !known.contains(name)).count());
        if count + new > ENTITIES {
            self.recording = Recording::default();
        }
        for name in names {
            if !self.recording.entities.contains(name) {
                self.recording.entities.push(name.clone());
            }
        }
        self.chosen = names.first().cloned().unwrap_or_default();
        if new > 0 || self.recording.times.is_empty() {
            self.sample(game);
        }
    }

    pub fn log(&mut self, time: Exact, kind: &'static str, text: String, hit: Option<u64>) {
        let Recording { log, times, .. } = &mut self.recording;
        log.drain(..log.len().saturating_sub(LOG_ENTRIES - 1));
        log.push(Entry { frame: times.len().saturating_sub(1), time, kind, text, subject: None, hit });
    }

    fn sample(&mut self, game: &mut Game) {
        self.sampled_at = Instant::now();
        if self.recording.times.len() >= SAMPLES {
            self.recording.forget(SAMPLES / 2);
        }
        self.recording.sample(game);
        if let Some(entity) = game.find(&self.chosen) {
            game.world.trace_hits_of(entity, LOG_ENTRIES);
        }
        let newest = game.world.hit_traces().next_back().map_or(self.last_hit, |hit| hit.number);
        // A game may have made a new world, whose hits count from 1 again.
        let count =
            newest.checked_sub(std::mem::replace(&mut self.last_hit, newest)).unwrap_or(newest) as usize;
        if count > HITS_PER_SAMPLE {
            self.log(
                Exact(game.world.now()),
                "skipped",
                format!("{} hits are left out", count - HITS_PER_SAMPLE),
                None,
            );
        }
        for hit in game.world.hit_traces().rev().take(count.min(HITS_PER_SAMPLE)).rev() {
            self.log(Exact(hit.time), "hit", hit_in_brief(game, hit), Some(hit.number));
        }
    }
}
