//! What the readers find in a file, and where.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::{Num, Op};

/// The outcome of reading one file. With any problem, `found` holds only the parts that were sound.
#[derive(Debug, Default)]
pub(crate) struct Imported<T> {
    pub found: T,
    pub problems: Vec<Problem>,
    /// What was read, but perhaps not as it was meant.
    pub warnings: Vec<Problem>,
    /// The decoded text that [`Place::bytes`] points into. Empty for a workbook.
    pub text: String,
}

/// An error or a warning about a file. The message does not repeat the place.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub message: String,
    /// `None` if it is about the whole file.
    pub place: Option<Place>,
}

/// Where something stands. It displays as `row 3, column C` in a table, and as `line 3` elsewhere.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// From 1, as a spreadsheet or an editor counts.
    pub row: u32,
    /// A table's column, from 1. `None` in a file that is not a table.
    pub column: Option<u32>,
    /// In [`Imported::text`], on character boundaries. `None` in a workbook.
    pub bytes: Option<Range<usize>>,
    /// The workbook's tab.
    pub tab: Option<Arc<str>>,
}

/// A value and its place.
#[derive(Clone, Debug)]
pub(crate) struct Placed<T> {
    pub value: T,
    pub place: Place,
}

/// A name from a table.
#[derive(Clone, Debug)]
pub(crate) struct ImportedName {
    /// Without padding, and otherwise as it was typed.
    pub typed: String,
    /// With each run of characters that a name cannot hold replaced by `_`. Where this defines an item or a
    /// curve, it is a valid name.
    pub cleaned: String,
    pub place: Place,
}

/// One row of a curve table. No two in a file share a name.
#[derive(Clone, Debug)]
pub(crate) struct ImportedCurve {
    pub name: ImportedName,
    /// At least one, with x strictly rising.
    pub points: Vec<(Num, Num)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TagList {
    /// As typed and in the file's order. Each is valid once cleaned, which keeps its dots. They may repeat, and
    /// their parents are left implied.
    pub tags: Vec<Placed<String>>,
    /// Each old name, with the name at the end of its chain of redirects. That tag may be declared in another
    /// file, or nowhere.
    pub renames: Vec<(Placed<String>, Placed<String>)>,
}

/// All the rows of one item or affix, whose name is unique in its file whatever the letter case.
#[derive(Clone, Debug)]
pub(crate) struct SheetGear {
    pub name: ImportedName,
    /// Every item has one.
    pub slot: Option<ImportedName>,
    pub set: Option<ImportedName>,
    pub requires: Option<Placed<String>>,
    pub pool: Option<ImportedName>,
    pub family: Option<ImportedName>,
    pub weight: Option<Placed<SheetWeight>>,
    pub stats: Vec<SheetStat>,
}

impl SheetGear {
    pub fn named(name: ImportedName) -> SheetGear {
        let (slot, set, requires, pool, family, weight, stats) = Default::default();
        SheetGear { name, slot, set, requires, pool, family, weight, stats }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum SheetWeight {
    Number(Num),
    Formula(String),
}

/// One row of a sheet of items or affixes.
#[derive(Clone, Debug)]
pub(crate) struct SheetStat {
    /// An attribute, a trait or a tag.
    pub stat: ImportedName,
    /// Where the `op` cell is empty or missing, this has the place of `min`.
    pub op: Placed<SheetOp>,
    /// In the units of `op`: 20 for `20%`.
    pub min: Placed<Num>,
    /// Set only on a rolled stat, and then above `min`.
    pub max: Option<Placed<Num>>,
    /// Set only on a rolled stat, and then above 0.
    pub step: Option<Placed<Num>>,
    pub when: Option<Placed<String>>,
    pub group: Option<ImportedName>,
    /// The cell that makes it local.
    pub local: Option<Place>,
}

/// A header and the definitions beneath it.
#[derive(Clone, Debug)]
pub(crate) struct RowBlock {
    /// All but `name` and those that start with `#`.
    pub headers: Vec<Placed<String>>,
    pub rows: Vec<SheetRow>,
}

#[derive(Clone, Debug)]
pub(crate) struct SheetRow {
    pub name: ImportedName,
    pub cells: Vec<SheetCell>,
}

/// A cell that is not empty. What it means is for its header's key to decide.
#[derive(Clone, Debug)]
pub(crate) struct SheetCell {
    /// Among the block's `headers`.
    pub header: usize,
    pub text: Placed<String>,
    /// If it looks like a number: that number and whether it has a `%`, or why it cannot be read.
    pub number: Option<Result<(Num, bool), String>>,
}

/// A word of the `op` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SheetOp {
    Plain(Op),
    Percent,
}

impl Problem {
    pub fn of_file(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    pub fn at(place: &Place, message: impl Into<String>) -> Self {
        Self { message: message.into(), place: Some(place.clone()) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(tab) = &self.tab {
            write!(f, "tab `{tab}`, ")?;
        }
        match self.column {
            Some(column) => write!(f, "row {}, column {}", self.row, column_letters(column)),
            None => write!(f, "line {}", self.row),
        }
    }
}

/// A spreadsheet's heading for a column: 1 is `A`, 27 is `AA`.
fn column_letters(mut column: u32) -> String {
    let mut letters = String::new();
    while column > 0 {
        letters.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
        column = (column - 1) / 26;
    }
    letters
}

/// The offset just past each LF, CRLF or lone CR.
pub(crate) fn line_breaks(text: &[u8]) -> impl Iterator<Item = usize> {
    (1..=text.len())
        .filter(|&end| text[end - 1] == b'\n' || text[end - 1] == b'\r' && text.get(end) != Some(&b'\n'))
}
