//! What format 2 adds after the records of format 1: sections, each a tag, a length and that many bytes.
//!
//! To store something new, without another format:
//!
//! 1. Add a line to the list below, with the next tag. Its type is a map or a list, usually keyed by the `index`
//!    of the record that it adds to, and it names definitions by [`Name`].
//! 2. Fill it in `capture`, with entries only where there is something to say. An empty section is not written, so
//!    the saves of content that does not use it stay the same.
//! 3. Read it in `restore`, where a missing entry has to mean what older saves meant, and check it in `validate`.
//!
//! A released section's tag and type never change; to store more, add another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::format::{Name, RollRecord};
use crate::Num;

pub(super) enum Unreadable {
    Damaged,
    /// The tag of a section that a later release added.
    Unknown(u32),
}

macro_rules! sections {
    ($($(#[$doc:meta])* $tag:literal => $field:ident: $type:ty,)*) => {
        #[derive(Default)]
        pub(super) struct Sections {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl Sections {
            pub fn append_to(&self, mut bytes: Vec<u8>) -> postcard::Result<Vec<u8>> {
                $(if !self.$field.is_empty() {
                    let section: (u32, _) = ($tag, postcard::to_allocvec(&self.$field)?);
                    bytes = postcard::to_extend(&section, bytes)?;
                })*
                Ok(bytes)
            }

            fn read_one(&mut self, tag: u32, bytes: &[u8]) -> Result<(), Unreadable> {
                match tag {
                    $($tag => self.$field = whole(bytes)?,)*
                    _ => return Err(Unreadable::Unknown(tag)),
                }
                Ok(())
            }
        }
    };
}

// In the order of their tags.
sections! {
    /// The tags that each kind gave, which are among its entities' loose counts.
    1 => kind_tags: BTreeMap<Name, Vec<Name>>,
    /// Each effect's triggers, which [`InstanceRecord`](super::format::InstanceRecord) refers to by their places.
    2 => triggers: BTreeMap<Name, Vec<TriggerOutline>>,
    /// Each item's rolled stats, in the order of its copies' rolls.
    3 => rolled_stats: BTreeMap<Name, Vec<Outline>>,
    /// Each set's bonuses, which [`KeeperRecord`](super::format::KeeperRecord) refers to by their places.
    4 => bonuses: BTreeMap<Name, Vec<Outline>>,
    /// The variables of each instance that has any.
    5 => variables: BTreeMap<u32, Vec<(Name, Num)>>,
    /// Each layer after the first, in order, with those of the stored names that it brought in and their tables' nouns.
    6 => layers: Vec<(String, Vec<(String, Name)>)>,
    /// By entity and ability, how many charges are missing and the time that each takes. The entity's `cooldowns`
    /// say when the first is back.
    10 => charges: BTreeMap<(u32, Name), (u32, Num)>,
    /// The use behind each instance that is a cast.
    11 => casts: BTreeMap<u32, CastRecord>,
    /// When each prepared effect that has a lifetime is released.
    12 => lifetimes: BTreeMap<u32, Num>,
    /// The level of each copy whose level is not 1.
    20 => item_levels: BTreeMap<u32, Num>,
    /// The affixes of each copy that has any, in the order in which they came.
    21 => affixes: BTreeMap<u32, Vec<(Name, Vec<RollRecord>)>>,
    /// Each affix's rolled stats, in the order of its rolls.
    22 => affix_stats: BTreeMap<Name, Vec<Outline>>,
    /// The host and position of each socketed copy, whose own record has it as carried.
    23 => sockets: BTreeMap<u32, (u32, u32)>,
    /// The affix that holds an instance whose record names only the copy.
    24 => affix_keepers: BTreeMap<u32, Name>,
    /// A replay's chapters after its first, each a `Start` and a `Chapter`.
    30 => chapters: Vec<Vec<u8>>,
}

/// What tells an entry of a list from its neighbours, as texts, the most telling first.
pub(super) type Outline = Vec<String>;

#[derive(Serialize, Deserialize)]
pub(super) struct TriggerOutline {
    /// As [`outline::occasion`](super::outline::occasion) numbers it.
    pub on: u8,
    pub attribute: Option<Name>,
    /// The first effect that it applies, or else the one that it belongs to.
    pub apply: Name,
    pub outline: Outline,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CastRecord {
    pub ability: Name,
    pub level: Num,
    pub args: Vec<(Name, Num)>,
    /// Each is `None` if it has despawned, or has stayed behind in an export.
    pub targets: Vec<Option<u32>>,
    pub is_unpaid: bool,
}

impl Sections {
    pub fn read(mut bytes: &[u8]) -> Result<Sections, Unreadable> {
        let (mut sections, mut last_tag) = (Sections::default(), 0);
        while !bytes.is_empty() {
            let ((tag, section), rest) = postcard::take_from_bytes(bytes).map_err(|_| Unreadable::Damaged)?;
            if tag <= last_tag {
                return Err(Unreadable::Damaged);
            }
            sections.read_one(tag, section)?;
            (bytes, last_tag) = (rest, tag);
        }
        Ok(sections)
    }
}

pub(super) fn whole<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Unreadable> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Unreadable::Damaged),
    }
}
