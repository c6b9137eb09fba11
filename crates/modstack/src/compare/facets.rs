//! Splits a world's state into facets, and hashes each.
//!
//! Replays store these hashes, so what is hashed here is fixed. It is only what a save keeps, and never a place
//! in a table or a list whose order depends on history.

use crate::index::*;
use std::cell::Cell;

use crate::definitions::Role;
use crate::gear::Choice;
use crate::random::mix;
use crate::rules::Plan;
use crate::state::{
    Batch, Capture, CaptureList, Cast, Clock, Instance, Keeper, OriginKey, Prepared, Recharge, Request, State,
};
use crate::{Num, Op, World};

/// In the order in which a difference is most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Facet {
    Existence,
    Base(AttributeIx),
    Tag(TagIx),
    Link(RelationIx),
    Item(ItemIx, CopyIx),
    Title(TitleIx),
    WornTitle,
    /// `None` for a generated effect.
    Effect(Option<EffectIx>, InstanceIx),
    Modifier(AttributeIx, AddedIx),
    Cooldown(AbilityIx),
    Cast(AbilityIx, InstanceIx),
    Draws,
    Prepared(EffectIx, PreparedIx),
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

    fn origin(self, origin: Option<OriginKey>) -> Hash {
        self.word(number(origin.map(|it| it.tag))).word(origin.map_or(0, |it| it.number))
    }

    fn pair(self, high: u32, low: u32) -> Hash {
        self.word(u64::from(high) << 32 | u64::from(low))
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

    /// Visits each facet with its entity, if it has one, and its hash.
    pub fn for_each(&self, mut visit: impl FnMut(Option<EntityIx>, Facet, u64)) {
        let (state, clock) = (self.state, *self.state.clock);
        for entity in state.entities.indices() {
            let visit = &mut |facet, hash: Hash| visit(Some(entity), facet, hash.word(entity.get()).0);
            self.own_facets(entity, visit);
            self.effect_facets(entity, visit);
            self.gear_facets(entity, visit);
            self.ability_facets(entity, visit);
        }
        for (index, Prepared { serial, request, timer }) in state.prepared_effects() {
            let hash = self.request(Hash(12).pair(index.get(), *serial), Some(request.effect), request);
            let hash = if timer.is_some() { self.timer(hash, *timer) } else { hash };
            visit(None, Facet::Prepared(request.effect, index), hash.0);
        }
        let Clock { now, seed, age, serial } = clock;
        visit(None, Facet::Clock, Hash(13).num(now).word(seed).0);
        let handles = Cell::new(Hash(14).word(age).word(serial));
        self.world
            .vacancies(|count, slots| handles.set(slots.fold(handles.get().word(count as u64), Hash::word)));
        visit(None, Facet::Handles, handles.get().0);
    }

    fn own_facets(&self, entity: EntityIx, visit: &mut impl FnMut(Facet, Hash)) {
        let (plan, state, record) = (self.plan, self.state, &self.state.entities[entity]);
        let (is_alive, serial) = (state.entities.is_alive(entity), state.entities.location(entity).serial);
        visit(Facet::Existence, Hash(1).pair(serial, number(record.kind)).word(is_alive));
        visit(Facet::Draws, Hash(11).word(record.draws));
        for (attribute, address) in state.attribute_cells(plan, entity) {
            let (cell, hash) = (&state.cells[address], Hash(2).word(attribute.get()));
            match plan.defs.attributes[attribute].role {
                _ if !is_alive => visit(Facet::Base(attribute), hash.num(cell.base()).num(cell.value())),
                Role::Stored(_) => visit(Facet::Base(attribute), hash.num(cell.base())),
                Role::Pool { .. } => visit(Facet::Base(attribute), hash.num(cell.value())),
                Role::Derived(_) | Role::Meta(_) => {}
            }
        }
        for (tag, count) in state.kept_tags(entity) {
            visit(Facet::Tag(tag), Hash(3).word(tag.get()).word(count));
        }
        for relation in plan.defs.relations.indices() {
            if let Some(parent) = state.links.parent(entity, relation) {
                visit(Facet::Link(relation), Hash(4).pair(relation.get(), parent.get()));
            }
        }
    }

    fn effect_facets(&self, entity: EntityIx, visit: &mut impl FnMut(Facet, Hash)) {
        let state = self.state;
        for (index, instance) in state.instances_on(entity) {
            let effect =
                Some(instance.effect).filter(|&it| self.plan.defs.effects[it].generated_for.is_none());
            visit(Facet::Effect(effect, index), self.instance(Hash(8).word(index.get()), effect, instance));
        }
        for (index, added) in state.added_to(entity) {
            let (details, origin) = (state.added.details(added), state.origin_of(added));
            let op = Op::ALL.iter().take_while(|&&op| op != added.op).count() as u32;
            let group = details.group.map_or(u16::MAX.into(), Ix::get);
            let mut hash =
                (Hash(9).pair(index.get(), added.attribute.get()).word(added.age).num(added.magnitude))
                    .pair(op, details.priority as u32)
                    .pair(group, (!added.inherit).into());
            if origin.is_some() || details.timer.is_some() {
                hash = self.timer(hash.origin(origin), details.timer);
            }
            visit(Facet::Modifier(added.attribute, index), hash);
        }
    }

    fn instance(&self, hash: Hash, effect: Option<EffectIx>, instance: &Instance) -> Hash {
        let (instances, plan) = (&self.state.instances, &self.plan.effects[instance.effect]);
        let keeper = match instance.keeper {
            None => [0, 0, 0],
            Some(Keeper::Kind) => [1, 0, 0],
            Some(Keeper::Item(copy)) => [2, copy.get(), 0],
            Some(keeper @ Keeper::Affix(index)) => {
                [5, number(self.world.gear.copy_of(keeper)), self.world.gear.affixed(index).def.get()]
            }
            Some(Keeper::Bonus(generated)) => {
                let (set, bonus) = self.plan.defs.bonus_of(generated);
                [3, set.get(), bonus]
            }
            Some(Keeper::Title(title)) => [4, title.get(), 0],
        };
        let details = instances.details(instance);
        let hash = self.request(hash.word(instance.age), effect, &instances.request(instance, None));
        let hash = hash.list(&keeper).word(instance.is_inhibited()).word(details.risen);
        let hash = self
            .captures(hash.num(instances.duration(plan, instance)).num(details.absorb), details.cooldowns);
        let mut hash = self.timer(self.timer(hash, instance.period_timer), instance.expiry_timer);
        // Neighbours that agree may or may not share a batch, so they are hashed as if they did.
        let mut batches = self.state.batches(instance).peekable();
        while let Some(Batch { count, origin, ends }) = batches.next() {
            let alike =
                std::iter::from_fn(|| batches.next_if(|next| (next.origin, next.ends) == (origin, ends)));
            hash = hash.word(count + alike.map(|next| next.count).sum::<u32>()).origin(origin).num(ends);
        }
        hash
    }

    fn gear_facets(&self, entity: EntityIx, visit: &mut impl FnMut(Facet, Hash)) {
        let gear = &self.world.gear;
        for (order, (copy, item)) in (0..).zip(gear.owned(entity)) {
            let position = number(item.position.map(u32::from));
            let hash = Hash(5).list(&[order, copy.get(), item.serial, item.def.get(), position]);
            let mut hash = self.captures(hash, item.rolls);
            if item.level != Num::ONE {
                hash = hash.word(1_u8).num(item.level);
            }
            if let Some(socket) = item.socket {
                hash = hash.word(2_u8).pair(socket.host.get(), socket.position.into());
            }
            for (_, affixed) in gear.affixes(copy) {
                hash = self.captures(hash.pair(3, affixed.def.get()), affixed.rolls);
            }
            visit(Facet::Item(item.def, copy), hash);
        }
        gear.titles(entity).for_each(|title| visit(Facet::Title(title), Hash(6).word(title.get())));
        if let Some(Choice { title, at }) = gear.choice(entity) {
            visit(Facet::WornTitle, Hash(7).word(number(title)).num(at));
        }
    }

    fn ability_facets(&self, user: EntityIx, visit: &mut impl FnMut(Facet, Hash)) {
        for (ability, Recharge { end, missing, each }) in self.state.abilities.recharges(user) {
            let hash = Hash(10).word(ability.get()).num(end);
            let is_counted = self.plan.defs.abilities[ability].counts_charges();
            visit(Facet::Cooldown(ability), if is_counted { hash.word(missing).num(each) } else { hash });
        }
        for (index, cast @ Cast { ability, level, args, is_unpaid, targets: _ }) in
            self.state.abilities.casts.iter(user)
        {
            let hash =
                self.captures(Hash(15).pair(index.get(), ability.get()).num(level).word(is_unpaid), args);
            visit(Facet::Cast(ability, index), self.state.targets(&cast).map(number).fold(hash, Hash::word));
        }
    }

    /// `effect` stands for the request's, and is `None` for a generated one.
    fn request(&self, hash: Hash, effect: Option<EffectIx>, request: &Request) -> Hash {
        let Request { effect: _, source, level, stacks, captures, origin, context } = *request;
        let hash = hash.list(&[number(effect), number(source), stacks]).num(level).word(context);
        self.captures(hash.origin(origin), captures)
    }

    fn timer(&self, hash: Hash, timer: Option<TimerIx>) -> Hash {
        hash.num(timer.map_or(Num::MIN, |timer| self.state.timers.time(timer)))
    }

    fn captures(&self, hash: Hash, list: CaptureList) -> Hash {
        let entry = |(capture, value)| {
            let hash = match capture {
                Capture::Arg(arg) => Hash(1).word(arg.get()),
                Capture::Tag(tag) => Hash(2).word(tag.get()),
                Capture::Roll(roll) => Hash(3).word(roll),
                Capture::Cooldown(trigger) => Hash(4).word(trigger),
                Capture::Variable(variable) => Hash(6).word(variable.get()),
                Capture::Left(countdown) => Hash(7).word(countdown as u8),
                Capture::Target(position) => Hash(8).word(position),
                Capture::Host => Hash(20),
                Capture::Snapshot(read) => {
                    let spelling = read.spelling();
                    Hash(5)
                        .word(spelling.form)
                        .list(&spelling.names.map(|name| number(name.map(|(_, index)| index))))
                }
            };
            hash.num(value).0
        };
        hash.word(self.state.captures.iter(list).map(entry).fold(0, u64::wrapping_add))
    }
}

/// An index as it is hashed.
fn number(index: Option<impl Ix>) -> u32 {
    index.map_or(u32::MAX, Ix::get)
}
