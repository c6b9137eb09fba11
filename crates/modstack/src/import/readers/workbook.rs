//! The tabs of an xlsx workbook.
//!
//! Cells are streamed, so memory follows the cells that exist and not the range that a tab claims.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::number::is_bare_number;
use super::table::{Budget, Cell, CellKind, Row, Table};
use super::text::{quoted, unpadded};
use crate::import::Problem;
use crate::limits;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// By row and column, both from 0.
type Cells = BTreeMap<u32, BTreeMap<u32, (Box<str>, CellKind)>>;

/// Reads the `chosen` tabs, or all if there are none.
pub(super) fn read(bytes: &[u8], chosen: &[&str]) -> Result<Vec<Table>, Problem> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|tab| tab.name.clone()).collect();
    if names.len() > limits::WORKBOOK_TABS {
        return Err(Problem::of_file(format!("the workbook has more than {} tabs", limits::WORKBOOK_TABS)));
    }
    let chosen: BTreeSet<_> = chosen.iter().map(|tab| find_tab(&names, tab)).collect::<Result<_, _>>()?;
    let mut budget = Budget::default();
    let wanted = names.iter().filter(|name| chosen.is_empty() || chosen.contains(name));
    let read = |name: &String| {
        let rows = read_tab(&mut workbook, name, &mut budget)?;
        Ok(Table { separator: None, tab: Some(name.as_str().into()), is_chosen: !chosen.is_empty(), rows })
    };
    wanted.map(read).collect()
}

/// Spreadsheets ignore the letter case of a tab's name, and hide its padding.
fn find_tab<'n>(names: &'n [String], wanted: &str) -> Result<&'n String, Problem> {
    let plain = |name: &str| unpadded(name).to_lowercase();
    let loosely = || names.iter().find(|name| plain(name) == plain(wanted));
    names.iter().find(|name| *name == wanted).or_else(loosely).ok_or_else(|| {
        let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
        Problem::of_file(format!("there is no tab {}; the tabs are {}", quoted(wanted), names.join(", ")))
    })
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    Problem::of_file(format!("this is not a readable xlsx workbook: {error}"))
}

/// Unpacks every part into nothing first, since the sizes that an archive states need not be true.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = limits::FILE_BYTES as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(|| {
            Problem::of_file(format!("the workbook unpacks to more than {} MiB", limits::FILE_BYTES >> 20))
        })?;
    }
    Ok(())
}

fn read_tab(workbook: &mut Workbook, name: &str, budget: &mut Budget) -> Result<Vec<Row>, Problem> {
    let mut cells = Cells::new();
    read_values(workbook, name, &mut cells, budget)?;
    mark_uncalculated(workbook, name, &mut cells, budget)?;
    fill_merged(workbook, name, &mut cells, budget)?;
    let rows = cells.into_iter().map(|(row, cells)| {
        let cells = cells.into_iter().map(|(column, (text, kind))| Cell {
            column: column + 1,
            text,
            kind,
            bytes: None,
        });
        Row { number: row + 1, fields: 0, cells: cells.collect() }
    });
    Ok(rows.collect())
}

fn read_values(
    workbook: &mut Workbook,
    name: &str,
    cells: &mut Cells,
    budget: &mut Budget,
) -> Result<(), Problem> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let percentages: Vec<bool> =
        formats.map(|format| format.is_some_and(|format| shows_percentage(&format.format_code))).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        if style > 0 && style >= percentages.len() {
            return Err(damaged(
                "a cell's format is missing, so percentages cannot be told from other numbers",
            ));
        }
        let Some((text, kind)) = content(cell.get_value(), percentages.get(style) == Some(&true)) else {
            continue;
        };
        budget.spend(&text)?;
        let ((row, column), text) = (cell.get_position(), unpadded(&text));
        if !text.is_empty() {
            cells.entry(row).or_default().insert(column, (text.into(), kind));
        }
    }
    Ok(())
}

fn content(value: &DataRef, is_percentage: bool) -> Option<(String, CellKind)> {
    let number = |value: f64| {
        (if is_percentage { format!("{}%", value * 100.0) } else { value.to_string() }, CellKind::Number)
    };
    let text = |text: &str| {
        // Stored as text, `0.2` in such a cell may be what is left of 20%, or may mean 0.2%.
        if is_percentage && is_bare_number(text) {
            (
                format!("the text {} in a percentage's format; type it again with `%`", quoted(text)),
                CellKind::Unusable,
            )
        } else {
            (text.to_owned(), CellKind::Text)
        }
    };
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(value) => number(*value as f64),
        DataRef::Float(value) => number(*value),
        DataRef::String(value) => text(value),
        DataRef::SharedString(value) => text(value),
        DataRef::Bool(value) => text(&value.to_string()),
        DataRef::Error(error) => (format!("the error {error}"), CellKind::Unusable),
        _ => ("a date or a time; format it as a number and type it again".into(), CellKind::Unusable),
    })
}

/// Whether a number format multiplies by 100. A quoted or escaped `%` is only decoration.
fn shows_percentage(format: &str) -> bool {
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match character {
            '%' => return true,
            '"' => _ = characters.find(|&c| c == '"'),
            '[' => _ = characters.find(|&c| c == ']'),
            '\\' | '_' | '*' => _ = characters.next(),
            _ => {}
        }
    }
    false
}

/// A script that writes a workbook stores formulas without results, which would pass for empty cells.
fn mark_uncalculated(
    workbook: &mut Workbook,
    name: &str,
    cells: &mut Cells,
    budget: &mut Budget,
) -> Result<(), Problem> {
    const TEXT: &str = "a formula with no saved result; open the workbook in a spreadsheet and save it";
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            budget.spend(TEXT)?;
            cells.entry(cell.pos.0).or_default().insert(cell.pos.1, (TEXT.into(), CellKind::Unusable));
        }
    }
    Ok(())
}

/// A cell merged over several rows is stored in the first, but it is meant for each.
fn fill_merged(
    workbook: &mut Workbook,
    name: &str,
    cells: &mut Cells,
    budget: &mut Budget,
) -> Result<(), Problem> {
    for merged in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let (top, column) = merged.start;
        let Some(content) = cells.get(&top).and_then(|row| row.get(&column)) else { continue };
        budget.spend(&content.0)?;
        let content = content.clone();
        for (_, row) in cells.range_mut(top..=merged.end.0.max(top)).skip(1) {
            budget.spend(&content.0)?;
            row.insert(column, content.clone());
        }
    }
    Ok(())
}
