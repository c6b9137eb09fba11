//! Short lists of numbers that applications, instances and item copies carry.

use super::Sizes;
use crate::Num;
use crate::dense::NONE;
use crate::formula::Read;
use crate::store::{Arena, list, rewind_fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Arg(u32),
    /// A tag that the caller added; the number is unused.
    Tag(u32),
    Snapshot(Read),
    Roll(u32),
    /// When this trigger may fire again.
    Rest(u32),
}

#[derive(Clone, Copy, Debug)]
struct Note {
    value: Num,
    key: Key,
    next: u32,
}

/// A list is the index of its first note, or `NONE`. It holds a key at most once.
#[derive(Debug)]
pub(crate) struct Notes {
    records: Arena<Note>,
}

rewind_fields!(Notes { records });

impl Notes {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { records: Arena::new(sizes.details) }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        self.records.has_room(more)
    }

    #[inline]
    pub fn iter(&self, list: u32) -> impl Iterator<Item = (Key, Num)> {
        list::iter(&self.records, list, |note| note.next).map(|(_, note)| (note.key, note.value))
    }

    #[inline]
    pub fn get(&self, list: u32, key: Key) -> Option<Num> {
        self.iter(list).find(|note| note.0 == key).map(|note| note.1)
    }

    pub fn tags(&self, list: u32) -> impl Iterator<Item = u32> {
        self.iter(list).filter_map(|(key, _)| if let Key::Tag(tag) = key { Some(tag) } else { None })
    }

    /// Adds a key that the list lacks.
    #[inline]
    pub fn push(&mut self, list: &mut u32, key: Key, value: Num) {
        *list = self.records.insert(Note { value, key, next: *list });
    }

    pub fn set(&mut self, list: &mut u32, key: Key, value: Num) {
        let found = list::iter(&self.records, *list, |note| note.next).find(|(_, note)| note.key == key);
        match found {
            Some((index, _)) => self.records[index].value = value,
            None => self.push(list, key, value),
        }
    }

    /// A new list of the notes that `keep` picks, or `None` if there is no room for it and `spare` more.
    pub fn copy(&mut self, list: u32, spare: u32, keep: impl Fn(Key) -> bool) -> Option<u32> {
        if !self.has_room(self.iter(list).filter(|note| keep(note.0)).count() as u32 + spare) {
            return None;
        }
        let (mut copy, mut cursor) = (NONE, list);
        while cursor != NONE {
            let Note { value, key, next } = self.records[cursor];
            if keep(key) {
                self.push(&mut copy, key, value);
            }
            cursor = next;
        }
        Some(copy)
    }

    #[inline]
    pub fn free(&mut self, mut list: u32) {
        while list != NONE {
            self.records.free(list);
            list = self.records[list].next;
        }
    }
}
