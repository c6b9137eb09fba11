//! Which entities have changed, most recently changed last.

use crate::dense::Dense;
use crate::index::*;
use crate::store::{Limit, Links, List, linked};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// 0 until it is listed. That of the last entity is the journal's own.
    revision: u64,
    links: Links<EntityIx>,
}

linked!(Entry, EntityIx);

#[derive(Debug)]
pub(crate) struct Journal {
    pub is_kept: bool,
    revision: u64,
    /// The entity that changed last. It joins the list when another changes, so its further changes cost little.
    last: Option<EntityIx>,
    entries: Dense<EntityIx, Entry>,
    earlier: List<EntityIx>,
}

impl Journal {
    pub fn new(is_kept: bool, entities: Limit) -> Self {
        let entries = Vec::with_capacity(entities.filter(|_| is_kept).unwrap_or(0) as usize);
        Self { is_kept, revision: 0, last: None, entries: entries.into(), earlier: List::default() }
    }

    pub fn copy_from(&mut self, other: &Journal) {
        self.entries.copy_from(&other.entries);
        (self.revision, self.last, self.earlier) = (other.revision, other.last, other.earlier);
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline(always)]
    pub fn touch(&mut self, entity: EntityIx) {
        if self.is_kept {
            if self.last != Some(entity) {
                self.make_last(entity);
            }
            self.revision += 1;
        }
    }

    #[inline(never)]
    fn make_last(&mut self, entity: EntityIx) {
        if let Some(former) = self.last.replace(entity) {
            self.entries[former].revision = self.revision;
            self.earlier.push_back(&mut self.entries, former);
        }
        while self.entries.get(entity).is_none() {
            self.entries.add(Entry::default());
        }
        if self.entries[entity].revision != 0 {
            self.earlier.remove(&mut self.entries, entity);
        }
    }

    /// The entities changed after `revision`, latest first.
    pub fn since(&self, revision: u64) -> impl Iterator<Item = EntityIx> {
        let before = |&entity: &EntityIx| self.earlier.before(&self.entries, entity);
        let earlier = std::iter::successors(self.earlier.last(&self.entries), before);
        let last = self.last.filter(|_| self.revision > revision);
        last.into_iter().chain(earlier.take_while(move |&entity| self.entries[entity].revision > revision))
    }
}
