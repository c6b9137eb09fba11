//! Active effects.

use std::ops::{Index, IndexMut};

use super::{CaptureList, OriginKey, Request, Sizes, Soundness, State, ensure};
use crate::index::*;
use crate::rules::{EffectPlan, Plan};
use crate::store::{Arena, Column, Links, List, Map, Plain, linked, rewind_fields};
use crate::{EffectHandle, Num};

/// What holds an effect that nothing else can remove. The core only compares these and names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeper {
    Kind,
    Item(CopyIx),
    Affix(AffixedIx),
    /// A set's bonus, known by the effect generated from its stats.
    Bonus(EffectIx),
    Title(TitleIx),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Status: u8 {
        const INHIBITED = 1;
        /// Its `while` has yet to be tested for the first time.
        const NEW = 2;
        const GATE_QUEUED = 4;
        const REVIEW_QUEUED = 8;
        const RESUMING = 16;
        const EXECUTED_ON_RESUME = 32;
        /// A countdown of its has run out, and waits to fire.
        const PERIOD_DUE = 64;
        const EXPIRY_DUE = 128;
    }
}

/// What most instances need. It is the size of a cache line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    /// 0 if the record is vacant.
    pub age: u64,
    pub effect: EffectIx,
    pub target: EntityIx,
    pub source: Option<EntityIx>,
    pub(super) stacks: u32,
    /// Its args, extra tags, snapshots and rolls, which each application replaces.
    pub captures: CaptureList,
    pub period_timer: Option<TimerIx>,
    pub expiry_timer: Option<TimerIx>,
    pub status: Status,
    pub keeper: Option<Keeper>,
    pub(super) batches: List<BatchIx>,
    details: Option<InstanceDetailsIx>,
    links: Links<InstanceIx>,
}

linked!(Instance, InstanceIx);

/// What few instances need. One has no such record for as long as it would equal the default.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstanceDetails {
    pub level: Num,
    pub context: u64,
    /// The latest application's duration, or 0 if that is the effect's usual one.
    duration: Num,
    pub absorb: Num,
    /// A bit for each `rise` trigger whose condition was true when last tested.
    pub risen: u64,
    /// The first of its modifiers that have records, and the last of its subscriptions.
    pub terms: Option<TermIx>,
    pub subscriptions: Option<SubscriptionIx>,
    /// When its triggers may fire again, and its [`Countdown`](super::Countdown)s.
    pub cooldowns: CaptureList,
    owner: InstanceIx,
    /// Among its target's listeners.
    links: Links<InstanceDetailsIx>,
}

linked!(InstanceDetails, InstanceDetailsIx);

impl InstanceDetails {
    fn new(owner: InstanceIx) -> InstanceDetails {
        InstanceDetails {
            level: Num::ONE,
            context: 0,
            duration: Num::ZERO,
            absorb: Num::ZERO,
            risen: 0,
            terms: None,
            subscriptions: None,
            cooldowns: CaptureList::EMPTY,
            owner,
            links: Links::default(),
        }
    }
}

impl Instance {
    /// An instance that has no stacks yet and does nothing.
    #[inline(always)]
    fn new(
        age: u64,
        request: &Request,
        target: EntityIx,
        keeper: Option<Keeper>,
        status: Status,
    ) -> Instance {
        Instance {
            age,
            effect: request.effect,
            target,
            source: request.source,
            stacks: 0,
            captures: request.captures,
            period_timer: None,
            expiry_timer: None,
            status,
            keeper,
            batches: List::default(),
            details: None,
            links: Links::default(),
        }
    }

    #[inline(always)]
    pub fn stacks(&self) -> u32 {
        self.stacks
    }

    #[inline(always)]
    pub fn is_inhibited(&self) -> bool {
        self.status.contains(Status::INHIBITED)
    }

    /// The next younger one that is, like this one, applied or held on its target.
    #[inline(always)]
    pub fn next(&self) -> Option<InstanceIx> {
        self.links.next()
    }
}

/// Target, effect, and the source if it stacks by source.
pub(crate) type StackKey = (EntityIx, EffectIx, Option<EntityIx>);

#[derive(Debug)]
pub(crate) struct Instances {
    records: Arena<InstanceIx, Instance>,
    details: Arena<InstanceDetailsIx, InstanceDetails>,
    default_details: Plain<InstanceDetails>,
    /// The instance that an application would join.
    joinable: Map<StackKey, InstanceIx>,
    /// How many instances there are of each effect that could close a cycle.
    in_cycles: Column<EffectIx, u32>,
    /// How many there are of all effects that follow-ups can pile up.
    piled: Plain<u32>,
}

