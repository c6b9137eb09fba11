//! Numbers as spreadsheets write them.

use super::table::{Cell, CellKind, Row, Table};
use super::text::{quoted, unpadded};
use crate::Num;
use crate::import::Problem;

/// Marks that only ever separate thousands.
const GROUPING: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];

#[derive(Clone, Copy)]
pub(super) struct Number {
    /// 20 for `20%`.
    pub value: Num,
    pub is_percent: bool,
}

/// Reads the numbers of one table, whose plain cases settle what `1,250` and `1.250` mean.
pub(super) struct Numbers<'a> {
    table: &'a Table,
    /// The decimal mark that a number like `1,250` may be read with.
    trusted: Option<char>,
}

/// A number taken apart.
struct Spelling {
    /// With a decimal point and no other marks.
    plain: String,
    decimal_mark: Option<char>,
    /// Whether that mark could as well separate thousands.
    is_doubtful: bool,
    is_percent: bool,
}

impl<'a> Numbers<'a> {
    /// `cells` are all those that should hold numbers.
    pub fn new(table: &'a Table, cells: impl Iterator<Item = &'a Cell>) -> Self {
        let (mut points, mut commas) = (false, false);
        let typed = cells.filter(|cell| cell.kind == CellKind::Text);
        for spelling in typed.filter_map(|cell| spell(&cell.text)).filter(|spelling| !spelling.is_doubtful) {
            points |= spelling.decimal_mark == Some('.');
            commas |= spelling.decimal_mark == Some(',');
        }
        let trusted = match (table.separator, points, commas) {
            (Some(b','), _, _) | (_, true, false) => Some('.'),
            (_, true, true) => None,
            // Spreadsheets choose semicolons where the comma is the decimal mark.
            (_, false, true) | (Some(b';'), false, false) => Some(','),
            (_, false, false) => Some('.'),
        };
        Self { table, trusted }
    }

    pub fn read(&self, row: &Row, cell: &Cell) -> Result<Number, Problem> {
        let text = self.table.text(row, cell)?;
        let fail = |reason: &str| self.table.problem(row, cell, format!("{} {reason}", quoted(text)));
        let spelling = spell(text).ok_or_else(|| fail("is not a number"))?;
        let Spelling { plain, decimal_mark, is_doubtful, is_percent } = spelling;
        if is_doubtful && cell.kind == CellKind::Text && decimal_mark != self.trusted {
            let (whole, mark) = (plain.replace('.', ""), self.trusted.unwrap_or('.'));
            let fraction = plain.replace('.', &mark.to_string());
            return Err(fail(&format!("could mean two numbers; write `{whole}` or `{fraction}0`")));
        }
        if decimal_mark == Some(',') && self.table.separator == Some(b',') {
            return Err(fail(&format!(
                "has a decimal comma in a comma-separated file; write {}",
                quoted(&plain)
            )));
        }
        let value = plain.parse().map_err(|_| fail("is out of range"))?;
        Ok(Number { value, is_percent })
    }
}

pub(super) fn looks_like_number(cell: &Cell) -> bool {
    spell(&cell.text).is_some()
}

#[cfg(feature = "xlsx")]
pub(super) fn is_bare_number(text: &str) -> bool {
    spell(text).is_some_and(|spelling| !spelling.is_percent)
}

/// A number as programs write it: a decimal point, perhaps an exponent, and no other marks.
pub(super) fn plain(text: &str) -> Result<Num, String> {
    let is_plain = unpadded(text).chars().all(|c| c.is_ascii_digit() || "+-.eE".contains(c));
    let spelling = spell(text).filter(|_| is_plain && text.matches('.').count() < 2);
    let spelling = spelling.ok_or_else(|| format!("{} is not a number", quoted(text)))?;
    spelling.plain.parse().map_err(|_| format!("{} is out of range", quoted(text)))
}

fn spell(text: &str) -> Option<Spelling> {
    let text = unpadded(text);
    let (text, is_percent) = text.strip_suffix('%').map_or((text, false), |rest| (unpadded(rest), true));
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    if !exponent.is_empty() && !all_digits(exponent[1..].strip_prefix(['+', '-']).unwrap_or(&exponent[1..])) {
        return None;
    }
    // The last point or comma is the decimal mark, unless there are several of it.
    let decimal_mark =
        digits.chars().rfind(|c| matches!(c, '.' | ',')).filter(|&mark| digits.matches(mark).count() == 1);
    let (whole, fraction) = decimal_mark.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, ""));
    let is_doubtful = exponent.is_empty() && fraction.len() == 3 && can_lead_thousands(whole);
    let whole = if whole.is_empty() && !fraction.is_empty() { "0".into() } else { ungrouped(whole)? };
    let plain = match fraction {
        "" => format!("{sign}{whole}{exponent}"),
        _ if all_digits(fraction) => format!("{sign}{whole}.{fraction}{exponent}"),
        _ => return None,
    };
    Some(Spelling { plain, decimal_mark, is_doubtful, is_percent })
}

/// The digits of a whole number whose thousands may be separated.
fn ungrouped(whole: &str) -> Option<String> {
    let Some(mark) = whole.chars().find(|c| GROUPING.contains(c) || matches!(c, '.' | ',')) else {
        return all_digits(whole).then(|| whole.into());
    };
    let mut groups = whole.split(mark);
    let is_grouped = groups.next().is_some_and(can_lead_thousands)
        && groups.all(|group| group.len() == 3 && all_digits(group));
    is_grouped.then(|| whole.replace(mark, ""))
}

fn can_lead_thousands(digits: &str) -> bool {
    digits.len() <= 3 && all_digits(digits) && !digits.starts_with('0')
}

fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
