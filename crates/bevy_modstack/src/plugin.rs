//! The plugin, its options and its schedule.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin, PostUpdate, PreStartup, PreUpdate};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use modstack::{Misfits, Num, Rules, WorldBuilder};

use crate::commands::Backlog;
use crate::events::{add_messages, send_events};
use crate::files::{ContentFile, ContentFileLoader, Sources, compile_changes};
use crate::loading::{Incoming, Installer, install_incoming};
use crate::registration::Registered;
use crate::time::advance;

/// The plugin's systems. Within a schedule they run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModstackSystems {
    /// In `PreUpdate`: puts new or changed content in force.
    Load,
    /// In `FixedUpdate`: lets one tick pass.
    Advance,
    /// In `FixedUpdate` and `PostUpdate`: sends events and runs cue handlers.
    Events,
    /// In `FixedUpdate` and `PostUpdate`: copies attributes into components.
    Mirror,
    /// In `PreUpdate`: takes in the packets that the transport has written as messages.
    Receive,
    /// In `PostUpdate`: writes the packets that the transport is to send.
    Send,
}

/// Loads content, keeps the [`Modstack`](crate::Modstack) resource, moves its clock and sends its events.
#[derive(Clone)]
#[must_use]
pub struct ModstackPlugin {
    /// The paths of each layer.
    paths: Vec<Vec<AssetPath<'static>>>,
    rules: Option<Rules>,
    units_per_second: Num,
    pub(crate) timer_limit: u64,
    pub(crate) configure: Arc<dyn Fn(WorldBuilder) -> WorldBuilder + Send + Sync>,
    pub(crate) misfits: Misfits,
    pub(crate) names_hash: Option<u32>,
}

impl ModstackPlugin {
    /// Loads the asset at `path`, a `.toml` file, a folder of them or a `.zip` pack, and reloads it when Bevy sees it
    /// change. Add it after Bevy's `AssetPlugin`.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        Self::bare(None).and(path)
    }

    /// Uses rules that are compiled already. They are in force by `Startup`, and need no `AssetPlugin`.
    pub fn from_rules(rules: Rules) -> Self {
        Self::bare(Some(rules))
    }

    fn bare(rules: Option<Rules>) -> Self {
        Self {
            paths: Vec::new(),
            rules,
            units_per_second: Num::ONE,
            timer_limit: 1_000_000,
            configure: Arc::new(|builder| builder),
            misfits: Misfits::Refuse,
            names_hash: None,
        }
    }

    /// Adds another file or folder to the last layer. On Android and the web, name each file, or use a pack.
    /// After [`from_rules`](Self::from_rules), these assets replace those rules when they have loaded.
    pub fn and(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        match self.paths.last_mut() {
            Some(layer) => layer.push(path.into()),
            None => return self.layer(path),
        }
        self
    }

    /// Loads a DLC or a mod after the layers so far: a `.toml` file, a folder of them or a `.zip` pack. Its imports
    /// must stay within its folder.
    pub fn layer(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        self.paths.push(vec![path.into()]);
        self
    }

    /// Sets the world's seed, capacity, natives and hooks.
    pub fn world(self, configure: impl Fn(WorldBuilder) -> WorldBuilder + Send + Sync + 'static) -> Self {
        Self { configure: Arc::new(configure), ..self }
    }

    /// How much of the content's time passes in a second. The default is 1. With 0, the game advances it itself.
    pub fn units_per_second(self, units: impl Into<Num>) -> Self {
        Self { units_per_second: units.into(), ..self }
    }

    /// The most timers that one tick fires. The default is 1,000,000. Past it comes [`TickCutShort`](crate::TickCutShort).
    pub fn timer_limit(self, timer_limit: u64) -> Self {
        Self { timer_limit, ..self }
    }

    /// What a reload does when the running game holds something that the new content lacks. The default refuses.
    pub fn misfits(self, misfits: Misfits) -> Self {
        Self { misfits, ..self }
    }

    /// Rejects content for which the game's generated ids are stale, given their `NAMES_HASH`.
    pub fn expect_ids(self, names_hash: u32) -> Self {
        Self { names_hash: Some(names_hash), ..self }
    }
}

impl Plugin for ModstackPlugin {
    fn build(&self, app: &mut App) {
        use ModstackSystems::*;
        add_messages(app);
        app.init_resource::<Backlog>()
            .init_resource::<Registered>()
            .insert_resource(Incoming(self.rules.clone().map(Ok)))
            .insert_resource(Installer { options: self.clone(), last_rejection: None })
            .configure_sets(FixedUpdate, (Advance, Events, Mirror).chain())
            .configure_sets(PreUpdate, (Load, Receive).chain())
            .configure_sets(PostUpdate, (Events, Mirror, Send).chain())
            .add_systems(FixedUpdate, advance(self.units_per_second, self.timer_limit).in_set(Advance))
            .add_systems(PreStartup, install_incoming.in_set(Load))
            .add_systems(FixedUpdate, send_events.in_set(Events))
            .add_systems(PostUpdate, send_events.in_set(Events));
        if !self.paths.is_empty() {
            assert!(
                app.world().contains_resource::<AssetServer>(),
                "add `ModstackPlugin` after Bevy's `AssetPlugin`, which is one of the `DefaultPlugins`"
            );
            app.init_asset::<ContentFile>()
                .register_asset_loader(ContentFileLoader)
                .configure_sets(PreUpdate, Load.after(AssetTrackingSystems))
                .insert_resource(Sources::new(&self.paths))
                .add_systems(PreUpdate, (compile_changes, install_incoming).chain().in_set(Load));
        }
    }
}

impl std::fmt::Debug for ModstackPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ModstackPlugin")
            .field("paths", &self.paths)
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}
