//! The engine's events with Bevy entities. Each is written as a message and triggered for observers.

use bevy_app::App;
use bevy_ecs::prelude::*;
use modstack::{
    AbilityId, AttributeId, EffectHandle, EffectId, EndReason, Event as Raw, Num, PreparedHandle, TagId,
};

use crate::registration::run_cue_handlers;
use crate::{ContentLoaded, ContentRejected, Modstack, StatsError};

/// Any event of the engine's, in the order they happened. The common ones about actors follow this with a type
/// of their own.
#[derive(Event, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModstackEvent {
    /// The actor that it happened to, which may have just despawned.
    pub entity: Option<Entity>,
    /// The actor that caused it, if it is still there.
    pub source: Option<Entity>,
    /// What happened.
    pub event: modstack::Event,
    /// When, by the world's clock.
    pub time: Num,
}

/// A command or an [`Actor`](crate::Actor) was refused.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The entity that it was for.
    pub entity: Entity,
    /// Why.
    pub error: StatsError,
}

/// Where in its life a [`Cue`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CuePhase {
    /// It happens once.
    Fired,
    /// This instance began to show it.
    Shown(EffectHandle),
    /// This instance stopped showing it.
    Hidden(EffectHandle),
}

/// Something for the player to see or hear.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue {
    /// The actor that it is on.
    pub entity: Entity,
    /// Its tag.
    pub cue: TagId,
    /// Whether it fires, starts or stops.
    pub phase: CuePhase,
    /// The actor that caused it, if it is still there.
    pub source: Option<Entity>,
    /// A fired cue's amount, or 0.
    pub amount: Num,
    /// The context of the application behind it.
    pub context: u64,
}

/// An instant effect was accepted, or a new instance began.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectApplied {
    /// Its target.
    pub entity: Entity,
    /// The effect.
    pub effect: EffectId,
    /// The instance, unless it is instant.
    pub handle: Option<EffectHandle>,
    /// The actor that caused it, if it is still there.
    pub source: Option<Entity>,
}

/// An instance of an effect is gone.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectEnded {
    /// Its target, which may have just despawned.
    pub entity: Entity,
    /// The effect.
    pub effect: EffectId,
    /// The instance.
    pub handle: EffectHandle,
    /// Why it ended.
    pub reason: EndReason,
}

/// An amount went through a meta attribute, such as damage or healing.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AmountPassed {
    /// Who got it.
    pub entity: Entity,
    /// The meta attribute.
    pub attribute: AttributeId,
    /// How much.
    pub amount: Num,
    /// How much of that absorbs took.
    pub absorbed: Num,
    /// How far pools moved. The rest is overkill or overhealing.
    pub moved: Num,
    /// The effect that sent it.
    pub effect: Option<EffectId>,
    /// The actor that caused it, if it is still there.
    pub source: Option<Entity>,
    /// The context of the application behind it.
    pub context: u64,
}

/// A pool came down to its min.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Depleted {
    /// Whose pool.
    pub entity: Entity,
    /// The pool.
    pub attribute: AttributeId,
    /// The effect that emptied it.
    pub effect: Option<EffectId>,
    /// The context of the application behind it.
    pub context: u64,
    /// The actor that caused it, if it is still there.
    pub source: Option<Entity>,
}

/// A tag's count rose from 0.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TagGained {
    /// Who holds it.
    pub entity: Entity,
    /// The tag.
    pub tag: TagId,
}

/// A tag's count fell to 0.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TagLost {
    /// Who held it.
    pub entity: Entity,
    /// The tag.
    pub tag: TagId,
}

/// A [watched](Modstack::watch) value changed, or on a client any value.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueChanged {
    /// Whose value.
    pub entity: Entity,
    /// The attribute.
    pub attribute: AttributeId,
    /// The value before.
    pub before: Num,
    /// The value now.
    pub after: Num,
}

/// Where in its life a [`Cast`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CastPhase {
    /// It has begun, and takes this long.
    Started(Num),
    /// It goes through.
    Finished,
    /// It has ended without going through.
    Interrupted(EndReason),
}

/// A cast or a channel begins or ends.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cast {
    /// Its user, which may have just despawned.
    pub entity: Entity,
    /// The ability.
    pub ability: AbilityId,
    /// The instance of its `cast`.
    pub handle: EffectHandle,
    /// Whether it starts, goes through or is interrupted.
    pub phase: CastPhase,
    /// The context of its use.
    pub context: u64,
}

/// A use has prepared an effect, to [launch](Modstack::launch) when its projectile hits.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectPrepared {
    /// The user.
    pub entity: Entity,
    /// The ability.
    pub ability: AbilityId,
    /// The effect.
    pub effect: EffectId,
    /// What to launch and release.
    pub handle: PreparedHandle,
    /// The use's first target, if it is still there.
    pub target: Option<Entity>,
    /// The context of the use.
    pub context: u64,
}

