//! The header row of an item sheet.

use super::Problems;
use super::table::{Cell, Row, Table};
use super::text::quoted;
use crate::import::Problem;

const REQUIRED: [&str; 4] = ["item", "slot", "stat", "min"];
const OPTIONAL: [&str; 4] = ["set", "op", "max", "step"];
/// Optional too, but common as words, so that a header which only resembles one may be the designer's own.
const QUALIFIERS: [&str; 3] = ["when", "requires", "group"];
/// Keys of an item or a stat that only TOML can give.
const UNREAD: [&str; 3] = ["effects", "priority", "inherit"];

pub(super) const EXPECTED: &str = "an item sheet has the headers `item`, `slot`, `stat` and `min`, and may have `set`, `op`, `max`, `step`, `when`, `group` and `requires`";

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
    pub when: Option<u32>,
    pub group: Option<u32>,
    pub requires: Option<u32>,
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
    pub fn read(table: &Table, row: &Row, problems: &mut Problems) -> Result<Columns, Problem> {
        for header in UNREAD {
            if let Some(cell) = under(row, header).next() {
                let message = format!(
                    "this column is not read: an item that needs `{header}` belongs in TOML, and a column of your own \
                     needs another header"
                );
                problems.warn(table.problem(row, cell, message));
            }
        }
        // Other columns are the designer's own, but a misspelt header must not pass for one.
        let slip_for = |header: &str| {
            let is_known = |cell: &Cell| {
                let mut known = REQUIRED.iter().chain(&OPTIONAL).chain(&QUALIFIERS);
                cell.text.starts_with('#') && QUALIFIERS.contains(&header)
                    || known.any(|header| cell.text.eq_ignore_ascii_case(header))
            };
            let cell = row.cells.iter().find(|cell| !is_known(cell) && resembles(&cell.text, header))?;
            let message = format!("unknown header {}; did you mean `{header}`?", quoted(&cell.text));
            Some(table.problem(row, cell, message))
        };
        for header in QUALIFIERS.into_iter().filter(|header| under(row, header).next().is_none()) {
            if let Some(mut slip) = slip_for(header) {
                slip.message += " If the column is your own, start its header with `#`";
                problems.warn(slip);
            }
        }
        let optional = |header: &str| {
            let mut cells = under(row, header);
            match (cells.next(), cells.next()) {
                (Some(cell), None) => Ok(Some(cell.column)),
                (_, Some(second)) => {
                    Err(table.problem(row, second, format!("two columns have the header `{header}`")))
                }
                (None, None) if QUALIFIERS.contains(&header) => Ok(None),
                (None, None) => slip_for(header).map_or(Ok(None), Err),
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
            when: optional("when")?,
            group: optional("group")?,
            requires: optional("requires")?,
        })
    }
}

/// Whether `typed` is `header` with a slip, written out in full, or among other words.
fn resembles(typed: &str, header: &str) -> bool {
    let in_full: &[&str] = match header {
        "op" => &["operation", "operator", "ops", "po"],
        "min" => &["minimum"],
        "max" => &["maximum"],
        "when" => &["condition", "conditions"],
        "requires" => &["require", "required", "requirement", "requirements"],
        _ => &[],
    };
    let typed = typed.to_lowercase();
    let is_slip = header != "op" && typed.len() < 8 && strsim::osa_distance(&typed, header) <= 1;
    let joined = ["name", "value", "id"].iter().any(|ending| typed.strip_suffix(ending) == Some(header));
    is_slip
        || joined
        || typed.split(|c: char| !c.is_alphabetic()).any(|word| word == header || in_full.contains(&word))
}
