//! Ending instances: one at a time, by tag, by effect and by origin.

use super::Engine;
use crate::index::*;
use crate::rules::Plan;
use crate::state::{Carrier, Instance, OriginKey, State};
use crate::{EndReason, Event};

/// Up to this many carriers of an origin are searched for one entity's; past it, the entity is searched.
const FEW_CARRIERS: u32 = 64;

impl State {
    /// The mask of the tags by which a `removes` would end an instance, its caller's among them.
    #[inline(always)]
    pub fn removable_mask(&self, plan: &Plan, instance: &Instance) -> u32 {
        if instance.captures.is_empty() {
            return plan.effects[instance.effect].removable_mask;
        }
        let added = self.captures.tags(instance.captures).flat_map(|tag| plan.defs.tag_and_parents(tag));
        added
            .fold(plan.effects[instance.effect].removable_mask, |mask, tag| mask | plan.tags[tag].removal_bit)
    }
}

impl Engine<'_> {
    /// Ends an instance, as one write.
    #[inline(always)]
    pub fn end(&mut self, index: InstanceIx, reason: EndReason) {
        self.end_within_write(index, reason);
        self.settle_ends();
    }

    #[inline(never)]
    pub(super) fn end_within_write(&mut self, index: InstanceIx, reason: EndReason) {
        let Instance { effect, target, .. } = self.state.instances[index];
        let def = &self.plan.defs.effects[effect];
        if def.generated_for.is_none() {
            let (entity, handle) = (self.state.entities.handle(target), self.state.instances.handle(index));
            self.emit(Event::EffectEnded { entity, effect: self.plan.id(effect), handle, reason });
        }
        if self.plan.acts_mid_step {
            return self.leave_remains(index, reason);
        }
        if let Some(follow_ups) = def.after(reason) {
            let instance = &self.state.instances[index];
            let origin = self.state.last_origin(instance).filter(|_| reason != EndReason::Origin);
            self.follow(follow_ups, &self.state.instances.request(instance, origin), target);
        }
        self.dismantle(index);
        self.state.delete_instance(self.plan, index);
    }

    /// Adds what an instance can be removed by to its target's mask.
    #[inline(always)]
    pub(super) fn note_removable(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        if instance.keeper.is_none() {
            self.state.widen_removable(instance.target, self.state.removable_mask(self.plan, instance));
        }
    }

    /// An effect's `removes`, which spares its own instance.
    #[inline(never)]
    pub(super) fn remove_matching(&mut self, entity: EntityIx, effect: EffectIx, spared: Option<InstanceIx>) {
        let (plan, mut left) = (self.plan, 0);
        if !self.state.entities[entity].may_have_removable(plan.effects[effect].removes_mask) {
            return;
        }
        let is_listed = |tag: &TagIx| plan.defs.effects[effect].removes.contains(tag);
        self.end_applied(entity, EndReason::Dispelled, |state, index, instance| {
            let mut added =
                state.captures.tags(instance.captures).flat_map(|tag| plan.defs.tag_and_parents(tag));
            let matches = Some(index) != spared
                && (plan.effects[instance.effect].removable_as.iter().any(is_listed)
                    || added.any(|tag| is_listed(&tag)));
            left |= if matches { 0 } else { state.removable_mask(plan, instance) };
            matches
        });
        self.state.narrow_removable(entity, left);
    }

    /// Ends the applied instances that `matches` picks, oldest first. Returns how many.
    pub fn end_applied(
        &mut self,
        entity: EntityIx,
        reason: EndReason,
        mut matches: impl FnMut(&State, InstanceIx, &Instance) -> bool,
    ) -> u32 {
        let (mut next, mut ended) = (self.state.applied_on(entity).next().map(|(first, _)| first), 0);
        while let Some(index) = next {
            // If a trigger has ended it meanwhile, it still leads on to those that were younger.
            next = self.state.instances[index].next();
            if !self.has_ended(index) && matches(self.state, index, &self.state.instances[index]) {
                self.end(index, reason);
                ended += 1;
            }
        }
        ended
    }

    /// Removes all that carries `origin`, on one entity or everywhere. Returns how many instances and modifiers that
    /// touched.
    pub fn remove_origin(&mut self, origin: OriginKey, entity: Option<EntityIx>) -> u32 {
        let mut carriers = std::mem::take(&mut self.work.lists.carriers);
        self.find_carriers(origin, entity, &mut carriers);
        carriers.sort_unstable();
        carriers.dedup();
        let touched = carriers.len() as u32;
        for (_, carrier) in carriers.drain(..) {
            match carrier {
                Carrier::Added(index) => self.remove_modifier(index),
                Carrier::Instance(index) if self.has_ended(index) => {}
                Carrier::Instance(index) => self.drop_origin(index, origin),
            }
        }
        self.work.lists.carriers = carriers;
        touched
    }

    fn find_carriers(&self, origin: OriginKey, entity: Option<EntityIx>, found: &mut Vec<(u64, Carrier)>) {
        let state = &*self.state;
        if let Some(entity) = entity.filter(|_| state.origins.count_carrying(origin) > FEW_CARRIERS) {
            let carries = |instance| state.batches(instance).any(|batch| batch.origin == Some(origin));
            let instances = state.applied_on(entity).filter(|(_, instance)| carries(instance));
            found.extend(instances.map(|(index, instance)| (instance.age, Carrier::Instance(index))));
            let added = state.added_to(entity).filter(|(_, added)| state.origin_of(added) == Some(origin));
            return found.extend(added.map(|(index, added)| (added.age, Carrier::Added(index))));
        }
        found.extend(state.origins.carriers(origin).filter_map(|carrier| {
            let (holder, age) = match carrier {
                Carrier::Instance(index) => (state.instances[index].target, state.instances[index].age),
                Carrier::Added(index) => (state.added[index].holder, state.added[index].age),
            };
            entity.is_none_or(|entity| entity == holder).then_some((age, carrier))
        }));
    }

    fn drop_origin(&mut self, index: InstanceIx, origin: OriginKey) {
        if self.state.batches(&self.state.instances[index]).all(|batch| batch.origin == Some(origin)) {
            return self.end(index, EndReason::Origin);
        }
        let before = self.context_of(index);
        self.state.drop_stacks_from(index, origin);
        self.restack(index, &before);
    }
}
