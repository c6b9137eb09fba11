//! The header row of a sheet of items or affixes.

use super::Problems;
use super::table::{Cell, Row, Table};
use super::text::quoted;
use crate::import::Problem;

/// The headers of one sort of sheet.
pub(super) struct Layout {
    /// What its rows define, which is also the header above their names.
    pub noun: &'static str,
    pub plural: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
    /// Optional too, but common as words, so that a header which only resembles one may be the designer's own.
    qualifiers: &'static [&'static str],
    /// Keys that only TOML can give.
    unread: &'static [&'static str],
    pub expected: &'static str,
}

pub(super) const ITEMS: Layout = Layout {
    noun: "item",
    plural: "items",
    required: &["item", "slot", "stat", "min"],
    optional: &["set", "op", "max", "step"],
    qualifiers: &["when", "requires", "group"],
    unread: &["effects", "priority", "inherit", "local", "affixes", "sockets"],
    expected: "an item sheet has the headers `item`, `slot`, `stat` and `min`, and may have `set`, `op`, `max`, `step`, `when`, `group` and `requires`",
};

pub(super) const AFFIXES: Layout = Layout {
    noun: "affix",
    plural: "affixes",
    required: &["affix", "stat", "min"],
    optional: &["pool", "family", "weight", "op", "max", "step"],
    qualifiers: &["when", "group", "local"],
    unread: &["effects", "priority", "inherit"],
    expected: "an affix sheet has the headers `affix`, `stat` and `min`, and may have `pool`, `family`, `weight`, `op`, `max`, `step`, `local`, `when` and `group`",
};

/// Which column holds what.
pub(super) struct Columns {
    pub name: u32,
    pub stat: u32,
    pub min: u32,
    pub slot: Option<u32>,
    pub set: Option<u32>,
    pub requires: Option<u32>,
    pub pool: Option<u32>,
    pub family: Option<u32>,
    pub weight: Option<u32>,
    pub op: Option<u32>,
    pub max: Option<u32>,
    pub step: Option<u32>,
    pub when: Option<u32>,
    pub group: Option<u32>,
    pub local: Option<u32>,
}

fn under<'a>(row: &'a Row, header: &str) -> impl Iterator<Item = &'a Cell> {
    row.cells.iter().filter(move |cell| cell.text.eq_ignore_ascii_case(header))
}

fn count(row: &Row, headers: &[&str]) -> usize {
    headers.iter().filter(|header| under(row, header).next().is_some()).count()
}

impl Layout {
    pub fn is_header(&self, row: &Row) -> bool {
        count(row, self.required) == self.required.len()
    }

    /// The first row with every required header, or else the first that was clearly meant as the header.
    pub fn find(&self, table: &Table) -> Option<usize> {
        // A workbook may keep both sorts of sheet, which share most headers.
        let is_of_either = |row: &Row| ITEMS.is_header(row) || AFFIXES.is_header(row);
        let is_close =
            |row: &Row| count(row, self.required) + count(row, self.optional) >= 3 && !is_of_either(row);
        let exact = table.rows.iter().position(|row| self.is_header(row));
        exact.or_else(|| table.rows.iter().position(is_close))
    }

    fn headers(&self) -> impl Iterator<Item = &'static str> {
        self.required.iter().chain(self.optional).chain(self.qualifiers).copied()
    }

    pub fn columns(&self, table: &Table, row: &Row, problems: &mut Problems) -> Result<Columns, Problem> {
        let Layout { noun, qualifiers, expected, .. } = *self;
        for header in self.unread {
            if let Some(cell) = under(row, header).next() {
                let message = format!(
                    "this column is not read: an {noun} that needs `{header}` belongs in TOML, and a column of your \
                     own needs another header"
                );
                problems.warn(table.problem(row, cell, message));
            }
        }
        // Other columns are the designer's own, but a misspelt header must not pass for one.
        let slip_for = |header: &str| {
            let is_known = |cell: &Cell| {
                cell.text.starts_with('#') && qualifiers.contains(&header)
                    || self.headers().any(|header| cell.text.eq_ignore_ascii_case(header))
            };
            let cell = row.cells.iter().find(|cell| !is_known(cell) && resembles(&cell.text, header))?;
            let message = format!("unknown header {}; did you mean `{header}`?", quoted(&cell.text));
            Some(table.problem(row, cell, message))
        };
        for header in qualifiers.iter().filter(|header| under(row, header).next().is_none()) {
            if let Some(mut slip) = slip_for(header) {
                slip.message += " If the column is your own, start its header with `#`";
                problems.warn(slip);
            }
        }
        let optional = |header: &str| {
            let mut cells = under(row, header);
            match (cells.next(), cells.next()) {
                _ if self.headers().all(|known| known != header) => Ok(None),
                (Some(cell), None) => Ok(Some(cell.column)),
                (_, Some(second)) => {
                    Err(table.problem(row, second, format!("two columns have the header `{header}`")))
                }
                (None, None) if qualifiers.contains(&header) => Ok(None),
                (None, None) => slip_for(header).map_or(Ok(None), Err),
            }
        };
        let required = |header: &str| {
            optional(header)?.ok_or_else(|| {
                table.problem(row, row.first(), format!("the header `{header}` is missing; {expected}"))
            })
        };
        Ok(Columns {
            name: required(noun)?,
            slot: self.required.contains(&"slot").then(|| required("slot")).transpose()?,
            stat: required("stat")?,
            min: required("min")?,
            set: optional("set")?,
            pool: optional("pool")?,
            family: optional("family")?,
            weight: optional("weight")?,
            op: optional("op")?,
            max: optional("max")?,
            step: optional("step")?,
            when: optional("when")?,
            group: optional("group")?,
            local: optional("local")?,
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
