//! Restores modifiers, instances and prepared effects.

use std::collections::BTreeMap;

use super::Restorer;
use crate::definitions::{Occasion, StatOwner};
use crate::engine::{Coming, NO_DETAILS, NO_MODIFIERS, Room, no_room};
use crate::error::Result;
use crate::formula::Read;
use crate::index::*;
use crate::save::format::*;
use crate::state::{
    Alarm, Batch, Capture, CaptureList, Keeper, NewInstance, NewModifier, Prepared, Request, Status,
};
use crate::{ErrorKind, Num, Table, limits};

/// An effect that an entity should hold.
pub(super) struct Missing {
    entity: EntityIx,
    keeper: Keeper,
    effect: EffectIx,
}

/// What each of an entity's keepers holds.
type Wanted = BTreeMap<Keeper, Vec<EffectIx>>;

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

    pub(super) fn restore_instances(
        &mut self,
        entity: EntityIx,
        record: &EntityRecord,
    ) -> Result<Vec<Missing>> {
        let mut wanted = Wanted::new();
        for (keeper, effect) in
            self.outfitter.gear.held_effects(&self.plan.defs, self.outfitter.engine.state, entity)
        {
            wanted.entry(keeper).or_default().push(effect);
        }
        for instance in &record.instances {
            let is_restored = match self.identify(entity, instance, &mut wanted)? {
                Some((effect, keeper)) => self.restore_instance(entity, effect, keeper, instance)?,
                None => false,
            };
            if !is_restored && !self.is_import() {
                self.outfitter.engine.state.instances.give_up(InstanceIx::new(instance.index));
            }
        }
        let missing = |(keeper, effects): (_, Vec<_>)| {
            effects.into_iter().map(move |effect| Missing { entity, keeper, effect })
        };
        Ok(wanted.into_iter().flat_map(missing).collect())
    }

    /// An instance's effect and keeper. A held one that its keeper no longer holds just goes, as it is derived.
    fn identify(
        &mut self,
        entity: EntityIx,
        record: &InstanceRecord,
        wanted: &mut Wanted,
    ) -> Result<Option<(EffectIx, Option<Keeper>)>> {
        let name = record.application.effect;
        let keeper = match record.keeper {
            None => {
                return Ok(name
                    .map(|name| self.names.require::<EffectIx>(name))
                    .transpose()?
                    .flatten()
                    .map(|it| (it, None)));
            }
            Some(KeeperRecord::Kind) => Some(Keeper::Kind),
            Some(KeeperRecord::Item(copy)) => self.items.get(&copy).map(|&copy| Keeper::Item(copy)),
            Some(KeeperRecord::Bonus(name, bonus)) => self.names.find::<SetIx>(name)?.and_then(|set| {
                let bonus = self.bonus_place(name, set, bonus)?;
                Some(Keeper::Bonus(self.plan.defs.sets[set].bonuses.get(bonus as usize)?.1.generated))
            }),
            Some(KeeperRecord::Title) => self.outfitter.gear.title(entity).map(Keeper::Title),
        };
        let named = name.map(|name| self.names.find::<EffectIx>(name)).transpose()?;
        let is_it = |&effect: &EffectIx| {
            named
                .map_or(self.plan.defs.effects[effect].generated_for.is_some(), |named| named == Some(effect))
        };
        let Some(effects) = keeper.and_then(|keeper| wanted.get_mut(&keeper)) else { return Ok(None) };
        Ok(effects.iter().position(is_it).map(|position| (effects.remove(position), keeper)))
    }

    fn misfit(&mut self, effect: EffectIx, why: &str) {
        match self.plan.defs.effects[effect].generated_for {
            None => self.names.misfit(effect, why),
            Some(StatOwner::Item(item)) => self.names.misfit(item, why),
            Some(StatOwner::Bonus { set, .. }) => self.names.misfit(set, why),
            Some(StatOwner::Title(title)) => self.names.misfit(title, why),
        }
    }

    /// Why an instance cannot be put back, if it cannot.
    fn obstacle(&mut self, target: EntityIx, request: &Request) -> Option<String> {
        let (def, needs) =
            (&self.plan.defs.effects[request.effect], &self.plan.effects[request.effect].needs);
        let engine = &mut self.outfitter.engine;
        let key = self.plan.effects[request.effect].stack_key(request.effect, target, request.source);
        Some(if def.is_instant() {
            "is now instant".to_owned()
        } else if needs.source && request.source.is_none() {
            "now needs a source".to_owned()
        } else if engine.missing_arg(request).is_some() {
            "now needs an arg that it was not given".to_owned()
        } else if key.is_some_and(|key| engine.state.instances.joinable(key).is_some()) {
            "now stacks, and only its oldest instance stays".to_owned()
        } else {
            format!("cannot stay: {}", engine.check_restored(request.effect, target, request.source).err()?)
        })
    }

    fn restore_instance(
        &mut self,
        target: EntityIx,
        effect: EffectIx,
        keeper: Option<Keeper>,
        record: &InstanceRecord,
    ) -> Result<bool> {
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        let mut request = self.request(effect, &record.application, self.rolls_for(keeper, effect))?;
        if let Some(obstacle) = self.obstacle(target, &request) {
            self.misfit(effect, &obstacle);
            self.outfitter.engine.state.captures.free(request.captures);
            return Ok(false);
        }
        self.restore_snapshots(&mut request, None, &plan.needs.source_snapshots, &record.application)?;
        self.restore_snapshots(&mut request, Some(target), &plan.needs.other_snapshots, &record.application)?;

        let mut room = Room::default().and(self.plan, effect);
        (room.instances, room.batches) = (self.is_import().into(), record.batches.len() as u32);
        self.outfitter.engine.check_room(&room)?;
        let status =
            if record.is_inhibited && plan.gate.is_some() { Status::INHIBITED } else { Status::empty() };
        let new =
            NewInstance { slot: self.slot(record.index), age: self.age(record.age), target, keeper, status };
        let index = self.outfitter.engine.state.add_instance(plan, &request, new);
        let absorb = record.absorb.filter(|_| def.absorbs.is_some()).unwrap_or_default();
        if absorb != Num::ZERO {
            self.outfitter.engine.state.instances.details_mut(index).absorb = absorb;
        }
        self.restore_triggers(index, record)?;
        self.restore_stacks(index, record)?;
        self.restore_timers(index, record);
        self.outfitter.engine.install(index);
        self.instances.push((index, record.absorb.is_none()));
        Ok(true)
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
                let (end, state) = (self.time(end), &mut *self.outfitter.engine.state);
                let cooldowns = &mut state.instances.details_mut(index).cooldowns;
                state.captures.set(cooldowns, Capture::Cooldown(place), end);
            }
        }
        Ok(())
    }

    /// The rolls that a held effect copies.
    fn rolls_for(&self, keeper: Option<Keeper>, effect: EffectIx) -> CaptureList {
        match (keeper, self.plan.defs.effects[effect].generated_for) {
            (Some(Keeper::Item(copy)), Some(_)) => self.outfitter.gear.item(copy).rolls,
            _ => CaptureList::EMPTY,
        }
    }

    fn restore_stacks(&mut self, index: InstanceIx, record: &InstanceRecord) -> Result<()> {
        let effect = self.outfitter.engine.state.instances[index].effect;
        let is_independent = self.plan.effects[effect].is_independent;
        for batch in &record.batches {
            let ends = batch.ends.or(record.expiry.map(|(time, _)| time)).filter(|_| is_independent);
            let (origin, ends) =
                (self.names.origin(batch.origin)?, ends.map_or(Num::MAX, |ends| self.time(ends)));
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
            self.misfit(effect, "now has a lower stack limit");
        }
        self.outfitter.engine.state.drop_first_stacks(index, stacks - kept);
        Ok(())
    }

    fn restore_timers(&mut self, index: InstanceIx, record: &InstanceRecord) {
        let (engine, stored_now) = (&mut self.outfitter.engine, self.image.now);
        let (instance, now) = (engine.state.instances[index], engine.state.clock.now);
        let (def, first_batch) =
            (&self.plan.defs.effects[instance.effect], engine.state.first_end(&instance));
        if let Some(time) = record.next_execution.filter(|_| def.periodic.is_some()) {
            let timer = engine.state.timers.set(None, Alarm::Execute(index), now, time - stored_now);
            engine.state.instances[index].period_timer = Some(timer);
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
    pub(super) fn start_missing_clocks(&mut self, index: InstanceIx, needs_absorb: bool) {
        let engine = &mut self.outfitter.engine;
        let instance = engine.state.instances[index];
        let (def, plan) = (&self.plan.defs.effects[instance.effect], &self.plan.effects[instance.effect]);
        if let (Some(formula), None) = (def.duration.formula(), instance.expiry_timer) {
            let duration = engine.once(formula, &engine.context_of(index)).max(Num::from_raw(1));
            engine.state.instances.set_duration(plan, index, duration);
            engine.schedule_expiry(index, duration);
            if plan.is_independent {
                engine.state.end_stacks_at(index, engine.state.clock.now + duration);
            }
        }
        if let (Some(periodic), None) = (&def.periodic, instance.period_timer) {
            engine.schedule_period(index, periodic);
        }
        if let Some(absorb) = def.absorbs.as_ref().filter(|_| needs_absorb) {
            engine.fill_absorb(index, absorb);
        }
        engine.queue_review_if_needed(index);
    }

    /// Starts an effect that the rules in force have an entity hold. It neither executes nor has follow-ups now.
    pub(super) fn hold(&mut self, Missing { entity, keeper, effect }: Missing) -> Result<()> {
        let held = Coming::new(effect, keeper, self.rolls_for(Some(keeper), effect));
        let engine = &mut self.outfitter.engine;
        engine.work.lists.coming.push(held);
        match engine.check_held(entity, &|_| false) {
            Ok(()) => {
                engine.add_held(entity);
                self.instances.extend(
                    engine.work.lists.coming.drain(..).filter_map(|held| Some((held.instance?, true))),
                );
            }
            Err(error) if error.kind() == ErrorKind::Cycle => {
                self.misfit(effect, &format!("cannot be held: {error}"))
            }
            Err(error) => return Err(error),
        }
        Ok(())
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
        self.restore_snapshots(
            &mut request,
            None,
            &self.plan.effects[effect].needs.source_snapshots,
            &record.application,
        )?;
        self.outfitter.engine.state.entities.name(request.source);
        self.outfitter.engine.state.prepared[PreparedIx::new(record.index)] =
            Some(Prepared { serial: record.serial, request });
        Ok(())
    }

    /// An arg that no formula reads any more cannot be missed.
    fn request(
        &mut self,
        effect: EffectIx,
        record: &ApplicationRecord,
        rolls: CaptureList,
    ) -> Result<Request> {
        let store = &mut self.outfitter.engine.state.captures;
        let extras = (record.args.len() + record.tags.len()) as u32;
        let mut captures = store.copy(rolls, extras, |_| true).ok_or_else(|| no_room(NO_DETAILS))?;
        for &(name, value) in &record.args {
            self.names
                .find::<ArgIx>(name)?
                .into_iter()
                .for_each(|arg| store.set(&mut captures, Capture::Arg(arg), value));
        }
        for &name in &record.tags {
            self.names
                .require::<TagIx>(name)?
                .into_iter()
                .for_each(|tag| store.set(&mut captures, Capture::Tag(tag), Num::ZERO));
        }
        let source = record.source.map(|source| self.entities[&source]);
        Ok(Request { level: record.level, context: record.context, captures, ..Request::of(effect, source) })
    }

    /// A snapshot that the effect did not take when it was stored is taken now.
    fn restore_snapshots(
        &mut self,
        request: &mut Request,
        target: Option<EntityIx>,
        reads: &[Read],
        record: &ApplicationRecord,
    ) -> Result<()> {
        for &read in reads {
            let spelling = read.spelling();
            let mut is_same = |(now, stored): (Option<(Table, u32)>, Option<Name>)| match (now, stored) {
                (Some((table, index)), Some(name)) => {
                    self.names.find_in(table, name).ok() == Some(Some(index))
                }
                (now, stored) => now.is_none() && stored.is_none(),
            };
            let stored = record.snapshots.iter().find(|it| {
                it.form == spelling.form && spelling.names.into_iter().zip(it.names).all(&mut is_same)
            });
            let engine = &mut self.outfitter.engine;
            match stored {
                Some(stored) if engine.state.captures.has_room(1) => {
                    engine.state.captures.push(&mut request.captures, Capture::Snapshot(read), stored.value)
                }
                _ => {
                    engine.catch_up_on_cycles()?;
                    engine.spread();
                    engine.take_snapshots(request, target, &[read])?;
                }
            }
        }
        Ok(())
    }
}
