//! Turns sheets of rows into definitions of any table.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::columns::Column;
use super::sheet::report_near_twins;
use super::{definition, leaf, section};
use crate::Num;
use crate::content::document::keys::TABLES;
use crate::content::document::shape::{Key, Shape};
use crate::content::document::{Document, Node, Path, Step, Value};
use crate::content::report::{Place, Report, Severity, Source, did_you_mean};
use crate::import::{RowBlock, SheetCell, cleaned};
use crate::limits::NAME_BYTES;
use crate::names::is_well_formed;

/// Keys under which `50%` can only mean 0.5.
const FRACTIONS: [&str; 2] = ["times", "chance"];

pub(super) struct Sheet {
    pub source: Arc<Source>,
    pub table: &'static Key,
    pub blocks: Vec<RowBlock>,
}

/// Every name in the content, under its lower case. A sheet's names are matched without regard to letter case.
pub(super) struct Spellings(BTreeMap<String, BTreeSet<String>>);

impl Spellings {
    fn new(sheets: &[Sheet], document: &Document) -> Spellings {
        let typed = TABLES.iter().flat_map(|table| document.section(table.name)).map(Node::key);
        let rows = sheets.iter().flat_map(|sheet| &sheet.blocks).flat_map(|block| &block.rows);
        let mut spellings = BTreeMap::<_, BTreeSet<_>>::new();
        for name in typed.chain(document.tags()).chain(rows.map(|row| &*row.name.cleaned)) {
            spellings.entry(name.to_lowercase()).or_default().insert(name.to_owned());
        }
        Spellings(spellings)
    }

    /// The name that `typed` stands for. Where letter case tells two names apart, it counts.
    fn of(&self, typed: &str) -> String {
        let name = cleaned(typed);
        let only = self.0.get(&name.to_lowercase()).filter(|names| names.len() == 1);
        only.and_then(BTreeSet::first).cloned().unwrap_or(name)
    }

    pub fn name(&self, typed: &str) -> Result<String, String> {
        let name = self.of(typed);
        let is_name = is_well_formed(&name) && name.len() <= NAME_BYTES;
        if is_name { Ok(name) } else { Err(format!("`{typed}` is not a name: a name starts with a letter")) }
    }
}

pub(super) fn add<'a>(sheets: &'a [Sheet], document: &mut Document<'a>, report: &mut Report) {
    let spellings = Spellings::new(sheets, document);
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for Sheet { source, table, blocks } in sheets {
        let (section, nodes) = (section(table.name), tables.entry(table.name).or_default());
        for block in blocks {
            let columns = columns(source, table, block, &spellings, report);
            let mut reader = CellReader { spellings: &spellings, report };
            nodes.extend(block.rows.iter().map(|row| {
                definition(&section, source, &row.name, |path| {
                    let mut entries = Vec::new();
                    let mut cells = Vec::from_iter(&row.cells);
                    cells.sort_by_key(|cell| columns[cell.header].as_ref().map(|column| &column.path));
                    for cell in cells {
                        let place = source.imported(&cell.text.place);
                        match &columns[cell.header] {
                            Some(column) => reader.put(&mut entries, path, column, 0, cell, place),
                            None => entries.push(leaf(path, "", place, Value::Invalid)),
                        }
                    }
                    entries
                })
            }));
        }
    }
    for (table, nodes) in tables {
        report_near_twins(&nodes, document.section(table), report);
        document.add(table, nodes);
    }
    document.needs_merging = true;
}

/// `None` for each header that has an error.
fn columns(
    source: &Arc<Source>,
    table: &Key,
    block: &RowBlock,
    spellings: &Spellings,
    report: &mut Report,
) -> Vec<Option<Column>> {
    let mut paths = BTreeSet::new();
    let columns = block.headers.iter().map(|header| {
        let column = Column::new(&header.value, table, spellings, report).and_then(|column| {
            let is_new = paths.insert(column.path.clone());
            if is_new { Ok(column) } else { Err(format!("two columns have the header `{}`", header.value)) }
        });
        column.map_err(|message| report.error(source.imported(&header.place), message)).ok()
    });
    columns.collect()
}

struct CellReader<'r> {
    spellings: &'r Spellings,
    report: &'r mut Report,
}

