//! Sheets of items or affixes: a row for each stat.

use std::collections::BTreeMap;

use super::item_headers::{Columns, Layout};
use super::number::{Number, Numbers, looks_like_number};
use super::table::{Cell, Row, Table};
use super::text::quoted;
use super::{Problems, name};
use crate::import::{ImportedName, Place, Placed, Problem, SheetGear, SheetOp, SheetStat, SheetWeight};
use crate::{Num, Op};

/// The definitions so far, whose rows may still be coming.
struct Drafts {
    noun: &'static str,
    items: Vec<SheetGear>,
    by_name: BTreeMap<String, usize>,
}

/// A header and the rows beneath it.
struct Block<'a> {
    noun: &'static str,
    table: &'a Table,
    header: &'a Row,
    columns: Columns,
    numbers: Numbers<'a>,
    /// Whether some row has just as many cells as the header, so that one with more stands out.
    is_regular: bool,
}

pub(super) fn read(
    layout: &Layout,
    tables: &[Table],
    problems: &mut Problems,
) -> Result<Vec<SheetGear>, Problem> {
    let sheets: Vec<_> = tables.iter().filter_map(|table| Some((table, layout.find(table)?))).collect();
    for table in tables.iter().filter(|table| table.is_chosen && layout.find(table).is_none()) {
        let header = format!("header row; {}", layout.expected);
        table.lacks(&header).into_iter().for_each(|problem| problems.push(problem));
    }
    if sheets.is_empty() && problems.is_empty() {
        return Err(Problem::of_file(format!("no header row was found; {}", layout.expected)));
    }
    let mut drafts = Drafts { noun: layout.noun, items: Vec::new(), by_name: BTreeMap::new() };
    for (table, start) in sheets {
        let mut current = None;
        for rows in table.rows[start..].chunk_by(|_, next| !layout.is_header(next)) {
            let columns = layout.columns(table, &rows[0], problems);
            let Some(columns) = problems.note(columns) else { continue };
            let block = Block::new(layout.noun, table, &rows[0], columns, &rows[1..]);
            for row in rows[1..].iter().filter(|row| !row.is_remark()) {
                block.read_row(row, &mut current, &mut drafts, problems);
            }
        }
    }
    if drafts.items.is_empty() && problems.is_empty() {
        return Err(Problem::of_file(format!("the sheet has headers but no {}", layout.plural)));
    }
    let lacks_slot = |gear: &mut SheetGear| layout.noun == "item" && gear.slot.is_none();
    for SheetGear { name, .. } in drafts.items.extract_if(.., lacks_slot) {
        problems.push(Problem::at(&name.place, format!("the item {} has no slot", quoted(&name.typed))));
    }
    Ok(drafts.items)
}

/// The definition that a row with no name continues.
#[derive(Clone, Copy)]
enum Above {
    Item(usize),
    /// It has been reported already.
    Faulty,
}

impl Drafts {
    fn find_or_add(&mut self, name: ImportedName) -> Result<usize, Problem> {
        let index = *self.by_name.entry(name.cleaned.to_lowercase()).or_insert(self.items.len());
        let Some(SheetGear { name: first, .. }) = self.items.get(index) else {
            self.items.push(SheetGear::named(name));
            return Ok(index);
        };
        let (typed, place) = (quoted(&name.typed), &first.place);
        if place.tab != name.place.tab {
            Err(Problem::at(&name.place, format!("the {} {typed} is already defined at {place}", self.noun)))
        } else if words(&first.typed) != words(&name.typed) {
            let message =
                format!("{typed} and {} at {place} would both be `{}`", quoted(&first.typed), first.cleaned);
            Err(Problem::at(&name.place, message))
        } else {
            Ok(index)
        }
    }
}

fn unspaced(formula: &str) -> String {
    formula.split_whitespace().collect()
}

