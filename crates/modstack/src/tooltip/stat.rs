//! One modifier or granted tag, and its wording.

use std::fmt;

use crate::{AttributeId, Num, Op, TagId};

/// A modifier or a granted tag in a [`Tooltip`](crate::Tooltip).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stat {
    /// What it acts on.
    pub subject: StatSubject,
    /// How it acts. A tag's is [`Op::Add`].
    pub op: Op,
    /// A magnitude of `op`, so `percent = 20` is 1.2 here.
    pub amount: Amount,
    /// Its `when` condition, as written.
    pub when: Option<String>,
    /// Whether it acts only on what its own copy adds to the attribute.
    pub is_local: bool,
}

/// What a [`Stat`] acts on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatSubject {
    /// An attribute.
    Attribute(AttributeId),
    /// An attribute that depends on the wearer's class.
    #[non_exhaustive]
    Trait {
        /// The trait's display name.
        name: String,
        /// Each class tag, and the attribute that the trait means for it.
        classes: Vec<(TagId, AttributeId)>,
    },
    /// A tag, held as many times as the amount says.
    Tag(TagId),
}

/// A number in a [`Tooltip`](crate::Tooltip), or what decides it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Amount {
    /// Always the same.
    Fixed(Num),
    /// Rolled for each copy of the item.
    #[non_exhaustive]
    Range {
        /// The lower end.
        min: Num,
        /// The upper end.
        max: Num,
    },
    /// What one copy rolled.
    #[non_exhaustive]
    Rolled {
        /// The roll.
        value: Num,
        /// The lower end.
        min: Num,
        /// The upper end.
        max: Num,
        /// The roll's place between the ends, from 0 to 1.
        quality: Num,
    },
    /// A formula's text.
    Formula(String),
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Amount::Fixed(value) | Amount::Rolled { value, .. } => write!(f, "{value}"),
            Amount::Range { min, max } => write!(f, "{min} to {max}"),
            Amount::Formula(text) => f.write_str(text),
        }
    }
}

pub(super) fn percentage(share: Num) -> Num {
    share * Num::from_int(100)
}

/// A magnitude as a player reads it: `+5`, `+20%` for a multiplier of 1.2, `÷2`.
fn magnitude(op: Op, value: Num) -> String {
    let signed = |value: Num| format!("{}{value}", if value < Num::ZERO { "" } else { "+" });
    match op {
        Op::Add | Op::AddFinal => signed(value),
        Op::MultiplyAdditive | Op::MultiplyCompound => format!("{}%", signed(percentage(value - Num::ONE))),
        Op::DivideAdditive => format!("÷{value}"),
        Op::Override => value.to_string(),
    }
}

impl Stat {
    /// `percent` is the formula as written, if it was written under that key.
    pub(super) fn text(&self, subject: &str, percent: Option<&str>) -> String {
        let range =
            |min: Num, max: Num| format!("{} to {}", magnitude(self.op, min), magnitude(self.op, max));
        let size = match (&self.amount, self.op, percent) {
            (Amount::Fixed(value) | Amount::Rolled { value, .. }, op, _) => magnitude(op, *value),
            (Amount::Range { min, max }, ..) => range(*min, *max),
            (Amount::Formula(_), _, Some(percent)) => format!("+({percent})%"),
            (Amount::Formula(text), Op::Add | Op::AddFinal, _) => format!("+({text})"),
            (Amount::Formula(text), Op::MultiplyAdditive | Op::MultiplyCompound, _) => format!("×({text})"),
            (Amount::Formula(text), Op::DivideAdditive, _) => format!("÷({text})"),
            (Amount::Formula(text), Op::Override, _) => text.clone(),
        };
        let mut text = match self.op {
            Op::Override => format!("{subject} set to {size}"),
            Op::MultiplyCompound => format!("{size} {subject}, compounding"),
            Op::AddFinal => format!("{size} {subject}, after multipliers"),
            _ => format!("{size} {subject}"),
        };
        if let Some(when) = &self.when {
            text += &format!(" when {when}");
        }
        if let Amount::Rolled { min, max, quality, .. } = self.amount {
            // Rounded down, so that only the best roll shows 100%.
            let quality = percentage(quality).raw() / Num::ONE.raw();
            text += &format!(" ({}, quality {quality}%)", range(min, max));
        }
        text
    }
}
