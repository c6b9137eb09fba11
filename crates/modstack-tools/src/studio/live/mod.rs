//! The studio on a running game. The server's threads hand jobs to the game, which does one in each frame.

mod game;
mod link;
mod questions;
mod watch;

use std::fmt;
use std::net::SocketAddr;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use modstack::{Entity, World};

pub(super) use game::Game;
use link::{Job, Link};
use watch::Watch;

use crate::ToolError;

/// The studio's page, showing a running game. Nothing listens until the game makes one.
///
/// ```
/// # let mut world = modstack::World::new(&modstack::Rules::parse("")?)?;
/// let mut studio = modstack_tools::Studio::attach(0)?;
/// println!("The studio is at http://{}/", studio.address());
/// // Once in each frame:
/// studio.answer(&mut world);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Studio {
    address: SocketAddr,
    link: Arc<Link>,
    /// Never locked, since only `&mut self` reaches it. It lets an engine keep a studio among what its threads share.
    inbox: Mutex<Inbox>,
    watch: Watch,
}

struct Inbox {
    jobs: Receiver<Job>,
    /// One that needs more than a frame.
    unfinished: Option<Job>,
}

impl Studio {
    /// Listens on this port of 127.0.0.1, or with 0 on any that is free.
    ///
    /// The port stays open until the process ends. Once this studio is dropped, another can attach to it.
    pub fn attach(port: u16) -> Result<Studio, ToolError> {
        let (address, link, jobs) = Link::open(port)?;
        Ok(Studio { address, link, inbox: Mutex::new(Inbox { jobs, unfinished: None }), watch: Watch::new() })
    }

    /// Whether the page's console may change the world. By default it may not.
    #[must_use]
    pub fn allow_commands(mut self, is_allowed: bool) -> Studio {
        self.watch.allows_commands = is_allowed;
        self
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers the page. Call it once in each frame; it never waits, and leaves the world's events alone.
    ///
    /// While a page is open, the studio decides which hits the world [traces](World::trace_hits).
    pub fn answer(&mut self, world: &mut World) {
        self.answer_with_names(world, |_| None);
    }

    /// The same, with the game's own names for entities. One that has none goes by its kind.
    pub fn answer_with_names(&mut self, world: &mut World, name: impl Fn(Entity) -> Option<String>) {
        let mut game = Game { world, label: &name };
        self.watch.follow(&mut game);
        let inbox = self.inbox.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(mut job) = inbox.unfinished.take().or_else(|| inbox.jobs.try_recv().ok()) {
            inbox.unfinished = job(&mut game, &mut self.watch).is_pending().then_some(job);
        }
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.link.close();
    }
}

impl fmt::Debug for Studio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Studio").field("address", &self.address).finish_non_exhaustive()
    }
}
