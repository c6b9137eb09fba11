//! Timers. They fire in the order of time, then charges, executions, expiries and releases, then age.
//!
//! Games move in frames, so most timers share their time with many others. Those form a *chain*, of which only the
//! first is in the binary heap. When a moment comes, all its timers are taken out together and sorted once.

use std::cmp::Reverse;

use super::{Sizes, Soundness, ensure};
use crate::Num;
use crate::index::*;
use crate::rules::Plan;
use crate::store::{Arena, Column, Rewind, rewind_fields};

/// Room for a hint for each frame of some seconds to come.
const HINTS: usize = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alarm {
    Execute(InstanceIx),
    Expire(InstanceIx),
    ExpireAdded(AddedIx),
    /// A charge comes back to this user.
    Recharge(EntityIx, AbilityIx),
    Release(PreparedIx),
}

/// Where a timer waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Queue {
    Heap(u32),
    /// In the chain of this one, directly after it.
    Behind(TimerIx),
    Due(u32),
    Nowhere,
}

#[derive(Clone, Copy, Debug)]
struct Timer {
    time: Num,
    alarm: Alarm,
    queue: Queue,
    /// Unused once it is due.
    next: Option<TimerIx>,
}

/// By a hash of its time, the timer that was set last. A hint is checked before it is used, so it may be wrong.
#[derive(Debug)]
struct Hints(Box<[Option<TimerIx>; HINTS]>);

impl Hints {
    #[inline(always)]
    fn replace(&mut self, time: Num, timer: TimerIx) -> Option<TimerIx> {
        let hash = (time.raw() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0[(hash >> (u64::BITS - HINTS.ilog2())) as usize].replace(timer)
    }
}

impl Rewind for Hints {
    fn copy_from(&mut self, _: &Self) {}
    fn begin_trial(&mut self) {}
    fn roll_back(&mut self) {}
}

/// A timer of the present moment. One that has been moved or cancelled leaves a gap.
#[derive(Clone, Copy, Debug)]
struct Due {
    /// Its phase and age.
    order: u64,
    timer: Option<TimerIx>,
}

#[derive(Debug)]
pub(crate) struct Timers {
    records: Arena<TimerIx, Timer>,
    hints: Hints,
    heap: Column<u32, (Num, TimerIx)>,
    /// The next to fire is last, and is never a gap.
    due: Column<u32, Due>,
}

rewind_fields!(Timers { records, hints, heap, due });

impl Timers {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let abilities = || plan.defs.abilities.iter();
        let charges = sizes.details.filter(|_| abilities().any(|def| def.charges.is_some()));
        let lifetimes = sizes.prepared.filter(|_| abilities().any(|def| !def.prepare.is_empty()));
        let of_abilities: u64 = charges.into_iter().chain(lifetimes).map(u64::from).sum();
        let limit = sizes.derive(|counts| 2 * counts.instances + counts.modifiers + of_abilities);
        let hints = Hints(Box::new([None; HINTS]));
        Self { records: Arena::new(limit), hints, heap: Column::new(limit), due: Column::new(limit) }
    }

    pub fn count(&self) -> u32 {
        self.records.occupied()
    }

    #[inline(always)]
    pub fn time(&self, timer: TimerIx) -> Num {
        self.records[timer].time
    }

    #[inline(always)]
    pub fn alarm(&self, timer: TimerIx) -> Alarm {
        self.records[timer].alarm
    }

    /// When the first timer is due.
    pub fn next_time(&self) -> Option<Num> {
        let due = self.due.last().and_then(|due| due.timer).map(|timer| self.time(timer));
        due.or(self.heap.first().map(|first| first.0))
    }

    /// What the next timer is for. It looks at all that are due with it.
    pub fn peek(&self, age: impl Fn(Alarm) -> u64) -> Option<Alarm> {
        let moment = self.next_time()?;
        let waiting =
            self.heap.iter().filter(|entry| entry.0 == moment).flat_map(|entry| self.chain(entry.1));
        let alarms = waiting.map(|timer| self.alarm(timer)).chain(self.coming().take(1));
        alarms.min_by_key(|&it| timer_order(it, age(it)))
    }

