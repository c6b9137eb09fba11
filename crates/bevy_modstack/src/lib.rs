#![doc = include_str!("../README.md")]

// `bevy_modstack_0_20` takes this file as a module, and its root must see these.
pub(crate) mod actor;
pub(crate) mod client;
pub(crate) mod commands;
pub(crate) mod error;
pub(crate) mod events;
pub(crate) mod files;
pub(crate) mod gear;
pub(crate) mod listing;
pub(crate) mod loading;
pub(crate) mod params;
pub(crate) mod plugin;
pub(crate) mod polled;
pub(crate) mod registration;
pub(crate) mod server;
pub(crate) mod side;
pub(crate) mod stats;
#[cfg(feature = "studio")]
pub(crate) mod studio;
pub(crate) mod time;

pub use actor::Actor;
pub use client::{ClientEvent, ConnectionFailed, FromServer, ModstackClientPlugin, RulesNeeded, ToServer};
pub use commands::ModstackCommandsExt;
pub use error::StatsError;
pub use events::{
    AmountPassed, Cast, CastPhase, Cue, CuePhase, Depleted, EffectApplied, EffectEnded, EffectPrepared,
    ModstackEvent, Refused, TagGained, TagLost, ValueChanged,
};
pub use loading::{ContentLoaded, ContentRejected, ReplaceRules, content_is_loaded};
pub use modstack;
pub use modstack_net;
pub use params::{Stats, StatsMut};
pub use plugin::{ModstackPlugin, ModstackSystems};
pub use registration::ModstackAppExt;
pub use server::{FromClient, ModstackServerPlugin, PacketRefused, ToClient};
pub use stats::Modstack;
#[cfg(feature = "studio")]
pub use studio::{StudioAddress, StudioPlugin};
pub use time::TickCutShort;

/// What a game needs, without the names that Bevy has too, such as `World` and `Entity`.
pub mod prelude {
    pub use modstack::{
        AbilityId, AffixId, AffixPoolId, Application, AttributeId, EffectId, ItemId, KindId, Modifier,
        NewItem, Num, Op, Origin, RelationId, Rules, TagId, TitleId, num,
    };

    pub use crate::{
        Actor, AmountPassed, Cast, CastPhase, ContentLoaded, ContentRejected, Cue, CuePhase, Depleted,
        EffectApplied, EffectEnded, EffectPrepared, Modstack, ModstackAppExt, ModstackCommandsExt,
        ModstackEvent, ModstackPlugin, ModstackSystems, Refused, Stats, StatsMut, TagGained, TagLost,
        TickCutShort, ValueChanged, content_is_loaded,
    };
}

/// Runs the code in the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
