//! Definitions and item copies with their formulas, as data and as English. Players' tooltips are in `description`.

mod ability;
mod applications;
mod effect;
mod gear;
mod slots;
mod stat;
mod worn;
mod writer;

use std::fmt;

pub use slots::StatSlot;
pub use stat::{Amount, Stat, StatSubject};

use crate::{AffixId, AffixLimit, AttributeId, EffectId, ItemSocket, Num, SetId, SlotId};

/// What an item, a set, a title, an effect or an ability does.
///
/// It displays as English text. A game with its own layout or language builds on each line's
/// [`fact`](TooltipLine::fact).
///
/// ```
/// let rules = modstack::Rules::parse(r#"
///     attributes = { Attack = 10 }
///     slots = { Ring = 2 }
///     items.Band = { slot = "Ring", stats = [{ attribute = "Attack", multiply_additive = 1.2 }] }
/// "#)?;
/// let tooltip = rules.item_tooltip(rules.item("Band")?)?;
/// assert_eq!(tooltip.to_string(), "Band\n  Slot: Ring\n  +20% Attack");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tooltip {
    /// The definition's display name.
    pub name: String,
    /// From top to bottom.
    pub lines: Vec<TooltipLine>,
}

/// One line of a [`Tooltip`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooltipLine {
    /// The line in English.
    pub text: String,
    /// What it says, as data.
    pub fact: TooltipFact,
    /// 0 at the top level. A deeper line belongs to the nearest line above it that is less deep.
    pub depth: u32,
    /// False in a set bonus for which the wearer has too few pieces: a line to grey out.
    pub active: bool,
}

/// What a [`TooltipLine`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TooltipFact {
    /// A modifier or a granted tag.
    Stat(Stat),
    /// Where an item is worn.
    Slot(SlotId),
    /// A `requires` condition, as written.
    Requires(String),
    /// The heading of a set's bonuses.
    #[non_exhaustive]
    Set {
        /// The set.
        set: SetId,
        /// How many pieces are worn, if the tooltip comes from a world.
        worn: Option<u32>,
        /// How many pieces its last bonus needs.
        pieces: u32,
    },
    /// The heading of one set bonus.
    #[non_exhaustive]
    SetBonus {
        /// How many pieces it needs.
        pieces: u32,
    },
    /// An effect that is held or applied.
    Effect(EffectId),
    /// What an ability takes from a pool.
    #[non_exhaustive]
    Cost {
        /// The pool.
        pool: AttributeId,
        /// How much.
        amount: Amount,
    },
    /// An ability's cooldown.
    Cooldown(Amount),
    /// A timed effect's duration.
    Duration(Amount),
    /// The time between a periodic effect's executions.
    Period(Amount),
    /// Something that only the line's text says.
    Note,
    /// How many charges an ability has.
    Charges(Amount),
    /// A copy's level, if that is not 1.
    Level(Num),
    /// One of a copy's affixes. Its stats and effects are beneath it.
    Affix(AffixId),
    /// How many affixes of a pool the copies of an item have.
    Affixes(AffixLimit),
    /// A socket. The lines of what is in it are beneath it.
    Socket(ItemSocket),
}

impl Tooltip {
    /// The stats at every depth, from top to bottom.
    pub fn stats(&self) -> impl Iterator<Item = &Stat> {
        self.lines.iter().filter_map(|line| match &line.fact {
            TooltipFact::Stat(stat) => Some(stat),
            _ => None,
        })
    }
}

impl fmt::Display for Tooltip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.lines
            .iter()
            .try_for_each(|line| write!(f, "\n{}{}", "  ".repeat(1 + line.depth as usize), line.text))
    }
}
