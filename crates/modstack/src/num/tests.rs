use fastrand::Rng;

use super::{Num, ParseNumError};
use crate::num;

/// A number of any size and either sign.
pub(crate) fn any_num(rng: &mut Rng) -> Num {
    match rng.u8(..20) {
        0 => Num::MAX,
        1 => Num::MIN,
        _ => Num::from_raw(rng.i64(..) >> rng.u32(..64)),
    }
}

#[test]
fn products_and_quotients_round_half_away_from_zero() {
    assert_eq!(num!(0.000001) * num!(0.5), num!(0.000001));
    assert_eq!(num!(-0.000001) * num!(0.5), num!(-0.000001));
    assert_eq!(num!(0.000001) * num!(0.499999), Num::ZERO);
    assert_eq!(num!(2) / num!(-3), num!(-0.666667));
    assert_eq!(num!(1).checked_div(Num::ZERO), None);
    assert_eq!(num!(1) / Num::ZERO, Num::ZERO);
}

#[test]
fn results_saturate() {
    assert_eq!(Num::MAX + Num::ONE, Num::MAX);
    assert_eq!(Num::MIN - Num::ONE, Num::MIN);
    assert_eq!(Num::MAX * num!(-2), Num::MIN);
    assert_eq!([-Num::MIN, Num::MIN.abs(), Num::MIN / num!(-1), Num::MAX.ceil()], [Num::MAX; 4]);
    assert_eq!(Num::MIN.mul_div(Num::from_raw(1), Num::from_raw(-1)), Some(Num::MAX));
    assert_eq!([Num::MAX, Num::MAX, -Num::MAX].iter().sum::<Num>(), Num::MAX);
}

#[test]
fn mul_div_agrees_with_long_division() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let [a, b, c] = [(); 3].map(|()| any_num(&mut rng));
        let (product, divisor) = (i128::from(a.raw()) * i128::from(b.raw()), i128::from(c.raw()));
        let expected = product.checked_div(divisor).map(|quotient| {
            let away = (product % divisor).abs() * 2 >= divisor.abs();
            Num::saturating_from_raw(quotient + i128::from(away) * product.signum() * divisor.signum())
        });
        assert_eq!(a.mul_div(b, c), expected, "{a} × {b} ÷ {c}");
        assert_eq!(Some(a * b), a.mul_div(b, Num::ONE));
    }
}

#[test]
fn whole_numbers() {
    let wholes = |x: Num| [x.floor(), x.ceil(), x.round(), x].map(Num::to_int);
    assert_eq!(wholes(num!(2.5)), [2, 3, 3, 2]);
    assert_eq!(wholes(num!(-2.5)), [-3, -2, -3, -2]);
    assert_eq!(wholes(num!(-2.499999)), [-3, -2, -2, -2]);
    assert_eq!(wholes(num!(7)), [7; 4]);
}

#[test]
fn text_is_read_exactly() {
    for (text, raw) in [
        ("+1_000.5", 1_000_500_000),
        (".5", 500_000),
        ("5.", 5_000_000),
        ("0.0000005", 1),
        ("-5e-7", -1),
        ("5e-8", 0),
        ("0.00000049999999999999999999", 0),
        ("1.5E+3", 1_500_000_000),
        ("0e99999999999999999999999", 0),
        ("1e-99999999999999999999999", 0),
        ("9223372036854.775807", i64::MAX),
        ("-9223372036854.775808", i64::MIN),
        (&format!("0.{}7e100001", "0".repeat(100_000)), 7_000_000),
    ] {
        assert_eq!(text.parse(), Ok(Num::from_raw(raw)), "{text:.40}");
    }
    for text in ["", "-", ".", "e5", "1e", "1e+", "_1", "1.2.3", "1,5", " 1", "nan", "inf", "0x10", "--1"] {
        assert_eq!(text.parse::<Num>(), Err(ParseNumError::Invalid), "{text}");
    }
    for text in ["1e15", "9223372036854.7758075", "1e99999999999999999999999", &"9".repeat(100_000)] {
        assert!(text.parse::<Num>().unwrap_err().to_string().contains("range"), "{text:.40}");
    }
}

#[test]
fn display_honours_the_format() {
    assert_eq!(format!("{} {} {:?}", num!(100), Num::ZERO, num!(-0.25)), "100 0 -0.25");
    assert_eq!(format!("{0:.0} {0:.1} {0:.8}", num!(99.95)), "100 100.0 99.95000000");
    assert_eq!(format!("{0:+}|{0:6}|{0:<6}|{0:06}", num!(1.5)), "+1.5|   1.5|1.5   |0001.5");
    assert_eq!(format!("{:.1}", num!(-0.01)), "0.0");
}

