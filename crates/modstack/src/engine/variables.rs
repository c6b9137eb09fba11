//! The numbers that an effect adds to an application: its default args and its variables.

use arrayvec::ArrayVec;

use super::{Engine, NO_DETAILS, no_room};
use crate::definitions::EffectDef;
use crate::error::Result;
use crate::formula::Assign;
use crate::index::*;
use crate::read::{Context, Hit};
use crate::state::{Capture, Request};
use crate::{Num, limits};

impl Engine<'_> {
    #[inline]
    pub fn supply_args(&mut self, request: &mut Request) -> Result<()> {
        for &(arg, value) in &self.plan.defs.effects[request.effect].args {
            if self.state.captures.get(request.captures, Capture::Arg(arg)).is_none() {
                self.capture(request, Capture::Arg(arg), value)?;
            }
        }
        Ok(())
    }

    /// Adds a capture that the request lacks.
    pub fn capture(&mut self, request: &mut Request, capture: Capture, value: Num) -> Result<()> {
        if !self.state.captures.has_room(1) {
            return Err(no_room(NO_DETAILS));
        }
        self.state.captures.push(&mut request.captures, capture, value);
        Ok(())
    }

    /// Gives an application the variables of the instance that it would join.
    #[inline(never)]
    pub(super) fn inherit_variables(
        &mut self,
        def: &EffectDef,
        request: &mut Request,
        index: InstanceIx,
    ) -> Result<()> {
        def.variables.iter().try_for_each(|&(variable, _)| {
            let old =
                self.state.captures.get(self.state.instances[index].captures, Capture::Variable(variable));
            self.capture(request, Capture::Variable(variable), old.unwrap_or_default())
        })
    }

    /// Evaluates all the variables of an application that will leave `stacks`, and only then sets them.
    #[inline(never)]
    pub(super) fn evaluate_variables(
        &mut self,
        def: &EffectDef,
        request: &mut Request,
        target: EntityIx,
        stacks: u32,
    ) {
        let hit = Hit::of(request, Some(target));
        let context = Context::applying(&Request { stacks, ..*request }, Some(target)).seeing(Some(&hit));
        let values: ArrayVec<Num, { limits::VARIABLES }> =
            def.variables.iter().map(|(_, formula)| self.once(formula, &context)).collect();
        for (&(variable, _), value) in def.variables.iter().zip(values) {
            self.state.captures.set(&mut request.captures, Capture::Variable(variable), value);
        }
    }

    /// Changes a variable, as one write.
    pub(super) fn set_variable(
        &mut self,
        index: InstanceIx,
        variable: VariableIx,
        assign: Assign,
        operand: Num,
    ) {
        let (instance, before) = (self.state.instances[index], self.context_of(index));
        let (mut captures, capture) = (instance.captures, Capture::Variable(variable));
        let Some(old) = self.state.captures.get(captures, capture) else { return };
        let new = assign.applied(old, operand);
        if new == old {
            return;
        }
        // The old value is about to be lost, so the shares that it gave are taken back first.
        if !instance.is_inhibited() {
            self.change_shares(instance.effect, instance.target, [Some(&before), None]);
        }
        self.state.captures.set(&mut captures, capture, new);
        self.touch(instance.target);
        self.update_modifiers(index, None);
        self.queue_gate(index);
        self.queue_review_if_needed(index);
        self.settle();
    }
}
