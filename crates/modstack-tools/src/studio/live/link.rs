//! How a question gets from a thread of the server to the game, and its answer back.

use std::net::SocketAddr;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::{Duration, Instant};

use super::{Game, Watch};
use crate::output::{BadInput, Outcome};
use crate::studio::{lock, serve};

const WAITING_JOBS: usize = 64;
/// A job that the game has not turned to for this long is not done at all.
const PATIENCE: Duration = Duration::from_secs(3);

/// It is called once in each frame until it is ready.
pub type Job = Box<dyn FnMut(&mut Game, &mut Watch) -> Poll<()> + Send>;

pub struct Link {
    /// `None` while no game is attached.
    jobs: Mutex<Option<SyncSender<Job>>>,
}

/// A server cannot be stopped, so each is kept for the next studio that asks for its port.
static SERVED: Mutex<Vec<(SocketAddr, Arc<Link>)>> = Mutex::new(Vec::new());

impl Link {
    pub fn open(port: u16) -> Outcome<(SocketAddr, Arc<Link>, Receiver<Job>)> {
        let (mut served, (sender, jobs)) = (lock(&SERVED), sync_channel(WAITING_JOBS));
        let vacant =
            served.iter().find(|(address, link)| port == address.port() && lock(&link.jobs).is_none());
        let (address, link) = match vacant {
            Some(vacant) => vacant.clone(),
            None => {
                let link = Arc::new(Link { jobs: Mutex::new(None) });
                let address = serve(link.clone(), port)
                    .map_err(|error| BadInput::new(format!("cannot listen on port {port}: {error}")))?;
                served.push((address, link.clone()));
                (address, link)
            }
        };
        *lock(&link.jobs) = Some(sender);
        Ok((address, link, jobs))
    }

    pub fn close(&self) {
        *lock(&self.jobs) = None;
    }

    /// Has the game do `job` in one frame.
    pub fn ask<T: Send + 'static>(
        &self,
        mut job: impl FnMut(&mut Game, &mut Watch) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        self.ask_slowly(move |game, watch| Poll::Ready(job(game, watch)))
    }

    /// Has the game do a part of `job` in each frame.
    pub fn ask_slowly<T: Send + 'static>(
        &self,
        mut job: impl FnMut(&mut Game, &mut Watch) -> Poll<Outcome<T>> + Send + 'static,
    ) -> Outcome<T> {
        let silent = || BadInput("The game is not answering. It may be paused, or have ended.".to_owned());
        let ((reply, replies), mut last_turn) = (channel(), Instant::now());
        let job: Job = Box::new(move |game, watch| {
            if std::mem::replace(&mut last_turn, Instant::now()).elapsed() > PATIENCE {
                return Poll::Ready(());
            }
            let step = job(game, watch);
            let progress = if step.is_ready() { Poll::Ready(()) } else { Poll::Pending };
            reply.send(step).map_or(Poll::Ready(()), |()| progress)
        });
        lock(&self.jobs).as_ref().and_then(|jobs| jobs.try_send(job).ok()).ok_or_else(silent)?;
        loop {
            // Longer than the job's own patience, so that a command is never both done and reported as not done.
            match replies.recv_timeout(PATIENCE + Duration::from_secs(1)) {
                Ok(Poll::Ready(outcome)) => return outcome,
                Ok(Poll::Pending) => {}
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => return Err(silent()),
            }
        }
    }
}
