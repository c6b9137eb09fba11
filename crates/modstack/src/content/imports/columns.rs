//! The key that a header of a sheet of rows stands for.

use super::rows::Spellings;
use crate::content::document::editing::{self, Editing};
use crate::content::document::shape::{Key, Shape};
use crate::content::report::{Report, did_you_mean, listed};
use crate::limits::NAME_BYTES;
use crate::names::is_well_formed;

/// Tables whose keys are made up where they are used, so that no definition says how to spell them.
const FREELY_NAMED: [&str; 4] = ["args", "vars", "affixes", "figures"];

pub(super) struct Column {
    /// The keys that lead from the definition to the cell.
    pub path: Vec<String>,
    /// Whether the last of them is one such as `times` or `append`.
    pub is_edit: bool,
    pub shape: Shape,
    /// The first of them, if it only concerns what players are shown.
    pub wording: Option<&'static str>,
}

impl Column {
    pub fn new(
        header: &str,
        table: &Key,
        spellings: &Spellings,
        report: &mut Report,
    ) -> Result<Column, String> {
        if header.len() > 2 * NAME_BYTES {
            return Err(format!("a header may be {} bytes long", 2 * NAME_BYTES));
        }
        let words: Vec<_> = header.split('.').map(|word| word.trim().trim_matches('"')).collect();
        let mut column =
            Column { path: Vec::new(), is_edit: false, shape: table.definition(), wording: None };
        let (mut rest, mut extra) = (&words[..], editing::extra_keys_of(table.name, false));
        loop {
            let above = column.path.last().map_or("", String::as_str);
            let editing = Editing::for_key(column.shape, above).filter(|_| !above.is_empty());
            let edit = |word: &str| editing?.keys().find(|key| *key != "change" && is_spelling_of(word, key));
            let (key, shape, used) = match (column.shape, rest) {
                (Shape::Shorthand(_, key), []) => (key.to_owned(), column.shape.within(key), 0),
                (Shape::Shorthand(_, key), [word]) if edit(word).is_some() => {
                    (key.to_owned(), column.shape.within(key), 0)
                }
                (_, []) if fits_a_cell(column.shape) => return Ok(column),
                (Shape::Record(_) | Shape::Map(_) | Shape::Labelled(_), []) => {
                    return Err(format!(
                        "`{header}` is a table, so each of its keys needs a column: `{header}.…`"
                    ));
                }
                (_, []) => {
                    return Err(format!(
                        "`{header}` does not fit in a cell; write it in a template that the row `extends`"
                    ));
                }
                (Shape::Record(record) | Shape::Shorthand(record, _), [word, ..]) => {
                    let keys = || record.keys().chain(extra);
                    match (keys().find(|key| is_spelling_of(word, key.name)), record.others) {
                        (Some(key), _) => {
                            column.wording = column.wording.or(key.is_wording.then_some(key.name));
                            (key.name.to_owned(), key.shape, 1)
                        }
                        (None, Some(shape)) => (spellings.name(&rest.join("."))?, shape, rest.len()),
                        (None, None) => {
                            let hint = match report.nearest(word, keys().map(|key| key.name)) {
                                None => {
                                    format!("; the keys are {}.", listed(keys().map(|key| key.name), "and"))
                                }
                                nearest => did_you_mean(nearest),
                            };
                            return Err(format!(
                                "`{word}` is no key of {}{hint} If the column is your own, start its header with `#`",
                                record.noun
                            ));
                        }
                    }
                }
                (Shape::Labelled(entry), _) => {
                    let used = rest.len() - keys_after_name(rest, *entry);
                    (rest[..used].join("."), *entry, used)
                }
                (Shape::Map(entry), _) => {
                    let used = rest.len() - keys_after_name(rest, *entry);
                    let name = rest[..used].join(".");
                    let name = if FREELY_NAMED.contains(&above) { name } else { spellings.name(&name)? };
                    if !is_well_formed(&name) || name.len() > NAME_BYTES {
                        return Err(format!("`{name}` is not a name"));
                    }
                    (name, *entry, used)
                }
                (shape, [word, after @ ..]) => match edit(word)
                    .filter(|_| after.is_empty() && !column.is_edit)
                {
                    Some(key) => {
                        column.is_edit = true;
                        (
                            key.to_owned(),
                            if let Some(Editing::List(_)) = editing { shape } else { Shape::Number },
                            1,
                        )
                    }
                    None => {
                        let hint =
                            did_you_mean(report.nearest(word, editing.into_iter().flat_map(Editing::keys)));
                        return Err(format!("`{above}` has no key `{word}`{hint}"));
                    }
                },
            };
            column.path.push(key);
            (column.shape, rest, extra) = (shape, &rest[used..], &[]);
        }
    }
}

fn is_spelling_of(word: &str, key: &str) -> bool {
    word.replace([' ', '-'], "_").eq_ignore_ascii_case(key)
}

/// How many of the last `words` are keys of `shape`, and no part of the name before them.
fn keys_after_name(words: &[&str], shape: Shape) -> usize {
    let is_at = |from_end: usize, key: &str| {
        words.len() > from_end + 1 && is_spelling_of(words[words.len() - 1 - from_end], key)
    };
    let edits = usize::from(Editing::Scaling.keys().any(|key| is_at(0, key)));
    edits + usize::from(shape.record().is_some_and(|record| record.keys().any(|key| is_at(edits, key.name))))
}

fn fits_a_cell(shape: Shape) -> bool {
    match shape {
        Shape::List(entry) | Shape::OneOrMany(entry) => {
            !matches!(entry, Shape::List(_) | Shape::Pair(_)) && fits_a_cell(*entry)
        }
        Shape::Shorthand(_, key) => fits_a_cell(shape.within(key)),
        Shape::Record(_) | Shape::Map(_) | Shape::Labelled(_) | Shape::Pair(_) => false,
        _ => true,
    }
}
