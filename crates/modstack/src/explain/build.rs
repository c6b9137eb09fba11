//! Builds an explanation with the same steps that compute a value.

use super::{Explanation, ExplanationLine, Giver, LineKind, LineStatus};
use crate::definitions::{Definitions, Role, StatOwner};
use crate::formula::{Expr, Formula, What};
use crate::index::*;
use crate::read::{Context, Evaluator, Hit, Stage, Standing, Term, Totals, weigh};
use crate::state::{Capture, Instance, Keeper, ModifierRef};
use crate::trace::parts_of;
use crate::{AttributeId, Entity, Num, Op, Origin, Rules};

/// A modifier's line, with the term that it gives if it counts.
struct Entry {
    line: ExplanationLine,
    term: Option<Term>,
    seniority: (u64, u16),
}

pub(crate) fn explain(
    rules: &Rules,
    evaluator: Evaluator<'_>,
    entity: EntityIx,
    attribute: AttributeIx,
    hit: Option<&Hit<'_>>,
) -> Explanation {
    explain_edited(rules, evaluator, entity, attribute, hit, &|_, _| true)
}

/// With the parts of its formula, and with the `scoped` modifiers of the hit's effect.
pub(crate) fn explain_in_full(
    rules: &Rules,
    mut evaluator: Evaluator<'_>,
    entity: EntityIx,
    attribute: AttributeIx,
    hit: Option<&Hit<'_>>,
    scoped: &[Term],
) -> Explanation {
    let mut explanation = build(rules, evaluator.afresh(), (entity, attribute), hit, scoped, &|_, _| true);
    if let (Role::Derived(formula), false) =
        (&evaluator.plan.defs.attributes[attribute].role, explanation.is_absent)
    {
        let context = evaluator.within(Context::of(entity), hit);
        explanation.parts = parts_of(rules, &mut evaluator, &formula.expr, &context);
    }
    explanation
}

/// `edit` may reword the line of each modifier, or return false to leave the modifier out.
pub(crate) fn explain_edited(
    rules: &Rules,
    evaluator: Evaluator<'_>,
    entity: EntityIx,
    attribute: AttributeIx,
    hit: Option<&Hit<'_>>,
    edit: &dyn Fn(ModifierRef, &mut ExplanationLine) -> bool,
) -> Explanation {
    build(rules, evaluator, (entity, attribute), hit, &[], edit)
}

fn build(
    rules: &Rules,
    mut evaluator: Evaluator<'_>,
    (entity, attribute): (EntityIx, AttributeIx),
    hit: Option<&Hit<'_>>,
    scoped: &[Term],
    edit: &dyn Fn(ModifierRef, &mut ExplanationLine) -> bool,
) -> Explanation {
    let (plan, state) = (evaluator.plan, evaluator.state);
    let (def, base) = (&plan.defs.attributes[attribute], evaluator.base(entity, attribute, hit));
    let mut explanation = Explanation {
        entity: state.entities.handle(entity),
        attribute: plan.id(attribute),
        is_absent: state.address(entity, attribute).is_none(),
        base,
        value: base,
        formula: None,
        reads: Vec::new(),
        parts: Vec::new(),
        lines: Vec::new(),
        totals: Vec::new(),
        rules: rules.clone(),
    };
    let takes_modifiers = matches!(def.role, Role::Stored(_) | Role::Derived(_));
    if explanation.is_absent {
        return explanation;
    }
    let effect = hit.and_then(|hit| hit.effect).map_or("", |effect| plan.defs.names.display_of(effect));
    let mut entries: Vec<_> = scoped.iter().map(|&term| scoped_entry(&explanation, effect, term)).collect();
    if !takes_modifiers {
        apportion(&mut explanation, entries, &evaluator);
        return explanation;
    }
    if let Role::Derived(formula) = &def.role {
        explanation.formula = Some(plan.defs.sites[formula.site].text.to_string());
        explanation.reads = attributes_read(&evaluator, [formula], &Context::of(entity));
        evaluator.evaluate(&formula.code, &evaluator.within(Context::of(entity), hit));
        if evaluator.fault {
            explanation.lines.push(stage_line(&explanation, LineKind::Base, base, true));
        }
    }

    entries.extend(evaluator.modifiers_of(entity, attribute).into_iter().filter_map(|(holder, modifier)| {
        if evaluator.is_spoken_for(modifier) {
            return None;
        }
        let mut entry = entry(&mut evaluator, holder, modifier, entity, hit);
        edit(modifier, &mut entry.line).then_some(entry)
    }));
    entries.sort_by_key(|entry| (entry.line.kind, entry.seniority));
    apportion(&mut explanation, entries, &evaluator);

    let mut stages = Vec::new();
    evaluator.shaped(entity, attribute, explanation.value, hit, |stage, value, fault| {
        stages.push((stage, value, fault))
    });
    for (stage, value, fault) in stages {
        let (kind, formula) = match stage {
            Stage::Shape => (LineKind::Shape, &def.shape),
            Stage::Max => (LineKind::Max, &def.max),
            Stage::Min => (LineKind::Min, &def.min),
        };
        if value != explanation.value || fault {
            let reads = attributes_read(&evaluator, formula, &Context::of(entity));
            explanation.lines.push(ExplanationLine { reads, ..stage_line(&explanation, kind, value, fault) });
            explanation.value = value;
        }
    }
    explanation
}

