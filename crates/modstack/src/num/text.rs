//! Numbers as decimal text.

use std::fmt::{self, Write};
use std::str::FromStr;

use arrayvec::ArrayString;

use super::{Num, PLACES, SCALE};

/// Why text is not a [`Num`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseNumError {
    /// It is not a decimal number.
    Invalid,
    /// It lies outside [`Num::MIN`] to [`Num::MAX`].
    OutOfRange,
}

impl ParseNumError {
    const fn message(self) -> &'static str {
        match self {
            ParseNumError::Invalid => "not a decimal number such as 12, -0.5 or 1e6",
            ParseNumError::OutOfRange => {
                "number out of range: numbers run from -9223372036854.775808 to 9223372036854.775807"
            }
        }
    }
}

impl fmt::Display for ParseNumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for ParseNumError {}

/// Reads a sign, digits, a fraction and an exponent, with `_` allowed after any digit.
/// The result is rounded to six places, half away from zero.
impl FromStr for Num {
    type Err = ParseNumError;

    fn from_str(text: &str) -> Result<Num, ParseNumError> {
        parse(text.as_bytes())
    }
}

impl Num {
    #[doc(hidden)]
    pub const fn from_literal(text: &str) -> Num {
        match parse(text.as_bytes()) {
            Ok(number) => number,
            Err(error) => panic!("{}", error.message()),
        }
    }
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// How many digits `text` starts with, their saturated value, and what follows them.
const fn split_digits(mut text: &[u8]) -> (i64, i64, &[u8]) {
    let (mut count, mut value) = (0, 0_i64);
    while let [byte, rest @ ..] = text {
        if byte.is_ascii_digit() {
            count += 1;
            value = value.saturating_mul(10).saturating_add((*byte - b'0') as i64);
        } else if *byte != b'_' || count == 0 {
            break;
        }
        text = rest;
    }
    (count, value, text)
}

/// Checks the form of an unsigned number, and counts its digits down to the millionths.
const fn kept_digits(text: &[u8]) -> Option<i64> {
    let (whole, _, rest) = split_digits(text);
    let (fraction, _, rest) = match rest {
        [b'.', rest @ ..] => split_digits(rest),
        _ => (0, 0, rest),
    };
    let exponent = match rest {
        _ if whole + fraction == 0 => return None,
        [] => 0,
        [b'e' | b'E', rest @ ..] => {
            let (negative, rest) = split_sign(rest);
            let (1.., exponent, []) = split_digits(rest) else { return None };
            if negative { -exponent } else { exponent }
        }
        _ => return None,
    };
    Some(exponent.saturating_add(whole + PLACES as i64))
}

const fn parse(text: &[u8]) -> Result<Num, ParseNumError> {
    let (negative, mut text) = split_sign(text);
    let Some(mut left) = kept_digits(text) else { return Err(ParseNumError::Invalid) };
    let largest = i64::MAX as i128 + negative as i128;
    let mut magnitude = 0;
    while left >= 0 && magnitude <= largest {
        let digit = match text {
            [] | [b'e' | b'E', ..] if magnitude == 0 => break,
            [] | [b'e' | b'E', ..] => 0,
            [byte, rest @ ..] => {
                text = rest;
                if !byte.is_ascii_digit() {
                    continue;
                }
                (*byte - b'0') as i128
            }
        };
        magnitude = if left == 0 { magnitude + (digit >= 5) as i128 } else { magnitude * 10 + digit };
        left -= 1;
    }
    if magnitude > largest {
        return Err(ParseNumError::OutOfRange);
    }
    Ok(Num(if negative { -magnitude } else { magnitude } as i64))
}

/// The shortest exact form, or as many places as the precision asks for, rounded half away from zero.
impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().unwrap_or(PLACES).min(PLACES);
        let unit = 10_u64.pow((PLACES - places) as u32);
        let magnitude = (self.0.unsigned_abs() + unit / 2) / unit * unit;
        let mut text = ArrayString::<24>::new();
        write!(text, "{}.{:06}", magnitude / SCALE as u64, magnitude % SCALE as u64)?;
        let unsigned = self.0 >= 0 || magnitude == 0;
        let digits = match f.precision() {
            None => text.trim_end_matches('0'),
            Some(wanted) if wanted > PLACES => {
                return f.pad_integral(unsigned, "", &format!("{text}{}", "0".repeat(wanted - PLACES)));
            }
            Some(_) => &text[..text.len() - (PLACES - places)],
        };
        f.pad_integral(unsigned, "", digits.trim_end_matches('.'))
    }
}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
