//! What each operator gives. Constant folding and evaluation both come here, so they agree.

use super::{Binary, Unary};
use crate::Num;

/// How far apart the two sides of `~=` may be, in millionths.
const NEAR: u64 = 1_000;

#[inline]
pub(crate) fn truth(holds: bool) -> Num {
    if holds { Num::ONE } else { Num::ZERO }
}

impl Unary {
    /// `None` is a fault.
    #[inline]
    pub fn apply(self, x: Num) -> Option<Num> {
        Some(match self {
            Unary::Negate => -x,
            Unary::Not => truth(x == Num::ZERO),
            Unary::Abs => x.abs(),
            Unary::Floor => x.floor(),
            Unary::Ceil => x.ceil(),
            Unary::Round => x.round(),
            Unary::Sqrt => x.checked_sqrt()?,
            Unary::Exp => x.exp(),
            Unary::Ln => x.checked_ln()?,
        })
    }
}

impl Binary {
    /// `None` is a fault.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, a: Num, b: Num) -> Option<Num> {
        Some(match self {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a.checked_div(b)?,
            Binary::Pow => a.checked_pow(b)?,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Equal => truth(a == b),
            Binary::NotEqual => truth(a != b),
            Binary::Less => truth(a < b),
            Binary::LessOrEqual => truth(a <= b),
            Binary::Greater => truth(a > b),
            Binary::GreaterOrEqual => truth(a >= b),
            Binary::Near => truth(a.raw().abs_diff(b.raw()) <= NEAR),
        })
    }
}