rewind_fields!(Instances { records, details, default_details, joinable, in_cycles, piled });

impl Instances {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let last_in_cycle = plan.effects.iter().rposition(|effect| effect.may_cycle);
        Self {
            records: Arena::new(sizes.instances),
            details: Arena::new(sizes.instances),
            default_details: Plain::new(InstanceDetails::new(InstanceIx::new(0))),
            joinable: Map::new(sizes.instances),
            in_cycles: vec![0; last_in_cycle.map_or(0, |last| last + 1)].into(),
            piled: Plain::default(),
        }
    }

    #[inline]
    pub fn has_room(&self, more: u32) -> bool {
        self.records.has_room(more)
    }

    pub fn vacancies(&self) -> &[InstanceIx] {
        self.records.vacancies()
    }

    pub fn slot_count(&self) -> u32 {
        self.records.slot_count()
    }

    pub fn lay_out(&mut self, slots: u32, vacancies: &[u32]) -> bool {
        let request = Request::of(EffectIx::new(0), None);
        self.records.lay_out(
            slots,
            vacancies,
            Instance::new(0, &request, EntityIx::GLOBAL, None, Status::empty()),
        )
    }

    /// Frees a slot that [`lay_out`](Self::lay_out) kept for an instance which is not coming back.
    pub fn give_up(&mut self, slot: InstanceIx) {
        self.records.free(slot);
    }

    #[inline]
    pub fn find(&self, handle: EffectHandle) -> Option<InstanceIx> {
        let index = InstanceIx::new(handle.index);
        self.records.get(index).filter(|it| it.age as u32 == handle.serial && it.age != 0).map(|_| index)
    }

    #[inline(always)]
    pub fn handle(&self, index: InstanceIx) -> EffectHandle {
        EffectHandle { index: index.get(), serial: self.records[index].age as u32 }
    }

    /// All of the world's, by slot.
    pub fn all(&self) -> impl Iterator<Item = (InstanceIx, &Instance)> {
        self.records.slots().filter(|(_, instance)| instance.age != 0)
    }

    #[inline(always)]
    pub fn joinable(&self, key: StackKey) -> Option<InstanceIx> {
        self.joinable.get(key)
    }

    /// Whether any entity has this effect, which must be one that could close a cycle.
    pub fn has_any_of(&self, effect: EffectIx) -> bool {
        self.in_cycles.get(effect).is_some_and(|&count| count > 0)
    }

    pub fn piled(&self) -> u32 {
        *self.piled
    }

    #[inline(always)]
    pub fn details(&self, instance: &Instance) -> &InstanceDetails {
        instance.details.map_or(&self.default_details, |details| &self.details[details])
    }

    #[inline]
    pub fn details_mut(&mut self, index: InstanceIx) -> &mut InstanceDetails {
        let details = self.details_index(index);
        &mut self.details[details]
    }

    #[inline]
    fn details_index(&mut self, index: InstanceIx) -> InstanceDetailsIx {
        *self.records[index].details.get_or_insert_with(|| self.details.insert(InstanceDetails::new(index)))
    }

    /// The application that an instance stands for now. The captures are still the instance's.
    #[inline(always)]
    pub fn request(&self, instance: &Instance, origin: Option<OriginKey>) -> Request {
        let (Instance { effect, source, stacks, captures, .. }, details) =
            (*instance, self.details(instance));
        Request { effect, source, level: details.level, stacks, captures, origin, context: details.context }
    }

    /// Gives an instance the level and context of an application, and forgets which triggers have risen.
    #[inline(always)]
    pub fn renew(&mut self, index: InstanceIx, &Request { level, context, .. }: &Request) {
        if self.records[index].details.is_some() || (level, context) != (Num::ONE, 0) {
            let details = self.details_mut(index);
            (details.level, details.context, details.risen) = (level, context, 0);
        }
    }

    /// The duration of its latest application, or [`Num::MAX`] if it is infinite.
    #[inline]
    pub fn duration(&self, plan: &EffectPlan, instance: &Instance) -> Num {
        Some(self.details(instance).duration).filter(|&it| it != Num::ZERO).unwrap_or(plan.usual_duration)
    }

    #[inline(always)]
    pub fn set_duration(&mut self, plan: &EffectPlan, index: InstanceIx, duration: Num) {
        if self.records[index].details.is_some() || duration != plan.usual_duration {
            self.details_mut(index).duration = duration;
        }
    }

    /// A listener's instance, and the next younger listener on its target.
    #[inline(always)]
    pub fn listener(&self, listener: InstanceDetailsIx) -> (InstanceIx, Option<InstanceDetailsIx>) {
        (self.details[listener].owner, self.details[listener].links.next())
    }

    #[inline(always)]
    fn count_in(&mut self, plan: &EffectPlan, effect: EffectIx, by: i32) {
        if plan.may_cycle {
            self.in_cycles[effect] = self.in_cycles[effect].wrapping_add_signed(by);
        }
        if plan.can_pile_up {
            *self.piled = self.piled.wrapping_add_signed(by);
        }
    }
}

