//! Why a hit did what it did.

use std::ffi::c_char;

use crate::*;

/// One execution of an effect whose steps were written down.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitTrace {
    /// It counts the world's traces, from 1.
    pub number: u64,
    /// The number of the hit whose follow-up it is, or 0.
    pub set_off_by: u64,
    /// The effect.
    pub effect: EffectId,
    /// Its source, or none.
    pub source: Entity,
    /// Its target.
    pub target: Entity,
    /// When it happened.
    pub time: Num,
    /// The effect's level.
    pub level: Num,
    /// Its stacks.
    pub stacks: u32,
    /// Room for later versions.
    pub reserved: [u32; 3],
}

impl From<&modstack::HitTrace> for HitTrace {
    fn from(trace: &modstack::HitTrace) -> Self {
        Self {
            number: trace.number,
            set_off_by: trace.set_off_by.unwrap_or(0),
            effect: trace.effect.into(),
            source: trace.source.into(),
            target: trace.target.into(),
            time: trace.time.into(),
            level: trace.level.into(),
            stacks: trace.stacks,
            reserved: [0; 3],
        }
    }
}

/// From now on, keeps the traces of the latest `count` hits: of all if `entity` is none, or else of those that it takes or
/// deals. Tracing changes no result, but it allocates and is slow, until `count` is 0 again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_trace_hits(world: *mut World, count: u32, entity: Entity) -> Status {
    writing(world, |world| {
        match entity.optional() {
            Some(entity) => world.trace_hits_of(entity, count as usize),
            None => world.trace_hits(count as usize),
        }
        Ok(())
    })
}

/// Lists the traces that are kept, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_hit_traces(
    world: *const World,
    list: *mut HitTrace,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(list, capacity, count, world.hit_traces()))
}

/// The steps of the trace of this number as a table, or `STALE` if it is not kept. Free it with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_hit_trace_text(
    world: *const World,
    number: u64,
    text: *mut *mut c_char,
) -> Status {
    reading(world, |world| {
        let gone = Failure::Argument(Status::Stale, "number", "is that of no trace that is kept");
        let trace = world.hit_traces().rfind(|trace| trace.number == number).ok_or(gone)?;
        required(text, "text")?.set(owned_string(trace))
    })
}
