//! Files that other tools write: Unreal curve tables and tag lists, sheets of items or affixes, and sheets of rows.
//!
//! Each reader is a pure function of a file's name and bytes. It settles the format, the headers and the
//! numbers, and leaves it to the loader to look names up in the content.

mod cleaning;
#[cfg_attr(not(feature = "import"), allow(dead_code))]
mod found;
#[cfg(feature = "import")]
mod readers;

pub(crate) use cleaning::cleaned;
pub(crate) use found::*;
#[cfg(feature = "import")]
pub(crate) use readers::{affixes, curves, items, rows, tags};
#[cfg(not(feature = "import"))]
pub(crate) use unavailable::{affixes, curves, items, rows, tags};

#[cfg(not(feature = "import"))]
mod unavailable {
    use super::*;

    pub fn curves(_file: &str, _bytes: &[u8], _tabs: &[&str]) -> Imported<Vec<ImportedCurve>> {
        refusal()
    }

    pub fn tags(_file: &str, _bytes: &[u8]) -> Imported<TagList> {
        refusal()
    }

    pub fn items(_file: &str, _bytes: &[u8], _tabs: &[&str]) -> Imported<Vec<SheetGear>> {
        refusal()
    }

    pub use items as affixes;

    pub fn rows(_file: &str, _bytes: &[u8], _tabs: &[&str]) -> Imported<Vec<RowBlock>> {
        refusal()
    }

    fn refusal<T: Default>() -> Imported<T> {
        let problem = Problem::of_file("reading this file needs modstack's `import` feature");
        Imported { problems: vec![problem], ..Imported::default() }
    }
}
