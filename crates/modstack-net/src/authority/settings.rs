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
    pub(super) target_limit: u32,
    pub(super) patches_clients: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            requests_per_second: 30,
            burst: 30,
            margin: num!(0.05),
            patience: num!(0.5),
            timer_limit: crate::TIMER_LIMIT,
            target_limit: 1,
            patches_clients: false,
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

    /// The most targets that a client may name in one order, up to [`MAX_TARGETS`](crate::MAX_TARGETS). The default is 1.
    /// Content does not limit them, so with more the game's closure has to say which abilities take several.
    pub fn target_limit(self, target_limit: u32) -> Settings {
        Settings { target_limit, ..self }
    }

    /// Whether a client whose rules are not the server's, on joining or after a reload, stays connected and is told
    /// which it [needs](crate::Replica::needed_rules). By default it is refused.
    pub fn patch_clients(self, patches_clients: bool) -> Settings {
        Settings { patches_clients, ..self }
    }
}
