//! Templates, layers and packs. What they come to is compared with the same content written out.

mod kinds;
mod layers;
#[cfg(feature = "pack")]
mod packs;
mod rule;
#[cfg(feature = "save")]
mod saves;
mod written_out;

use modstack::{Content, Diagnostic};

/// Stands in a test's content just before the place that a diagnostic should name.
const HERE: char = '‸';

const COMMON: &str = r#"
tags = ["T0", "T1", "T2"]
slots.Hand = 1
executions = { X0 = "target.A0 += 1", X1 = "target.A1 += 1" }
[attributes]
A0 = 10
A1 = 20
A2 = 0
Health = { pool = true, max = "A0 * 8" }
"Resist.Fire" = 0
"Resist.Cold" = 0
"#;

/// A layer for each text, called `l0`, `l1` and so on. The first also has the common definitions.
fn layered(texts: &[impl AsRef<str>]) -> Content {
    let layer = |(index, text): (usize, &str)| {
        Content::new().root(format!("l{index}")).file("case.toml", text.replace(HERE, ""))
    };
    let mut layers = texts.iter().map(AsRef::as_ref).enumerate().map(layer);
    let first = layers.next().unwrap().file("common.toml", COMMON);
    layers.fold(first, Content::layer)
}

#[track_caller]
fn assert_same(texts: &[&str], written_out: &str) {
    let [merged, plain] =
        [texts, &[written_out]].map(|texts| layered(texts).compile().unwrap().fingerprint());
    assert!(merged == plain, "{texts:#?}\nis not\n{written_out}");
}

/// Asserts that there is just one diagnostic, that it stands at the mark, and that it shows `words`.
#[track_caller]
fn assert_only(diagnostics: &[Diagnostic], texts: &[&str], words: &str) {
    let [only] = diagnostics else {
        panic!("expected one diagnostic for {texts:#?} and got {diagnostics:#?}")
    };
    let layer = texts.iter().position(|text| text.contains(HERE)).expect("a text has a mark");
    let before = texts[layer].split(HERE).next().unwrap();
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let place = (only.layer(), only.line() as usize, only.column() as usize);
    assert_eq!(place, (layer, before.matches('\n').count() + 1, column), "{only}");
    assert!(only.to_string().contains(words), "expected `{words}` in\n{only}");
}

#[track_caller]
fn error(texts: &[&str], words: &str) {
    let error = layered(texts).compile().expect_err(&format!("{texts:#?} should be refused"));
    assert_only(error.diagnostics(), texts, words);
}
