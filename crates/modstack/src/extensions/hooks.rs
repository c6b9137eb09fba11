//! What an attribute hook sees and can do.

use arrayvec::ArrayVec;

use crate::definitions::Role;
use crate::error::Result;
use crate::index::*;
use crate::rules::{Plan, foreign_id};
use crate::{AttributeId, EffectId, Entity, Error, ErrorKind, Num, Op, limits};

/// One operation that an effect executes on an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeWrite {
    /// The entity written to.
    pub entity: Entity,
    /// The attribute written to.
    pub attribute: AttributeId,
    /// The operation.
    pub op: Op,
    /// Its magnitude, scaled by stacks. A hook that runs afterwards sees it as adjusted.
    pub magnitude: Num,
    /// The base or amount before the write; 0 for a meta attribute.
    pub before: Num,
    /// The effect that is executing.
    pub effect: EffectId,
    /// Its source.
    pub source: Option<Entity>,
    /// Its application's context value.
    pub context: u64,
}

/// What a [`before_write`](crate::WorldBuilder::before_write) hook decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The write goes ahead.
    Allow,
    /// It goes ahead with this magnitude.
    Adjust(Num),
    /// It does not happen.
    Veto,
}

/// The written entity, as an [`after_write`](crate::WorldBuilder::after_write) hook sees it.
pub struct AfterWrite<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) read: &'a dyn Fn(AttributeIx) -> Num,
    pub(crate) result: Num,
    pub(crate) writes: ArrayVec<(AttributeIx, Op, Num), { limits::HOOK_WRITES }>,
}

impl AfterWrite<'_> {
    /// The base or amount after the write. For a meta attribute, the amount that absorbs let through.
    pub fn result(&self) -> Num {
        self.result
    }

    /// The value of any of the entity's attributes.
    pub fn value(&self, attribute: AttributeId) -> Result<Num> {
        self.plan.index_of(attribute).map(self.read).ok_or_else(foreign_id)
    }

    /// Executes `op` on one of the entity's attributes once the hooks have returned. It calls no hooks.
    pub fn write(&mut self, attribute: AttributeId, op: Op, magnitude: impl Into<Num>) -> Result<()> {
        let attribute = self.plan.index_of(attribute).ok_or_else(foreign_id)?;
        if matches!(self.plan.defs.attributes[attribute].role, Role::Derived(_)) {
            return Err(Error::new(
                ErrorKind::Derived,
                "a hook cannot write to a base that follows a formula",
            ));
        }
        let full = |_| {
            Error::new(ErrorKind::Capacity, "the hooks of one write made more than `limits::HOOK_WRITES`")
        };
        self.writes.try_push((attribute, op, magnitude.into())).map_err(full)
    }
}

impl std::fmt::Debug for AfterWrite<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AfterWrite").field("result", &self.result).finish_non_exhaustive()
    }
}
