use super::*;
use crate::limits::{EXPANDED_TERMS, FORMULA_HEIGHT, FORMULA_TERMS, LOCALS, NESTING};

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

fn nested(open: &str, inner: &str, close: &str, times: usize) -> String {
    format!("{}{inner}{}", open.repeat(times), close.repeat(times))
}

#[test]
fn formulas_work_at_each_limit_and_are_refused_past_it() {
    on_a_small_stack(|| {
        for (open, close, limit) in [
            ("(", ")", NESTING),
            ("min(1, ", ")", NESTING),
            ("arg(Base, ", ")", NESTING),
            ("-", "", FORMULA_HEIGHT),
            ("Armor + ", "", FORMULA_HEIGHT),
        ] {
            assert!(number(&nested(open, "Armor", close, limit)).is_ok(), "{open}");
            for times in [limit + 1, 100_000] {
                assert_refused(number(&nested(open, "Armor", close, times)), &format!("limit is {limit}"));
            }
        }
        assert_refused(number(&nested("not ", "true", "", 100_000)), "limit");
        assert_refused(number(&format!("min({}1)", "1,".repeat(100_000))), "terms");
        assert_refused(number(&"a.".repeat(100_000)), "bytes");
    });
}

#[test]
fn scripts_work_at_each_limit_and_are_refused_past_it() {
    on_a_small_stack(|| {
        for (open, close, limit) in [
            ("if true {", "}", NESTING),
            ("if true {} else ", "if true {}", NESTING - 1),
            ("let x = 1;", "", LOCALS),
            ("return;", "", FORMULA_TERMS),
        ] {
            let text = |times| {
                if close.len() > 1 { open.repeat(times) + close } else { nested(open, "", close, times) }
            };
            assert!(script(&text(limit)).is_ok(), "{open}");
            assert_refused(script(&text(limit + 1)), "limit");
            assert_refused(script(&text(100_000)), "limit");
        }
    });
}

#[test]
fn the_tallest_calculation_fits_inside_the_deepest_call() {
    on_a_small_stack(|| {
        let tall = nested("Armor + ", "Armor", "", FORMULA_HEIGHT);
        with_calculations(&[("Tall", Calculation::Text(&tall))], |compiler, _| {
            let text = nested("abs(", "calc(Tall)", ")", NESTING - 1);
            assert_refused(compiler.formula(&text, Place::Once, Type::Number), "too deep");
        });
    });
}

/// The problems of `count` calculations, each made by `body` from a use of the next.
fn chain(count: usize, body: impl Fn(&str) -> String, last: &str) -> Parsed<()> {
    let text = |n| if n + 1 == count { last.into() } else { body(&format!("calc(C{})", n + 1)) };
    let texts: Vec<_> = (0..count).map(|n| (format!("C{n}"), text(n))).collect();
    let entries: Vec<_> = texts.iter().map(|(name, text)| (&**name, Calculation::Text(text))).collect();
    let problems = with_calculations(&entries, |_, problems| problems);
    if problems.is_empty() { Ok(()) } else { Err(problems.into_iter().map(|found| found.problem).collect()) }
}

#[test]
fn chains_of_calculations_neither_explode_nor_overflow() {
    on_a_small_stack(|| {
        assert_eq!(chain(10_000, str::to_owned, "Armor"), Ok(()));
        assert_refused(chain(10_000, str::to_owned, "calc(C0)"), "cycle");
        assert_refused(chain(100, |next| format!("{next} + {next}"), "Armor"), "terms");
        assert_refused(chain(1_000, |next| format!("-{next}"), "Armor"), "too deep");
        let wide = format!("({}1)+", "1+".repeat(99)).repeat(40) + "1";
        assert_refused(chain(1_000, str::to_owned, &wide), &EXPANDED_TERMS.to_string());
    });
}
