//! Effects that lead back to themselves: more than once, so that their number can grow without end, or at once.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::EFFECTS_SHOWN;
use crate::content::document::Document;
use crate::content::report::{Report, listed};
use crate::definitions::{Definitions, Duration, EffectDef, Occasion, Role, TriggerDef};
use crate::dense::Dense;
use crate::formula::{ExecutionBody, Expr, Read, Statement, What};
use crate::index::*;
use crate::{Num, limits};

/// Stands for any count above one.
const MANY: u32 = 2;

/// Its nodes are the effects, then the executions, then the attributes, which lead to what their triggers apply.
struct FollowUpGraph<'d> {
    defs: &'d Definitions,
    first_execution: u32,
    first_attribute: u32,
}

pub(super) fn check(document: &Document, defs: &Definitions, report: &mut Report) {
    let nodes = document.section("effects");
    let first_execution = defs.effects.count();
    let graph =
        FollowUpGraph { defs, first_execution, first_attribute: first_execution + defs.executions.count() };
    let (components, component_of) =
        components(graph.first_attribute + defs.attributes.count(), graph.edges());
    for (index, component) in (0..).zip(&components) {
        let is_in_component = |node| u32::from(component_of[node] == index);
        let effects: Vec<_> = component.iter().filter_map(|&effect| nodes.get(effect as usize)).collect();
        if let Some(first) = effects.first()
            && component.iter().any(|&node| graph.count(node, is_in_component) >= MANY)
        {
            let others = listed(effects[1..].iter().take(EFFECTS_SHOWN).map(|effect| effect.key()), "and");
            let through = if others.is_empty() { others } else { format!(" through {others}") };
            let message = format!(
                "`{}` can multiply itself{through}: each application can lead to more than one other, without end; \
                 give it `stacking` if it lasts, or break the loop",
                first.key()
            );
            report.warn(first, message);
        }
    }
    brief_loops(document, defs, report);
}

/// An effect that brings itself back on expiry acts as a period does, without a period's lower limit.
fn brief_loops(document: &Document, defs: &Definitions, report: &mut Report) {
    let is_brief = |def: &EffectDef| {
        let brief = Num::from_raw(1)..limits::SHORTEST_PERIOD;
        matches!(&def.duration, Duration::Timed(time) if matches!(time.expr, Expr::Const(time) if brief.contains(&time)))
    };
    let at_once = defs.effects.indexed().flat_map(|(effect, def)| {
        let soon = def.on_expire.iter().filter(move |_| is_brief(def));
        def.on_apply.iter().chain(soon).map(move |&next| (effect.get(), next.get()))
    });
    let (_, component_of) = components(defs.effects.count(), at_once);
    for (node, (effect, def)) in document.section("effects").iter().zip(defs.effects.indexed()) {
        if is_brief(def)
            && def.on_expire.iter().any(|&next| component_of[next.get()] == component_of[effect.get()])
        {
            let message = format!(
                "`{}` comes back each time it expires, and lasts less than {}, so it floods the world with timers; \
                 lengthen it, or use a `period`",
                node.key(),
                limits::SHORTEST_PERIOD
            );
            report.warn(node.get("duration").unwrap_or(node), message);
        }
    }
}

/// The strongly connected components, each sorted, and the component of each node.
fn components(count: u32, edges: impl IntoIterator<Item = (u32, u32)>) -> (Vec<Vec<u32>>, Dense<u32, u32>) {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in 0..count {
        graph.add_node(());
    }
    graph.extend_with_edges(edges);
    let (mut components, mut component_of) = (Vec::new(), Dense::filled(0, count));
    for (index, nodes) in (0..).zip(kosaraju_scc(&graph)) {
        let mut component: Vec<_> = nodes.into_iter().map(|node| node.index() as u32).collect();
        component.sort_unstable();
        component.iter().for_each(|&node| component_of[node] = index);
        components.push(component);
    }
    (components, component_of)
}

