//! `[layer]`: what each layer is called, and which it builds on.

use std::collections::BTreeMap;

use super::build::section_of;
use super::document::{Document, Node};
use super::report::{Report, did_you_mean};
use super::{Content, fingerprint};
use crate::definitions::Layers;

use crate::limits::NAME_BYTES;
use crate::{Rules, Table};

pub(super) struct LayerOrder {
    names: Vec<String>,
    /// For each layer, whether it needs each earlier one, itself or through others.
    needs: Vec<Vec<bool>>,
    hashes: Vec<u64>,
}

impl LayerOrder {
    /// Takes `[layer]` out of the document.
    pub fn read(content: &Content, document: &mut Document, report: &mut Report) -> LayerOrder {
        let count = content.layers.len();
        let (keys, mut tables) = (document.take("layer"), vec![Vec::<&Node>::new(); count]);
        for key in &keys {
            let table = &mut tables[key.place.layer()];
            match table.first().filter(|first| first.place.source.name != key.place.source.name) {
                Some(first) => {
                    report.error(key.key_place, "`[layer]` may stand in only one file of a layer");
                    report.also(first.key_place, "it is here too");
                }
                None => table.push(key),
            }
        }
        let key = |layer: usize, name: &str| tables[layer].iter().copied().find(|key| key.key() == name);

        let mut names: Vec<String> = Vec::new();
        for (index, layer) in content.layers.iter().enumerate() {
            let (written, file) = (key(index, "name"), layer.as_source());
            let name = written.and_then(Node::text).map_or_else(|| layer.default_name(), str::to_owned);
            let place = written.map_or(file.whole(), |node| node.place);
            if written.is_some()
                && (name.trim().is_empty() || name.len() > NAME_BYTES || name.contains(char::is_control))
            {
                report.error(place, format!("a layer's name is one line of 1 to {NAME_BYTES} bytes"));
            } else if names.contains(&name) {
                report.error(place, format!("two layers are called `{name}`; load it once, or give one another `name` under `[layer]`"));
            }
            names.push(name);
        }

        let places: BTreeMap<_, _> = names.iter().map(String::as_str).zip(0..count).rev().collect();
        let mut needs: Vec<Vec<bool>> = Vec::new();
        for (index, this) in names.iter().enumerate() {
            let mut is_needed = vec![false; index];
            for node in key(index, "needs").map_or(&[][..], Node::children) {
                let Some(name) = node.text() else { continue };
                let problem = match places.get(name).copied() {
                    Some(earlier) if is_needed.get(earlier) == Some(&true) => continue,
                    Some(earlier) if earlier < index => {
                        is_needed.iter_mut().zip(&needs[earlier]).for_each(|(is, through)| *is |= through);
                        is_needed[earlier] = true;
                        continue;
                    }
                    Some(same) if same == index => "is itself".to_owned(),
                    Some(_) => "must come before it".to_owned(),
                    None if document.gaps.may_hide("layer", name) => continue,
                    None => {
                        // Whatever that layer defines would be unknown too.
                        document.gaps.add_any("");
                        format!(
                            "is not loaded{}",
                            did_you_mean(report.nearest(name, names[..index].iter().map(String::as_str)))
                        )
                    }
                };
                report.at_value(node, format!("the layer `{this}` needs `{name}`, which {problem}"));
            }
            needs.push(is_needed);
        }
        let hashes = if count > 1 { fingerprint::of_layers(document, count) } else { Vec::new() };
        LayerOrder { names, needs, hashes }
    }

    pub fn name(&self, layer: usize) -> &str {
        &self.names[layer]
    }

    /// Whether `layer` is `other`, or needs it.
    pub fn builds_on(&self, layer: usize, other: usize) -> bool {
        layer == other || self.needs[layer].get(other) == Some(&true)
    }

    /// `document` has been merged.
    pub fn into_layers(self, document: &Document) -> Layers {
        let tables = Table::ALL.iter().filter(|_| self.names.len() > 1);
        let origins = tables.map(|&table| (table, origins(table, document))).collect();
        Layers { names: self.names.into_iter().map(Box::from).collect(), hashes: self.hashes, origins }
    }
}

/// The names of `table` that the first layer lacks, each with the first layer that has it.
fn origins<'d>(table: Table, document: &'d Document<'d>) -> BTreeMap<Box<str>, usize> {
    let mut firsts = BTreeMap::<&str, usize>::new();
    let mut note = |name: &'d str, node: &Node| {
        let first = firsts.entry(name).or_insert(usize::MAX);
        *first = node.place.layer().min(*first);
    };
    match table {
        Table::AffixPools => super::build::pools_named(document).for_each(|(name, node)| note(name, node)),
        Table::Tags => {
            for (node, tag) in document.section("tags").iter().filter_map(|node| Some((node, node.text()?))) {
                tag.match_indices('.')
                    .map(|(dot, _)| &tag[..dot])
                    .chain([tag])
                    .for_each(|tag| note(tag, node));
            }
        }
        Table::Args => document.visit_args(note),
        _ => document.section(section_of(table)).iter().for_each(|node| note(node.key(), node)),
    }
    firsts.into_iter().filter(|&(_, layer)| layer > 0).map(|(name, layer)| (name.into(), layer)).collect()
}

impl Rules {
    /// The names of the layers that the content was loaded from, in order. There is at least one.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.defs().layers.names.iter().map(|name| &**name)
    }

    /// The name of the layer that defines `id`. For a tag or an arg, that is the first to have it.
    pub fn layer_of<I: crate::Id>(&self, id: I) -> Result<&str, crate::Error> {
        Ok(self.defs().layer_of(I::TABLE, self.name(id)?).unwrap_or_default())
    }
}
