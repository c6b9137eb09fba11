//! The one rule by which `extends` and `patch` lay keys over a definition.

use std::slice;

use super::scaling::scale;
use crate::content::document::shape::Shape;
use crate::content::document::{Node, Value, position_of};
use crate::content::fingerprint::without_layout;
use crate::content::report::{Report, did_you_mean};
use crate::limits::{EDITED_ENTRIES, INHERITED_VALUES};

/// Bytes of text that count as one value towards the limits.
const BYTES_IN_A_VALUE: usize = 64;

pub(super) struct Merger<'r> {
    pub report: &'r mut Report,
    inherited: usize,
    edited: usize,
}

impl<'r> Merger<'r> {
    pub fn new(report: &'r mut Report) -> Self {
        Merger { report, inherited: 0, edited: 0 }
    }

    /// Whether a limit has been passed and reported. What is merged from then on is not to be used.
    pub fn is_spent(&self) -> bool {
        self.inherited > INHERITED_VALUES || self.edited > EDITED_ENTRIES
    }

    /// Counts values that `heir` is about to get, and returns whether it may.
    pub fn may_inherit(&mut self, heir: &Node, values: &[Node]) -> bool {
        if !self.is_spent() {
            self.inherited += weight(values);
            if self.is_spent() {
                let message = format!("all definitions together may inherit {INHERITED_VALUES} values");
                self.report.error(heir.key_place, message);
            }
        }
        !self.is_spent()
    }

    pub fn may_edit(&mut self, edit: &Node, entries: usize) -> bool {
        if !self.is_spent() {
            self.edited = self.edited.saturating_add(entries);
            if self.is_spent() {
                let message = format!("all edits together may go through {EDITED_ENTRIES} entries");
                self.report.error(edit.place, message);
            }
        }
        !self.is_spent()
    }

    /// `over`, laid over `under`. The result has no edits left in it.
    pub fn lay<'a>(&mut self, under: Option<Node<'a>>, mut over: Node<'a>, shape: Shape) -> Node<'a> {
        over.value = match std::mem::replace(&mut over.value, Value::Invalid) {
            Value::Table(keys) => {
                let mut entries = match under.map(|under| under.value) {
                    Some(Value::Table(entries)) => entries,
                    Some(Value::Invalid) => return over,
                    _ => Vec::new(),
                };
                self.lay_keys(&mut entries, keys, shape);
                Value::Table(entries)
            }
            Value::List(entries) => Value::List(
                entries.into_iter().map(|entry| self.lay(None, entry, shape.within(""))).collect(),
            ),
            Value::Edit(parts) if parts.iter().chain(&under).any(Node::is_invalid) => Value::Invalid,
            edit @ Value::Edit(_) => {
                over.value = edit;
                return match shape {
                    Shape::List(entry) | Shape::OneOrMany(entry) => self.edit_list(under, over, *entry),
                    Shape::Data if !over.has("times") && !over.has("plus") => {
                        self.edit_list(under, over, shape)
                    }
                    _ => scale(under, &over, shape, self.report),
                };
            }
            value => value,
        };
        over
    }

