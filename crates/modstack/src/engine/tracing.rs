//! The engine's steps once more, each writing down what it does. Only a world that traces hits comes here.

use super::follow_ups::Task;
use super::write::Cause;
use super::{Engine, report_fault};
use crate::definitions::{MetaDef, TriggerDef};
use crate::extensions::Output;
use crate::formula::{Execution, ExecutionBody, ExecutionCode, Formula};
use crate::index::*;
use crate::read::{Context, Evaluator};
use crate::state::Request;
use crate::trace::{HitLog, Notes};
use crate::{HitTrace, Num, Op, Rules, TraceKind, TraceLine};

/// The line of a trigger that is firing.
pub(super) struct OpenTrigger {
    place: Option<usize>,
    has_own_trace: bool,
}

/// [`Evaluator::execute`], with its lines.
#[cold]
pub(super) fn execute_noted(
    (rules, log): (&Rules, &mut HitLog),
    evaluator: &mut Evaluator<'_>,
    execution: &Execution,
    context: &Context<'_>,
    registers: &mut [Num],
    outputs: &mut Vec<Output>,
) -> bool {
    let (mut notes, mut is_sound) = (Notes::new(rules, Some(execution)), true);
    if let ExecutionCode::Script(program) = &execution.code {
        evaluator.run_witnessed(&mut notes, &program.steps, context, registers, Some(outputs));
    } else if let ExecutionBody::Native(call) = &execution.body {
        // A native is given its reads all at once, so they are read again, by an evaluator whose draws are not spent.
        let (mut reader, mut of_reads) = (evaluator.afresh(), Notes::new(rules, None));
        call.reads.iter().for_each(|read| _ = of_reads.evaluate(&mut reader, read, context));
        notes = of_reads;
        is_sound = evaluator.execute(&execution.code, context, registers, outputs);
    }
    let mut lines = notes.into_lines();
    if matches!(execution.code, ExecutionCode::Native(_)) && evaluator.draws > 0 {
        lines.push(TraceLine::new(TraceKind::Roll, "draws made", Num::from_int(evaluator.draws as i64)));
    }
    let name = if execution.is_in_place { "run" } else { &execution.name };
    let place = log.open(TraceLine::new(TraceKind::Execution, name, None));
    lines.into_iter().for_each(|line| _ = log.add(line));
    log.close(place);
    is_sound
}

