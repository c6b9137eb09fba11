//! From a world to an image. Equal states give equal images, whatever their history.

use std::collections::{BTreeMap, BTreeSet};

use super::format::*;
use crate::definitions::{Role, Subject};
use crate::dense::NONE;
use crate::gear::Item;
use crate::rules::Plan;
use crate::state::{
    GLOBAL, Instance, Interest, Keeper, Key, Lasting, Marks, NO_GROUP, OriginKey, Request, State,
};
use crate::{Num, Table, World};

/// What becomes of the bases and tags that an entity merely has from its content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Defaults {
    Kept,
    /// They are left out, and the new rules supply theirs.
    Renewed,
}

pub(super) struct Capture<'w> {
    world: &'w World,
    plan: &'w Plan,
    state: &'w State,
    defaults: Defaults,
    names: Vec<String>,
    places: BTreeMap<&'w str, Name>,
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items
}

impl<'w> Capture<'w> {
    pub fn new(world: &'w World, defaults: Defaults) -> Self {
        Self {
            world,
            plan: world.rules.plan(),
            state: &world.state,
            defaults,
            names: Vec::new(),
            places: BTreeMap::new(),
        }
    }

    pub fn world(mut self) -> Image {
        let (state, clock) = (self.state, *self.state.clock);
        let record = |entity| match state.entities.is_alive(entity) {
            true => self.placed(entity),
            false => self.remembered(entity),
        };
        let entities = state.entities.indices().map(record).collect();
        let prepared =
            state.prepared.slots().filter(|(_, prepared)| prepared.serial != 0).map(|(index, prepared)| {
                PreparedRecord {
                    index,
                    serial: prepared.serial,
                    application: self.application(&prepared.request),
                    stacks: prepared.request.stacks,
                    origin: self.origin(prepared.request.origin),
                }
            });
        Image {
            prepared: prepared.collect(),
            names: self.names,
            now: clock.now,
            seed: clock.seed,
            last_age: clock.age,
            last_serial: clock.serial,
            vacancies: self.world.vacancies().map(<[u32]>::to_vec),
            entities,
        }
    }

    pub fn entity(mut self, entity: u32) -> Image {
        let sources = self.state.instances_on(entity).map(|(_, instance)| instance.source);
        let sources: BTreeSet<_> =
            sources.filter(|source| ![NONE, GLOBAL, entity].contains(source)).collect();
        let mut entities = vec![self.living(entity)];
        entities.extend(sources.into_iter().map(|source| self.remembered(source)));
        Image {
            names: self.names,
            now: self.state.clock.now,
            last_age: self.state.clock.age,
            entities,
            ..Image::default()
        }
    }

    fn text(&mut self, text: &'w str) -> Name {
        *self.places.entry(text).or_insert_with(|| {
            self.names.push(text.to_owned());
            self.names.len() as Name - 1
        })
    }

    fn name(&mut self, table: Table, index: u32) -> Name {
        self.text(self.plan.defs.names.name(table, index))
    }

    fn optional_name(&mut self, table: Table, index: u32) -> Option<Name> {
        (index != NONE).then(|| self.name(table, index))
    }

    fn named<T: Ord>(&mut self, table: Table, entries: impl Iterator<Item = (u32, T)>) -> Vec<(Name, T)> {
        sorted(entries).into_iter().map(|(index, value)| (self.name(table, index), value)).collect()
    }

    fn origin(&mut self, origin: OriginKey) -> OriginRecord {
        Some((self.optional_name(Table::Tags, origin.tag)?, origin.number))
    }

    fn time(&self, timer: u32) -> Option<Num> {
        (timer != NONE).then(|| self.state.timers.time(timer))
    }

    fn identity(&mut self, entity: u32) -> EntityRecord {
        let (holdings, serial) = (&self.state.entities[entity], self.state.entities.places[entity].serial);
        let kind = self.optional_name(Table::Kinds, holdings.kind);
        EntityRecord { index: entity, serial, kind, draws: holdings.draws, ..EntityRecord::default() }
    }

