//! Ending instances: one at a time, by tag, by effect and by origin.

use super::Engine;
use crate::dense::NONE;
use crate::state::{Carrier, Instance, OriginKey, Tally};
use crate::{EndReason, Event};

/// Up to this many carriers of an origin are searched for one entity's; past it, the entity is searched.
const FEW_CARRIERS: u32 = 64;

impl Engine<'_> {
    /// Ends an instance, as one write.
    pub fn end(&mut self, index: u32, reason: EndReason) {
        self.end_within_write(index, reason);
        self.settle();
    }

    pub(super) fn end_within_write(&mut self, index: u32, reason: EndReason) {
        let instance = self.state.instances[index];
        let def = &self.plan.defs.effects[instance.effect];
        if def.generated_for.is_none() {
            let (target, handle) =
                (self.state.entities.handle(instance.target), self.state.instances.handle(index));
            self.emit(Event::EffectEnded {
                entity: target,
                effect: self.plan.id(instance.effect),
                handle,
                reason,
            });
        }
        let last_origin = self.state.stacks.last(instance.batches).origin;
        match reason {
            EndReason::Despawned => {}
            EndReason::Expired => {
                self.follow(&def.on_expire, &instance.request(last_origin), instance.target)
            }
            EndReason::Origin => {
                self.follow(&def.on_remove, &instance.request(OriginKey::NONE), instance.target)
            }
            _ => self.follow(&def.on_remove, &instance.request(last_origin), instance.target),
        }
        self.uninstall(index);
    }

    /// Drops the stacks that go first, and ends the instance if that is all of them.
    pub fn drop_stacks(&mut self, index: u32, count: u32, reason: EndReason) {
        let instance = &mut self.state.instances[index];
        if count >= instance.stacks {
            self.end(index, reason);
        } else if count > 0 {
            instance.batches = self.state.stacks.drop_first(instance.batches, count);
            let left = instance.stacks - count;
            self.restack(index, left);
        }
    }

    /// An effect's `removes`, which spares its own instance.
    #[inline(never)]
    pub(super) fn remove_matching(&mut self, entity: u32, tags: &[u32], spared: u32) {
        let (plans, is_listed) = (&self.plan.effects, |tag: &u32| tags.contains(tag));
        let own = plans.get(self.state.instances.records.get(spared).map_or(NONE, |it| it.effect) as usize);
        let is_carried = |tag: &u32| {
            let own = u64::from(own.is_some_and(|own| own.removable_as.contains(tag)));
            self.state.counters.tally(entity, Tally::RemovableAs(*tag)) > own
        };
        let has_callers_tags = self.state.entities[entity].tagged_instances > 0;
        if has_callers_tags || tags.iter().any(is_carried) {
            let defs = &self.plan.defs;
            self.dispel_where(entity, |index, instance, notes| {
                let mut added = notes.tags(instance.notes).flat_map(|tag| defs.tag_and_parents(tag));
                index != spared
                    && (plans[instance.effect].removable_as.iter().any(is_listed)
                        || added.any(|tag| is_listed(&tag)))
            });
        }
    }

    /// Ends the applied instances that `matches` picks, oldest first. Returns how many.
    pub fn dispel_where(
        &mut self,
        entity: u32,
        matches: impl Fn(u32, &Instance, &crate::state::Notes) -> bool,
    ) -> u32 {
        let (mut index, mut ended) = (self.state.entities[entity].applied, 0);
        while index != NONE {
            // Ending one instance ends no other before the step is done.
            let next = self.state.instances[index].links.next;
            if matches(index, &self.state.instances[index], &self.state.notes) {
                self.end(index, EndReason::Dispelled);
                ended += 1;
            }
            index = next;
        }
        ended
    }

    /// Removes all that carries `origin`, on `entity` or if that is `NONE` everywhere. Returns how many
    /// instances and modifiers that touched.
    pub fn remove_origin(&mut self, origin: OriginKey, entity: u32) -> u32 {
        let mut doomed = std::mem::take(&mut self.work.doomed);
        self.find_carriers(origin, entity, &mut doomed);
        doomed.sort_unstable();
        doomed.dedup();
        let touched = doomed.len() as u32;
        for (_, carrier) in doomed.drain(..) {
            match carrier {
                Carrier::Modifier(index) => self.remove_modifier(index),
                Carrier::Instance(index) => self.drop_origin(index, origin),
            }
        }
        self.work.doomed = doomed;
        touched
    }

    fn find_carriers(&self, origin: OriginKey, entity: u32, found: &mut Vec<(u64, Carrier)>) {
        let state = &*self.state;
        let holder_and_age = |carrier| match carrier {
            Carrier::Instance(index) => (state.instances[index].target, state.instances[index].age),
            Carrier::Modifier(index) => {
                let record = &state.modifiers.records[index];
                (state.modifiers.buckets[record.bucket].entity, record.age)
            }
        };
        let mut consider = |(_, batch): (u32, &crate::state::Batch)| {
            let (holder, age) = holder_and_age(batch.carrier);
            if batch.origin == origin && (entity == NONE || holder == entity) {
                found.push((age, batch.carrier));
            }
        };
        if entity == NONE || state.stacks.count_carrying(origin) <= FEW_CARRIERS {
            return state.stacks.carrying(origin).for_each(consider);
        }
        let of_instances = state.instances_on(entity).map(|(_, instance)| instance.batches);
        let of_modifiers = state.loose_modifiers(entity).map(|(_, record)| record.owner);
        of_instances.chain(of_modifiers).for_each(|first| state.stacks.list(first).for_each(&mut consider));
    }

    fn drop_origin(&mut self, index: u32, origin: OriginKey) {
        let Instance { batches: mut first, stacks, .. } = self.state.instances[index];
        let carrying = self.state.stacks.list(first).filter(|(_, batch)| batch.origin == origin);
        let left = stacks - carrying.map(|(_, batch)| batch.count).sum::<u32>();
        if left == 0 {
            return self.end(index, EndReason::Origin);
        }
        let mut batch = first;
        while batch != NONE {
            let next = self.state.stacks[batch].links.next;
            if self.state.stacks[batch].origin == origin {
                first = self.state.stacks.remove(first, batch);
            }
            batch = next;
        }
        self.state.instances[index].batches = first;
        self.restack(index, left);
    }
}
