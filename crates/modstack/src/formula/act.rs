//! What a script can do besides writing to its two sides, firing cues and applying effects.

use super::{Binary, Who};
use crate::index::*;
use crate::{Num, Op};

/// Each comes with one number, which some ignore.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Act {
    Write {
        who: Who,
        attribute: AttributeIx,
        op: Op,
    },
    SetVariable(VariableIx, Assign),
    /// The number is the most stacks that it takes.
    Remove {
        effect: EffectIx,
        who: Who,
        from: Option<Who>,
    },
    /// The number is the most instances that it ends.
    Dispel {
        tag: TagIx,
        who: Who,
    },
    Retime {
        effect: EffectIx,
        who: Who,
        from: Option<Who>,
        assign: Assign,
    },
    Recharge {
        abilities: Abilities,
        who: Who,
        assign: Assign,
    },
    Raise {
        tag: TagIx,
        who: Who,
    },
    TagHit(TagIx),
    Absorb,
    Redirect {
        who: Who,
        attribute: Option<AttributeIx>,
    },
    /// These four are about the application that is listed next.
    ApplyTo(Who),
    ApplyFrom(Who),
    ApplyStacks,
    ApplyLevel,
}

/// Those whose cooldown a script changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Abilities {
    One(AbilityIx),
    Tagged(TagIx),
}

/// `=`, or the operator of `+=` and its like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Assign(pub Option<Binary>);

impl Assign {
    /// Dividing by zero changes nothing.
    pub fn applied(self, old: Num, operand: Num) -> Num {
        self.0.map_or(operand, |operator| operator.apply(old, operand).unwrap_or(old))
    }
}

impl Act {
    /// The entity that it is aimed at.
    pub fn aim(self) -> Option<Who> {
        match self {
            Act::Write { who, .. }
            | Act::Remove { who, .. }
            | Act::Dispel { who, .. }
            | Act::Retime { who, .. }
            | Act::Recharge { who, .. }
            | Act::Raise { who, .. }
            | Act::Redirect { who, .. }
            | Act::ApplyTo(who) => Some(who),
            Act::SetVariable(..) | Act::TagHit(_) | Act::Absorb => None,
            Act::ApplyFrom(_) | Act::ApplyStacks | Act::ApplyLevel => None,
        }
    }
}
