//! The four operations. Products that fit 64 bits avoid the slower 128-bit division.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{Num, SCALE};

impl Num {
    /// `self × numerator ÷ denominator`, rounded once, or `None` if `denominator` is 0.
    #[inline]
    pub fn mul_div(self, numerator: Num, denominator: Num) -> Option<Num> {
        (denominator.0 != 0).then(|| scaled(self.0, numerator.0, denominator.0))
    }

    /// The quotient, or `None` if `divisor` is 0.
    #[inline]
    pub fn checked_div(self, divisor: Num) -> Option<Num> {
        self.mul_div(Num::ONE, divisor)
    }

    /// So many millionths, divided by a whole number that is not 0.
    #[inline]
    pub(crate) fn quotient(millionths: i128, divisor: i128) -> Num {
        match (i64::try_from(millionths), i64::try_from(divisor)) {
            (Ok(millionths), Ok(divisor)) => scaled(millionths, 1, divisor),
            _ => rounded(millionths, divisor),
        }
    }
}

#[inline(always)]
fn scaled(value: i64, numerator: i64, denominator: i64) -> Num {
    let divisor = denominator as u64;
    let quotient = |product: i64| ((product.unsigned_abs() + divisor / 2) / divisor) as i64;
    match value.checked_mul(numerator).filter(|_| denominator > 0) {
        Some(product @ 0..) => Num(quotient(product)),
        // The one quotient that does not fit is 2⁶³, which wraps to its own negative.
        Some(product) => Num(quotient(product).wrapping_neg()),
        None => scaled_wide(value, numerator, denominator),
    }
}

#[cold]
#[inline(never)]
fn scaled_wide(value: i64, numerator: i64, denominator: i64) -> Num {
    rounded(i128::from(value) * i128::from(numerator), denominator.into())
}

fn rounded(dividend: i128, divisor: i128) -> Num {
    let size = divisor.unsigned_abs();
    Num::from_magnitude((dividend < 0) != (divisor < 0), (dividend.unsigned_abs() + size / 2) / size)
}

macro_rules! operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident: |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $trait for Num {
            type Output = Num;
            #[inline]
            fn $method(self, $b: Num) -> Num {
                let $a = self;
                $result
            }
        }

        impl $assign_trait for Num {
            #[inline]
            fn $assign(&mut self, other: Num) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators! {
    Add add, AddAssign add_assign: |a, b| a.0.checked_add(b.0).map_or_else(|| Num::saturated(b.0 < 0), Num);
    Sub sub, SubAssign sub_assign: |a, b| a.0.checked_sub(b.0).map_or_else(|| Num::saturated(b.0 > 0), Num);
    Mul mul, MulAssign mul_assign: |a, b| scaled(a.0, b.0, SCALE);
    Div div, DivAssign div_assign: |a, b| a.checked_div(b).unwrap_or(Num::ZERO);
}

impl Neg for Num {
    type Output = Num;
    #[inline]
    fn neg(self) -> Num {
        Num(self.0.saturating_neg())
    }
}

/// The total is exact and saturates once, so the order of its terms makes no difference.
impl Sum for Num {
    #[inline]
    fn sum<I: Iterator<Item = Num>>(terms: I) -> Num {
        Num::saturating_from_raw(terms.map(|term| i128::from(term.0)).sum())
    }
}

impl<'a> Sum<&'a Num> for Num {
    #[inline]
    fn sum<I: Iterator<Item = &'a Num>>(terms: I) -> Num {
        terms.copied().sum()
    }
}
