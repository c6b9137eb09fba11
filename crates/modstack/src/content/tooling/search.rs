//! Follows a key path as a person typed it, and says what they may have meant where it goes wrong.

use super::key_path::{KeyPath, Part};
use crate::content::Loaded;
use crate::content::document::editing::{self, as_key};
use crate::content::document::shape::Shape;
use crate::content::document::{Node, Value};
use crate::content::report::listed;
use crate::formula::numbers_in;
use crate::limits::NAME_BYTES;
use crate::names::nearest;

/// How many keys or numbers a message offers.
const OFFERED: usize = 12;

struct Search<'s> {
    loaded: &'s Loaded<'s>,
    text: &'s str,
    /// The end of `text`, which has yet to be followed.
    rest: &'s str,
    parts: Vec<Part>,
    shape: Shape,
    /// `None` at a top-level table, and at a key that is not written.
    node: Option<&'s Node<'s>>,
    entries: Vec<&'s Node<'s>>,
}

pub(super) fn find<'s>(loaded: &'s Loaded<'s>, text: &'s str) -> Result<KeyPath, String> {
    let (first, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let Some(table) = editing::table(first) else {
        let with_table = KeyPath::tables()
            .find(|table| definitions(loaded, table).iter().any(|definition| definition.key() == first))
            .map(|table| format!("{table}.{first}"));
        let hint =
            match with_table.as_deref().or_else(|| resembling(first, &Vec::from_iter(KeyPath::tables()))) {
                Some(meant) => format!("did you mean `{meant}{rest}`?"),
                None => format!("the tables are {}", listed(KeyPath::tables(), "and")),
            };
        return Err(format!("the content has no table `{first}`; {hint}"));
    };
    let (parts, entries) = (vec![Part::Key(first.to_owned())], definitions(loaded, first));
    Search { loaded, text, rest, parts, shape: table.shape, node: None, entries }.follow()
}

fn definitions<'s>(loaded: &'s Loaded<'s>, table: &str) -> Vec<&'s Node<'s>> {
    loaded
        .document
        .section(table)
        .iter()
        .chain(loaded.merged.templates.get(table).into_iter().flatten())
        .collect()
}

impl<'s> Search<'s> {
    fn follow(mut self) -> Result<KeyPath, String> {
        loop {
            if let Shape::Shorthand(_, key) = self.shape
                && !self.rest.starts_with('.')
                && self.entry(key).is_some()
            {
                self.enter(key);
            }
            match self.node.map(|node| &node.value) {
                Some(Value::Number(_)) => return self.end(),
                None if takes_number(self.shape) => return self.end(),
                _ if self.rest.is_empty() => return Err(self.no_number()),
                Some(Value::Code(code)) => {
                    self.index(numbers_in(code).count(), "number")?;
                    self.shape = Shape::Number;
                    return self.end();
                }
                Some(Value::List(entries)) => {
                    let index = self.index(entries.len(), "entry")?;
                    self.go_to(Some(&entries[index]), "");
                }
                Some(Value::Table(_)) | None => {
                    let key = self.key()?;
                    self.enter(key);
                }
                Some(_) => return Err(self.no_number()),
            }
        }
    }