    /// What the timers of the present moment are for, in the order in which they will fire.
    #[inline(always)]
    pub fn coming(&self) -> impl Iterator<Item = Alarm> {
        self.due.iter().rev().filter_map(|due| due.timer).map(|timer| self.alarm(timer))
    }

    fn chain(&self, first: TimerIx) -> impl Iterator<Item = TimerIx> {
        std::iter::successors(Some(first), |&timer| self.records[timer].next)
    }

    /// The timer that fires next, if it is due by `horizon`. The caller must fire it: the clock has to come to
    /// its time, and it stays the next until it is moved or cancelled.
    #[inline(always)]
    pub fn next(&mut self, horizon: Num, age: impl Fn(Alarm) -> u64) -> Option<(Num, Alarm)> {
        loop {
            let earliest = self.heap.first().map(|first| first.0);
            let mut latest = horizon;
            if let [.., Due { timer: Some(next), .. }] = *self.due {
                let Timer { time, alarm, .. } = self.records[next];
                if earliest.is_none_or(|moment| moment > time) {
                    return Some((time, alarm));
                }
                latest = time;
            }
            self.take_due(earliest.filter(|&moment| moment <= latest)?, &age);
        }
    }

    /// Takes out the timers of the first moment.
    #[inline(never)]
    fn take_due(&mut self, moment: Num, age: &impl Fn(Alarm) -> u64) {
        let (sorted, likely, mut latest) = (self.due.len(), self.records.slot_count() as usize / 16, 0);
        while let Some(&(_, first)) = self.heap.first().filter(|first| first.0 == moment) {
            self.remove_from_heap(0);
            let mut next = Some(first);
            while let Some(timer) = next {
                let record = &self.records[timer];
                let order = timer_order(record.alarm, age(record.alarm));
                (next, latest) = (record.next, order.max(latest));
                self.due.push_among(Due { order, timer: Some(timer) }, likely);
            }
        }
        // The new ones are sorted in among those that were due already.
        let due = self.due.all_mut();
        let start = due[..sorted].partition_point(|entry| entry.order > latest);
        due[start..].sort_unstable_by_key(|entry| Reverse(entry.order));
        for (position, entry) in (start as u32..).zip(&due[start..]) {
            if let Some(timer) = entry.timer {
                self.records[timer].queue = Queue::Due(position);
            }
        }
    }

    /// Moves `timer` to `delay` after `now`, or else makes one.
    #[must_use]
    #[inline(always)]
    pub fn set(&mut self, timer: Option<TimerIx>, alarm: Alarm, now: Num, delay: Num) -> TimerIx {
        let time = now + delay;
        let timer = match timer {
            Some(timer) if self.records[timer].time == time => return timer,
            Some(timer) => {
                self.dequeue(timer);
                timer
            }
            None => self.records.insert(Timer { time, alarm, queue: Queue::Nowhere, next: None }),
        };
        let hint = self.hints.replace(time, timer).filter(|&hint| hint != timer);
        match hint.and_then(|hint| Some((hint, self.records.get_mut(hint)?))) {
            Some((earlier, Timer { time: its, queue: Queue::Heap(_) | Queue::Behind(_), next, .. }))
                if *its == time =>
            {
                let (next, record) = (next.replace(timer), &mut self.records[timer]);
                (record.time, record.queue, record.next) = (time, Queue::Behind(earlier), next);
                if let Some(next) = next {
                    self.records[next].queue = Queue::Behind(timer);
                }
            }
            _ => self.start_chain(timer, time),
        }
        timer
    }

    #[inline(never)]
    fn start_chain(&mut self, timer: TimerIx, time: Num) {
        let record = &mut self.records[timer];
        (record.time, record.next) = (time, None);
        // Room for a good share at once, so that a growing world soon stops allocating.
        self.heap.push_among((time, timer), self.records.slot_count() as usize / 16);
        self.sift(self.heap.count() - 1, (time, timer));
    }

