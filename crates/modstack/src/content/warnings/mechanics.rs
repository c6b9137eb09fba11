//! Slips in variables, scripts written in place, and triggers.

use std::collections::BTreeSet;

use super::scripts;
use crate::Num;
use crate::content::document::{Document, Node};
use crate::content::report::Report;
use crate::definitions::{Definitions, EffectDef, Occasion, Recipient, Role, TriggerDef};
use crate::formula::{Act, Expr, Side, Statement, Unary, Who};
use crate::index::*;

pub(super) fn check(document: &Document, defs: &Definitions, report: &mut Report) {
    for (node, (effect, def)) in document.section("effects").iter().zip(defs.effects.indexed()) {
        crossed_variables(node, def, defs, report);
        if let Some((run, &script)) = node.get("run").zip(def.executions.last()) {
            scripts::check(run, &defs.executions[script], defs, report);
        }
        for (node, trigger) in node.each("triggers").iter().zip(&def.triggers) {
            if let Some((run, script)) = node.get("run").zip(trigger.run) {
                scripts::check(run, &defs.executions[script], defs, report);
                self_harm(run, trigger, script, defs, report);
            }
            if let Some(applied) =
                sets_itself_off(effect, trigger, defs).map(|applied| defs.names.of(applied))
            {
                let message = format!(
                    "this trigger applies `{applied}`, which can set it off again; test the hit's tags in its `when`, or \
                     give it a `cooldown`"
                );
                report.warn(node, message);
            }
        }
    }
}

fn crossed_variables(effect: &Node, def: &EffectDef, defs: &Definitions, report: &mut Report) {
    for (node, (own, formula)) in effect.each("vars").iter().zip(&def.variables) {
        let is_read = |other: &&(VariableIx, _)| {
            other.0 != *own && formula.expr.any(&|it| *it == Expr::Variable(other.0))
        };
        if let Some(other) =
            def.variables.iter().find(is_read).map(|other| defs.names.variables.name(other.0))
        {
            let message = format!(
                "`{}` reads `var({other})`, which here is its value from before this application, and 0 the first time; \
                 to use the new one, repeat its formula",
                node.key()
            );
            report.warn(node, message);
        }
    }
}

fn self_harm(run: &Node, trigger: &TriggerDef, script: ExecutionIx, defs: &Definitions, report: &mut Report) {
    if !matches!(
        trigger.on,
        Occasion::Dealing(_) | Occasion::Dealt(_) | Occasion::Applies | Occasion::Using | Occasion::Used
    ) {
        return;
    }
    let mut drained = BTreeSet::new();
    defs.executions[script].statements(|statement| {
        if let Statement::Write { side: Side::Target, attribute, .. } = *statement
            && matches!(&defs.attributes[attribute].role, Role::Meta(meta) if !meta.fills && !meta.pools.is_empty())
        {
            drained.insert(defs.names.of(attribute));
        }
    });
    for name in drained {
        report.warn(run, format!("`target.{name}` here is the trigger's own holder; for the entity that it hits, write `hit.target.{name}`"));
    }
}

/// An effect that an `applied` or `applies` trigger queues and then hears of.
fn sets_itself_off(own: EffectIx, trigger: &TriggerDef, defs: &Definitions) -> Option<EffectIx> {
    let is_guarded = trigger.cooldown.is_some() || trigger.consume.is_some();
    if is_guarded || !matches!(trigger.on, Occasion::Applied | Occasion::Applies) {
        return None;
    }
    let is_holder = |who: Who| who == Who::Target || who == Who::HitTarget && trigger.on == Occasion::Applied;
    let to_holder = match trigger.to {
        Recipient::Holder => true,
        Recipient::Other => false,
        Recipient::Who(who) => is_holder(who),
    };
    let mut heard = Vec::new();
    let mut note = |effect: EffectIx, to_holder: bool, from: Option<Who>, tags: &[TagIx]| {
        let def = &defs.effects[effect];
        let reaches = if trigger.on == Occasion::Applied { to_holder } else { from.is_none_or(is_holder) };
        let has = |wanted| def.tags.iter().chain(tags).any(|&tag| defs.tag_is_within(tag, wanted));
        // An instance does not hear of what joins it.
        let joins = effect == own && to_holder && def.stacking.is_some();
        if reaches
            && !joins
            && trigger.when.as_ref().is_none_or(|when| verdict(&when.expr, &has) == Some(true))
        {
            heard.push(effect);
        }
    };
    for (effect, table) in
        trigger.apply.entries().filter(|(_, table)| table.is_none_or(|it| it.when.is_none()))
    {
        let to_holder = table.and_then(|it| it.to).map_or(to_holder, is_holder);
        note(effect, to_holder, table.and_then(|it| it.from), table.map_or(&[], |it| &it.tags));
    }
    if let Some(script) = trigger.run {
        defs.executions[script].statements(|statement| {
            let Statement::Apply { effect, side, options, .. } = statement else { return };
            let to = options.iter().find_map(|option| option.0.aim());
            let from =
                options.iter().find_map(|it| if let Act::ApplyFrom(who) = it.0 { Some(who) } else { None });
            note(*effect, to.map_or(*side == Side::Target, is_holder), from, &[]);
        });
    }
    heard.first().copied()
}

/// What a condition comes to for a hit with these tags, if they settle it.
fn verdict(condition: &Expr, has: &dyn Fn(TagIx) -> bool) -> Option<bool> {
    match condition {
        Expr::Const(number) => Some(*number != Num::ZERO),
        Expr::HitHas(tag) => Some(has(*tag)),
        Expr::Unary(Unary::Not, inner) => verdict(inner, has).map(|holds| !holds),
        Expr::If(parts) => verdict(&parts[if verdict(&parts[0], has)? { 1 } else { 2 }], has),
        _ => None,
    }
}