    /// A source as it is remembered, or would be if it despawned now.
    fn remembered(&mut self, entity: u32) -> EntityRecord {
        let (state, mut reader) = (self.state, self.world.reader());
        let attributes = state.attribute_cells(self.plan, entity).map(|(attribute, _)| {
            let (base, value) = (reader.base(entity, attribute, None), reader.value(entity, attribute));
            (self.name(Table::Attributes, attribute), Stored::Remembered { base, value })
        });
        EntityRecord {
            is_gone: true,
            attributes: attributes.collect(),
            tags: self
                .named(Table::Tags, state.counters.tags.iter(entity).map(|(tag, count)| (tag, count.total))),
            ..self.identity(entity)
        }
    }

    /// A living entity with what ties it to its world.
    fn placed(&mut self, entity: u32) -> EntityRecord {
        let state = self.state;
        let parents =
            (0..self.plan.graph.global_relation).map(|by| (by.into(), state.links.parent(entity, by)));
        let watched = state.attribute_cells(self.plan, entity).filter(|_| state.entities[entity].readers > 0);
        let watches = watched.filter_map(|(attribute, _)| {
            match state.readers[state.readers.watch(entity, attribute)?].interest {
                Interest::Watch { last, .. } => Some((attribute, last)),
                _ => None,
            }
        });
        EntityRecord {
            parents: self.named(Table::Relations, parents.filter(|&(_, parent)| parent != NONE)),
            watches: self.named(Table::Attributes, watches),
            ..self.living(entity)
        }
    }

    fn living(&mut self, entity: u32) -> EntityRecord {
        let (state, gear) = (self.state, &self.world.gear);
        let kind = self
            .plan
            .defs
            .kinds
            .get(state.entities[entity].kind as usize)
            .filter(|_| self.defaults == Defaults::Renewed);
        let of_kind =
            |tag: u32| kind.map_or(0, |kind| kind.tags.iter().filter(|&&it| it == tag).count() as u64);
        let mut tags: Vec<_> = state.kept_tags(entity).collect();
        if let Some(kind) = kind {
            // Only the counts that play has changed are kept, 0 among them.
            tags.extend(
                kind.tags
                    .iter()
                    .filter(|&&tag| state.counters.tag(entity, tag).loose == 0)
                    .map(|&tag| (tag, 0)),
            );
            tags.retain(|&(tag, count)| count != of_kind(tag));
        }
        let wardrobe = gear.wardrobe(entity);
        let instances = sorted(state.instances_on(entity).map(|(index, instance)| (instance.age, index)));
        let modifiers = sorted(state.loose_modifiers(entity).map(|(index, record)| (record.age, index)));
        EntityRecord {
            attributes: self.bases(entity),
            tags: self.named(Table::Tags, tags.into_iter()),
            instances: instances
                .into_iter()
                .map(|(_, index)| self.instance(index, &state.instances[index]))
                .collect(),
            modifiers: modifiers
                .into_iter()
                .map(|(_, index)| self.modifier(index, &state.modifiers.records[index]))
                .collect(),
            items: gear.owned(entity).map(|(index, item)| self.item(index, item)).collect(),
            titles: self
                .named(Table::Titles, gear.titles.iter(entity))
                .into_iter()
                .map(|(title, ())| title)
                .collect(),
            choice: wardrobe
                .title_chosen_at
                .map(|time| (self.optional_name(Table::Titles, wardrobe.title), time)),
            cooldowns: self.named(Table::Abilities, gear.cooldowns.iter(entity)),
            ..self.identity(entity)
        }
    }

    fn bases(&mut self, entity: u32) -> Vec<(Name, Stored)> {
        let (state, plan) = (self.state, self.plan);
        let (defaults, row) =
            (&plan.layouts.of(state.entities[entity].kind).row, state.entities.places[entity].row);
        let stored = state.attribute_cells(plan, entity).filter_map(|(attribute, address)| {
            let base = state.cells[address].base;
            let stored = match plan.defs.attributes[attribute].role {
                Role::Stored(_)
                    if self.defaults == Defaults::Kept || base != defaults[(address - row) as usize] =>
                {
                    Stored::Base(base)
                }
                Role::Pool { .. } => Stored::Pool {
                    amount: base,
                    max: self.world.reader().settled_bounds(attribute, address).max,
                },
                _ => return None,
            };
            Some((self.name(Table::Attributes, attribute), stored))
        });
        stored.collect()
    }

