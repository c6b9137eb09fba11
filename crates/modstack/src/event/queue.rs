//! The queue in which events wait for the game.

use super::Event;
#[cfg(feature = "replica")]
use super::followers::Followers;
use crate::Num;

/// The events not yet read, up to a limit.
#[derive(Debug, Default)]
pub(crate) struct Events {
    pub(super) buffer: Vec<Event>,
    /// The moments that have passed with events unread, each with how many there were by its end.
    moments: Vec<(usize, Num)>,
    pub(super) limit: usize,
    pub(super) dropped: u64,
    /// How many have been read, which gives each event a number.
    pub(super) read: u64,
    /// Boxed so that `World` holds no lock itself. A stand-in for the queue, as in a trial, has none.
    #[cfg(feature = "replica")]
    pub(super) followers: Option<Box<Followers>>,
}

impl Events {
    pub fn new(limit: usize, reserve: bool) -> Self {
        Self {
            buffer: Vec::with_capacity(if reserve { limit + 1 } else { 0 }),
            moments: Vec::with_capacity(if reserve { limit + 1 } else { 0 }),
            limit,
            dropped: 0,
            read: 0,
            #[cfg(feature = "replica")]
            followers: Some(Box::default()),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        if self.buffer.len() < self.limit {
            self.buffer.push(event);
        } else {
            self.dropped += 1;
            if let Event::CueFired { .. } = event {
                self.tell_followers(Some(event));
            }
        }
    }

    /// Notes that the events since the last such call happened at `time`.
    #[inline]
    pub fn end_moment(&mut self, time: Num) {
        if self.buffer.len() > self.moments.last().map_or(0, |&(count, _)| count) {
            self.moments.push((self.buffer.len(), time));
        }
    }

    /// For an event that the game must not miss.
    #[cfg(feature = "save")]
    pub fn push_past_limit(&mut self, event: Event) {
        // A fixed world's `drain` must still find room for `Dropped`.
        self.buffer.reserve_exact(2);
        self.buffer.push(event);
    }

    /// The place that the next event will have, for [`get_mut`](Self::get_mut).
    #[inline(always)]
    pub fn next_place(&self) -> usize {
        self.buffer.len()
    }

    /// `None` if the event was dropped.
    #[inline(always)]
    pub fn get_mut(&mut self, place: usize) -> Option<&mut Event> {
        self.buffer.get_mut(place)
    }

    #[inline]
    pub fn drain(&mut self) -> std::vec::Drain<'_, Event> {
        self.moments.clear();
        self.close();
        self.buffer.drain(..)
    }

    /// The same with each one's time. Those of no earlier moment happened `now`.
    pub fn drain_timed(&mut self, now: Num) -> impl ExactSizeIterator<Item = (Num, Event)> {
        self.close();
        let mut moments = self.moments.drain(..).peekable();
        self.buffer.drain(..).enumerate().map(move |(place, event)| {
            while moments.next_if(|&(count, _)| count <= place).is_some() {}
            (moments.peek().map_or(now, |&(_, time)| time), event)
        })
    }

    /// Counts all the events as read.
    #[inline]
    fn close(&mut self) {
        self.tell_followers(None);
        if self.dropped > 0 {
            self.buffer.push(Event::Dropped { count: std::mem::take(&mut self.dropped) });
        }
        self.read = self.end();
    }

    /// Forgets the unread events, since what they tell of has been undone.
    pub fn discard(&mut self) {
        #[cfg(feature = "replica")]
        self.forget_passages();
        (self.read, self.dropped) = (self.end(), 0);
        self.buffer.clear();
        self.moments.clear();
    }

    /// Carries on the queue of a world that this one replaces: its events come first, and its followers stay.
    #[cfg(feature = "save")]
    pub fn succeed(&mut self, earlier: &mut Events) {
        std::mem::swap(self, earlier);
        self.dropped += std::mem::take(&mut earlier.dropped);
        earlier.drain().for_each(|event| self.push(event));
    }

    /// A copy has no followers, since what happens in it has not happened to their world.
    pub fn copy_from(&mut self, other: &Events) {
        self.buffer.clone_from(&other.buffer);
        self.moments.clone_from(&other.moments);
        (self.dropped, self.read) = (other.dropped, other.read);
    }

    /// The number that the next event will have.
    fn end(&self) -> u64 {
        self.read + self.buffer.len() as u64
    }

    /// Hands on the cues that are about to leave the queue, and one that has found no room in it.
    #[inline(always)]
    fn tell_followers(&mut self, _overflow: Option<Event>) {
        #[cfg(feature = "replica")]
        if let Some(followers) = &mut self.followers {
            followers.tell((self.read, &self.buffer), _overflow);
        }
    }
}
