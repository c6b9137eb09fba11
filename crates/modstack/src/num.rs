//! Decimal fixed point.

use std::ops::{Add, Div, Mul, Neg, Sub};

const SCALE: i64 = 1_000_000;

/// An exact decimal number with six places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Num(i64);

impl Num {
    /// 0.
    pub const ZERO: Num = Num(0);
    /// 1.
    pub const ONE: Num = Num(SCALE);
    /// The largest number, at which results saturate.
    pub const MAX: Num = Num(i64::MAX);
    /// The smallest number, at which results saturate.
    pub const MIN: Num = Num(i64::MIN);

    /// The number that is `millionths` millionths.
    #[inline]
    pub const fn from_raw(millionths: i64) -> Num {
        Num(millionths)
    }

    /// This number in millionths.
    #[inline]
    pub const fn raw(self) -> i64 {
        self.0
    }

    /// A whole number, saturating.
    #[inline]
    pub const fn from_int(whole: i64) -> Num {
        Num(whole.saturating_mul(SCALE))
    }

    #[inline]
    pub(crate) fn saturating_from_raw(millionths: i128) -> Num {
        Num(millionths.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// `self × numerator ÷ denominator`, rounded once, or `None` if `denominator` is 0.
    pub fn mul_div(self, numerator: Num, denominator: Num) -> Option<Num> {
        let (product, divisor) = (i128::from(self.0) * i128::from(numerator.0), i128::from(denominator.0));
        let half = divisor.abs() / 2;
        (if product < 0 { product - half } else { product + half })
            .checked_div(divisor)
            .map(Num::saturating_from_raw)
    }

    /// The quotient, or `None` if `divisor` is 0.
    #[inline]
    pub fn checked_div(self, divisor: Num) -> Option<Num> {
        self.mul_div(Num::ONE, divisor)
    }

    /// This number to a whole power.
    pub fn powi(self, exponent: u32) -> Num {
        (0..u32::BITS - exponent.leading_zeros()).rev().fold(Num::ONE, |power, bit| {
            if exponent >> bit & 1 == 1 { power * power * self } else { power * power }
        })
    }
}

impl Add for Num {
    type Output = Num;
    #[inline]
    fn add(self, other: Num) -> Num {
        Num(self.0.saturating_add(other.0))
    }
}

impl Sub for Num {
    type Output = Num;
    #[inline]
    fn sub(self, other: Num) -> Num {
        Num(self.0.saturating_sub(other.0))
    }
}

impl Neg for Num {
    type Output = Num;
    #[inline]
    fn neg(self) -> Num {
        Num(self.0.saturating_neg())
    }
}

impl Mul for Num {
    type Output = Num;
    #[inline]
    fn mul(self, other: Num) -> Num {
        self.mul_div(other, Num::ONE).unwrap_or_default()
    }
}

impl Div for Num {
    type Output = Num;
    #[inline]
    fn div(self, divisor: Num) -> Num {
        self.checked_div(divisor).unwrap_or_default()
    }
}
