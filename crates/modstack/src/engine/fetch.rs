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
        // All that is read goes into one word, which keeps the compiler from leaving the reads out.
        let mut seen = 0;
        let mut see = |entity| {
            seen ^=
                i64::from(state.entities.location(entity).serial) ^ state.entities[entity].both_ends() as i64;
        };
        for alarm in state.timers.coming().take(WINDOW) {
            let (Alarm::Execute(index) | Alarm::Expire(index)) = alarm else { continue };
            let instance = &state.instances[index];
            see(instance.target);
            instance.source.into_iter().for_each(&mut see);
            if alarm == Alarm::Execute(index) { executing.push(instance) } else { expiring.push(instance) }
        }
        for instance in &executing {
            let location = state.entities.location(instance.target);
            for &cell in &self.plan.effects[instance.effect].timed_cells {
                if let Some(cell) = state.cells.find(location, cell) {
                    seen ^= cell.base().raw() ^ i64::from(cell.bucket().is_some());
                }
            }
        }
        for instance in &expiring {
            seen ^= state.first_end(instance).raw();
            for modifier in self.plan.defs.effects[instance.effect].lasting.iter().take(MODIFIERS) {
                seen ^= state
                    .bucket(instance.target, modifier.attribute)
                    .map_or(0, |it| state.modifiers[it].sums()[0]);
            }
        }
        black_box(seen);
        (executing.len() + expiring.len()).max(1)
    }
}
