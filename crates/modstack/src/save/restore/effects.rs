//! Restores modifiers, instances and prepared effects.

use super::Restorer;
use super::findings::{Stage, Taker};
use super::roster::Entry;
use crate::definitions::Occasion;
use crate::engine::{NO_DETAILS, NO_MODIFIERS, Room, no_room};
use crate::error::Result;
use crate::index::*;
use crate::save::format::*;
use crate::state::{
    Batch, Capture, CaptureList, Countdown, NewInstance, NewModifier, Prepared, Request, Status,
};
use crate::{Error, Num, limits};

/// What an instance was stored without.
#[derive(Clone, Copy)]
pub(super) struct Lacks {
    expiry: bool,
    absorb: bool,
}

impl Restorer<'_, '_> {
    pub(super) fn restore_modifier(&mut self, entity: EntityIx, record: &ModifierRecord) -> Result<()> {
        let mut attribute = self.names.require::<AttributeIx>(record.attribute)?;
        if let Some(pool) = attribute.take_if(|&mut it| !self.plan.cell(it).takes_modifiers()) {
            self.names.misfit(pool, "no longer takes lasting modifiers");
        }
        let (slot, age) = (self.slot(record.index), self.age(record.age));
        let Some(attribute) = attribute else {
            slot.into_iter().for_each(|slot| self.outfitter.engine.state.added.give_up(slot));
            return Ok(());
        };
        let group = record.group.map(|name| self.names.require::<GroupIx>(name)).transpose()?.flatten();
        let ModifierRecord { op, magnitude, priority, inherit, .. } = *record;
        let modifier = NewModifier {
            group,
            origin: self.names.origin(record.origin)?,
            duration: record.ends.map(|ends| ends - self.image.now),
            attribute,
            op,
            magnitude,
            priority,
            inherit,
        };
        let engine = &mut self.outfitter.engine;
        if !engine.state.has_room_for_modifiers(slot.is_none().into()) {
            return Err(no_room(NO_MODIFIERS));
        }
        if !engine.state.origins.has_room(modifier.origin.is_some().into()) {
            return Err(no_room(NO_DETAILS));
        }
        engine.install_modifier(slot, age, entity, &modifier);
        Ok(())
    }

    /// Why an applied effect cannot be put back, if it cannot. Content with such a held effect does not compile.
    fn obstacle(&self, record: &InstanceRecord, target: EntityIx, request: &Request) -> Option<String> {
        let (def, plan) = (&self.plan.defs.effects[request.effect], &self.plan.effects[request.effect]);
        let (engine, key) = (&self.outfitter.engine, plan.stack_key(request.effect, target, request.source));
        Some(if def.is_instant() {
            "is now instant".to_owned()
        } else if plan.needs.source && request.source.is_none() {
            "now needs a source".to_owned()
        } else if engine.missing_arg(request).is_some() {
            "now needs an arg that it was not given".to_owned()
        } else if key.is_some_and(|key| engine.state.instances.joinable(key).is_some()) {
            "now stacks, and only its oldest instance stays".to_owned()
        } else {
            format!("cannot stay: {}", self.findings.left_out.get(&record.index)?)
        })
    }

