//! Exact, explainable, deterministic game numbers: attributes, modifiers inherited through scopes, effects, damage
//! pipelines and gear, written by designers as data.
//!
//! ```
//! use modstack::{Application, Event, Rules, Spawn, World, num};
//!
//! let rules = Rules::parse(r#"
//!     attributes = { Strength = 10, Attack = "Strength * 2" }
//!     effects.Potion = { duration = 5, modifiers = [{ attribute = "Attack", percent = 50 }] }
//! "#)?;
//! let (attack, potion) = (rules.attribute("Attack")?, rules.effect("Potion")?);
//!
//! let mut world = World::new(&rules)?;
//! let hero = world.spawn(Spawn::any())?;
//! world.apply(Application::of(potion), hero)?;
//! assert_eq!(world.value(hero, attack)?, num!(30));
//! println!("{}", world.explain(hero, attack)?);
//!
//! world.advance(5)?;
//! assert!(matches!(world.drain_events().last(), Some(Event::EffectEnded { .. })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Start with | For |
//! |---|---|
//! | [`Rules`] | content, checked and compiled once, and the ids of its names |
//! | [`World`] | all the state of one game, and every call that reads or changes it |
//! | [`Num`] | exact decimal numbers |
//! | [`Application`], [`Modifier`], [`Spawn`] | what to apply, add or spawn |
//! | [`Event`], [`Description`], [`Explanation`] | what to show the player |
//! | [`HitTrace`] | why a hit did what it did |
//! | [`WorldBuilder`] | a seed, a fixed [`Capacity`], natives and hooks |
//! | [`Command`], [`Snapshot`] | recording, previews and rollback |
//!
//! The manual, with the content language, is the `docs` folder of the repository.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `import` | yes | Unreal curve tables and tag lists, and sheets as CSV |
//! | `xlsx` | yes | sheets as Excel workbooks |
//! | `pack` | yes | reading and writing a layer as one zip file |
//! | `save` | yes | saves, replays, entity export and reloading of rules |
//! | `fluent` | yes | tooltips for players, and their translation, by Project Fluent |
//! | `serde` | through `save` | `Serialize` and `Deserialize` for ids, handles, numbers, commands and events |
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "save"),
    allow(dead_code, unused_imports, reason = "the engine's ways in for saves")
)]

mod application;
mod codegen;
mod compare;
mod content;
mod curve;
mod data;
mod definitions;
mod dense;
#[cfg(feature = "fluent")]
mod description;
mod engine;
mod error;
mod event;
mod explain;
mod extensions;
mod fault;
mod formula;
mod gear;
mod ids;
mod import;
mod index;
pub mod limits;
mod names;
mod num;
mod operation;
mod random;
mod read;
#[cfg(feature = "replica")]
#[doc(hidden)]
pub mod replica;
mod rules;
#[cfg(feature = "save")]
mod save;
mod state;
mod store;
mod tooltip;
mod trace;
mod validate;
#[cfg(feature = "fluent")]
mod words;
mod world;

pub use application::{Application, Hit, Modifier, Origin, Spawn};
pub use codegen::IdLanguage;
pub use compare::Difference;
#[doc(hidden)]
pub use content::tooling;
pub use content::{Checked, Content, ContentError, Diagnostic, Scenario, Severity};
pub use data::{Data, DataValue};
pub use definitions::Replicate;
#[cfg(feature = "fluent")]
pub use description::{Description, DescriptionLine, Tone, Topic};
pub use error::{Error, ErrorKind};
pub use event::{EndReason, Event};
pub use explain::{Explanation, ExplanationLine, LineKind, LineStatus};
pub use extensions::{AfterWrite, AttributeWrite, NativeInputs, NativeOutputs, Verdict};
pub use fault::Fault;
pub use formula::Side;
use ids::Table;
pub use ids::{
    AbilityId, AffixId, AffixPoolId, ArgId, AttributeId, CurveId, EffectHandle, EffectId, Entity, GroupId,
    Id, ItemHandle, ItemId, KindId, ModifierHandle, PreparedHandle, RelationId, SetId, SlotId, TagId,
    TitleId,
};
pub use num::{Num, ParseNumError};
pub use operation::Op;
pub use rules::describe::{AffixLimit, AttributeRole, RollRange};
pub use rules::{Query, QueryError, QueryTerm, Rules};
#[cfg(feature = "save")]
pub use save::{Divergence, LoadReport, Misfit, Misfits, Recorder, Replay};
pub use tooltip::{Amount, Stat, StatSlot, StatSubject, Tooltip, TooltipFact, TooltipLine};
pub use trace::{HitTrace, TraceKind, TraceLine};
#[cfg(feature = "fluent")]
pub use words::{DisplayName, Figure, Phrase, PhraseValue, Revision};
pub use world::{
    AbilityStatus, ActiveCast, ActiveEffect, Capacity, Command, ItemCopy, Outcome, Snapshot, ValueChange,
    World, WorldBuilder,
};
pub use world::{Attempt, Estimate, ItemSocket, NewItem};

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../../../docs/determinism.md")]
struct DeterminismPage;

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../../../docs/saves.md")]
struct SavesPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct RustGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/turns.md")]
struct TurnsPage;

#[cfg(all(doctest, feature = "fluent"))]
#[doc = include_str!("../../../docs/tooltips.md")]
struct TooltipsPage;
