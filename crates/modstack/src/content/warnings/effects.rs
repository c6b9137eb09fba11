//! Keys of an effect that are unlikely to do what their writer wanted.

use std::collections::BTreeSet;

use super::held::holders;
use crate::Num;
use crate::content::document::{Document, Node};
use crate::content::report::Report;
use crate::definitions::{Definitions, Duration, Role};
use crate::formula::{Expr, Formula, Read, What, Who};
use crate::index::AttributeIx;

const MULTIPLIERS: [&str; 4] = ["percent", "multiply_additive", "divide_additive", "multiply_compound"];

pub(super) fn check(effect: &Node, defs: &Definitions, report: &mut Report) {
    for modifier in effect.each("modifiers") {
        multiplier(effect, modifier, defs, report);
        negative_amount(modifier, defs, report);
    }
    for modifier in effect.each("modifiers").iter().chain(effect.each("scoped")) {
        if let Some(priority) = modifier.get("priority").filter(|_| !modifier.has("override")) {
            report.warn(priority, "`priority` ranks only overrides, so it does nothing here");
        }
    }
    for chance in effect.each("triggers").iter().chain([effect]).filter_map(|record| record.get("chance")) {
        if let Some(number) = chance.number().filter(|&number| number > Num::ONE) {
            let share = number / Num::from_int(100);
            report.warn(
                chance,
                format!("a `chance` runs from 0 to 1, so this always happens; {number}% is {share}"),
            );
        }
    }
    if let Some(duration) =
        effect.get("duration").filter(|node| node.number().is_some_and(|time| time <= Num::ZERO))
    {
        report.warn(
            duration,
            "an effect whose `duration` is 0 or less is always refused; an instant one has no `duration`",
        );
    }
    if let Some(resume) = effect.get("resume").filter(|_| !effect.has("while")) {
        report.warn(resume, "`resume` does nothing without `while`");
    }
    if let Some(stacking) = effect.get("stacking") {
        for node in ["overflow", "at_limit"]
            .iter()
            .filter_map(|key| stacking.get(key))
            .filter(|_| !stacking.has("limit"))
        {
            report.warn(node, format!("`{}` does nothing without a `limit`", node.key()));
        }
        if let Some(expiry) =
            stacking.get("expiry").filter(|_| stacking.word("duration") == Some("independent"))
        {
            report.warn(
                expiry,
                "`expiry` does nothing on independent stacks, each of which ends by its own timer",
            );
        }
    }
}

/// Conditions that wait for the source to change, which it never does once it has despawned.
pub(super) fn lost_sources(document: &Document, defs: &Definitions, report: &mut Report) {
    let reads = |condition: &Option<Formula>, wanted: fn(What) -> bool| {
        let is_wanted =
            |expr: &Expr| matches!(*expr, Expr::Read(Read { who: Who::Source, what }) if wanted(what));
        condition.as_ref().is_some_and(|condition| condition.expr.any(&is_wanted))
    };
    // A held effect's source is its target, so neither outlives the other.
    let held: BTreeSet<_> =
        holders(document).flat_map(|it| it.each("effects")).filter_map(Node::text).collect();
    for (node, def) in document.section("effects").iter().zip(defs.effects.iter()) {
        let tests_existence = |condition| reads(condition, |what| what == What::Exists);
        let (key, outcome, remedy) = if tests_existence(&def.until) {
            continue;
        } else if reads(&def.until, |_| true) {
            ("until", "may never turn true", "not exists(source) or")
        } else if reads(&def.active_while, |_| true)
            && !tests_existence(&def.active_while)
            && matches!(def.duration, Duration::Infinite)
            && !held.contains(node.key())
        {
            ("while", "may stay true for ever", "exists(source) and")
        } else {
            continue;
        };
        let message = format!(
            "a source that despawns is remembered as it last was, so this `{key}` {outcome}; start it with `{remedy}`"
        );
        report.warn(node.get(key).unwrap_or(node), message);
    }
}

fn multiplier(effect: &Node, modifier: &Node, defs: &Definitions, report: &mut Report) -> Option<()> {
    let size = MULTIPLIERS.iter().find_map(|key| modifier.get(key))?;
    let name = modifier.word("attribute")?;
    let message = match defs.attributes[defs.names.index_of::<AttributeIx>(name)?].role {
        Role::Meta(_) => {
            format!("`{name}` is a meta attribute, so `{}` acts on 0 and passes nothing on", size.key())
        }
        Role::Stored(_) if effect.has("period") && !modifier.has("lasting") => format!(
            "this periodic multiplier compounds into the base of `{name}` at each period, and stays when `{}` ends; \
             write `lasting = true` to hold it only meanwhile, or `lasting = false` if that is meant",
            effect.key()
        ),
        _ => return None,
    };
    report.warn(size, message);
    Some(())
}

fn negative_amount(modifier: &Node, defs: &Definitions, report: &mut Report) -> Option<()> {
    let size = modifier.get("add").filter(|size| size.number().is_some_and(|amount| amount < Num::ZERO))?;
    let name = modifier.word("attribute")?;
    if let Role::Meta(_) = defs.attributes[defs.names.index_of::<AttributeIx>(name)?].role {
        report.warn(size, format!("`{name}` is a meta attribute, which passes on only amounts above 0"));
    }
    Some(())
}
