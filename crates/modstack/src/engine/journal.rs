//! Which entities have changed, most recently changed last.

use crate::dense::{Dense, NONE};
use crate::store::{Limit, Links, list};

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// 0 until it is listed.
    revision: u64,
    links: Links,
}

#[derive(Debug)]
pub(crate) struct Journal {
    pub is_kept: bool,
    revision: u64,
    entries: Dense<Entry>,
    first: u32,
}

impl Journal {
    pub fn new(is_kept: bool, entities: Limit) -> Self {
        let entries = Vec::with_capacity(entities.filter(|_| is_kept).unwrap_or(0) as usize);
        Self { is_kept, revision: 0, entries: Dense(entries), first: NONE }
    }

    pub fn copy_from(&mut self, other: &Journal) {
        self.entries.0.clone_from(&other.entries.0);
        (self.revision, self.first) = (other.revision, other.first);
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline(always)]
    pub fn touch(&mut self, entity: u32) {
        if self.is_kept {
            self.move_to_end(entity);
        }
    }

    #[inline(never)]
    fn move_to_end(&mut self, entity: u32) {
        while self.entries.count() <= entity {
            self.entries.add(Entry { revision: 0, links: Links::UNLINKED });
        }
        self.revision += 1;
        if std::mem::replace(&mut self.entries[entity].revision, self.revision) != 0 {
            self.first = list::remove(&mut self.entries, self.first, entity, |entry| &mut entry.links);
        }
        self.first = list::push_back(&mut self.entries, self.first, entity, |entry| &mut entry.links);
    }

    /// The entities changed after `revision`, latest first.
    pub fn since(&self, revision: u64) -> impl Iterator<Item = u32> {
        let last = self.entries.get(self.first as usize).map(|first| first.links.previous);
        let earlier = |&entity: &u32| (entity != self.first).then(|| self.entries[entity].links.previous);
        std::iter::successors(last, earlier)
            .take_while(move |&entity| self.entries[entity].revision > revision)
    }
}
