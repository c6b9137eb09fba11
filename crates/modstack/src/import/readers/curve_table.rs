//! Unreal curve tables: a row of keys, then a named row of values for each curve.

use std::collections::{BTreeMap, BTreeSet};

use super::number::{Numbers, looks_like_number};
use super::table::{Cell, CellKind, Row, Table};
use super::text::quoted;
use super::{Problems, name};
use crate::Num;
use crate::import::{ImportedCurve, ImportedName, Problem};

/// What Unreal writes above the names.
const CORNER: &str = "---";

/// Why a curve with fewer values than the longest cannot be trusted.
pub(super) const PACKED: &str = "Unreal exports only the keys of its longest curve and packs every other curve's \
                                 values to the left, so these may belong to other keys";

pub(super) fn read(tables: &[Table], problems: &mut Problems) -> Result<Vec<ImportedCurve>, Problem> {
    let mut found = Vec::new();
    for table in tables {
        match find_header(table) {
            Some(header) => found.push((table, header)),
            None => {
                table.lacks("row of keys, such as `---,1,2,3`").into_iter().for_each(|it| problems.push(it))
            }
        }
    }
    if found.is_empty() && problems.is_empty() {
        let headers = tables.iter().filter_map(|table| table.rows.first()).flat_map(|row| &row.cells);
        let advice = advice(headers.map(|cell| &*cell.text));
        return Err(Problem::of_file(format!("no row of keys was found; {advice}")));
    }
    let has_corner = |&(table, header): &(&Table, usize)| &*table.rows[header].first().text == CORNER;
    let (any_has_corner, mut curves) = (found.iter().any(has_corner), Vec::new());
    for entry @ &(table, header) in &found {
        let before = problems.listed.len();
        read_rows(table, header, &mut curves, problems);
        if found.len() == 1 || table.is_chosen || has_corner(entry) {
            continue;
        }
        let advice = "if this tab holds no curves, name those that do with `tab` in the import";
        if let Some(first) = problems.listed.get_mut(before) {
            first.message += &format!("; {advice}");
        } else if any_has_corner {
            let row = &table.rows[header];
            let message =
                format!("this row is read as keys, though it lacks the `{CORNER}` of other tabs; {advice}");
            problems.warn(table.problem(row, row.first(), message));
        }
    }
    Ok(curves)
}

/// What to tell someone whose table has these words in place of keys.
pub(super) fn advice<'a>(mut headers: impl Iterator<Item = &'a str>) -> &'static str {
    if headers.any(|header| header.eq_ignore_ascii_case("BaseValue")) {
        "this is an Unreal attribute table, not a curve table, so write its bases and bounds under `[attributes]`"
    } else {
        "a curve table has numbers for keys, as in `---,1,2,3`"
    }
}

/// The first row that is mostly numbers after its first cell.
pub(super) fn first_row_of_numbers(table: &Table) -> Option<usize> {
    table.rows.iter().position(|row| {
        let after_name = &row.cells[usize::from(!lacks_name(row))..];
        after_name.iter().filter(|cell| looks_like_number(cell)).count() * 2 > after_name.len()
    })
}

/// Whether the row starts with its numbers, as the keys do when the corner is left empty.
fn lacks_name(row: &Row) -> bool {
    row.first().column > 1 && looks_like_number(row.first())
}

fn find_header(table: &Table) -> Option<usize> {
    let has_corner =
        |row: &Row| &*row.first().text == CORNER && row.cells.get(1).is_some_and(looks_like_number);
    let numbers = first_row_of_numbers(table)?;
    // A row above that is just as wide is no title. It holds mistyped keys, and must not be passed over.
    let above = numbers.checked_sub(1).filter(|&above| {
        let (above, below) = (&table.rows[above], &table.rows[numbers]);
        above.last().column >= below.last().column
            && above.cells.len() + 1 >= below.cells.len()
            && above.cells.len() > 1
    });
    Some(table.rows.iter().position(has_corner).or(above).unwrap_or(numbers))
}

