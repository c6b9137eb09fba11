//! What each effect needs and uses, worked out once so that an effect pays only for the keys that it has.

use super::graph::{Input, Subject, Whose};
use super::needs::Needs;
use super::{Plan, Recipe};
use crate::definitions::{EffectDef, Local, ModifierDef, Occasion, Recipient, StackDuration, StatOwner};
use crate::dense::Dense;
use crate::formula::{Expr, Formula, Read, Statement, What, Who};
use crate::index::*;
use crate::{Num, Op};

#[derive(Debug)]
pub(crate) struct EffectPlan {
    pub needs: Needs,
    /// Whether anything but a missing source or an immunity can refuse it before its duration is known.
    pub has_checks: bool,
    /// Its duration if that is a number, and [`Num::MAX`] otherwise.
    pub usual_duration: Num,
    joins: Joining,
    pub is_independent: bool,
    pub lasting: Vec<LastingPlan>,
    /// Whether any of those is not summed.
    pub has_terms: bool,
    /// Whether any has a part in a copy's local total, so that an instance notes which copy's.
    pub is_totalled: bool,
    /// Whether it gives tags, immunities or cues while it counts.
    pub has_grants: bool,
    /// The node for its `while`.
    pub gate: Option<Node>,
    pub gate_inputs: Vec<Input>,
    /// Whether it has an `until`, a `rise` trigger or an absorb to look at after each application.
    pub is_reviewed: bool,
    /// What its `until` and `rise` conditions read.
    pub review_inputs: Vec<Input>,
    /// A mask of the occasions of its absorb and its other triggers.
    pub listens_for: u64,
    /// Whether all its triggers [are simple](crate::definitions::TriggerDef::is_simple).
    pub only_queues: bool,
    /// Whether a formula reads its `stacks(…)`, so that a total is kept.
    pub is_counted: bool,
    /// The nodes by which live formulas read its `stacks(…)`, and `wears(…)` of what it was generated from.
    pub stacks_node: Option<Node>,
    pub wears_node: Option<Node>,
    /// The tags in some `removes` list that its `tags` or `grants` match, with their mask.
    pub removable_as: Vec<TagIx>,
    pub removable_mask: u32,
    /// The mask of its own `removes`.
    pub removes_mask: u32,
    pub may_cycle: bool,
    /// Whether follow-ups can start any number of instances of it on one entity.
    pub can_pile_up: bool,
    /// The subscriptions, and the entries for tags and tallies, that an instance takes.
    pub subscriptions: u32,
    pub counters: u32,
    /// What applying or executing it counts for against [`limits::WORK`](crate::limits::WORK).
    pub work: u32,
    /// Some cells of its target that its timers are likely to touch.
    pub timed_cells: Vec<Node>,
    /// Its `clock` and `pause`.
    pub has_clock: bool,
    pub pauses: bool,
    /// Whether it is some ability's `cast`.
    pub is_cast: bool,
    /// Whether its `until` is tested at application, which it is not if it reads a variable.
    pub tests_until: bool,
    /// The captures that an instance adds to those of its application.
    pub own_captures: u32,
}

/// Which instance a new application joins.
#[derive(Clone, Copy, Debug)]
enum Joining {
    None,
    OnTarget,
    FromSource,
}

#[derive(Debug)]
pub(crate) struct LastingPlan {
    /// Whether it is only a share of a running sum.
    pub is_summed: bool,
    /// Whether it could be, if it were evaluated whenever what it reads changes.
    pub is_trackable: bool,
    /// Whether it is an `add` or a `multiply_additive` that would be summed but for its `when`.
    pub is_simple: bool,
    /// Whether the magnitude has to be evaluated at each recomputation.
    pub is_live: bool,
    /// Its attribute's bit if it is hit-gated, and else 0.
    pub hit_bit: u32,
    pub mentions_hit_target: bool,
    pub inputs: Vec<Input>,
}

impl EffectPlan {
    /// `None` if it does not stack.
    #[inline(always)]
    pub fn stack_key(
        &self,
        effect: EffectIx,
        target: EntityIx,
        source: Option<EntityIx>,
    ) -> Option<(EntityIx, EffectIx, Option<EntityIx>)> {
        match self.joins {
            Joining::None => None,
            Joining::OnTarget => Some((target, effect, None)),
            Joining::FromSource => Some((target, effect, source)),
        }
    }
}

