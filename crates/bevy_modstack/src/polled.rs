//! What Bevy does not watch for us: it is read once, and again at intervals while Bevy watches.

use std::time::Duration;

use bevy_asset::AssetServer;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{ConditionalSendFuture, IoTaskPool, Task};

const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Polled<T> {
    value: Option<T>,
    /// A change counts when it is seen twice, since an editor may move a file away for a moment as it saves.
    latest: Option<T>,
    task: Option<Task<T>>,
    due: Option<Duration>,
}

impl<T: Clone + PartialEq + Send + 'static> Polled<T> {
    pub fn new() -> Self {
        Polled { value: None, latest: None, task: None, due: Some(Duration::ZERO) }
    }

    /// One that is never read.
    pub fn fixed(value: T) -> Self {
        Polled { value: Some(value), due: None, ..Self::new() }
    }

    /// `None` until it has been read.
    pub fn get(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// Returns whether the value has changed.
    pub fn update<F: ConditionalSendFuture<Output = T> + 'static>(
        &mut self,
        server: &AssetServer,
        now: Duration,
        read: impl FnOnce(AssetServer) -> F,
    ) -> bool {
        if self.due.take_if(|due| *due <= now).is_some() {
            self.task = Some(IoTaskPool::get().spawn(read(server.clone())));
        }
        let Some(found) = self.task.as_mut().and_then(check_ready) else { return false };
        (self.task, self.due) = (None, server.watching_for_changes().then_some(now + INTERVAL));
        let is_settled = self.latest.replace(found.clone()).is_none_or(|earlier| earlier == found);
        is_settled && self.value.replace(found.clone()) != Some(found)
    }
}
