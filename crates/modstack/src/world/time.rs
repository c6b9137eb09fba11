//! The world's clock.

use super::{Command, World};
use crate::Num;
use crate::error::Result;

impl World {
    /// The time, in the game's own unit. It starts at 0.
    pub fn now(&self) -> Num {
        self.state.clock.now
    }

    /// Lets `time` pass, firing each timer that comes due in it. One long step and many short ones give the
    /// same world.
    #[inline]
    pub fn advance(&mut self, time: impl Into<Num>) -> Result<()> {
        self.advance_until(self.now() + time.into(), u64::MAX)
    }

    /// Advances to the moment `time`, firing at most `timer_limit` timers. If more are due it stops after the
    /// last of those, keeps what they did, and returns [`ErrorKind::Capacity`](crate::ErrorKind::Capacity);
    /// calling again carries on.
    pub fn advance_until(&mut self, time: impl Into<Num>, timer_limit: u64) -> Result<()> {
        let time = time.into();
        self.record(|| Command::AdvanceUntil { time, timer_limit });
        self.command(|engine| engine.advance_until(time, timer_limit))
    }

    /// When the next timer is due.
    pub fn next_timer(&self) -> Option<Num> {
        self.state.timers.next_time()
    }

    /// How many timers this `World` has fired. It is a statistic, not state: restoring does not rewind it.
    pub fn timers_fired(&self) -> u64 {
        self.work.timers_fired
    }
}
