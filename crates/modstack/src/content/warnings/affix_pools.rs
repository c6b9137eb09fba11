//! Pools of affixes that only affixes name, or only items. Using a name declares it, so a slip is no error.

use std::collections::BTreeMap;

use crate::content::document::{Document, Node};
use crate::content::report::{Report, did_you_mean};

pub(super) fn check(document: &Document, report: &mut Report) {
    let filled = document.section("affixes").iter().filter_map(|affix| affix.get("pool"));
    let filled = first_uses(filled.filter_map(|node| Some((node.text()?, node))));
    let listed = document.section("items").iter().flat_map(|item| item.each("affixes"));
    let listed = first_uses(listed.map(|node| (node.key(), node)));
    for (uses, others, problem) in [
        (&filled, &listed, "is in no item's `affixes`, so no copy can get this affix"),
        (&listed, &filled, "has no affixes, so a copy gets none from it"),
    ] {
        for (name, node) in uses.iter().filter(|(name, _)| !others.contains_key(*name)) {
            let hint = did_you_mean(report.nearest(name, others.keys().copied()));
            report.warn(node, format!("the pool `{name}` {problem}{hint}"));
        }
    }
}

fn first_uses<'d>(uses: impl Iterator<Item = (&'d str, &'d Node<'d>)>) -> BTreeMap<&'d str, &'d Node<'d>> {
    let mut first = BTreeMap::new();
    uses.for_each(|(name, node)| _ = first.entry(name).or_insert(node));
    first
}
