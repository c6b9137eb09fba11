//! Splits a world's state into facets, and hashes each.
//!
//! Replays store these hashes, so what is hashed here is fixed. It is only what a save keeps, and never a place
//! in a table or a list whose order depends on history.

use crate::definitions::Role;
use crate::dense::NONE;
use crate::random::mix;
use crate::rules::Plan;
use crate::state::{Instance, Keeper, Key, Marks, OriginKey, Request, State};
use crate::store::pair;
use crate::{Num, Op, World};

/// In the order in which a difference is most telling. A second number is the record's handle's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Facet {
    Existence,
    Base(u32),
    Tag(u32),
    Link(u32),
    Item(u32, u32),
    Title(u32),
    WornTitle,
    /// `NONE` for a generated effect.
    Effect(u32, u32),
    Modifier(u32, u32),
    Cooldown(u32),
    Draws,
    Prepared(u32, u32),
    Clock,
    Handles,
}

#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    #[inline]
    fn word(self, word: impl Into<u64>) -> Hash {
        Hash(mix(self.0 ^ word.into()))
    }

    #[inline]
    fn num(self, number: Num) -> Hash {
        self.word(number.raw() as u64)
    }

    fn origin(self, origin: OriginKey) -> Hash {
        self.word(origin.tag).word(origin.number)
    }

    fn list(self, words: &[u32]) -> Hash {
        words.iter().fold(self.word(words.len() as u64), |hash, &word| hash.word(word))
    }
}

pub(super) struct Facets<'w> {
    world: &'w World,
    plan: &'w Plan,
    state: &'w State,
}

impl<'w> Facets<'w> {
    pub fn of(world: &'w World) -> Self {
        Self { world, plan: world.rules.plan(), state: &world.state }
    }

    /// Visits each facet with its entity (or `NONE`) and its hash.
    pub fn for_each(&self, mut visit: impl FnMut(u32, Facet, u64)) {
        let (state, clock) = (self.state, *self.state.clock);
        for entity in state.entities.indices() {
            let visit = &mut |facet, hash: Hash| visit(entity, facet, hash.word(entity).0);
            self.own_facets(entity, visit);
            self.effect_facets(entity, visit);
            self.gear_facets(entity, visit);
        }
        for (index, prepared) in state.prepared.slots().filter(|(_, prepared)| prepared.serial != 0) {
            let hash = self.request(Hash(12).word(pair(index, prepared.serial)), &prepared.request);
            visit(NONE, Facet::Prepared(prepared.request.effect, index), hash.0);
        }
        visit(NONE, Facet::Clock, Hash(13).num(clock.now).word(clock.seed).0);
        let handles =
            self.world.vacancies().into_iter().fold(Hash(14).word(clock.age).word(clock.serial), Hash::list);
        visit(NONE, Facet::Handles, handles.0);
    }

    fn own_facets(&self, entity: u32, visit: &mut impl FnMut(Facet, Hash)) {
        let (plan, state, holdings) = (self.plan, self.state, &self.state.entities[entity]);
        let (is_alive, serial) = (state.entities.is_alive(entity), state.entities.places[entity].serial);
        visit(Facet::Existence, Hash(1).word(pair(serial, holdings.kind)).word(is_alive));
        visit(Facet::Draws, Hash(11).word(holdings.draws));
        for (attribute, address) in state.attribute_cells(plan, entity) {
            let (cell, hash) = (&state.cells[address], Hash(2).word(attribute));
            match plan.defs.attributes[attribute].role {
                _ if !is_alive => visit(Facet::Base(attribute), hash.num(cell.base).num(cell.last_value())),
                Role::Stored(_) | Role::Pool { .. } => visit(Facet::Base(attribute), hash.num(cell.base)),
                Role::Derived(_) | Role::Meta(_) => {}
            }
        }
        for (tag, count) in state.kept_tags(entity) {
            visit(Facet::Tag(tag), Hash(3).word(tag).word(count));
        }
        for relation in 0..plan.graph.global_relation {
            let parent = state.links.parent(entity, relation);
            if parent != NONE {
                visit(Facet::Link(relation.into()), Hash(4).word(pair(relation.into(), parent)));
            }
        }
    }