fn read_rows(table: &Table, header: usize, curves: &mut Vec<ImportedCurve>, problems: &mut Problems) {
    let (rows, header) = (&table.rows[header..], &table.rows[header]);
    let names = header.first().column - u32::from(lacks_name(header));
    let corner = header.first();
    if corner.text.contains('.') && name::is_valid(&corner.text) {
        let message =
            format!("{} looks like a curve, but no row of keys stands above it", quoted(&corner.text));
        return problems.push(table.problem(header, corner, message));
    }
    if let Some(first) = right_of(header, names).next()
        && first.kind == CellKind::Text
        && !right_of(header, names).any(looks_like_number)
    {
        let advice = advice(header.cells.iter().map(|cell| &*cell.text));
        let message = format!("{} is not a number; {advice}", quoted(&first.text));
        return problems.push(table.problem(header, first, message));
    }
    let numbers = Numbers::new(table, rows.iter().flat_map(|row| right_of(row, names)));
    let number = |row: &Row, cell: &Cell| {
        let number = numbers.read(row, cell)?;
        if number.is_percent {
            let (whole, part) = (number.value, number.value / Num::from_int(100));
            let message =
                format!("{} could mean two numbers; write `{part}` or `{whole}`", quoted(&cell.text));
            return Err(table.problem(row, cell, message));
        }
        Ok(number.value)
    };

    let (mut keys, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for cell in right_of(header, names) {
        let key = problems.note(number(header, cell));
        if key.is_some_and(|key| !seen.insert(key)) {
            problems.push(table.problem(
                header,
                cell,
                format!("the key {} appears twice", quoted(&cell.text)),
            ));
            keys.insert(cell.column, None);
        } else {
            keys.insert(cell.column, key);
        }
    }

    for row in rows.iter().filter(|row| !row.repeats(header) && !row.is_remark()) {
        let Some(name) = problems.note(curve_name(table, row, names)) else { continue };
        if row.last().column == names {
            problems
                .push(Problem::at(&name.place, format!("the curve {} has no values", quoted(&name.typed))));
        } else if table.separator.is_some() && row.fields < header.last().column {
            let message = format!(
                "the row {} has fewer fields than the header. {PACKED}; put each under its key, with an empty \
                 cell for each key that it lacks",
                quoted(&name.typed)
            );
            problems.warn(Problem::at(&name.place, message));
        }
        let points = right_of(row, names).filter_map(|cell| {
            let key = keys
                .get(&cell.column)
                .ok_or_else(|| table.problem(row, cell, "this value has no key above it"));
            let key = *problems.note(key)?;
            key.zip(problems.note(number(row, cell)))
        });
        curves.push(curve(name, points.collect()));
    }
}

fn right_of(row: &Row, column: u32) -> impl Iterator<Item = &Cell> {
    row.cells.iter().filter(move |cell| cell.column > column)
}

fn curve_name(table: &Table, row: &Row, column: u32) -> Result<ImportedName, Problem> {
    let place = table.place_in(row, column);
    let cell = row.cell(column).ok_or_else(|| Problem::at(&place, "this row has no curve name"))?;
    name::definition(table.text(row, cell)?, place)
}

/// A curve through `points`, whose keys differ. One whose values were all faulty is given a point, so that
/// the formulas that use it do not each report an unknown curve.
pub(super) fn curve(name: ImportedName, mut points: Vec<(Num, Num)>) -> ImportedCurve {
    points.sort_unstable();
    if points.is_empty() {
        points.push((Num::ZERO, Num::ZERO));
    }
    ImportedCurve { name, points }
}

/// Reports and drops each curve whose name is taken.
pub(super) fn distinct(
    mut curves: Vec<ImportedCurve>,
    problems: &mut Problems,
) -> Result<Vec<ImportedCurve>, Problem> {
    if curves.is_empty() && problems.is_empty() {
        return Err(Problem::of_file("the table has no curves"));
    }
    let mut places = BTreeMap::new();
    curves.retain(|ImportedCurve { name, .. }| match places.get(&name.cleaned) {
        Some(first) => {
            problems.push(Problem::at(
                &name.place,
                format!("the curve `{}` is already defined at {first}", name.cleaned),
            ));
            false
        }
        None => places.insert(name.cleaned.clone(), name.place.clone()).is_none(),
    });
    Ok(curves)
}
