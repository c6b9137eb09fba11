//! The traces that a world keeps, and the one that is being written.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{HitTrace, TraceLine};
use crate::{Entity, limits};

#[derive(Clone, Debug, Default)]
pub(crate) struct HitLog {
    /// Oldest first. They are shared, so that a copy of the world does not copy their lines.
    pub kept: VecDeque<Arc<HitTrace>>,
    /// How many are kept. With 0 none is written, and of the rest only `count` matters.
    pub limit: usize,
    /// If there is one, only its hits and their follow-ups are traced.
    pub subject: Option<Entity>,
    count: u64,
    /// The depth of the next line, while lines go to the newest trace.
    depth: Option<u32>,
    /// The trace that the present step follows from, and the same for each follow-up that waits.
    origin: Option<u64>,
    waiting_origins: VecDeque<Option<u64>>,
}

impl HitLog {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.limit != 0
    }

    #[inline(always)]
    pub fn is_writing(&self) -> bool {
        self.depth.is_some()
    }

    pub fn keep(&mut self, limit: usize, subject: Option<Entity>) {
        (self.limit, self.subject) = (limit, subject);
        self.kept.drain(..self.kept.len().saturating_sub(limit));
    }

    /// Ends the trace that is being written, and starts another if the hit is wanted.
    pub fn begin(&mut self, target: Entity, source: Option<Entity>, make: impl FnOnce() -> HitTrace) {
        let concerns = |subject| subject == target || Some(subject) == source;
        let is_wanted = self.is_on() && (self.origin.is_some() || self.subject.is_none_or(concerns));
        self.depth = is_wanted.then_some(0);
        if is_wanted {
            self.count += 1;
            self.kept.drain(..(self.kept.len() + 1).saturating_sub(self.limit));
            self.kept.push_back(Arc::new(HitTrace { number: self.count, set_off_by: self.origin, ..make() }));
        }
    }

    pub fn end(&mut self) {
        self.depth = None;
    }

    /// Adds a line, whose depth counts from the present one, and gives its place.
    pub fn add(&mut self, line: TraceLine) -> Option<usize> {
        let (depth, trace) = (self.depth?, Arc::make_mut(self.kept.back_mut()?));
        if trace.lines.len() == limits::TRACE_LINES {
            trace.is_cut = true;
            return None;
        }
        trace.lines.push(TraceLine { depth: depth + line.depth, ..line });
        Some(trace.lines.len() - 1)
    }

    /// Adds a line, beneath which go those that come before it is [closed](Self::close).
    pub fn open(&mut self, line: TraceLine) -> Option<usize> {
        let place = self.add(line);
        self.depth = self.depth.map(|depth| depth + 1);
        place
    }

    /// Gives the line back, for what is known only now.
    pub fn close(&mut self, place: Option<usize>) -> Option<&mut TraceLine> {
        self.depth = Some(self.depth?.saturating_sub(1));
        Arc::make_mut(self.kept.back_mut()?).lines.get_mut(place?)
    }

    pub fn follow_up_queued(&mut self) {
        self.waiting_origins.push_back(if self.is_writing() { Some(self.count) } else { self.origin });
    }

    #[cold]
    pub fn follow_up_begins(&mut self) {
        (self.depth, self.origin) = (None, self.waiting_origins.pop_front().flatten());
    }

    #[cold]
    pub fn command_ends(&mut self) {
        (self.depth, self.origin) = (None, None);
        self.waiting_origins.clear();
    }
}
