//! A few entries for each entity, out of many possible keys.

use std::hash::Hash;

use super::{Arena, Column, Limit, Links, List, Map, Rewind, linked};
use crate::index::{EntityIx, EntryIx};

/// Up to this many entries of an entity are searched in turn. With more, all of them are in the hash index too.
const FEW: u32 = 8;

#[derive(Clone, Copy, Debug)]
struct Entry<K, V> {
    key: K,
    value: V,
    links: Links<EntryIx>,
}

linked!(Entry<K, V>, EntryIx, <K, V>);

#[derive(Clone, Copy, Debug, Default)]
struct Owner {
    entries: List<EntryIx>,
    count: u32,
}

#[derive(Debug)]
pub(crate) struct Sparse<K, V> {
    entries: Arena<EntryIx, Entry<K, V>>,
    /// As far as the last entity that has had an entry.
    owners: Column<EntityIx, Owner>,
    index: Map<(EntityIx, K), EntryIx>,
}

impl<K: Copy + Eq + Hash, V: Copy> Sparse<K, V> {
    pub fn new(entries: Limit, entities: Limit) -> Self {
        Self { entries: Arena::new(entries), owners: Column::new(entities), index: Map::new(entries) }
    }

    #[inline(always)]
    fn owner(&self, entity: EntityIx) -> Owner {
        self.owners.get(entity).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn find(&self, entity: EntityIx, key: K) -> Option<(EntryIx, &Entry<K, V>)> {
        let owner = self.owners.get(entity)?;
        if owner.count > FEW {
            return self.find_among_many(entity, key);
        }
        owner.entries.iter(&self.entries).find(|(_, entry)| entry.key == key)
    }

    #[inline(never)]
    fn find_among_many(&self, entity: EntityIx, key: K) -> Option<(EntryIx, &Entry<K, V>)> {
        self.index.get((entity, key)).map(|index| (index, &self.entries[index]))
    }

    #[inline(always)]
    pub fn get(&self, entity: EntityIx, key: K) -> Option<V> {
        self.find(entity, key).map(|(_, entry)| entry.value)
    }

    pub fn count_on(&self, entity: EntityIx) -> u32 {
        self.owner(entity).count
    }

    /// Whether listing an entity's entries costs about as little as finding one.
    pub fn are_few(&self, entity: EntityIx) -> bool {
        self.owner(entity).count <= FEW
    }

    /// Replaces an entry, or its absence, by what `change` makes of it.
    #[inline]
    pub fn update(&mut self, entity: EntityIx, key: K, change: impl FnOnce(Option<V>) -> Option<V>) {
        let found = self.find(entity, key).map(|(index, entry)| (index, entry.value));
        match (found, change(found.map(|(_, value)| value))) {
            (Some((index, _)), Some(value)) => self.entries[index].value = value,
            (Some((index, _)), None) => self.delete(entity, index),
            (None, Some(value)) => self.add(entity, key, value),
            (None, None) => {}
        }
    }

    pub fn set(&mut self, entity: EntityIx, key: K, value: V) {
        self.update(entity, key, |_| Some(value));
    }

    /// Removes all of an entity's entries.
    pub fn clear(&mut self, entity: EntityIx) {
        while let Some(first) = self.owner(entity).entries.first() {
            self.delete(entity, first);
        }
    }

    /// An entity's entries, in an order that depends on its history.
    pub fn iter(&self, entity: EntityIx) -> impl Iterator<Item = (K, V)> {
        self.owner(entity).entries.iter(&self.entries).map(|(_, entry)| (entry.key, entry.value))
    }

    /// The entries of all entities.
    pub fn count(&self) -> u32 {
        self.entries.occupied()
    }

    fn add(&mut self, entity: EntityIx, key: K, value: V) {
        let index = self.entries.insert(Entry { key, value, links: Links::default() });
        self.owners.reach(entity, Owner::default());
        let owner = &mut self.owners[entity];
        owner.entries.push_back(&mut self.entries, index);
        owner.count += 1;
        if owner.count == FEW + 1 {
            for (index, entry) in owner.entries.iter(&self.entries) {
                self.index.set((entity, entry.key), index);
            }
        } else if owner.count > FEW {
            self.index.set((entity, key), index);
        }
    }

    fn delete(&mut self, entity: EntityIx, index: EntryIx) {
        let owner = &mut self.owners[entity];
        if owner.count == FEW + 1 {
            for (_, entry) in owner.entries.iter(&self.entries) {
                self.index.remove((entity, entry.key));
            }
        } else if owner.count > FEW {
            self.index.remove((entity, self.entries[index].key));
        }
        owner.entries.remove(&mut self.entries, index);
        owner.count -= 1;
        self.entries.free(index);
    }

    /// Whether the lists, the counts and the index agree.
    pub fn is_sound(&self) -> bool {
        let is_whole = |(entity, owner): (EntityIx, &Owner)| {
            let mut entries = owner.entries.iter(&self.entries);
            owner.entries.is_sound(&self.entries)
                && entries.clone().count() == owner.count as usize
                && entries.all(|(index, entry)| self.find(entity, entry.key).is_some_and(|it| it.0 == index))
        };
        let counts = || self.owners.iter().map(|owner| owner.count);
        self.owners.indexed().all(is_whole)
            && counts().sum::<u32>() == self.count()
            && counts().filter(|&count| count > FEW).sum::<u32>() == self.index.count()
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Rewind for Sparse<K, V> {
    fn copy_from(&mut self, other: &Self) {
        self.entries.copy_from(&other.entries);
        self.owners.copy_from(&other.owners);
        self.index.copy_from(&other.index);
    }
    fn begin_trial(&mut self) {
        self.entries.begin_trial();
        self.owners.begin_trial();
        self.index.begin_trial();
    }
    fn roll_back(&mut self) {
        self.entries.roll_back();
        self.owners.roll_back();
        self.index.roll_back();
    }
}
