//! The names of every table, and `[renames]`.

use std::collections::{BTreeMap, BTreeSet};

use super::Builder;
use crate::content::document::{Document, Node, keys, position_of};
use crate::content::report::Report;
use crate::definitions::TagDef;
use crate::dense::Dense;
use crate::formula::is_reserved;
use crate::index::*;
use crate::names::{Name, Names};
use crate::{Table, limits};

/// The key that holds a table's definitions, and its renames.
pub(crate) fn section_of(table: Table) -> &'static str {
    keys::RENAMES.keys[0][table as usize].name
}

pub(super) fn declare(document: &Document<'_>, report: &mut Report) -> Option<Names> {
    let mut names = Names::default();
    let bare = |name: &str| Name { name: name.into(), display: None };
    let defined = |node: &Node| Name { name: node.key().into(), display: node.word("name").map(Box::from) };
    let labels = document.section("labels");
    let labelled = |tag: &str| match position_of(labels, tag) {
        Ok(position) => defined(&labels[position]),
        Err(_) => bare(tag),
    };
    for &table in Table::ALL {
        let entries = match table {
            Table::Tags => document.tags().into_iter().map(labelled).collect(),
            Table::Args => args(document).into_iter().map(bare).collect(),
            Table::AffixPools => BTreeSet::from_iter(super::pools_named(document).map(|it| it.0))
                .into_iter()
                .map(bare)
                .collect(),
            _ => document.section(section_of(table)).iter().map(defined).collect(),
        };
        names.set(table, entries);
    }
    names.variables = super::variables::declare(document);
    check_clashes(document, &names, report);
    check_option_names(document, report);
    is_within_limits(document, &names, report).then_some(names)
}

fn args<'d>(document: &'d Document) -> BTreeSet<&'d str> {
    let mut args = BTreeSet::new();
    document.visit_args(|arg, _| _ = args.insert(arg));
    args
}

/// An arg of one of these names hides that option of `apply`, which would change what earlier layers' scripts mean.
fn check_option_names(document: &Document, report: &mut Report) {
    let mut readers = BTreeMap::<&str, &Node>::new();
    document.visit_args(|arg, node| {
        let is_earliest = || readers.get(arg).is_none_or(|first| node.place.layer() < first.place.layer());
        if ["stacks", "level", "from"].contains(&arg) && is_earliest() {
            readers.insert(arg, node);
        }
    });
    for (arg, node) in readers.into_iter().filter(|(_, node)| node.place.layer() > 0) {
        report.at_value(node, format!("only the first layer may bring in an arg called `{arg}`, since it hides that option of `apply`; give it another name"));
    }
}

fn check_clashes(document: &Document, names: &Names, report: &mut Report) {
    let defined = |table, name| Some(&document.section(section_of(table))[names.find(table, name)? as usize]);
    for (section, noun) in [("attributes", "an attribute"), ("relations", "a relation")] {
        for node in document.section(section) {
            let first = node.key().split('.').next().unwrap_or_default();
            if is_reserved(first) {
                report.error(
                    node.key_place,
                    format!("the name of {noun} cannot start with `{first}`, which is a word of formulas"),
                );
            } else if let Some(relation) =
                defined(Table::Relations, first).filter(|_| section == "attributes")
            {
                report.error(
                    node.key_place,
                    format!("the name of {noun} cannot start with `{first}`, which is a relation"),
                );
                report.also(relation.key_place, "the relation");
            }
        }
    }
    for title in document.section("titles") {
        if let Some(item) = defined(Table::Items, title.key()) {
            report.error(
                title.key_place,
                format!("`{}` is defined twice: items and titles share their names", title.key()),
            );
            report.also(item.key_place, "defined as an item here");
        }
    }
}

fn is_within_limits(document: &Document, names: &Names, report: &mut Report) -> bool {
    let before = report.count();
    let attributes = names.table(Table::Attributes).len().max(1);
    let anywhere = || document.sections().find_map(|(_, entries)| entries.first());
    let tables = Table::ALL.iter().map(|&table| (section_of(table), names.table(table).len()));
    let others =
        ["calculations", "executions", "traits"].map(|section| (section, document.section(section).len()));
    for (section, count) in tables.chain(others) {
        let (limit, reason) = match section {
            "relations" => (limits::RELATIONS, String::new()),
            "groups" => (limits::GROUPS, String::new()),
            "kinds" if limits::KIND_ATTRIBUTE_PAIRS / attributes < limits::NAMES => {
                (limits::KIND_ATTRIBUTE_PAIRS / attributes, format!(" when it has {attributes} attributes"))
            }
            _ => (limits::NAMES, String::new()),
        };
        if let Some(last) = document.section(section).last().or_else(anywhere).filter(|_| count > limit) {
            report.error(last.key_place, format!("content may have at most {limit} {section}{reason}"));
        }
    }
    report.count() == before
}

pub(super) fn tag_tree(names: &Names) -> Dense<TagIx, TagDef> {
    let tag = |(index, entry): (u32, &Name)| TagDef {
        parent: entry.name.rsplit_once('.').and_then(|(parent, _)| names.index_of(parent)),
        last: TagIx::new(index),
    };
    let mut tags: Dense<TagIx, TagDef> = names.table(Table::Tags).indexed().map(tag).collect();
    for index in tags.indices().rev() {
        if let TagDef { parent: Some(parent), last } = tags[index] {
            tags[parent].last = tags[parent].last.max(last);
        }
    }
    tags
}

impl Builder<'_> {
    pub(super) fn renames(&mut self) {
        let mut renames = BTreeMap::<(Table, &str), (&Node, u32)>::new();
        for list in self.document.section("renames") {
            let Some(&table) = Table::ALL.iter().find(|&&table| section_of(table) == list.key()) else {
                continue;
            };
            for node in list.children() {
                let (old, noun) = (node.key(), table.noun());
                let is_defined = self.names.find(table, old).is_some();
                // Unreal keeps redirects long after they have stopped meaning anything.
                if node.place.cell.is_some() {
                    let new = node.text().and_then(|new| self.names.find(table, new)).filter(|_| !is_defined);
                    if let Some(new) = new {
                        renames.entry((table, old)).or_insert((node, new));
                    }
                } else if is_defined {
                    self.report.at_key(
                        node,
                        format!("the {noun} `{old}` is still defined, so it cannot also be an old name"),
                    );
                } else if let Some(new) = self.id_in(table, node)
                    && let Some((first, _)) = renames.insert((table, old), (node, new))
                {
                    self.report.error(node.key_place, format!("the {noun} `{old}` is renamed twice"));
                    self.report.also(first.key_place, "first renamed here");
                }
            }
        }
        self.defs.renames =
            renames.into_iter().map(|((table, old), (_, new))| (table, old.into(), new)).collect();
    }
}
