//! Restores modifiers, instances and prepared effects.

use std::collections::BTreeMap;

use super::Restorer;
use crate::definitions::{Duration, StatOwner};
use crate::dense::NONE;
use crate::engine::{Held, LooseModifier, NO_DETAILS, NO_MODIFIERS, Room, no_room, stack_key};
use crate::error::Result;
use crate::formula::Read;
use crate::read::Scope;
use crate::rules::Recipe;
use crate::save::format::*;
use crate::state::{Alarm, Carrier, Instance, Keeper, Key, NO_GROUP, Prepared, Request, Status};
use crate::{ErrorKind, Num, Table, limits};

/// An effect that an entity should hold.
pub(super) struct Missing {
    entity: u32,
    keeper: Keeper,
    effect: u32,
}

/// What each of an entity's keepers holds.
type Wanted = BTreeMap<Keeper, Vec<u32>>;

impl Restorer<'_, '_> {
    pub(super) fn restore_modifier(&mut self, entity: u32, record: &ModifierRecord) -> Result<()> {
        let mut attribute = self.names.require(Table::Attributes, record.attribute)?;
        if let Some(pool) =
            attribute.take_if(|&mut it| matches!(self.plan.cells[it].recipe, Recipe::Pool(_) | Recipe::Meta))
        {
            self.names.misfit(Table::Attributes, pool, "no longer takes lasting modifiers");
        }
        let (is_import, age) = (self.is_import(), self.age(record.age));
        let Some(attribute) = attribute else {
            if !is_import {
                self.outfitter.engine.state.modifiers.records.of_code.free(record.index);
            }
            return Ok(());
        };
        let group = record.group.map(|name| self.names.require(Table::Groups, name)).transpose()?.flatten();
        let ModifierRecord { op, magnitude, priority, inherit, .. } = *record;
        let modifier = LooseModifier {
            group: group.map_or(NO_GROUP, |group| group as u16),
            origin: self.names.origin(record.origin)?,
            duration: record.ends.map(|ends| ends - self.image.now),
            attribute,
            op,
            magnitude,
            priority,
            inherit,
        };
        let engine = &mut self.outfitter.engine;
        if !engine.state.modifiers.has_room(is_import.into()) {
            return Err(no_room(NO_MODIFIERS));
        }
        if !engine.state.stacks.has_room(modifier.needs_batch().into()) {
            return Err(no_room(NO_DETAILS));
        }
        let records = &mut engine.state.modifiers.records.of_code;
        let index = if is_import { records.insert(modifier.record(age)) } else { record.index };
        records[index] = modifier.record(age);
        engine.install_modifier(index, entity, &modifier);
        Ok(())
    }

