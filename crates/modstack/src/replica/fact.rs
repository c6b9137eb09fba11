//! An entity as a client is told of it. These types are the wire format: a change needs a new protocol version.

use serde::{Deserialize, Serialize};

use super::public::PublicEffectFact;
use crate::definitions::Duration;
use crate::index::*;
use crate::state::{OriginKey, Recharge};
use crate::{Entity, ItemHandle, LineStatus, Num, Op, Rules, Table, World, limits};

/// What a fact is about. An entity has at most one fact for each key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the key of the `Fact` of its name")]
pub enum Key {
    Is,
    Value(u32),
    Tag(u32),
    Showing(u32),
    Title,
    Base(u32),
    DirectTag(u32),
    Cooldown(u32),
    Unlocked(u32),
    TitleChosen,
    Item(ItemHandle),
    Modifying { age: u64, position: u16 },
    Casting(u64),
    Bounds(u32),
    PublicEffect(u64),
}

/// One thing that is true of an entity. Ids are places in their tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Fact {
    /// In a list of changes: the fact with this key no longer holds.
    Gone(Key),
    /// Which entity it is, and whether these are its owner's facts.
    Is { serial: u32, kind: Option<u32>, is_owned: bool },
    /// An attribute's value. An owner is told only those that it cannot work out.
    Value(u32, Num),
    /// A tag's count, with the tags beneath it.
    Tag(u32, u32),
    /// A cue that a lasting effect shows. An owner is told only those of effects that are hidden from it.
    Showing(u32),
    /// The worn title.
    Title(u32),
    /// An attribute's base. This and what follows is for owners alone, unless it says otherwise.
    Base(u32, Num),
    /// How often code or the kind gave a tag.
    DirectTag(u32, u32),
    /// When an ability's cooldown ends.
    Cooldown(u32, Num),
    /// A title that it may choose.
    Unlocked(u32),
    /// When it last chose a title.
    TitleChosen(Num),
    /// An item that it has. Others are told of those that its kind makes public.
    Item(Box<ItemFact>),
    /// An instance on it.
    Effect(Box<EffectFact>),
    /// A modifier that it inherits, or that code added.
    Line(Box<LineFact>),
    /// In place of `Cooldown`, for an ability that counts charges: when the next is back, how many are missing, and
    /// the time that each of the others takes.
    Charges { ability: u32, end: Num, missing: u32, each: Num },
    /// The instance of this age is a cast of this ability.
    Casting { age: u64, ability: u32 },
    /// A pool's min and max. An owner is told only those that it cannot work out.
    Bounds(u32, Num, Num),
    /// An instance on it, for a client that is not its owner.
    PublicEffect(Box<PublicEffectFact>),
}

/// An item copy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "as in `ItemCopy`")]
pub struct ItemFact {
    pub handle: ItemHandle,
    pub item: u32,
    pub position: Option<u32>,
    /// `None` for the roll of a hidden attribute.
    pub rolls: Vec<Option<Num>>,
    pub level: Num,
    /// Each with its rolls.
    pub affixes: Vec<(u32, Vec<Option<Num>>)>,
    pub socket: Option<(ItemHandle, u32)>,
}

