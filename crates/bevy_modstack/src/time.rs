//! Moving the world's clock with Bevy's fixed one.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use modstack::Num;

use crate::StatsMut;
use crate::events::announce;

const NANOSECONDS: i128 = 1_000_000_000;

/// Less than a whole tick has passed, as when more timers are due than the
/// [limit](crate::ModstackPlugin::timer_limit). The world is sound, and the next tick carries on from its time.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct TickCutShort {
    /// Why. It names the effect whose timer is next.
    pub error: modstack::Error,
}

pub(crate) fn advance(
    units_per_second: Num,
    timer_limit: u64,
) -> impl FnMut(StatsMut, Res<Time<Fixed>>, Commands) {
    // A tick such as 1/60 s is no whole number of millionths. Carrying the rest keeps the two clocks together.
    let mut carried = 0;
    let mut was_cut_short = false;
    move |mut stats, time, mut commands| {
        let due = carried + time.delta().as_nanos() as i128 * i128::from(units_per_second.raw());
        carried = due % NANOSECONDS;
        let step = Num::from_raw((due / NANOSECONDS).try_into().unwrap_or(i64::MAX));
        let end = stats.world().now() + step;
        let outcome = stats.world_mut().advance_until(end, timer_limit);
        // Content that runs away does so on every tick, which would flood the log.
        let is_logged = std::mem::replace(&mut was_cut_short, outcome.is_err());
        if let Err(error) = outcome {
            if !is_logged {
                log::error!("time cannot advance by a whole tick: {error}");
            }
            commands.queue(|world: &mut World| announce(world, TickCutShort { error }));
        }
    }
}
