//! Who must be told when a node of an entity changes, beyond what the rules say of every entity.

use std::ops::Index;

use super::{Attention, Sizes, Soundness, State, ensure};
use crate::Num;
use crate::index::*;
use crate::rules::Plan;
use crate::store::{Arena, Column, Links, List, Sparse, linked, rewind_fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subscriber {
    /// A modifier's live magnitude or `when`.
    Term(TermIx),
    /// An instance's `while`.
    Gate(InstanceIx),
    /// An instance's `until` or `rise` condition.
    Review(InstanceIx),
    /// The game, with the value that it last heard of.
    Watch { last: Num, is_queued: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Subscription {
    pub subscriber: Subscriber,
    pub entity: EntityIx,
    pub node: Node,
    links: Links<SubscriptionIx>,
    /// The one that the same instance made before it.
    sibling: Option<SubscriptionIx>,
}

linked!(Subscription, SubscriptionIx);

impl Subscription {
    /// The next one to the same node of the same entity.
    #[inline(always)]
    pub fn next(&self) -> Option<SubscriptionIx> {
        self.links.next()
    }
}

#[derive(Debug)]
pub(crate) struct Subscriptions {
    records: Arena<SubscriptionIx, Subscription>,
    lists: Sparse<Node, List<SubscriptionIx>>,
    /// For each node, its subscriptions in the whole world.
    counts: Column<Node, u32>,
}

rewind_fields!(Subscriptions { records, lists, counts });

impl Subscriptions {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let (lists, counts) = (Sparse::new(sizes.details, sizes.entities), vec![0; plan.nodes.len()].into());
        Self { records: Arena::new(sizes.details), lists, counts }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        self.records.has_room(more)
    }

    pub fn count(&self) -> u32 {
        self.records.occupied()
    }

    #[inline(always)]
    pub fn has_any_to(&self, node: Node) -> bool {
        self.counts[node] > 0
    }

    #[inline(always)]
    pub fn first(&self, entity: EntityIx, node: Node) -> Option<SubscriptionIx> {
        self.lists.get(entity, node)?.first()
    }

    /// The nodes of an entity that have any.
    pub fn nodes_of(&self, entity: EntityIx) -> impl Iterator<Item = Node> {
        self.lists.iter(entity).map(|(node, _)| node)
    }

    /// All to any node of an entity.
    pub fn to_entity(&self, entity: EntityIx) -> impl Iterator<Item = &Subscription> {
        self.lists
            .iter(entity)
            .flat_map(|(_, list)| list.iter(&self.records))
            .map(|(_, subscription)| subscription)
    }

    /// An instance's, from the last that it made.
    pub fn siblings(&self, last: Option<SubscriptionIx>) -> impl Iterator<Item = &Subscription> {
        std::iter::successors(last, |&index| self.records[index].sibling).map(|index| &self.records[index])
    }

    /// The game's watch on a value, with the value that it last heard of. It is kept first in its list.
    pub fn watch(&self, entity: EntityIx, attribute: AttributeIx) -> Option<(SubscriptionIx, Num)> {
        let first = self.first(entity, attribute.into())?;
        if let Subscriber::Watch { last, .. } = self.records[first].subscriber {
            Some((first, last))
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn set_watch(&mut self, watch: SubscriptionIx, last: Num, is_queued: bool) {
        self.records[watch].subscriber = Subscriber::Watch { last, is_queued };
    }
}

impl State {
    /// `sibling` is the subscription that the same instance made last.
    pub fn subscribe(
        &mut self,
        entity: EntityIx,
        node: Node,
        subscriber: Subscriber,
        sibling: Option<SubscriptionIx>,
    ) -> SubscriptionIx {
        let Subscriptions { records, lists, counts } = &mut self.subscriptions;
        let index =
            records.insert(Subscription { subscriber, entity, node, links: Links::default(), sibling });
        lists.update(entity, node, |list| {
            let mut list = list.unwrap_or_default();
            list.insert(
                records,
                index,
                list.first().filter(|_| matches!(subscriber, Subscriber::Watch { .. })),
            );
            Some(list)
        });
        counts[node] += 1;
        self.entities[entity].subscribed |= node.bit();
        self.set_attention(entity, self.entities[entity].attention.max(Attention::ForSubscribers));
        index
    }

    /// Removes a subscription and its siblings before it.
    #[inline(never)]
    pub fn unsubscribe(&mut self, mut last: Option<SubscriptionIx>) {
        let Subscriptions { records, lists, counts } = &mut self.subscriptions;
        while let Some(index) = last {
            let Subscription { entity, node, sibling, .. } = records[index];
            lists.update(entity, node, |mut list| {
                list.as_mut()?.remove(records, index);
                list.filter(|list| !list.is_empty())
            });
            records.free(index);
            counts[node] -= 1;
            if lists.are_few(entity) {
                self.entities[entity].subscribed =
                    lists.iter(entity).fold(0, |mask, (node, _)| mask | node.bit());
            }
            last = sibling;
        }
    }

    pub(super) fn validate_subscriptions(&self) -> Soundness {
        let Subscriptions { records, lists, counts } = &self.subscriptions;
        ensure(lists.is_sound(), "the table of subscriptions is broken")?;
        let mut found = vec![0; counts.len()];
        for entity in self.entities.indices() {
            for (node, list) in lists.iter(entity) {
                ensure(!list.is_empty() && list.is_sound(records), "a list of subscriptions is broken")?;
                ensure(
                    self.entities[entity].may_have_subscribers(node),
                    "a mask of subscriptions lacks a bit",
                )?;
                for (place, (_, it)) in list.iter(records).enumerate() {
                    ensure((it.entity, it.node) == (entity, node), "a subscription is in the wrong list")?;
                    if let Subscriber::Watch { is_queued, .. } = it.subscriber {
                        ensure(place == 0 && !is_queued, "a watch is misplaced, or still waits")?;
                    }
                    found[node.as_usize()] += 1;
                }
            }
        }
        ensure(found == **counts && found.iter().sum::<u32>() == records.occupied(), "a subscription is lost")
    }
}

impl Index<SubscriptionIx> for Subscriptions {
    type Output = Subscription;
    #[inline(always)]
    fn index(&self, index: SubscriptionIx) -> &Subscription {
        &self.records[index]
    }
}