    /// Returns the cycle that it would close, if that keeps it out.
    pub(super) fn restore_instance(&mut self, entry: &Entry<'_>) -> Result<Option<Error>> {
        let Entry { place, target, effect, keeper, record, .. } = *entry;
        let (application, endowment) =
            (record.map(|it| &it.application), self.outfitter.gear.endowment(keeper));
        let captures = self.outfitter.engine.endow(effect, endowment).ok_or_else(|| no_room(NO_DETAILS))?;
        let mut request = match application {
            Some(application) => self.request(effect, application, captures)?,
            None => Request { captures, ..Request::of(effect, None) },
        };
        self.outfitter.engine.supply_args(&mut request)?;
        if keeper.is_some() {
            (request.source, request.level) = (Some(target), endowment.level);
        } else if let Some(record) = record
            && let Some(obstacle) = self.obstacle(record, target, &request)
        {
            self.names.misfit(effect, &obstacle);
            self.outfitter.engine.state.captures.free(request.captures);
            self.give_up(record);
            return Ok(None);
        }
        if self.findings.stage != Stage::TakingSnapshots
            && let Err(cycle) = self.outfitter.engine.check_restored(effect, target, request.source)
        {
            self.outfitter.engine.state.captures.free(request.captures);
            return Ok(Some(cycle));
        }
        self.restore_snapshots(Taker::Instance(place), &mut request, Some(target), application)?;
        self.restore_variables(entry, &mut request)?;
        let mut room = Room::default().and(self.plan, effect);
        room.captures -= self.plan.defs.effects[effect].variables.len() as u32;
        if let Some(record) = record {
            (room.instances, room.batches) = (self.is_import().into(), record.batches.len() as u32);
        }
        self.outfitter.engine.check_room(&room)?;
        let index = match record {
            Some(record) => self.reinstate(entry, &request, record)?,
            // A newly held effect neither executes nor has follow-ups now.
            None => self.outfitter.engine.create(&request, target, keeper, None),
        };
        let (expiry, absorb) = record.map_or((true, true), |it| (it.expiry.is_none(), it.absorb.is_none()));
        self.instances.push((index, Lacks { expiry, absorb }));
        Ok(None)
    }

    fn reinstate(
        &mut self,
        entry: &Entry<'_>,
        request: &Request,
        record: &InstanceRecord,
    ) -> Result<InstanceIx> {
        let Entry { target, effect, keeper, .. } = *entry;
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        let status =
            if record.is_inhibited && plan.gate.is_some() { Status::INHIBITED } else { Status::empty() };
        let new =
            NewInstance { slot: self.slot(record.index), age: self.age(record.age), target, keeper, status };
        let index = self.outfitter.engine.state.add_instance(plan, request, new);
        let absorb = record.absorb.filter(|_| def.absorbs.is_some()).unwrap_or_default();
        if absorb != Num::ZERO {
            self.outfitter.engine.state.instances.details_mut(index).absorb = absorb;
        }
        self.restore_triggers(index, record)?;
        self.restore_stacks(index, record)?;
        self.restore_timers(index, record);
        self.outfitter.engine.install(index);
        self.restore_cast(index, record)?;
        Ok(index)
    }

    /// Which have risen, and when each may fire again.
    fn restore_triggers(&mut self, index: InstanceIx, record: &InstanceRecord) -> Result<()> {
        let Some(name) = record.application.effect else { return Ok(()) };
        let effect = self.outfitter.engine.state.instances[index].effect;
        let triggers = &self.plan.defs.effects[effect].triggers;
        for stored in (0..u64::BITS).filter(|stored| record.risen >> stored & 1 == 1) {
            if let Some(place) = self.trigger_place(name, effect, stored)?
                && triggers.get(place as usize).is_some_and(|trigger| trigger.on == Occasion::Rise)
            {
                self.outfitter.engine.state.instances.details_mut(index).risen |= 1 << place;
            }
        }
        for &(stored, end) in &record.rests {
            if let Some(place) = self.trigger_place(name, effect, stored)?
                && triggers.get(place as usize).is_some_and(|trigger| trigger.cooldown.is_some())
            {
                let end = if self.plan.effects[effect].has_clock {
                    (end - self.image.now).clamp(Num::ZERO, limits::COUNTDOWN)
                } else {
                    self.time(end)
                };
                let state = &mut *self.outfitter.engine.state;
                let cooldowns = &mut state.instances.details_mut(index).cooldowns;
                state.captures.set(cooldowns, Capture::Cooldown(place), end);
            }
        }
        Ok(())
    }

    fn restore_stacks(&mut self, index: InstanceIx, record: &InstanceRecord) -> Result<()> {
        let effect = self.outfitter.engine.state.instances[index].effect;
        let is_independent = self.plan.effects[effect].is_independent;
        let state = &*self.outfitter.engine.state;
        let now = state.now_for(&self.plan.effects[effect], &state.instances[index]);
        let latest = state.end_after(&self.plan.effects[effect], &state.instances[index], Num::MAX);
        for batch in &record.batches {
            let ends = batch.ends.or(record.expiry.map(|(time, _)| time)).filter(|_| is_independent);
            let (origin, ends) = (
                self.names.origin(batch.origin)?,
                ends.map_or(Num::MAX, |ends| (ends - self.image.now + now).min(latest)),
            );
            self.outfitter.engine.state.add_stacks(index, Batch { count: batch.count, origin, ends });
        }
        let stacks = self.outfitter.engine.state.instances[index].stacks();
        let limit = self.plan.defs.effects[effect]
            .stacking
            .as_ref()
            .and_then(|stacking| stacking.limit)
            .unwrap_or(u32::MAX);
        let kept = stacks.min(limit).min(if is_independent { limits::INDEPENDENT_STACKS } else { u32::MAX });
        if kept < stacks {
            self.names.misfit(effect, "now has a lower stack limit");
        }
        self.outfitter.engine.state.drop_first_stacks(index, stacks - kept);
        Ok(())
    }

