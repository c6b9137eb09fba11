//! From the text of content files to one tree of definitions.

mod check;
pub(super) mod editing;
mod gaps;
pub(super) mod keys;
mod list_edit;
mod node;
pub(super) mod shape;
mod syntax;
pub(super) mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) use check::is_whole;
pub(super) use gaps::Gaps;
pub(super) use node::{Node, Path, Step, Value, position_of};
use toml::Spanned;
use toml::de::DeValue;

use super::report::{Report, Source};
use crate::formula::args_read;
use crate::limits;

/// The entries under each top-level key, from every file.
#[derive(Default)]
pub(super) struct Document<'a> {
    sections: BTreeMap<&'static str, Vec<Node<'a>>>,
    pub gaps: Gaps<'a>,
    /// Whether some definition may not be written out in full.
    pub needs_merging: bool,
}

impl<'a> Document<'a> {
    pub fn add_file(&mut self, source: &'a Arc<Source>, report: &mut Report) {
        let Some(table) = syntax::parse(source, report) else {
            return self.gaps.add_text(&source.text);
        };
        let toml = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let shape = shape::Shape::Record(&keys::FILE);
        let root =
            check::Checker { source, report, gaps: &mut self.gaps, needs_merging: &mut self.needs_merging }
                .node(Path::ROOT, source.whole(), toml, shape);
        let Value::Table(sections) = root.value else { return };
        for section in sections {
            match (keys::FILE.key(section.path.key()), section.value) {
                (Some(key), Value::List(entries) | Value::Table(entries)) => self.add(key.name, entries),
                (Some(_), _) => self.gaps.add_text(&source.text),
                (None, _) => {}
            }
        }
    }

    pub fn add(&mut self, section: &'static str, entries: impl IntoIterator<Item = Node<'a>>) {
        self.sections.entry(section).or_default().extend(entries);
    }

    pub fn section(&self, section: &str) -> &[Node<'a>] {
        self.sections.get(section).map_or(&[], Vec::as_slice)
    }

    pub fn section_mut(&mut self, section: &str) -> &mut [Node<'a>] {
        self.sections.get_mut(section).map_or(&mut [], Vec::as_mut_slice)
    }

    pub fn take(&mut self, section: &str) -> Vec<Node<'a>> {
        self.sections.remove(section).unwrap_or_default()
    }

    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &[Node<'a>])> {
        self.sections.iter().map(|(&section, entries)| (section, entries.as_slice()))
    }

    /// The declared tags and those that they imply, sorted.
    pub fn tags(&self) -> Vec<&str> {
        let mut tags = BTreeSet::new();
        for mut tag in self.section("tags").iter().filter_map(Node::text) {
            // Past the limit the content is refused, and the rest need not be worked out.
            while tags.len() <= limits::NAMES
                && tags.insert(tag)
                && let Some((parent, _)) = tag.rsplit_once('.')
            {
                tag = parent;
            }
        }
        tags.into_iter().collect()
    }

    /// Tells `visit` of each arg that a formula or script reads, with the node that has it.
    pub fn visit_args<'d>(&'d self, mut visit: impl FnMut(&'d str, &'d Node<'a>)) {
        for definition in self.sections.values().flatten() {
            definition.walk(&mut |node| {
                if let Value::Code(code) = &node.value {
                    args_read(code).into_iter().for_each(|arg| visit(arg, node));
                }
            });
        }
    }

    /// Sorts the definitions by name, which is the order of their ids, and drops those that repeat one.
    pub fn sort_and_deduplicate(&mut self, report: &mut Report) {
        for (section, entries) in &mut self.sections {
            if matches!(*section, "tags" | "import" | "renames" | "patch" | "layer") {
                continue;
            }
            entries.sort_by(|a, b| (a.key(), a.place.layer()).cmp(&(b.key(), b.place.layer())));
            entries.dedup_by(|second, first| {
                let is_later = first.place.layer() != second.place.layer();
                let repeats = first.key() == second.key() && !(is_later && *section == "scenarios");
                if repeats && !first.is_invalid() && !second.is_invalid() {
                    let advice = match *section {
                        _ if !is_later => String::new(),
                        "settings" => "; to change an earlier layer's, write `[patch.settings]`".to_owned(),
                        _ => format!(
                            "; to change an earlier layer's, write `[patch.{section}.{}]`",
                            editing::as_key(second.key())
                        ),
                    };
                    report.error(
                        second.key_place,
                        format!("`{}` is defined twice in `{section}`{advice}", second.key()),
                    );
                    report.also(first.key_place, "first defined here");
                }
                repeats
            });
        }
    }
}
