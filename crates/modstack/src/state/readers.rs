//! Who must be told when a node of an entity changes, beyond what the rules say of every entity.

use std::ops::{Index, IndexMut};

use super::{Sizes, State};
use crate::Num;
use crate::dense::NONE;
use crate::rules::Plan;
use crate::rules::graph::Node;
use crate::store::{Arena, Column, Links, Map, list, pair, rewind_fields};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Interest {
    /// A modifier's live magnitude or `when`.
    Modifier(u32),
    /// The same for a modifier that is tracked.
    Tracked(u32),
    /// An instance's `while`.
    Gate(u32),
    /// An instance's `until` or `rise` condition.
    Chore(u32),
    /// The game, with the value that it last heard of.
    Watch { last: Num, is_queued: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Subscription {
    pub interest: Interest,
    pub entity: u32,
    pub node: Node,
    pub links: Links,
    /// The next one of the same instance.
    sibling: u32,
    /// Whether an inherited change has to reach it: it reacts at once, or leads to another entity.
    is_urgent: bool,
}

#[derive(Debug)]
pub(crate) struct Readers {
    records: Arena<Subscription>,
    first: Map<u64, u32>,
    /// For each node, how many readers in the whole world react to it at once.
    pub observers: Column<u32>,
}

rewind_fields!(Readers { records, first, observers });

impl Readers {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let observers = vec![0; plan.nodes.len()].into();
        Self { records: Arena::new(sizes.details), first: Map::new(sizes.details), observers }
    }

    pub fn has_room(&self, more: u32) -> bool {
        self.records.has_room(more)
    }

    #[inline]
    pub fn first(&self, entity: u32, node: Node) -> u32 {
        self.first.get(pair(entity, node)).unwrap_or(NONE)
    }

    /// The game's watch on a value. It is kept first in its list.
    pub fn watch(&self, entity: u32, attribute: u32) -> Option<u32> {
        let first = self.first(entity, attribute);
        (first != NONE && matches!(self.records[first].interest, Interest::Watch { .. })).then_some(first)
    }
}

impl State {
    /// Registers a reader on behalf of `holder`, in front of the list `siblings`. Returns it.
    pub fn subscribe(
        &mut self,
        entity: u32,
        node: Node,
        interest: Interest,
        holder: u32,
        siblings: u32,
    ) -> u32 {
        let observes = !matches!(interest, Interest::Modifier(_));
        let is_urgent = observes || holder != entity;
        let readers = &mut self.readers;
        let record =
            Subscription { interest, entity, node, links: Links::UNLINKED, sibling: siblings, is_urgent };
        let index = readers.records.insert(record);
        let first = readers.first(entity, node);
        let before = if matches!(interest, Interest::Watch { .. }) { first } else { NONE };
        let first =
            list::insert_before(&mut readers.records, first, before, index, |reader| &mut reader.links);
        readers.first.set(pair(entity, node), first);
        readers.observers[node] += u32::from(observes);
        let holdings = &mut self.entities[entity];
        holdings.readers += 1;
        holdings.urgent_readers += u32::from(is_urgent);
        self.review_alertness(entity);
        index
    }

    /// Removes a reader and those registered before it as its siblings.
    pub fn unsubscribe(&mut self, mut index: u32) {
        while index != NONE {
            let readers = &mut self.readers;
            let Subscription { interest, entity, node, sibling, is_urgent, .. } = readers.records[index];
            let first = readers.first(entity, node);
            match list::remove(&mut readers.records, first, index, |reader| &mut reader.links) {
                NONE => _ = readers.first.remove(pair(entity, node)),
                first => readers.first.set(pair(entity, node), first),
            }
            readers.records.free(index);
            readers.observers[node] -= u32::from(!matches!(interest, Interest::Modifier(_)));
            let holdings = &mut self.entities[entity];
            holdings.readers -= 1;
            holdings.urgent_readers -= u32::from(is_urgent);
            self.review_alertness(entity);
            index = sibling;
        }
    }
}

impl Index<u32> for Readers {
    type Output = Subscription;
    #[inline]
    fn index(&self, index: u32) -> &Subscription {
        &self.records[index]
    }
}

impl IndexMut<u32> for Readers {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Subscription {
        &mut self.records[index]
    }
}
