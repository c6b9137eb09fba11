//! The model's own arithmetic: everything in `i128`, with no fast paths.

use std::fmt;

pub const UNIT: i128 = 1_000_000;

/// A number in millionths.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed(pub i64);

impl Fixed {
    pub const ZERO: Fixed = Fixed(0);
    pub const ONE: Fixed = Fixed(UNIT as i64);
    /// About 68,719: the least magnitude that the engine keeps out of a running sum.
    pub const LARGE: Fixed = Fixed(1 << 36);
    pub const LARGEST: Fixed = Fixed(i64::MAX);

    pub fn saturated(millionths: i128) -> Fixed {
        Fixed(millionths.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    pub fn whole(number: impl Into<i128>) -> Fixed {
        Fixed::saturated(number.into() * UNIT)
    }

    pub fn hundredths(number: i64) -> Fixed {
        Fixed(number * 10_000)
    }

    pub fn truth(holds: bool) -> Fixed {
        Fixed::whole(holds)
    }

    /// `numerator / denominator` millionths, rounded half away from zero.
    pub fn ratio(numerator: i128, denominator: i128) -> Fixed {
        let (quotient, remainder) = (numerator / denominator, numerator % denominator);
        let away = 2 * remainder.abs() >= denominator.abs();
        Fixed::saturated(quotient + if away { numerator.signum() * denominator.signum() } else { 0 })
    }

    /// Rounded down, and at least 0.
    pub fn count(self) -> u32 {
        (self.wide() / UNIT).clamp(0, u32::MAX.into()) as u32
    }

    pub fn wide(self) -> i128 {
        self.0.into()
    }

    pub fn plus(self, other: Fixed) -> Fixed {
        Fixed::saturated(self.wide() + other.wide())
    }

    pub fn minus(self, other: Fixed) -> Fixed {
        Fixed::saturated(self.wide() - other.wide())
    }

    pub fn times(self, other: Fixed) -> Fixed {
        Fixed::ratio(self.wide() * other.wide(), UNIT)
    }

    pub fn over(self, divisor: Fixed) -> Option<Fixed> {
        (divisor != Fixed::ZERO).then(|| Fixed::ratio(self.wide() * UNIT, divisor.wide()))
    }

    /// The exact power, rounded once. `exponent` is at least 1.
    pub fn power(self, exponent: u32) -> Fixed {
        if exponent == 1 {
            return self;
        }
        // Long multiplication in base one million, the least digit first. Each factor adds a fractional digit.
        let mut digits = vec![1];
        for _ in 0..exponent {
            let mut carry = 0;
            for digit in &mut digits {
                carry += *digit * self.wide().abs();
                (*digit, carry) = (carry % UNIT, carry / UNIT);
            }
            while carry > 0 {
                digits.push(carry % UNIT);
                carry /= UNIT;
            }
        }
        let dropped = exponent as usize - 1;
        let kept =
            digits.iter().skip(dropped).rev().fold(0, |total, digit| (total * UNIT + digit).min(1 << 64));
        let size = kept + i128::from(digits.get(dropped - 1).is_some_and(|&digit| 2 * digit >= UNIT));
        Fixed::saturated(size * self.wide().signum().pow(exponent))
    }

    pub fn root(self) -> Option<Fixed> {
        let doubled = (4 * self.wide() * UNIT).checked_isqrt()?;
        Some(Fixed::saturated((doubled + 1) / 2))
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.wide().abs());
        let text = format!("{sign}{}.{:06}", size / UNIT, size % UNIT);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