impl FollowUpGraph<'_> {
    fn edges(&self) -> Vec<(u32, u32)> {
        let mut edges = Vec::new();
        for from in 0..self.first_attribute {
            self.count(from, |to| {
                edges.push((from, to));
                0
            });
        }
        // A condition, a chance or a rest is how a trigger is kept from answering its own effect.
        let is_unguarded =
            |it: &&TriggerDef| it.when.is_none() && it.chance.is_none() && it.cooldown.is_none();
        for trigger in self.defs.effects.iter().flat_map(|def| &def.triggers).filter(is_unguarded) {
            if let Occasion::Taken(meta) | Occasion::Dealt(meta) = trigger.on {
                edges.extend(
                    trigger.apply.iter().map(|effect| (self.first_attribute + meta.get(), effect.get())),
                );
            }
        }
        edges
    }

    /// The most that one turn of `node` can lead to, of the nodes that `weigh` gives 1.
    fn count(&self, node: u32, mut weigh: impl FnMut(u32) -> u32) -> u32 {
        if node < self.first_execution {
            return self.of_effect(EffectIx::new(node), &mut weigh);
        }
        match self.defs.executions.get(ExecutionIx::new(node - self.first_execution)).map(|it| &it.body) {
            Some(ExecutionBody::Script { statements, .. }) => self.of_block(statements, 0, &mut weigh),
            // Nothing says that one entity holds several of an attribute's triggers.
            _ => 0,
        }
    }

    fn of_effect(&self, effect: EffectIx, weigh: &mut dyn FnMut(u32) -> u32) -> u32 {
        let def = &self.defs.effects[effect];
        if self.refuses_repeats(def) {
            return 0;
        }
        let mut total = |nodes: &mut dyn Iterator<Item = u32>| nodes.map(&mut *weigh).sum::<u32>();
        let overflow = def.stacking.iter().flat_map(|stacking| stacking.overflow.iter());
        let on_apply = total(&mut def.on_apply.iter().chain(overflow).map(|it| it.get()));
        // However often it is applied, there is one instance to tick, trigger and end.
        if def.stacking.is_some() || !def.is_instant() && self.ends(def, def) {
            return on_apply;
        }
        let writes = def.executed.iter().filter_map(|modifier| self.meta_node(modifier.attribute));
        let mut executed =
            def.executions.iter().map(|execution| self.first_execution + execution.get()).chain(writes);
        let executed = total(&mut executed) * if def.periodic.is_some() { MANY } else { 1 };
        let [on_expire, on_remove] =
            [&def.on_expire, &def.on_remove].map(|list| total(&mut list.iter().map(|it| it.get())));
        let (mut repeated, mut last) = (0, 0);
        for (trigger, &applied) in
            def.triggers.iter().flat_map(|it| it.apply.iter().map(move |applied| (it, applied)))
        {
            let weight = weigh(applied.get());
            if def.until.is_some() || trigger.consume.is_some() || self.ends(&self.defs.effects[applied], def)
            {
                last = last.max(weight);
            } else {
                repeated += weight * MANY;
            }
        }
        on_apply + executed + repeated + on_expire.max(last + on_remove)
    }

    /// `after` is the count for what follows the block.
    fn of_block(&self, statements: &[Statement], after: u32, weigh: &mut dyn FnMut(u32) -> u32) -> u32 {
        statements.iter().rev().fold(after, |after, statement| match statement {
            Statement::Return => 0,
            Statement::Apply { effect, .. } => after + weigh(effect.get()),
            Statement::Write { attribute, .. } => after + self.meta_node(*attribute).map_or(0, &mut *weigh),
            Statement::If { then, otherwise, .. } => {
                self.of_block(then, after, weigh).max(self.of_block(otherwise, after, weigh))
            }
            Statement::SetLocal(..) | Statement::Act(..) | Statement::Cue { .. } => after,
        })
    }

    fn meta_node(&self, attribute: AttributeIx) -> Option<u32> {
        matches!(self.defs.attributes[attribute].role, Role::Meta(_))
            .then_some(self.first_attribute + attribute.get())
    }

    /// Whether applying `remover` ends the instances of `def`.
    fn ends(&self, remover: &EffectDef, def: &EffectDef) -> bool {
        let carried = def.tags.iter().copied().chain(def.grants.iter().map(|grant| grant.tag));
        self.any_within(carried, &remover.removes)
    }

    /// Whether it is immune to itself, or its `requires` looks at something that each round can change.
    fn refuses_repeats(&self, def: &EffectDef) -> bool {
        let counts_rounds = |expr: &Expr| match *expr {
            Expr::Read(Read { what: What::Has(tag) | What::Count(tag), .. }) => {
                self.any_within(def.grants.iter().map(|grant| grant.tag), &[tag])
            }
            Expr::Read(Read { what: What::Stacks(_) | What::Remaining(_), .. }) | Expr::Arg { .. } => true,
            _ => false,
        };
        def.requires.as_ref().is_some_and(|requires| requires.expr.any(&counts_rounds))
            || self.any_within(def.tags.iter().copied(), &def.immune_to)
    }

    fn any_within(&self, tags: impl Iterator<Item = TagIx>, ancestors: &[TagIx]) -> bool {
        let ancestors: BTreeSet<_> = ancestors.iter().collect();
        !ancestors.is_empty()
            && tags.flat_map(|tag| self.defs.tag_and_parents(tag)).any(|tag| ancestors.contains(&tag))
    }
}
