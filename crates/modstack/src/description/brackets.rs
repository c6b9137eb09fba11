//! The brackets that keep worded arithmetic true.

use crate::{Phrase, PhraseValue};

/// How firmly the words of an amount hold together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    /// Words such as "rounded down", which would seem to take in whatever stands beside them.
    Clause,
    Sum,
    Product,
    Single,
}

fn binding(amount: &PhraseValue) -> Binding {
    let PhraseValue::Phrase(phrase) = amount else { return Binding::Single };
    match phrase.key() {
        "at-most" | "at-least" | "lesser" | "greater" | "rounded" | "based-on" => Binding::Clause,
        "plus" | "minus" | "negative" => Binding::Sum,
        "product" | "ratio" | "multiple" | "share" | "per-point" => Binding::Product,
        _ => Binding::Single,
    }
}

pub(super) fn bracketed(what: impl Into<PhraseValue>) -> PhraseValue {
    Phrase::new("bracketed").with("what", what).into()
}

/// `amount` for a place that needs it to hold together as firmly as `needed`.
pub(super) fn bracketed_for(amount: PhraseValue, needed: Binding) -> PhraseValue {
    if binding(&amount) < needed { bracketed(amount) } else { amount }
}