    fn followed(&self) -> &'s str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    fn entry(&self, key: &str) -> Option<&'s Node<'s>> {
        self.entries.iter().copied().find(|entry| entry.key() == key)
    }

    fn enter(&mut self, key: &str) {
        self.parts.push(Part::Key(key.to_owned()));
        self.go_to(self.entry(key), key);
    }

    fn go_to(&mut self, node: Option<&'s Node<'s>>, key: &str) {
        self.entries = node.iter().flat_map(|node| node.children()).collect();
        (self.node, self.shape) = (node, self.shape.within(key));
    }

    fn end(self) -> Result<KeyPath, String> {
        if !self.rest.is_empty() {
            return Err(format!("`{}` follows a number; did you mean `{}`?", self.rest, self.followed()));
        }
        let shape = if let Shape::OrRange(one, _) = self.shape { *one } else { self.shape };
        let shape = if let Shape::Count = shape { Shape::COUNT } else { shape };
        let whole = if let Shape::Whole(min, max) = shape { Some(min..=max) } else { None };
        Ok(KeyPath { parts: self.parts, whole })
    }

    /// Takes `[N]`, of which there are `count`.
    fn index(&mut self, count: usize, noun: &str) -> Result<usize, String> {
        let last = count.checked_sub(1).ok_or_else(|| self.no_number())?;
        let (followed, inner) = (self.followed(), self.rest.trim_start_matches(['[', '.']));
        let (digits, after) =
            inner.split_at(inner.find(|c: char| !c.is_ascii_digit()).unwrap_or(inner.len()));
        if digits.is_empty() {
            return Err(self.no_number());
        }
        let (index, rest) = (digits.parse().unwrap_or(usize::MAX), after.trim_start_matches(']'));
        let meant = format!("did you mean `{followed}[{}]{rest}`?", index.min(last));
        if self.rest != format!("[{digits}]{rest}") {
            return Err(format!("an index stands in square brackets; {meant}"));
        } else if index > last {
            return Err(format!("`{followed}` has no {noun} {digits}, counting from 0; {meant}"));
        }
        self.parts.push(Part::Index(index));
        self.rest = rest;
        Ok(index)
    }

    /// Takes `.KEY`. A name may have dots, with or without quotes, so the longest that fits is the one.
    fn key(&mut self) -> Result<&'s str, String> {
        let (followed, keys) = (self.followed(), self.keys());
        let typed =
            self.rest.strip_prefix('.').filter(|_| !keys.is_empty()).ok_or_else(|| self.no_number())?;
        let readings: Vec<_> = match typed.strip_prefix('"').and_then(|quoted| quoted.split_once('"')) {
            Some(quoted) => vec![quoted],
            None => {
                let ends = typed.match_indices(['.', '[']).map(|(end, _)| end).chain([typed.len()]);
                ends.take(OFFERED).map(|end| typed.split_at(end)).collect()
            }
        };
        if let Some(&(key, rest)) = readings.iter().rev().find(|(key, _)| keys.contains(key)) {
            self.rest = rest;
            return Ok(key);
        }
        let meant = readings.iter().find_map(|&(key, rest)| Some((key, resembling(key, &keys)?, rest)));
        Err(match meant {
            Some((key, meant, rest)) => {
                format!("`{followed}` has no `{key}`; did you mean `{followed}.{}{rest}`?", as_key(meant))
            }
            None => {
                let keys = keys.iter().map(|key| format!("`{key}`")).collect();
                format!("`{followed}` has no `{}`; it has {}", readings[0].0, first_few(keys))
            }
        })
    }

    /// The keys that are written here, and those that could be given a number.
    fn keys(&self) -> Vec<&'s str> {
        let unwritten: Vec<&str> = match &self.parts[..] {
            [_] => Vec::new(),
            [Part::Key(table), _, Part::Key(key)] if table == "kinds" && key == "base" => {
                self.loaded.document.section("attributes").iter().map(Node::key).collect()
            }
            _ => {
                let keys = self.shape.record().into_iter().flat_map(|record| record.keys());
                keys.filter(|key| takes_number(key.shape) || key.name == "base").map(|key| key.name).collect()
            }
        };
        let mut keys: Vec<_> = self.entries.iter().map(|entry| entry.key()).chain(unwritten).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn no_number(&self) -> String {
        let (followed, mut numbers) = (self.followed(), Vec::new());
        match self.node {
            Some(node) => list_numbers(node, followed, &mut numbers),
            None => self.entries.iter().for_each(|entry| list_under_key(entry, followed, &mut numbers)),
        }
        match self.node.map(|node| &node.value) {
            _ if numbers.is_empty() => format!("`{followed}` holds no number"),
            Some(Value::Code(_)) => {
                format!("`{followed}` is a formula; name one of its numbers: {}", first_few(numbers))
            }
            _ => format!("`{followed}` is not a number; name one in it: {}", first_few(numbers)),
        }
    }
}

fn takes_number(shape: Shape) -> bool {
    matches!(shape, Shape::Number | Shape::Whole(..) | Shape::Formula | Shape::Count | Shape::OrRange(..))
}

/// The key that `typed` is a slip for, or else the start of.
fn resembling<'k>(typed: &str, keys: &[&'k str]) -> Option<&'k str> {
    if typed.is_empty() || typed.len() > NAME_BYTES {
        return None;
    }
    let start = typed.to_lowercase();
    nearest(typed, keys.iter().copied())
        .or_else(|| keys.iter().copied().find(|key| key.to_lowercase().starts_with(&start)))
}

/// Adds the path and value of each number within `node`, until there are more than can be offered.
fn list_numbers(node: &Node, path: &str, numbers: &mut Vec<String>) {
    match &node.value {
        _ if numbers.len() > OFFERED => {}
        Value::Number(number) => numbers.push(format!("`{path}` ({number})")),
        Value::Code(code) => {
            let spans = numbers_in(code).take(OFFERED + 1).enumerate();
            numbers.extend(spans.map(|(index, span)| format!("`{path}[{index}]` ({})", &code[span])));
        }
        Value::List(entries) => {
            for (index, entry) in entries.iter().enumerate() {
                list_numbers(entry, &format!("{path}[{index}]"), numbers);
            }
        }
        _ => node.children().iter().for_each(|entry| list_under_key(entry, path, numbers)),
    }
}

fn list_under_key(entry: &Node, table: &str, numbers: &mut Vec<String>) {
    list_numbers(entry, &format!("{table}.{}", as_key(entry.key())), numbers);
}

fn first_few(mut offers: Vec<String>) -> String {
    if offers.len() > OFFERED {
        offers.splice(OFFERED.., ["…".to_owned()]);
    }
    offers.join(", ")
}
