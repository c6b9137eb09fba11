//! From a world to an image. Equal states give equal images, whatever their history.

use std::collections::{BTreeMap, BTreeSet};

use super::format::*;
use super::outline;
use super::sections::{CastRecord, Sections, TriggerOutline};
use crate::definitions::{StatList, Subject};
use crate::gear::Item;
use crate::index::*;
use crate::rules::{Plan, Recipe};
use crate::state::{
    Added, Capture, CaptureList, Clock, Countdown, Instance, Keeper, OriginKey, Request, State,
};
use crate::{Num, World};

/// What becomes of the bases that an entity merely has from its content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Defaults {
    Kept,
    /// They are left out, and the new rules supply theirs.
    Renewed,
}

pub(super) struct Imager<'w> {
    world: &'w World,
    plan: &'w Plan,
    state: &'w State,
    defaults: Defaults,
    names: Vec<String>,
    places: BTreeMap<&'w str, Name>,
    sections: Sections,
    is_export: bool,
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items
}

impl<'w> Imager<'w> {
    pub fn new(world: &'w World, defaults: Defaults) -> Self {
        Self {
            world,
            plan: world.rules.plan(),
            state: &world.state,
            defaults,
            names: Vec::new(),
            places: BTreeMap::new(),
            sections: Sections::default(),
            is_export: false,
        }
    }

    pub fn world(mut self) -> Image {
        let (state, Clock { now, seed, age, serial }) = (self.state, *self.state.clock);
        let record = |entity| match state.entities.is_alive(entity) {
            true => self.placed(entity),
            false => self.remembered(entity),
        };
        let entities = state.entities.indices().map(record).collect();
        let prepared = state.prepared_effects().map(|(index, prepared)| PreparedRecord {
            index: index.get(),
            serial: prepared.serial,
            application: self.application(&prepared.request),
            stacks: prepared.request.stacks,
            origin: self.origin(prepared.request.origin),
        });
        let prepared = prepared.collect();
        let lifetimes =
            state.prepared_effects().filter_map(|(index, it)| Some((index.get(), self.time(it.timer)?)));
        self.sections.lifetimes = lifetimes.collect();
        Image {
            prepared,
            now,
            seed,
            last_age: age,
            last_serial: serial,
            vacancies: self.world.vacancies(|_, slots| slots.collect()),
            entities,
            ..self.finish()
        }
    }

    pub fn entity(mut self, entity: EntityIx) -> Image {
        self.is_export = true;
        let sources = self.instances_on(entity).filter_map(|(_, instance)| instance.source);
        let sources: BTreeSet<_> =
            sources.filter(|source| ![EntityIx::GLOBAL, entity].contains(source)).collect();
        let mut entities = vec![self.living(entity)];
        entities.extend(sources.into_iter().map(|source| self.remembered(source)));
        Image { now: self.state.clock.now, last_age: self.state.clock.age, entities, ..self.finish() }
    }

    /// An image of nothing but the names and sections that have been gathered.
    fn finish(mut self) -> Image {
        let layers = &self.plan.defs.layers;
        self.sections.layers =
            layers.names.iter().skip(1).map(|name| (name.to_string(), Vec::new())).collect();
        for (table, origins) in &layers.origins {
            for (&text, &name) in &self.places {
                if let Some(&layer) = origins.get(text) {
                    self.sections.layers[layer - 1].1.push((table.noun().to_owned(), name));
                }
            }
        }
        Image { names: self.names, sections: self.sections, ..Image::default() }
    }

