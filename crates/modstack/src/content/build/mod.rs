//! From the document to definitions: resolves names, compiles formulas, and applies the language's rules.
//!
//! What is wrong is reported and then left out, so that the rest can still be checked.

mod abilities;
mod affixes;
mod applications;
mod attributes;
mod cycles;
mod data;
mod effects;
mod formulas;
mod gear;
mod kind_edits;
mod kinds;
mod modifiers;
mod names;
mod reactions;
mod slots;
mod stats;
#[cfg(test)]
mod tests;
mod variables;
#[cfg(feature = "fluent")]
mod words;

pub(super) use affixes::pools_named;
pub(super) use cycles::owner;
pub(super) use kind_edits::write_out_attributes;
pub(super) use names::section_of;

use super::document::{Document, Node, position_of};
use super::report::{Report, did_you_mean, listed};
use crate::definitions::{Definitions, RelationDef};
use crate::dense::Dense;
use crate::formula::{Compiler, Storage};
use crate::index::*;
use crate::names::Names;
use crate::rules::graph::Graph;
use crate::{Num, Table};

pub(super) struct Built {
    pub defs: Definitions,
    pub graph: Graph,
    /// By their places in the document.
    pub unused_calculations: Vec<usize>,
    /// They join `defs` once they have their translations.
    #[cfg(feature = "fluent")]
    pub words: crate::words::Words,
}

struct Builder<'a> {
    document: &'a Document<'a>,
    names: &'a Names,
    report: &'a mut Report,
    compiler: Compiler<'a>,
    defs: Definitions,
    /// For each attribute; `None` if an error has left it in doubt.
    storage: Dense<AttributeIx, Option<Storage>>,
    /// For each execution; `None` if it has errors.
    execution_reads: Dense<ExecutionIx, Option<formulas::ExecutionReads>>,
    /// For each named effect, what keeps it from being held.
    unholdable: Dense<EffectIx, Option<String>>,
    /// The named effect being built.
    owner: Option<EffectIx>,
}

/// `None` if the content is past a limit, and so not worth checking further.
pub(super) fn build(document: &Document, report: &mut Report) -> Option<Built> {
    let names = names::declare(document, report)?;
    let storage: Dense<_, _> = document.section("attributes").iter().map(attributes::storage).collect();
    let mut defs = Definitions { tags: names::tag_tree(&names), ..Definitions::default() };
    let compiler = formulas::compiler(document, &names, &storage, &mut defs, report);
    let (execution_reads, unholdable) = Default::default();
    let mut builder = Builder {
        document,
        names: &names,
        report,
        compiler,
        defs,
        storage,
        execution_reads,
        unholdable,
        owner: None,
    };
    builder.plain_tables();
    builder.renames();
    builder.curves();
    let attributes_are_sound = builder.attributes();
    builder.executions();
    builder.effects();
    builder.kinds(attributes_are_sound);
    builder.gear();
    builder.abilities();
    builder.data();
    #[cfg(feature = "fluent")]
    let words = builder.words();
    let unused_calculations = builder.compiler.unused_calculations();
    let Builder { mut defs, .. } = builder;
    defs.names = names;
    let graph = Graph::new(&defs);
    cycles::check(document, &defs, &graph, report);
    Some(Built {
        defs,
        graph,
        unused_calculations,
        #[cfg(feature = "fluent")]
        words,
    })
}

impl<'a> Builder<'a> {
    fn plain_tables(&mut self) {
        let section = |key| self.document.section(key).iter();
        let relation = |node: &Node| RelationDef { inherit: node.flag("inherit") != Some(false) };
        self.defs.relations = section("relations").map(relation).collect();
        self.defs.slots = section("slots").map(|slot| slot.whole("positions").unwrap_or(1)).collect();
        for group in section("groups") {
            if let Some(weights) = group.get("weights").filter(|weights| weights.children().is_empty()) {
                self.report.at_value(weights, "a group needs at least one weight");
            }
            self.defs.groups.add(group.each("weights").iter().filter_map(Node::number).collect());
        }
        let cooldown = section("settings").find(|setting| setting.key() == "title_cooldown");
        self.defs.title_cooldown = cooldown.and_then(Node::number).unwrap_or(Num::ONE);
        if let Some(cooldown) = cooldown.filter(|_| self.defs.title_cooldown < Num::ZERO) {
            self.report.at_value(cooldown, "`title_cooldown` cannot be negative");
        }
    }

