//! Starting and ending an instance, with all that follows from its record.

use super::{Engine, NO_DETAILS, NO_MODIFIERS, no_room};
use crate::Num;
use crate::error::Result;
use crate::index::*;
use crate::rules::graph::{Input, Whose};
use crate::rules::{EffectPlan, Plan};
use crate::state::{Capture, Instance, Keeper, NewInstance, Request, State, Status, Subscriber, Tally};

/// The records that some new instances need.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub instances: u32,
    pub batches: u32,
    modifiers: u32,
    subscriptions: u32,
    pub counters: u32,
    pub captures: u32,
}

impl Room {
    #[inline(always)]
    pub fn and(mut self, plan: &Plan, effect: EffectIx) -> Room {
        let (def, plan) = (&plan.defs.effects[effect], &plan.effects[effect]);
        self.instances += 1;
        self.batches += 1;
        self.modifiers += def.lasting.len() as u32;
        self.subscriptions += plan.subscriptions;
        self.counters += plan.counters;
        self.captures += plan.own_captures;
        self
    }
}

impl Engine<'_> {
    #[inline(always)]
    pub fn check_room(&self, room: &Room) -> Result<()> {
        let state = &*self.state;
        if !state.instances.has_room(room.instances) {
            return Err(no_room("the world has no room for another effect; raise `Capacity::effects`"));
        }
        if !state.has_room_for_modifiers(room.modifiers) {
            return Err(no_room(NO_MODIFIERS));
        }
        let fits = state.has_room_for_batches(room.batches)
            && state.subscriptions.has_room(room.subscriptions)
            && state.counters.has_room(room.counters)
            && state.captures.has_room(room.captures);
        if fits { Ok(()) } else { Err(no_room(NO_DETAILS)) }
    }

    /// Adds an instance, as part of a write. It takes over the request's captures.
    #[inline]
    pub fn create(
        &mut self,
        request: &Request,
        target: EntityIx,
        keeper: Option<Keeper>,
        duration: Option<Num>,
    ) -> InstanceIx {
        let plan = &self.plan.effects[request.effect];
        let new = NewInstance {
            slot: None,
            age: self.state.clock.next_age(),
            target,
            keeper,
            status: plan.first_status(),
        };
        let index = self.state.add_instance(plan, request, new);
        self.add_stacks(index, request, request.stacks, duration);
        if let Some(duration) = duration {
            self.schedule_expiry(index, duration);
        }
        if self.plan.defs.effects[request.effect].generated_for.is_none() {
            self.announce_applied(request, target, Some(index));
        }
        self.install(index);
        index
    }

    /// Builds all that follows from an instance's own record.
    #[inline]
    pub fn install(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        let (effect, target, stacks, counts) =
            (instance.effect, instance.target, instance.stacks(), !instance.is_inhibited());
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        self.touch(target);
        self.note_removable(index);
        if plan.listens_for != 0 {
            let answers = &mut self.state.entities[target].answers;
            *answers = *answers | self.plan.hit_sorts[effect].answers;
        }
        for (position, _) in (0..).zip(&def.triggers).filter(|(_, trigger)| trigger.cooldown.is_some()) {
            let (State { instances, captures, .. }, cooldown) =
                (&mut *self.state, Capture::Cooldown(position));
            let cooldowns = &mut instances.details_mut(index).cooldowns;
            if captures.get(*cooldowns, cooldown).is_none() {
                captures.push(cooldowns, cooldown, Num::ZERO);
            }
        }
        if plan.has_clock || plan.pauses {
            self.state.join_clock(self.plan, index);
        }
        self.count_instance(effect, target, stacks, 1);
        self.add_modifiers(index);
        if plan.subscriptions > 0 {
            self.subscribe(index);
        }
        if plan.has_grants && counts {
            self.grant(index, true);
        }
        self.queue_gate(index);
    }

    /// Reverses [`install`](Self::install), as part of a write. The record itself has yet to be deleted.
    #[inline(always)]
    pub(super) fn dismantle(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        let (effect, target, stacks, counts) =
            (instance.effect, instance.target, instance.stacks(), !instance.is_inhibited());
        let (plan, subscriptions) =
            (&self.plan.effects[effect], self.state.instances.details(instance).subscriptions);
        self.touch(target);
        if plan.has_grants && counts {
            self.grant(index, false);
        }
        if subscriptions.is_some() {
            self.state.unsubscribe(subscriptions);
        }
        self.remove_modifiers(index);
        self.count_instance(effect, target, stacks, -1);
    }

    #[inline(never)]
    fn subscribe(&mut self, index: InstanceIx) {
        let instance @ Instance { effect, target, source, .. } = self.state.instances[index];
        let (plan, mut term) = (&self.plan.effects[effect], self.state.instances.details(&instance).terms);
        let mut last = None;
        let mut subscribe = |state: &mut State, inputs: &[Input], subscriber| {
            for input in inputs {
                let entity = match input.whose {
                    Whose::Holder => Some(target),
                    Whose::Source => source,
                    Whose::Heir => None,
                };
                last = entity.map(|entity| state.subscribe(entity, input.node, subscriber, last)).or(last);
            }
        };
        for lasting in plan.lasting.iter().filter(|lasting| !lasting.is_summed) {
            let Some(present) = term else { break };
            subscribe(self.state, &lasting.inputs, Subscriber::Term(present));
            term = self.state.modifiers.term(present).sibling;
        }
        subscribe(self.state, &plan.gate_inputs, Subscriber::Gate(index));
        subscribe(self.state, &plan.review_inputs, Subscriber::Review(index));
        self.state.instances.details_mut(index).subscriptions = last;
    }

    #[inline]
    pub(super) fn change_source(&mut self, index: InstanceIx, source: Option<EntityIx>) {
        let has_clock = self.plan.effects[self.state.instances[index].effect].has_clock;
        if has_clock {
            self.state.leave_clock(self.plan, index);
        }
        let instance = &mut self.state.instances[index];
        let (former, effect) = (std::mem::replace(&mut instance.source, source), instance.effect);
        if self.plan.effects[effect].subscriptions > 0 {
            let subscriptions = self.state.instances.details_mut(index).subscriptions;
            self.state.unsubscribe(subscriptions);
            self.subscribe(index);
        }
        if has_clock {
            self.state.join_clock(self.plan, index);
        }
        self.state.entities.retain_source(source);
        self.state.release_source(self.plan, former);
    }

    #[inline(always)]
    pub(super) fn count_stacks(&mut self, effect: EffectIx, target: EntityIx, by: i64) {
        let plan = &self.plan.effects[effect];
        if plan.is_counted && by != 0 {
            self.state.change_tally(target, Tally::Stacks(effect), by);
            plan.stacks_node.into_iter().for_each(|node| self.changed(target, node));
        }
    }

    /// What an instance is counted as, inhibited or not.
    #[inline(always)]
    fn count_instance(&mut self, effect: EffectIx, target: EntityIx, stacks: u32, sign: i32) {
        let plan = &self.plan.effects[effect];
        self.state.promise(target, i64::from(sign) * i64::from(plan.counters));
        self.state.modifiers.count_of_effects(sign * plan.lasting.len() as i32);
        self.count_stacks(effect, target, i64::from(sign) * i64::from(stacks));
        if plan.can_pile_up {
            self.state.change_tally(target, Tally::Instances(effect), sign.into());
        }
        if let Some(node) = plan.wears_node {
            self.changed(target, node);
        }
    }
}

impl EffectPlan {
    /// One with a `while` gives nothing until that has been tested.
    #[inline(always)]
    pub fn first_status(&self) -> Status {
        if self.gate.is_some() { Status::INHIBITED | Status::NEW } else { Status::empty() }
    }
}