    /// Those that the image is to have.
    fn instances_on(&self, entity: EntityIx) -> impl Iterator<Item = (InstanceIx, &'w Instance)> + use<'w> {
        let (effects, is_export) = (&self.plan.defs.effects, self.is_export);
        self.state
            .instances_on(entity)
            .filter(move |(_, instance)| !(is_export && effects[instance.effect].stays_behind))
    }

    fn describe_variables(&mut self, index: InstanceIx, instance: &Instance) {
        let defs = &self.plan.defs;
        for &(variable, _) in &defs.effects[instance.effect].variables {
            let value = self.state.captures.get(instance.captures, Capture::Variable(variable));
            let name = self.text(defs.names.variables.name(variable));
            self.sections.variables.entry(index.get()).or_default().push((name, value.unwrap_or_default()));
        }
    }

    /// One that counts raisings is stored as if it counted time.
    fn cooldowns(&mut self, user: EntityIx) -> Vec<(Name, Num)> {
        let (state, mut recharges) = (self.state, Vec::from_iter(self.state.abilities.recharges(user)));
        recharges.sort_unstable_by_key(|&(ability, _)| ability);
        let cooldowns = recharges.into_iter().map(|(ability, recharge)| {
            let (name, def) = (self.name(ability), &self.plan.defs.abilities[ability]);
            if def.counts_charges() {
                self.sections.charges.insert((user.get(), name), (recharge.missing, recharge.each));
            }
            (name, recharge.end + (state.clock.now - state.now_for_ability(def)))
        });
        cooldowns.collect()
    }

    fn describe_cast(&mut self, index: InstanceIx, user: EntityIx) {
        let (state, is_export) = (self.state, self.is_export);
        let Some(cast) = state.abilities.casts.get(user, index) else { return };
        let args = state.captures.iter(cast.args).filter_map(|(capture, value)| {
            if let Capture::Arg(arg) = capture { Some((arg, value)) } else { None }
        });
        let goes_along = |target: &EntityIx| !is_export || [user, EntityIx::GLOBAL].contains(target);
        let record = CastRecord {
            ability: self.name(cast.ability),
            level: cast.level,
            args: self.named(args),
            targets: state.targets(&cast).map(|target| target.filter(goes_along).map(Ix::get)).collect(),
            is_unpaid: cast.is_unpaid,
        };
        self.sections.casts.insert(index.get(), record);
    }

    fn text(&mut self, text: &'w str) -> Name {
        *self.places.entry(text).or_insert_with(|| {
            self.names.push(text.to_owned());
            self.names.len() as Name - 1
        })
    }

    fn name(&mut self, index: impl Named) -> Name {
        self.text(self.plan.defs.names.of(index))
    }

    fn named<I: Named, T: Ord>(&mut self, entries: impl Iterator<Item = (I, T)>) -> Vec<(Name, T)> {
        sorted(entries).into_iter().map(|(index, value)| (self.name(index), value)).collect()
    }

    fn origin(&mut self, origin: Option<OriginKey>) -> OriginRecord {
        origin.map(|origin| (self.name(origin.tag), origin.number))
    }

    fn time(&self, timer: Option<TimerIx>) -> Option<Num> {
        timer.map(|timer| self.state.timers.time(timer))
    }

    fn describe_kind(&mut self, kind: KindIx) {
        let name = self.name(kind);
        if !self.sections.kind_tags.contains_key(&name) {
            let tags = self.plan.defs.kinds[kind].tags.iter().map(|&tag| self.name(tag)).collect();
            self.sections.kind_tags.insert(name, tags);
        }
    }

    fn describe_triggers(&mut self, effect: EffectIx) {
        let (defs, triggers) = (&self.plan.defs, &self.plan.defs.effects[effect].triggers);
        let name = (!triggers.is_empty()).then(|| self.name(effect));
        let Some(name) = name.filter(|name| !self.sections.triggers.contains_key(name)) else { return };
        let outlines = triggers.iter().map(|trigger| {
            let (on, attribute) = outline::occasion(trigger.on);
            let (attribute, apply) = (
                attribute.map(|it| self.name(it)),
                self.name(trigger.apply.first().copied().unwrap_or(effect)),
            );
            TriggerOutline { on, attribute, apply, outline: outline::of_trigger(defs, trigger) }
        });
        let outlines = outlines.collect();
        self.sections.triggers.insert(name, outlines);
    }

    fn describe_bonuses(&mut self, set: SetIx) {
        let (name, defs) = (self.name(set), &self.plan.defs);
        self.sections.bonuses.entry(name).or_insert_with(|| outline::of_bonuses(defs, &defs.sets[set]));
    }

    fn identity(&mut self, entity: EntityIx) -> EntityRecord {
        let (record, serial) = (&self.state.entities[entity], self.state.entities.location(entity).serial);
        let kind = record.kind.map(|kind| self.name(kind));
        EntityRecord { index: entity.get(), serial, kind, draws: record.draws, ..EntityRecord::default() }
    }

    /// A source as it is remembered, or would be if it despawned now.
    fn remembered(&mut self, entity: EntityIx) -> EntityRecord {
        let (state, mut evaluator) = (self.state, self.world.evaluator());
        let attributes = state.attribute_cells(self.plan, entity).map(|(attribute, _)| {
            let (base, value) = (evaluator.base(entity, attribute, None), evaluator.value(entity, attribute));
            (self.name(attribute), Stored::Remembered { base, value })
        });
        EntityRecord {
            is_gone: true,
            attributes: attributes.collect(),
            tags: self.named(state.counters.tags(entity).map(|(tag, count)| (tag, count.total))),
            ..self.identity(entity)
        }
    }

    /// A living entity with what ties it to its world.
    fn placed(&mut self, entity: EntityIx) -> EntityRecord {
        let (plan, state) = (self.plan, self.state);
        let parents =
            plan.defs.relations.indices().filter_map(|by| Some((by, state.links.parent(entity, by)?.get())));
        let subscribed = state.subscriptions.nodes_of(entity).filter_map(|node| plan.attribute_at(node));
        let watches = subscribed
            .filter_map(|attribute| Some((attribute, state.subscriptions.watch(entity, attribute)?.1)));
        EntityRecord { parents: self.named(parents), watches: self.named(watches), ..self.living(entity) }
    }

    fn living(&mut self, entity: EntityIx) -> EntityRecord {
        let (state, gear) = (self.state, &self.world.gear);
        state.entities[entity].kind.into_iter().for_each(|kind| self.describe_kind(kind));
        let instances = sorted(self.instances_on(entity).map(|(index, instance)| (instance.age, index)));
        let modifiers = sorted(state.added_to(entity).map(|(index, added)| (added.age, index)));
        EntityRecord {
            attributes: self.bases(entity),
            tags: self.named(state.kept_tags(entity)),
            instances: instances
                .into_iter()
                .map(|(_, index)| self.instance(index, &state.instances[index]))
                .collect(),
            modifiers: modifiers
                .into_iter()
                .map(|(_, index)| self.modifier(index, &state.added[index]))
                .collect(),
            items: gear.owned(entity).map(|(copy, item)| self.item(copy, item)).collect(),
            titles: sorted(gear.titles(entity)).into_iter().map(|title| self.name(title)).collect(),
            choice: gear.choice(entity).map(|choice| (choice.title.map(|title| self.name(title)), choice.at)),
            cooldowns: self.cooldowns(entity),
            ..self.identity(entity)
        }
    }

    fn bases(&mut self, entity: EntityIx) -> Vec<(Name, Stored)> {
        let (state, plan) = (self.state, self.plan);
        let (defaults, row) =
            (&plan.layouts.of(state.entities[entity].kind).row, state.entities.location(entity).row);
        let stored = state.attribute_cells(plan, entity).filter_map(|(attribute, address)| {
            let (cell, default) = (&state.cells[address], defaults[address.as_usize() - row.as_usize()]);
            let stored = match &plan.cell(attribute).recipe {
                Recipe::Stored if self.defaults == Defaults::Kept || cell.base() != default => {
                    Stored::Base(cell.base())
                }
                Recipe::Pool(pool) => {
                    Stored::Pool { amount: cell.value(), max: state.cells.bounds(pool, address).max }
                }
                _ => return None,
            };
            Some((self.name(attribute), stored))
        });
        stored.collect()
    }

    fn application(&mut self, request: &Request) -> ApplicationRecord {
        let is_named = self.plan.defs.effects[request.effect].generated_for.is_none();
        let mut record = ApplicationRecord {
            effect: is_named.then(|| self.name(request.effect)),
            source: request.source.map(Ix::get),
            level: request.level,
            context: request.context,
            args: Vec::new(),
            tags: Vec::new(),
            snapshots: Vec::new(),
        };
        for (capture, value) in sorted(self.state.captures.iter(request.captures)) {
            match capture {
                Capture::Arg(arg) => record.args.push((self.name(arg), value)),
                Capture::Tag(tag) => record.tags.push(self.name(tag)),
                Capture::Snapshot(read) => {
                    let (spelling, all) = (read.spelling(), &self.plan.defs.names);
                    let names = spelling
                        .names
                        .map(|name| name.map(|(table, index)| self.text(all.name(table, index))));
                    record.snapshots.push(SnapshotRecord { form: spelling.form, names, value });
                }
                // The item has the rolls, and the instance the rest.
                Capture::Roll(_)
                | Capture::Host
                | Capture::Cooldown(_)
                | Capture::Variable(_)
                | Capture::Left(_)
                | Capture::Target(_) => {}
            }
        }
        record
    }

    fn instance(&mut self, index: InstanceIx, instance: &Instance) -> InstanceRecord {
        let (state, plan) = (self.state, &self.plan.effects[instance.effect]);
        // What is off time is stored as if it were not, so it keeps what it has left whatever the content comes to say.
        let now = state.clock.now;
        let (shift, rest_shift) = (now - state.now_for(plan, instance), now - state.now_for_cooldowns(plan));
        let time = |countdown| state.left(instance, countdown).map(|left| now + left);
        let mut batches: Vec<BatchRecord> = Vec::new();
        for batch in state.batches(instance) {
            let (origin, ends) =
                (self.origin(batch.origin), plan.is_independent.then_some(batch.ends + shift));
            match batches.last_mut().filter(|last| (last.origin, last.ends) == (origin, ends)) {
                Some(last) => last.count += batch.count,
                None => batches.push(BatchRecord { count: batch.count, origin, ends }),
            }
        }
        let details = state.instances.details(instance);
        self.describe_triggers(instance.effect);
        self.describe_variables(index, instance);
        self.describe_cast(index, instance.target);
        let cooldown = |(capture, end)| {
            if let Capture::Cooldown(trigger) = capture { Some((trigger, end + rest_shift)) } else { None }
        };
        InstanceRecord {
            index: index.get(),
            age: instance.age,
            application: self.application(&state.instances.request(instance, None)),
            keeper: instance.keeper.map(|keeper| match keeper {
                Keeper::Kind => KeeperRecord::Kind,
                Keeper::Item(copy) => KeeperRecord::Item(copy.get()),
                Keeper::Affix(affixed) => {
                    let name = self.name(self.world.gear.affixed(affixed).def);
                    self.sections.affix_keepers.insert(index.get(), name);
                    KeeperRecord::Item(self.world.gear.copy_of(keeper).map_or(u32::MAX, Ix::get))
                }
                Keeper::Bonus(generated) => {
                    let (set, bonus) = self.plan.defs.bonus_of(generated);
                    self.describe_bonuses(set);
                    KeeperRecord::Bonus(self.name(set), bonus)
                }
                Keeper::Title(_) => KeeperRecord::Title,
            }),
            is_inhibited: instance.is_inhibited(),
            batches,
            next_execution: time(Countdown::Period),
            expiry: time(Countdown::Expiry).map(|time| (time, state.instances.duration(plan, instance))),
            absorb: self.plan.defs.effects[instance.effect].absorbs.as_ref().map(|_| details.absorb),
            risen: details.risen,
            rests: sorted(state.captures.iter(details.cooldowns).filter_map(cooldown)),
        }
    }

    fn modifier(&mut self, index: AddedIx, added: &Added) -> ModifierRecord {
        let details = self.state.added.details(added);
        ModifierRecord {
            index: index.get(),
            age: added.age,
            attribute: self.name(added.attribute),
            op: added.op,
            magnitude: added.magnitude,
            group: details.group.map(|group| self.name(group)),
            priority: details.priority,
            inherit: added.inherit,
            origin: self.origin(self.state.origin_of(added)),
            ends: self.time(details.timer),
        }
    }

    /// A copy with what is in its sockets, as if they were all that some entity carried.
    pub fn lone_item(mut self, copy: CopyIx) -> Image {
        let copies = self.world.gear.with_socketed(copy);
        let items =
            copies.map(|(copy, item)| ItemRecord { position: None, ..self.item(copy, item) }).collect();
        self.sections.sockets.remove(&copy.get());
        let entities = vec![EntityRecord { index: 1, serial: 1, items, ..EntityRecord::default() }];
        Image { entities, ..self.finish() }
    }

    fn item(&mut self, copy: CopyIx, item: &Item) -> ItemRecord {
        let (defs, index) = (&self.plan.defs, copy.get());
        let gives = &defs.items[item.def].gives;
        let (rolls, name) = (self.rolls(gives, item.rolls), self.name(item.def));
        if !rolls.is_empty() {
            self.sections.rolled_stats.entry(name).or_insert_with(|| outline::of_rolled_stats(defs, gives));
        }
        for (_, affixed) in self.world.gear.affixes(copy) {
            let gives = &defs.affixes[affixed.def].gives;
            let (rolls, name) = (self.rolls(gives, affixed.rolls), self.name(affixed.def));
            if !rolls.is_empty() {
                self.sections
                    .affix_stats
                    .entry(name)
                    .or_insert_with(|| outline::of_rolled_stats(defs, gives));
            }
            self.sections.affixes.entry(index).or_default().push((name, rolls));
        }
        self.sections.item_levels.extend((item.level != Num::ONE).then_some((index, item.level)));
        self.sections.sockets.extend(item.socket.map(|it| (index, (it.host.get(), it.position.into()))));
        ItemRecord { index, serial: item.serial, item: name, position: item.position.map(u32::from), rolls }
    }

    fn rolls(&mut self, list: &StatList, rolls: CaptureList) -> Vec<RollRecord> {
        let (defs, captures) = (&self.plan.defs, &self.state.captures);
        let records = list.rolled_stats().map(|(roll, stat, range)| RollRecord {
            subject: match stat.subject {
                Subject::Attribute(attribute) => RollSubject::Attribute(self.name(attribute)),
                Subject::Trait(index) => RollSubject::Trait(self.text(&defs.traits[index].name)),
                Subject::Tag(tag) => RollSubject::Tag(self.name(tag)),
            },
            op: stat.op,
            is_percent: range.is_percent,
            value: captures.get(rolls, Capture::Roll(roll)).unwrap_or_default(),
        });
        records.collect()
    }
}