fn words(name: &str) -> Vec<String> {
    name.split(|c: char| c.is_whitespace() || c == '_')
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

impl<'a> Block<'a> {
    fn new(noun: &'static str, table: &'a Table, header: &'a Row, columns: Columns, rows: &'a [Row]) -> Self {
        let numeric = [Some(columns.min), columns.max, columns.step, columns.weight];
        let cells = rows.iter().flat_map(|row| numeric.into_iter().filter_map(|column| row.cell(column?)));
        let is_regular = rows.iter().any(|row| row.fields == header.fields);
        Self { noun, table, header, columns, numbers: Numbers::new(table, cells), is_regular }
    }

    fn read_row(&self, row: &Row, above: &mut Option<Above>, drafts: &mut Drafts, problems: &mut Problems) {
        let Columns { name: named, slot, set, requires, pool, family, weight, .. } = self.columns;
        let Columns { stat, min, op, max, step, when, group, .. } = self.columns;
        if let Some(cell) = row.cell(named) {
            let name = self
                .table
                .text(row, cell)
                .and_then(|text| name::definition(text, self.table.place(row, cell)));
            *above = Some(
                problems
                    .note(name.and_then(|name| drafts.find_or_add(name)))
                    .map_or(Above::Faulty, Above::Item),
            );
        }
        let filled = |columns: &[Option<u32>]| {
            columns.iter().any(|column| column.is_some_and(|column| row.cell(column).is_some()))
        };
        let has_stat = filled(&[Some(stat), Some(min), op, max, step, when, group]);
        if !has_stat && !filled(&[Some(named), slot, set, requires, pool, family, weight]) {
            return;
        }
        let draft = match above {
            Some(Above::Item(index)) => &mut drafts.items[*index],
            Some(Above::Faulty) => return,
            None => {
                *above = Some(Above::Faulty);
                return problems.push(Problem::at(
                    &self.table.place_in(row, named),
                    format!("this row names no {}, and there is none above it", self.noun),
                ));
            }
        };
        let aligned = problems.note(self.check_alignment(row)).is_some();
        problems.note(self.settle(row, slot, &mut draft.slot, "slot"));
        problems.note(self.settle(row, set, &mut draft.set, "set"));
        problems.note(self.settle_requires(row, &mut draft.requires));
        problems.note(self.settle(row, pool, &mut draft.pool, "pool"));
        problems.note(self.settle(row, family, &mut draft.family, "family"));
        problems.note(self.settle_weight(row, &mut draft.weight));
        if has_stat && aligned {
            draft.stats.extend(problems.note(self.stat(row)));
        }
    }

    /// A separator inside a name or a number pushes the rest of its row to the right.
    fn check_alignment(&self, row: &Row) -> Result<(), Problem> {
        if self.table.separator.is_none() {
            return Ok(());
        }
        let is_stray = |cell: &&Cell| {
            cell.column > self.header.first().column && self.header.cell(cell.column).is_none()
        };
        if let Some(cell) = row.cells.iter().find(is_stray) {
            return Err(self.table.problem(
                row,
                cell,
                format!("{} has no header above it", quoted(&cell.text)),
            ));
        }
        let is_whole =
            |cell: &&Cell| cell.text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let halves = [0, 1].map(|offset| row.cell(self.columns.min + offset).filter(is_whole));
        match halves {
            [Some(whole), Some(fraction)]
                if self.table.separator == Some(b',')
                    && self.is_regular
                    && row.fields > self.header.fields =>
            {
                let number = quoted(&format!("{}.{}", whole.text, fraction.text));
                let message = format!(
                    "this row has more cells than the header; if {number} is meant, write it with a point"
                );
                Err(self.table.problem(row, whole, message))
            }
            _ => Ok(()),
        }
    }

    fn name(&self, row: &Row, cell: &Cell) -> Result<ImportedName, Problem> {
        name::reference(self.table.text(row, cell)?, self.table.place(row, cell))
    }

    /// Takes a slot, set, pool or family from any of a definition's rows, which must agree.
    fn settle(
        &self,
        row: &Row,
        column: Option<u32>,
        known: &mut Option<ImportedName>,
        noun: &str,
    ) -> Result<(), Problem> {
        let Some(cell) = column.and_then(|column| row.cell(column)) else { return Ok(()) };
        let given = self.name(row, cell)?;
        let first = known.get_or_insert_with(|| given.clone());
        if first.cleaned.to_lowercase() == given.cleaned.to_lowercase() {
            return Ok(());
        }
        let message = format!(
            "this {}'s {noun} is {} here but {} at {}",
            self.noun,
            quoted(&given.typed),
            quoted(&first.typed),
            first.place
        );
        Err(Problem::at(&given.place, message))
    }

    fn condition(&self, row: &Row, column: Option<u32>) -> Result<Option<Placed<String>>, Problem> {
        let Some(cell) = column.and_then(|column| row.cell(column)) else { return Ok(None) };
        // A spreadsheet turns `true` and `false` into capitals.
        let value = match self.table.text(row, cell)? {
            text @ ("TRUE" | "FALSE") => text.to_lowercase(),
            text => text.to_owned(),
        };
        Ok(Some(Placed { value, place: self.table.place(row, cell) }))
    }

    fn settle_requires(&self, row: &Row, known: &mut Option<Placed<String>>) -> Result<(), Problem> {
        let Some(given) = self.condition(row, self.columns.requires)? else { return Ok(()) };
        let first = known.get_or_insert_with(|| given.clone());
        if unspaced(&first.value) == unspaced(&given.value) {
            return Ok(());
        }
        let (here, there) = (quoted(&given.value), quoted(&first.value));
        let message =
            format!("this item requires {here} here but {there} at {}; join them with `and`", first.place);
        Err(Problem::at(&given.place, message))
    }

    fn settle_weight(&self, row: &Row, known: &mut Option<Placed<SheetWeight>>) -> Result<(), Problem> {
        let Some(cell) = self.columns.weight.and_then(|column| row.cell(column)) else { return Ok(()) };
        let value = match looks_like_number(cell).then(|| self.numbers.read(row, cell)).transpose()? {
            None => SheetWeight::Formula(self.table.text(row, cell)?.to_owned()),
            Some(Number { value, is_percent: false }) => SheetWeight::Number(value),
            Some(_) => {
                return Err(self.table.problem(row, cell, "a weight is no percentage; write a plain number"));
            }
        };
        let first =
            known.get_or_insert_with(|| Placed { value: value.clone(), place: self.table.place(row, cell) });
        match (&first.value, &value) {
            (SheetWeight::Number(one), SheetWeight::Number(other)) if one == other => Ok(()),
            (SheetWeight::Formula(one), SheetWeight::Formula(other)) if unspaced(one) == unspaced(other) => {
                Ok(())
            }
            _ => {
                let message = format!(
                    "this affix's weight is {} here but another at {}",
                    quoted(&cell.text),
                    first.place
                );
                Err(self.table.problem(row, cell, message))
            }
        }
    }

    /// The cell's place, if it says that the stat is local.
    fn local(&self, row: &Row) -> Result<Option<Place>, Problem> {
        let Some(cell) = self.columns.local.and_then(|column| row.cell(column)) else { return Ok(None) };
        match self.table.text(row, cell)?.to_lowercase().as_str() {
            "true" | "yes" => Ok(Some(self.table.place(row, cell))),
            "false" | "no" => Ok(None),
            _ => {
                let message =
                    format!("`local` is `yes`, `no`, `true`, `false` or empty, not {}", quoted(&cell.text));
                Err(self.table.problem(row, cell, message))
            }
        }
    }

    fn stat(&self, row: &Row) -> Result<SheetStat, Problem> {
        let required = |column: u32, header: &str| {
            let missing =
                || Problem::at(&self.table.place_in(row, column), format!("this row's `{header}` is empty"));
            row.cell(column).ok_or_else(missing)
        };
        let optional = |column: Option<u32>| column.and_then(|column| row.cell(column));
        let stat = self.name(row, required(self.columns.stat, "stat")?)?;
        let min = required(self.columns.min, "min")?;
        let op = match optional(self.columns.op) {
            Some(cell) => Placed { value: self.op(row, cell)?, place: self.table.place(row, cell) },
            None => {
                let value = if self.numbers.read(row, min)?.is_percent {
                    SheetOp::Percent
                } else {
                    SheetOp::Plain(Op::Add)
                };
                Placed { value, place: self.table.place(row, min) }
            }
        };
        let amount = |cell: &Cell| self.amount(row, cell, op.value);
        let min = amount(min)?;
        let max = optional(self.columns.max).map(amount).transpose()?.filter(|max| max.value != min.value);
        if let Some(max) = max.as_ref().filter(|max| max.value < min.value) {
            return Err(Problem::at(
                &max.place,
                format!("`max` is {}, which is below `min`, {}", max.value, min.value),
            ));
        }
        let step = optional(self.columns.step).map(amount).transpose()?.filter(|_| max.is_some());
        if let Some(step) = step.as_ref().filter(|step| step.value <= Num::ZERO) {
            return Err(Problem::at(&step.place, "`step` must be above 0"));
        }
        let group = optional(self.columns.group).map(|cell| self.name(row, cell)).transpose()?;
        let (when, local) = (self.condition(row, self.columns.when)?, self.local(row)?);
        Ok(SheetStat { stat, op, min, max, step, when, group, local })
    }

    fn amount(&self, row: &Row, cell: &Cell, op: SheetOp) -> Result<Placed<Num>, Problem> {
        let Number { value, is_percent } = self.numbers.read(row, cell)?;
        let is_fraction = value != Num::ZERO && -Num::ONE < value && value < Num::ONE;
        let reason = match op {
            SheetOp::Plain(op) if is_percent => {
                format!(
                    "is a percentage but the operation is `{}`; write a plain number, or use `percent`",
                    op.as_str()
                )
            }
            // A workbook stores 20% as 0.2, which is all that is left once the cell loses its format.
            SheetOp::Percent if !is_percent && is_fraction && self.table.separator.is_none() => {
                format!("could mean two percentages; write `{value}%` or `{}%`", value * Num::from_int(100))
            }
            _ => return Ok(Placed { value, place: self.table.place(row, cell) }),
        };
        Err(self.table.problem(row, cell, format!("{} {reason}", quoted(&cell.text))))
    }

    fn op(&self, row: &Row, cell: &Cell) -> Result<SheetOp, Problem> {
        let letters = |word: &str| word.replace([' ', '_', '-'], "").to_lowercase();
        let typed = self.table.text(row, cell)?;
        let plain = Op::ALL.iter().map(|&op| (op.as_str(), SheetOp::Plain(op)));
        let known = plain.chain([("percent", SheetOp::Percent)]);
        let wanted = if typed == "%" { "percent".into() } else { letters(typed) };
        known.clone().find(|(key, _)| letters(key) == wanted).map(|(_, op)| op).ok_or_else(|| {
            let keys: Vec<_> = known.map(|(key, _)| format!("`{key}`")).collect();
            self.table.problem(
                row,
                cell,
                format!("unknown operation {}; the operations are {}", quoted(typed), keys.join(", ")),
            )
        })
    }
}
