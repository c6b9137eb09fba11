//! Executing an effect: its modifiers on the bases, then its executions, then its cues.

use super::Engine;
use super::tracing::execute_noted;
use super::work::buffer;
use super::write::Cause;
use crate::definitions::{EffectDef, ModifierDef};
use crate::extensions::Output;
use crate::fault::Trouble;
use crate::formula::{Execution, ExecutionCode, Formula};
use crate::index::*;
use crate::names::Names;
use crate::read::{Context, Evaluator, Extra, Hit, ScopedTerm, Term};
use crate::rules::Plan;
use crate::state::{Capture, Request, Sizes};
use crate::trace::spell_scoped;
use crate::{Event, Num, Side, limits};

#[derive(Debug)]
pub(super) struct ScriptBuffers {
    pub outputs: Vec<Output>,
    scoped: Vec<ScopedTerm>,
    pub registers: Vec<Num>,
}

impl ScriptBuffers {
    pub fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let scripts = plan.defs.executions.iter().filter_map(|execution| match &execution.code {
            ExecutionCode::Script(program) => Some(program),
            ExecutionCode::Native(_) => None,
        });
        let modifiers = plan.defs.effects.iter().map(|effect| effect.executed.len());
        let outputs = scripts.clone().map(|program| program.steps.len()).chain(modifiers);
        Self {
            outputs: buffer(sizes.derive(|_| outputs.fold(limits::NATIVE_OUTPUTS, usize::max) as u64)),
            scoped: buffer(sizes.derive(|_| limits::SCOPED as u64)),
            registers: vec![Num::ZERO; scripts.map(|program| program.registers as usize).max().unwrap_or(0)],
        }
    }
}