    /// The definition that the text of `node` names.
    fn id<I: Named>(&mut self, node: &Node) -> Option<I> {
        self.id_in(I::TABLE, node).map(I::new)
    }

    fn id_in(&mut self, table: Table, node: &Node) -> Option<u32> {
        let name = node.text()?;
        self.names.find(table, name).or_else(|| {
            let message = self.unknown_in(table, name)?;
            self.report.at_value(node, message);
            None
        })
    }

    /// The definition that the key of `node` names.
    fn id_of_key<I: Named>(&mut self, node: &Node) -> Option<I> {
        self.names.index_of(node.key()).or_else(|| {
            let message = self.unknown_in(I::TABLE, node.key())?;
            self.report.at_key(node, message);
            None
        })
    }

    fn id_at<I: Named>(&mut self, record: &Node, key: &str) -> Option<I> {
        self.id(record.get(key)?)
    }

    fn ids_at<I: Named>(&mut self, record: &Node, key: &str) -> Vec<I> {
        record.each(key).iter().filter_map(|node| self.id(node)).collect()
    }

    /// The place, among the definitions of `section`, of the one that `node` names.
    fn position<I: Ix>(&mut self, section: &str, noun: &str, node: &Node) -> Option<I> {
        let (name, entries) = (node.text()?, self.document.section(section));
        let found = position_of(entries, name).ok();
        if found.is_none() && !self.document.gaps.may_hide(noun, name) {
            let hint = did_you_mean(self.report.nearest(name, entries.iter().map(Node::key)));
            self.report.at_value(node, format!("unknown {noun} `{name}`{hint}"));
        }
        found.map(|index| I::new(index as u32))
    }

    /// What to say of a name that `table` lacks, unless a file that could not be read may define it.
    fn unknown_in(&mut self, table: Table, name: &str) -> Option<String> {
        if self.document.gaps.may_hide(table.noun(), name) {
            return None;
        }
        let nearest = self.report.nearest(name, self.names.table(table).iter().map(|entry| &*entry.name));
        let hint = match table {
            Table::Tags if nearest.is_none() => "; declare it in `tags`".to_owned(),
            Table::Args => format!(", which no formula reads{}", did_you_mean(nearest)),
            _ => did_you_mean(nearest),
        };
        Some(format!("unknown {} `{name}`{hint}", table.noun()))
    }

    /// Reports each of `keys` that `record` has, as meaning nothing on `what`.
    fn forbid(&mut self, record: &Node, keys: &[&str], what: impl std::fmt::Display) {
        for node in record.children().iter().filter(|node| keys.contains(&node.key())) {
            self.report.at_key(node, format!("`{}` means nothing on {what}", node.key()));
        }
    }

    /// The entry of `record` under the one of `keys` that it must have.
    fn one_of<'n>(&mut self, record: &'n Node<'n>, keys: &[&str], noun: &str) -> Option<&'n Node<'n>> {
        let mut found = record.children().iter().filter(|node| keys.contains(&node.key()));
        match (found.next(), found.next()) {
            (Some(only), None) => return Some(only),
            (Some(first), Some(second)) if !first.is_invalid() => {
                let both = listed([first.key(), second.key()], "and");
                self.report.at_key(second, format!("{noun} takes only one of {both}"));
            }
            (None, _) if record.is_sound() => {
                self.report
                    .at_key(record, format!("{noun} needs one of {}", listed(keys.iter().copied(), "or")));
            }
            _ => {}
        }
        None
    }

    /// The entries under `key`, or none if there are more than `limit`.
    fn limited<'n>(&mut self, record: &'n Node<'n>, key: &str, limit: usize) -> &'n [Node<'n>] {
        match record.get(key) {
            Some(list) if list.children().len() > limit => {
                let count = list.children().len();
                self.report.at_key(list, format!("`{key}` may have {limit} entries, and has {count}"));
                &[]
            }
            _ => record.each(key),
        }
    }
}