/// What a new instance is, besides its application.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NewInstance {
    /// The slot that a save gave it.
    pub slot: Option<InstanceIx>,
    pub age: u64,
    pub target: EntityIx,
    pub keeper: Option<Keeper>,
    pub status: Status,
}

impl State {
    /// Lists a new instance as its target's youngest. It takes over the request's captures, and has no stacks yet.
    #[inline(always)]
    pub fn add_instance(&mut self, plan: &EffectPlan, request: &Request, new: NewInstance) -> InstanceIx {
        let (instances, NewInstance { slot, age, target, keeper, status }) = (&mut self.instances, new);
        let index = instances.records.insert_at(slot, Instance::new(age, request, target, keeper, status));
        instances.renew(index, request);
        instances.count_in(plan, request.effect, 1);
        if let Some(key) = plan.stack_key(request.effect, target, request.source) {
            instances.joinable.set(key, index);
        }
        let entity = &mut self.entities[target];
        let list = if keeper.is_some() { &mut entity.held } else { &mut entity.applied };
        list.push_back(&mut instances.records, index);
        if plan.listens_for != 0 {
            let details = instances.details_index(index);
            entity.listeners.push_back(&mut instances.details, details);
            entity.listening |= plan.listens_for;
        }
        self.entities.retain_source(request.source);
        index
    }

    /// Frees an instance with its stacks, timers and captures. Its modifiers and subscriptions must be gone.
    #[inline(always)]
    pub fn delete_instance(&mut self, plan: &Plan, index: InstanceIx) {
        self.drop_first_stacks(index, u32::MAX);
        let instances = &mut self.instances;
        let instance = instances.records[index];
        let (effect, entity) = (&plan.effects[instance.effect], &mut self.entities[instance.target]);
        instances.count_in(effect, instance.effect, -1);
        if let Some(key) = effect.stack_key(instance.effect, instance.target, instance.source) {
            instances.joinable.remove(key);
        }
        let list = if instance.keeper.is_some() { &mut entity.held } else { &mut entity.applied };
        list.remove(&mut instances.records, index);
        if let Some(details) = instance.details {
            if effect.listens_for != 0 {
                entity.listeners.remove(&mut instances.details, details);
            }
            self.captures.free(instances.details[details].cooldowns);
            instances.details.free(details);
        }
        instances.records[index].age = 0;
        instances.records.free(index);
        self.timers.cancel(instance.period_timer);
        self.timers.cancel(instance.expiry_timer);
        self.captures.free(instance.captures);
        self.release_source(plan, instance.source);
    }

    /// An entity's held instances, oldest first.
    #[inline]
    pub fn held_on(&self, entity: EntityIx) -> impl Iterator<Item = (InstanceIx, &Instance)> {
        self.entities[entity].held.iter(&self.instances.records)
    }

    /// Its other instances, oldest first.
    #[inline]
    pub fn applied_on(&self, entity: EntityIx) -> impl Iterator<Item = (InstanceIx, &Instance)> {
        self.entities[entity].applied.iter(&self.instances.records)
    }

    /// An entity's held instances, then its applied ones.
    pub fn instances_on(&self, entity: EntityIx) -> impl Iterator<Item = (InstanceIx, &Instance)> {
        self.held_on(entity).chain(self.applied_on(entity))
    }

    #[inline(always)]
    pub fn first_listener(&self, entity: EntityIx) -> Option<InstanceDetailsIx> {
        self.entities[entity].listeners.first()
    }

