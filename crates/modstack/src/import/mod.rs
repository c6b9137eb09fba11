//! Files that other tools write: Unreal curve tables and tag lists, and item sheets.
//!
//! Each reader is a pure function of a file's name and bytes. It settles the format, the headers and the
//! numbers, and leaves it to the loader to look names up in the content.

mod found;

pub(crate) use found::*;

/// Reads a curve table, as CSV or JSON.
pub(crate) fn curves(_file: &str, _bytes: &[u8]) -> Imported<Vec<ImportedCurve>> {
    Imported::needs_feature("import")
}

/// Reads a tag list.
pub(crate) fn tags(_file: &str, _bytes: &[u8]) -> Imported<TagList> {
    Imported::needs_feature("import")
}

/// Reads an item sheet, as CSV or xlsx.
pub(crate) fn items(_file: &str, _bytes: &[u8]) -> Imported<Vec<SheetItem>> {
    Imported::needs_feature("import")
}
