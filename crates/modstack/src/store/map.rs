//! A hash map that can undo its changes. It cannot be iterated, so its order never reaches state.

use std::hash::Hash;

use foldhash::fast::FixedState;

use super::{Limit, Rewind};

pub(crate) type FastMap<K, V> = hashbrown::HashMap<K, V, FixedState>;

/// A map that never allocates while it holds at most `limit` entries.
pub(crate) fn fast_map<K, V>(limit: Limit) -> FastMap<K, V> {
    // Hashbrown clears tombstones in place only while it is at most half full; otherwise it grows.
    FastMap::with_capacity_and_hasher(limit.map_or(0, |limit| limit as usize * 2 + 2), FixedState::default())
}

#[derive(Debug)]
pub(crate) struct Map<K, V> {
    entries: FastMap<K, V>,
    on_trial: bool,
    undo: Vec<(K, Option<V>)>,
}

impl<K: Copy + Eq + Hash, V: Copy> Map<K, V> {
    pub fn new(limit: Limit) -> Self {
        Self { entries: fast_map(limit), on_trial: false, undo: Vec::new() }
    }

    pub fn count(&self) -> u32 {
        self.entries.len() as u32
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.entries.get(&key).copied()
    }

    #[inline]
    pub fn set(&mut self, key: K, value: V) {
        let old = self.entries.insert(key, value);
        if self.on_trial {
            self.undo.push((key, old));
        }
    }

    #[inline]
    pub fn remove(&mut self, key: K) -> Option<V> {
        let old = self.entries.remove(&key);
        if self.on_trial {
            self.undo.push((key, old));
        }
        old
    }

    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        let value = self.entries.get_mut(&key)?;
        if self.on_trial {
            self.undo.push((key, Some(*value)));
        }
        Some(value)
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Rewind for Map<K, V> {
    fn copy_from(&mut self, other: &Self) {
        // `clone_from` reallocates when the tables differ in size, which would shrink a reserved one.
        if self.entries.allocation_size() > other.entries.allocation_size() {
            self.entries.clear();
            self.entries.extend(other.entries.iter());
        } else {
            self.entries.clone_from(&other.entries);
        }
    }

    fn begin_trial(&mut self) {
        self.on_trial = true;
    }

    fn roll_back(&mut self) {
        self.on_trial = false;
        while let Some((key, old)) = self.undo.pop() {
            match old {
                Some(value) => self.entries.insert(key, value),
                None => self.entries.remove(&key),
            };
        }
    }
}