    /// Both lists are sorted by key, and `entries` stays so.
    pub fn lay_keys<'a>(&mut self, entries: &mut Vec<Node<'a>>, keys: Vec<Node<'a>>, shape: Shape) {
        let before = entries.len();
        for over in keys {
            let shape = shape.within(over.key());
            match position_of(&entries[..before], over.key()) {
                Ok(index) => {
                    let under = std::mem::replace(&mut entries[index], over.with(Value::Invalid));
                    entries[index] = self.lay(Some(under), over, shape);
                }
                Err(_) => entries.push(self.lay(None, over, shape)),
            }
        }
        if before > 0 && entries.len() > before {
            entries.sort_by(|a, b| a.key().cmp(b.key()));
        }
    }

    /// Drops the keys that `step` has under `unset`, and lays its others over what is left.
    ///
    /// If the result `must_be_whole`, losing a key that it needs is reported here, where the key is dropped.
    pub fn unset_and_lay<'a>(
        &mut self,
        entries: &mut Vec<Node<'a>>,
        mut step: Node<'a>,
        shape: Shape,
        must_be_whole: bool,
    ) {
        let unset = step.take("unset");
        let paths = unset.as_ref().map_or(&[][..], Node::children);
        for node in paths {
            if let Some(path) = node.text().filter(|_| !self.is_spent())
                && self.may_edit(node, entries.iter().map(|entry| 1 + entry.children().len()).sum())
                && !drop_key(entries, path)
            {
                let hint = did_you_mean(self.report.nearest(path, entries.iter().map(Node::key)));
                self.report.at_value(node, format!("there is no `{path}` to unset{hint}"));
            }
        }
        self.lay_keys(entries, step.into_children(), shape);
        for (node, record) in
            paths.iter().filter(|_| must_be_whole).filter_map(|node| Some((node, shape.record()?)))
        {
            if let Some(key) = node.text().and_then(|path| record.key(path)).filter(|key| key.required)
                && let Err(index) = position_of(entries, key.name)
            {
                self.report
                    .at_value(node, format!("{} needs `{}`, so it cannot be unset", record.noun, key.name));
                let mut stand_in = node.with(Value::Invalid);
                stand_in.path.step = key.name.into();
                entries.insert(index, stand_in);
            }
        }
    }

    fn edit_list<'a>(&mut self, under: Option<Node<'a>>, mut edit: Node<'a>, shape: Shape) -> Node<'a> {
        let mut entries = under.map_or_else(Vec::new, Node::into_children);
        // What has an error already may be the entry that was meant.
        let miss = |merger: &mut Self, pattern: &Node, entries: &[Node], key: &str| {
            if pattern.is_sound_throughout() && entries.iter().all(Node::is_sound_throughout) {
                let names = entries.iter().filter_map(name_in);
                let hint = did_you_mean(
                    name_in(pattern)
                        .and_then(|name| merger.report.nearest(name, names).filter(|&it| it != name)),
                );
                merger.report.at_value(pattern, format!("this `{key}` matches no entry of the list{hint}"));
            }
        };
        let patterns = edit.each("remove");
        if !patterns.is_empty() && self.may_edit(&edit, weight(patterns).saturating_mul(weight(&entries))) {
            for pattern in
                patterns.iter().filter(|pattern| !entries.iter().any(|entry| matches(pattern, entry)))
            {
                miss(self, pattern, &entries, "remove");
            }
            entries.retain(|entry| !patterns.iter().any(|pattern| matches(pattern, entry)));
        }
        for mut change in edit.take("change").map_or_else(Vec::new, Node::into_children) {
            let Some(pattern) = change.take("where") else { continue };
            if !self.may_edit(&pattern, weight(slice::from_ref(&pattern)).saturating_mul(weight(&entries))) {
                break;
            }
            let mut has_matched = false;
            for entry in entries.iter_mut().filter(|entry| matches(&pattern, entry)) {
                has_matched = true;
                if let Value::Table(keys) = &mut entry.value
                    && self.may_inherit(&pattern, change.children())
                {
                    self.unset_and_lay(keys, change.clone(), shape, true);
                }
            }
            if !has_matched {
                miss(self, &pattern, &entries, "where");
            }
        }
        let appended = edit.take("append").map_or_else(Vec::new, Node::into_children);
        entries.extend(appended.into_iter().map(|entry| self.lay(None, entry, shape)));
        edit.with(Value::List(entries))
    }
}

fn weight(nodes: &[Node]) -> usize {
    nodes
        .iter()
        .map(|node| 1 + node.text().map_or(0, str::len) / BYTES_IN_A_VALUE + weight(node.children()))
        .sum()
}

/// Drops what the keys in `path` lead to, and returns whether it was there. A name may have dots of its own.
pub(super) fn drop_key(entries: &mut Vec<Node>, path: &str) -> bool {
    if let Some(index) = entries.iter().position(|entry| entry.key() == path) {
        entries.remove(index);
        return true;
    }
    entries.iter_mut().any(|entry| {
        let rest = path.strip_prefix(entry.key()).and_then(|rest| rest.strip_prefix('.'));
        match (rest, &mut entry.value) {
            (Some(rest), Value::Table(entries)) => drop_key(entries, rest),
            (Some(_), Value::Invalid) => true,
            _ => false,
        }
    })
}

/// The name that an entry is, or the first that it has.
fn name_in<'n>(entry: &'n Node) -> Option<&'n str> {
    let name = |node: &'n Node| if let Value::Text(name) = &node.value { Some(&**name) } else { None };
    name(entry).or_else(|| entry.children().iter().find_map(name))
}

fn matches(pattern: &Node, entry: &Node) -> bool {
    match (&pattern.value, &entry.value) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Number(a), Value::Number(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Code(a), Value::Code(b)) => a == b || without_layout(a) == without_layout(b),
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| matches(a, b)),
        (Value::Table(wanted), Value::Table(entries)) => wanted.iter().all(|wanted| {
            let found = position_of(entries, wanted.key());
            found.is_ok_and(|index| matches(wanted, &entries[index]))
        }),
        _ => false,
    }
}
