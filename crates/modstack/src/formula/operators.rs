//! What each operator gives. Constant folding and evaluation both come here, so they agree.

use super::{Binary, Unary};
use crate::Num;

/// How far apart the two sides of `~=` may be, in millionths.
const NEAR: u64 = 1_000;
/// The decimal places that a number has.
pub(super) const PLACES: i64 = 6;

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
            Binary::Remainder => remainder(a, b)?,
            Binary::RoundTo => round_to(a, b),
            Binary::Near => truth(a.raw().abs_diff(b.raw()) <= NEAR),
        })
    }
}

/// It has the sign of `divisor`.
#[inline(never)]
fn remainder(x: Num, divisor: Num) -> Option<Num> {
    let divisor = i128::from(divisor.raw());
    let rest = i128::from(x.raw()).checked_rem_euclid(divisor)?;
    Some(Num::saturating_from_raw(if divisor < 0 && rest != 0 { rest + divisor } else { rest }))
}

/// Halves go away from zero.
#[inline(never)]
fn round_to(x: Num, places: Num) -> Num {
    let unit = 10_u128.pow((PLACES - places.to_int().clamp(0, PLACES)) as u32);
    Num::from_magnitude(x < Num::ZERO, (u128::from(x.raw().unsigned_abs()) + unit / 2) / unit * unit)
}