    fn effect_facets(&self, entity: u32, visit: &mut impl FnMut(Facet, Hash)) {
        let state = self.state;
        for (index, instance) in state.instances_on(entity) {
            let is_generated = self.plan.defs.effects[instance.effect].generated_for.is_some();
            let effect = if is_generated { NONE } else { instance.effect };
            visit(Facet::Effect(effect, index), self.instance(Hash(8).word(index), effect, instance));
        }
        for (index, record) in state.loose_modifiers(entity) {
            let attribute = state.modifiers.buckets[record.bucket].attribute;
            let op = Op::ALL.iter().take_while(|&&op| op != record.op).count() as u32;
            let mut hash = (Hash(9).word(pair(index, attribute)).word(record.age).num(record.magnitude))
                .word(pair(op, record.sibling_or_priority))
                .word(pair(record.position_or_group.into(), record.marks.contains(Marks::LOCAL).into()));
            if record.owner != NONE {
                hash = self
                    .timer(hash.origin(state.stacks[record.owner].origin), state.stacks[record.owner].timer);
            }
            visit(Facet::Modifier(attribute, index), hash);
        }
    }

    fn instance(&self, hash: Hash, effect: u32, instance: &Instance) -> Hash {
        let keeper = match instance.keeper {
            None => [0, 0, 0],
            Some(Keeper::Kind) => [1, 0, 0],
            Some(Keeper::Item { copy, .. }) => [2, copy, 0],
            Some(Keeper::Bonus { set, bonus }) => [3, set, bonus],
            Some(Keeper::Title(title)) => [4, title, 0],
        };
        let hash =
            self.request(hash.word(instance.age), &Request { effect, ..instance.request(OriginKey::NONE) });
        let hash = hash.list(&keeper).word(instance.is_inhibited()).word(instance.risen);
        let hash = self.notes(hash.num(instance.duration).num(instance.absorb), instance.rests);
        let mut hash = self.timer(self.timer(hash, instance.period_timer), instance.expiry_timer);
        // Neighbours that agree may or may not share a batch, so they are hashed as if they did.
        let mut batches = self.state.stacks.list(instance.batches).map(|(_, batch)| batch).peekable();
        while let Some(batch) = batches.next() {
            let alike = std::iter::from_fn(|| {
                batches.next_if(|next| (next.origin, next.ends) == (batch.origin, batch.ends))
            });
            hash = hash
                .word(batch.count + alike.map(|next| next.count).sum::<u32>())
                .origin(batch.origin)
                .num(batch.ends);
        }
        hash
    }

    fn gear_facets(&self, entity: u32, visit: &mut impl FnMut(Facet, Hash)) {
        let gear = &self.world.gear;
        for (order, (index, item)) in (0..).zip(gear.owned(entity)) {
            let hash = Hash(5).list(&[order, index, item.serial, item.def, item.position]);
            visit(Facet::Item(item.def, index), self.notes(hash, item.rolls));
        }
        gear.titles.iter(entity).for_each(|(title, ())| visit(Facet::Title(title), Hash(6).word(title)));
        let wardrobe = gear.wardrobe(entity);
        if let Some(chosen_at) = wardrobe.title_chosen_at {
            visit(Facet::WornTitle, Hash(7).word(wardrobe.title).num(chosen_at));
        }
        for (ability, end) in gear.cooldowns.iter(entity) {
            visit(Facet::Cooldown(ability), Hash(10).word(ability).num(end));
        }
    }

    fn request(&self, hash: Hash, request: &Request) -> Hash {
        let hash = hash
            .list(&[request.effect, request.source, request.stacks])
            .num(request.level)
            .word(request.context);
        self.notes(hash.origin(request.origin), request.notes)
    }

    fn timer(&self, hash: Hash, timer: u32) -> Hash {
        hash.num(if timer == NONE { Num::MIN } else { self.state.timers.time(timer) })
    }

    fn notes(&self, hash: Hash, notes: u32) -> Hash {
        let note = |(key, value)| {
            let key = match key {
                Key::Arg(arg) => Hash(1).word(arg),
                Key::Tag(tag) => Hash(2).word(tag),
                Key::Roll(roll) => Hash(3).word(roll),
                Key::Rest(trigger) => Hash(4).word(trigger),
                Key::Snapshot(read) => {
                    let spelling = read.spelling();
                    Hash(5)
                        .word(spelling.form)
                        .list(&spelling.names.map(|name| name.map_or(NONE, |(_, index)| index)))
                }
            };
            key.num(value).0
        };
        hash.word(self.state.notes.iter(notes).map(note).fold(0, u64::wrapping_add))
    }
}
