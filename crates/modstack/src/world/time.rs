//! The world's clock.

use super::World;
use crate::error::Result;
use crate::state::{Alarm, Carrier};
use crate::{Error, ErrorKind, Num, Table, limits};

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
    /// last of those, keeps what they did, and returns [`ErrorKind::Capacity`];
    /// calling again carries on.
    pub fn advance_until(&mut self, time: impl Into<Num>, timer_limit: u64) -> Result<()> {
        let time = time.into();
        self.command(|engine| engine.advance_until(time, timer_limit))
            .map_err(|error| self.naming_next_timer(time).unwrap_or(error))
    }

    /// Says which effect an advance has stopped at, since that is likely to be one that runs away.
    #[cold]
    fn naming_next_timer(&self, time: Num) -> Option<Error> {
        let (_, alarm) = self.state.timers.next().filter(|&(due, _)| due <= time && time <= limits::TIME)?;
        let (Alarm::Execute(index) | Alarm::Expire(Carrier::Instance(index))) = alarm else { return None };
        let message = "more timers are due than the timer limit allows; the next is of {}";
        let effect = self.state.instances[index].effect;
        Some(Error::named(ErrorKind::Capacity, message, &self.rules, Table::Effects, effect))
    }

    /// When the next timer is due.
    pub fn next_timer(&self) -> Option<Num> {
        self.state.timers.next().map(|(time, _)| time)
    }

    /// How many timers this `World` has fired. It is a statistic, not state: restoring does not rewind it.
    pub fn timers_fired(&self) -> u64 {
        self.work.timers_fired
    }
}
