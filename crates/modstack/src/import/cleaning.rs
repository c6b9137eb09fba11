//! The name that content knows a freely typed one by.

use crate::names::continues_name;

/// Replaces each run of characters that a name cannot hold by `_`. A dot stays only where it has a segment on each side.
pub(crate) fn cleaned(typed: &str) -> String {
    let mut name = String::with_capacity(typed.len());
    let mut in_run = false;
    for (at, character) in typed.char_indices() {
        let separates = character == '.' && at > 0 && at + 1 < typed.len() && !name.ends_with('.');
        // A mark that follows a symbol, as in an emoji, goes with it.
        let is_stray_mark = in_run && !character.is_alphanumeric() && character != '_';
        let stays = continues_name(character) && !is_stray_mark || separates;
        if stays {
            name.push(character);
        } else if !in_run {
            name.push('_');
        }
        in_run = !stays;
    }
    name
}