/// An instance of an effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectFact {
    pub(super) age: u64,
    pub(super) effect: u32,
    pub(super) source: Option<Entity>,
    pub(super) level: Num,
    pub(super) batches: Vec<BatchFact>,
    /// Its next expiry, and the duration of its latest application.
    /// For an instance that is off time, the end is what it has left, negated, and its batches say what they have left.
    pub(super) timing: Option<(Num, Num)>,
    pub(super) absorb: Num,
    pub(super) keeper: Option<KeeperFact>,
    pub(super) told_captures: Vec<(ToldCapture, Num)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BatchFact {
    pub count: u32,
    pub ends: Option<Num>,
    pub origin: Option<(u32, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum KeeperFact {
    Kind,
    Item(ItemHandle),
    Bonus { set: u32, bonus: u32 },
    Title(u32),
    Affix(ItemHandle, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ToldCapture {
    Arg(u32),
    /// By its place among the effect's snapshots.
    Snapshot(u32),
    /// The result of a formula that the client cannot evaluate. See [`Supplied`](super::prediction::Supplied).
    Supplied(u32),
}

/// A modifier whose size the server has worked out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineFact {
    pub(super) age: u64,
    pub(super) position: u16,
    pub(super) attribute: u32,
    pub(super) op: Op,
    pub(super) magnitude: Num,
    pub(super) group: Option<u16>,
    pub(super) priority: i32,
    pub(super) counts: bool,
    pub(super) status: LineStatus,
    pub(super) label: String,
    pub(super) holder: Entity,
    pub(super) origin: Option<(u32, u64)>,
    pub(super) stacks: u32,
}

pub(super) fn origin_key(origin: Option<(u32, u64)>) -> Option<OriginKey> {
    origin.map(|(tag, number)| OriginKey { tag: TagIx::new(tag), number })
}

/// An entity's cooldowns and missing charges.
pub(super) fn cooldown_facts(world: &World, user: EntityIx) -> impl Iterator<Item = Fact> {
    world.state.abilities.recharges(user).map(|(ability, Recharge { end, missing, each })| {
        match world.rules.defs().abilities[ability].counts_charges() {
            true => Fact::Charges { ability: ability.get(), end, missing, each },
            false => Fact::Cooldown(ability.get(), end),
        }
    })
}

impl Fact {
    /// What it is about.
    pub fn key(&self) -> Key {
        match *self {
            Fact::Gone(key) => key,
            Fact::Is { .. } => Key::Is,
            Fact::Value(attribute, _) => Key::Value(attribute),
            Fact::Tag(tag, _) => Key::Tag(tag),
            Fact::Showing(cue) => Key::Showing(cue),
            Fact::Title(_) => Key::Title,
            Fact::Base(attribute, _) => Key::Base(attribute),
            Fact::DirectTag(tag, _) => Key::DirectTag(tag),
            Fact::Cooldown(ability, _) | Fact::Charges { ability, .. } => Key::Cooldown(ability),
            Fact::Casting { age, .. } => Key::Casting(age),
            Fact::Bounds(pool, ..) => Key::Bounds(pool),
            Fact::PublicEffect(ref effect) => Key::PublicEffect(effect.age),
            Fact::Unlocked(title) => Key::Unlocked(title),
            Fact::TitleChosen(_) => Key::TitleChosen,
            Fact::Item(ref item) => Key::Item(item.handle),
            // These two share an order, because the younger of two overrides wins.
            Fact::Effect(ref effect) => Key::Modifying { age: effect.age, position: 0 },
            Fact::Line(ref line) => Key::Modifying { age: line.age, position: line.position },
        }
    }

    /// Whether all that it names exists in `rules`. No other fact may be given to a mirror.
    pub fn fits(&self, rules: &Rules) -> bool {
        let defs = rules.defs();
        let has = |table, index: u32| index < defs.names.table(table).count();
        match *self {
            Fact::Gone(_) | Fact::TitleChosen(_) => true,
            Fact::Is { kind, .. } => kind.is_none_or(|kind| has(Table::Kinds, kind)),
            Fact::Value(attribute, _) | Fact::Base(attribute, _) => has(Table::Attributes, attribute),
            Fact::Tag(tag, _) | Fact::Showing(tag) | Fact::DirectTag(tag, _) => has(Table::Tags, tag),
            Fact::Title(title) | Fact::Unlocked(title) => has(Table::Titles, title),
            Fact::Cooldown(ability, _) | Fact::Casting { ability, .. } => has(Table::Abilities, ability),
            Fact::Charges { ability, missing, each, .. } => {
                has(Table::Abilities, ability) && missing > 0 && each >= Num::ZERO
            }
            Fact::Item(ref copy) => defs.items.get(ItemIx::new(copy.item)).is_some_and(|def| {
                let affix_fits = |(affix, rolls): &(u32, Vec<_>)| {
                    defs.affixes
                        .get(AffixIx::new(*affix))
                        .is_some_and(|def| rolls.len() == def.gives.rolls.len())
                };
                copy.rolls.len() == def.gives.rolls.len()
                    && copy.position.is_none_or(|at| at < defs.positions_for(ItemIx::new(copy.item)))
                    && (copy.position.is_none() || copy.socket.is_none())
                    && copy.affixes.len() <= limits::AFFIXES
                    && copy.affixes.iter().all(affix_fits)
            }),
            Fact::Effect(ref effect) => effect.fits(rules),
            Fact::Bounds(pool, ..) => has(Table::Attributes, pool),
            Fact::PublicEffect(ref effect) => has(Table::Effects, effect.effect),
            Fact::Line(ref line) => {
                has(Table::Attributes, line.attribute)
                    && line.group.is_none_or(|group| has(Table::Groups, group.into()))
                    && line.origin.is_none_or(|(tag, _)| has(Table::Tags, tag))
            }
        }
    }
}

impl EffectFact {
    pub(super) fn stacks(&self) -> u64 {
        self.batches.iter().map(|batch| u64::from(batch.count)).sum()
    }

    fn fits(&self, rules: &Rules) -> bool {
        let defs = rules.defs();
        let Some(def) = defs.effects.get(EffectIx::new(self.effect)) else { return false };
        let is_independent = rules.plan().effects[EffectIx::new(self.effect)].is_independent;
        let limit = def.stacking.as_ref().and_then(|stacking| stacking.limit).unwrap_or(u32::MAX);
        let limit = if is_independent { limit.min(limits::INDEPENDENT_STACKS) } else { limit };
        let is_timed_right = match def.duration {
            Duration::Instant => false,
            Duration::Timed(_) => self.timing.is_some() && self.keeper.is_none(),
            Duration::Infinite => self.timing.is_none(),
        };
        let keeper_fits = match self.keeper {
            Some(KeeperFact::Bonus { set, bonus }) => {
                defs.sets.get(SetIx::new(set)).is_some_and(|set| (bonus as usize) < set.bonuses.len())
            }
            Some(KeeperFact::Title(title)) => title < defs.titles.count(),
            Some(KeeperFact::Kind | KeeperFact::Item(_) | KeeperFact::Affix(..)) => true,
            None => def.generated_for.is_none(),
        };
        let batch_fits = |batch: &BatchFact| {
            batch.count > 0 && batch.origin.is_none_or(|(tag, _)| tag < defs.tags.count())
        };
        is_timed_right
            && keeper_fits
            && (1..=limit.into()).contains(&self.stacks())
            && self.batches.iter().all(batch_fits)
    }
}
