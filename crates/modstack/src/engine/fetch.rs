//! Brings what the coming timers will touch into the processor's cache.
//!
//! A timer follows a dozen references, each of which waits for memory in a large world. In the short loops here the
//! processor waits for those of many timers at once.

use std::hint::black_box;

use arrayvec::ArrayVec;

use super::Engine;
use crate::state::{Alarm, Instance};

/// How many timers are looked at together.
const WINDOW: usize = 32;
/// How many modifiers of an expiring effect are.
const MODIFIERS: usize = 4;
/// A world with fewer entities stays in the cache anyway.
const LARGE: u32 = 1_000;

impl Engine<'_> {
    /// Returns how many timers may fire before it is worth calling again.
    #[inline(always)]
    pub(super) fn fetch_ahead(&self) -> usize {
        if self.state.entities.count() < LARGE { usize::MAX } else { self.fetch_window() }
    }

    #[inline(never)]
    fn fetch_window(&self) -> usize {
        let state = &*self.state;
        let [mut executing, mut expiring] = [const { ArrayVec::<&Instance, WINDOW>::new_const() }; 2];
        for alarm in state.timers.coming().take(WINDOW) {
            match alarm {
                Alarm::Execute(index) => executing.push(&state.instances[index]),
                Alarm::Expire(index) => expiring.push(&state.instances[index]),
                Alarm::ExpireAdded(_) | Alarm::Recharge(..) | Alarm::Release(_) => {}
            }
        }
        let count = executing.len() + expiring.len();
        for instance in executing.iter().chain(&expiring) {
            black_box(state.entities.location(instance.target).serial);
            black_box(state.entities[instance.target].may_listen_for(u64::MAX));
            if let Some(source) = instance.source {
                black_box(state.entities.location(source).serial);
                black_box((state.entities[source].may_listen_for(u64::MAX), state.entities[source].answers));
            }
        }
        for instance in executing {
            let location = state.entities.location(instance.target);
            for &cell in &self.plan.effects[instance.effect].timed_cells {
                black_box(state.cells.find(location, cell).map(|cell| (cell.base(), cell.stamp())));
            }
        }
        for instance in expiring {
            black_box(state.first_end(instance));
            for modifier in self.plan.defs.effects[instance.effect].lasting.iter().take(MODIFIERS) {
                black_box(
                    state.bucket(instance.target, modifier.attribute).map(|it| *state.modifiers[it].sums()),
                );
            }
        }
        count.max(1)
    }
}
