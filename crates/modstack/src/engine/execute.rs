//! Executing an effect: its modifiers on the bases, then its executions, then its cues.

use std::cell::Cell;

use super::Engine;
use super::write::Cause;
use crate::definitions::EffectDef;
use crate::dense::NONE;
use crate::extensions::Output;
use crate::fault::Trouble;
use crate::formula::Execution;
use crate::read::{Extra, Hit, Reader, Scope, ScopedTerm, Term};
use crate::state::{Key, NO_GROUP, OriginKey, Request};
use crate::{Event, Num, Side};

impl Engine<'_> {
    /// Executes an instance, unless it is inhibited.
    #[inline]
    pub(super) fn execute_instance(&mut self, index: u32) {
        let instance = &self.state.instances[index];
        if !instance.is_inhibited() {
            // Only a script's follow-ups need the origin.
            let has_scripts = !self.plan.defs.effects[instance.effect].executions.is_empty();
            let origin =
                if has_scripts { self.state.stacks.last(instance.batches).origin } else { OriginKey::NONE };
            self.execute(&instance.request(origin), instance.target);
        }
    }

    #[inline(always)]
    pub(super) fn execute(&mut self, request: &Request, target: u32) {
        if !self.try_strike(request.effect, request.source, target, request.stacks) {
            self.execute_fully(request, target);
        }
    }

    #[inline(never)]
    fn execute_fully(&mut self, request: &Request, target: u32) {
        let def = &self.plan.defs.effects[request.effect];
        let hit = Hit::of(request, target);
        let scope = Scope::applying(request, target).within(Some(&hit));
        let cause = Cause { hit: Some(&hit), context: request.context };
        let stacks = if def.ignores_stacks { 1 } else { request.stacks };
        if self.work.is_tracing {
            let entities = &self.state.entities;
            let (target, source) = (entities.handle(target), entities.optional_handle(request.source));
            self.emit(Event::EffectExecuted { entity: target, effect: self.plan.id(request.effect), source });
        }
        match &def.executed[..] {
            [] => {}
            [only] if only.when.is_none() => {
                let magnitude = only.op.stacked(self.once(&only.magnitude, &scope), stacks);
                self.execute_write(target, only.attribute, only.op, magnitude, &cause);
            }
            _ => {
                self.list_modifiers(def, &scope);
                self.carry_out(request, target, stacks, &cause);
            }
        }
        for &execution in &def.executions {
            self.run_execution(def, &self.plan.defs.executions[execution], &scope);
            self.carry_out(request, target, stacks, &cause);
        }
        for &cue in &def.cues {
            self.fire_cue(cue, target, request.source, Num::ZERO, request.context);
        }
    }

    pub fn fire_cue(&mut self, cue: u32, target: u32, source: u32, amount: Num, context: u64) {
        let (target, source) =
            (self.state.entities.handle(target), self.state.entities.optional_handle(source));
        self.emit(Event::CueFired { cue: self.plan.id(cue), entity: target, source, amount, context });
    }

    #[inline(never)]
    fn list_modifiers(&mut self, def: &EffectDef, scope: &Scope<'_>) {
        for modifier in &def.executed {
            if self.allows(&modifier.when, &scope.seeing(scope.hit)) {
                let (attribute, op, magnitude) =
                    (modifier.attribute, modifier.op, self.once(&modifier.magnitude, scope));
                self.work.outputs.push(Output::Write { side: Side::Target, attribute, op, magnitude });
            }
        }
    }

    #[inline(never)]
    fn run_execution(&mut self, def: &EffectDef, execution: &Execution, scope: &Scope<'_>) {
        for (position, scoped) in (0..).zip(&def.scoped) {
            if self.allows(&scoped.when, &scope.seeing(scope.hit)) {
                let term = Term {
                    op: scoped.op,
                    magnitude: self.once(&scoped.magnitude, scope),
                    group: scoped.group.map_or(NO_GROUP, |group| group as u16),
                    precedence: (scoped.priority, u64::MAX, position),
                };
                self.work.scoped.push(ScopedTerm { joins: scoped.joins, term });
            }
        }
        let locals = Cell::from_mut(&mut self.work.locals[..]).as_slice_of_cells();
        let script = Extra::Script { locals, scoped: &self.work.scoped };
        let mut reader = Reader::new(self.plan, self.state, self.aids);
        let is_sound = reader.run(&execution.body, &scope.with(&script), &mut self.work.outputs);
        let (dice, fault, site) = (reader.dice, reader.fault, execution.site);
        self.work.scoped.clear();
        if let Some(dice) = dice {
            self.state.entities[scope.target].draws = dice.draws;
            self.touch(scope.target);
        }
        if fault || !is_sound {
            self.fault(if is_sound { Trouble::Formula { site } } else { Trouble::Native { site } });
        }
    }

    /// Does what has been listed, in order.
    #[inline(never)]
    fn carry_out(&mut self, request: &Request, target: u32, stacks: u32, cause: &Cause<'_>) {
        let mut outputs = std::mem::take(&mut self.work.outputs);
        let entity_on = |side| if side == Side::Target { target } else { request.source };
        for (position, &output) in outputs.iter().enumerate() {
            match output {
                Output::Write { side, attribute, op, magnitude } if entity_on(side) != NONE => {
                    self.execute_write(entity_on(side), attribute, op, op.stacked(magnitude, stacks), cause);
                }
                Output::Cue { tag, amount } => {
                    self.fire_cue(tag, target, request.source, amount, request.context)
                }
                Output::Apply { effect, side } if self.state.entities.is_alive(entity_on(side)) => {
                    let args = outputs[position + 1..].iter().map_while(|output| match *output {
                        Output::Arg { arg, value } => Some((Key::Arg(arg), value)),
                        _ => None,
                    });
                    self.follow_with(effect, request, entity_on(side), args);
                }
                _ => {}
            }
        }
        outputs.clear();
        self.work.outputs = outputs;
    }
}
