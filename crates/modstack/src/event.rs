//! What happened, as data that the game reads after a call.

use crate::{
    AbilityId, AttributeId, EffectHandle, EffectId, Entity, Fault, ItemHandle, ModifierHandle, Num, TagId,
    TitleId,
};

/// Something that happened. Read them with [`World::drain_events`](crate::World::drain_events).
///
/// A `source` may have despawned since it applied the effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Event {
    /// An instant effect was accepted, or a new instance (`handle`) began with `stacks` stacks.
    #[non_exhaustive]
    Applied {
        target: Entity,
        effect: EffectId,
        source: Option<Entity>,
        handle: Option<EffectHandle>,
        stacks: u32,
    },
    /// An application joined an instance, or it lost some stacks. At the limit, `from` equals `to`.
    #[non_exhaustive]
    Stacked { target: Entity, effect: EffectId, handle: EffectHandle, from: u32, to: u32 },
    /// An instance's `while` is false.
    #[non_exhaustive]
    Inhibited { target: Entity, effect: EffectId, handle: EffectHandle },
    /// An instance's `while` is true again.
    #[non_exhaustive]
    Resumed { target: Entity, effect: EffectId, handle: EffectHandle },
    /// An instance is gone.
    #[non_exhaustive]
    Ended { target: Entity, effect: EffectId, handle: EffectHandle, reason: EndReason },
    /// A modifier added by code reached the end of its duration.
    #[non_exhaustive]
    ModifierExpired { entity: Entity, attribute: AttributeId, handle: ModifierHandle },
    /// A one-off cue, with the `context` of the application behind it. `amount` is 0 if it has none.
    #[non_exhaustive]
    CueFired { cue: TagId, target: Entity, source: Option<Entity>, amount: Num, context: u64 },
    /// An instance began to show a cue, on starting or resuming.
    #[non_exhaustive]
    CueShown { cue: TagId, target: Entity, handle: EffectHandle },
    /// An instance stopped showing a cue, on ending or being inhibited.
    #[non_exhaustive]
    CueHidden { cue: TagId, target: Entity, handle: EffectHandle },
    /// `amount` went through a meta attribute, and absorbs took `absorbed` of it.
    #[non_exhaustive]
    Passed {
        entity: Entity,
        attribute: AttributeId,
        amount: Num,
        absorbed: Num,
        source: Option<Entity>,
        effect: Option<EffectId>,
        context: u64,
    },
    /// A pool came down to its min.
    #[non_exhaustive]
    Depleted { entity: Entity, attribute: AttributeId, source: Option<Entity> },
    /// A tag's count rose from 0. The tags above it get events of their own.
    #[non_exhaustive]
    TagGained { entity: Entity, tag: TagId },
    /// A tag's count fell to 0.
    #[non_exhaustive]
    TagLost { entity: Entity, tag: TagId },
    /// A [watched](crate::World::watch) value changed.
    #[non_exhaustive]
    Changed { entity: Entity, attribute: AttributeId, from: Num, to: Num },
    /// A base or a pool's amount changed. Raised only when [tracing](crate::WorldBuilder::trace).
    #[non_exhaustive]
    Written {
        entity: Entity,
        attribute: AttributeId,
        from: Num,
        to: Num,
        effect: Option<EffectId>,
        source: Option<Entity>,
    },
    /// An effect is about to execute. Raised only when [tracing](crate::WorldBuilder::trace).
    #[non_exhaustive]
    Executed { target: Entity, effect: EffectId, source: Option<Entity> },
    /// An item was put on at `position` of its slot, counted from 0.
    #[non_exhaustive]
    Equipped { entity: Entity, item: ItemHandle, position: u32 },
    /// An item was taken off.
    #[non_exhaustive]
    Unequipped { entity: Entity, item: ItemHandle, position: u32 },
    /// The title or knowledge that an entity wears changed.
    #[non_exhaustive]
    TitleChanged { entity: Entity, from: Option<TitleId>, to: Option<TitleId> },
    /// An ability was paid for.
    #[non_exhaustive]
    AbilityUsed { entity: Entity, ability: AbilityId, target: Entity },
    /// Content did something that has no meaning, and play went on.
    Fault(Fault),
    /// New rules are in force. If `ids_changed`, look every id up again.
    #[non_exhaustive]
    RulesReloaded { ids_changed: bool },
    /// The buffer was full, and this many later events were lost.
    #[non_exhaustive]
    Dropped { count: u64 },
}

/// Why an instance ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EndReason {
    /// Its time ran out.
    Expired,
    /// The game removed it, or its last stack, by handle.
    Removed,
    /// Another effect's `removes` ended it, or [`World::dispel`](crate::World::dispel) did.
    Dispelled,
    /// Its `until` came true.
    Until,
    /// Its absorb was used up.
    Absorbed,
    /// An application found it at its limit, with `at_limit = "clear"`.
    Overflow,
    /// Its origin was removed.
    Origin,
    /// The item, set bonus or title that held it came off.
    Unequipped,
    /// Its target despawned.
    Despawned,
}

/// The events not yet read, up to a limit.
#[derive(Debug, Default)]
pub(crate) struct Events {
    buffer: Vec<Event>,
    limit: usize,
    dropped: u64,
    /// How many have been read, which gives each event a number.
    read: u64,
}

impl Events {
    pub fn new(limit: usize, reserve: bool) -> Self {
        Self { buffer: Vec::with_capacity(if reserve { limit + 1 } else { 0 }), limit, dropped: 0, read: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        if self.buffer.len() < self.limit {
            self.buffer.push(event);
        } else {
            self.dropped += 1;
        }
    }

    #[inline]
    pub fn drain(&mut self) -> std::vec::Drain<'_, Event> {
        if self.dropped > 0 {
            self.buffer.push(Event::Dropped { count: std::mem::take(&mut self.dropped) });
        }
        self.read += self.buffer.len() as u64;
        self.buffer.drain(..)
    }

    /// The number of the first event not yet read, and those events.
    #[cfg(feature = "replica")]
    pub fn unread(&self) -> (u64, &[Event]) {
        (self.read, &self.buffer)
    }

    pub fn copy_from(&mut self, other: &Events) {
        self.buffer.clone_from(&other.buffer);
        (self.dropped, self.read) = (other.dropped, other.read);
    }
}