fn scoped_entry(explanation: &Explanation, effect: &str, term: Term) -> Entry {
    let line = stage_line(explanation, LineKind::Modifier(term.op), term.magnitude, false);
    let line = ExplanationLine { label: format!("{effect} (this hit)"), change: Num::ZERO, ..line };
    Entry { line, term: Some(term), seniority: (term.precedence.1, term.precedence.2) }
}

fn stage_line(explanation: &Explanation, kind: LineKind, value: Num, fault: bool) -> ExplanationLine {
    ExplanationLine {
        label: kind.as_str().to_owned(),
        kind,
        magnitude: value,
        holder: explanation.entity,
        origin: None,
        effect: None,
        stacks: 1,
        status: if fault { LineStatus::Fault } else { LineStatus::Active },
        change: value - explanation.value,
        reads: Vec::new(),
        giver: Giver::default(),
    }
}

/// Counts the entries in one at a time. A line's change is how far that moves the result.
fn apportion(explanation: &mut Explanation, mut entries: Vec<Entry>, evaluator: &Evaluator<'_>) {
    let mut ranked: Vec<_> =
        (0..).zip(&entries).filter_map(|(line, entry)| entry.term?.ranked(line)).collect();
    weigh(&mut ranked, &evaluator.plan.defs.groups);
    let mut places = vec![usize::MAX; entries.len()];
    for (place, member) in ranked.iter().enumerate() {
        let entry = &mut entries[member.line as usize];
        entry.term = entry
            .term
            .filter(|_| !member.is_outranked)
            .map(|term| Term { magnitude: member.magnitude, ..term });
        if member.is_outranked {
            entry.line.status = LineStatus::Outranked;
        }
        if member.op == Op::MultiplyCompound {
            places[member.line as usize] = place;
        }
    }
    let mut entries: Vec<_> = places.into_iter().zip(entries).collect();
    entries.sort_by_key(|(place, entry)| (entry.line.kind, *place));

    let mut overrides = Totals::default();
    let terms = entries.iter().filter_map(|(_, entry)| entry.term);
    terms.filter(|term| term.op == Op::Override).for_each(|term| overrides.add_term(&term));
    let mut totals = Totals::default();
    for (_, Entry { mut line, term, .. }) in entries {
        match (term, overrides.winner) {
            (Some(term), Some(winner)) if term.precedence != winner.precedence => {
                line.status = LineStatus::Overridden
            }
            (Some(term), winner) => {
                if winner.is_some() {
                    totals.add_term(&term)
                } else {
                    totals.add(term.op, term.magnitude)
                }
                let value = totals.applied_to(explanation.base);
                line.change = value - std::mem::replace(&mut explanation.value, value);
                explanation.totals.pop_if(|(op, _)| *op == term.op);
                explanation.totals.push((term.op, totals.of(term.op)));
            }
            (None, _) => {}
        }
        explanation.lines.push(line);
    }
}

/// A modifier's line, before it is weighed against the others.
#[cfg(feature = "replica")]
pub(crate) fn line_of(
    evaluator: &mut Evaluator<'_>,
    holder: EntityIx,
    modifier: ModifierRef,
    heir: EntityIx,
) -> ExplanationLine {
    entry(evaluator, holder, modifier, heir, None).line
}