impl Engine<'_> {
    #[cold]
    pub(super) fn begin_trace(&mut self, request: &Request, target: EntityIx) {
        let entities = &self.state.entities;
        let (target, source) = (entities.handle(target), entities.optional_handle(request.source));
        self.work.hits.begin(target, source, || HitTrace {
            number: 0,
            set_off_by: None,
            time: self.state.clock.now,
            effect: self.plan.id(request.effect),
            target,
            source,
            level: request.level,
            stacks: request.stacks,
            lines: Vec::new(),
            is_cut: false,
            rules: self.rules.clone(),
        });
    }

    /// A line about an entity's attribute.
    pub(super) fn attribute_line(
        &self,
        kind: TraceKind,
        entity: EntityIx,
        attribute: AttributeIx,
        (before, value): (Option<Num>, Option<Num>),
    ) -> TraceLine {
        let line = TraceLine::new(kind, self.plan.defs.names.of(attribute), value);
        let (entity, attribute) = (Some(self.state.entities.handle(entity)), Some(self.plan.id(attribute)));
        TraceLine { before, entity, attribute, ..line }
    }

    /// A line about an entity's effect.
    pub(super) fn effect_line(&self, kind: TraceKind, entity: EntityIx, effect: EffectIx) -> TraceLine {
        let line = TraceLine::new(kind, self.plan.defs.names.display_of(effect), None);
        TraceLine { entity: Some(self.state.entities.handle(entity)), ..line }
    }

    /// [`once`](Self::once), for a modifier's magnitude or `when`. `lead` goes in front of the formula's text.
    #[cold]
    pub(super) fn once_noted(
        &mut self,
        lead: &str,
        formula: &Formula,
        context: &Context<'_>,
        is_condition: bool,
    ) -> Num {
        let (mut evaluator, mut notes) =
            (Evaluator::new(self.plan, self.state, self.services), Notes::new(self.rules, None));
        let value = notes.evaluate(&mut evaluator, &formula.expr, context);
        report_fault(&mut evaluator, self.rules, &mut self.work.events, formula);
        let draws = evaluator.draws;
        if draws > 0 {
            self.spend_draws(context.target.unwrap_or(EntityIx::GLOBAL), draws);
        }
        let text = format!("{lead} {}", self.plan.defs.sites[formula.site].text.trim());
        notes.head(TraceLine { is_condition, ..TraceLine::new(TraceKind::Modifier, text, value) });
        notes.into_lines().into_iter().for_each(|line| _ = self.work.hits.add(line));
        value
    }

    /// A modifier's magnitude, unless its `when` is false.
    #[cold]
    pub(super) fn magnitude_noted(
        &mut self,
        subject: &str,
        (when, magnitude): (&Option<Formula>, &Formula),
        context: &Context<'_>,
    ) -> Option<Num> {
        let plain = context.seeing(context.hit);
        let allows = |when| self.once_noted(&format!("{subject} when"), when, &plain, true) != Num::ZERO;
        when.as_ref()
            .is_none_or(allows)
            .then(|| self.once_noted(&format!("{subject}:"), magnitude, context, false))
    }

    #[cold]
    pub(super) fn write_noted(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        op: Op,
        magnitude: Num,
        cause: &Cause<'_>,
    ) -> Option<Num> {
        let line = self.attribute_line(TraceKind::Write(op), entity, attribute, (None, Some(magnitude)));
        let place = self.work.hits.open(line);
        let result = self.write(entity, attribute, op, magnitude, cause);
        self.work.hits.close(place);
        result
    }

    #[cold]
    pub(super) fn move_pools_noted(
        &mut self,
        entity: EntityIx,
        meta: &MetaDef,
        amount: Num,
        records_pool_changes: bool,
        cause: &Cause<'_>,
    ) -> Num {
        let line = TraceLine::new(TraceKind::Pools, if meta.fills { "fills" } else { "drains" }, None);
        let place = self.work.hits.open(TraceLine { before: Some(amount), ..line });
        let left = self.move_pools(entity, meta, amount, records_pool_changes, cause);
        if let Some(line) = self.work.hits.close(place) {
            line.value = Some(amount - left);
        }
        left
    }

    #[cold]
    pub(super) fn note_absorb(&mut self, index: InstanceIx, amount: Num, taken: Num) {
        let instance = &self.state.instances[index];
        let line = self.effect_line(TraceKind::Absorb, instance.target, instance.effect);
        self.work.hits.add(TraceLine { before: Some(amount), value: Some(amount - taken), ..line });
    }

    /// `amount` is the one that it may change.
    #[cold]
    pub(super) fn open_trigger(
        &mut self,
        trigger: &TriggerDef,
        request: &Request,
        holder: EntityIx,
        amount: Option<Num>,
    ) -> OpenTrigger {
        let has_own_trace = trigger.run.is_some() && !self.work.hits.is_writing();
        if has_own_trace {
            self.begin_trace(request, holder);
        }
        let line =
            || TraceLine { before: amount, ..self.effect_line(TraceKind::Trigger, holder, request.effect) };
        let line = self.work.hits.is_writing().then(line);
        OpenTrigger { place: line.and_then(|line| self.work.hits.open(line)), has_own_trace }
    }

    #[cold]
    pub(super) fn close_trigger(&mut self, trigger: OpenTrigger, amount: Option<Num>) {
        if let Some(line) = self.work.hits.close(trigger.place) {
            line.value = amount;
        }
        if trigger.has_own_trace {
            self.work.hits.end();
        }
    }

    /// Starts the trace of an amount or a write that has waited. A share's line stays open to the end of its step.
    #[cold]
    pub(super) fn trace_task(&mut self, task: Task, request: &Request, entity: EntityIx) {
        if let Task::Write { .. } | Task::Share { .. } = task {
            self.begin_trace(request, entity);
        }
        if let (Task::Share { attribute, amount, .. }, true) = (task, self.work.hits.is_writing()) {
            let line =
                self.attribute_line(TraceKind::Write(Op::Add), entity, attribute, (None, Some(amount)));
            self.work.hits.open(line);
        }
    }

    #[cold]
    pub(super) fn note_trigger_chance(&mut self, holder: EntityIx, effect: EffectIx, probability: Num) {
        let line = TraceLine::chance(probability, self.state.dice(holder));
        let text = format!("{}: {}", self.plan.defs.names.display_of(effect), line.text);
        self.work.hits.add(TraceLine { text, ..line });
    }

    #[cold]
    pub(super) fn note_follow_up(&mut self, request: &Request, task: Option<Task>, target: EntityIx) {
        self.work.hits.follow_up_queued();
        if !self.work.hits.is_writing() {
            return;
        }
        let kind = TraceKind::FollowUp;
        let line = match task {
            None => self.effect_line(kind, target, request.effect),
            Some(Task::Write { attribute, size: amount, .. } | Task::Share { attribute, amount, .. }) => {
                self.attribute_line(kind, target, attribute, (None, Some(amount)))
            }
            Some(Task::Raise(tag)) => TraceLine {
                text: self.plan.defs.names.of(tag).to_owned(),
                ..self.effect_line(kind, target, request.effect)
            },
            Some(Task::Depleted { .. } | Task::Used { .. }) => return,
        };
        self.work.hits.add(line);
    }
}
