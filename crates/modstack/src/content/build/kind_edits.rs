//! A kind's `attributes` after edits, which act on the attributes that the list stands for.

use std::collections::BTreeMap;
use std::slice;

use super::Builder;
use crate::content::document::{Document, Node, Step, Value};
use crate::definitions::Definitions;
use crate::index::*;

/// Whether the list holds more than names: `true` for all attributes, or a removal.
pub(super) fn is_edited(list: &Node) -> bool {
    list.children().iter().any(|entry| matches!(entry.value, Value::Bool(_) | Value::Edit(_)))
}

impl Builder<'_> {
    pub(super) fn edited_attributes(&mut self, list: &Node, needs: &[Vec<AttributeIx>]) -> Vec<AttributeIx> {
        let mut has = vec![false; needs.len()];
        let mut removals = BTreeMap::<AttributeIx, &Node>::new();
        for entry in list.children() {
            match &entry.value {
                Value::Bool(_) => has.fill(true),
                Value::Edit(name) => {
                    let named: Vec<_> = self.listed_attributes(name).collect();
                    let had: Vec<_> =
                        named.iter().filter(|&&it| std::mem::take(&mut has[it.as_usize()])).collect();
                    if had.is_empty() && !named.is_empty() {
                        let name = name[0].text().unwrap_or_default();
                        self.report.at_value(
                            entry,
                            format!("this kind does not have `{name}`, so it cannot be removed"),
                        );
                    }
                    removals.extend(had.into_iter().map(|&attribute| (attribute, entry)));
                }
                _ => {
                    // What the kind removes itself comes back only by name, so that still needing it is an error.
                    let may_return =
                        |it: &&AttributeIx| removals.get(it).is_none_or(|removal| removal.place.is_inherited);
                    let mut pending: Vec<_> = self.listed_attributes(slice::from_ref(entry)).collect();
                    while let Some(attribute) = pending.pop() {
                        if !std::mem::replace(&mut has[attribute.as_usize()], true) {
                            pending.extend(needs[attribute.as_usize()].iter().filter(may_return));
                        }
                    }
                }
            }
        }
        let kept: Vec<_> =
            AttributeIx::up_to(needs.len() as u32).filter(|&attribute| has[attribute.as_usize()]).collect();
        let attributes = self.document.section("attributes");
        for &attribute in &kept {
            for needed in needs[attribute.as_usize()].iter().filter(|&&needed| !has[needed.as_usize()]) {
                if let Some(removal) = removals.remove(needed) {
                    let [needed, needer] = [*needed, attribute].map(|index| &attributes[index.as_usize()]);
                    let message = format!(
                        "`{}` cannot be removed, because `{}` needs it; remove both, or neither",
                        needed.key(),
                        needer.key()
                    );
                    self.report.at_value(removal, message);
                    self.report.also(needer.key_place, "this needs it");
                }
            }
        }
        kept
    }
}

/// Replaces each edited list by the names that it came to, or by no list if that is all of them.
pub(crate) fn write_out_attributes(document: &mut Document, defs: &Definitions) {
    if !document.section("kinds").iter().any(|kind| kind.get("attributes").is_some_and(is_edited)) {
        return;
    }
    let names: Vec<_> =
        document.section("attributes").iter().map(|attribute| attribute.key().to_owned()).collect();
    for (kind, def) in document.section_mut("kinds").iter_mut().zip(defs.kinds.iter()) {
        let Some(list) =
            kind.children_mut().iter_mut().find(|key| key.key() == "attributes" && is_edited(key))
        else {
            continue;
        };
        let has = |index: usize| def.attributes.binary_search(&AttributeIx::new(index as u32)).is_ok();
        let entry = |value| {
            let mut entry = list.with(value);
            entry.path.step = Step::Implied("");
            entry
        };
        let entries = names.iter().enumerate().filter_map(|(index, name)| {
            let mut above = name
                .match_indices('.')
                .filter_map(|(dot, _)| names.binary_search_by(|it| it[..].cmp(&name[..dot])).ok());
            let text = || entry(Value::Text(name.clone().into()));
            // A name covers those beneath it, so only a removal can say that one of them is left out.
            if has(index) { Some(text()) } else { above.any(has).then(|| entry(Value::Edit(vec![text()]))) }
        });
        list.value = Value::List(entries.collect());
        if def.attributes.len() == names.len() {
            kind.take("attributes");
        }
    }
}
