//! Timers. They fire in the order of time, then executions before expiries, then age.
//!
//! Timers with one delay come due in the order in which they were set, so each common delay gets a *lane*: a list,
//! sorted by time, that is only appended to. A timer that fits no lane goes to a binary heap. When a moment comes,
//! all its timers are taken out together and sorted once.

use std::cmp::Reverse;

use super::{Sizes, Soundness, ensure};
use crate::Num;
use crate::index::*;
use crate::store::{Arena, Column, Links, List, Plain, linked, rewind_fields};

const LANES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alarm {
    Execute(InstanceIx),
    Expire(InstanceIx),
    ExpireAdded(AddedIx),
}

/// Where a timer waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Queue {
    Lane(u8),
    Heap(u32),
    Due(u32),
}

#[derive(Clone, Copy, Debug)]
struct Timer {
    time: Num,
    alarm: Alarm,
    queue: Queue,
    links: Links<TimerIx>,
}

linked!(Timer, TimerIx);

#[derive(Clone, Copy, Debug)]
struct Lanes {
    lists: [List<TimerIx>; LANES],
    /// The time of each one's first timer, or [`Num::MAX`].
    first_times: [Num; LANES],
    occupied: u16,
    /// No timer in a lane or in the heap is due before this.
    none_before: Num,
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
    lanes: Plain<Lanes>,
    heap: Column<u32, (Num, TimerIx)>,
    /// The next to fire is last, and is never a gap.
    due: Column<u32, Due>,
}

rewind_fields!(Timers { records, lanes, heap, due });

impl Timers {
    pub(super) fn new(sizes: &Sizes) -> Self {
        let limit = sizes.derive(|counts| 2 * counts.instances + counts.modifiers);
        let (lists, first_times) = ([List::default(); LANES], [Num::MAX; LANES]);
        let lanes = Plain::new(Lanes { lists, first_times, occupied: 0, none_before: Num::MAX });
        Self { records: Arena::new(limit), lanes, heap: Column::new(limit), due: Column::new(limit) }
    }

    pub fn count(&self) -> u32 {
        self.records.occupied()
    }

    #[inline(always)]
    pub fn time(&self, timer: TimerIx) -> Num {
        self.records[timer].time
    }

    pub fn alarm(&self, timer: TimerIx) -> Alarm {
        self.records[timer].alarm
    }

    /// When the first timer is due.
    pub fn next_time(&self) -> Option<Num> {
        let due = self.due.last().and_then(|due| due.timer).map(|timer| self.time(timer));
        (self.count() > 0).then(|| due.unwrap_or_else(|| self.first_waiting()))
    }

    /// What the next timer is for. It looks at all that are due with it.
    pub fn peek(&self, age: impl Fn(Alarm) -> u64) -> Option<Alarm> {
        let (moment, records) = (self.next_time()?, &self.records);
        let lanes = self.lanes.lists.into_iter();
        let lanes = lanes.flat_map(|lane| lane.iter(records).take_while(|(_, timer)| timer.time == moment));
        let others = self.heap.iter().map(|entry| entry.1).chain(self.due.last().and_then(|due| due.timer));
        let timers = lanes.map(|(_, timer)| timer).chain(others.map(|timer| &records[timer]));
        timers
            .filter(|timer| timer.time == moment)
            .map(|timer| timer.alarm)
            .min_by_key(|&it| order(it, age(it)))
    }

    fn first_waiting(&self) -> Num {
        let mut first = self.heap.first().map_or(Num::MAX, |first| first.0);
        for_each_lane(self.lanes.occupied, |lane| first = first.min(self.lanes.first_times[lane]));
        first
    }

    /// The timer that fires next, if it is due by `horizon`. The caller must fire it: the clock has to come to
    /// its time, and it stays the next until it is moved or cancelled.
    #[inline(always)]
    pub fn next(&mut self, horizon: Num, age: impl Fn(Alarm) -> u64) -> Option<(Num, Alarm)> {
        loop {
            let next = self.due.last().and_then(|due| due.timer).map(|timer| &self.records[timer]);
            let moment = next.map_or(horizon, |next| next.time);
            if self.lanes.none_before > moment {
                return next.map(|next| (next.time, next.alarm));
            }
            self.take_due(moment, &age);
        }
    }

    /// Takes out the timers of the first moment, unless that is after `horizon`.
    #[inline(never)]
    fn take_due(&mut self, horizon: Num, age: &impl Fn(Alarm) -> u64) {
        let (moment, sorted) = (self.first_waiting(), self.due.count());
        if moment > horizon {
            return self.lanes.none_before = moment;
        }
        let Timers { records, lanes, due, .. } = self;
        let likely = records.slot_count() as usize / 16;
        for_each_lane(lanes.occupied, |lane| {
            if lanes.first_times[lane] == moment {
                let mut first = lanes.lists[lane].first();
                while let Some(timer) = first.filter(|&timer| records[timer].time == moment) {
                    due.push_among(Due { order: 0, timer: Some(timer) }, likely);
                    first = records[timer].links.next();
                }
                lanes.lists[lane].start_at(records, first);
                lanes.note_first(lane, records);
            }
        });
        while let Some(&(_, timer)) = self.heap.first().filter(|first| first.0 == moment) {
            self.remove_from_heap(0);
            self.due.push_among(Due { order: 0, timer: Some(timer) }, likely);
        }
        self.lanes.none_before = self.first_waiting();
        self.sort_due(sorted as usize, age);
    }