impl CellReader<'_> {
    /// Adds `cell` to the table that the first `depth` keys of its column lead to.
    fn put<'a>(
        &mut self,
        entries: &mut Vec<Node<'a>>,
        parent: &Rc<Path<'a>>,
        column: &Column,
        depth: usize,
        cell: &'a SheetCell,
        place: Place<'a>,
    ) {
        let (key, left) = (&column.path[depth], column.path.len() - depth - 1);
        let wording = column.wording.filter(|_| depth == 0).map(Step::Wording);
        let path = parent.join(wording.unwrap_or_else(|| Step::Key(key.clone().into())));
        let mut node = Node { path, key_place: place, place, value: Value::Invalid };
        // Cells come in the order of their paths, so any that shares this key has just been added.
        let last = entries.last_mut().filter(|entry| entry.key() == key);
        let is_edit = left == 1 && column.is_edit;
        let outcome = match last.map(|entry| &mut entry.value) {
            None if left == 0 => self.value(&node, column.shape, &cell.text.value, cell.number.clone()),
            None => {
                let mut inner = Vec::new();
                self.put(&mut inner, &Rc::new(node.path.clone()), column, depth + 1, cell, place);
                Ok(if is_edit { Value::Edit(inner) } else { Value::Table(inner) })
            }
            Some(Value::Edit(inner) | Value::Table(inner)) if left > 0 => {
                return self.put(inner, &Rc::new(node.path), column, depth + 1, cell, place);
            }
            Some(_) => {
                let message =
                    format!("this row both gives `{key}` and changes it; leave one of the cells empty");
                return self.report.add(Severity::Error, place, node.path.label(), message);
            }
        };
        match outcome {
            Ok(value) => node.value = value,
            Err(message) => self.report.add(Severity::Error, place, node.path.label(), message),
        }
        entries.push(node);
    }

    /// `number` is what `text` comes to, if it looks like one.
    fn value<'a>(
        &mut self,
        node: &Node<'a>,
        shape: Shape,
        text: &'a str,
        number: Option<Result<(Num, bool), String>>,
    ) -> Result<Value<'a>, String> {
        let flag = text.to_ascii_lowercase().parse::<bool>().ok();
        let inner = |step, value| Node { path: Rc::new(node.path.clone()).join(step), ..node.with(value) };
        let plain = |text: &str| text.parse().ok().map(|number| Ok((number, false)));
        Ok(match (shape, flag, number) {
            (Shape::Bool | Shape::Condition | Shape::Data, Some(flag), _) => Value::Bool(flag),
            (Shape::Data, _, Some(Ok((number, false)))) => Value::Number(number),
            (Shape::WordOrTrue(words), Some(true), _) => Value::Text(words[0].into()),
            (Shape::WordOrTrue(_), Some(false), _) => Value::Bool(false),
            (Shape::Number | Shape::Whole(..) | Shape::Formula | Shape::Count, _, Some(number)) => {
                match number? {
                    (number, false) if shape.admits(number) => Value::Number(number),
                    (_, false) => return Err(format!("expected {}, found {text}", shape.describe())),
                    (number, true) => {
                        let fraction = number / Num::from_int(100);
                        if !FRACTIONS.contains(&node.key()) {
                            return Err(format!(
                                "`{text}` could mean two numbers; write `{fraction}` or `{number}`, with no percent sign or format"
                            ));
                        }
                        Value::Number(fraction)
                    }
                }
            }
            (Shape::Formula, ..) if node.key() == "duration" && text.eq_ignore_ascii_case("infinite") => {
                Value::Code("infinite".into())
            }
            (Shape::Formula | Shape::Count | Shape::Condition | Shape::Code, ..) => Value::Code(text.into()),
            (Shape::Text | Shape::Data, ..) => Value::Text(text.into()),
            (Shape::Name | Shape::Who(_), ..) => Value::Text(self.spellings.name(text)?.into()),
            (Shape::Word(words) | Shape::WordOrTrue(words), ..) => {
                let typed = text.replace([' ', '-'], "_");
                let Some(&word) = words.iter().find(|word| word.eq_ignore_ascii_case(&typed)) else {
                    let hint = did_you_mean(self.report.nearest(text, words.iter().copied()));
                    return Err(format!("expected {}, found `{text}`{hint}", shape.describe()));
                };
                Value::Text(word.into())
            }
            (Shape::Shorthand(_, key), _, number) => {
                let value = self.value(node, shape.within(key), text, number)?;
                Value::Table(vec![inner(Step::Implied(key), value)])
            }
            (Shape::OrRange(one, _), _, number) if !text.starts_with('[') => {
                self.value(node, *one, text, number)?
            }
            (Shape::List(entry) | Shape::OneOrMany(entry) | Shape::OrRange(_, entry), _, number) => {
                let parts = parts(text, *entry);
                if matches!(shape, Shape::OrRange(..)) && parts.len() != 2 {
                    return Err(format!("expected {}, found `{text}`", shape.describe()));
                }
                let entries = parts.iter().enumerate().map(|(index, part)| {
                    let number = if *part == text { number.clone() } else { plain(part) };
                    Ok(inner(Step::Index(index), self.value(node, *entry, part, number)?))
                });
                Value::List(entries.collect::<Result<_, String>>()?)
            }
            _ => return Err(format!("expected {}, found `{text}`", shape.describe())),
        })
    }
}

/// The entries of a list in one cell. A comma between two digits may be a decimal one, and parts no numbers.
fn parts(text: &str, entry: Shape) -> Vec<&str> {
    let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let comma = if matches!(entry, Shape::Number | Shape::Whole(..) | Shape::Code) { ", " } else { "," };
    let parts = text.split([';', '\n']).flat_map(|part| part.split(comma));
    parts.map(|part| part.trim().trim_matches(['"', '\''])).filter(|part| !part.is_empty()).collect()
}
