//! The engine's own arithmetic, so that natives round as formulas do.

use std::ffi::c_char;

use crate::*;

/// An exact decimal with six places. It is a struct so that a plain 5 cannot pass for five millionths.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Num {
    /// The number, times 1,000,000.
    pub millionths: i64,
}

impl From<modstack::Num> for Num {
    fn from(number: modstack::Num) -> Num {
        Num { millionths: number.raw() }
    }
}

impl From<Num> for modstack::Num {
    fn from(number: Num) -> modstack::Num {
        number.get()
    }
}

impl Num {
    fn get(self) -> modstack::Num {
        modstack::Num::from_raw(self.millionths)
    }
}

/// A whole number, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_from_int(whole: i64) -> Num {
    modstack::Num::from_int(whole).into()
}

/// `value` rounded to six places, saturating. NaN gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_from_double(value: f64) -> Num {
    modstack::Num::from_f64(value).into()
}

/// A number as a float, for display.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_to_double(number: Num) -> f64 {
    number.get().to_f64()
}

/// The sum, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_add(a: Num, b: Num) -> Num {
    (a.get() + b.get()).into()
}

/// The difference, saturating.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_sub(a: Num, b: Num) -> Num {
    (a.get() - b.get()).into()
}

/// The product, rounded half away from zero and saturating.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_mul(a: Num, b: Num) -> Num {
    (a.get() * b.get()).into()
}

/// The quotient, rounded half away from zero and saturating. Dividing by zero gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn modstack_num_div(a: Num, b: Num) -> Num {
    (a.get() / b.get()).into()
}

/// Reads a decimal such as `-1.25`, with no float on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_num_parse(decimal: *const c_char, number: *mut Num) -> Status {
    guard(|| {
        let parsed = text(decimal, "decimal")?.parse::<modstack::Num>();
        required(number, "number")?
            .set(parsed.map_err(|error| Failure::Text(Status::Invalid, error.to_string()))?)
    })
}
