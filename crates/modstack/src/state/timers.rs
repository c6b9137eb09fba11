//! Timers, in the order of time, then executions before expiries, then age.
//!
//! Timers with one delay come due in the order in which they were set, so each common delay gets a lane: a
//! sorted list that is only appended to. A timer that fits no lane goes to a binary heap.

use super::{Carrier, Sizes};
use crate::Num;
use crate::dense::NONE;
use crate::store::{Arena, Column, Links, Plain, list, rewind_fields};

const LANES: usize = 16;
const HEAP: u8 = LANES as u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alarm {
    Execute(u32),
    Expire(Carrier),
}

/// Time, phase and age in one number. Time is never negative.
type Due = u128;

fn due(time: Num, alarm: Alarm, age: u64) -> Due {
    let phase = u64::from(matches!(alarm, Alarm::Expire(_))) << 63;
    (time.raw() as u128) << 64 | u128::from(phase | age)
}

#[derive(Clone, Copy, Debug)]
struct Timer {
    due: Due,
    alarm: Alarm,
    /// In the heap, `previous` is its position.
    links: Links,
    lane: u8,
}

#[derive(Clone, Copy, Debug)]
struct Lanes {
    first: [u32; LANES],
    occupied: u32,
}

#[derive(Debug)]
pub(crate) struct Timers {
    records: Arena<Timer>,
    lanes: Plain<Lanes>,
    heap: Column<(Due, u32)>,
}

rewind_fields!(Timers { records, lanes, heap });

impl Timers {
    pub(super) fn new(sizes: &Sizes) -> Self {
        let limit = sizes.derive(|counts| 2 * counts.instances + counts.modifiers);
        let lanes = Plain::new(Lanes { first: [NONE; LANES], occupied: 0 });
        Self { records: Arena::new(limit), lanes, heap: Column::new(limit) }
    }

    #[inline]
    pub fn time(&self, timer: u32) -> Num {
        Num::from_raw((self.records[timer].due >> 64) as i64)
    }

    /// The timer that is due first.
    #[inline(always)]
    pub fn next(&self) -> Option<(Num, Alarm)> {
        let mut first = self.heap.first().copied().unwrap_or((Due::MAX, NONE));
        let mut lanes = self.lanes.occupied;
        while lanes != 0 {
            let timer = self.lanes.first[lanes.trailing_zeros() as usize % LANES];
            if self.records[timer].due < first.0 {
                first = (self.records[timer].due, timer);
            }
            lanes &= lanes - 1;
        }
        (first.1 != NONE).then(|| (self.time(first.1), self.records[first.1].alarm))
    }

    /// Moves `timer` to `delay` after `now`, or makes one if it is `NONE`. Returns it.
    #[must_use]
    pub fn set(&mut self, mut timer: u32, alarm: Alarm, age: u64, now: Num, delay: Num) -> u32 {
        let due = due(now + delay, alarm, age);
        if timer == NONE {
            timer = self.records.insert(Timer { due, alarm, links: Links::UNLINKED, lane: HEAP });
        } else {
            self.dequeue(timer);
            self.records[timer].due = due;
        }
        let signature = delay.raw() as u64 ^ (due as u64 >> 63);
        let lane = (signature.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 60) as usize;
        if !self.append(timer, due, lane) && !self.append(timer, due, lane ^ 1) {
            self.records[timer].lane = HEAP;
            let position = self.heap.push((due, timer));
            self.sift(position, (due, timer));
        }
        timer
    }

    /// Moves a timer on by `delay`. One that is first in its lane and may be last only has to go round.
    #[inline(always)]
    pub fn postpone(&mut self, timer: u32, delay: Num) {
        let (now, Timer { due: old, alarm, links, lane }) = (self.time(timer), self.records[timer]);
        let due = due(now + delay, alarm, old as u64);
        if let (Some(first), Some(records)) =
            (self.lanes.first.get_mut(usize::from(lane)), self.records.untracked())
            && *first == timer
            && links.next != NONE
            && records[links.previous as usize].due < due
        {
            // The next timer's `previous` is this one already, which is what the first of a list needs.
            *first = links.next;
            records[links.previous as usize].links.next = timer;
            (records[timer as usize].due, records[timer as usize].links.next) = (due, NONE);
        } else {
            _ = self.set(timer, alarm, old as u64, now, delay);
        }
    }

    pub fn cancel(&mut self, timer: u32) {
        if timer != NONE {
            self.dequeue(timer);
            self.records.free(timer);
        }
    }

    #[inline(always)]
    fn append(&mut self, timer: u32, due: Due, lane: usize) -> bool {
        let first = self.lanes.first[lane];
        if first != NONE && self.records[self.records[first].links.previous].due > due {
            return false;
        }
        self.records[timer].lane = lane as u8;
        self.lanes.first[lane] = list::push_back(&mut self.records, first, timer, |timer| &mut timer.links);
        self.lanes.occupied |= 1 << lane;
        true
    }

    #[inline(always)]
    fn dequeue(&mut self, timer: u32) {
        let Timer { lane, links, .. } = self.records[timer];
        if let Some(first) = self.lanes.first.get_mut(usize::from(lane)) {
            *first = list::remove(&mut self.records, *first, timer, |timer| &mut timer.links);
            if *first == NONE {
                self.lanes.occupied &= !(1 << lane);
            }
        } else if let Some(last) = self.heap.pop().filter(|last| last.1 != timer) {
            self.sift(links.previous, last);
        }
    }

    /// Fills the hole at `position` with `entry`, moving it up or down to its place.
    fn sift(&mut self, mut position: u32, entry: (Due, u32)) {
        while position > 0 && self.heap[(position - 1) / 2].0 > entry.0 {
            self.put(position, self.heap[(position - 1) / 2]);
            position = (position - 1) / 2;
        }
        while let Some(child) =
            (2 * position + 1..self.heap.count()).take(2).min_by_key(|&at| self.heap[at].0)
            && self.heap[child].0 < entry.0
        {
            self.put(position, self.heap[child]);
            position = child;
        }
        self.put(position, entry);
    }

    fn put(&mut self, position: u32, entry: (Due, u32)) {
        self.heap[position] = entry;
        self.records[entry.1].links.previous = position;
    }
}