    fn restore_timers(&mut self, index: InstanceIx, record: &InstanceRecord) {
        let (engine, stored_now) = (&mut self.outfitter.engine, self.image.now);
        let instance = engine.state.instances[index];
        let now = engine.state.now_for(&self.plan.effects[instance.effect], &instance);
        let (def, first_batch) =
            (&self.plan.defs.effects[instance.effect], engine.state.first_end(&instance));
        if let Some(time) = record.next_execution.filter(|_| def.periodic.is_some()) {
            engine.schedule_execution(index, time - stored_now);
        }
        let (stored, plan) =
            (record.expiry.filter(|_| def.duration.formula().is_some()), &self.plan.effects[instance.effect]);
        if let Some((time, duration)) = stored {
            engine.state.instances.set_duration(plan, index, duration);
            // Independent stacks that are no longer so end with their last.
            let last = record.batches.last().and_then(|batch| batch.ends).unwrap_or(time);
            let delay = if self.plan.effects[instance.effect].is_independent {
                first_batch - now
            } else {
                last - stored_now
            };
            engine.schedule_expiry(index, delay);
        }
    }

    /// Gives an instance the clocks and the absorb that its effect did not have when it was stored.
    pub(super) fn start_missing_clocks(&mut self, index: InstanceIx, lacks: Lacks) {
        let engine = &mut self.outfitter.engine;
        let instance = engine.state.instances[index];
        let (def, plan) = (&self.plan.defs.effects[instance.effect], &self.plan.effects[instance.effect]);
        if let Some(formula) = def.duration.formula().filter(|_| lacks.expiry) {
            let duration = engine.once(formula, &engine.context_of(index)).max(Num::from_raw(1));
            engine.state.instances.set_duration(plan, index, duration);
            engine.schedule_expiry(index, duration);
            if plan.is_independent {
                engine.state.end_stacks_at(index, engine.state.end_after(plan, &instance, duration));
            }
        }
        if let (Some(periodic), None) = (&def.periodic, engine.state.left(&instance, Countdown::Period)) {
            engine.schedule_period(index, periodic);
        }
        if let Some(absorb) = def.absorbs.as_ref().filter(|_| lacks.absorb) {
            engine.fill_absorb(index, absorb);
        }
        if plan.is_off_time(&instance) {
            engine.note_due(index);
        }
        engine.queue_review_if_needed(index);
    }

    pub(super) fn restore_prepared(&mut self, record: &PreparedRecord) -> Result<()> {
        let effect =
            record.application.effect.map(|name| self.names.require::<EffectIx>(name)).transpose()?;
        let Some(effect) = effect.flatten() else {
            self.outfitter.engine.state.prepared.free(PreparedIx::new(record.index));
            return Ok(());
        };
        let mut request = self.request(effect, &record.application, CaptureList::EMPTY)?;
        (request.stacks, request.origin) = (record.stacks, self.names.origin(record.origin)?);
        self.outfitter.engine.supply_args(&mut request)?;
        self.restore_snapshots(Taker::Prepared(record.index), &mut request, None, Some(&record.application))?;
        self.outfitter.engine.state.entities.retain_source(request.source);
        self.outfitter.engine.state.prepared[PreparedIx::new(record.index)] =
            Some(Prepared { serial: record.serial, request, timer: None });
        if let Some(&end) = self.image.sections.lifetimes.get(&record.index) {
            self.outfitter.engine.limit_lifetime(PreparedIx::new(record.index), end - self.image.now);
        }
        Ok(())
    }
}
