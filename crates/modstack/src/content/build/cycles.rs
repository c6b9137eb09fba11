//! The errors that only the dependency graph shows.

use std::collections::BTreeSet;

use crate::content::document::{Document, Node};
use crate::content::report::Report;
use crate::definitions::{Definitions, StatOwner};
use crate::index::{EffectIx, Ix};
use crate::limits;
use crate::rules::graph::{Graph, Subject};

/// The steps of a cycle that a message spells out.
const STEPS_SHOWN: usize = 40;

pub(super) fn check(document: &Document, defs: &Definitions, graph: &Graph, report: &mut Report) {
    let attributes = document.section("attributes");
    let cycles = graph.attribute_cycles();
    for cycle in &cycles {
        let first = cycle.iter().find_map(|&node| match graph.subjects[node] {
            Subject::Value(attribute) | Subject::DerivedBase(attribute) => {
                attributes.get(attribute.as_usize())
            }
            _ => None,
        });
        if let Some(first) = first.or(attributes.first()) {
            report.error(
                first.key_place,
                format!("these formulas make a cycle, each reading the next: {}", path(cycle, defs, graph)),
            );
        }
    }
    let reported: BTreeSet<_> = cycles.iter().flatten().map(|&node| graph.rank[node]).collect();
    let is_new = |cycle: &Vec<_>| !cycle.iter().any(|&node| reported.contains(&graph.rank[node]));
    for effect in defs.effects.indices() {
        if let Some(cycle) = graph.self_cycle(effect, false).filter(is_new) {
            let (owner, path) = (owner(document, defs, effect), path(&cycle, defs, graph));
            report.error(
                owner.key_place,
                format!(
                    "`{}` makes a cycle on its target, each part depending on the next: {path}",
                    owner.key()
                ),
            );
        }
    }
    if cycles.is_empty()
        && let Some(attribute) = graph.too_many_hit_paths(defs)
    {
        let node = &attributes[attribute.as_usize()];
        let message = format!(
            "`{}` is too costly to read during a hit: its formulas reach hit-gated modifiers by more than {} paths, \
             or through too long a chain",
            node.key(),
            limits::HIT_PATHS
        );
        report.error(node.key_place, message);
    }
}

fn path(cycle: &[crate::index::Node], defs: &Definitions, graph: &Graph) -> String {
    let mut steps: Vec<_> = cycle.iter().take(STEPS_SHOWN).map(|&node| graph.name(defs, node)).collect();
    if cycle.len() > STEPS_SHOWN {
        steps.push(format!("({} more)", cycle.len() - STEPS_SHOWN));
    }
    steps.extend(steps.first().cloned());
    steps.join(" → ")
}

/// The definition of an effect, or of what it was generated for.
pub(crate) fn owner<'d>(document: &'d Document<'d>, defs: &Definitions, effect: EffectIx) -> &'d Node<'d> {
    let (section, index) = match defs.effects[effect].generated_for {
        None => ("effects", effect.get()),
        Some(StatOwner::Item(item)) => ("items", item.get()),
        Some(StatOwner::Affix(affix)) => ("affixes", affix.get()),
        Some(StatOwner::Bonus { set, .. }) => ("sets", set.get()),
        Some(StatOwner::Title(title)) => ("titles", title.get()),
    };
    &document.section(section)[index as usize]
}