impl Engine<'_> {
    /// Executes an instance, unless it is inhibited. A channel then pulses.
    #[inline(always)]
    pub(super) fn execute_instance(&mut self, index: InstanceIx) {
        if self.plan.effects[self.state.instances[index].effect].is_cast {
            return self.execute_cast(index);
        }
        self.execute_unless_inhibited(index);
    }

    #[inline(always)]
    pub(super) fn execute_unless_inhibited(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        if !instance.is_inhibited() {
            let def = &self.plan.defs.effects[instance.effect];
            // Only a script's follow-ups need the origin.
            let origin = if def.executions.is_empty() { None } else { self.state.last_origin(instance) };
            self.execute(def, &self.state.instances.request(instance, origin), instance.target, Some(index));
        }
    }

    #[inline(never)]
    pub(super) fn execute(
        &mut self,
        def: &EffectDef,
        request: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        let hit = Hit::of(request, Some(target));
        let cause = Cause { hit: Some(&hit), context: request.context };
        let stacks = if def.ignores_stacks { 1 } else { request.stacks };
        let is_traced = self.work.is_tracing && self.trace_execution(request, target);
        match &def.executed[..] {
            [] => {}
            [only] if only.when.is_none() && !is_traced => {
                let magnitude = match only.magnitude.constant() {
                    Some(constant) => constant,
                    None => self.once(&only.magnitude, &self.context_in(request, &hit)),
                };
                self.execute_write(
                    target,
                    only.attribute,
                    only.op,
                    only.op.stacked(magnitude, stacks),
                    &cause,
                );
            }
            _ => {
                self.list_modifiers(def, &self.context_in(request, &hit));
                self.carry_out(request, target, stacks, &cause);
            }
        }
        for &execution in &def.executions {
            if def.has_acts {
                self.run_with_acts(def, request, target, own);
                break;
            }
            let context = self.context_in(request, &hit);
            self.run_execution(def, &self.plan.defs.executions[execution], target, &context);
            self.carry_out(request, target, stacks, &cause);
        }
        for &cue in &def.cues {
            self.fire_cue(cue, target, request.source, Num::ZERO, request.context);
        }
    }

    /// For the formulas of the application that makes this hit.
    #[inline(always)]
    fn context_in<'a>(&self, request: &Request, hit: &'a Hit<'a>) -> Context<'a> {
        self.evaluator().within(Context::applying(request, hit.target), Some(hit))
    }

    /// Returns whether the hit gets a trace.
    #[cold]
    fn trace_execution(&mut self, request: &Request, target: EntityIx) -> bool {
        self.begin_trace(request, target);
        if self.work.raises_trace_events {
            let entities = &self.state.entities;
            let (entity, source) = (entities.handle(target), entities.optional_handle(request.source));
            self.emit(Event::EffectExecuted { entity, effect: self.plan.id(request.effect), source });
        }
        self.work.hits.is_writing()
    }

    #[inline(always)]
    pub fn fire_cue(
        &mut self,
        cue: TagIx,
        target: EntityIx,
        source: Option<EntityIx>,
        amount: Num,
        context: u64,
    ) {
        let (entity, source) =
            (self.state.entities.handle(target), self.state.entities.optional_handle(source));
        self.emit(Event::CueFired { cue: self.plan.id(cue), entity, source, amount, context });
    }

    #[inline(never)]
    fn list_modifiers(&mut self, def: &EffectDef, context: &Context<'_>) {
        for ModifierDef { attribute, op, magnitude, when, .. } in &def.executed {
            if let Some(magnitude) =
                self.magnitude_once(|names| names.of(*attribute).to_owned(), (when, magnitude), context)
            {
                let (attribute, op) = (*attribute, *op);
                self.work.script.outputs.push(Output::Write { side: Side::Target, attribute, op, magnitude });
            }
        }
    }

    /// A modifier's magnitude, unless its `when` is false. `subject` says in a trace what it acts on.
    #[inline(always)]
    fn magnitude_once(
        &mut self,
        subject: impl FnOnce(&Names) -> String,
        (when, magnitude): (&Option<Formula>, &Formula),
        context: &Context<'_>,
    ) -> Option<Num> {
        if self.work.hits.is_writing() {
            return self.magnitude_noted(&subject(&self.plan.defs.names), (when, magnitude), context);
        }
        self.allows(when, &context.seeing(context.hit)).then(|| self.once(magnitude, context))
    }

    #[inline(never)]
    fn list_scoped(&mut self, def: &EffectDef, context: &Context<'_>) {
        for (position, scoped) in (0..).zip(&def.scoped) {
            if let Some(magnitude) = self.magnitude_once(
                |names| spell_scoped(names, scoped.joins),
                (&scoped.when, &scoped.magnitude),
                context,
            ) {
                let precedence = (scoped.priority, u64::MAX, position);
                let term = Term { op: scoped.op, magnitude, group: scoped.group, precedence };
                self.work.script.scoped.push(ScopedTerm { joins: scoped.joins, term });
            }
        }
    }

    #[inline(never)]
    pub(super) fn run_execution(
        &mut self,
        def: &EffectDef,
        execution: &Execution,
        target: EntityIx,
        context: &Context<'_>,
    ) {
        if !def.scoped.is_empty() {
            self.list_scoped(def, context);
        }
        let ScriptBuffers { outputs, scoped, registers } = &mut self.work.script;
        let mut evaluator = Evaluator::new(self.plan, self.state, self.services);
        let extra = Extra::Scoped(scoped);
        let (context, hits) = (&context.with(&extra), &mut self.work.hits);
        let is_sound = match hits.is_writing() {
            true => execute_noted((self.rules, hits), &mut evaluator, execution, context, registers, outputs),
            false => evaluator.execute(&execution.code, context, registers, outputs),
        };
        let (draws, fault, site) = (evaluator.draws, evaluator.fault, execution.site.get());
        scoped.clear();
        if draws > 0 {
            self.spend_draws(target, draws);
        }
        if fault || !is_sound {
            self.fault(if is_sound { Trouble::Formula { site } } else { Trouble::Native { site } });
        }
    }

    /// Does what has been listed, in order.
    #[inline(always)]
    fn carry_out(&mut self, request: &Request, target: EntityIx, stacks: u32, cause: &Cause<'_>) {
        if !self.work.script.outputs.is_empty() {
            self.carry_out_each(request, target, stacks, cause);
        }
    }

    #[inline(never)]
    fn carry_out_each(&mut self, request: &Request, target: EntityIx, stacks: u32, cause: &Cause<'_>) {
        let entity_on = |side| if side == Side::Target { Some(target) } else { request.source };
        // No write executes anything before the step is over, so the list stays as it is.
        let mut position = 0;
        while let Some(&output) = self.work.script.outputs.get(position) {
            position += 1;
            match output {
                Output::Write { side, attribute, op, magnitude } => {
                    if let Some(entity) = entity_on(side) {
                        self.execute_write(entity, attribute, op, op.stacked(magnitude, stacks), cause);
                    }
                }
                Output::Cue { tag, amount } => {
                    self.fire_cue(tag, target, request.source, amount, request.context)
                }
                Output::Apply { effect, side } => {
                    if let Some(entity) =
                        entity_on(side).filter(|&entity| self.state.entities.is_alive(entity))
                    {
                        self.follow_with_listed_args(effect, request, entity, position);
                    }
                }
                Output::Arg { .. } | Output::Act { .. } => {}
            }
        }
        self.work.script.outputs.clear();
    }

    #[inline(never)]
    fn follow_with_listed_args(
        &mut self,
        effect: EffectIx,
        from: &Request,
        target: EntityIx,
        first_arg: usize,
    ) {
        let outputs = std::mem::take(&mut self.work.script.outputs);
        self.follow_with(effect, 1, from, target, leading_args(&outputs[first_arg..]));
        self.work.script.outputs = outputs;
    }
}

pub(super) fn leading_args(outputs: &[Output]) -> impl Iterator<Item = (Capture, Num)> + Clone {
    outputs.iter().map_while(|output| match *output {
        Output::Arg { arg, value } => Some((Capture::Arg(arg), value)),
        _ => None,
    })
}
