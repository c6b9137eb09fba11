//! Decimal fixed point.

mod arithmetic;
mod convert;
mod functions;
#[cfg(test)]
pub(crate) mod tests;
mod text;
pub(crate) mod wide;

pub use text::ParseNumError;

const PLACES: usize = 6;
const SCALE: i64 = 1_000_000;

/// An exact decimal number with six places, between about ±9.2 trillion.
///
/// Products and quotients are rounded half away from zero, results saturate, and dividing by zero gives 0.
/// All of it is integer code, so every platform gets the same digits.
///
/// ```
/// use modstack::{Num, num};
///
/// assert_eq!(num!(0.1) + num!(0.2), num!(0.3));
/// assert_eq!((num!(2) / num!(3)).to_string(), "0.666667");
/// assert_eq!("1.5e3".parse(), Ok(Num::from(1500)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Num(i64);

/// A constant [`Num`] from a decimal literal, such as `num!(5)`, `num!(-0.25)` or `num!(1e6)`.
///
/// The literal's text is read, so no float is involved. One that is out of range does not compile:
///
/// ```compile_fail
/// let gold = modstack::num!(1e15);
/// ```
#[macro_export]
macro_rules! num {
    ($literal:literal) => {
        const { $crate::Num::from_literal(::core::stringify!($literal)) }
    };
}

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

    /// The whole part, which drops the fraction.
    #[inline]
    pub const fn to_int(self) -> i64 {
        self.0 / SCALE
    }

    /// Rounded down, and kept to what a `u32` holds.
    pub(crate) fn to_count(self) -> u32 {
        self.to_int().clamp(0, u32::MAX.into()) as u32
    }

    #[inline]
    pub(crate) fn saturating_from_raw(millionths: i128) -> Num {
        i64::try_from(millionths).map_or_else(|_| Num::saturated(millionths < 0), Num)
    }

    /// A branch to this costs a third of the standard library's saturation, which has none.
    #[cold]
    #[inline(never)]
    fn saturated(is_negative: bool) -> Num {
        if is_negative { Num::MIN } else { Num::MAX }
    }

    #[inline]
    pub(crate) fn from_magnitude(negative: bool, millionths: u128) -> Num {
        let magnitude = millionths.min(1 << 63) as i128;
        Num::saturating_from_raw(if negative { -magnitude } else { magnitude })
    }

    /// The distance from 0.
    #[inline]
    pub const fn abs(self) -> Num {
        Num(self.0.saturating_abs())
    }

    /// The nearest whole number at or below this one.
    #[inline]
    pub const fn floor(self) -> Num {
        Num::from_int(self.0.div_euclid(SCALE))
    }

    /// The nearest whole number at or above this one.
    #[inline]
    pub const fn ceil(self) -> Num {
        Num::from_int(self.to_int() + (self.0 % SCALE > 0) as i64)
    }

    /// The nearest whole number. Halves go away from zero.
    #[inline]
    pub const fn round(self) -> Num {
        Num::from_int(self.to_int() + self.0 % SCALE / (SCALE / 2))
    }

    /// The smaller of the two.
    #[inline]
    pub const fn min(self, other: Num) -> Num {
        if other.0 < self.0 { other } else { self }
    }

    /// The larger of the two.
    #[inline]
    pub const fn max(self, other: Num) -> Num {
        if other.0 > self.0 { other } else { self }
    }
}
