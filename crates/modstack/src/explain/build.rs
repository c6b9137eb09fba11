//! Builds an explanation with the same steps that compute a value.

use super::{Explanation, ExplanationLine, LineKind, LineStatus};
use crate::definitions::{Role, StatOwner};
use crate::dense::NONE;
use crate::formula::{Expr, Formula, What};
use crate::read::{Hit, Reader, Scope, Stage, Standing, Term, Totals, weigh};
use crate::state::{Instance, Keeper, Lasting, Marks, is_of_effect};
use crate::{AttributeId, Entity, Num, Op, Origin, Rules, Table};

/// A modifier's line, with the term that it gives if it counts.
struct Entry {
    line: ExplanationLine,
    term: Option<Term>,
    seniority: (u64, u16),
}

pub(crate) fn explain(
    rules: &Rules,
    reader: Reader<'_>,
    entity: u32,
    attribute: u32,
    hit: Option<&Hit<'_>>,
) -> Explanation {
    explain_edited(rules, reader, entity, attribute, hit, &|_, _| true)
}

/// `edit` may reword the line of each modifier, or return false to leave the modifier out.
pub(crate) fn explain_edited(
    rules: &Rules,
    mut reader: Reader<'_>,
    entity: u32,
    attribute: u32,
    hit: Option<&Hit<'_>>,
    edit: &dyn Fn(u32, &mut ExplanationLine) -> bool,
) -> Explanation {
    let (plan, state) = (reader.plan, reader.state);
    let (def, base) = (&plan.defs.attributes[attribute], reader.base(entity, attribute, hit));
    let mut explanation = Explanation {
        entity: state.entities.handle(entity),
        attribute: plan.id(attribute),
        base,
        value: base,
        formula: None,
        reads: Vec::new(),
        lines: Vec::new(),
        totals: Vec::new(),
        rules: rules.clone(),
    };
    let takes_modifiers = matches!(def.role, Role::Stored(_) | Role::Derived(_));
    let Some(address) = state.address(plan, entity, attribute).filter(|_| takes_modifiers) else {
        return explanation;
    };
    if let Role::Derived(formula) = &def.role {
        explanation.formula = Some(plan.defs.sites[formula.site].text.to_string());
        explanation.reads = attributes_read(&reader, [formula], &Scope::of(entity));
        reader.eval(&formula.expr, &Scope::of(entity).within(hit));
        if reader.fault {
            explanation.lines.push(stage_line(&explanation, LineKind::Base, base, true));
        }
    }

    let (own, mut buckets) = (state.cells[address].bucket, Vec::new());
    reader.for_each_bucket(entity, attribute, own, |bucket| buckets.push(bucket));
    let modifiers = buckets.into_iter().flat_map(|bucket| state.modifiers.all_in(bucket));
    let reaching =
        modifiers.filter(|(_, record)| record.bucket == own || !record.marks.contains(Marks::LOCAL));
    let mut entries: Vec<_> = reaching
        .filter_map(|(index, record)| {
            let mut entry = entry(&mut reader, index, record, entity, hit);
            edit(index, &mut entry.line).then_some(entry)
        })
        .collect();
    entries.sort_by_key(|entry| (entry.line.kind, entry.seniority));
    apportion(&mut explanation, entries, &reader);

    let mut stages = Vec::new();
    reader.shaped(entity, attribute, explanation.value, hit, |stage, value, fault| {
        stages.push((stage, value, fault))
    });
    for (stage, value, fault) in stages {
        let (kind, formula) = match stage {
            Stage::Shape => (LineKind::Shape, &def.shape),
            Stage::Max => (LineKind::Max, &def.max),
            Stage::Min => (LineKind::Min, &def.min),
        };
        if value != explanation.value || fault {
            let reads = attributes_read(&reader, formula, &Scope::of(entity));
            explanation.lines.push(ExplanationLine { reads, ..stage_line(&explanation, kind, value, fault) });
            explanation.value = value;
        }
    }
    explanation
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
    }
}

