//! The header row of an item sheet.

use super::table::{Cell, Row, Table};
use super::text::quoted;
use crate::import::Problem;

const REQUIRED: [&str; 4] = ["item", "slot", "stat", "min"];
const OPTIONAL: [&str; 4] = ["set", "op", "max", "step"];

pub(super) const EXPECTED: &str = "an item sheet has the headers `item`, `slot`, `stat` and `min`, and may have `set`, `op`, `max` and `step`";

/// Which column holds what.
pub(super) struct Columns {
    pub item: u32,
    pub slot: u32,
    pub stat: u32,
    pub min: u32,
    pub set: Option<u32>,
    pub op: Option<u32>,
    pub max: Option<u32>,
    pub step: Option<u32>,
}

fn under<'a>(row: &'a Row, header: &str) -> impl Iterator<Item = &'a Cell> {
    row.cells.iter().filter(move |cell| cell.text.eq_ignore_ascii_case(header))
}

fn count(row: &Row, headers: [&str; 4]) -> usize {
    headers.iter().filter(|header| under(row, header).next().is_some()).count()
}

pub(super) fn is_header(row: &Row) -> bool {
    count(row, REQUIRED) == REQUIRED.len()
}

/// The first row with every required header, or else the first that was clearly meant as the header.
pub(super) fn find(table: &Table) -> Option<usize> {
    let is_close = |row: &Row| count(row, REQUIRED) + count(row, OPTIONAL) >= 3;
    table.rows.iter().position(is_header).or_else(|| table.rows.iter().position(is_close))
}

impl Columns {
    pub fn read(table: &Table, row: &Row) -> Result<Columns, Problem> {
        let is_known = |cell: &Cell| {
            REQUIRED.iter().chain(&OPTIONAL).any(|header| cell.text.eq_ignore_ascii_case(header))
        };
        let optional = |header: &str| {
            let mut cells = under(row, header);
            match (cells.next(), cells.next()) {
                (Some(cell), None) => Ok(Some(cell.column)),
                (_, Some(second)) => {
                    Err(table.problem(row, second, format!("two columns have the header `{header}`")))
                }
                // Other columns are the designer's own, but a misspelt header must not pass for one.
                (None, None) => {
                    match row.cells.iter().find(|cell| !is_known(cell) && resembles(&cell.text, header)) {
                        Some(cell) => {
                            let message =
                                format!("unknown header {}; did you mean `{header}`?", quoted(&cell.text));
                            Err(table.problem(row, cell, message))
                        }
                        None => Ok(None),
                    }
                }
            }
        };
        let required = |header: &str| {
            optional(header)?.ok_or_else(|| {
                table.problem(row, row.first(), format!("the header `{header}` is missing; {EXPECTED}"))
            })
        };
        Ok(Columns {
            item: required("item")?,
            slot: required("slot")?,
            stat: required("stat")?,
            min: required("min")?,
            set: optional("set")?,
            op: optional("op")?,
            max: optional("max")?,
            step: optional("step")?,
        })
    }
}

/// Whether `typed` is `header` with a slip, written out in full, or among other words.
fn resembles(typed: &str, header: &str) -> bool {
    let in_full: &[&str] = match header {
        "op" => &["operation", "operator", "ops", "po"],
        "min" => &["minimum"],
        "max" => &["maximum"],
        _ => &[],
    };
    let typed = typed.to_lowercase();
    let is_slip = header != "op" && typed.len() < 8 && strsim::osa_distance(&typed, header) <= 1;
    let joined = ["name", "value", "id"].iter().any(|ending| typed.strip_suffix(ending) == Some(header));
    is_slip
        || joined
        || typed.split(|c: char| !c.is_alphabetic()).any(|word| word == header || in_full.contains(&word))
}
