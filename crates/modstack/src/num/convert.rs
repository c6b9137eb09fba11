//! To and from integers, floats and serde.

use super::{Num, SCALE};

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Num {
            #[inline]
            fn from(whole: $integer) -> Num {
                Num(i64::from(whole) * SCALE)
            }
        }
    )*};
}

from_integers!(i8, u8, i16, u16, i32, u32);

impl Num {
    /// `value` rounded to six places, saturating. NaN gives 0.
    #[inline]
    pub fn from_f64(value: f64) -> Num {
        // Scaling the fraction alone keeps large values exact. IEEE 754 fixes the result of each step.
        let whole = value as i64;
        let half_millionths = ((value - whole as f64) * (2 * SCALE) as f64) as i64;
        let millionths = half_millionths / 2 + half_millionths % 2;
        Num::saturating_from_raw(i128::from(whole) * i128::from(SCALE) + i128::from(millionths))
    }

    /// `value` rounded to six places, saturating. NaN gives 0.
    #[inline]
    pub fn from_f32(value: f32) -> Num {
        Num::from_f64(value.into())
    }

    /// This number as a float, for display and rendering.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / SCALE as f64
    }

    /// This number as a float, for display and rendering.
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }
}

#[cfg(feature = "serde")]
mod serialization {
    use serde::de::{Error, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Num;

    /// A decimal string in formats for people, where a float would lose digits; millionths in the others.
    impl Serialize for Num {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if serializer.is_human_readable() {
                serializer.collect_str(self)
            } else {
                serializer.serialize_i64(self.0)
            }
        }
    }

    /// Formats for people may also hold a plain number.
    impl<'de> Deserialize<'de> for Num {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Num, D::Error> {
            if deserializer.is_human_readable() {
                deserializer.deserialize_any(Decimal)
            } else {
                i64::deserialize(deserializer).map(Num)
            }
        }
    }

    struct Decimal;

    impl Visitor<'_> for Decimal {
        type Value = Num;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a decimal number")
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<Num, E> {
            text.parse().map_err(E::custom)
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<Num, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<Num, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_f64<E: Error>(self, number: f64) -> Result<Num, E> {
            self.visit_str(&number.to_string())
        }
    }
}
