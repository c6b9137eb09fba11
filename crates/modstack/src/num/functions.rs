//! Roots, powers and logarithms.
//!
//! They are worked out to about 30 significant digits and rounded once, half away from zero.

use super::wide::{Wide, fraction, times};
use super::{Num, SCALE};

/// Logarithms are `i128`s with this many bits after the point.
const POINT: u32 = 120;
/// Past ± this, `exp` has long since saturated or rounded to 0.
const LARGEST_LOG: u128 = 64 << POINT;
const LN_2: i128 = ln_ratio(2, 1);
const LN_SCALE: i128 = ln_integer(SCALE as u64);

/// 1, 1/3, 1/5… with 127 bits after the point.
const ODD_RECIPROCALS: [u128; 41] = {
    let mut table = [0; 41];
    let mut n = 0;
    while n < table.len() {
        table[n] = (1 << 127) / (2 * n as u128 + 1);
        n += 1;
    }
    table
};

/// 1/0!, 1/1!, 1/2!… with 127 bits after the point.
const INVERSE_FACTORIALS: [u128; 32] = {
    let mut table = [1 << 127; 32];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n - 1] / n as u128;
        n += 1;
    }
    table
};

/// ln(a ÷ b) for a ratio from 1 to 2, by the series of 2 atanh((a − b) ÷ (a + b)).
const fn ln_ratio(a: u128, b: u128) -> i128 {
    let mut power = fraction(a - b, a + b);
    let square = times(power, power);
    let (mut sum, mut n) = (0, 0);
    while power != 0 && n < ODD_RECIPROCALS.len() {
        sum += times(power, ODD_RECIPROCALS[n]);
        power = times(power, square);
        n += 1;
    }
    (sum >> (126 - POINT)) as i128
}

const fn ln_integer(n: u64) -> i128 {
    n.ilog2() as i128 * LN_2 + ln_ratio(n as u128, 1 << n.ilog2())
}

fn ln_magnitude(number: Num) -> i128 {
    ln_integer(number.0.unsigned_abs()) - LN_SCALE
}

/// e to the power of `log × factor`.
fn exp_of_product(log: i128, factor: Num) -> Wide {
    let (size, scale) = (u128::from(factor.0.unsigned_abs()), SCALE as u128);
    let of_fraction = times(log.unsigned_abs(), fraction(size % scale, scale));
    let product = log.unsigned_abs().saturating_mul(size / scale).saturating_add(of_fraction);
    let product = product.min(LARGEST_LOG) as i128;
    let product = if (log < 0) != (factor.0 < 0) { -product } else { product };
    let rest = (product.rem_euclid(LN_2) as u128) << (128 - POINT);
    let series = INVERSE_FACTORIALS.iter().rev().fold(0, |sum, term| times(sum, rest) + term);
    Wide::new(series, product.div_euclid(LN_2) as i64 - 127)
}

impl Num {
    /// This number to a whole power, saturating. The exact power is rounded once, so the last digit can
    /// differ from that of repeated multiplication. The time grows with the exponent's number of bits.
    pub fn powi(self, exponent: u32) -> Num {
        match exponent {
            0 => Num::ONE,
            1 => self,
            2 => self * self,
            _ if self == Num::ZERO => self,
            _ => {
                let base = Wide::magnitude_of(self);
                let power = (0..exponent.ilog2()).rev().fold(base, |power, bit| {
                    let square = power.times(power);
                    if (exponent >> bit) & 1 == 1 { square.times(base) } else { square }
                });
                power.rounded(self.0 < 0 && exponent % 2 == 1)
            }
        }
    }

    /// This number to any power, saturating. It is `None` for 0 to a negative power, and for a negative
    /// number to a power that is not whole.
    pub fn checked_pow(self, exponent: Num) -> Option<Num> {
        let whole = (exponent.0 % SCALE == 0).then_some(exponent.to_int());
        if let Some(Ok(small)) = whole.map(u32::try_from) {
            return Some(self.powi(small));
        }
        if self == Num::ZERO {
            return (exponent.0 > 0).then_some(Num::ZERO);
        }
        let negative = self.0 < 0 && whole? % 2 != 0;
        Some(exp_of_product(ln_magnitude(self), exponent).rounded(negative))
    }

    /// The square root, or `None` for a negative number.
    pub fn checked_sqrt(self) -> Option<Num> {
        let square = u128::try_from(self.0).ok()? * SCALE as u128;
        Some(Num((square * 4).isqrt().div_ceil(2) as i64))
    }

    /// The natural logarithm, or `None` for 0 or less.
    pub fn checked_ln(self) -> Option<Num> {
        (self.0 > 0).then(|| match ln_magnitude(self) {
            0 => Num::ZERO,
            log => Wide::new(log.unsigned_abs(), -i64::from(POINT)).rounded(log < 0),
        })
    }

    /// e to the power of this number, saturating.
    pub fn exp(self) -> Num {
        exp_of_product(1 << POINT, self).rounded(false)
    }
}
