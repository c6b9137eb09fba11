//! Putting new rules in force, wholly or not at all.

use bevy_ecs::prelude::*;
use modstack::{LoadReport, Rules};

use crate::commands::Backlog;
use crate::events::{announce, send_with};
use crate::registration::Registered;
use crate::side::Role;
use crate::{Modstack, ModstackPlugin};

/// Content is in force, and every registered id has been looked up in it.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ContentLoaded {
    /// Whether it replaces earlier content.
    pub is_reload: bool,
    /// Whether ids that the game keeps by itself must be looked up again.
    pub ids_changed: bool,
    /// What the running game had to leave behind, if [misfits](ModstackPlugin::misfits) are dropped.
    pub report: LoadReport,
}

/// Content could not be put in force. Any earlier content stays, and saving a file tries again.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ContentRejected {
    /// All that is wrong, as it is also logged.
    pub message: String,
}

/// A run condition for systems that take a [resource of ids](crate::ModstackAppExt::add_content_ids).
pub fn content_is_loaded(stats: Option<Res<Modstack>>) -> bool {
    stats.is_some()
}

/// A command that puts these rules in force, as saving a content file would. On a client they wait until the server has
/// them too.
#[derive(Clone, Debug)]
pub struct ReplaceRules(pub Rules);

impl Command for ReplaceRules {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.insert_resource(Incoming(Some(Ok(self.0))));
        install_incoming(world);
    }
}

/// Rules that wait to be put in force, or why there are none.
#[derive(Resource, Default)]
pub(crate) struct Incoming(pub Option<Result<Rules, String>>);

#[derive(Resource)]
pub(crate) struct Installer {
    pub options: ModstackPlugin,
    /// One save can raise several asset events, and its errors should be told once.
    pub last_rejection: Option<String>,
}

pub(crate) fn install_incoming(world: &mut World) {
    let Some(incoming) = world.resource_mut::<Incoming>().0.take() else { return };
    let outcome = incoming.and_then(|rules| install(world, &rules).map_err(|error| error.to_string()));
    let last_rejection = &mut world.resource_mut::<Installer>().last_rejection;
    let told = std::mem::replace(last_rejection, outcome.as_ref().err().cloned());
    match outcome {
        Ok(Some(loaded)) => announce(world, loaded),
        // Mended by going back to what is in force.
        Ok(None) if told.is_some() => {
            announce(
                world,
                ContentLoaded { is_reload: true, ids_changed: false, report: LoadReport::default() },
            );
        }
        Err(message) if told.as_ref() != Some(&message) => {
            log::error!("the content was rejected:\n{message}");
            announce(world, ContentRejected { message });
        }
        _ => {}
    }
}

/// Gives `None` if the same rules are in force already, or these have to wait for the server.
fn install(world: &mut World, rules: &Rules) -> Result<Option<ContentLoaded>, modstack::Error> {
    let options = world.resource::<Installer>().options.clone();
    let earlier = world.get_resource::<Modstack>().map(|stats| stats.rules().clone());
    let hashes = |rules: &Rules| (rules.fingerprint(), rules.wording_hash());
    if earlier.as_ref().map(hashes) == Some(hashes(rules)) {
        return Ok(None);
    }
    options.names_hash.map_or(Ok(()), |hash| rules.check_ids(hash))?;
    let commits = world.resource::<Registered>().look_up(rules)?;
    // Waiting events hold the old ids, so they go out while those mean something.
    send_with(world, &mut Vec::new());
    let report = match world.get_resource_mut::<Modstack>() {
        Some(mut stats) => match stats.client_mut() {
            Some(client) => {
                client.next_rules = Some(rules.clone());
                return Ok(None);
            }
            None => stats.world_mut().reload(rules, options.misfits)?,
        },
        None => {
            let role = world.get_resource::<Role>().copied().unwrap_or_default();
            world.insert_resource(role.start(rules, &options)?);
            LoadReport::default()
        }
    };
    if !report.misfits().is_empty() {
        log::warn!("the reload left these behind:\n{report}");
    }
    commits.into_iter().for_each(|commit| commit(world));
    Backlog::run(world);
    let ids_changed = earlier.as_ref().is_some_and(|earlier| earlier.names_hash() != rules.names_hash());
    Ok(Some(ContentLoaded { is_reload: earlier.is_some(), ids_changed, report }))
}
