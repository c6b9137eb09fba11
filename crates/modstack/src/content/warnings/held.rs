//! Effects that one kind, item, set bonus or title holds twice.

use std::collections::BTreeSet;

use crate::content::document::{Document, Node};
use crate::content::report::Report;
use crate::definitions::Definitions;
use crate::index::{EffectIx, KindIx};

/// Everything that may have an `effects` list.
pub(super) fn holders<'d>(document: &'d Document<'d>) -> impl Iterator<Item = &'d Node<'d>> {
    let bonuses = document.section("sets").iter().flat_map(|set| set.each("bonuses"));
    ["kinds", "items", "affixes", "titles"]
        .into_iter()
        .flat_map(|section| document.section(section))
        .chain(bonuses)
}

pub(super) fn check(document: &Document, defs: &Definitions, report: &mut Report) {
    for holder in holders(document).filter(|holder| holder.has("effects")) {
        let parent = holder.word("extends");
        let kind = parent.and_then(|parent| defs.names.index_of::<KindIx>(parent));
        let inherited: BTreeSet<_> = kind.iter().flat_map(|&kind| &defs.kinds[kind].effects).collect();
        let mut listed = BTreeSet::new();
        for (entry, name) in holder.each("effects").iter().filter_map(|entry| Some((entry, entry.text()?))) {
            let is_inherited =
                defs.names.index_of::<EffectIx>(name).is_some_and(|it| inherited.contains(&it));
            let reason = match parent {
                Some(parent) if is_inherited => {
                    format!("it also comes from `{parent}`, which this kind extends")
                }
                _ if !listed.insert(name) => "this list has it already".to_owned(),
                _ => continue,
            };
            report.warn(entry, format!("`{name}` is held twice, and so counts twice: {reason}"));
        }
    }
}
