//! The game's own code around each write that an effect executes on an attribute.

use std::ffi::c_void;
use std::sync::Arc;

use arrayvec::ArrayVec;
use modstack::limits::HOOK_WRITES;
use modstack::{Verdict, WorldBuilder};

use crate::*;

/// One operation that an effect executes on an attribute. Later versions may add fields.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AttributeWrite {
    /// The entity written to.
    pub entity: Entity,
    /// The attribute written to.
    pub attribute: AttributeId,
    /// Its magnitude, scaled by stacks. A hook that runs afterwards sees it as adjusted.
    pub magnitude: Num,
    /// The base or amount before the write; 0 for a meta attribute.
    pub before: Num,
    /// The effect that is executing.
    pub effect: EffectId,
    /// Its source, or none.
    pub source: Entity,
    /// Its application's context.
    pub context: u64,
    /// The operation.
    pub op: Op,
}

impl From<&modstack::AttributeWrite> for AttributeWrite {
    fn from(write: &modstack::AttributeWrite) -> Self {
        Self {
            entity: write.entity.into(),
            attribute: write.attribute.into(),
            magnitude: write.magnitude.into(),
            before: write.before.into(),
            effect: write.effect.into(),
            source: write.source.into(),
            context: write.context,
            op: Op::showing(write.op),
        }
    }
}

/// The written entity, as an `after` hook sees it. It lasts until the hook returns.
#[derive(Debug)]
pub struct AfterWrite {
    engine: *const c_void,
    /// Held back until the hook is known not to have failed.
    writes: ArrayVec<(AttributeId, modstack::Op, Num), HOOK_WRITES>,
}

/// Code that runs at each write that an effect executes on an attribute. Set either callback or both.
///
/// A callback must depend on what it is given alone, and must return: no exception or `longjmp` may leave it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    /// The attribute.
    pub attribute: AttributeId,
    /// Returns whether the write goes ahead, and may change `magnitude`, which starts as the write's.
    pub before: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            write: *const AttributeWrite,
            magnitude: *mut Num,
        ) -> bool,
    >,
    /// Runs afterwards. `result` is the base or amount now, or what absorbs let through a meta attribute.
    pub after: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            write: *const AttributeWrite,
            result: Num,
            after: *mut AfterWrite,
        ),
    >,
    /// Passed to the callbacks. It must outlive the world.
    pub user_data: *mut c_void,
    /// Room for later versions. Must be 0.
    pub reserved: [u64; 2],
}

impl Hook {
    pub(crate) unsafe fn register(
        &self,
        rules: &modstack::Rules,
        mut builder: WorldBuilder,
    ) -> Result<WorldBuilder> {
        let attribute = self.attribute.get();
        let culprit: Arc<str> = format!("a hook on `{}`", rules.name(attribute)?).into();
        if self.reserved != [0; 2] {
            return Err(Failure::newer("hooks"));
        }
        if self.before.is_none() && self.after.is_none() {
            return Err(Failure::Text(Status::Invalid, format!("{culprit} needs a callback")));
        }
        let user_data = shareable(self.user_data);
        if let Some(before) = self.before {
            let culprit = culprit.clone();
            builder = builder.before_write(attribute, move |write| {
                let mut magnitude = write.magnitude.into();
                match call_back_from_engine(&culprit, || before(user_data(), &write.into(), &mut magnitude)) {
                    Some(true) if write.magnitude == modstack::Num::from(magnitude) => Verdict::Allow,
                    Some(true) => Verdict::Adjust(magnitude.into()),
                    Some(false) | None => Verdict::Veto,
                }
            });
        }
        if let Some(after) = self.after {
            builder = builder.after_write(attribute, move |write, engine| {
                let result = engine.result().into();
                let mut shown = AfterWrite { engine: (&raw const *engine).cast(), writes: ArrayVec::new() };
                let run = || after(user_data(), &write.into(), result, &mut shown);
                if call_back_from_engine(&culprit, run).is_none() {
                    return;
                }
                for (attribute, op, magnitude) in shown.writes {
                    if let Err(error) = engine.write(attribute.get(), op, magnitude) {
                        note_failure(&culprit, error);
                    }
                }
            });
        }
        Ok(builder)
    }
}

/// In an `after` hook, the value of any of the written entity's attributes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_after_value(
    after: *const AfterWrite,
    attribute: AttributeId,
    value: *mut Num,
) -> Status {
    guard(|| {
        let engine: &modstack::AfterWrite<'_> = object(object(after, "after")?.engine.cast(), "after")?;
        required(value, "value")?.set(engine.value(attribute.get())?)
    })
}

/// Executes a `ModstackOp` on one of that entity's attributes once the hooks have returned. It calls no hooks.
/// A write that the rules do not allow is dropped then, and the call that ran the hook returns `CALLBACK_FAILED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_after_write(
    after: *mut AfterWrite,
    attribute: AttributeId,
    op: u32,
    magnitude: Num,
) -> Status {
    guard(|| {
        let writes = &mut after.as_mut().ok_or(Failure::null("after"))?.writes;
        let full =
            |_| Failure::Text(Status::Capacity, format!("a hook can make {HOOK_WRITES} writes at most"));
        writes.try_push((attribute, Op::read(op)?, magnitude)).map_err(full)
    })
}
