//! Names as people type them in tables.

use unicode_normalization::UnicodeNormalization;

use super::text::quoted;
use crate::import::{ImportedName, Place, Problem, cleaned};
use crate::limits;
use crate::names::is_well_formed;

pub(super) fn is_valid(name: &str) -> bool {
    name.len() <= limits::NAME_BYTES && is_well_formed(name)
}

/// A name that refers to something in the content.
pub(super) fn reference(typed: &str, place: Place) -> Result<ImportedName, Problem> {
    if typed.len() > limits::NAME_BYTES {
        return Err(Problem::at(
            &place,
            format!("{} is longer than {} bytes", quoted(typed), limits::NAME_BYTES),
        ));
    }
    // Some systems store `é` as `e` and an accent, which would be another name.
    let typed: String = typed.nfc().collect();
    Ok(ImportedName { cleaned: cleaned(&typed), typed, place })
}

/// The name of a new item or curve.
pub(super) fn definition(typed: &str, place: Place) -> Result<ImportedName, Problem> {
    let name = reference(typed, place)?;
    if is_valid(&name.cleaned) {
        Ok(name)
    } else {
        Err(Problem::at(
            &name.place,
            format!("{} cannot be a name: a name starts with a letter", quoted(typed)),
        ))
    }
}
