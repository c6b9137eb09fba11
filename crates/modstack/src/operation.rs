//! The six things that a modifier can do.

use crate::Num;

/// How a modifier acts on an attribute. Content's `percent = 20` is `MultiplyAdditive` of 1.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Op {
    /// Added to the base.
    Add,
    /// A multiplier whose distance from 1 is summed with the others'.
    MultiplyAdditive,
    /// A divisor whose distance from 1 is summed with the others'.
    DivideAdditive,
    /// A multiplier that multiplies the others.
    MultiplyCompound,
    /// Added after every multiplier.
    AddFinal,
    /// Replaces the result.
    Override,
}

impl Op {
    /// Every operation, in the order in which they act.
    pub const ALL: &[Op] = &[
        Op::Add,
        Op::MultiplyAdditive,
        Op::DivideAdditive,
        Op::MultiplyCompound,
        Op::AddFinal,
        Op::Override,
    ];

    /// Its key in content, such as `multiply_additive`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Op::Add => "add",
            Op::MultiplyAdditive => "multiply_additive",
            Op::DivideAdditive => "divide_additive",
            Op::MultiplyCompound => "multiply_compound",
            Op::AddFinal => "add_final",
            Op::Override => "override",
        }
    }

    /// The magnitude that changes nothing: 1 for multipliers and divisors, else 0.
    #[inline]
    pub const fn neutral(self) -> Num {
        match self {
            Op::MultiplyAdditive | Op::DivideAdditive | Op::MultiplyCompound => Num::ONE,
            Op::Add | Op::AddFinal | Op::Override => Num::ZERO,
        }
    }

    /// What `stacks` stacks of `magnitude` come to.
    #[inline]
    pub(crate) fn stacked(self, magnitude: Num, stacks: u32) -> Num {
        match self {
            _ if stacks == 1 => magnitude,
            Op::Add | Op::AddFinal => Num::from_raw(magnitude.raw().saturating_mul(stacks.into())),
            Op::Override => magnitude,
            Op::MultiplyCompound => magnitude.powi(stacks),
            Op::MultiplyAdditive | Op::DivideAdditive => {
                let one = i128::from(Num::ONE.raw());
                Num::saturating_from_raw(one + (i128::from(magnitude.raw()) - one) * i128::from(stacks))
            }
        }
    }

    /// `base` after this operation is executed on it.
    #[inline]
    pub(crate) fn executed(self, base: Num, magnitude: Num) -> Num {
        match self {
            Op::Add | Op::AddFinal => base + magnitude,
            Op::MultiplyAdditive | Op::MultiplyCompound => base * magnitude,
            Op::DivideAdditive => base.checked_div(magnitude).unwrap_or(base),
            Op::Override => magnitude,
        }
    }
}

/// The multiplier that `percent` per cent more stands for.
pub(crate) fn percent_as_multiplier(percent: Num) -> Num {
    Num::ONE + percent / Num::from_int(100)
}
