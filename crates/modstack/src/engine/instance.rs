//! An instance's records: making, changing and freeing them.

use super::apply::stack_key;
use super::{Engine, NO_DETAILS, no_room};
use crate::definitions::StatOwner;
use crate::dense::NONE;
use crate::error::Result;
use crate::rules::Plan;
use crate::rules::graph::{Input, Subject, Whose};
use crate::state::{Instance, Interest, Keeper, Key, Lasting, Marks, Request, Status, Tally};
use crate::{Event, Num};

/// The records that some new instances need.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub instances: u32,
    pub batches: u32,
    modifiers: u32,
    readers: u32,
    pub counters: u32,
    pub notes: u32,
}

impl Room {
    pub fn and(mut self, plan: &Plan, effect: u32) -> Room {
        let (def, plan) = (&plan.defs.effects[effect], &plan.effects[effect]);
        self.instances += 1;
        self.batches += 1;
        self.modifiers += def.lasting.len() as u32;
        self.readers += plan.readers;
        self.counters += plan.counters;
        self.notes += def.triggers.len() as u32;
        self
    }
}

impl Engine<'_> {
    pub fn check_room(&self, room: &Room) -> Result<()> {
        let state = &*self.state;
        if !state.instances.records.has_room(room.instances) {
            return Err(no_room("the world has no room for another effect; raise `Capacity::effects`"));
        }
        if !state.modifiers.has_room(room.modifiers) {
            return Err(no_room(super::loose::NO_MODIFIERS));
        }
        let fits = state.stacks.has_room(room.batches)
            && state.readers.has_room(room.readers)
            && state.counters.has_room(room.counters)
            && state.notes.has_room(room.notes);
        if fits { Ok(()) } else { Err(no_room(NO_DETAILS)) }
    }

    /// Adds an instance, as part of a write. It takes over the request's notes.
    pub(super) fn create(
        &mut self,
        request: &Request,
        target: u32,
        keeper: Option<Keeper>,
        duration: Option<Num>,
    ) -> u32 {
        let mut instance = Instance::new(self.state.clock.next_age(), *request, target, keeper);
        instance.stacks = request.stacks;
        if self.plan.effects[request.effect].gate.is_none() {
            instance.status = Status::empty();
        }
        let index = self.state.instances.records.insert(instance);
        self.add_stacks(index, request, request.stacks, duration);
        if let Some(duration) = duration {
            self.schedule_expiry(index, duration);
        }
        if self.plan.defs.effects[request.effect].generated_for.is_none() {
            self.announce_applied(request, target, index);
        }
        self.install(index);
        index
    }

    /// Builds all that follows from an instance's own record.
    pub fn install(&mut self, index: u32) {
        let Instance { effect, target, source, stacks, mut rests, .. } = self.state.instances[index];
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        self.touch(target);
        self.state.enlist_instance(index, plan.reacts);
        self.state.count_if_tagged(index, 1);
        self.name_source(source);
        self.promise(target, plan.counters.into());
        if let Some(stacking) = &def.stacking {
            self.state.instances.joinable.set(stack_key(stacking, effect, target, source), index);
        }
        for (position, _) in (0..).zip(&def.triggers).filter(|(_, trigger)| trigger.cooldown.is_some()) {
            if self.state.notes.get(rests, Key::Rest(position)).is_none() {
                self.state.notes.push(&mut rests, Key::Rest(position), Num::ZERO);
            }
        }
        self.state.instances[index].rests = rests;
        self.count_instance(effect, target, 1);
        self.count_stacks(effect, target, stacks.into());
        self.add_modifiers(index);
        self.subscribe_instance(index);
        if !self.state.instances[index].is_inhibited() {
            self.show_presence(index, true);
        }
        self.queue_gate(index);
    }

    /// Frees an instance and all that it owns, as part of a write.
    pub(super) fn uninstall(&mut self, index: u32) {
        let instance = self.state.instances[index];
        let Instance { effect, target, source, .. } = instance;
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        self.touch(target);
        if !instance.is_inhibited() {
            self.show_presence(index, false);
        }
        self.state.unsubscribe(instance.readers);
        let mut modifier = instance.modifiers;
        while modifier != NONE {
            let Lasting { sibling_or_priority: next, marks, .. } = self.state.modifiers.records[modifier];
            let (_, attribute) = self.state.delete_modifier(self.plan, modifier);
            self.modifier_changed(target, attribute, marks);
            modifier = next;
        }
        self.count_stacks(effect, target, -i64::from(instance.stacks));
        self.count_instance(effect, target, -1);
        if let Some(stacking) = &def.stacking {
            self.state.instances.joinable.remove(stack_key(stacking, effect, target, source));
        }
        self.promise(target, -i64::from(plan.counters));
        self.state.count_if_tagged(index, -1);
        self.state.unlist_instance(index, plan.reacts);
        _ = self.state.stacks.drop_first(instance.batches, u32::MAX);
        self.state.timers.cancel(instance.period_timer);
        self.state.timers.cancel(instance.expiry_timer);
        self.state.notes.free(instance.notes);
        self.state.notes.free(instance.rests);
        self.state.instances[index].age = 0;
        self.state.instances.records.free(index);
        self.release_source(source);
    }

    fn add_modifiers(&mut self, index: u32) {
        let instance = self.state.instances[index];
        let (def, plan) = (&self.plan.defs.effects[instance.effect], &self.plan.effects[instance.effect]);
        for (position, (def, plan)) in def.lasting.iter().zip(&plan.lasting).enumerate().rev() {
            let mut marks = Marks::empty();
            let is_tracked = plan.is_trackable && self.is_crowded(instance.target, def.attribute);
            marks.set(Marks::PLAIN, plan.is_plain || is_tracked);
            marks.set(Marks::TRACKED | Marks::UNMET, is_tracked);
            marks.set(Marks::LOCAL, !def.inherit);
            marks.set(Marks::INHIBITED, instance.is_inhibited());
            let record = Lasting {
                magnitude: if plan.is_live { Num::ZERO } else { self.reader().magnitude(index, position) },
                age: instance.age,
                owner: index,
                sibling_or_priority: self.state.instances[index].modifiers,
                position_or_group: position as u16,
                op: def.op,
                marks,
                ..Lasting::VACANT
            };
            let modifier = self.state.modifiers.insert_for_effect(record);
            self.state.instances[index].modifiers = modifier;
            self.state.attach_modifier(self.plan, modifier, instance.target, def.attribute);
            self.modifier_changed(instance.target, def.attribute, marks);
            self.queue_tracked(modifier);
        }
    }

    /// Brings an instance's modifiers up to date with its stacks, level, notes and inhibition.
    pub(super) fn refresh_modifiers(&mut self, index: u32) {
        let instance = self.state.instances[index];
        let (def, plan) = (&self.plan.defs.effects[instance.effect], &self.plan.effects[instance.effect]);
        let mut modifier = instance.modifiers;
        for (position, (def, plan)) in def.lasting.iter().zip(&plan.lasting).enumerate() {
            let magnitude = if plan.is_live { Num::ZERO } else { self.reader().magnitude(index, position) };
            self.state.modifiers.change(modifier, |record| {
                record.magnitude = magnitude;
                record.marks.set(Marks::INHIBITED, instance.is_inhibited());
            });
            let Lasting { sibling_or_priority: next, marks, .. } = self.state.modifiers.records[modifier];
            self.modifier_changed(instance.target, def.attribute, marks);
            self.queue_tracked(modifier);
            modifier = next;
        }
    }

    fn subscribe_instance(&mut self, index: u32) {
        let Instance { effect, target, source, modifiers: mut modifier, .. } = self.state.instances[index];
        let plan = &self.plan.effects[effect];
        if plan.readers == 0 {
            return;
        }
        let mut readers = NONE;
        let mut subscribe = |state: &mut crate::state::State, inputs: &[Input], interest| {
            for input in inputs.iter().filter(|input| input.whose != Whose::Heir) {
                let entity = if input.whose == Whose::Source { source } else { target };
                if entity != NONE {
                    readers = state.subscribe(entity, input.node, interest, target, readers);
                }
            }
        };
        for lasting in &plan.lasting {
            let is_tracked = self.state.modifiers.records[modifier].marks.contains(Marks::TRACKED);
            subscribe(
                self.state,
                &lasting.inputs,
                if is_tracked { Interest::Tracked(modifier) } else { Interest::Modifier(modifier) },
            );
            modifier = self.state.modifiers.records[modifier].sibling_or_priority;
        }
        subscribe(self.state, &plan.gate_inputs, Interest::Gate(index));
        subscribe(self.state, &plan.chore_inputs, Interest::Chore(index));
        self.state.instances[index].readers = readers;
    }

    pub(super) fn change_source(&mut self, index: u32, source: u32) {
        self.state.unsubscribe(self.state.instances[index].readers);
        let former = std::mem::replace(&mut self.state.instances[index].source, source);
        self.name_source(source);
        self.release_source(former);
        self.subscribe_instance(index);
    }

    /// One write that gives an instance a new number of stacks, once its batches have been changed.
    pub(super) fn restack(&mut self, index: u32, stacks: u32) {
        let Instance { effect, target, stacks: from, batches, .. } = self.state.instances[index];
        self.state.instances[index].stacks = stacks;
        if self.plan.effects[effect].is_independent {
            self.schedule_expiry(index, self.state.stacks[batches].ends - self.state.clock.now);
        }
        let (entity, handle) = (self.state.entities.handle(target), self.state.instances.handle(index));
        self.emit(Event::EffectStacked {
            entity,
            effect: self.plan.id(effect),
            handle,
            before: from,
            after: stacks,
        });
        self.count_stacks(effect, target, i64::from(stacks) - i64::from(from));
        self.revise(index);
    }

    /// One write that lets all of an instance's formulas see its new stacks, level or notes.
    pub fn revise(&mut self, index: u32) {
        let Instance { effect, target, .. } = self.state.instances[index];
        self.touch(target);
        self.refresh_modifiers(index);
        self.queue_gate(index);
        if self.plan.effects[effect].has_chores {
            self.queue_chore(index);
        }
        self.settle();
    }

    fn count_stacks(&mut self, effect: u32, target: u32, by: i64) {
        if self.plan.effects[effect].is_counted && by != 0 {
            self.count(target, Tally::Stacks(effect), Subject::Stacks(effect), by);
        }
    }

    /// What an instance is counted as, inhibited or not.
    fn count_instance(&mut self, effect: u32, target: u32, by: i64) {
        for &tag in &self.plan.effects[effect].removable_as {
            self.state.counters.change_tally(target, Tally::RemovableAs(tag), by);
        }
        match self.plan.defs.effects[effect].generated_for {
            Some(StatOwner::Item(item)) => {
                self.count(target, Tally::WearsItem(item), Subject::WearsItem(item), by)
            }
            Some(StatOwner::Title(title)) => {
                self.count(target, Tally::WearsTitle(title), Subject::WearsTitle(title), by)
            }
            _ => {}
        }
    }

    fn count(&mut self, entity: u32, tally: Tally, subject: Subject, by: i64) {
        self.state.counters.change_tally(entity, tally, by);
        if let Some(node) = self.plan.graph.find(subject) {
            self.changed(entity, node);
        }
    }
}
