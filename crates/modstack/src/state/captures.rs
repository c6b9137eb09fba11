//! Short lists of numbers that applications, instances and item copies have captured.

use super::{Countdown, Sizes};
use crate::Num;
use crate::formula::Read;
use crate::index::*;
use crate::store::{Arena, rewind_fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Capture {
    Arg(ArgIx),
    /// A tag that the caller added; the number is unused.
    Tag(TagIx),
    Snapshot(Read),
    /// An item's nth roll.
    Roll(u32),
    /// When an effect's nth trigger may fire again.
    Cooldown(u32),
    Variable(VariableIx),
    /// What an instance that does not follow time has left, or [`Num::MIN`] for nothing.
    Left(Countdown),
    /// The bits of the handle of a cast's nth target.
    Target(u32),
    /// The index of the copy in whose local totals an instance's stats count.
    Host,
}

/// It holds each [`Capture`] at most once. Whoever owns a list frees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CaptureList(Option<CaptureIx>);

impl CaptureList {
    pub const EMPTY: CaptureList = CaptureList(None);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }
}

#[derive(Clone, Copy, Debug)]
struct Record {
    value: Num,
    capture: Capture,
    rest: CaptureList,
}

#[derive(Debug)]
pub(crate) struct Captures {
    records: Arena<CaptureIx, Record>,
}

rewind_fields!(Captures { records });

impl Captures {
    pub fn new(sizes: &Sizes) -> Self {
        Self { records: Arena::new(sizes.details) }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        self.records.has_room(more)
    }

    pub fn count(&self) -> u32 {
        self.records.occupied()
    }

    #[inline]
    fn indices(&self, list: CaptureList) -> impl Iterator<Item = CaptureIx> {
        std::iter::successors(list.0, |&index| self.records[index].rest.0)
    }

    #[inline]
    pub fn iter(&self, list: CaptureList) -> impl Iterator<Item = (Capture, Num)> {
        self.indices(list).map(|index| (self.records[index].capture, self.records[index].value))
    }

    #[inline]
    pub fn get(&self, list: CaptureList, capture: Capture) -> Option<Num> {
        self.iter(list).find(|found| found.0 == capture).map(|found| found.1)
    }

    #[inline]
    pub fn tags(&self, list: CaptureList) -> impl Iterator<Item = TagIx> {
        self.iter(list)
            .filter_map(|(capture, _)| if let Capture::Tag(tag) = capture { Some(tag) } else { None })
    }

    /// The first `count` rolls of an item or an affix.
    pub fn rolls(&self, list: CaptureList, count: usize) -> impl ExactSizeIterator<Item = Num> {
        (0..count as u32).map(move |roll| self.get(list, Capture::Roll(roll)).unwrap_or_default())
    }

    /// Adds a capture that the list lacks.
    #[inline]
    pub fn push(&mut self, list: &mut CaptureList, capture: Capture, value: Num) {
        list.0 = Some(self.records.insert(Record { value, capture, rest: *list }));
    }

    pub fn set(&mut self, list: &mut CaptureList, capture: Capture, value: Num) {
        let found = self.indices(*list).find(|&index| self.records[index].capture == capture);
        match found {
            Some(index) => self.records[index].value = value,
            None => self.push(list, capture, value),
        }
    }

    /// A new list of the captures that `keep` picks, or `None` if there is no room for it and `spare` more.
    #[inline]
    pub fn copy(
        &mut self,
        list: CaptureList,
        spare: u32,
        keep: impl Fn(Capture) -> bool,
    ) -> Option<CaptureList> {
        if !self.has_room(self.iter(list).filter(|found| keep(found.0)).count() as u32 + spare) {
            return None;
        }
        let (mut copy, mut cursor) = (CaptureList::EMPTY, list);
        while let Some(index) = cursor.0 {
            let Record { value, capture, rest } = self.records[index];
            if keep(capture) {
                self.push(&mut copy, capture, value);
            }
            cursor = rest;
        }
        Some(copy)
    }

    #[inline(always)]
    pub fn free(&mut self, list: CaptureList) {
        if !list.is_empty() {
            self.free_each(list);
        }
    }

    /// Frees what has been pushed in front of `tail`, which is another's.
    pub fn free_front(&mut self, mut list: CaptureList, tail: CaptureList) {
        while let Some(index) = list.0.filter(|_| list != tail) {
            self.records.free(index);
            list = self.records[index].rest;
        }
    }

    /// Changes each number of a list.
    pub fn change_each(&mut self, mut list: CaptureList, change: impl Fn(Capture, Num) -> Num) {
        while let Some(index) = list.0 {
            let record = &mut self.records[index];
            record.value = change(record.capture, record.value);
            list = record.rest;
        }
    }

    #[inline(never)]
    fn free_each(&mut self, list: CaptureList) {
        self.free_front(list, CaptureList::EMPTY);
    }
}
