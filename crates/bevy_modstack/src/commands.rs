//! Writing through `Commands`, and keeping what comes before the content does.

use bevy_ecs::prelude::*;
use bevy_ecs::world::{CommandQueue, DeferredWorld};
use modstack::{AbilityId, Application, AttributeId, Modifier, Num};

use crate::events::announce;
use crate::{Modstack, Refused, StatsError};

/// Changes to an [`Actor`](crate::Actor) from systems that have no [`StatsMut`](crate::StatsMut).
///
/// They happen in order with other commands, or wait until content has loaded. A refusal raises [`Refused`].
pub trait ModstackCommandsExt: sealed::Sealed {
    /// Runs any change, given this entity.
    fn with_stats<T>(
        &mut self,
        change: impl FnOnce(&mut Modstack, Entity) -> Result<T, StatsError> + Send + 'static,
    ) -> &mut Self;

    /// Applies an effect to this entity.
    fn apply_effect(&mut self, application: Application) -> &mut Self {
        self.with_stats(move |stats, target| stats.apply(application, target))
    }

    /// Applies an effect that comes from `source` to this entity.
    fn apply_effect_from(&mut self, source: Entity, application: Application) -> &mut Self {
        self.with_stats(move |stats, target| stats.apply_from(source, application, target))
    }

    /// Has this entity use an ability, on itself if there is no target.
    fn use_ability(&mut self, ability: AbilityId, target: Option<Entity>) -> &mut Self {
        self.with_stats(move |stats, user| stats.use_ability(user, ability, target))
    }

    /// Has this entity use an ability on several targets, with a context for its events.
    fn use_ability_on(&mut self, ability: AbilityId, targets: Vec<Entity>, context: u64) -> &mut Self {
        self.with_stats(move |stats, user| stats.use_ability_on(user, ability, &targets, context))
    }

    /// Interrupts this entity's casts of an ability, or all of them.
    fn cancel_cast(&mut self, ability: Option<AbilityId>) -> &mut Self {
        self.with_stats(move |stats, user| stats.cancel_cast(user, ability))
    }

    /// Adds a lasting modifier to this entity.
    fn add_modifier(&mut self, modifier: Modifier) -> &mut Self {
        self.with_stats(move |stats, entity| stats.add_modifier(entity, modifier))
    }

    /// Sets a stored base or a pool's amount, or passes an amount through a meta attribute.
    fn set_base(&mut self, attribute: AttributeId, base: impl Into<Num>) -> &mut Self {
        let base = base.into();
        self.with_stats(move |stats, entity| stats.set_base(entity, attribute, base))
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
}

impl ModstackCommandsExt for EntityCommands<'_> {
    fn with_stats<T>(
        &mut self,
        change: impl FnOnce(&mut Modstack, Entity) -> Result<T, StatsError> + Send + 'static,
    ) -> &mut Self {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| run(world, entity, change));
        self
    }
}

fn run<T>(
    world: &mut World,
    entity: Entity,
    change: impl FnOnce(&mut Modstack, Entity) -> Result<T, StatsError> + Send + 'static,
) {
    match world.get_resource_mut::<Modstack>().map(Mut::into_inner) {
        None => Backlog::push(&mut world.into(), move |world| run(world, entity, change)),
        Some(stats) => {
            if let Err(error) = change(stats, entity) {
                report(world, entity, error);
            }
        }
    }
}

pub(crate) fn report(world: &mut World, entity: Entity, error: StatsError) {
    // A living entity that is no actor is a slip, where one that has despawned is a race.
    let is_slip = matches!(error, StatsError::NotAnActor(it) if world.get_entity(it).is_ok());
    let level = if error.is_part_of_play() && !is_slip { log::Level::Debug } else { log::Level::Warn };
    log::log!(level, "refused for entity {entity}: {error}");
    announce(world, Refused { entity, error });
}

/// Actors and commands that came before the content, in their order.
#[derive(Resource, Default)]
pub(crate) struct Backlog(CommandQueue);

impl Backlog {
    pub fn push(world: &mut DeferredWorld, command: impl FnOnce(&mut World) + Send + 'static) {
        match world.get_resource_mut::<Backlog>() {
            Some(mut backlog) => backlog.0.push(command),
            None => log::error!("actors and their commands need the `ModstackPlugin`"),
        }
    }

    pub fn run(world: &mut World) {
        std::mem::take(&mut world.resource_mut::<Backlog>().0).apply(world);
    }
}
