//! A few entries for each entity, out of many possible keys.

use super::{Limit, Links, Map, Rewind, pair};
use crate::dense::NONE;

/// Each entity's entries form a ring, linked by key, through an extra one whose key is `NONE`.
#[derive(Debug)]
pub(crate) struct Sparse<V>(Map<u64, (V, Links)>);

impl<V: Copy + Default> Sparse<V> {
    pub fn new(entries: Limit, entities: Limit) -> Self {
        Self(Map::new(entries.zip(entities).map(|(entries, entities)| entries.saturating_add(entities))))
    }

    #[inline]
    pub fn get(&self, entity: u32, key: u32) -> Option<V> {
        self.0.get(pair(entity, key)).map(|(value, _)| value)
    }

    /// Returns whether the entry is new.
    pub fn set(&mut self, entity: u32, key: u32, value: V) -> bool {
        if let Some(entry) = self.0.get_mut(pair(entity, key)) {
            entry.0 = value;
            return false;
        }
        let last = match self.0.get_mut(pair(entity, NONE)) {
            Some((_, ring)) => std::mem::replace(&mut ring.previous, key),
            None => {
                self.0.set(pair(entity, NONE), (V::default(), Links { previous: key, next: key }));
                NONE
            }
        };
        self.relink(entity, last, |links| links.next = key);
        self.0.set(pair(entity, key), (value, Links { previous: last, next: NONE }));
        true
    }

    pub fn remove(&mut self, entity: u32, key: u32) {
        let Some((_, Links { previous, next })) = self.0.remove(pair(entity, key)) else { return };
        if (previous, next) == (NONE, NONE) {
            self.0.remove(pair(entity, NONE));
        } else {
            self.relink(entity, previous, |links| links.next = next);
            self.relink(entity, next, |links| links.previous = previous);
        }
    }

    /// Removes all of an entity's entries, and returns how many there were.
    pub fn clear(&mut self, entity: u32) -> u32 {
        let (mut key, mut removed) = (NONE, 0u32);
        while let Some((_, links)) = self.0.remove(pair(entity, key)) {
            key = links.next;
            removed += 1;
        }
        removed.saturating_sub(1)
    }

    /// An entity's entries, in an order that depends on its history.
    pub fn iter(&self, entity: u32) -> impl Iterator<Item = (u32, V)> {
        let mut key = self.0.get(pair(entity, NONE)).map_or(NONE, |(_, ring)| ring.next);
        std::iter::from_fn(move || {
            let (value, links) = self.0.get(pair(entity, key)).filter(|_| key != NONE)?;
            Some((std::mem::replace(&mut key, links.next), value))
        })
    }

    fn relink(&mut self, entity: u32, key: u32, change: impl FnOnce(&mut Links)) {
        if let Some((_, links)) = self.0.get_mut(pair(entity, key)) {
            change(links);
        }
    }
}

impl<V: Copy> Rewind for Sparse<V> {
    fn copy_from(&mut self, other: &Self) {
        self.0.copy_from(&other.0);
    }
    fn begin_trial(&mut self) {
        self.0.begin_trial();
    }
    fn roll_back(&mut self) {
        self.0.roll_back();
    }
}
