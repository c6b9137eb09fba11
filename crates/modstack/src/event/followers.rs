//! How `modstack-net` gets at a world's events, and leaves the game its own.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Event, Events};
use crate::index::{EffectIx, TagIx};
use crate::read::lock;
use crate::{AttributeId, Entity, Num, World};

/// Bounds the memory of a cursor that is never read.
const CUES: usize = 1 << 20;

/// The cursors that get each one-off cue before it leaves a queue.
#[derive(Debug, Default)]
pub(super) struct Followers(Mutex<Vec<Weak<Mutex<Follower>>>>);

#[derive(Debug, Default)]
struct Follower {
    /// The number of the first event that it has not looked at.
    next: u64,
    cues: Vec<Event>,
    passages: Vec<Passage>,
}

/// An amount through a meta attribute that has a `log`. Unlike its event, it has the tags of its hit.
#[derive(Clone, Debug)]
pub struct Passage {
    /// Who got it.
    pub target: Entity,
    /// Who sent it.
    pub source: Option<Entity>,
    pub(crate) attribute: AttributeId,
    pub(crate) amount: Num,
    pub(crate) absorbed: Num,
    pub(crate) moved: Num,
    pub(crate) effect: Option<EffectIx>,
    pub(crate) added_tags: Vec<TagIx>,
    pub(crate) context: u64,
}

impl Events {
    #[inline(always)]
    pub fn has_followers(&self) -> bool {
        self.followers.is_some()
    }

    /// Hands each cursor a passage.
    pub fn tell_of_passage(&mut self, passage: impl Fn() -> Passage) {
        self.for_each_follower(|follower| {
            if follower.passages.len() < CUES {
                follower.passages.push(passage());
            }
        });
    }

    pub(super) fn forget_passages(&mut self) {
        self.for_each_follower(|follower| follower.passages.clear());
    }

    fn for_each_follower(&mut self, visit: impl Fn(&mut Follower)) {
        if let Some(followers) = &mut self.followers {
            let all = followers.0.get_mut().unwrap_or_else(PoisonError::into_inner);
            all.iter().filter_map(Weak::upgrade).for_each(|follower| visit(&mut lock(&follower)));
        }
    }
}

impl Followers {
    #[inline(never)]
    pub fn tell(&mut self, queue: (u64, &[Event]), overflow: Option<Event>) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|follower| {
            follower.upgrade().inspect(|follower| lock(follower).catch_up(queue, overflow)).is_some()
        });
    }
}

impl Follower {
    fn catch_up(&mut self, (read, unread): (u64, &[Event]), overflow: Option<Event>) {
        let seen = std::mem::replace(&mut self.next, read + unread.len() as u64).saturating_sub(read);
        let new = unread.get(seen as usize..).unwrap_or(unread).iter().copied().chain(overflow);
        let room = CUES - self.cues.len();
        self.cues.extend(new.filter(|event| matches!(event, Event::CueFired { .. })).take(room));
    }
}

/// Reads each of a world's one-off cues once, whether or not the game has drained it or had room for it.
#[derive(Debug)]
pub struct CueCursor(Arc<Mutex<Follower>>);

impl CueCursor {
    /// Starts after the events so far.
    pub fn new(world: &World) -> CueCursor {
        let mut cursor = CueCursor(Arc::default());
        cursor.take(world);
        cursor
    }

    /// The cues fired since the last call. Given another world, it follows that one from now on.
    pub fn take(&mut self, world: &World) -> Vec<Event> {
        let events = &world.work.events;
        if let Some(followers) = &events.followers {
            let mut followers = lock(&followers.0);
            if !followers.iter().any(|follower| follower.as_ptr() == Arc::as_ptr(&self.0)) {
                // A new `Arc` cuts it off from the world that it followed before.
                let follower = std::mem::take(&mut *lock(&self.0));
                self.0 = Arc::new(Mutex::new(follower));
                followers.push(Arc::downgrade(&self.0));
            }
        }
        let mut follower = lock(&self.0);
        follower.catch_up((events.read, &events.buffer), None);
        std::mem::take(&mut follower.cues)
    }

    /// The logged amounts since the last call.
    pub fn take_passages(&mut self) -> Vec<Passage> {
        std::mem::take(&mut lock(&self.0).passages)
    }
}

/// Holds the game's queue for a while, so that the world's events can be sifted before they join it.
#[derive(Debug, Default)]
pub struct Detour(Events);

impl Detour {
    /// Gives the world an empty queue with the same limit.
    pub fn begin(&mut self, world: &mut World) {
        self.0.limit = world.work.events.limit;
        world.work.events.end_moment(world.state.clock.now);
        std::mem::swap(&mut self.0, &mut world.work.events);
    }

    /// Adds an event to the game's queue.
    pub fn raise(&mut self, event: Event) {
        match event {
            Event::Dropped { count } => self.0.dropped += count,
            event => self.0.push(event),
        }
    }

    /// Gives the world the game's queue back.
    pub fn end(&mut self, world: &mut World) {
        std::mem::swap(&mut self.0, &mut world.work.events);
    }
}
