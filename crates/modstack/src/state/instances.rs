//! Active effects.

use std::ops::{Index, IndexMut};

use super::{OriginKey, Request, Sizes, State};
use crate::dense::NONE;
use crate::store::{Arena, Links, Map, list, rewind_fields};
use crate::{EffectHandle, Num};

/// What holds an effect that nothing else can remove. The core only compares these and names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeper {
    Kind,
    /// An item copy, and its definition.
    Item {
        copy: u32,
        item: u32,
    },
    Bonus {
        set: u32,
        bonus: u32,
    },
    Title(u32),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Status: u8 {
        const INHIBITED = 1;
        /// Its `while` has yet to be tested for the first time.
        const NEW = 2;
        const GATE_QUEUED = 4;
        const CHORE_QUEUED = 8;
        const RESUMING = 16;
        const EXECUTED_ON_RESUME = 32;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    /// 0 if the record is vacant.
    pub age: u64,
    pub level: Num,
    pub context: u64,
    pub effect: u32,
    pub target: u32,
    pub source: u32,
    pub stacks: u32,
    /// Its args, extra tags, snapshots and rolls, which each application replaces.
    pub notes: u32,
    pub period_timer: u32,
    pub expiry_timer: u32,
    pub status: Status,
    /// Lists: its stacks, first to be dropped first; its modifiers; its readers; its triggers' rests.
    pub batches: u32,
    pub modifiers: u32,
    pub readers: u32,
    pub rests: u32,
    /// The latest application's.
    pub duration: Num,
    pub absorb: Num,
    /// A bit for each `rise` trigger whose condition was true when last tested.
    pub risen: u64,
    pub keeper: Option<Keeper>,
    pub links: Links,
    pub reactor_links: Links,
}

impl Instance {
    pub const VACANT: Instance = Instance::new(0, Request::of(NONE, NONE), NONE, None);

    /// An instance that has no stacks yet and does nothing.
    pub const fn new(age: u64, request: Request, target: u32, keeper: Option<Keeper>) -> Instance {
        Instance {
            age,
            level: request.level,
            context: request.context,
            effect: request.effect,
            target,
            source: request.source,
            stacks: 0,
            notes: request.notes,
            period_timer: NONE,
            expiry_timer: NONE,
            status: Status::INHIBITED.union(Status::NEW),
            batches: NONE,
            modifiers: NONE,
            readers: NONE,
            rests: NONE,
            duration: Num::MAX,
            absorb: Num::ZERO,
            risen: 0,
            keeper,
            links: Links::UNLINKED,
            reactor_links: Links::UNLINKED,
        }
    }

    #[inline]
    pub fn is_inhibited(&self) -> bool {
        self.status.contains(Status::INHIBITED)
    }

    /// The application that it stands for now. The notes are still the instance's.
    #[inline]
    pub fn request(&self, origin: OriginKey) -> Request {
        let Instance { effect, source, level, stacks, notes, context, .. } = *self;
        Request { effect, source, level, stacks, notes, origin, context }
    }
}

/// Target, effect, and the source or `NONE`.
pub(crate) type StackKey = (u32, u32, u32);

#[derive(Debug)]
pub(crate) struct Instances {
    pub records: Arena<Instance>,
    /// The instance that an application would join.
    pub joinable: Map<StackKey, u32>,
}

rewind_fields!(Instances { records, joinable });

impl Instances {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { records: Arena::new(sizes.instances), joinable: Map::new(sizes.instances) }
    }

    pub fn find(&self, handle: EffectHandle) -> Option<u32> {
        let record = self.records.get(handle.index)?;
        (record.age as u32 == handle.serial && record.age != 0).then_some(handle.index)
    }

    #[inline]
    pub fn handle(&self, index: u32) -> EffectHandle {
        EffectHandle { index, serial: self.records[index].age as u32 }
    }

    #[inline]
    pub fn optional_handle(&self, index: u32) -> Option<EffectHandle> {
        (index != NONE).then(|| self.handle(index))
    }

    #[inline]
    pub fn list(&self, first: u32) -> impl Iterator<Item = (u32, &Instance)> {
        list::iter(&self.records, first, |instance| instance.links.next)
    }
}

impl State {
    /// An entity's held instances, then its applied ones.
    pub fn instances_on(&self, entity: u32) -> impl Iterator<Item = (u32, &Instance)> {
        self.instances
            .list(self.entities[entity].held)
            .chain(self.instances.list(self.entities[entity].applied))
    }

    pub fn enlist_instance(&mut self, index: u32, reacts: bool) {
        let records = &mut self.instances.records;
        let holdings = &mut self.entities[records[index].target];
        let first = if records[index].keeper.is_some() { &mut holdings.held } else { &mut holdings.applied };
        *first = list::push_back(records, *first, index, |instance| &mut instance.links);
        if reacts {
            holdings.reactors =
                list::push_back(records, holdings.reactors, index, |it| &mut it.reactor_links);
        }
    }

    pub fn unlist_instance(&mut self, index: u32, reacts: bool) {
        let records = &mut self.instances.records;
        let holdings = &mut self.entities[records[index].target];
        let first = if records[index].keeper.is_some() { &mut holdings.held } else { &mut holdings.applied };
        *first = list::remove(records, *first, index, |instance| &mut instance.links);
        if reacts {
            holdings.reactors = list::remove(records, holdings.reactors, index, |it| &mut it.reactor_links);
        }
    }

    /// Counts an instance, or stops counting it, among those that have tags from their caller.
    #[inline]
    pub fn count_if_tagged(&mut self, index: u32, by: i32) {
        let instance = &self.instances[index];
        if self.notes.tags(instance.notes).next().is_some() {
            let tagged = &mut self.entities[instance.target].tagged_instances;
            *tagged = tagged.wrapping_add_signed(by);
        }
    }

    /// When an instance next expires, or its last independent stack does. `None` if it is infinite.
    pub fn end_of(&self, instance: &Instance, is_independent: bool) -> Option<Num> {
        (instance.expiry_timer != NONE).then(|| match is_independent {
            true => self.stacks.last(instance.batches).ends,
            false => self.timers.time(instance.expiry_timer),
        })
    }
}

impl Index<u32> for Instances {
    type Output = Instance;
    #[inline(always)]
    fn index(&self, index: u32) -> &Instance {
        &self.records[index]
    }
}

impl IndexMut<u32> for Instances {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Instance {
        &mut self.records[index]
    }
}
