//! The component that ties a Bevy entity to a modstack one.

use std::borrow::Cow;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use modstack::{KindId, Num, Spawn};

use crate::commands::{Backlog, report};
use crate::{Modstack, StatsError};

/// Gives an entity attributes, tags and effects. Inserting it spawns a modstack entity, at once or when the content
/// has loaded, and removing or replacing it despawns that. A failure raises [`Refused`](crate::Refused).
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = tie, on_discard = untie)]
#[must_use]
pub struct Actor {
    start: Start,
    bases: Vec<(Cow<'static, str>, Num)>,
}

#[derive(Clone, Debug)]
enum Start {
    Named(Cow<'static, str>),
    Kind(KindId),
    Any,
    Existing(modstack::Entity),
}

impl Actor {
    /// An actor of the kind with this name. A [`KindId`] converts to an actor too.
    pub fn of(kind: impl Into<Cow<'static, str>>) -> Actor {
        Actor::starting(Start::Named(kind.into()))
    }

    /// An actor of no kind, which has every attribute.
    pub fn any() -> Actor {
        Actor::starting(Start::Any)
    }

    /// Takes over an entity that is in the world already, as after loading a save.
    /// [`GLOBAL`](modstack::Entity::GLOBAL) may be taken over too, and outlives its actor.
    pub fn existing(entity: modstack::Entity) -> Actor {
        Actor::starting(Start::Existing(entity))
    }

    /// Starts a new actor with this base, or a pool with this amount. An existing one keeps its own.
    pub fn base(mut self, attribute: impl Into<Cow<'static, str>>, base: impl Into<Num>) -> Actor {
        self.bases.push((attribute.into(), base.into()));
        self
    }

    fn starting(start: Start) -> Actor {
        Actor { start, bases: Vec::new() }
    }

    fn realize(&self, stats: &mut Modstack) -> Result<modstack::Entity, StatsError> {
        stats.refuse_on_client()?;
        let world = stats.world_mut();
        let mut spawn = match self.start {
            Start::Named(ref kind) => Spawn::of(world.rules().kind(kind)?),
            Start::Kind(kind) => Spawn::of(kind),
            Start::Any => Spawn::any(),
            Start::Existing(entity) => return Ok(world.kind_of(entity).map(|_| entity)?),
        };
        for (attribute, base) in &self.bases {
            spawn = spawn.base(world.rules().attribute(attribute)?, *base);
        }
        Ok(world.spawn(spawn)?)
    }
}

impl From<KindId> for Actor {
    fn from(kind: KindId) -> Actor {
        Actor::starting(Start::Kind(kind))
    }
}

fn tie(mut world: DeferredWorld, context @ HookContext { entity, .. }: HookContext) {
    let Some(actor) = world.get::<Actor>(entity).cloned() else { return };
    match world.get_resource_mut::<Modstack>() {
        // An actor that was replaced while the content loaded is in the backlog twice.
        Some(stats) if stats.handle(entity).is_ok() => {}
        Some(mut stats) => {
            if let Err(error) = actor.realize(&mut stats).and_then(|handle| stats.tie(entity, handle)) {
                world.commands().queue(move |world: &mut World| report(world, entity, error));
            }
        }
        None => Backlog::push(&mut world, move |world| tie(world.into(), context)),
    }
}

fn untie(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut stats) = world.get_resource_mut::<Modstack>() {
        stats.untie(context.entity);
    }
}
