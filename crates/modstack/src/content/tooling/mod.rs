//! Internals that `modstack-tools` builds on, to compare, vary and translate content. They are no part of the API.

mod key_path;
mod search;
mod tree;

pub use key_path::KeyPath;
pub use tree::{Resolved, ResolvedValue};

use super::merge::Kinds;
#[cfg(feature = "fluent")]
pub use super::translations::language_of_file;
use super::{Content, ContentError};
use crate::{Num, Rules};

/// Numbers that take the place of the content's own.
pub(super) type Replacements<'a> = &'a [(&'a KeyPath, Num)];

/// All that the content says of the game, by top-level key. Templates show only in what extends them.
pub fn resolve(content: &Content) -> Result<Vec<Resolved>, ContentError> {
    content.compile_and(Kinds::InFull, |loaded| tree::sections(&loaded)).map(|(_, sections)| sections)
}

/// The number that `text` names. The inner error says what is wrong with `text`, and offers the nearest right path.
pub fn find_number(content: &Content, text: &str) -> Result<Result<KeyPath, String>, ContentError> {
    content.compile_and(Kinds::InFull, |loaded| search::find(&loaded, text)).map(|(_, found)| found)
}

/// Compiles the content as if a last patch set these numbers, so what extends a definition follows it.
pub fn compile_with(content: &Content, numbers: Replacements) -> Result<Rules, ContentError> {
    content.compile_replacing(numbers, Kinds::InFull, |_| ()).map(|(rules, ())| rules)
}

/// A formula or script without what cannot change its meaning: comments, spaces, line breaks, `;`, and the way
/// in which each number is spelt.
pub fn canonical_code(code: &str) -> String {
    crate::formula::bare_tokens(code).collect::<Vec<_>>().join(" ")
}

/// The candidate that `name` is most likely a slip for, as errors in content offer it.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    (name.len() <= crate::limits::NAME_BYTES).then(|| crate::names::nearest(name, candidates)).flatten()
}

/// Whether a layer has scenarios, counting those whose names a later layer uses again.
pub fn has_scenarios(content: &super::Checked, layer: usize) -> bool {
    content.scenarios().iter().chain(&content.replaced_scenarios).any(|scenario| scenario.layer() == layer)
}
