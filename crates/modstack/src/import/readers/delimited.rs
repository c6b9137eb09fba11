//! Tables whose cells are separated by commas, semicolons or tabs.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::table::{Budget, Cell, CellKind, Row, Table};
use super::text::{range_in, unpadded};
use crate::import::{Place, Problem, line_breaks};

/// The comma is last because a line with decimal commas can pass for a comma-separated one.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// Splits `text` by the separator under which `find_header` succeeds nearest the top.
pub(super) fn read(text: &str, find_header: fn(&Table) -> Option<usize>) -> Result<Table, Problem> {
    let used = |separator: &u8| *separator == b',' || text.as_bytes().contains(separator);
    let attempts = SEPARATORS.into_iter().filter(used).map(|separator| {
        let mut table = Table { separator: Some(separator), tab: None, is_chosen: false, rows: Vec::new() };
        let outcome = split(text, separator, &mut table.rows);
        let header = find_header(&table).map(|index| table.rows[index].number);
        let widest = table.rows.iter().map(|row| row.cells.len()).max();
        ((header.is_none(), header, std::cmp::Reverse(widest)), outcome.map(|()| table))
    });
    let best = attempts.min_by_key(|(rank, _)| *rank).map(|(_, table)| table);
    let table = best.unwrap_or_else(|| Err(Problem::of_file("the file has no table")))?;
    let is_markdown =
        |line: &str| line.contains("--") && line.contains('|') && line.chars().all(|c| "|-: ".contains(c));
    if table.rows.is_empty() {
        Err(Problem::of_file("the file is empty"))
    } else if text.lines().any(is_markdown) {
        Err(Problem::of_file("this is a Markdown table; separate the cells with commas, semicolons or tabs"))
    } else {
        Ok(table)
    }
}

fn split(text: &str, separator: u8, rows: &mut Vec<Row>) -> Result<(), Problem> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut unquoted = vec![0; text.len() + 1];
    let mut budget = Budget::default();
    let mut row = Row { number: 1, fields: 0, cells: Vec::new() };
    let (mut start, mut read, mut written, mut end_of_last_row) = (0, 0, 0, 0);
    loop {
        let (outcome, taken, given) = reader.read_field(&text.as_bytes()[read..], &mut unquoted[written..]);
        (read, written) = (read + taken, written + given);
        let ends_row = match outcome {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::End | ReadFieldResult::OutputFull => return Ok(()),
        };
        // The reader passes over blank lines as part of the next row's first cell.
        let raw = text[start..read].trim_start_matches(['\r', '\n']);
        let raw = if raw.is_empty() && row.fields > 0 { &text[start..start] } else { raw };
        let raw = if ends_row { raw.trim_end_matches(['\r', '\n']) } else { &raw[..raw.len() - 1] };
        if row.fields == 0 {
            row.number +=
                line_breaks(&text.as_bytes()[end_of_last_row..range_in(text, raw).start]).count() as u32;
        }
        row.fields += 1;
        let bytes = range_in(text, unpadded(raw));
        if has_open_quote(raw) {
            let bytes = Some(bytes.start..bytes.start + 1);
            let place = Place { row: row.number, column: Some(row.fields), bytes, tab: None };
            return Err(Problem::at(&place, "this quotation mark is never closed"));
        }
        let content = String::from_utf8_lossy(&unquoted[..written]);
        let content = cell_text(raw, &content);
        if !content.is_empty() {
            budget.spend(content)?;
            let bytes = Some(bytes.start as u32..bytes.end as u32);
            row.cells.push(Cell { column: row.fields, text: content.into(), kind: CellKind::Text, bytes });
        }
        if ends_row {
            end_of_last_row = range_in(text, raw).end;
            let next = Row { number: row.number, fields: 0, cells: Vec::new() };
            rows.extend(Some(std::mem::replace(&mut row, next)).filter(|row| !row.cells.is_empty()));
        }
        (start, written) = (read, 0);
    }
}

/// The reader never fails: it would take the rows below a stray quotation mark into one cell.
fn has_open_quote(raw: &str) -> bool {
    let spills = raw.contains(['\r', '\n']) && !raw.trim_end().ends_with('"');
    raw.starts_with('"') && (spills || raw.matches('"').count() % 2 == 1)
}

/// The reader leaves the quotation marks on a cell that has padding before them.
fn cell_text<'a>(raw: &str, content: &'a str) -> &'a str {
    let content = unpadded(content);
    match content.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !raw.starts_with('"') => unpadded(inner),
        _ => content,
    }
}