/// Needs all of `plan` but its effects.
pub(super) fn plan_effects(plan: &Plan) -> Dense<EffectIx, EffectPlan> {
    let defs = &plan.defs;
    let script_needs: Dense<ExecutionIx, _> = defs.executions.iter().map(Needs::of_execution).collect();
    let mut plans: Dense<_, _> =
        defs.effects.indices().map(|it| plan_effect(plan, it, &script_needs)).collect();

    let mut elsewhere = Needs::default();
    (defs.attributes.iter().flat_map(|def| def.live_formulas()))
        .chain(defs.abilities.iter().flat_map(|def| def.formulas()))
        .for_each(|formula| elsewhere.note(&formula.expr));
    let all_needs = plans.iter().map(|plan| &plan.needs).chain(script_needs.iter()).chain([&elsewhere]);
    for effect in all_needs.flat_map(|needs| needs.counted.clone()).collect::<Vec<_>>() {
        plans[effect].is_counted = true;
    }

    for cast in defs.abilities.iter().filter_map(|def| def.cast) {
        plans[cast].is_cast = true;
    }

    let mut queued: Vec<_> = defs.effects.iter().flat_map(EffectDef::follow_ups).collect();
    queued.extend(defs.abilities.iter().flat_map(|def| def.pulse.iter().copied()));
    for execution in defs.executions.iter() {
        execution.statements(|statement| {
            if let Statement::Apply { effect, .. } = *statement {
                queued.push(effect);
            }
        });
    }
    if defs.natives.iter().any(|native| native.is_execution) {
        queued.extend(defs.effects.indexed().filter(|(_, def)| def.generated_for.is_none()).map(|it| it.0));
    }
    for effect in queued {
        plans[effect].can_pile_up =
            !defs.effects[effect].is_instant() && defs.effects[effect].stacking.is_none();
    }
    plans
}

fn plan_effect(plan: &Plan, effect: EffectIx, script_needs: &Dense<ExecutionIx, Needs>) -> EffectPlan {
    let (defs, graph, def) = (&plan.defs, &plan.graph, &plan.defs.effects[effect]);
    #[rustfmt::skip]
    let EffectDef {
        generated_for, tags, duration, lasting, grants, requires, active_while, until, chance, immune_to, removes,
        cues, stacking, triggers, absorbs, args, variables, clock, pauses,
        executions: _, stays_behind: _, replicate: _, has_acts: _,
        periodic: _, executed: _, on_apply: _, on_expire: _, on_remove: _, scoped: _, ignores_stacks: _,
    } = def;
    let mut needs = Needs::default();
    def.formulas().for_each(|formula| needs.note(&formula.expr));
    def.scripts().for_each(|execution| needs.add(&script_needs[execution]));
    needs.source |= def.lists().flat_map(|list| list.tables()).any(|table| table.to == Some(Who::Source))
        || triggers.iter().any(|trigger| trigger.to == Recipient::Who(Who::Source));
    let needs = needs.tidy();

    let gate = graph.find(Subject::While(effect));
    let gate_may_cycle = gate.is_some_and(|gate| graph.cyclic[gate]);
    let lasting: Vec<_> = lasting.iter().map(|def| plan_lasting(plan, def, gate_may_cycle)).collect();
    let gate_inputs = graph.inputs(defs, active_while.iter().map(|condition| &condition.expr));
    let rises = || triggers.iter().filter(|trigger| trigger.on == Occasion::Rise);
    let conditions = rises().flat_map(|trigger| &trigger.when).chain(until);
    let review_inputs = graph.inputs(defs, conditions.map(|condition| &condition.expr));
    let modifier_inputs =
        lasting.iter().flat_map(|plan| &plan.inputs).filter(|input| input.whose != Whose::Heir);

    let granted = || grants.iter().flat_map(|grant| defs.tag_and_parents(grant.tag));
    let carried = tags.iter().flat_map(|&tag| defs.tag_and_parents(tag)).chain(granted());
    let mut removable_as: Vec<_> = carried.filter(|&tag| plan.tags[tag].removal_bit != 0).collect();
    removable_as.sort_unstable();
    removable_as.dedup();
    let mask_of = |tags: &[TagIx]| tags.iter().fold(0, |mask, &tag| mask | plan.tags[tag].removal_bit);

    let occasions = triggers.iter().map(|trigger| plan.occasion_bit(trigger.on));
    let occasions = occasions.chain(absorbs.iter().map(|absorb| plan.cell(absorb.attribute).absorb_bit()));
    let script_steps = def.executions.iter().map(|&execution| defs.executions[execution].code.steps());
    let steps = def.formulas().map(|formula| formula.code.steps() + 4).chain(script_steps).sum::<usize>();
    let listed = granted().count() + immune_to.len() + cues.len() + def.follow_ups().count();
    EffectPlan {
        has_clock: clock.is_some(),
        pauses: *pauses,
        is_cast: false,
        tests_until: until.as_ref().is_some_and(|until| !until.expr.reads_variable()),
        own_captures: (triggers.len() + variables.len() + if clock.is_some() || *pauses { 2 } else { 0 })
            as u32,
        has_checks: !needs.args.is_empty()
            || !args.is_empty()
            || needs.snapshots() > 0
            || [requires, until, chance].iter().any(|formula| formula.is_some()),
        usual_duration: duration.formula().and_then(Formula::constant).unwrap_or(Num::MAX),
        joins: match stacking {
            None => Joining::None,
            Some(stacking) if stacking.by_source => Joining::FromSource,
            Some(_) => Joining::OnTarget,
        },
        is_independent: stacking.as_ref().is_some_and(|it| it.duration == StackDuration::Independent),
        has_terms: lasting.iter().any(|modifier| !modifier.is_summed),
        is_totalled: def.lasting.iter().any(|modifier| modifier.local != Local::No),
        has_grants: !(grants.is_empty() && immune_to.is_empty() && cues.is_empty()),
        is_reviewed: until.is_some() || absorbs.is_some() || rises().next().is_some(),
        listens_for: occasions.fold(0, |mask, bit| mask | bit),
        only_queues: def.triggers.iter().all(|trigger| trigger.is_simple()),
        is_counted: false,
        stacks_node: graph.find(Subject::Stacks(effect)),
        wears_node: match *generated_for {
            Some(StatOwner::Item(item)) => graph.find(Subject::WearsItem(item)),
            Some(StatOwner::Title(title)) => graph.find(Subject::WearsTitle(title)),
            Some(StatOwner::Affix(_) | StatOwner::Bonus { .. }) | None => None,
        },
        removable_mask: mask_of(&removable_as),
        removes_mask: mask_of(removes),
        may_cycle: graph.effect_edges[effect]
            .iter()
            .any(|(from, edge)| graph.rank[*from] == graph.rank[edge.to]),
        can_pile_up: false,
        subscriptions: (modifier_inputs.count() + gate_inputs.len() + review_inputs.len()) as u32,
        counters: (granted().count() + immune_to.len() + removable_as.len() + 1) as u32,
        work: (16 + steps / 4 + listed).try_into().unwrap_or(u32::MAX),
        timed_cells: timed_cells(plan, def),
        needs,
        lasting,
        gate,
        gate_inputs,
        review_inputs,
        removable_as,
    }
}