/// Counts the entries in one at a time. A line's change is how far that moves the result.
fn apportion(explanation: &mut Explanation, mut entries: Vec<Entry>, reader: &Reader<'_>) {
    let mut ranked: Vec<_> =
        (0..).zip(&entries).filter_map(|(line, entry)| entry.term?.ranked(line)).collect();
    weigh(&mut ranked, &reader.plan.defs.groups);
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
pub(crate) fn line_of(reader: &mut Reader<'_>, index: u32, record: &Lasting, heir: u32) -> ExplanationLine {
    entry(reader, index, record, heir, None).line
}

fn entry(reader: &mut Reader<'_>, index: u32, record: &Lasting, heir: u32, hit: Option<&Hit<'_>>) -> Entry {
    let (plan, state) = (reader.plan, reader.state);
    reader.fault = false;
    let (standing, term) = (reader.standing(index, record, heir, hit), reader.term(index, record));
    let instance = is_of_effect(index).then(|| &state.instances[record.owner]);
    let position = usize::from(record.position_or_group);
    let reads = instance.map(|instance| {
        // A fixed magnitude was evaluated long ago; doing so again shows whether it faults.
        reader.magnitude(record.owner, position);
        let formulas = plan.defs.effects[instance.effect].lasting[position].formulas();
        attributes_read(reader, formulas, &Scope::of_instance(instance).seeing(hit))
    });
    let batches = instance.map_or(record.owner, |instance| instance.batches);
    let origin =
        (batches != NONE).then(|| state.stacks.last(batches).origin).filter(|origin| origin.tag != NONE);
    let is_named = |instance: &&Instance| plan.defs.effects[instance.effect].generated_for.is_none();
    let line = ExplanationLine {
        label: match (instance, origin) {
            (Some(instance), _) => label(reader, instance),
            (None, Some(origin)) => plan.defs.names.display(Table::Tags, origin.tag).to_owned(),
            (None, None) => "Modifier".to_owned(),
        },
        kind: LineKind::Modifier(record.op),
        magnitude: term.magnitude,
        holder: state.entities.handle(state.modifiers.buckets[record.bucket].entity),
        origin: origin.map(|origin| Origin::new(plan.id(origin.tag), origin.number)),
        effect: instance.filter(is_named).map(|_| state.instances.handle(record.owner)),
        stacks: instance.map_or(1, |instance| instance.stacks),
        status: match standing {
            Standing::Inhibited => LineStatus::Inhibited,
            Standing::NeedsHit => LineStatus::Hit,
            _ if reader.fault => LineStatus::Fault,
            Standing::ConditionFails => LineStatus::Condition,
            Standing::Counts => LineStatus::Active,
        },
        change: Num::ZERO,
        reads: reads.unwrap_or_default(),
    };
    Entry {
        line,
        term: (standing == Standing::Counts).then_some(term),
        seniority: (record.age, term.precedence.2),
    }
}

fn label(reader: &Reader<'_>, instance: &Instance) -> String {
    let defs = &reader.plan.defs;
    let owner = |owner| match owner {
        StatOwner::Item(item) => defs.names.display(Table::Items, item).to_owned(),
        StatOwner::Title(title) => defs.names.display(Table::Titles, title).to_owned(),
        StatOwner::Bonus { set, bonus } => {
            format!(
                "{} ({} pieces)",
                defs.names.display(Table::Sets, set),
                defs.sets[set].bonuses[bonus as usize].0
            )
        }
    };
    if let Some(generated_for) = defs.effects[instance.effect].generated_for {
        return owner(generated_for);
    }
    let name = defs.names.display(Table::Effects, instance.effect);
    match instance.keeper {
        Some(Keeper::Item { item, .. }) => format!("{}: {name}", owner(StatOwner::Item(item))),
        Some(Keeper::Bonus { set, bonus }) => format!("{}: {name}", owner(StatOwner::Bonus { set, bonus })),
        Some(Keeper::Title(title)) => format!("{}: {name}", owner(StatOwner::Title(title))),
        Some(Keeper::Kind) | None => name.to_owned(),
    }
}

fn attributes_read<'a>(
    reader: &Reader<'_>,
    formulas: impl IntoIterator<Item = &'a Formula>,
    scope: &Scope<'_>,
) -> Vec<(Entity, AttributeId)> {
    let mut reads = Vec::new();
    let mut note = |expr: &Expr| {
        expr.live_reads(|read| {
            let entity = reader.whom(read.who, scope);
            if let What::Value(attribute) | What::Base(attribute) | What::Bonus(attribute) = read.what
                && reader.state.entities.is_alive(entity)
            {
                reads.push((reader.state.entities.handle(entity), reader.plan.id(attribute)));
            }
        });
    };
    formulas.into_iter().for_each(|formula| note(&formula.expr));
    reads.sort_unstable();
    reads.dedup();
    reads
}
