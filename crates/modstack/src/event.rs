//! What happened, as data that the game reads after a call.

#[cfg(feature = "replica")]
pub(crate) mod followers;
mod queue;
#[cfg(feature = "replica")]
pub(crate) mod retraction;

pub(crate) use self::queue::Events;
use crate::{
    AbilityId, AffixId, ArgId, AttributeId, EffectHandle, EffectId, Entity, ErrorKind, Fault, ItemHandle,
    ModifierHandle, Num, PreparedHandle, TagId, TitleId,
};

/// Something that happened. Read them with [`World::drain_events`](crate::World::drain_events).
///
/// `entity` is the one that it happened to. A `source` may have despawned since it applied the effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Event {
    /// An instant effect was accepted, or a new instance (`handle`) began with `stacks` stacks.
    #[non_exhaustive]
    EffectApplied {
        entity: Entity,
        effect: EffectId,
        source: Option<Entity>,
        handle: Option<EffectHandle>,
        stacks: u32,
    },
    /// A follow-up, such as an ability's effect or a trigger's, was refused. An effect that the game applies
    /// itself gives its refusal as the call's error instead.
    #[non_exhaustive]
    EffectRefused {
        entity: Entity,
        effect: EffectId,
        source: Option<Entity>,
        reason: ErrorKind,
        context: u64,
    },
    /// An application joined an instance, or it lost some stacks. At the limit, `before` equals `after`.
    #[non_exhaustive]
    EffectStacked { entity: Entity, effect: EffectId, handle: EffectHandle, before: u32, after: u32 },
    /// An instance's `while` is false.
    #[non_exhaustive]
    EffectInhibited { entity: Entity, effect: EffectId, handle: EffectHandle },
    /// An instance's `while` is true again.
    #[non_exhaustive]
    EffectResumed { entity: Entity, effect: EffectId, handle: EffectHandle },
    /// An instance is gone.
    #[non_exhaustive]
    EffectEnded { entity: Entity, effect: EffectId, handle: EffectHandle, reason: EndReason },
    /// A modifier added by code reached the end of its duration.
    #[non_exhaustive]
    ModifierExpired { entity: Entity, attribute: AttributeId, handle: ModifierHandle },
    /// A one-off cue, with the `context` of the application behind it. `amount` is 0 if it has none.
    #[non_exhaustive]
    CueFired { cue: TagId, entity: Entity, source: Option<Entity>, amount: Num, context: u64 },
    /// An instance began to show a cue, on starting or resuming.
    #[non_exhaustive]
    CueShown { cue: TagId, entity: Entity, handle: EffectHandle },
    /// An instance stopped showing a cue, on ending or being inhibited.
    #[non_exhaustive]
    CueHidden { cue: TagId, entity: Entity, handle: EffectHandle },
    /// `amount` went through a meta attribute, such as damage or healing. Absorbs took `absorbed` of it and pools
    /// `moved` by so much; the rest is overkill or overhealing.
    #[non_exhaustive]
    AmountPassed {
        entity: Entity,
        attribute: AttributeId,
        amount: Num,
        absorbed: Num,
        moved: Num,
        source: Option<Entity>,
        effect: Option<EffectId>,
        context: u64,
    },
    /// A pool came down to its min.
    #[non_exhaustive]
    Depleted {
        entity: Entity,
        attribute: AttributeId,
        source: Option<Entity>,
        effect: Option<EffectId>,
        context: u64,
    },
    /// A tag's count rose from 0. The tags above it get events of their own.
    #[non_exhaustive]
    TagGained { entity: Entity, tag: TagId },
    /// A tag's count fell to 0.
    #[non_exhaustive]
    TagLost { entity: Entity, tag: TagId },
    /// A [watched](crate::World::watch) value changed.
    #[non_exhaustive]
    ValueChanged { entity: Entity, attribute: AttributeId, before: Num, after: Num },
    /// A base or a pool's amount changed. Raised only when [tracing](crate::WorldBuilder::trace).
    #[non_exhaustive]
    BaseWritten {
        entity: Entity,
        attribute: AttributeId,
        before: Num,
        after: Num,
        effect: Option<EffectId>,
        source: Option<Entity>,
    },
    /// An effect is about to execute. Raised only when [tracing](crate::WorldBuilder::trace).
    #[non_exhaustive]
    EffectExecuted { entity: Entity, effect: EffectId, source: Option<Entity> },
    /// An item was put on at `position` of its slot, counted from 0.
    #[non_exhaustive]
    Equipped { entity: Entity, item: ItemHandle, position: u32 },
    /// An item was taken off.
    #[non_exhaustive]
    Unequipped { entity: Entity, item: ItemHandle, position: u32 },
    /// The title or knowledge that an entity wears changed.
    #[non_exhaustive]
    TitleChanged { entity: Entity, before: Option<TitleId>, after: Option<TitleId> },
    /// A use of an ability was accepted at `level`. `target` is its first, or else the user.
    #[non_exhaustive]
    AbilityUsed { entity: Entity, ability: AbilityId, target: Entity, level: Num, context: u64 },
    /// Content did something that has no meaning, and play went on.
    Fault(Fault),
    /// New rules are in force. If `ids_changed`, look every id up again; the events before this one have old ids.
    /// It is raised even if the buffer is full.
    #[non_exhaustive]
    RulesReloaded { ids_changed: bool },
    /// The buffer was full, and this many later events were lost.
    #[non_exhaustive]
    Dropped { count: u64 },
    /// After the `AbilityUsed` of [`World::use_ability_on`](crate::World::use_ability_on): one for each target, or
    /// else one for the user.
    #[non_exhaustive]
    AbilityTarget { entity: Entity, ability: AbilityId, target: Entity, context: u64 },
    /// After those, one for each of the ability's `args`, as that use has evaluated it.
    #[non_exhaustive]
    AbilityArg { entity: Entity, ability: AbilityId, arg: ArgId, value: Num, context: u64 },
    /// A use has put its `cast` on the user, as the instance `handle`.
    #[non_exhaustive]
    CastStarted { entity: Entity, ability: AbilityId, handle: EffectHandle, duration: Num, context: u64 },
    /// A cast has expired, and its use goes through.
    #[non_exhaustive]
    CastFinished { entity: Entity, ability: AbilityId, handle: EffectHandle, context: u64 },
    /// A cast has ended without going through. `reason` is `Removed` too if it was cancelled, has no target left, or
    /// could not be paid for.
    #[non_exhaustive]
    CastInterrupted {
        entity: Entity,
        ability: AbilityId,
        handle: EffectHandle,
        reason: EndReason,
        context: u64,
    },
    /// One or more charges are back, of an ability that has the key `charges` or `clock`. It now has `charges`.
    #[non_exhaustive]
    ChargeRegained { entity: Entity, ability: AbilityId, charges: u32 },
    /// A use has prepared an effect, for the game to [launch](crate::World::launch) and release. `target` is the
    /// use's first that is still there.
    #[non_exhaustive]
    EffectPrepared {
        entity: Entity,
        ability: AbilityId,
        effect: EffectId,
        handle: PreparedHandle,
        target: Option<Entity>,
        context: u64,
    },
    /// Such an effect has been released, at the end of its `lifetime`. `entity` prepared it, and may have despawned.
    #[non_exhaustive]
    PreparedExpired { entity: Entity, effect: EffectId, handle: PreparedHandle, context: u64 },
    /// An item was put into the socket at `position` of those that `host` has for its slot, counted from 0.
    #[non_exhaustive]
    Socketed { entity: Entity, item: ItemHandle, host: ItemHandle, position: u32 },
    /// An item was taken out of a socket.
    #[non_exhaustive]
    Unsocketed { entity: Entity, item: ItemHandle, host: ItemHandle, position: u32 },
    /// A copy rolled an affix or was given one.
    #[non_exhaustive]
    AffixAdded { entity: Entity, item: ItemHandle, affix: AffixId },
    /// A copy lost an affix.
    #[non_exhaustive]
    AffixRemoved { entity: Entity, item: ItemHandle, affix: AffixId },
    /// A copy's level changed, either way.
    #[non_exhaustive]
    ItemUpgraded { entity: Entity, item: ItemHandle, before: Num, after: Num },
    /// A copy's rolls were drawn anew. It follows the events of any affixes that went and came.
    #[non_exhaustive]
    ItemRerolled { entity: Entity, item: ItemHandle },
}

