//! Modifiers that ask about a hit's target, on attributes that are frozen before there is one.

use crate::content::build::{Built, owner};
use crate::content::document::Document;
use crate::content::report::Report;
use crate::definitions::Role;
use crate::dense::Dense;
use crate::formula::{Expr, Read, What, Who};
use crate::index::*;
use crate::rules::graph::{Cause, Subject};

pub(super) fn check(document: &Document, built: &Built, report: &mut Report) {
    let Built { defs, graph, .. } = built;
    let gated_by = gated_by(built);
    let lost_in = |expr: &Expr| {
        let mut lost = None;
        expr.walk(&mut |expr| {
            let Expr::Snapshot(Read { who: Who::Source, what }) = *expr else { return };
            let (attribute, node) = match what {
                What::Value(attribute) | What::Bonus(attribute) => (attribute, Some(attribute.into())),
                What::Base(attribute) => (attribute, graph.find(Subject::DerivedBase(attribute))),
                _ => return,
            };
            lost = lost.or(node.and_then(|node| gated_by[node]).map(|effect| (attribute, effect)));
        });
        lost
    };
    let in_effects = defs.effects.indexed().map(|(effect, def)| {
        (owner(document, defs, effect), def.formulas().find_map(|formula| lost_in(&formula.expr)))
    });
    let in_executions =
        document.section("executions").iter().zip(defs.executions.iter()).map(|(node, execution)| {
            let mut lost = None;
            execution.exprs(|expr| lost = lost.or_else(|| lost_in(expr)));
            (node, lost)
        });
    for (node, lost) in in_effects.chain(in_executions) {
        let Some((attribute, effect)) = lost else { continue };
        let (attribute, gated) = (defs.names.of(attribute), owner(document, defs, effect));
        let message = format!(
            "`{}` takes a snapshot of `source.{attribute}` before there is a target, so the modifier of `{}` that \
             tests `hit.target` is lost; read the attribute live, or test the target in the formula",
            node.key(),
            gated.key()
        );
        report.warn(node, message);
        report.also(gated.key_place, "has the modifier");
    }
}

/// For each node, an effect with a `hit.target` modifier that flows into it through formulas on one entity.
fn gated_by(Built { defs, graph, .. }: &Built) -> Dense<Node, Option<EffectIx>> {
    let mut pending = Vec::new();
    for (effect, def) in defs.effects.indexed().rev() {
        let gated = def
            .lasting
            .iter()
            .filter(|modifier| modifier.when.as_ref().is_some_and(|when| when.expr.mentions_hit_target()));
        pending.extend(gated.map(|modifier| (Node::from(modifier.attribute), effect)));
    }
    let mut gated_by = Dense::filled(None, graph.subjects.count());
    while let Some((node, effect)) = pending.pop() {
        let is_pool = matches!(graph.subjects[node], Subject::Value(attribute) if matches!(defs.attributes[attribute].role, Role::Pool { .. }));
        if !is_pool && gated_by[node].is_none() {
            gated_by[node] = Some(effect);
            pending.extend(
                graph.edges[node]
                    .iter()
                    .filter(|edge| edge.cause == Cause::Formula)
                    .map(|edge| (edge.to, effect)),
            );
        }
    }
    gated_by
}
