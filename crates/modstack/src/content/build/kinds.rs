//! Kinds, with all that they extend merged in.

use std::collections::BTreeMap;

use super::Builder;
use super::kind_edits::is_edited;
use crate::content::ancestry::parents_first;
use crate::content::document::Node;
use crate::definitions::{AttributeDef, KindDef, PublicItems, Role};
use crate::formula::{Read, Storage, What, Who};
use crate::index::*;
use crate::{Num, Table, limits};

impl Builder<'_> {
    /// If the attributes have errors, nothing is known of what a kind lacks.
    pub(super) fn kinds(&mut self, attributes_are_sound: bool) {
        let nodes = self.document.section("kinds");
        let before = self.report.count();
        let mut parents: Vec<Option<KindIx>> = nodes.iter().map(|node| self.id_at(node, "extends")).collect();
        let (order, cycles) =
            parents_first(nodes.len(), |kind| Some(parents[kind]?.as_usize()), |kind| nodes[kind].key());
        for (last, path) in cycles {
            let extends = nodes[last].get("extends").unwrap_or(&nodes[last]);
            self.report
                .at_value(extends, format!("a kind cannot extend itself, and this is a cycle: {path}"));
            parents[last] = None;
        }
        let needs: Vec<_> = self.defs.attributes.iter().map(needs).collect();
        let empty = KindDef::default();
        let mut kinds = vec![empty.clone(); nodes.len()];
        let mut held = 0;
        for &index in &order {
            let node = &nodes[index];
            let mut kind = parents[index].map_or(&empty, |parent| &kinds[parent.as_usize()]).clone();
            kind.attributes = match node.get("attributes") {
                None if parents[index].is_none() => self.defs.attributes.indices().collect(),
                Some(list) if is_edited(list) => self.edited_attributes(list, &needs),
                _ => {
                    with_needs(self.listed_attributes(node.each("attributes")).chain(kind.attributes), &needs)
                }
            };
            kind.tags.extend(self.ids_at::<TagIx>(node, "tags"));
            kind.effects.extend(self.held_effects(node));
            kind.public_items = match node.word("public_items") {
                None => kind.public_items,
                Some("worn") => PublicItems::Worn,
                Some("all") => PublicItems::All,
                Some(_) => PublicItems::None,
            };
            held += kind.tags.len() + kind.effects.len();
            if held > limits::KIND_ATTRIBUTE_PAIRS {
                let limit = limits::KIND_ATTRIBUTE_PAIRS;
                return self.report.at_key(
                    node,
                    format!("all kinds together may have {limit} tags and effects, inherited ones included"),
                );
            }
            kinds[index] = kind;
        }
        let lists_are_sound =
            attributes_are_sound && self.report.count() == before && nodes.iter().all(Node::is_sound);
        for index in order {
            let inherited = parents[index].iter().flat_map(|&parent| &kinds[parent.as_usize()].bases);
            let mut bases: BTreeMap<AttributeIx, Num> = inherited.copied().collect();
            let has = lists_are_sound.then_some(kinds[index].attributes.as_slice());
            bases.extend(nodes[index].each("base").iter().filter_map(|base| self.base(base, has)));
            kinds[index].bases = bases.into_iter().collect();
        }
        self.defs.kinds = kinds.into();
    }

    /// The attributes at or beneath each name in the kind's list.
    pub(super) fn listed_attributes(&mut self, list: &[Node]) -> impl Iterator<Item = AttributeIx> + use<> {
        let table = self.names.table(Table::Attributes);
        let mut ranges = Vec::new();
        for node in list {
            let Some(name) = node.text() else { continue };
            // `/` comes straight after `.`, and before every character of a segment.
            let [start, end] = [name, &format!("{name}/")]
                .map(|bound| table.partition_point(|entry| &*entry.name < bound) as u32);
            if start == end {
                self.id::<AttributeIx>(node);
            }
            ranges.push((start, end));
        }
        ranges.sort_unstable();
        ranges.dedup();
        ranges.into_iter().flat_map(|(start, end)| start..end).map(AttributeIx::new)
    }

    /// One entry of a kind's `base`. `has` is the kind's attributes, if they are known.
    fn base(&mut self, node: &Node, has: Option<&[AttributeIx]>) -> Option<(AttributeIx, Num)> {
        let (attribute, name) = (self.id_of_key::<AttributeIx>(node)?, node.key());
        let problem = match self.storage[attribute]? {
            Storage::Derived => {
                format!("the base of `{name}` is derived from a formula, so a kind cannot set it")
            }
            Storage::Meta => format!("`{name}` is a meta attribute, so it has no base to set"),
            _ if has.is_some_and(|has| has.binary_search(&attribute).is_err()) => {
                format!("this kind does not have `{name}`; add it to the kind's `attributes`")
            }
            Storage::Stored | Storage::Pool => return Some((attribute, node.number()?)),
        };
        self.report.at_key(node, problem);
        None
    }
}

/// The attributes that an entity must have to have this one.
fn needs(attribute: &AttributeDef) -> Vec<AttributeIx> {
    let (mut needs, start) = match &attribute.role {
        Role::Meta(meta) => (meta.pools.clone(), None),
        Role::Pool { start, .. } => (Vec::new(), start.as_ref()),
        Role::Stored(_) | Role::Derived(_) => (Vec::new(), None),
    };
    for formula in attribute.live_formulas().chain(start) {
        formula.expr.live_reads(|read| {
            if let Read { who: Who::Target, what: What::Value(read) | What::Base(read) | What::Bonus(read) } =
                read
            {
                needs.push(read);
            }
        });
    }
    needs.sort_unstable();
    needs.dedup();
    needs
}

fn with_needs(listed: impl Iterator<Item = AttributeIx>, needs: &[Vec<AttributeIx>]) -> Vec<AttributeIx> {
    let (mut has, mut pending) = (vec![false; needs.len()], Vec::from_iter(listed));
    while let Some(attribute) = pending.pop() {
        if !std::mem::replace(&mut has[attribute.as_usize()], true) {
            pending.extend(&needs[attribute.as_usize()]);
        }
    }
    AttributeIx::up_to(needs.len() as u32).filter(|&attribute| has[attribute.as_usize()]).collect()
}