    fn application(&mut self, request: &Request) -> ApplicationRecord {
        let is_named = self.plan.defs.effects[request.effect].generated_for.is_none();
        let mut record = ApplicationRecord {
            effect: is_named.then(|| self.name(Table::Effects, request.effect)),
            source: (request.source != NONE).then_some(request.source),
            level: request.level,
            context: request.context,
            args: Vec::new(),
            tags: Vec::new(),
            snapshots: Vec::new(),
        };
        for (key, value) in sorted(self.state.notes.iter(request.notes)) {
            match key {
                Key::Arg(arg) => record.args.push((self.name(Table::Args, arg), value)),
                Key::Tag(tag) => record.tags.push(self.name(Table::Tags, tag)),
                Key::Snapshot(read) => {
                    let spelling = read.spelling();
                    let names = spelling.names.map(|name| name.map(|(table, index)| self.name(table, index)));
                    record.snapshots.push(SnapshotRecord { form: spelling.form, names, value });
                }
                // The item has the rolls, and rests are in a list of their own.
                Key::Roll(_) | Key::Rest(_) => {}
            }
        }
        record
    }

    fn instance(&mut self, index: u32, instance: &Instance) -> InstanceRecord {
        let (state, is_independent) = (self.state, self.plan.effects[instance.effect].is_independent);
        let mut batches: Vec<BatchRecord> = Vec::new();
        for (_, batch) in state.stacks.list(instance.batches) {
            let (origin, ends) = (self.origin(batch.origin), is_independent.then_some(batch.ends));
            match batches.last_mut().filter(|last| (last.origin, last.ends) == (origin, ends)) {
                Some(last) => last.count += batch.count,
                None => batches.push(BatchRecord { count: batch.count, origin, ends }),
            }
        }
        let rests = state.notes.iter(instance.rests);
        InstanceRecord {
            index,
            age: instance.age,
            application: self.application(&instance.request(OriginKey::NONE)),
            keeper: instance.keeper.map(|keeper| match keeper {
                Keeper::Kind => KeeperRecord::Kind,
                Keeper::Item { copy, .. } => KeeperRecord::Item(copy),
                Keeper::Bonus { set, bonus } => KeeperRecord::Bonus(self.name(Table::Sets, set), bonus),
                Keeper::Title(_) => KeeperRecord::Title,
            }),
            is_inhibited: instance.is_inhibited(),
            batches,
            next_execution: self.time(instance.period_timer),
            expiry: self.time(instance.expiry_timer).map(|time| (time, instance.duration)),
            absorb: self.plan.defs.effects[instance.effect].absorbs.as_ref().map(|_| instance.absorb),
            risen: instance.risen,
            rests: sorted(
                rests.filter_map(|(key, end)| if let Key::Rest(at) = key { Some((at, end)) } else { None }),
            ),
        }
    }

    fn modifier(&mut self, index: u32, record: &Lasting) -> ModifierRecord {
        let state = self.state;
        let batch = (record.owner != NONE).then(|| &state.stacks[record.owner]);
        let group = record.position_or_group;
        ModifierRecord {
            index,
            age: record.age,
            attribute: self.name(Table::Attributes, state.modifiers.buckets[record.bucket].attribute),
            op: record.op,
            magnitude: record.magnitude,
            group: (group != NO_GROUP).then(|| self.name(Table::Groups, group.into())),
            priority: record.sibling_or_priority as i32,
            inherit: !record.marks.contains(Marks::LOCAL),
            origin: batch.and_then(|batch| self.origin(batch.origin)),
            ends: batch.and_then(|batch| self.time(batch.timer)),
        }
    }

    fn item(&mut self, index: u32, item: &Item) -> ItemRecord {
        let (defs, notes) = (&self.plan.defs, &self.state.notes);
        let rolls = defs.items[item.def].rolled_stats().map(|(roll, stat, range)| RollRecord {
            subject: match stat.subject {
                Subject::Attribute(attribute) => {
                    RollSubject::Attribute(self.name(Table::Attributes, attribute))
                }
                Subject::Trait(index) => RollSubject::Trait(self.text(&defs.traits[index].name)),
                Subject::Tag(tag) => RollSubject::Tag(self.name(Table::Tags, tag)),
            },
            op: stat.op,
            is_percent: range.is_percent,
            value: notes.get(item.rolls, Key::Roll(roll)).unwrap_or_default(),
        });
        let (rolls, position) = (rolls.collect(), (item.position != NONE).then_some(item.position));
        ItemRecord { index, serial: item.serial, item: self.name(Table::Items, item.def), position, rolls }
    }
}
