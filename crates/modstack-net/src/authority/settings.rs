//! An authority's options.

use modstack::{Num, num};

/// An [`Authority`](crate::Authority)'s options. The defaults suit a game whose unit of time is the second.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Settings {
    pub(super) requests_per_second: u32,
    pub(super) burst: u32,
    pub(super) margin: Num,
    pub(super) patience: Num,
    pub(super) timer_limit: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            requests_per_second: 30,
            burst: 30,
            margin: num!(0.05),
            patience: num!(0.5),
            timer_limit: crate::TIMER_LIMIT,
        }
    }
}

impl Settings {
    /// How many requests a client may make each real second, and how many at once. The default is 30 and 30.
    pub fn rate_limit(self, per_second: u32, burst: u32) -> Settings {
        Settings { requests_per_second: per_second, burst, ..self }
    }

    /// How much earlier than it is due a request should arrive, in game time. More rides out more jitter and
    /// loss, and delays each request by as much. The default is 0.05.
    pub fn margin(self, margin: impl Into<Num>) -> Settings {
        Settings { margin: margin.into().max(Num::ZERO), ..self }
    }

    /// The longest that a request waits, in game time, for the moment that its client predicted, and then for
    /// the end of a cooldown. The default is 0.5. With 0, as a turn-based game needs, none waits.
    pub fn patience(self, patience: impl Into<Num>) -> Settings {
        Settings { patience: patience.into().max(Num::ZERO), ..self }
    }

    /// The most timers that one [`advance`](crate::Authority::advance) fires. The default is 1,000,000.
    pub fn timer_limit(self, timer_limit: u64) -> Settings {
        Settings { timer_limit, ..self }
    }
}
