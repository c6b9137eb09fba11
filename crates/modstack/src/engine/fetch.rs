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
        let (state, mut window) = (&*self.state, ArrayVec::<&Instance, WINDOW>::new());
        for alarm in state.timers.coming().take(WINDOW) {
            if let Alarm::Execute(index) | Alarm::Expire(index) = alarm {
                window.push(&state.instances[index]);
            }
        }
        for instance in &window {
            black_box(state.entities.location(instance.target).serial);
            black_box(state.entities[instance.target].may_listen_for(u64::MAX));
            if let Some(source) = instance.source {
                black_box(state.entities.location(source).serial);
                black_box((state.entities[source].may_listen_for(u64::MAX), state.entities[source].answers));
            }
        }
        for instance in &window {
            let location = state.entities.location(instance.target);
            for &cell in &self.plan.effects[instance.effect].timed_cells {
                black_box(state.cells.find(location, cell).map(|cell| (cell.base(), cell.stamp())));
            }
        }
        window.len().max(1)
    }
}
