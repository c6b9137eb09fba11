//! Snapshots, saves, reloads and the state hash.

use std::ffi::c_char;

use crate::*;

/// A copy of a world's state, for rollback. Reusing one allocates nothing.
#[derive(Debug, Default)]
pub struct Snapshot(modstack::Snapshot);

/// Hands over what a load left out, one thing on each line.
unsafe fn tell(dropped: *mut *mut c_char, report: &modstack::LoadReport) -> Result<()> {
    if dropped.is_null() { Ok(()) } else { optional(dropped).give(|| owned_string(report)) }
}

pub(crate) unsafe fn hand_over(
    bytes: *mut *mut u8,
    length: *mut usize,
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<()> {
    let (bytes, length) = (required(bytes, "bytes")?, required(length, "length")?);
    let made = make()?.into_boxed_slice();
    length.set(made.len())?;
    bytes.give(|| Box::into_raw(made).cast::<u8>())
}

/// Makes an empty snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_snapshot_new(snapshot: *mut *mut Snapshot) -> Status {
    guard(|| required(snapshot, "snapshot")?.set(boxed(Snapshot::default())))
}

/// Frees a snapshot. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_snapshot_free(snapshot: *mut Snapshot) -> Status {
    free(snapshot)
}

/// Copies a world's state into `snapshot`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_snapshot(world: *const World, snapshot: *mut Snapshot) -> Status {
    reading(world, |world| {
        world.snapshot(&mut snapshot.as_mut().ok_or(Failure::null("snapshot"))?.0);
        Ok(())
    })
}

/// Goes back to a snapshot taken under the same rules and capacity, and drops the unread events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_restore(world: *mut World, snapshot: *const Snapshot) -> Status {
    writing_all(world, |world| {
        world.engine.restore(&object(snapshot, "snapshot")?.0)?;
        world.unread.clear();
        Ok(())
    })
}

/// A hash of the state, equal on every platform and in every language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_state_hash(world: *const World, hash: *mut u64) -> Status {
    reading(world, |world| required(hash, "hash")?.set(world.state_hash()))
}

/// Writes the state as bytes. Free them with `modstack_bytes_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_save(
    world: *const World,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> Status {
    reading(world, |world| hand_over(bytes, length, || Ok(world.save())))
}

/// Replaces the state with a save's, and drops the unread events. `misfits` is a `ModstackMisfits`.
/// `dropped` may be null; else it gets a line for each thing left out, to free with `modstack_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_load(
    world: *mut World,
    bytes: *const u8,
    length: usize,
    misfits: u32,
    dropped: *mut *mut c_char,
) -> Status {
    writing_all(world, |world| {
        let report = world.engine.load(array(bytes, length, "bytes")?, Misfits::read(misfits)?)?;
        world.unread.clear();
        tell(dropped, &report)
    })
}

/// Carries the game over to new rules. `misfits` and `dropped` are as in `modstack_world_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_reload(
    world: *mut World,
    rules: *const Rules,
    misfits: u32,
    dropped: *mut *mut c_char,
) -> Status {
    writing(world, |world| tell(dropped, &world.reload(&object(rules, "rules")?.0, Misfits::read(misfits)?)?))
}

/// Writes one entity as bytes, for another world. Free them with `modstack_bytes_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_export(
    world: *const World,
    entity: Entity,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> Status {
    reading(world, |world| hand_over(bytes, length, || Ok(world.export(entity.get())?)))
}

/// Makes an entity from exported bytes. `misfits` and `dropped` are as in `modstack_world_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_import(
    world: *mut World,
    bytes: *const u8,
    length: usize,
    misfits: u32,
    entity: *mut Entity,
    dropped: *mut *mut c_char,
) -> Status {
    modstack_world_import_linked(world, bytes, length, std::ptr::null(), 0, misfits, entity, dropped)
}

/// The same with these parents from the start, so that its pools and conditions never see it without them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_import_linked(
    world: *mut World,
    bytes: *const u8,
    length: usize,
    parents: *const ParentLink,
    parent_count: usize,
    misfits: u32,
    entity: *mut Entity,
    dropped: *mut *mut c_char,
) -> Status {
    writing(world, |world| {
        let (entity, parents) =
            (required(entity, "entity")?, links(array(parents, parent_count, "parents")?));
        let (imported, report) =
            world.import_linked(array(bytes, length, "bytes")?, &parents, Misfits::read(misfits)?)?;
        entity.set(imported)?;
        tell(dropped, &report)
    })
}

/// Writes one copy with its affixes and socketed items as bytes. Free them with `modstack_bytes_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_export_item(
    world: *const World,
    item: ItemHandle,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> Status {
    reading(world, |world| hand_over(bytes, length, || Ok(world.export_item(item.get())?)))
}

/// Gives `owner` an exported copy to carry. `misfits` and `dropped` are as in `modstack_world_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_import_item(
    world: *mut World,
    bytes: *const u8,
    length: usize,
    owner: Entity,
    misfits: u32,
    item: *mut ItemHandle,
    dropped: *mut *mut c_char,
) -> Status {
    writing(world, |world| {
        let (item, bytes) = (required(item, "item")?, array(bytes, length, "bytes")?);
        let (imported, report) = world.import_item(bytes, owner.get(), Misfits::read(misfits)?)?;
        item.set(imported)?;
        tell(dropped, &report)
    })
}

/// From now on, writes down all that is done to the world, with its hash after every `hash_every` commands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_start_recording(world: *mut World, hash_every: u32) -> Status {
    writing(world, |world| {
        world.start_recording(hash_every);
        Ok(())
    })
}

/// What has been recorded so far, for `modstack replay`. Free the bytes with `modstack_bytes_free`. The recording goes
/// on unless `stops` is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_recording(
    world: *mut World,
    stops: bool,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> Status {
    writing(world, |world| {
        hand_over(bytes, length, || {
            let recording = if stops { world.stop_recording() } else { world.recording() };
            recording.ok_or(Failure::Argument(Status::Invalid, "world", "is not recording"))
        })
    })
}
