//! What the parts of the content that could not be read may have defined.
//!
//! Calling such a name unknown would bury the real error under one for each of its uses.

use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct Gaps<'a> {
    /// The sorts of definition, such as `tag`, of which any may be missing. The empty noun is every sort.
    nouns: BTreeSet<&'static str>,
    /// The words of files that could not be parsed.
    words: BTreeSet<&'a str>,
}

impl<'a> Gaps<'a> {
    pub fn add_any(&mut self, noun: &'static str) {
        self.nouns.insert(noun);
    }

    pub fn add_text(&mut self, text: &'a str) {
        self.words.extend(text.split(|c| !crate::names::continues_name(c)));
    }

    pub fn is_empty(&self) -> bool {
        self.nouns.is_empty() && self.words.is_empty()
    }

    /// `noun` may name several sorts: `item or title`.
    pub fn may_hide(&self, noun: &str, name: &str) -> bool {
        self.nouns.iter().any(|missing| noun.contains(missing))
            || name.rsplit('.').next().is_some_and(|last| self.words.contains(last))
    }
}