impl Event {
    /// The entity that it happened to, unless it concerns the whole world.
    pub fn entity(&self) -> Option<Entity> {
        match *self {
            Event::EffectApplied { entity, .. }
            | Event::EffectRefused { entity, .. }
            | Event::EffectStacked { entity, .. }
            | Event::EffectInhibited { entity, .. }
            | Event::EffectResumed { entity, .. }
            | Event::EffectEnded { entity, .. }
            | Event::EffectExecuted { entity, .. }
            | Event::ModifierExpired { entity, .. }
            | Event::CueFired { entity, .. }
            | Event::CueShown { entity, .. }
            | Event::CueHidden { entity, .. }
            | Event::AmountPassed { entity, .. }
            | Event::Depleted { entity, .. }
            | Event::TagGained { entity, .. }
            | Event::TagLost { entity, .. }
            | Event::ValueChanged { entity, .. }
            | Event::BaseWritten { entity, .. }
            | Event::Equipped { entity, .. }
            | Event::Unequipped { entity, .. }
            | Event::Socketed { entity, .. }
            | Event::Unsocketed { entity, .. }
            | Event::AffixAdded { entity, .. }
            | Event::AffixRemoved { entity, .. }
            | Event::ItemUpgraded { entity, .. }
            | Event::ItemRerolled { entity, .. }
            | Event::TitleChanged { entity, .. }
            | Event::AbilityTarget { entity, .. }
            | Event::AbilityArg { entity, .. }
            | Event::CastStarted { entity, .. }
            | Event::CastFinished { entity, .. }
            | Event::CastInterrupted { entity, .. }
            | Event::ChargeRegained { entity, .. }
            | Event::EffectPrepared { entity, .. }
            | Event::PreparedExpired { entity, .. }
            | Event::AbilityUsed { entity, .. } => Some(entity),
            Event::Fault(_) | Event::RulesReloaded { .. } | Event::Dropped { .. } => None,
        }
    }

    /// The entity that caused it, for the events that name one.
    pub fn source(&self) -> Option<Entity> {
        match *self {
            Event::EffectApplied { source, .. }
            | Event::EffectRefused { source, .. }
            | Event::EffectExecuted { source, .. }
            | Event::CueFired { source, .. }
            | Event::AmountPassed { source, .. }
            | Event::Depleted { source, .. }
            | Event::BaseWritten { source, .. } => source,
            _ => None,
        }
    }
}

/// Why an instance ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EndReason {
    /// Its time ran out.
    Expired,
    /// The game, a script's `remove` or a trigger's `consume` took it or its last stack. Or it was a cast that came to
    /// nothing, or it piled up past a limit.
    Removed,
    /// Another effect's `removes`, a script's `dispel` or [`World::dispel`](crate::World::dispel) ended it.
    Dispelled,
    /// Its `until` came true.
    Until,
    /// Its absorb was used up.
    Absorbed,
    /// An application found it at its limit, with `at_limit = "clear"`.
    Overflow,
    /// Its origin was removed.
    Origin,
    /// The item, affix, set bonus or title that held it came off.
    Unequipped,
    /// Its target despawned.
    Despawned,
}