    #[inline(always)]
    pub fn cancel(&mut self, timer: Option<TimerIx>) {
        if let Some(timer) = timer {
            self.dequeue(timer);
            self.records[timer].queue = Queue::Nowhere;
            self.records.free(timer);
        }
    }

    #[inline(always)]
    fn dequeue(&mut self, timer: TimerIx) {
        let Timer { time, queue, next, .. } = self.records[timer];
        // Most that leave are the one that is firing.
        if queue == Queue::Due(self.due.count().wrapping_sub(1)) {
            while self.due.pop().is_some() && matches!(*self.due, [.., Due { timer: None, .. }]) {}
            return;
        }
        match (queue, next) {
            (Queue::Due(position), _) => self.due[position].timer = None,
            (Queue::Behind(earlier), _) => {
                self.records[earlier].next = next;
                if let Some(next) = next {
                    self.records[next].queue = queue;
                }
            }
            (Queue::Heap(position), Some(next)) => self.put(position, (time, next)),
            (Queue::Heap(position), None) => self.remove_from_heap(position),
            (Queue::Nowhere, _) => {}
        }
    }

    #[inline(never)]
    fn remove_from_heap(&mut self, position: u32) {
        if let Some(last) = self.heap.pop().filter(|_| position < self.heap.count()) {
            self.sift(position, last);
        }
    }

    /// Fills the hole at `position` with `entry`, moving it up or down to its place.
    fn sift(&mut self, mut position: u32, entry: (Num, TimerIx)) {
        while position > 0 && self.heap[(position - 1) / 2].0 > entry.0 {
            self.put(position, self.heap[(position - 1) / 2]);
            position = (position - 1) / 2;
        }
        while let Some(child) = self.earlier_child(position).filter(|&child| self.heap[child].0 < entry.0) {
            self.put(position, self.heap[child]);
            position = child;
        }
        self.put(position, entry);
    }

    #[inline(always)]
    fn earlier_child(&self, position: u32) -> Option<u32> {
        let left = self.heap.get(2 * position + 1)?;
        let is_right = self.heap.get(2 * position + 2).is_some_and(|right| right.0 < left.0);
        Some(2 * position + 1 + u32::from(is_right))
    }

    #[inline(always)]
    fn put(&mut self, position: u32, entry: (Num, TimerIx)) {
        self.heap[position] = entry;
        self.records[entry.1].queue = Queue::Heap(position);
    }

    pub(super) fn validate(&self, now: Num) -> Soundness {
        let (records, mut queued) = (&self.records, 0);
        for (position, &(time, first)) in self.heap.indexed() {
            ensure(self.heap[position.saturating_sub(1) / 2].0 <= time, "the heap is out of order")?;
            let mut place = Queue::Heap(position);
            for timer in self.chain(first) {
                ensure(
                    (records[timer].time, records[timer].queue) == (time, place),
                    "a chain of timers is broken",
                )?;
                (place, queued) = (Queue::Behind(timer), queued + 1);
            }
        }
        for (position, timer) in self.due.indexed().filter_map(|(position, due)| Some((position, due.timer?)))
        {
            let is_placed = records[timer].queue == Queue::Due(position);
            ensure(is_placed && Some(records[timer].time) == self.next_time(), "a due timer is misplaced")?;
            queued += 1;
        }
        ensure(self.due.is_sorted_by_key(|due| Reverse(due.order)), "the due timers are out of order")?;
        ensure(self.next_time().is_none_or(|time| time >= now), "a timer lies in the past")?;
        ensure(queued == self.count() as usize, "a timer is lost")
    }
}

/// Ranks the timers of one moment.
#[inline(always)]
pub(crate) fn timer_order(alarm: Alarm, age: u64) -> u64 {
    let phase: u64 = match alarm {
        Alarm::Recharge(..) => 0,
        Alarm::Execute(_) => 1,
        Alarm::Expire(_) | Alarm::ExpireAdded(_) => 2,
        Alarm::Release(_) => 3,
    };
    phase << 62 | age
}
