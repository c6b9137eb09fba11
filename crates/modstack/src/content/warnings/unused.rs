//! Definitions that nothing names.
//!
//! Games reach effects, kinds, relations, items, titles and abilities from code, and read derived attributes and
//! pools there, so those are left alone. So is all that is imported, since such files are shared with other tools.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::build::Built;
use crate::content::document::{Document, Node};
use crate::content::report::Report;
use crate::definitions::Role;
use crate::names::continues_name;

/// The most prefixes before an attribute's name, as in `hit.source.Attack`.
const PREFIXES: usize = 2;

pub(super) fn check(document: &Document, built: &Built, report: &mut Report) {
    let words = words(document);
    let is_named = |name: &str| words.contains(name);
    let is_covered =
        |name: &str| name.match_indices('.').any(|(dot, _)| is_named(&name[..dot])) || is_named(name);
    let typed = |section| document.section(section).iter().filter(|node| node.place.cell.is_none());
    let mut warn = |node: &Node, noun: &str, name: &str| {
        report.warn(node, format!("the {noun} `{name}` is unused: no other definition or scenario names it"));
    };

    for &index in &built.unused_calculations {
        let node = &document.section("calculations")[index];
        warn(node, "calculation", node.key());
    }
    for section in ["executions", "curves", "groups", "traits", "slots", "sets"] {
        for node in typed(section).filter(|node| !is_named(node.key())) {
            warn(node, section.trim_end_matches('s'), node.key());
        }
    }
    for (node, def) in document.section("attributes").iter().zip(built.defs.attributes.iter()) {
        if matches!(def.role, Role::Stored(_)) && !is_covered(node.key()) {
            warn(node, "attribute", node.key());
        }
    }
    let is_above_a_word = |tag: &str| {
        let beneath = format!("{tag}.");
        words.range(beneath.as_str()..).next().is_some_and(|word| word.starts_with(&beneath))
    };
    let mut declared = BTreeMap::<&str, Vec<&Node>>::new();
    for node in typed("tags") {
        declared.entry(node.text().unwrap_or_default()).or_default().push(node);
    }
    for (tag, nodes) in declared.iter().filter(|(tag, _)| !is_covered(tag) && !is_above_a_word(tag)) {
        warn(nodes[0], "tag", tag);
    }
    for (tag, nodes) in &declared {
        for nodes in nodes.chunk_by(|a, b| a.place.layer() == b.place.layer()) {
            for again in &nodes[1..] {
                report.warn(again, format!("the tag `{tag}` is declared twice"));
                report.also(nodes[0].place, "first declared here");
            }
        }
    }
}

/// Everything within definitions and scenarios that could be a name.
fn words<'d>(document: &'d Document) -> BTreeSet<&'d str> {
    let mut words = BTreeSet::new();
    let is_in_name = |c: char| c == '.' || continues_name(c);
    let mut note = |text: &'d str| {
        let code = text.lines().filter_map(|line| line.split('#').next());
        for word in code.flat_map(|line| line.split(|c| !is_in_name(c))) {
            let unprefixed = word.match_indices('.').take(PREFIXES).map(|(dot, _)| &word[dot + 1..]);
            words.extend(unprefixed.chain([word]));
        }
    };
    let sections = document
        .sections()
        .filter(|(section, _)| !matches!(*section, "tags" | "import" | "renames" | "labels"));
    let definitions = sections.flat_map(|(_, entries)| entries);
    for definition in definitions.flat_map(|it| std::iter::once(it).chain(it.get("figures"))) {
        definition.walk(&mut |node| {
            node.text().filter(|_| node.key() != "name").into_iter().for_each(&mut note);
            node.rules().map(Node::key).for_each(&mut note);
        });
    }
    words
}