pub(crate) fn add_messages(app: &mut App) {
    app.add_message::<ModstackEvent>()
        .add_message::<Refused>()
        .add_message::<Cue>()
        .add_message::<EffectApplied>()
        .add_message::<EffectEnded>()
        .add_message::<AmountPassed>()
        .add_message::<Depleted>()
        .add_message::<TagGained>()
        .add_message::<TagLost>()
        .add_message::<ValueChanged>()
        .add_message::<Cast>()
        .add_message::<EffectPrepared>()
        .add_message::<ContentLoaded>()
        .add_message::<ContentRejected>()
        .add_message::<crate::TickCutShort>();
}

pub(crate) fn announce<E: Message + Clone + for<'a> Event<Trigger<'a>: Default>>(
    world: &mut World,
    event: E,
) {
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}

/// Sends the events that wait now. Those that observers cause wait for the next run, so a run always ends.
pub(crate) fn send_events(world: &mut World, mut buffer: Local<Vec<ModstackEvent>>) {
    send_with(world, &mut buffer);
    crate::client::send_events(world);
}

pub(crate) fn send_with(world: &mut World, buffer: &mut Vec<ModstackEvent>) {
    let Some(mut stats) = world.get_resource_mut::<Modstack>() else { return };
    let stats = stats.bypass_change_detection();
    buffer.extend(stats.world_mut().drain_timed_events().map(|(time, event)| ModstackEvent {
        time,
        entity: None,
        source: None,
        event,
    }));
    for sent in buffer.iter_mut() {
        sent.entity = sent.event.entity().and_then(|handle| stats.last_entity(handle));
        sent.source = sent.event.source().and_then(|handle| stats.entity(handle));
        match sent.event {
            Raw::Fault(fault) => log::warn!("{}", fault.describe(stats.rules())),
            Raw::Dropped { count, .. } => {
                log::warn!("{count} events were dropped; raise the world's `event_limit`")
            }
            _ => {}
        }
    }
    stats.forget_the_departed();
    for sent in buffer.drain(..) {
        announce(world, sent);
        if let Some(entity) = sent.entity {
            announce_typed(world, entity, sent);
        }
    }
}

pub(crate) fn announce_cue(world: &mut World, cue: Cue) {
    announce(world, cue);
    run_cue_handlers(world, cue);
}

fn announce_typed(world: &mut World, entity: Entity, ModstackEvent { source, event, .. }: ModstackEvent) {
    let mut cue_with = |cue, phase, amount, context| {
        announce_cue(world, Cue { entity, cue, phase, source, amount, context })
    };
    match event {
        Raw::CueFired { cue, amount, context, .. } => cue_with(cue, CuePhase::Fired, amount, context),
        Raw::CueShown { cue, handle, .. } => cue_with(cue, CuePhase::Shown(handle), Num::ZERO, 0),
        Raw::CueHidden { cue, handle, .. } => cue_with(cue, CuePhase::Hidden(handle), Num::ZERO, 0),
        Raw::EffectApplied { effect, handle, .. } => {
            announce(world, EffectApplied { entity, effect, handle, source })
        }
        Raw::EffectEnded { effect, handle, reason, .. } => {
            announce(world, EffectEnded { entity, effect, handle, reason })
        }
        Raw::AmountPassed { attribute, amount, absorbed, moved, effect, context, .. } => {
            announce(
                world,
                AmountPassed { entity, attribute, amount, absorbed, moved, effect, source, context },
            );
        }
        Raw::Depleted { attribute, effect, context, .. } => {
            announce(world, Depleted { entity, attribute, effect, context, source })
        }
        Raw::CastStarted { ability, handle, duration, context, .. } => {
            announce(world, Cast { entity, ability, handle, phase: CastPhase::Started(duration), context })
        }
        Raw::CastFinished { ability, handle, context, .. } => {
            announce(world, Cast { entity, ability, handle, phase: CastPhase::Finished, context })
        }
        Raw::CastInterrupted { ability, handle, reason, context, .. } => {
            announce(world, Cast { entity, ability, handle, phase: CastPhase::Interrupted(reason), context })
        }
        Raw::EffectPrepared { ability, effect, handle, target, context, .. } => {
            let target = target.and_then(|target| world.get_resource::<Modstack>()?.entity(target));
            announce(world, EffectPrepared { entity, ability, effect, handle, target, context })
        }
        Raw::TagGained { tag, .. } => announce(world, TagGained { entity, tag }),
        Raw::TagLost { tag, .. } => announce(world, TagLost { entity, tag }),
        Raw::ValueChanged { attribute, before, after, .. } => {
            announce(world, ValueChanged { entity, attribute, before, after })
        }
        _ => {}
    }
}
