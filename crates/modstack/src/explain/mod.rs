//! How a value comes about, line by line.

mod build;
mod table;

pub(crate) use build::{explain, explain_in_full};
#[cfg(feature = "replica")]
pub(crate) use build::{explain_edited, line_of};
pub(crate) use table::{Row, entity_number, size, write_rows};

use crate::definitions::StatOwner;
use crate::index::EffectIx;
use crate::{AttributeId, EffectHandle, Entity, Num, Op, Origin, Rules, TraceLine};

/// How an attribute comes by its value. `base` and every line's `change` add up to exactly `value`.
///
/// Displaying it prints a table for a tooltip; [`named`](Self::named) does so with the game's names for entities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The entity.
    pub entity: Entity,
    /// The attribute.
    pub attribute: AttributeId,
    /// Whether the entity lacks the attribute, so that `base` and `value` are only its `absent` number.
    pub is_absent: bool,
    /// The value before modifiers.
    pub base: Num,
    /// The value.
    pub value: Num,
    /// The formula that the base follows, if it does.
    pub formula: Option<String>,
    /// The attributes which that formula reads.
    pub reads: Vec<(Entity, AttributeId)>,
    /// What that formula reads, with the values, and beneath a `sum` its children. Only
    /// [`World::explain_with_parts`](crate::World::explain_with_parts) and traces fill it.
    pub parts: Vec<TraceLine>,
    /// A line for each modifier, whether it counts or not, in the order in which they act; then one for each
    /// of `shape`, `max` and `min` that acts. A formula base that divides by zero is marked by a first line.
    pub lines: Vec<ExplanationLine>,
    /// What each operation that has active lines comes to, as one magnitude: 1.8 for +80%.
    pub totals: Vec<(Op, Num)>,
    pub(crate) rules: Rules,
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExplanationLine {
    /// The display name of its effect, item, affix, set or title. For a modifier that code added, its origin's tag.
    pub label: String,
    /// What it does.
    pub kind: LineKind,
    /// A modifier's magnitude, scaled by its stacks and not yet by its group; else the value after this line.
    pub magnitude: Num,
    /// The entity that holds it: the one explained, an ancestor or `global`.
    pub holder: Entity,
    /// Its origin; for several stacks, that of the one that would be dropped last.
    pub origin: Option<Origin>,
    /// The instance that it belongs to, unless it is a stat or code added it.
    pub effect: Option<EffectHandle>,
    /// That instance's stacks, else 1.
    pub stacks: u32,
    /// Whether it counts.
    pub status: LineStatus,
    /// What it adds at its place in the formula.
    pub change: Num,
    /// The attributes that its formulas read live.
    pub reads: Vec<(Entity, AttributeId)>,
    pub(crate) giver: Giver,
}

/// The label of a modifier that code has added without an origin.
pub(crate) const UNNAMED: &str = "Modifier";

/// The definitions that a line's label names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Giver {
    pub keeper: Option<StatOwner>,
    pub effect: Option<EffectIx>,
}

/// What an [`ExplanationLine`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// The base's formula, when it divides by zero.
    Base,
    /// A modifier.
    Modifier(Op),
    /// The attribute's `shape`.
    Shape,
    /// Its `max`.
    Max,
    /// Its `min`.
    Min,
    /// On a network client, all that follows from values which it may not see.
    Hidden,
}

impl LineKind {
    /// Its key in content, such as `multiply_additive` or `max`.
    pub const fn as_str(self) -> &'static str {
        match self {
            LineKind::Base => "base",
            LineKind::Modifier(op) => op.as_str(),
            LineKind::Shape => "shape",
            LineKind::Max => "max",
            LineKind::Min => "min",
            LineKind::Hidden => "hidden",
        }
    }
}

/// Whether an [`ExplanationLine`] counts, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LineStatus {
    /// It counts.
    Active,
    /// Its effect's `while` is false.
    Inhibited,
    /// Its `when` is false.
    Condition,
    /// It counts only in hits that meet its `when`.
    Hit,
    /// Stronger members of its group leave it no weight.
    Outranked,
    /// An override replaces the result.
    Overridden,
    /// One of its formulas divides by zero or leaves a function's domain, and that part gave 0.
    Fault,
}

impl LineStatus {
    /// Its name in lower case.
    pub const fn as_str(self) -> &'static str {
        match self {
            LineStatus::Active => "active",
            LineStatus::Inhibited => "inhibited",
            LineStatus::Condition => "condition",
            LineStatus::Hit => "hit",
            LineStatus::Outranked => "outranked",
            LineStatus::Overridden => "overridden",
            LineStatus::Fault => "fault",
        }
    }
}
