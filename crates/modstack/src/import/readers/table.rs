//! A CSV file or a workbook's tab, holding only the cells that are not empty.

use std::ops::Range;
use std::sync::Arc;

use crate::import::{Place, Problem};
use crate::limits;

pub(super) struct Table {
    /// `None` in a workbook.
    pub separator: Option<u8>,
    pub tab: Option<Arc<str>>,
    /// Whether the import names this tab, so that it must not be passed over.
    pub is_chosen: bool,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub number: u32,
    /// How many cells a line of text has, empty ones included. 0 in a workbook.
    pub fields: u32,
    /// At least one, from left to right.
    pub cells: Vec<Cell>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub column: u32,
    /// Without padding.
    pub text: Box<str>,
    pub kind: CellKind,
    pub bytes: Option<Range<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "xlsx"), allow(dead_code))]
pub(super) enum CellKind {
    Text,
    /// A workbook's number, so its text has a decimal point and no other marks.
    Number,
    /// Neither a name nor a number. The text says what it is instead.
    Unusable,
}

impl Table {
    pub fn place(&self, row: &Row, cell: &Cell) -> Place {
        let bytes = cell.bytes.as_ref().map(|bytes| bytes.start as usize..bytes.end as usize);
        Place { row: row.number, column: Some(cell.column), bytes, tab: self.tab.clone() }
    }

    /// The place of a cell that may be empty, in which case its text is that of the whole row.
    pub fn place_in(&self, row: &Row, column: u32) -> Place {
        if let Some(cell) = row.cell(column) {
            return self.place(row, cell);
        }
        let ends = row.first().bytes.as_ref().zip(row.last().bytes.as_ref());
        let bytes = ends.map(|(first, last)| first.start as usize..last.end as usize);
        Place { row: row.number, column: Some(column), bytes, tab: self.tab.clone() }
    }

    pub fn problem(&self, row: &Row, cell: &Cell, message: impl Into<String>) -> Problem {
        Problem::at(&self.place(row, cell), message)
    }

    /// The problem of a chosen tab that lacks its header.
    pub fn lacks(&self, what: &str) -> Option<Problem> {
        let tab = self.tab.as_ref().filter(|_| self.is_chosen)?;
        Some(Problem::of_file(format!("the tab `{tab}` has no {what}")))
    }

    pub fn text<'a>(&self, row: &Row, cell: &'a Cell) -> Result<&'a str, Problem> {
        match cell.kind {
            CellKind::Unusable => Err(self.problem(row, cell, format!("this cell holds {}", cell.text))),
            _ => Ok(&cell.text),
        }
    }
}

impl Row {
    pub fn cell(&self, column: u32) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }

    pub fn first(&self) -> &Cell {
        &self.cells[0]
    }

    pub fn last(&self) -> &Cell {
        &self.cells[self.cells.len() - 1]
    }

    /// Whether it is a lone remark that starts with `#`.
    pub fn is_remark(&self) -> bool {
        self.cells.len() == 1 && self.first().text.starts_with('#')
    }

    /// Whether it says the same as `other`, as a header does that is repeated further down.
    pub fn repeats(&self, other: &Row) -> bool {
        let same = |(a, b): (&Cell, &Cell)| a.column == b.column && a.text.eq_ignore_ascii_case(&b.text);
        self.cells.len() == other.cells.len() && self.cells.iter().zip(&other.cells).all(same)
    }
}

/// What a file's cells have used of the limits. A workbook can name one long text from many cells.
#[derive(Default)]
pub(super) struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    pub fn spend(&mut self, text: &str) -> Result<(), Problem> {
        self.cells += 1;
        self.bytes += text.len();
        if self.cells > limits::TABLE_CELLS {
            Err(Problem::of_file(format!("the file has more than {} cells", limits::TABLE_CELLS)))
        } else if self.bytes > limits::FILE_BYTES {
            Err(Problem::of_file(format!("the cells hold more than {} MiB", limits::FILE_BYTES >> 20)))
        } else {
            Ok(())
        }
    }
}
