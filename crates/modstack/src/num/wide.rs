//! 128-bit intermediates, for results that are rounded only once.
//!
//! A *fraction* here is a `u128` that stands for itself ÷ 2¹²⁸.

use super::{Num, SCALE};

const LOW: u128 = u64::MAX as u128;

/// `a × b ÷ 2¹²⁸`, rounded down: `a` times the fraction `b`.
pub(crate) const fn times(a: u128, b: u128) -> u128 {
    let (a_high, a_low, b_high, b_low) = (a >> 64, a & LOW, b >> 64, b & LOW);
    let first = a_high * b_low + ((a_low * b_low) >> 64);
    let second = a_low * b_high + (first & LOW);
    a_high * b_high + (first >> 64) + (second >> 64)
}

/// `part ÷ whole` as a fraction, rounded down. `part` is less than `whole`.
pub(crate) const fn fraction(part: u128, whole: u128) -> u128 {
    if whole <= LOW {
        let high = (part << 64) / whole;
        return (high << 64) | ((((part << 64) - high * whole) << 64) / whole);
    }
    let (mut remainder, mut quotient, mut bits) = (part, 0, 0);
    while bits < u128::BITS {
        let gap = whole - remainder;
        quotient = (quotient << 1) | (remainder >= gap) as u128;
        remainder = if remainder >= gap { remainder - gap } else { remainder * 2 };
        bits += 1;
    }
    quotient
}

/// The positive number `mantissa × 2^exponent`. The mantissa's top bit is set.
#[derive(Clone, Copy)]
pub(super) struct Wide {
    mantissa: u128,
    exponent: i64,
}

impl Wide {
    const MILLION: Wide = Wide::new(SCALE as u128, 0);
    const MILLIONTH: Wide = Wide::new(fraction(1 << 19, SCALE as u128), -128 - 19);

    /// `mantissa` is not 0.
    pub const fn new(mantissa: u128, exponent: i64) -> Wide {
        let shift = mantissa.leading_zeros();
        Wide { mantissa: mantissa << shift, exponent: exponent - shift as i64 }
    }

    /// The distance from 0 of a number that is not 0.
    pub fn magnitude_of(number: Num) -> Wide {
        Wide::new(number.0.unsigned_abs().into(), 0).times(Wide::MILLIONTH)
    }

    pub fn times(self, other: Wide) -> Wide {
        Wide::new(times(self.mantissa, other.mantissa), self.exponent + other.exponent + 128)
    }

    pub fn rounded(self, negative: bool) -> Num {
        let Wide { mantissa, exponent } = self.times(Wide::MILLION);
        // An exact half, such as 0.5⁷, arrives a few bits short. The nudge lets it round away from zero.
        let nudged = (mantissa >> 1) + (mantissa >> 101);
        let millionths = match -exponent {
            ..=64 => u128::MAX,
            shift @ 65..=129 => (nudged >> (shift - 2)).div_ceil(2),
            _ => 0,
        };
        Num::from_magnitude(negative, millionths)
    }
}
