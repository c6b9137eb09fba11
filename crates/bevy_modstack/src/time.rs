//! Moving the world's clock with Bevy's fixed one.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use modstack::Num;

use crate::StatsMut;

const NANOSECONDS: i128 = 1_000_000_000;

pub(crate) fn advance(units_per_second: Num) -> impl FnMut(StatsMut, Res<Time<Fixed>>) {
    // A tick such as 1/60 s is no whole number of millionths. Carrying the rest keeps the two clocks together.
    let mut carried = 0;
    move |mut stats, time| {
        let due = carried + time.delta().as_nanos() as i128 * i128::from(units_per_second.raw());
        carried = due % NANOSECONDS;
        let step = Num::from_raw((due / NANOSECONDS).try_into().unwrap_or(i64::MAX));
        if let Err(error) = stats.world_mut().advance(step) {
            log::error!("time cannot advance: {error}");
        }
    }
}
