//! Checks an edit of a list against the shape of the list's entries.

use std::rc::Rc;

use toml::de::{DeTable, DeValue};

use super::check::{Checker, Toml, describe};
use super::editing;
use super::node::{Node, Path, Step, Value};
use super::shape::{Record, Shape};
use crate::content::report::{Place, Severity};

impl<'a> Checker<'a, '_> {
    /// `remove`, `change` and `append`, for a list of `entry`.
    pub fn list_edit(&mut self, node: &Node<'a>, table: DeTable<'a>, entry: &'static Shape) -> Vec<Node<'a>> {
        let (parent, mut parts) = (Rc::new(node.path.clone()), Vec::new());
        for (key, toml) in table {
            let place = self.source.at(key.span());
            let path = parent.join(Step::Key(key.into_inner()));
            parts.push(match path.key() {
                "remove" | "append" => self.node(path, place, toml, Shape::List(entry)),
                "change" => self.changes(path, place, toml, *entry),
                _ => self.unknown_key(node, path, place, toml, &editing::LIST_EDIT, &[]),
            });
        }
        parts
    }

    fn changes(&mut self, path: Path<'a>, key_place: Place<'a>, toml: Toml<'a>, entry: Shape) -> Node<'a> {
        let mut list = Node { path, key_place, place: self.source.at(toml.span()), value: Value::Invalid };
        let problem = match (entry.record(), toml.into_inner()) {
            (Some(record), DeValue::Array(changes)) => {
                let parent = Rc::new(list.path.clone());
                let changes = changes.into_iter().enumerate();
                let changes = changes
                    .map(|(index, toml)| self.change(parent.join(Step::Index(index)), toml, entry, record));
                list.value = Value::List(changes.collect());
                return list;
            }
            (Some(_), other) => format!("expected a list in square brackets, found {}", describe(&other)),
            (None, _) => "`change` is for a list of tables; here, use `remove` and `append`".to_owned(),
        };
        self.report.add(Severity::Error, list.place, list.path.label(), problem);
        list
    }

    fn change(&mut self, path: Path<'a>, toml: Toml<'a>, entry: Shape, record: &Record) -> Node<'a> {
        let place = self.source.at(toml.span());
        let mut node = Node { path, key_place: place, place, value: Value::Invalid };
        if let DeValue::Table(mut table) = toml.into_inner()
            && let Some((key, pattern)) = table.remove_entry("where")
        {
            let path = Rc::new(node.path.clone()).join("where".into());
            let pattern = self.node(path, self.source.at(key.span()), pattern, entry);
            let mut entries = self.record(&node, table, record, &[editing::UNSET]);
            entries.push(pattern);
            node.value = Value::table(entries);
        } else {
            let message = "an entry of `change` is a table with `where`, which says what to change";
            self.report.add(Severity::Error, place, node.path.label(), message.to_owned());
        }
        node
    }
}
