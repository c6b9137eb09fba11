//! All that a world remembers, as plain records.
//!
//! Each part keeps its own lists and counts right, and checks them in its `validate`. What two parts must agree
//! on is changed only by the methods of [`State`] beside them.

mod abilities;
mod added;
mod captures;
mod cells;
mod clock;
mod countdowns;
mod counters;
mod entities;
mod instances;
mod lineage;
mod links;
mod modifiers;
mod origins;
mod sizes;
mod stacks;
mod subscriptions;
mod timers;

pub(crate) use abilities::*;
pub(crate) use added::*;
pub(crate) use captures::*;
pub(crate) use cells::*;
pub(crate) use clock::Clock;
pub(crate) use countdowns::Countdown;
pub(crate) use counters::*;
pub(crate) use entities::*;
pub(crate) use instances::*;
pub(crate) use lineage::*;
pub(crate) use links::*;
pub(crate) use modifiers::*;
pub(crate) use origins::*;
pub(crate) use sizes::Sizes;
pub(crate) use stacks::*;
pub(crate) use subscriptions::*;
pub(crate) use timers::*;

use crate::Num;
use crate::index::*;
use crate::rules::Plan;
use crate::store::{Arena, Plain, Sparse, rewind_fields};

#[derive(Debug)]
pub(crate) struct State {
    pub clock: Plain<Clock>,
    pub entities: Entities,
    pub cells: Cells,
    pub links: Family,
    pub counters: Counters,
    pub modifiers: Modifiers,
    pub added: AddedModifiers,
    pub instances: Instances,
    pub stacks: Stacks,
    pub origins: Origins,
    pub captures: Captures,
    pub subscriptions: Subscriptions,
    pub timers: Timers,
    /// For each entity, the instances that count its raisings.
    pub clocked: Sparse<InstanceIx, ()>,
    pub prepared: Arena<PreparedIx, Option<Prepared>>,
    pub abilities: Abilities,
}

rewind_fields!(State {
    clock,
    entities,
    cells,
    links,
    counters,
    modifiers,
    added,
    instances,
    stacks,
    origins,
    captures,
    subscriptions,
    timers,
    clocked,
    prepared,
    abilities
});

/// An application with its ids checked: the caller's, a follow-up or a prepared effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub effect: EffectIx,
    pub source: Option<EntityIx>,
    pub level: Num,
    pub stacks: u32,
    /// Its args, extra tags and snapshots.
    pub captures: CaptureList,
    pub origin: Option<OriginKey>,
    pub context: u64,
}

impl Request {
    #[inline(always)]
    pub fn of(effect: EffectIx, source: Option<EntityIx>) -> Request {
        let captures = CaptureList::EMPTY;
        Request { effect, source, level: Num::ONE, stacks: 1, captures, origin: None, context: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prepared {
    pub serial: u32,
    pub request: Request,
    /// It releases one that an ability has prepared.
    pub timer: Option<TimerIx>,
}

/// What a check of the state found wrong.
pub(crate) type Soundness = Result<(), &'static str>;

pub(crate) fn ensure(holds: bool, flaw: &'static str) -> Soundness {
    if holds { Ok(()) } else { Err(flaw) }
}

impl State {
    /// A state without even `global`.
    pub fn empty(plan: &Plan, sizes: &Sizes) -> State {
        State {
            clock: Plain::default(),
            entities: Entities::new(sizes),
            cells: Cells::new(plan, sizes),
            links: Family::new(plan, sizes),
            counters: Counters::new(sizes),
            modifiers: Modifiers::new(plan, sizes),
            added: AddedModifiers::new(sizes),
            instances: Instances::new(plan, sizes),
            stacks: Stacks::new(sizes),
            origins: Origins::new(sizes),
            captures: Captures::new(sizes),
            subscriptions: Subscriptions::new(plan, sizes),
            timers: Timers::new(plan, sizes),
            clocked: match plan.effects.iter().any(|effect| effect.has_clock) {
                true => Sparse::new(sizes.instances, sizes.entities),
                false => Sparse::new(None, None),
            },
            prepared: Arena::new(sizes.prepared),
            abilities: Abilities::new(plan, sizes),
        }
    }

    pub fn prepared_effects(&self) -> impl Iterator<Item = (PreparedIx, &Prepared)> {
        self.prepared.slots().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    /// Checks each part's own records. What they mean under the rules is checked by `World::validate`.
    pub fn validate(&self, plan: &Plan) -> Soundness {
        self.validate_entities()?;
        self.validate_cells(plan)?;
        self.validate_links(plan)?;
        self.validate_instances(plan)?;
        self.validate_added()?;
        self.validate_countdowns(plan)?;
        self.validate_subscriptions()?;
        self.counters.validate()?;
        self.timers.validate(self.clock.now)
    }
}
