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
}

#[inline(always)]
fn scaled(value: i64, numerator: i64, denominator: i64) -> Num {
    match value.checked_mul(numerator) {
        // Without `i64::MIN`, the quotient's magnitude fits an `i64`.
        Some(product) if product != i64::MIN => {
            let divisor = denominator.unsigned_abs();
            let magnitude = ((product.unsigned_abs() + divisor / 2) / divisor) as i64;
            Num(if (product ^ denominator) < 0 { -magnitude } else { magnitude })
        }
        _ => scaled_wide(value, numerator, denominator),
    }
}

#[cold]
#[inline(never)]
fn scaled_wide(value: i64, numerator: i64, denominator: i64) -> Num {
    let product = i128::from(value) * i128::from(numerator);
    let divisor = u128::from(denominator.unsigned_abs());
    Num::from_magnitude((product < 0) != (denominator < 0), (product.unsigned_abs() + divisor / 2) / divisor)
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
    Add add, AddAssign add_assign: |a, b| Num(a.0.saturating_add(b.0));
    Sub sub, SubAssign sub_assign: |a, b| Num(a.0.saturating_sub(b.0));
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
