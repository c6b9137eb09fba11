//! From bytes to text or tables, and on to the reader for each sort of file.

mod curve_json;
mod curve_table;
mod delimited;
mod item_headers;
mod item_sheet;
mod name;
mod number;
mod row_sheet;
mod table;
mod tag_list;
mod text;
#[cfg(feature = "xlsx")]
mod workbook;

use super::{Imported, ImportedCurve, Problem, RowBlock, SheetGear, TagList};
use crate::limits;
use item_headers::{AFFIXES, ITEMS};
use table::Table;

/// Past this many, a file is the wrong sort of file and more messages would not help.
const MOST_PROBLEMS: usize = 100;

/// Reads a curve table, as CSV, JSON or xlsx. With no `tabs`, all of a workbook's are searched.
pub(crate) fn curves(file: &str, bytes: &[u8], tabs: &[&str]) -> Imported<Vec<ImportedCurve>> {
    read(file, bytes, |source, problems| {
        let curves = match source {
            Source::Text(text) if has_extension(file, "json") && tabs.is_empty() => {
                curve_json::read(text, problems)?
            }
            _ => curve_table::read(&source.tables(tabs, curve_table::first_row_of_numbers)?, problems)?,
        };
        curve_table::distinct(curves, problems)
    })
}

/// Reads a tag list.
pub(crate) fn tags(file: &str, bytes: &[u8]) -> Imported<TagList> {
    read(file, bytes, |source, problems| match source {
        Source::Text(text) => tag_list::read(text, problems),
        Source::Workbook(_) => Err(Problem::of_file("a tag list is an Unreal `.ini` file, not a workbook")),
    })
}

/// Reads an item sheet, as CSV or xlsx. With no `tabs`, all of a workbook's are searched.
pub(crate) fn items(file: &str, bytes: &[u8], tabs: &[&str]) -> Imported<Vec<SheetGear>> {
    read(file, bytes, |source, problems| {
        item_sheet::read(&ITEMS, &source.tables(tabs, |table| ITEMS.find(table))?, problems)
    })
}

/// Reads an affix sheet in the same way.
pub(crate) fn affixes(file: &str, bytes: &[u8], tabs: &[&str]) -> Imported<Vec<SheetGear>> {
    read(file, bytes, |source, problems| {
        item_sheet::read(&AFFIXES, &source.tables(tabs, |table| AFFIXES.find(table))?, problems)
    })
}

/// Reads a sheet with a definition in each row, as CSV or xlsx. With no `tabs`, all of a workbook's are searched.
pub(crate) fn rows(file: &str, bytes: &[u8], tabs: &[&str]) -> Imported<Vec<RowBlock>> {
    read(file, bytes, |source, problems| {
        row_sheet::read(&source.tables(tabs, row_sheet::find_header)?, problems)
    })
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Text(&'a str),
    Workbook(&'a [u8]),
}

impl Source<'_> {
    /// `find_header` tells which separator is the right one, by the row at which it makes the table start.
    fn tables(self, tabs: &[&str], find_header: fn(&Table) -> Option<usize>) -> Result<Vec<Table>, Problem> {
        match self {
            Source::Text(_) if !tabs.is_empty() => {
                Err(Problem::of_file("`tab` chooses among a workbook's tabs, and this file is text"))
            }
            Source::Text(text) => Ok(vec![delimited::read(text, find_header)?]),
            #[cfg(feature = "xlsx")]
            Source::Workbook(bytes) => workbook::read(bytes, tabs),
            #[cfg(not(feature = "xlsx"))]
            Source::Workbook(_bytes) => {
                Err(Problem::of_file("reading a workbook needs modstack's `xlsx` feature"))
            }
        }
    }
}

/// A problem that `reader` returns ends the reading; those that it pushes do not.
fn read<T: Default>(
    file: &str,
    bytes: &[u8],
    reader: impl FnOnce(Source, &mut Problems) -> Result<T, Problem>,
) -> Imported<T> {
    let (mut problems, mut text) = (Problems::default(), String::new());
    let outcome = if bytes.len() > limits::FILE_BYTES {
        Err(Problem::of_file(format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20)))
    } else if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        Err(Problem::of_file("this is an `.xls` workbook, or one with a password; save it as plain `.xlsx`"))
    } else if bytes.starts_with(b"PK\x03\x04") || has_extension(file, "xlsx") {
        reader(Source::Workbook(bytes), &mut problems)
    } else {
        text::decode(bytes).and_then(|decoded| {
            text = decoded;
            reader(Source::Text(&text), &mut problems)
        })
    };
    let found = outcome.unwrap_or_else(|problem| {
        problems.push(problem);
        T::default()
    });
    if problems.left_out > 0 {
        problems.listed.push(Problem::of_file(format!("{} more errors in this file", problems.left_out)));
    }
    if problems.warnings_left_out > 0 {
        let more = format!("{} more warnings in this file", problems.warnings_left_out);
        problems.warnings.push(Problem::of_file(more));
    }
    Imported { found, problems: problems.listed, warnings: problems.warnings, text }
}

#[derive(Default)]
struct Problems {
    listed: Vec<Problem>,
    left_out: usize,
    warnings: Vec<Problem>,
    warnings_left_out: usize,
}

impl Problems {
    fn push(&mut self, problem: Problem) {
        if self.listed.len() < MOST_PROBLEMS {
            self.listed.push(problem);
        } else {
            self.left_out += 1;
        }
    }

    fn warn(&mut self, warning: Problem) {
        if self.warnings.len() < MOST_PROBLEMS {
            self.warnings.push(warning);
        } else {
            self.warnings_left_out += 1;
        }
    }

    /// The value, or `None` once its problem has been noted.
    fn note<T>(&mut self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.push(problem)).ok()
    }

    fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }
}

fn has_extension(file: &str, extension: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension))
}
