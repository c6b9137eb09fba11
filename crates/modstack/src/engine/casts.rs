//! Casts and channels: a use that waits for an instance on its user to expire.

use super::abilities::{Order, UseValues};
use super::instance::Room;
use super::write::Cause;
use super::{Engine, NO_DETAILS, no_room};
use crate::error::Result;
use crate::fault::Trouble;
use crate::index::*;
use crate::state::{Cast, Request, Targets};
use crate::{EndReason, ErrorKind, Event, Num};

/// A cast's effect that has been accepted, and has taken its snapshots.
pub(super) struct Admitted {
    request: Request,
    duration: Option<Num>,
}

impl Engine<'_> {
    /// `None` if it would take no time.
    #[inline(never)]
    pub(super) fn admit_cast(
        &mut self,
        effect: EffectIx,
        order: &Order<'_>,
        values: UseValues,
    ) -> Result<Option<Admitted>> {
        let (def, user) = (&self.plan.defs.effects[effect], order.user);
        let captures =
            self.state.captures.copy(values.args, 0, |_| true).ok_or_else(|| no_room(NO_DETAILS))?;
        let (mut request, draws) = (
            Request { captures, ..values.request(effect, user, order.context) },
            self.state.entities[user].draws,
        );
        let mut admit = || {
            self.admit(&mut request, user, false)?;
            let duration = self.duration_of(def, &request, user)?;
            self.check_cycle(&request, user, None)?;
            self.check_room_for_cast(effect, order).map(|()| duration)
        };
        match admit() {
            Ok(duration) => Ok(Some(Admitted { request, duration })),
            Err(refusal) => {
                self.undo_admission(def, &request, user, draws, refusal.kind());
                if refusal.kind() == ErrorKind::NoDuration { Ok(None) } else { Err(refusal) }
            }
        }
    }

    fn check_room_for_cast(&self, effect: EffectIx, order: &Order<'_>) -> Result<()> {
        let mut room = Room::default().and(self.plan, effect);
        room.captures += order.targets.len() as u32;
        self.check_room(&room)
    }

    /// Returns the instance, which may have ended again. Takes over the args.
    #[inline(never)]
    pub(super) fn start_cast(
        &mut self,
        admitted: Admitted,
        order: &Order<'_>,
        UseValues { level, args }: UseValues,
    ) -> Option<InstanceIx> {
        let (Admitted { mut request, duration }, Order { user, ability, context, .. }) = (admitted, *order);
        let def = &self.plan.defs.effects[request.effect];
        // What paying has set off may have taken the room that there was.
        if self.check_room_for_cast(request.effect, order).is_err() {
            self.state.captures.free(request.captures);
            self.state.captures.free(args);
            self.fault(Trouble::Capacity { effect: request.effect.get() });
            return None;
        }
        if !def.variables.is_empty() {
            self.evaluate_variables(def, &mut request, user, 1);
        }
        let index = self.create(&request, user, None, duration);
        let (targets, is_unpaid) =
            (self.state.list_targets(order.targets), self.plan.defs.abilities[ability].pays_at_end);
        self.state.abilities.casts.set(user, index, Cast { ability, level, args, targets, is_unpaid });
        self.emit(Event::CastStarted {
            entity: self.state.entities.handle(user),
            ability: self.plan.id(ability),
            handle: self.state.instances.handle(index),
            duration: duration.unwrap_or_default(),
            context,
        });
        self.settle();
        self.begin_new(def, index);
        self.conclude(def, &request, user, Some(index));
        if self.plan.hears_applications {
            self.tell_of_application(&request, user, Some(index));
        }
        Some(index)
    }

    /// The use behind an instance, if the game or another effect has not applied it by itself.
    fn cast_of(&self, index: InstanceIx) -> Option<Cast> {
        self.state.abilities.casts.get(self.state.instances[index].target, index)
    }

    fn order_of<'a>(&self, index: InstanceIx, cast: &Cast, targets: &'a mut Targets) -> Option<Order<'a>> {
        let instance = &self.state.instances[index];
        let context = self.state.instances.details(instance).context;
        targets.extend(self.state.targets(cast));
        let has_aim = targets.is_empty() || targets.iter().any(Option::is_some);
        has_aim.then_some(Order { user: instance.target, ability: cast.ability, targets, context })
    }

    #[inline(never)]
    pub(super) fn execute_cast(&mut self, index: InstanceIx) {
        let (Some(cast), mut targets) = (self.cast_of(index), Targets::new()) else {
            return self.execute_unless_inhibited(index);
        };
        let Some(order) = self.order_of(index, &cast, &mut targets) else {
            return self.end(index, EndReason::Removed);
        };
        if !self.state.instances[index].is_inhibited() {
            self.execute_unless_inhibited(index);
            let pulse = &self.plan.defs.abilities[cast.ability].pulse;
            self.follow_on_targets(pulse, &order, UseValues { level: cast.level, args: cast.args });
        }
    }

    /// The use goes through in a world that no longer has the instance.
    #[inline(never)]
    pub(super) fn expire_cast(&mut self, index: InstanceIx) {
        let (Some(cast), mut targets) = (self.cast_of(index), Targets::new()) else {
            return self.end(index, EndReason::Expired);
        };
        let Some(order) = self.order_of(index, &cast, &mut targets) else {
            return self.end(index, EndReason::Removed);
        };
        let (instance, handle) = (&self.state.instances[index], self.state.instances.handle(index));
        let (request, announced) =
            (self.state.instances.request(instance, None), self.work.events.next_place());
        self.end_within_write(index, EndReason::Expired);
        self.take_over_remains();
        self.follow_changes(&Cause::NOBODY);

        let (entity, ability, context) =
            (self.state.entities.handle(order.user), self.plan.id(cast.ability), order.context);
        let def = &self.plan.defs.effects[request.effect];
        // A pool that the end has emptied is announced last, whether or not anything is paid.
        self.work.reactions.held_back = self.work.reactions.depleted.len();
        let is_paid = !cast.is_unpaid || self.pay_late(&order, cast.level).is_ok();
        self.work.reactions.held_back = 0;
        let afterwards = if is_paid {
            self.emit(Event::CastFinished { entity, ability, handle, context });
            self.go_through(&order, UseValues { level: cast.level, args: cast.args });
            &def.on_expire
        } else {
            if let Some(Event::EffectEnded { reason, .. }) = self.work.events.get_mut(announced) {
                *reason = EndReason::Removed;
            }
            self.emit(Event::CastInterrupted {
                entity,
                ability,
                handle,
                reason: EndReason::Removed,
                context,
            });
            &def.on_remove
        };
        self.follow_list(afterwards, &request, order.user, None);
        self.settle();
    }

    /// Ends the use behind an instance that is ending. Its lists are kept until the step is over.
    #[inline(never)]
    pub(super) fn end_cast(&mut self, index: InstanceIx, reason: EndReason) {
        let (Some(cast), instance) = (self.cast_of(index), self.state.instances[index]) else { return };
        self.state.abilities.casts.update(instance.target, index, |_| None);
        self.work.mid_step.casts.push(cast);
        if reason != EndReason::Expired {
            self.emit(Event::CastInterrupted {
                entity: self.state.entities.handle(instance.target),
                ability: self.plan.id(cast.ability),
                handle: self.state.instances.handle(index),
                reason,
                context: self.state.instances.details(&instance).context,
            });
        }
    }

    /// Interrupts an entity's casts, or those of one ability. Returns how many.
    pub fn cancel_casts(&mut self, user: EntityIx, ability: Option<AbilityIx>) -> u32 {
        self.end_applied(user, EndReason::Removed, |state, index, _| {
            state
                .abilities
                .casts
                .get(user, index)
                .is_some_and(|cast| ability.is_none_or(|it| it == cast.ability))
        })
    }
}