fn entry(
    evaluator: &mut Evaluator<'_>,
    holder: EntityIx,
    modifier: ModifierRef,
    heir: EntityIx,
    hit: Option<&Hit<'_>>,
) -> Entry {
    let (plan, state) = (evaluator.plan, evaluator.state);
    evaluator.fault = false;
    let (standing, term) = (evaluator.standing(modifier, heir, hit), evaluator.term(modifier, None));
    let (index, origin, reads) = match modifier {
        ModifierRef::Added(index) => (None, state.origin_of(&state.added[index]), Vec::new()),
        ModifierRef::OfEffect(index, position) => {
            let instance = &state.instances[index];
            let formulas = plan.defs.effects[instance.effect].lasting[usize::from(position)].formulas();
            let reads =
                attributes_read(evaluator, formulas, &Context::of_instance(state, instance).seeing(hit));
            (Some(index), state.last_origin(instance), reads)
        }
    };
    let instance = index.map(|index| &state.instances[index]);
    let is_named = |instance: &&Instance| plan.defs.effects[instance.effect].generated_for.is_none();
    let is_local = evaluator.is_local(modifier);
    let giver = instance.map(|it| if is_local { local_giver(evaluator, it) } else { giver(evaluator, it) });
    let line = ExplanationLine {
        giver: giver.unwrap_or_default(),
        label: match (giver, origin) {
            (Some(giver), _) if is_local => format!("{} (local stats)", label(&plan.defs, giver)),
            (Some(giver), _) => label(&plan.defs, giver),
            (None, Some(origin)) => plan.defs.names.display_of(origin.tag).to_owned(),
            (None, None) => super::UNNAMED.to_owned(),
        },
        kind: LineKind::Modifier(term.op),
        magnitude: term.magnitude,
        holder: state.entities.handle(holder),
        origin: origin.map(|origin| Origin::new(plan.id(origin.tag), origin.number)),
        effect: instance.filter(is_named).and(index).map(|index| state.instances.handle(index)),
        stacks: instance.map_or(1, |instance| instance.stacks()),
        status: match standing {
            Standing::Inhibited => LineStatus::Inhibited,
            Standing::NeedsHit => LineStatus::Hit,
            _ if evaluator.fault => LineStatus::Fault,
            Standing::ConditionFails => LineStatus::Condition,
            Standing::Counts => LineStatus::Active,
        },
        change: Num::ZERO,
        reads,
    };
    Entry {
        line,
        term: (standing == Standing::Counts).then_some(term),
        seniority: (term.precedence.1, term.precedence.2),
    }
}

/// One line stands for all the local stats of a copy.
fn local_giver(evaluator: &Evaluator<'_>, instance: &Instance) -> Giver {
    let (state, defs) = (evaluator.state, &evaluator.plan.defs);
    let host = state.captures.get(instance.captures, Capture::Host);
    let keeper = host.map(|host| Keeper::Item(CopyIx::new(host.to_int() as u32)));
    let mut held = state.held_on(instance.target).map(|(_, held)| held);
    let stats = held.find(|held| held.keeper == keeper && defs.effects[held.effect].generated_for.is_some());
    giver(evaluator, stats.unwrap_or(instance))
}

fn giver(evaluator: &Evaluator<'_>, instance: &Instance) -> Giver {
    let generated_for = |instance: &Instance| evaluator.plan.defs.effects[instance.effect].generated_for;
    if let keeper @ Some(_) = generated_for(instance) {
        return Giver { keeper, effect: None };
    }
    // A keeper's stats are held along with its effects, and know what it is called.
    let mut fellows = evaluator.state.held_on(instance.target).filter(|(_, it)| it.keeper == instance.keeper);
    Giver { keeper: fellows.find_map(|(_, fellow)| generated_for(fellow)), effect: Some(instance.effect) }
}

fn label(defs: &Definitions, Giver { keeper, effect }: Giver) -> String {
    let keeper = keeper.map(|keeper| match keeper {
        StatOwner::Item(item) => defs.names.display_of(item).to_owned(),
        StatOwner::Affix(affix) => defs.names.display_of(affix).to_owned(),
        StatOwner::Title(title) => defs.names.display_of(title).to_owned(),
        StatOwner::Bonus { set, bonus } => {
            format!("{} ({} pieces)", defs.names.display_of(set), defs.sets[set].bonuses[bonus as usize].0)
        }
    });
    match (keeper, effect.map(|effect| defs.names.display_of(effect))) {
        (Some(keeper), Some(effect)) => format!("{keeper}: {effect}"),
        (keeper, effect) => keeper.or(effect.map(str::to_owned)).unwrap_or_default(),
    }
}

fn attributes_read<'a>(
    evaluator: &Evaluator<'_>,
    formulas: impl IntoIterator<Item = &'a Formula>,
    context: &Context<'_>,
) -> Vec<(Entity, AttributeId)> {
    let mut reads = Vec::new();
    let mut note = |expr: &Expr| {
        expr.live_reads(|read| {
            if let What::Value(attribute) | What::Base(attribute) | What::Bonus(attribute) = read.what
                && let Some(entity) = evaluator.whom(read.who, context)
                && evaluator.state.entities.is_alive(entity)
            {
                reads.push((evaluator.state.entities.handle(entity), evaluator.plan.id(attribute)));
            }
        });
    };
    formulas.into_iter().for_each(|formula| note(&formula.expr));
    reads.sort_unstable();
    reads.dedup();
    reads
}
