//! What is legal but probably wrong. Only content without errors gets here.

mod affix_pools;
mod effects;
mod follow_ups;
mod held;
mod mechanics;
mod runaways;
mod scripts;
mod snapshots;
mod unused;

use std::sync::Arc;

use super::build::{Built, owner};
use super::document::{Document, Value};
use super::report::{Diagnostic, Report, Severity, Source, listed};
use crate::Num;

/// The effects of one possible cycle that a message names.
const EFFECTS_SHOWN: usize = 12;

/// `report` holds the warnings about imported files.
pub(super) fn find(
    document: &Document,
    built: &Built,
    idle_files: impl Iterator<Item = Arc<Source>>,
    mut report: Report,
) -> Vec<Diagnostic> {
    for effect in document.section("effects") {
        effects::check(effect, &built.defs, &mut report);
    }
    for (node, execution) in document.section("executions").iter().zip(built.defs.executions.iter()) {
        scripts::check(node, execution, &built.defs, &mut report);
    }
    follow_ups::check(document, &built.defs, &mut report);
    runaways::check(document, &built.defs, &mut report);
    mechanics::check(document, &built.defs, &mut report);
    held::check(document, &built.defs, &mut report);
    effects::lost_sources(document, &built.defs, &mut report);
    affix_pools::check(document, &mut report);
    quoted_numbers(document, &mut report);
    quoted_ranges(document, &mut report);
    snapshots::check(document, built, &mut report);
    possible_cycles(document, built, &mut report);
    unwearable(document, built, &mut report);
    unused::check(document, built, &mut report);
    for file in idle_files {
        let name = &file.name;
        let message =
            format!("nothing imports `{name}`, and only a file whose name ends in .toml is read as content");
        report.add(Severity::Warning, file.whole(), String::new(), message);
    }
    report.into_sorted()
}

fn quoted_numbers(document: &Document, report: &mut Report) {
    for attribute in document.section("attributes").iter().filter(|attribute| !attribute.has("pool")) {
        if attribute.word("base").is_some_and(|base| base.trim().parse::<Num>().is_ok()) {
            let message =
                "a number in quotes is a formula, so this base can never be set; drop the quotes to store it";
            report.warn(attribute, message);
        }
    }
}

fn quoted_ranges(document: &Document, report: &mut Report) {
    for item in ["items", "affixes"].into_iter().flat_map(|section| document.section(section)) {
        item.walk(&mut |node| {
            if let Value::Code(code) = &node.value
                && let Some((low, high)) = code.split_once('-')
                && let (Ok(low), Ok(high)) = (low.trim().parse::<Num>(), high.trim().parse::<Num>())
                && low < high
            {
                let message = format!("this subtracts, giving {}; a roll is `[{low}, {high}]`", low - high);
                report.warn(node, message);
            }
        });
    }
}

/// An effect that reads on its source what it modifies on its target is ordinary, so one alone gets no warning.
fn possible_cycles(document: &Document, built: &Built, report: &mut Report) {
    for effects in built.graph.effects_in_cycles() {
        let owners: Vec<_> =
            effects.iter().take(EFFECTS_SHOWN).map(|&effect| owner(document, &built.defs, effect)).collect();
        let [first, second, ..] = owners[..] else { continue };
        let names = listed(owners.iter().map(|owner| owner.key()), "and");
        let others = if effects.len() > owners.len() { ", among others," } else { "" };
        report.warn(
            first,
            format!("{names}{others} can form a cycle together; the command that would close it is refused"),
        );
        report.also(second.key_place, "also in the cycle");
    }
}

fn unwearable(document: &Document, built: &Built, report: &mut Report) {
    for (effect, def) in built.defs.effects.indexed() {
        if def.generated_for.is_some() && built.graph.self_cycle(effect, true).is_some() {
            let message = "the wearer is the `source` of these stats, so they make a cycle and are always refused; \
                           read `base(…)` or `snapshot(…)` instead";
            report.warn(owner(document, &built.defs, effect), message);
        }
    }
}