#[test]
fn text_and_floats_round_trip() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..5_000 {
        let x = any_num(&mut rng);
        assert_eq!(x.to_string().parse(), Ok(x));
        let modest = Num::from_raw(x.raw() % (1 << 50));
        assert_eq!(Num::from_f64(modest.to_f64()), modest);
    }
    assert_eq!([f64::NAN, f64::INFINITY, -1e300].map(Num::from_f64), [Num::ZERO, Num::MAX, Num::MIN]);
    assert_eq!(Num::from_f32(0.1), num!(0.1));
    assert_eq!(Num::from_f64(-0.0078125), num!(-0.007813));
}

// The expected values of powers and logarithms come from 60-digit decimal arithmetic.
#[test]
fn powers_are_right_to_the_last_digit() {
    for (base, exponent, power) in [
        (num!(2), num!(10), num!(1024)),
        (num!(4), num!(0.5), num!(2)),
        (num!(1.1), num!(20), num!(6.7275)),
        (num!(0.5), num!(7), num!(0.007813)),
        (num!(-1.5), num!(7), num!(-17.085938)),
        (num!(2), num!(-7), num!(0.007813)),
        (num!(-2), num!(-3), num!(-0.125)),
        (num!(0.25), num!(3.5), num!(0.007813)),
        (num!(10), num!(12.9), num!(7943282347242.815021)),
        (num!(1.000001), num!(29000000), num!(3931277293248.015325)),
        (num!(1.000001), num!(29000000.5), num!(3931279258886.17054)),
        (num!(9000000000000), num!(0.999999), num!(8999731549792.479894)),
        (num!(0.000001), num!(-2.1), num!(3981071705534.972508)),
    ] {
        assert_eq!(base.checked_pow(exponent), Some(power), "{base} to the {exponent}");
    }
}

#[test]
fn logarithms_are_right_to_the_last_digit() {
    for (x, power) in [
        (num!(0), num!(1)),
        (num!(1), num!(2.718282)),
        (num!(-1), num!(0.367879)),
        (num!(0.000001), num!(1.000001)),
        (num!(29.8), num!(8749345381880.233932)),
        (num!(-14.5), num!(0.000001)),
        (num!(-14.6), num!(0)),
    ] {
        assert_eq!(x.exp(), power, "exp({x})");
    }
    for (x, log) in [
        (num!(1), num!(0)),
        (num!(2), num!(0.693147)),
        (num!(0.000001), num!(-13.815511)),
        (num!(0.999999), num!(-0.000001)),
        (num!(1.000001), num!(0.000001)),
        (num!(9223372036854.775807), num!(29.852762)),
    ] {
        assert_eq!(x.checked_ln(), Some(log), "ln({x})");
    }
}

#[test]
fn functions_at_the_edges_of_their_domains() {
    assert_eq!(num!(-1).checked_sqrt(), None);
    assert_eq!(Num::ZERO.checked_ln(), None);
    assert_eq!(num!(-8).checked_pow(num!(0.5)), None);
    assert_eq!(Num::ZERO.checked_pow(num!(-1)), None);
    assert_eq!(Num::ZERO.checked_pow(Num::ZERO), Some(Num::ONE));
    assert_eq!(num!(-1).checked_pow(num!(9000000000001)), Some(num!(-1)));
    assert_eq!([Num::MAX.exp(), Num::MIN.exp()], [Num::MAX, Num::ZERO]);
    let huge = [num!(1), num!(-1.1), num!(0.9), Num::MAX].map(|base| base.powi(u32::MAX));
    assert_eq!(huge, [Num::ONE, Num::MIN, Num::ZERO, Num::MAX]);
}

#[test]
fn roots_by_two_methods_agree() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..3_000 {
        let (x, y) = (any_num(&mut rng), any_num(&mut rng));
        assert_eq!(x.checked_pow(num!(0.5)), x.checked_sqrt(), "{x}");
        assert_eq!(x.checked_pow(num!(-1)), Num::ONE.checked_div(x), "{x}");
        assert!(x <= Num::ZERO || x.checked_pow(y) >= Some(Num::ZERO), "{x} to the {y}");
    }
}

#[cfg(all(feature = "save", feature = "import"))]
#[test]
fn serde_keeps_every_digit() {
    assert_eq!(serde_json::to_string(&Num::MAX).unwrap(), r#""9223372036854.775807""#);
    let read: [Num; 3] = serde_json::from_str(r#"["-0.25", 3, 1.1]"#).unwrap();
    assert_eq!(read, [num!(-0.25), num!(3), num!(1.1)]);
    let bytes = postcard::to_allocvec(&num!(1.5)).unwrap();
    assert_eq!(postcard::from_bytes(&bytes), Ok(1_500_000_i64));
    assert_eq!(postcard::from_bytes(&bytes), Ok(num!(1.5)));
}