    pub(super) fn restore_instances(&mut self, entity: u32, record: &EntityRecord) -> Result<Vec<Missing>> {
        let kind = self.plan.defs.kinds.get(self.outfitter.engine.state.entities[entity].kind as usize);
        let worn = self.worn_lists(entity).into_iter().map(|(keeper, list)| (keeper, list.held().collect()));
        let mut wanted: Wanted =
            kind.map(|kind| (Keeper::Kind, kind.effects.clone())).into_iter().chain(worn).collect();
        for instance in &record.instances {
            let is_restored = match self.identify(entity, instance, &mut wanted)? {
                Some((effect, keeper)) => self.restore_instance(entity, effect, keeper, instance)?,
                None => false,
            };
            if !is_restored && !self.is_import() {
                self.outfitter.engine.state.instances.records.free(instance.index);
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
        entity: u32,
        record: &InstanceRecord,
        wanted: &mut Wanted,
    ) -> Result<Option<(u32, Option<Keeper>)>> {
        let (gear, name) = (&*self.outfitter.gear, record.application.effect);
        let keeper = match record.keeper {
            None => {
                return Ok(name
                    .map(|name| self.names.require(Table::Effects, name))
                    .transpose()?
                    .flatten()
                    .map(|it| (it, None)));
            }
            Some(KeeperRecord::Kind) => Some(Keeper::Kind),
            Some(KeeperRecord::Item(copy)) => {
                self.items.get(&copy).map(|&copy| Keeper::Item { copy, item: gear.items[copy].def })
            }
            Some(KeeperRecord::Bonus(set, bonus)) => {
                self.names.find(Table::Sets, set)?.map(|set| Keeper::Bonus { set, bonus })
            }
            Some(KeeperRecord::Title) => Some(Keeper::Title(gear.wardrobe(entity).title)),
        };
        let named = name.map(|name| self.names.find(Table::Effects, name)).transpose()?;
        let is_it = |&effect: &u32| {
            named
                .map_or(self.plan.defs.effects[effect].generated_for.is_some(), |named| named == Some(effect))
        };
        let Some(effects) = keeper.and_then(|keeper| wanted.get_mut(&keeper)) else { return Ok(None) };
        Ok(effects.iter().position(is_it).map(|position| (effects.remove(position), keeper)))
    }

    fn misfit(&mut self, effect: u32, why: &str) {
        let (table, index) = match self.plan.defs.effects[effect].generated_for {
            None => (Table::Effects, effect),
            Some(StatOwner::Item(item)) => (Table::Items, item),
            Some(StatOwner::Bonus { set, .. }) => (Table::Sets, set),
            Some(StatOwner::Title(title)) => (Table::Titles, title),
        };
        self.names.misfit(table, index, why);
    }

    /// Why an instance cannot be put back, if it cannot.
    fn obstacle(&mut self, target: u32, request: &Request) -> Option<String> {
        let (def, needs) =
            (&self.plan.defs.effects[request.effect], &self.plan.effects[request.effect].needs);
        let engine = &mut self.outfitter.engine;
        let key =
            def.stacking.as_ref().map(|stacking| stack_key(stacking, request.effect, target, request.source));
        Some(if def.is_instant() {
            "is now instant".to_owned()
        } else if needs.source && request.source == NONE {
            "now needs a source".to_owned()
        } else if needs.args.iter().any(|&arg| engine.state.notes.get(request.notes, Key::Arg(arg)).is_none())
        {
            "now needs an arg that it was not given".to_owned()
        } else if key.is_some_and(|key| engine.state.instances.joinable.get(key).is_some()) {
            "now stacks, and only its oldest instance stays".to_owned()
        } else {
            format!("cannot stay: {}", engine.check_restored(request.effect, target, request.source).err()?)
        })
    }

    fn restore_instance(
        &mut self,
        target: u32,
        effect: u32,
        keeper: Option<Keeper>,
        record: &InstanceRecord,
    ) -> Result<bool> {
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        let mut request = self.request(effect, &record.application, self.rolls_for(keeper, effect))?;
        if let Some(obstacle) = self.obstacle(target, &request) {
            self.misfit(effect, &obstacle);
            self.outfitter.engine.state.notes.free(request.notes);
            return Ok(false);
        }
        self.restore_snapshots(&mut request, NONE, &plan.needs.source_snapshots, &record.application)?;
        self.restore_snapshots(&mut request, target, &plan.needs.other_snapshots, &record.application)?;

        let mut room = Room::default().and(self.plan, effect);
        (room.instances, room.batches) = (self.is_import().into(), record.batches.len() as u32);
        self.outfitter.engine.check_room(&room)?;
        let mut instance = Instance::new(self.age(record.age), request, target, keeper);
        instance.status =
            if record.is_inhibited && plan.gate.is_some() { Status::INHIBITED } else { Status::empty() };
        (instance.risen, instance.absorb) =
            (record.risen, record.absorb.filter(|_| def.absorbs.is_some()).unwrap_or_default());
        for &(trigger, end) in &record.rests {
            if def.triggers.get(trigger as usize).is_some_and(|trigger| trigger.cooldown.is_some()) {
                let end = self.time(end);
                self.outfitter.engine.state.notes.set(&mut instance.rests, Key::Rest(trigger), end);
            }
        }
        let (is_import, instances) = (self.is_import(), &mut self.outfitter.engine.state.instances);
        let index = if is_import { instances.records.insert(instance) } else { record.index };
        instances[index] = instance;
        self.restore_stacks(index, record)?;
        self.restore_timers(index, record);
        self.outfitter.engine.install(index);
        self.instances.push((index, record.absorb.is_none()));
        Ok(true)
    }

    /// The rolls that a held effect copies.
    fn rolls_for(&self, keeper: Option<Keeper>, effect: u32) -> u32 {
        match (keeper, self.plan.defs.effects[effect].generated_for) {
            (Some(Keeper::Item { copy, .. }), Some(_)) => self.outfitter.gear.items[copy].rolls,
            _ => NONE,
        }
    }

    fn restore_stacks(&mut self, index: u32, record: &InstanceRecord) -> Result<()> {
        let effect = self.outfitter.engine.state.instances[index].effect;
        let is_independent = self.plan.effects[effect].is_independent;
        let (mut first, mut stacks) = (NONE, 0);
        for batch in &record.batches {
            let ends = batch.ends.or(record.expiry.map(|(time, _)| time)).filter(|_| is_independent);
            let (origin, ends) =
                (self.names.origin(batch.origin)?, ends.map_or(Num::MAX, |ends| self.time(ends)));
            first = self.outfitter.engine.state.stacks.add(
                first,
                Carrier::Instance(index),
                batch.count,
                origin,
                ends,
            );
            stacks += batch.count;
        }
        let limit = self.plan.defs.effects[effect]
            .stacking
            .as_ref()
            .and_then(|stacking| stacking.limit)
            .unwrap_or(u32::MAX);
        let kept = stacks.min(limit).min(if is_independent { limits::INDEPENDENT_STACKS } else { u32::MAX });
        if kept < stacks {
            self.misfit(effect, "now has a lower stack limit");
        }
        let state = &mut *self.outfitter.engine.state;
        (state.instances[index].batches, state.instances[index].stacks) =
            (state.stacks.drop_first(first, stacks - kept), kept);
        Ok(())
    }

    fn restore_timers(&mut self, index: u32, record: &InstanceRecord) {
        let (engine, stored_now) = (&mut self.outfitter.engine, self.image.now);
        let (instance, now) = (&mut engine.state.instances[index], engine.state.clock.now);
        let (def, first_batch) =
            (&self.plan.defs.effects[instance.effect], engine.state.stacks[instance.batches].ends);
        if let Some(time) = record.next_execution.filter(|_| def.periodic.is_some()) {
            instance.period_timer =
                engine.state.timers.set(NONE, Alarm::Execute(index), instance.age, now, time - stored_now);
        }
        if let (Some((time, duration)), Duration::Timed(_)) = (record.expiry, &def.duration) {
            instance.duration = duration;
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
    pub(super) fn start_missing_clocks(&mut self, index: u32, needs_absorb: bool) {
        let engine = &mut self.outfitter.engine;
        let instance = engine.state.instances[index];
        let (def, scope) = (&self.plan.defs.effects[instance.effect], Scope::of_instance(&instance));
        if let (Duration::Timed(formula), NONE) = (&def.duration, instance.expiry_timer) {
            let duration = engine.once(formula, &scope).max(Num::from_raw(1));
            engine.state.instances[index].duration = duration;
            engine.schedule_expiry(index, duration);
            let mut batch =
                if self.plan.effects[instance.effect].is_independent { instance.batches } else { NONE };
            while batch != NONE {
                engine.state.stacks[batch].ends = engine.state.clock.now + duration;
                batch = engine.state.stacks[batch].links.next;
            }
        }
        if let (Some(periodic), NONE) = (&def.periodic, instance.period_timer) {
            engine.schedule_period(index, periodic);
        }
        if let Some(absorb) = def.absorbs.as_ref().filter(|_| needs_absorb) {
            engine.state.instances[index].absorb = engine.once(&absorb.amount, &scope);
        }
        if self.plan.effects[instance.effect].has_chores {
            engine.queue_chore(index);
        }
    }

    /// Starts an effect that the rules in force have an entity hold. It neither executes nor has follow-ups now.
    pub(super) fn hold(&mut self, Missing { entity, keeper, effect }: Missing) -> Result<()> {
        let held = Held::new(effect, keeper, self.rolls_for(Some(keeper), effect));
        let engine = &mut self.outfitter.engine;
        engine.work.coming.push(held);
        match engine.check_held(entity, &|_| false, None) {
            Ok(()) => {
                engine.add_held(entity);
                self.instances.extend(engine.work.coming.drain(..).map(|held| (held.instance(), true)));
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
            record.application.effect.map(|name| self.names.require(Table::Effects, name)).transpose()?;
        let Some(effect) = effect.flatten() else {
            self.outfitter.engine.state.prepared.free(record.index);
            return Ok(());
        };
        let mut request = self.request(effect, &record.application, NONE)?;
        (request.stacks, request.origin) = (record.stacks, self.names.origin(record.origin)?);
        self.restore_snapshots(
            &mut request,
            NONE,
            &self.plan.effects[effect].needs.source_snapshots,
            &record.application,
        )?;
        self.outfitter.engine.name_source(request.source);
        self.outfitter.engine.state.prepared[record.index] = Prepared { serial: record.serial, request };
        Ok(())
    }

    /// An arg that no formula reads any more cannot be missed.
    fn request(&mut self, effect: u32, record: &ApplicationRecord, rolls: u32) -> Result<Request> {
        let store = &mut self.outfitter.engine.state.notes;
        let extras = (record.args.len() + record.tags.len()) as u32;
        let mut notes = store.copy(rolls, extras, |_| true).ok_or_else(|| no_room(NO_DETAILS))?;
        for &(name, value) in &record.args {
            self.names
                .find(Table::Args, name)?
                .into_iter()
                .for_each(|arg| store.set(&mut notes, Key::Arg(arg), value));
        }
        for &name in &record.tags {
            self.names
                .require(Table::Tags, name)?
                .into_iter()
                .for_each(|tag| store.set(&mut notes, Key::Tag(tag), Num::ZERO));
        }
        let source = record.source.map_or(NONE, |source| self.entities[&source]);
        Ok(Request { level: record.level, context: record.context, notes, ..Request::of(effect, source) })
    }

    /// A snapshot that the effect did not take when it was stored is taken now.
    fn restore_snapshots(
        &mut self,
        request: &mut Request,
        target: u32,
        reads: &[Read],
        record: &ApplicationRecord,
    ) -> Result<()> {
        for &read in reads {
            let spelling = read.spelling();
            let mut is_same = |(now, stored): (Option<(Table, u32)>, Option<Name>)| match (now, stored) {
                (Some((table, index)), Some(name)) => self.names.find(table, name).ok() == Some(Some(index)),
                (now, stored) => now.is_none() && stored.is_none(),
            };
            let stored = record.snapshots.iter().find(|it| {
                it.form == spelling.form && spelling.names.into_iter().zip(it.names).all(&mut is_same)
            });
            let engine = &mut self.outfitter.engine;
            match stored {
                Some(stored) if engine.state.notes.has_room(1) => {
                    engine.state.notes.push(&mut request.notes, Key::Snapshot(read), stored.value)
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
