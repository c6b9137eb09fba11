//! Sheets with a definition in each row. What a header and its cells mean is left to the loader.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::number::{Numbers, looks_like_number};
use super::table::{Cell, Row, Table};
use super::text::quoted;
use super::{Problems, name};
use crate::import::{Placed, Problem, RowBlock, SheetCell, SheetRow};

const EXPECTED: &str = "a sheet of rows has the header `name`, and one for each key";

fn is_name_header(cell: &&Cell) -> bool {
    cell.text.eq_ignore_ascii_case("name")
}

/// A title that is just `Name` gives way to a row that has other headers too.
pub(super) fn find_header(table: &Table) -> Option<usize> {
    let has_name = |row: &Row| row.cells.iter().any(|cell| is_name_header(&cell));
    let full = table.rows.iter().position(|row| has_name(row) && row.cells.len() > 1);
    full.or_else(|| table.rows.iter().position(has_name))
}

pub(super) fn read(tables: &[Table], problems: &mut Problems) -> Result<Vec<RowBlock>, Problem> {
    let mut blocks = Vec::new();
    for table in tables {
        let Some(start) = find_header(table) else {
            table
                .lacks(&format!("header row; {EXPECTED}"))
                .into_iter()
                .for_each(|problem| problems.push(problem));
            continue;
        };
        let mut rest = &table.rows[start..];
        while let [header, below @ ..] = rest {
            let is_own =
                |cell: &Cell| header.cell(cell.column).is_some_and(|above| above.text.starts_with('#'));
            let is_header = |row: &Row| row.cells.iter().filter(is_name_header).any(|cell| !is_own(cell));
            let (rows, after) = below.split_at(below.iter().position(is_header).unwrap_or(below.len()));
            let block = block(table, header, rows, problems);
            blocks.extend(problems.note(block));
            rest = after;
        }
    }
    match (problems.is_empty(), blocks.is_empty()) {
        (true, true) => Err(Problem::of_file(format!("no header row was found; {EXPECTED}"))),
        (true, false) if blocks.iter().all(|block| block.rows.is_empty()) => {
            Err(Problem::of_file("the sheet has headers but no rows"))
        }
        _ => Ok(blocks),
    }
}

fn block(table: &Table, header: &Row, rows: &[Row], problems: &mut Problems) -> Result<RowBlock, Problem> {
    let mut names = header.cells.iter().filter(is_name_header);
    let name_column = names.next().unwrap_or(header.first()).column;
    if let Some(second) = names.next() {
        return Err(table.problem(header, second, "two columns have the header `name`"));
    }
    let (mut headers, mut by_column) = (Vec::new(), BTreeMap::new());
    for cell in header.cells.iter().filter(|cell| cell.column != name_column && !cell.text.starts_with('#')) {
        by_column.insert(cell.column, headers.len());
        headers.push(text(table, header, cell)?);
    }
    let is_read = |cell: &&Cell| by_column.contains_key(&cell.column);
    let numbers = Numbers::new(table, rows.iter().flat_map(|row| &row.cells).filter(is_read));
    let is_regular = rows.iter().any(|row| row.fields == header.fields);

    let read_row = |row: &Row, problems: &mut Problems| {
        if let Some(stray) = row.cells.iter().find(|cell| header.cell(cell.column).is_none()) {
            let problem =
                table.problem(row, stray, format!("{} has no header above it", quoted(&stray.text)));
            // In text, a separator inside a cell has pushed the rest of the row to the right.
            if table.separator.is_some() && stray.column > header.first().column {
                return Err(problem);
            } else if stray.column > header.first().column {
                problems.warn(Problem { message: problem.message + ", and is not read", ..problem });
            }
        }
        if row.fields > header.fields && is_regular {
            let message = "this row has more cells than the header; put quotation marks round a cell that holds the separator";
            return Err(table.problem(row, row.first(), message));
        }
        let Some(name) = row.cell(name_column) else {
            let unnamed = || Problem::at(&table.place_in(row, name_column), "this row's `name` is empty");
            return if row.cells.iter().any(|cell| is_read(&cell)) { Err(unnamed()) } else { Ok(None) };
        };
        let name = name::definition(table.text(row, name)?, table.place(row, name))?;
        let cells = row.cells.iter().filter(is_read).filter_map(|cell| {
            let number = looks_like_number(cell).then(|| numbers.read(row, cell));
            let number = number
                .map(|read| read.map(|it| (it.value, it.is_percent)).map_err(|problem| problem.message));
            Some(SheetCell {
                header: by_column[&cell.column],
                text: problems.note(text(table, row, cell))?,
                number,
            })
        });
        Ok(Some(SheetRow { name, cells: cells.collect() }))
    };
    let rows = rows.iter().filter(|row| !row.is_remark()).filter_map(|row| {
        let row = read_row(row, problems);
        problems.note(row).flatten()
    });
    Ok(RowBlock { headers, rows: rows.collect() })
}

fn text(table: &Table, row: &Row, cell: &Cell) -> Result<Placed<String>, Problem> {
    Ok(Placed { value: table.text(row, cell)?.nfc().collect(), place: table.place(row, cell) })
}