    /// Drops the spare bits of an entity's mask, once a visit to all its listeners has found the exact one.
    #[inline(always)]
    pub fn narrow_listening(&mut self, entity: EntityIx, exact: u64) {
        if self.entities[entity].listening != exact {
            self.entities[entity].listening = exact;
        }
    }

    /// Notes that a `removes` with a tag in `mask` could end one of the entity's instances.
    #[inline(always)]
    pub fn widen_removable(&mut self, entity: EntityIx, mask: u32) {
        if mask != 0 {
            self.entities[entity].removable |= mask;
        }
    }

    /// Drops the spare bits of that mask, once a visit to all the applied instances has found the exact one.
    pub fn narrow_removable(&mut self, entity: EntityIx, exact: u32) {
        self.entities[entity].removable = exact;
    }

    pub(super) fn validate_instances(&self, plan: &Plan) -> Soundness {
        let (instances, mut listed) = (&self.instances, 0);
        for entity in self.entities.indices() {
            let record = &self.entities[entity];
            ensure(record.listeners.is_sound(&instances.details), "a list of listeners is broken")?;
            for (list, is_held) in [(record.held, true), (record.applied, false)] {
                ensure(list.is_sound(&instances.records), "a list of instances is broken")?;
                let mut all = list.iter(&instances.records).map(|(_, instance)| instance);
                ensure(all.clone().is_sorted_by_key(|it| it.age), "instances are out of order")?;
                listed += all.clone().count();
                let belongs =
                    |it: &Instance| it.age != 0 && it.target == entity && it.keeper.is_some() == is_held;
                ensure(all.all(belongs), "an instance is in the wrong list")?;
            }
            let mut listening: Vec<_> = (self.instances_on(entity))
                .filter(|(_, instance)| plan.effects[instance.effect].listens_for != 0)
                .map(|(index, instance)| (instance.age, index))
                .collect();
            listening.sort_unstable();
            let listeners = record.listeners.iter(&instances.details).map(|(_, details)| details.owner);
            ensure(listeners.eq(listening.iter().map(|it| it.1)), "an entity's listeners are wrong")?;
            let is_masked = |it: &(u64, InstanceIx)| {
                let effect = instances[it.1].effect;
                plan.effects[effect].listens_for & !record.listening == 0
                    && record.answers | plan.hit_sorts[effect].answers == record.answers
            };
            ensure(listening.iter().all(is_masked), "an entity's mask of occasions lacks a bit")?;
            ensure(
                self.entities.is_alive(entity) || self.instances_on(entity).count() == 0,
                "the dead have effects",
            )?;
        }
        ensure(listed == instances.all().count(), "an instance is in no list")?;
        ensure(listed == instances.records.occupied() as usize, "an instance's slot is lost")?;

        let (mut details, mut joinable, mut piled, mut in_cycles) =
            (0, 0, 0, vec![0; instances.in_cycles.len()]);
        for (index, instance) in instances.all() {
            let effect = &plan.effects[instance.effect];
            ensure(
                Status::INHIBITED.contains(instance.status),
                "an instance waits for a step that has ended",
            )?;
            ensure(
                instance.details.is_none_or(|it| instances.details[it].owner == index),
                "details are another's",
            )?;
            let key = effect.stack_key(instance.effect, instance.target, instance.source);
            ensure(
                key.is_none_or(|key| instances.joinable(key) == Some(index)),
                "an instance cannot be joined",
            )?;
            details += u32::from(instance.details.is_some());
            joinable += u32::from(key.is_some());
            piled += u32::from(effect.can_pile_up);
            if effect.may_cycle {
                in_cycles[instance.effect.as_usize()] += 1;
            }
        }
        let counts = (instances.details.occupied(), instances.joinable.count(), *instances.piled);
        ensure(
            (details, joinable, piled) == counts && in_cycles == *instances.in_cycles,
            "instances are miscounted",
        )?;
        self.validate_stacks()
    }
}

impl Index<InstanceIx> for Instances {
    type Output = Instance;
    #[inline(always)]
    fn index(&self, index: InstanceIx) -> &Instance {
        &self.records[index]
    }
}

impl IndexMut<InstanceIx> for Instances {
    #[inline(always)]
    fn index_mut(&mut self, index: InstanceIx) -> &mut Instance {
        &mut self.records[index]
    }
}
