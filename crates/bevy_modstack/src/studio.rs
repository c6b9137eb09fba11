//! The studio's page on the running game.

use bevy_app::{App, Last, Plugin};
use bevy_ecs::prelude::*;
use modstack_tools::Studio;

use crate::StatsMut;

/// Serves the studio's page on 127.0.0.1, and answers it in `Last`. Actors go by their [`Name`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct StudioPlugin {
    port: u16,
    allows_commands: bool,
}

/// Where the studio listens. It is absent if the port could not be had, and then the log says why.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StudioAddress(pub std::net::SocketAddr);

impl StudioPlugin {
    /// On this port, or with 0 on any that is free.
    pub fn new(port: u16) -> Self {
        Self { port, allows_commands: false }
    }

    /// Whether the page's console may change the world. By default it may not.
    pub fn allow_commands(self, allows_commands: bool) -> Self {
        Self { allows_commands, ..self }
    }
}

impl Plugin for StudioPlugin {
    fn build(&self, app: &mut App) {
        let mut studio = match Studio::attach(self.port) {
            Ok(studio) => studio.allow_commands(self.allows_commands),
            Err(error) => return log::error!("the studio is off: {error}"),
        };
        log::info!("the studio is at http://{}/", studio.address());
        app.insert_resource(StudioAddress(studio.address()));
        app.add_systems(Last, move |mut stats: StatsMut, names: Query<&Name>| {
            let (world, actors) = stats.world_and_actors();
            studio.answer_with_names(world, |it| Some(names.get(*actors.get(&it)?).ok()?.to_string()));
        });
    }
}
