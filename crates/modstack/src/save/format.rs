//! The records of saves and exported entities, which formats 1 and 2 share.
//!
//! Fields and variants are stored by position, so nothing here may change. New state goes in
//! [`sections`](super::sections).

use serde::{Deserialize, Serialize};

use super::sections::Sections;
use crate::{Num, Op};

/// A place in [`Image::names`]. Which table the name is in follows from where it is used.
pub(super) type Name = u32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Image {
    pub names: Vec<String>,
    pub now: Num,
    pub seed: u64,
    pub last_age: u64,
    pub last_serial: u32,
    /// The vacant slots of entities, instances, modifiers, prepared effects and items; the last is used first.
    pub vacancies: [Vec<u32>; 5],
    /// A world's start with `global`; an exported entity's with itself, followed by its sources.
    pub entities: Vec<EntityRecord>,
    pub prepared: Vec<PreparedRecord>,
    /// The envelope stores these after the records.
    #[serde(skip)]
    pub sections: Sections,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct EntityRecord {
    pub index: u32,
    pub serial: u32,
    pub kind: Option<Name>,
    /// Whether it is only remembered, as a source.
    pub is_gone: bool,
    pub draws: u64,
    pub attributes: Vec<(Name, Stored)>,
    /// Loose counts; or if it is gone, all counts with their implied parents.
    pub tags: Vec<(Name, u64)>,
    pub parents: Vec<(Name, u32)>,
    /// Oldest first.
    pub instances: Vec<InstanceRecord>,
    pub modifiers: Vec<ModifierRecord>,
    pub items: Vec<ItemRecord>,
    pub titles: Vec<Name>,
    /// The title last chosen, and when.
    pub choice: Option<(Option<Name>, Num)>,
    pub cooldowns: Vec<(Name, Num)>,
    /// With the value last reported.
    pub watches: Vec<(Name, Num)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Stored {
    Base(Num),
    Pool { amount: Num, max: Num },
    Remembered { base: Num, value: Num },
}

pub(super) type OriginRecord = Option<(Name, u64)>;

#[derive(Serialize, Deserialize)]
pub(super) struct ApplicationRecord {
    /// `None` for the effect generated from its keeper's stats.
    pub effect: Option<Name>,
    pub source: Option<u32>,
    pub level: Num,
    pub context: u64,
    pub args: Vec<(Name, Num)>,
    pub tags: Vec<Name>,
    pub snapshots: Vec<SnapshotRecord>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SnapshotRecord {
    pub form: u16,
    pub names: [Option<Name>; 3],
    pub value: Num,
}

#[derive(Serialize, Deserialize)]
pub(super) struct InstanceRecord {
    pub index: u32,
    pub age: u64,
    pub application: ApplicationRecord,
    pub keeper: Option<KeeperRecord>,
    pub is_inhibited: bool,
    /// First to be dropped first.
    pub batches: Vec<BatchRecord>,
    pub next_execution: Option<Num>,
    /// When it expires, and its latest application's duration.
    pub expiry: Option<(Num, Num)>,
    pub absorb: Option<Num>,
    pub risen: u64,
    /// When each trigger may fire again, by its place among the effect's.
    pub rests: Vec<(u32, Num)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum KeeperRecord {
    Kind,
    Item(u32),
    Bonus(Name, u32),
    Title,
}

#[derive(Serialize, Deserialize)]
pub(super) struct BatchRecord {
    pub count: u32,
    pub origin: OriginRecord,
    /// For independent stacks.
    pub ends: Option<Num>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ModifierRecord {
    pub index: u32,
    pub age: u64,
    pub attribute: Name,
    pub op: Op,
    pub magnitude: Num,
    pub group: Option<Name>,
    pub priority: i32,
    pub inherit: bool,
    pub origin: OriginRecord,
    pub ends: Option<Num>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PreparedRecord {
    pub index: u32,
    pub serial: u32,
    pub application: ApplicationRecord,
    pub stacks: u32,
    pub origin: OriginRecord,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ItemRecord {
    pub index: u32,
    pub serial: u32,
    pub item: Name,
    pub position: Option<u32>,
    pub rolls: Vec<RollRecord>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RollRecord {
    pub subject: RollSubject,
    pub op: Op,
    pub is_percent: bool,
    pub value: Num,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum RollSubject {
    Attribute(Name),
    Trait(Name),
    Tag(Name),
}