fn timed_cells(plan: &Plan, def: &EffectDef) -> Vec<Node> {
    /// More would push one another out of the cache.
    const MOST: usize = 6;
    let mut attributes = Vec::new();
    for modifier in def.executed.iter().filter(|_| def.periodic.is_some()).take(MOST) {
        match &plan.cell(modifier.attribute).recipe {
            Recipe::Meta(meta) => attributes.extend(meta.pools.iter().take(MOST)),
            _ => attributes.push(modifier.attribute),
        }
        for formula in modifier.formulas() {
            formula.expr.live_reads(|read| {
                if let Read { who: Who::Target, what: What::Value(attribute) } = read {
                    attributes.push(attribute);
                }
            });
        }
    }
    attributes.sort_unstable();
    attributes.dedup();
    attributes.into_iter().take(MOST).map(Node::from).collect()
}

fn plan_lasting(plan: &Plan, def: &ModifierDef, gate_may_cycle: bool) -> LastingPlan {
    let ModifierDef { attribute, op, magnitude, when, group, inherit, priority: _, local: _ } = def;
    // A local stat follows the other stats of its copy, which mark the same attribute when they change.
    let is_live = def.is_local() || magnitude.expr.any(&|expr| matches!(expr, Expr::Read(_)));
    // A share is taken back by working it out again, which a native could not be trusted with.
    let is_repeatable = !is_live && !magnitude.expr.any(&|expr| matches!(expr, Expr::Native(_)));
    let is_hit_gated = def.is_hit_gated();
    let exprs = def.formulas().map(|formula| &formula.expr);
    let inputs = if is_hit_gated { Vec::new() } else { plan.graph.inputs(&plan.defs, exprs) };
    // The search for cycles looks only at modifiers that are not summed.
    let is_summable = group.is_none()
        && *inherit
        && !def.is_local()
        && !gate_may_cycle
        && !matches!(op, Op::MultiplyCompound | Op::Override);
    let is_summed = is_summable && is_repeatable && when.is_none();
    let is_same_for_all = !is_hit_gated && inputs.iter().all(|input| input.whose != Whose::Heir);
    LastingPlan {
        is_summed,
        is_trackable: is_summable && !is_summed && is_same_for_all && !plan.graph.cyclic[(*attribute).into()],
        is_simple: is_summable && !is_live && matches!(op, Op::Add | Op::MultiplyAdditive),
        is_live,
        hit_bit: if is_hit_gated { plan.cell(*attribute).hit_bit } else { 0 },
        mentions_hit_target: when.as_ref().is_some_and(|when| when.expr.mentions_hit_target()),
        inputs,
    }
}
