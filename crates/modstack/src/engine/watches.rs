//! The values that the game has asked to hear of.

use super::{Engine, NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::state::Subscriber;
use crate::{Event, Num};

impl Engine<'_> {
    pub fn watch(&mut self, entity: EntityIx, attribute: AttributeIx) -> Result<()> {
        let last = self.evaluator().value(entity, attribute);
        self.add_watch(entity, attribute, last).map(drop)
    }

    /// Returns the watch, which may have been there already. `last` is the value that the game knows.
    pub fn add_watch(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        last: Num,
    ) -> Result<SubscriptionIx> {
        if self.state.address(entity, attribute).is_none() {
            return Err(self.lacks(attribute));
        }
        match self.state.subscriptions.watch(entity, attribute) {
            Some((present, _)) => Ok(present),
            None if self.state.subscriptions.has_room(1) => Ok(self.state.subscribe(
                entity,
                attribute.into(),
                Subscriber::Watch { last, is_queued: false },
                None,
            )),
            None => Err(no_room(NO_DETAILS)),
        }
    }

    pub fn unwatch(&mut self, entity: EntityIx, attribute: AttributeIx) {
        if let Some((watch, _)) = self.state.subscriptions.watch(entity, attribute) {
            self.state.unsubscribe(Some(watch));
        }
    }

    #[inline(always)]
    pub fn queue_watch(&mut self, watch: SubscriptionIx) {
        let subscription = &self.state.subscriptions[watch];
        if let Subscriber::Watch { last, is_queued: false } = subscription.subscriber {
            self.work.reactions.watches.push((subscription.entity, subscription.node, watch));
            self.state.subscriptions.set_watch(watch, last, true);
        }
    }

    /// Raises an event for each that has changed, in the order of entities and attributes.
    #[inline(never)]
    pub(super) fn report_watches(&mut self) {
        if self.work.reactions.watches.len() > 1 {
            self.work.reactions.watches.sort_unstable_by(|a, b| b.cmp(a));
        }
        while let Some((entity, node, watch)) = self.work.reactions.watches.pop() {
            let Subscriber::Watch { last: before, .. } = self.state.subscriptions[watch].subscriber else {
                continue;
            };
            let after = self.evaluator().value(entity, node);
            self.state.subscriptions.set_watch(watch, after, false);
            if before != after {
                let (entity, attribute) = (self.state.entities.handle(entity), AttributeIx::new(node.get()));
                self.emit(Event::ValueChanged { entity, attribute: self.plan.id(attribute), before, after });
            }
        }
    }
}