    /// Sorts the timers from `start` on in among those before.
    fn sort_due(&mut self, start: usize, age: &impl Fn(Alarm) -> u64) {
        let due = self.due.all_mut();
        // A loop of its own lets the processor fetch many instances at once.
        for entry in &mut due[start..] {
            let alarm = entry.timer.map(|timer| self.records[timer].alarm);
            entry.order = alarm.map_or(0, |it| order(it, age(it)));
        }
        let first = due[start..].iter().map(|entry| entry.order).max().unwrap_or(0);
        let start = due[..start].partition_point(|entry| entry.order > first);
        due[start..].sort_unstable_by_key(|entry| Reverse(entry.order));
        for (position, entry) in (0..).zip(&*due).skip(start) {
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
            None => {
                self.records.insert(Timer { time, alarm, queue: Queue::Lane(0), links: Links::default() })
            }
        };
        self.lanes.none_before = self.lanes.none_before.min(time);
        let lane = ((delay.raw() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 60) as usize;
        if !self.append(timer, time, lane) {
            self.enqueue_elsewhere(timer, time, lane ^ 1);
        }
        timer
    }

    #[inline(never)]
    fn enqueue_elsewhere(&mut self, timer: TimerIx, time: Num, lane: usize) {
        if !self.append(timer, time, lane % LANES) {
            self.records[timer].time = time;
            let position = self.heap.push((time, timer));
            self.sift(position, (time, timer));
        }
    }

    #[inline(always)]
    pub fn cancel(&mut self, timer: Option<TimerIx>) {
        if let Some(timer) = timer {
            self.dequeue(timer);
            self.records.free(timer);
        }
    }

    #[inline(always)]
    fn append(&mut self, timer: TimerIx, time: Num, lane: usize) -> bool {
        match self.lanes.lists[lane].last(&self.records) {
            Some(last) if self.records[last].time > time => return false,
            Some(_) => {}
            None => {
                self.lanes.first_times[lane] = time;
                self.lanes.occupied |= 1 << lane;
            }
        }
        let record = &mut self.records[timer];
        (record.time, record.queue) = (time, Queue::Lane(lane as u8));
        self.lanes.lists[lane].push_back(&mut self.records, timer);
        true
    }

    #[inline(always)]
    fn dequeue(&mut self, timer: TimerIx) {
        match self.records[timer].queue {
            Queue::Due(position) if position + 1 < self.due.count() => self.due[position].timer = None,
            Queue::Due(_) => {
                while self.due.pop().is_some() && self.due.last().is_some_and(|last| last.timer.is_none()) {}
            }
            Queue::Lane(lane) => self.remove_from_lane(usize::from(lane) % LANES, timer),
            Queue::Heap(position) => self.remove_from_heap(position),
        }
    }

    #[inline(never)]
    fn remove_from_lane(&mut self, lane: usize, timer: TimerIx) {
        self.lanes.lists[lane].remove(&mut self.records, timer);
        self.lanes.note_first(lane, &self.records);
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
        while let Some(child) =
            (2 * position + 1..self.heap.count()).take(2).min_by_key(|&at| self.heap[at].0)
            && self.heap[child].0 < entry.0
        {
            self.put(position, self.heap[child]);
            position = child;
        }
        self.put(position, entry);
    }

    fn put(&mut self, position: u32, entry: (Num, TimerIx)) {
        self.heap[position] = entry;
        self.records[entry.1].queue = Queue::Heap(position);
    }

    pub(super) fn validate(&self, now: Num) -> Soundness {
        let (records, mut queued) = (&self.records, self.heap.len());
        for (lane, list) in self.lanes.lists.into_iter().enumerate() {
            ensure(list.is_sound(records), "a lane of timers is broken")?;
            let timers = list.iter(records).map(|(_, timer)| timer);
            ensure(timers.clone().is_sorted_by_key(|timer| timer.time), "a lane of timers is out of order")?;
            ensure(
                timers.clone().all(|it| it.queue == Queue::Lane(lane as u8)),
                "a timer is in the wrong lane",
            )?;
            let noted = (self.lanes.occupied >> lane & 1 == 1).then_some(self.lanes.first_times[lane]);
            ensure(noted == timers.clone().next().map(|first| first.time), "a lane's first time is wrong")?;
            queued += timers.count();
        }
        for (position, &(time, timer)) in self.heap.indexed() {
            let is_placed = (records[timer].time, records[timer].queue) == (time, Queue::Heap(position));
            ensure(
                is_placed && self.heap[position.saturating_sub(1) / 2].0 <= time,
                "the heap is out of order",
            )?;
        }
        for (position, timer) in self.due.indexed().filter_map(|(position, due)| Some((position, due.timer?)))
        {
            let is_placed = records[timer].queue == Queue::Due(position);
            ensure(is_placed && Some(records[timer].time) == self.next_time(), "a due timer is misplaced")?;
            queued += 1;
        }
        ensure(self.due.is_sorted_by_key(|due| Reverse(due.order)), "the due timers are out of order")?;
        ensure(self.lanes.none_before <= self.first_waiting(), "a timer would be overlooked")?;
        ensure(self.next_time().is_none_or(|time| time >= now), "a timer lies in the past")?;
        ensure(queued == self.count() as usize, "a timer is lost")
    }
}

impl Lanes {
    #[inline(always)]
    fn note_first(&mut self, lane: usize, records: &Arena<TimerIx, Timer>) {
        match self.lists[lane].first() {
            Some(first) => self.first_times[lane] = records[first].time,
            None => self.occupied &= !(1 << lane),
        }
    }
}

/// Ranks the timers of one moment.
#[inline(always)]
fn order(alarm: Alarm, age: u64) -> u64 {
    u64::from(!matches!(alarm, Alarm::Execute(_))) << 63 | age
}

#[inline(always)]
fn for_each_lane(mut occupied: u16, mut visit: impl FnMut(usize)) {
    while occupied != 0 {
        visit(occupied.trailing_zeros() as usize % LANES);
        occupied &= occupied - 1;
    }
}
