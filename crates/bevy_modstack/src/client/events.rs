//! A replica's events as the plugin's own, and the actors that come and go with them.

use bevy_ecs::prelude::*;
use modstack::{EffectHandle, LoadReport, Num};
use modstack_net::{LoggedHit, ReplicaEvent};

use super::Client;
use super::effects::Change;
use crate::commands::report;
use crate::events::{announce, announce_cue};
use crate::registration::Registered;
use crate::{
    Actor, AmountPassed, ContentLoaded, Cue, CuePhase, EffectApplied, EffectEnded, Modstack, StatsError,
    TagGained, TagLost, ValueChanged,
};

/// Any event of a client's replica, in the order they happened. The common ones follow this with the type that they have
/// on a server.
#[derive(Event, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientEvent {
    /// What happened, with the server's handles. [`Modstack::entity`] gives their actors.
    pub event: ReplicaEvent,
}

/// The server has content that this client lacks, and sends nothing more until that has loaded here: from files, or
/// through [`ReplaceRules`](crate::ReplaceRules).
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct RulesNeeded {
    /// The [fingerprint](modstack::Rules::fingerprint) of its rules.
    pub fingerprint: u64,
    /// What the server [offers](modstack_net::Authority::offer_content) to make them from.
    pub content: Option<Vec<u8>>,
}

fn with_client<T>(world: &mut World, call: impl FnOnce(&mut Client) -> T) -> Option<T> {
    world.get_resource_mut::<Modstack>()?.bypass_change_detection().client_mut().map(call)
}

fn actor(world: &World, handle: modstack::Entity) -> Option<Entity> {
    world.get_resource::<Modstack>()?.entity(handle)
}

pub(crate) fn send_events(world: &mut World) {
    let Some((events, mut hits, former_names)) = with_client(world, |client| {
        let events: Vec<_> = client.replica.drain_events().collect();
        (events, client.replica.drain_hits().collect::<Vec<_>>(), client.former_names.take())
    }) else {
        return;
    };
    despawn_leavers(world);
    if let Some(names) = former_names {
        follow_rules(world, names != world.resource::<Modstack>().rules().names_hash());
    }
    for event in events {
        if let ReplicaEvent::RulesReloaded { ids_changed, .. } = event {
            // Hits with the old ids go out while the game has those.
            let rules = world.resource::<Modstack>().rules().clone();
            hits.extract_if(.., |hit| rules.name(hit.attribute).is_err())
                .for_each(|hit| announce_hit(world, &hit));
            follow_rules(world, ids_changed);
        }
        follow_presence(world, event);
        announce(world, ClientEvent { event });
        announce_typed(world, event);
    }
    hits.iter().for_each(|hit| announce_hit(world, hit));
    announce_effects(world);
    despawn_leavers(world);
}

fn follow_rules(world: &mut World, ids_changed: bool) {
    match world.resource::<Registered>().look_up(world.resource::<Modstack>().rules()) {
        Ok(commits) => {
            commits.into_iter().for_each(|commit| commit(world));
            announce(world, ContentLoaded { is_reload: true, ids_changed, report: LoadReport::default() });
        }
        Err(error) => log::error!("an id that was found as the content loaded is now missing: {error}"),
    }
}

fn follow_presence(world: &mut World, event: ReplicaEvent) {
    match event {
        ReplicaEvent::Entered { entity: handle, .. } if handle != modstack::Entity::GLOBAL => {
            with_client(world, |client| client.leaving.retain(|&it| it != handle));
            if actor(world, handle).is_none() {
                let entity = world.spawn_empty().id();
                world.resource_mut::<Modstack>().tie(entity, handle).expect("it has no actor yet");
                world.entity_mut(entity).insert(Actor::existing(handle));
            }
        }
        ReplicaEvent::Left { entity, .. } => _ = with_client(world, |client| client.leaving.push(entity)),
        _ => {}
    }
}

fn despawn_leavers(world: &mut World) {
    for handle in with_client(world, |client| std::mem::take(&mut client.leaving)).unwrap_or_default() {
        if let Some(entity) = actor(world, handle) {
            world.despawn(entity);
        }
    }
}

fn announce_effects(world: &mut World) {
    let changes = with_client(world, |client| client.effects.changes(&client.replica));
    for (handle, effect, change) in changes.unwrap_or_default() {
        let (Some(entity), handle) = (actor(world, handle), EffectHandle::from_bits(0)) else { continue };
        match change {
            Change::Began { source } => {
                let source = source.and_then(|it| actor(world, it));
                announce(world, EffectApplied { entity, effect, handle: Some(handle), source });
            }
            Change::Ended(reason) => announce(world, EffectEnded { entity, effect, handle, reason }),
        }
    }
}

fn announce_hit(world: &mut World, hit: &LoggedHit) {
    let LoggedHit { attribute, amount, absorbed, effect, context, .. } = *hit;
    let (source, moved) = (hit.source.and_then(|it| actor(world, it)), hit.moved.unwrap_or_default());
    if let Some(entity) = actor(world, hit.entity) {
        announce(world, AmountPassed { entity, attribute, amount, absorbed, moved, effect, source, context });
    }
}

/// `None` if the event is about no actor.
fn announce_typed(world: &mut World, event: ReplicaEvent) -> Option<()> {
    use ReplicaEvent as Raw;
    let lasting = |entity, cue, phase: fn(EffectHandle) -> CuePhase| {
        let phase = phase(EffectHandle::from_bits(0));
        Some(Cue { entity: actor(world, entity)?, cue, phase, source: None, amount: Num::ZERO, context: 0 })
    };
    match event {
        Raw::CueShown { cue, entity, .. } => announce_cue(world, lasting(entity, cue, CuePhase::Shown)?),
        Raw::CueHidden { cue, entity, .. } => announce_cue(world, lasting(entity, cue, CuePhase::Hidden)?),
        Raw::CueFired { cue, entity, source, amount, context, .. } => {
            let (entity, source) = (actor(world, entity)?, source.and_then(|it| actor(world, it)));
            announce_cue(world, Cue { entity, cue, phase: CuePhase::Fired, source, amount, context });
        }
        Raw::ValueChanged { entity, attribute, before, after, .. } => {
            announce(world, ValueChanged { entity: actor(world, entity)?, attribute, before, after })
        }
        Raw::TagGained { entity, tag, .. } => {
            announce(world, TagGained { entity: actor(world, entity)?, tag })
        }
        Raw::TagLost { entity, tag, .. } => announce(world, TagLost { entity: actor(world, entity)?, tag }),
        Raw::Confirmed { request, .. } => _ = with_client(world, |client| client.open.remove(&request)),
        Raw::Refused { request, refusal, .. } => {
            let handle = with_client(world, |client| client.open.remove(&request))??;
            report(world, actor(world, handle)?, StatsError::Request(refusal));
        }
        Raw::RulesNeeded { fingerprint, .. } => {
            let needed = world.get_resource::<Modstack>()?.replica()?.needed_rules()?;
            let content = Some(needed).filter(|it| it.fingerprint == fingerprint)?.content.clone();
            announce(world, RulesNeeded { fingerprint, content });
        }
        _ => {}
    }
    Some(())
}
