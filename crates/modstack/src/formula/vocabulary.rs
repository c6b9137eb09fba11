//! The names that formulas can use.

use std::collections::BTreeMap;

use super::calculations::Expansion;
use crate::index::*;
use crate::names::{Names, nearest};

/// Names compared in search of suggestions, after which errors go without one.
/// It keeps a large content that is full of errors quick to refuse.
const SUGGESTION_BUDGET: usize = 1_000_000;

/// The words that stand bare in formulas. A later addition must not join them: it yields to content names.
pub(super) const BARE_WORDS: [&str; 15] = [
    "amount", "and", "false", "global", "heir", "hit", "level", "not", "now", "or", "source", "stacks",
    "target", "true", "value",
];

/// Whether formulas keep `word` for themselves, so that no attribute or relation may start with it.
pub(crate) fn is_reserved(word: &str) -> bool {
    BARE_WORDS.contains(&word)
}

/// As much of an attribute's role as formulas need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Stored,
    Derived,
    Pool,
    Meta,
}

pub(super) struct Vocabulary<'a> {
    pub names: &'a Names,
    /// Empty for queries, which neither write nor use `moved`.
    pub storage: Vec<Storage>,
    /// Each calculation's place in `expansions`.
    pub calculations: BTreeMap<&'a str, usize>,
    /// `None` for a calculation with errors.
    pub expansions: Vec<Option<Expansion>>,
    /// Which calculations the content names outside other calculations.
    pub used: Vec<bool>,
    pub expanded_terms: usize,
    transients: BTreeMap<Box<str>, TransientIx>,
    pub suggester: Suggester,
}

impl<'a> Vocabulary<'a> {
    pub fn new(names: &'a Names, storage: Vec<Storage>) -> Vocabulary<'a> {
        Vocabulary {
            names,
            storage,
            calculations: BTreeMap::new(),
            expansions: Vec::new(),
            used: Vec::new(),
            expanded_terms: 0,
            transients: BTreeMap::new(),
            suggester: Suggester { compared: 0 },
        }
    }

    pub fn transient(&mut self, name: &str) -> TransientIx {
        let next = TransientIx::new(self.transients.len() as u32);
        *self.transients.entry(name.into()).or_insert(next)
    }
}

pub(super) struct Suggester {
    compared: usize,
}

impl Suggester {
    pub fn nearest<'n>(&mut self, name: &str, candidates: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        if self.compared > SUGGESTION_BUDGET {
            return None;
        }
        nearest(name, candidates.inspect(|_| self.compared += 1))
    }
}
