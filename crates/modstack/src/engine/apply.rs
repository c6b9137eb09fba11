//! Applying an effect: executing it, or starting an instance. Joining one is in `join`.

use super::Engine;
use super::instance::Room;
use crate::definitions::EffectDef;
use crate::error::Result;
use crate::index::*;
use crate::read::Context;
use crate::state::Request;
use crate::{ErrorKind, Event, Num};

impl Engine<'_> {
    /// Returns the instance, unless the effect is instant. Takes over the request's captures.
    #[inline(always)]
    pub fn apply(
        &mut self,
        request: &mut Request,
        target: EntityIx,
        is_prepared: bool,
    ) -> Result<Option<InstanceIx>> {
        let def = &self.plan.defs.effects[request.effect];
        if !def.is_instant() {
            return self.apply_lasting(def, request, target, is_prepared).map(Some);
        }
        if let Err(refusal) = self.admit(request, target, is_prepared) {
            self.state.captures.free(request.captures);
            return Err(refusal);
        }
        self.announce_applied(request, target, None);
        self.execute(def, request, target, None);
        self.conclude(def, request, target, None);
        if self.plan.hears_applications {
            self.tell_of_application(request, target, None);
        }
        self.state.captures.free(request.captures);
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn announce_applied(
        &mut self,
        request: &Request,
        target: EntityIx,
        instance: Option<InstanceIx>,
    ) {
        self.emit(Event::EffectApplied {
            entity: self.state.entities.handle(target),
            effect: self.plan.id(request.effect),
            source: self.state.entities.optional_handle(request.source),
            handle: instance.map(|instance| self.state.instances.handle(instance)),
            stacks: request.stacks,
        });
    }

    /// What every accepted application ends with.
    #[inline(always)]
    pub(super) fn conclude(
        &mut self,
        def: &EffectDef,
        request: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        if !def.removes.is_empty() {
            self.remove_matching(target, request.effect, own);
        }
        self.follow_list(&def.on_apply, request, target, own);
    }

    #[inline(never)]
    fn apply_lasting(
        &mut self,
        def: &EffectDef,
        request: &mut Request,
        target: EntityIx,
        is_prepared: bool,
    ) -> Result<InstanceIx> {
        let draws = self.state.entities[target].draws;
        match self.admit(request, target, is_prepared).and_then(|()| self.start_or_join(def, request, target))
        {
            Ok(index) => {
                self.conclude(def, request, target, Some(index));
                if self.plan.hears_applications {
                    self.tell_of_application(request, target, Some(index));
                }
                Ok(index)
            }
            Err(refusal) => {
                self.undo_admission(def, request, target, draws, refusal.kind());
                Err(refusal)
            }
        }
    }

    /// Frees a lasting effect that was refused, and gives its target back the draws that do not stay spent.
    pub(super) fn undo_admission(
        &mut self,
        def: &EffectDef,
        request: &Request,
        target: EntityIx,
        draws: u64,
        reason: ErrorKind,
    ) {
        self.state.captures.free(request.captures);
        let keeps_draws = match reason {
            ErrorKind::Chance | ErrorKind::Overflow | ErrorKind::Immune => true,
            ErrorKind::Capacity => false,
            _ => def.duration.formula().is_some_and(|duration| duration.expr.draws()),
        };
        if !keeps_draws {
            self.state.entities[target].draws = draws;
        }
    }

    /// `None` if it is infinite.
    #[inline(always)]
    pub(super) fn duration_of(
        &mut self,
        def: &EffectDef,
        request: &Request,
        target: EntityIx,
    ) -> Result<Option<Num>> {
        let duration =
            def.duration.formula().map(|it| self.once(it, &Context::applying(request, Some(target))));
        if duration.is_some_and(|duration| duration <= Num::ZERO) {
            return Err(self.refusal(
                ErrorKind::NoDuration,
                "the duration of {} is 0 or less",
                request.effect,
            ));
        }
        Ok(duration)
    }

    #[inline(always)]
    fn start_or_join(
        &mut self,
        def: &EffectDef,
        request: &mut Request,
        target: EntityIx,
    ) -> Result<InstanceIx> {
        let duration = self.duration_of(def, request, target)?;
        let key = self.plan.effects[request.effect].stack_key(request.effect, target, request.source);
        match def.stacking.as_ref().zip(key.and_then(|key| self.state.instances.joinable(key))) {
            Some((stacking, index)) => self.join(index, (def, stacking), request, duration).map(|()| index),
            None => self.start(def, request, target, duration),
        }
    }

    #[inline(never)]
    fn start(
        &mut self,
        def: &EffectDef,
        request: &mut Request,
        target: EntityIx,
        duration: Option<Num>,
    ) -> Result<InstanceIx> {
        self.check_cycle(request, target, None)?;
        let limit = def.stacking.as_ref().and_then(|stacking| self.stack_limit(stacking, request, target));
        let stacks = self.stacks_after(limit, request, 0)?;
        self.check_room(&Room::default().and(self.plan, request.effect))?;
        if !def.variables.is_empty() {
            self.evaluate_variables(def, request, target, stacks);
        }
        let index = self.create(&Request { stacks, ..*request }, target, None, duration);
        self.settle();
        self.begin_new(def, index);
        Ok(index)
    }

    #[inline(always)]
    pub(super) fn begin_new(&mut self, def: &EffectDef, index: InstanceIx) {
        self.begin(def, index, true, def.periodic.as_ref().is_some_and(|periodic| periodic.execute_on_apply));
    }

    /// What follows the write that adds or stacks an instance.
    #[inline(always)]
    pub(super) fn begin(&mut self, def: &EffectDef, index: InstanceIx, starts_period: bool, executes: bool) {
        // A trigger may have ended it during that write.
        if self.has_ended(index) {
            return;
        }
        if let Some(absorb) = &def.absorbs {
            self.fill_absorb(index, absorb);
        }
        self.queue_review_if_needed(index);
        if let Some(periodic) = &def.periodic {
            if starts_period {
                self.schedule_period(index, periodic);
            }
            if executes {
                self.execute_instance(index);
            }
        }
    }
}
