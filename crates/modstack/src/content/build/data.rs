//! The `data` tables, which the engine only hands back.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Builder, section_of};
use crate::Table;
use crate::content::document::{Node, Value};
use crate::data::{Data, DataValue};
use crate::index::*;
use crate::limits::{DATA_VALUES, NAME_BYTES};

impl<'a> Builder<'a> {
    /// Each definition of `table` with its index. A tag's is its label.
    pub(super) fn definitions_of(&self, table: Table) -> Vec<(u32, &'a Node<'a>)> {
        match table {
            Table::Tags => {
                let labels = self.document.section("labels").iter();
                labels.filter_map(|label| Some((self.names.find(table, label.key())?, label))).collect()
            }
            _ => (0..).zip(self.document.section(section_of(table))).collect(),
        }
    }

    pub(super) fn data(&mut self) {
        for label in self.document.section("labels") {
            self.id_of_key::<TagIx>(label);
        }
        let mut all = BTreeMap::new();
        for &table in Table::ALL {
            for (index, definition) in self.definitions_of(table) {
                let Some(data) = definition.get("data") else { continue };
                let mut values = BTreeMap::new();
                if let Err((node, problem)) = flatten(data, "", &mut values) {
                    self.report.at_key(node, problem);
                }
                all.insert((table, index), Data::new(values));
            }
        }
        self.defs.data = Arc::new(all);
    }
}

/// Adds all that is within a table or a list, under keys that start with `prefix`.
fn flatten<'n>(
    node: &'n Node<'n>,
    prefix: &str,
    values: &mut BTreeMap<String, DataValue>,
) -> Result<(), (&'n Node<'n>, String)> {
    for (position, child) in node.children().iter().enumerate() {
        let key = match node.value {
            Value::List(_) => format!("{prefix}{position}"),
            _ => format!("{prefix}{}", child.key()),
        };
        if key.len() > NAME_BYTES {
            return Err((
                child,
                format!("a key of `data`, with those above it, may be {NAME_BYTES} bytes long"),
            ));
        }
        match &child.value {
            Value::Bool(flag) => drop(values.insert(key, DataValue::Flag(*flag))),
            Value::Number(number) => drop(values.insert(key, DataValue::Number(*number))),
            Value::Text(text) => drop(values.insert(key, DataValue::Text(text.replace("\r\n", "\n")))),
            _ => flatten(child, &(key + "."), values)?,
        }
        if values.len() > DATA_VALUES {
            return Err((child, format!("a definition's `data` may hold {DATA_VALUES} values")));
        }
    }
    Ok(())
}
