//! What happened in a hit, line by line, written down while it happens.

mod log;
mod notes;
mod spelling;
mod table;

pub(crate) use log::HitLog;
pub(crate) use notes::{Notes, parts_of};
pub(crate) use spelling::spell_scoped;

use crate::{AttributeId, EffectId, Entity, Explanation, Num, Op, Rules};

/// One execution of an effect: what it read and rolled, what it wrote, and where that went. Kept by a world after
/// [`World::trace_hits`](crate::World::trace_hits).
///
/// A trigger's script that runs outside any hit has a trace too, and so has an amount that waited its turn, such as
/// a redirected one. Displaying it prints a table; [`named`](Self::named) does so with the game's names for entities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HitTrace {
    /// It counts the world's traces, from 1.
    pub number: u64,
    /// The number of the hit whose follow-up it is.
    pub set_off_by: Option<u64>,
    /// When it happened.
    pub time: Num,
    /// The effect.
    pub effect: EffectId,
    /// The entity that it was executed on.
    pub target: Entity,
    /// The entity that it came from.
    pub source: Option<Entity>,
    /// The effect's level.
    pub level: Num,
    /// Its stacks.
    pub stacks: u32,
    /// What happened, in order. Each line is followed by those that belong to it, which are deeper.
    pub lines: Vec<TraceLine>,
    /// Whether later lines were left out at [`limits::TRACE_LINES`](crate::limits::TRACE_LINES).
    pub is_cut: bool,
    pub(crate) rules: Rules,
}

/// One line of a [`HitTrace`], or one of the [parts](Explanation::parts) of a formula.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceLine {
    /// How many lines it stands beneath.
    pub depth: u32,
    /// What it tells of, which gives the other fields their meaning.
    pub kind: TraceKind,
    /// The content's own words, or a name from it.
    pub text: String,
    /// What it came to.
    pub value: Option<Num>,
    /// Whether `value` is a condition's: 1 for true and 0 for false.
    pub is_condition: bool,
    /// What `value` was at first, if this line changes something.
    pub before: Option<Num>,
    /// The entity that it concerns.
    pub entity: Option<Entity>,
    /// The attribute that it concerns.
    pub attribute: Option<AttributeId>,
    /// For a read of a living entity's attribute, how that came by its value in this hit.
    pub explanation: Option<Box<Explanation>>,
}

/// What a [`TraceLine`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceKind {
    /// The magnitude of one of the effect's modifiers, executed or scoped, or its `when`.
    Modifier,
    /// A script or a native execution.
    Execution,
    /// A `let`, or another assignment to a local.
    Local,
    /// An `if`, with the statements that it led to beneath it.
    Branch,
    /// Any other statement.
    Statement,
    /// Something that a formula read, a curve and a native calculation too.
    Read,
    /// One child's share of the `sum` above it. With no `entity`, that of all those that are not listed.
    Child,
    /// A `chance`, `random` or `roll`. For a `chance` that was not certain, `before` is the draw, which had to be lower.
    Roll,
    /// The game's hooks changed the magnitude of the next write. With no `value`, they vetoed it.
    Hook,
    /// A write, whose `value` is its magnitude.
    Write(Op),
    /// A trigger fired. For a `dealing` or `taking` one, `before` and `value` are the passing amount.
    Trigger,
    /// An absorb took from the passing amount, which went from `before` to `value`.
    Absorb,
    /// The amount `before` reached a meta attribute's pools, which took `value` of it.
    Pools,
    /// A base or a pool changed.
    Change,
    /// Something was queued: an effect, an event, or an amount that is to pass later.
    FollowUp,
}

impl TraceKind {
    /// Its name in snake case.
    pub const fn as_str(self) -> &'static str {
        match self {
            TraceKind::Modifier => "modifier",
            TraceKind::Execution => "execution",
            TraceKind::Local => "local",
            TraceKind::Branch => "branch",
            TraceKind::Statement => "statement",
            TraceKind::Read => "read",
            TraceKind::Child => "child",
            TraceKind::Roll => "roll",
            TraceKind::Hook => "hook",
            TraceKind::Write(_) => "write",
            TraceKind::Trigger => "trigger",
            TraceKind::Absorb => "absorb",
            TraceKind::Pools => "pools",
            TraceKind::Change => "change",
            TraceKind::FollowUp => "follow_up",
        }
    }
}

impl TraceLine {
    pub(crate) fn new(kind: TraceKind, text: impl Into<String>, value: impl Into<Option<Num>>) -> TraceLine {
        TraceLine {
            depth: 0,
            kind,
            text: text.into(),
            value: value.into(),
            is_condition: false,
            before: None,
            entity: None,
            attribute: None,
            explanation: None,
        }
    }
}
