//! What a game registers by name, and has looked up again whenever content loads.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, PostUpdate};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId};
use modstack::{AttributeId, Num, Rules, TagId};

use crate::{Actor, Cue, Modstack, ModstackSystems, Stats};

/// Registers ids, cue handlers and mirrors while the app is built.
///
/// Names are looked up each time content loads. Content that lacks one is [rejected](crate::ContentRejected).
pub trait ModstackAppExt: sealed::Sealed {
    /// Keeps a resource of ids current. It is inserted before the first content is announced, and replaced in the
    /// same step as the rules, so no system sees one without the other.
    fn add_content_ids<R: Resource>(
        &mut self,
        look_up: impl Fn(&Rules) -> Result<R, modstack::Error> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Runs a system for each cue that is `tag` or lies beneath it.
    fn add_cue_handler<M>(
        &mut self,
        tag: &str,
        handler: impl IntoSystem<In<Cue>, (), M> + 'static,
    ) -> &mut Self;

    /// Copies an attribute into each actor's `C`, which counts as changed only when `write` makes a difference.
    /// Each run reads the value for every actor that has a `C`.
    fn mirror_attribute<C: Component<Mutability = Mutable> + Clone + PartialEq>(
        &mut self,
        attribute: &str,
        write: impl Fn(&mut C, Num) + Send + Sync + 'static,
    ) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_app::App {}
}

/// Stores what a lookup found. None runs until all have succeeded.
pub(crate) type Commit = Box<dyn FnOnce(&mut World)>;
type Lookup = Box<dyn Fn(&Rules) -> Result<Commit, modstack::Error> + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct Registered {
    lookups: Vec<Lookup>,
    cue_handlers: Vec<(Option<TagId>, SystemId<In<Cue>>)>,
    mirrored: Vec<Option<AttributeId>>,
}

impl Registered {
    pub fn look_up(&self, rules: &Rules) -> Result<Vec<Commit>, modstack::Error> {
        self.lookups.iter().map(|look_up| look_up(rules)).collect()
    }

    fn add<T: 'static>(
        &mut self,
        look_up: impl Fn(&Rules) -> Result<T, modstack::Error> + Send + Sync + 'static,
        store: impl Fn(&mut World, T) + Copy + Send + Sync + 'static,
    ) {
        self.lookups.push(Box::new(move |rules| {
            let found = look_up(rules)?;
            Ok(Box::new(move |world| store(world, found)))
        }));
    }
}

impl ModstackAppExt for App {
    fn add_content_ids<R: Resource>(
        &mut self,
        look_up: impl Fn(&Rules) -> Result<R, modstack::Error> + Send + Sync + 'static,
    ) -> &mut Self {
        self.world_mut()
            .get_resource_or_init::<Registered>()
            .add(look_up, |world, ids| world.insert_resource(ids));
        self
    }

    fn add_cue_handler<M>(
        &mut self,
        tag: &str,
        handler: impl IntoSystem<In<Cue>, (), M> + 'static,
    ) -> &mut Self {
        let (name, handler) = (tag.to_owned(), self.register_system(handler));
        let mut registered = self.world_mut().get_resource_or_init::<Registered>();
        let at = registered.cue_handlers.len();
        registered.cue_handlers.push((None, handler));
        registered.add(
            move |rules| rules.tag(&name),
            move |world, tag| world.resource_mut::<Registered>().cue_handlers[at].0 = Some(tag),
        );
        self
    }

    fn mirror_attribute<C: Component<Mutability = Mutable> + Clone + PartialEq>(
        &mut self,
        attribute: &str,
        write: impl Fn(&mut C, Num) + Send + Sync + 'static,
    ) -> &mut Self {
        let name = attribute.to_owned();
        let mut registered = self.world_mut().get_resource_or_init::<Registered>();
        let at = registered.mirrored.len();
        registered.mirrored.push(None);
        registered.add(
            move |rules| rules.attribute(&name),
            move |world, attribute| world.resource_mut::<Registered>().mirrored[at] = Some(attribute),
        );
        let write = Arc::new(write);
        let mirror =
            move |stats: Stats, registered: Res<Registered>, actors: Query<(Entity, &mut C), With<Actor>>| {
                let Some(attribute) = registered.mirrored[at] else { return };
                for (entity, mut component) in actors {
                    if let Ok(value) = stats.value(entity, attribute) {
                        let mut written = component.clone();
                        write(&mut written, value);
                        component.set_if_neq(written);
                    }
                }
            };
        self.add_systems(FixedUpdate, mirror.clone().in_set(ModstackSystems::Mirror))
            .add_systems(PostUpdate, mirror.in_set(ModstackSystems::Mirror))
    }
}

pub(crate) fn run_cue_handlers(world: &mut World, cue: Cue) {
    for at in 0..world.resource::<Registered>().cue_handlers.len() {
        let (tag, handler) = world.resource::<Registered>().cue_handlers[at];
        let rules = world.resource::<Modstack>().rules();
        if tag.is_some_and(|tag| rules.tag_is_within(cue.cue, tag).unwrap_or(false)) {
            match world.run_system_with(handler, cue) {
                Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
                Err(error) => log::error!("a cue handler failed: {error}"),
            }
        }
    }
}
