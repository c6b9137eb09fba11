//! What the simulator asks of a world, in the model's own numbering.

use crate::content::names::Tags;
use crate::content::{Args, Op};
use crate::fixed::Fixed;

/// An entity's place in the order of spawning.
pub type Id = usize;
pub const GLOBAL: Id = 0;
/// An instance's or bare modifier's place in the order of their making.
pub type Age = usize;
/// A tag and a number.
pub type Origin = (usize, u64);

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub effect: usize,
    pub source: Option<Id>,
    pub level: Fixed,
    pub stacks: u32,
    pub origin: Option<Origin>,
    pub tags: Tags,
    pub args: Args,
}

#[derive(Clone, Copy, Debug)]
pub struct BareModifier {
    pub attribute: usize,
    pub op: Op,
    pub magnitude: Fixed,
    pub group: Option<usize>,
    pub priority: i32,
    pub duration: Option<Fixed>,
    pub origin: Option<Origin>,
    pub inherit: bool,
}

/// What a new copy is to be.
#[derive(Clone, Debug)]
pub struct Order {
    pub level: Fixed,
    pub rolls: Option<Vec<Fixed>>,
    /// Pools, each with how many affixes it is to give.
    pub counts: Vec<(usize, u32)>,
}

impl Order {
    pub fn is_plain(&self) -> bool {
        self.level == Fixed::ONE && self.counts.is_empty()
    }
}

/// A change to a copy. A draw answers with the affix's number as its count.
#[derive(Clone, Debug)]
pub enum Craft {
    Upgrade(Fixed),
    Add { affix: usize, rolls: Option<Vec<Fixed>> },
    Draw { pool: usize },
    Remove { affix: usize },
    Reroll { counts: Vec<(usize, u32)> },
    RerollStats,
}

#[derive(Clone, Debug)]
pub enum Action {
    SetSeed(u64),
    Spawn {
        kind: Option<usize>,
        base: Option<(usize, Fixed)>,
    },
    Despawn(Id),
    Link {
        child: Id,
        relation: usize,
        parent: Id,
    },
    Unlink {
        child: Id,
        relation: usize,
    },
    SetBase {
        entity: Id,
        attribute: usize,
        base: Fixed,
    },
    AddBase {
        entity: Id,
        attribute: usize,
        amount: Fixed,
    },
    AddTag {
        entity: Id,
        tag: usize,
        count: u32,
    },
    RemoveTag {
        entity: Id,
        tag: usize,
        count: u32,
    },
    AddModifier(Id, BareModifier),
    RemoveModifier(Age),
    Apply(Request, Id),
    Prepare(Request),
    Launch {
        prepared: usize,
        target: Id,
    },
    Release(usize),
    RemoveEffect(Age),
    RemoveStacks(Age, u32),
    SetLevel(Age, Fixed),
    SetRemaining(Age, Fixed),
    Raise {
        entity: Id,
        tag: usize,
        source: Option<Id>,
    },
    Dispel {
        entity: Id,
        effect: usize,
    },
    RemoveOrigin(Origin, Option<Id>),
    Advance(Fixed),
    /// Stops short of `time`, refused for capacity, if more than `timers` are due by then.
    AdvanceUntil {
        time: Fixed,
        timers: u64,
    },
    Give {
        item: usize,
        owner: Id,
        order: Order,
    },
    Craft(usize, Craft),
    Socket {
        copy: usize,
        host: usize,
        position: Option<u32>,
    },
    Equip {
        copy: usize,
        position: Option<u32>,
    },
    Unequip(usize),
    Hand {
        copy: usize,
        to: Id,
    },
    Discard(usize),
    Unlock {
        entity: Id,
        title: usize,
    },
    ChooseTitle {
        entity: Id,
        title: Option<usize>,
    },
    Use {
        user: Id,
        ability: usize,
        targets: Vec<Id>,
        /// 0, or one more than the latest, as a scenario numbers the uses that it names.
        context: u64,
    },
    Cancel {
        user: Id,
        ability: Option<usize>,
    },
    SetCooldown {
        user: Id,
        ability: usize,
        time: Fixed,
    },
}

impl Action {
    /// The instance that it acts on.
    pub fn instance(&self) -> Option<Age> {
        match *self {
            Action::RemoveEffect(age)
            | Action::RemoveStacks(age, _)
            | Action::SetLevel(age, _)
            | Action::SetRemaining(age, _) => Some(age),
            _ => None,
        }
    }
}

/// What an action that was not refused hands back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Made {
    Nothing,
    Entity(Id),
    Instance(Age),
    Modifier(Age),
    Prepared(usize),
    Copy(usize),
    Replaced(usize),
    Count(u32),
}

/// The reason, as a scenario's `refused` spells it.
pub type Refusal = &'static str;

/// The events that the model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Happening {
    Applied {
        target: Id,
        effect: usize,
    },
    Ended {
        target: Id,
        effect: usize,
        reason: Ending,
    },
    Cue {
        tag: usize,
        target: Id,
        source: Option<Id>,
        amount: Fixed,
    },
    Passed {
        entity: Id,
        attribute: usize,
        amount: Fixed,
        absorbed: Fixed,
    },
    Depleted {
        entity: Id,
        attribute: usize,
        source: Option<Id>,
    },
    /// With the user.
    Ability(Id, OfAbility),
    Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OfAbility {
    CastStarted { ability: usize, duration: Fixed, context: u64 },
    CastFinished { ability: usize, context: u64 },
    CastInterrupted { ability: usize, reason: Ending, context: u64 },
    ChargeRegained { ability: usize, charges: u32 },
    Prepared { effect: usize, context: u64 },
    Released { effect: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Expired,
    Removed,
    Dispelled,
    Until,
    Absorbed,
    Overflow,
    Origin,
    Unequipped,
    Despawned,
}

pub fn entity_name(entity: Id) -> String {
    if entity == GLOBAL { "global".into() } else { format!("e{entity}") }
}
