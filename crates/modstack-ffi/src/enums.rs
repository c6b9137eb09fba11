//! Enums whose numbers never change. Those that the caller passes arrive as integers, because a Rust enum that
//! holds any other value is undefined behaviour.

use crate::{Failure, Result};

/// How a modifier acts on an attribute.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Added to the base.
    Add = 0,
    /// A multiplier whose distance from 1 is summed with the others'.
    MultiplyAdditive = 1,
    /// A divisor whose distance from 1 is summed with the others'.
    DivideAdditive = 2,
    /// A multiplier that multiplies the others.
    MultiplyCompound = 3,
    /// Added after every multiplier.
    AddFinal = 4,
    /// Replaces the result.
    Override = 5,
}

impl Op {
    pub(crate) fn read(value: u32) -> Result<modstack::Op> {
        match value {
            0 => Ok(modstack::Op::Add),
            1 => Ok(modstack::Op::MultiplyAdditive),
            2 => Ok(modstack::Op::DivideAdditive),
            3 => Ok(modstack::Op::MultiplyCompound),
            4 => Ok(modstack::Op::AddFinal),
            5 => Ok(modstack::Op::Override),
            _ => Err(Failure::unknown("op")),
        }
    }

    pub(crate) fn showing(op: modstack::Op) -> Op {
        match op {
            modstack::Op::Add => Op::Add,
            modstack::Op::MultiplyAdditive => Op::MultiplyAdditive,
            modstack::Op::DivideAdditive => Op::DivideAdditive,
            modstack::Op::MultiplyCompound => Op::MultiplyCompound,
            modstack::Op::AddFinal => Op::AddFinal,
            modstack::Op::Override => Op::Override,
            _ => unreachable!("the engine has an operation that C lacks"),
        }
    }
}

/// One of the two entities that an effect has to do with.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectSide {
    /// The entity that receives the effect.
    Target = 0,
    /// The entity that it comes from.
    Source = 1,
}

impl EffectSide {
    pub(crate) fn read(value: u32) -> Result<modstack::Side> {
        match value {
            0 => Ok(modstack::Side::Target),
            1 => Ok(modstack::Side::Source),
            _ => Err(Failure::unknown("side")),
        }
    }
}

/// What to do when parts of a save or a running game do not fit the rules.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfits {
    /// Fail, and change nothing.
    Refuse = 0,
    /// Leave those things out, and say which they were.
    Drop = 1,
}

impl Misfits {
    pub(crate) fn read(value: u32) -> Result<modstack::Misfits> {
        match value {
            0 => Ok(modstack::Misfits::Refuse),
            1 => Ok(modstack::Misfits::Drop),
            _ => Err(Failure::unknown("misfits")),
        }
    }
}

/// A namespace of definitions.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// Attributes.
    Attributes = 0,
    /// Tags.
    Tags = 1,
    /// Kinds.
    Kinds = 2,
    /// Effects.
    Effects = 3,
    /// Relations.
    Relations = 4,
    /// Groups.
    Groups = 5,
    /// Curves.
    Curves = 6,
    /// Args.
    Args = 7,
    /// Slots.
    Slots = 8,
    /// Items.
    Items = 9,
    /// Sets.
    Sets = 10,
    /// Titles.
    Titles = 11,
    /// Abilities.
    Abilities = 12,
    /// Affixes.
    Affixes = 13,
    /// Pools of affixes.
    AffixPools = 14,
}

/// Why an instance ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndReason {
    /// The event is not about an ending.
    None = 0,
    /// Its time ran out.
    Expired = 1,
    /// The game removed it, or its last stack, by handle.
    Removed = 2,
    /// Another effect's `removes` ended it, or the game did.
    Dispelled = 3,
    /// Its `until` came true.
    Until = 4,
    /// Its absorb was used up.
    Absorbed = 5,
    /// An application found it at its limit, with `at_limit = "clear"`.
    Overflow = 6,
    /// Its origin was removed.
    Origin = 7,
    /// The item, affix, set bonus or title that held it came off.
    Unequipped = 8,
    /// Its target despawned.
    Despawned = 9,
}

impl From<modstack::EndReason> for EndReason {
    fn from(value: modstack::EndReason) -> Self {
        match value {
            modstack::EndReason::Expired => Self::Expired,
            modstack::EndReason::Removed => Self::Removed,
            modstack::EndReason::Dispelled => Self::Dispelled,
            modstack::EndReason::Until => Self::Until,
            modstack::EndReason::Absorbed => Self::Absorbed,
            modstack::EndReason::Overflow => Self::Overflow,
            modstack::EndReason::Origin => Self::Origin,
            modstack::EndReason::Unequipped => Self::Unequipped,
            modstack::EndReason::Despawned => Self::Despawned,
            _ => Self::None,
        }
    }
}

/// What a line of an explanation does. The first six are the operations of modifiers.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Added to the base.
    Add = 0,
    /// A multiplier whose distance from 1 is summed with the others'.
    MultiplyAdditive = 1,
    /// A divisor whose distance from 1 is summed with the others'.
    DivideAdditive = 2,
    /// A multiplier that multiplies the others.
    MultiplyCompound = 3,
    /// Added after every multiplier.
    AddFinal = 4,
    /// Replaces the result.
    Override = 5,
    /// The base's formula, when it divides by zero.
    Base = 100,
    /// The attribute's `shape`.
    Shape = 101,
    /// Its `max`.
    Max = 102,
    /// Its `min`.
    Min = 103,
}

impl From<modstack::LineKind> for LineKind {
    fn from(kind: modstack::LineKind) -> Self {
        use modstack::{LineKind as Kind, Op};
        match kind {
            Kind::Modifier(Op::Add) => Self::Add,
            Kind::Modifier(Op::MultiplyAdditive) => Self::MultiplyAdditive,
            Kind::Modifier(Op::DivideAdditive) => Self::DivideAdditive,
            Kind::Modifier(Op::MultiplyCompound) => Self::MultiplyCompound,
            Kind::Modifier(Op::AddFinal) => Self::AddFinal,
            Kind::Modifier(Op::Override) => Self::Override,
            Kind::Shape => Self::Shape,
            Kind::Max => Self::Max,
            Kind::Min => Self::Min,
            _ => Self::Base,
        }
    }
}

/// Whether a line of an explanation counts, and if not, why.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStatus {
    /// It counts.
    Active = 0,
    /// Its effect's `while` is false.
    Inhibited = 1,
    /// Its `when` is false.
    Condition = 2,
    /// It counts only in hits that meet its `when`.
    Hit = 3,
    /// Stronger members of its group leave it no weight.
    Outranked = 4,
    /// An override replaces the result.
    Overridden = 5,
    /// One of its formulas divides by zero or leaves a function's domain, and that part gave 0.
    Fault = 6,
}

impl From<modstack::LineStatus> for LineStatus {
    fn from(value: modstack::LineStatus) -> Self {
        match value {
            modstack::LineStatus::Active => Self::Active,
            modstack::LineStatus::Inhibited => Self::Inhibited,
            modstack::LineStatus::Condition => Self::Condition,
            modstack::LineStatus::Hit => Self::Hit,
            modstack::LineStatus::Outranked => Self::Outranked,
            modstack::LineStatus::Overridden => Self::Overridden,
            _ => Self::Fault,
        }
    }
}
