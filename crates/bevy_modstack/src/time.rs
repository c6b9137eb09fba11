//! Moving the world's clock with Bevy's fixed one.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use modstack::Num;

use crate::events::announce;
use crate::side::Side;
use crate::{Modstack, server};

const NANOSECONDS: i128 = 1_000_000_000;

/// Less than a whole tick has passed, as when more timers are due than the
/// [limit](crate::ModstackPlugin::timer_limit). The world is sound, and the next tick carries on from its time.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct TickCutShort {
    /// Why. It names the effect whose timer is next.
    pub error: modstack::Error,
}

pub(crate) fn advance(units_per_second: Num, timer_limit: u64) -> impl FnMut(&mut World) {
    // A tick such as 1/60 s is no whole number of millionths. Carrying the rest keeps the two clocks together.
    let mut carried = 0;
    let mut was_cut_short = false;
    move |world| {
        let Some(time) =
            world.get_resource::<Time<Fixed>>().filter(|_| world.contains_resource::<Modstack>())
        else {
            return;
        };
        let due = carried + time.delta().as_nanos() as i128 * i128::from(units_per_second.raw());
        carried = due % NANOSECONDS;
        let step = Num::from_raw((due / NANOSECONDS).try_into().unwrap_or(i64::MAX));
        let outcome = pass(world, step, timer_limit);
        // Content that runs away does so on every tick, which would flood the log.
        let is_logged = std::mem::replace(&mut was_cut_short, outcome.is_err());
        if let Err(error) = outcome {
            if !is_logged {
                log::error!("time cannot advance by a whole tick: {error}");
            }
            announce(world, TickCutShort { error });
        }
    }
}

fn pass(world: &mut World, time: Num, timer_limit: u64) -> Result<(), modstack::Error> {
    let stats = world.resource_mut::<Modstack>();
    match stats.side {
        // Requests are served even while the clock stands still.
        Side::Server(_) => server::advance(world, time),
        _ if time == Num::ZERO => Ok(()),
        _ => match stats.into_inner() {
            Modstack { side: Side::Client(client), .. } => {
                client.replica.advance(time);
                Ok(())
            }
            Modstack { world, .. } => world.advance_until(world.now() + time, timer_limit),
        },
    }
}
