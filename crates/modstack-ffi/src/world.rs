//! Making a world, reaching into it, and its clock.

use std::collections::VecDeque;
use std::ffi::CString;

use modstack::Capacity;

use crate::*;

/// All the state of one game.
#[derive(Debug)]
pub struct World {
    pub(crate) engine: modstack::World,
    /// The engine hands over all its events at once, and the caller takes them one by one.
    pub(crate) unread: VecDeque<(modstack::Num, modstack::Event)>,
    pub(crate) fault: CString,
    /// Set during each write, so that it stays set after a panic.
    pub(crate) is_broken: bool,
}

/// A world's options. Start from `modstack_world_options`; 0 is the default of each.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WorldOptions {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// 1 to raise `EFFECT_EXECUTED` and `BASE_WRITTEN` events too, for a combat log.
    pub trace: u32,
    /// The seed of the random generator.
    pub seed: u64,
    /// How many events wait to be read before later ones are dropped.
    pub event_limit: u32,
    /// Any number but 0 makes a world of fixed capacity, which never allocates in play. The other maxima need
    /// it, and follow from it when they are 0.
    pub max_entities: u32,
    /// Active effects, counting one for each worn item, set bonus and title.
    pub max_effects: u32,
    /// Lasting modifiers, of effects and of code together.
    pub max_modifiers: u32,
    /// Item copies.
    pub max_items: u32,
    /// Prepared effects.
    pub max_prepared: u32,
    /// Follow-ups waiting at once.
    pub max_follow_ups: u32,
    /// Small records of each sort, such as args, tags, watches and cooldowns.
    pub max_details: u32,
    /// The code for each calculation and execution that is declared `native`.
    pub natives: *const Native,
    /// How many natives there are.
    pub native_count: usize,
}

/// More of a world's options. Start from `modstack_world_extras`; 0 is the default of each.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldExtras {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// 1 to keep track of what changes, as an authority needs.
    pub track_changes: u32,
    /// Affixes on all item copies together. It needs `max_entities`, and the default is 4 a copy.
    pub max_affixes: u32,
    /// Must be 0.
    pub padding: u32,
    /// Code that runs at the writes to attributes. Those of one attribute run in this order.
    pub hooks: *const Hook,
    /// How many hooks there are.
    pub hook_count: usize,
}

const FIXED_EVENT_LIMIT: u32 = 1 << 14;

impl WorldOptions {
    fn capacity(&self, extras: &WorldExtras) -> Result<Option<Capacity>> {
        let maxima = [
            (self.max_effects, Capacity::effects as fn(Capacity, u32) -> Capacity),
            (self.max_modifiers, Capacity::modifiers),
            (self.max_items, Capacity::items),
            (self.max_prepared, Capacity::prepared),
            (self.max_follow_ups, Capacity::follow_ups),
            (self.max_details, Capacity::details),
            (extras.max_affixes, Capacity::affixes),
        ];
        let mut given = maxima.into_iter().filter(|&(most, _)| most != 0);
        match self.max_entities {
            0 if given.next().is_none() => Ok(None),
            0 => Err(Failure::Argument(Status::Invalid, "max_entities", "is 0, but another maximum is set")),
            entities => {
                Ok(Some(given.fold(Capacity::new(entities), |capacity, (most, set)| set(capacity, most))))
            }
        }
    }

    unsafe fn build(&self, rules: &modstack::Rules, extras: &WorldExtras) -> Result<World> {
        if extras.padding != 0 {
            return Err(Failure::newer("extras"));
        }
        let mut builder = modstack::World::builder(rules)
            .seed(self.seed)
            .trace(self.trace != 0)
            .track_changes(extras.track_changes != 0);
        let mut event_limit = (self.event_limit != 0).then_some(self.event_limit);
        let mut reserved = 0;
        if let Some(capacity) = self.capacity(extras)? {
            builder = builder.capacity(capacity);
            // The one beyond the limit is the event that counts the dropped ones.
            reserved = (*event_limit.get_or_insert(FIXED_EVENT_LIMIT) as usize).saturating_add(1);
        }
        if let Some(limit) = event_limit {
            builder = builder.event_limit(limit);
        }
        for native in array(self.natives, self.native_count, "natives")? {
            builder = native.register(builder)?;
        }
        for hook in array(extras.hooks, extras.hook_count, "hooks")? {
            builder = hook.register(rules, builder)?;
        }
        let engine = builder.build()?;
        Ok(World {
            engine,
            unread: VecDeque::with_capacity(reserved),
            fault: CString::default(),
            is_broken: false,
        })
    }
}

#[inline]
pub(crate) unsafe fn usable<'a>(world: *const World) -> Result<&'a World> {
    refuse_in_callback()?;
    match object(world, "world")? {
        World { is_broken: true, .. } => Err(Failure::Argument(
            Status::Internal,
            "world",
            "met an internal error earlier and can only be freed",
        )),
        world => Ok(world),
    }
}

#[inline]
pub(crate) unsafe fn reading(
    world: *const World,
    call: impl FnOnce(&modstack::World) -> Result<()>,
) -> Status {
    guard(|| call(&usable(world)?.engine))
}

#[inline]
pub(crate) unsafe fn writing(
    world: *mut World,
    call: impl FnOnce(&mut modstack::World) -> Result<()>,
) -> Status {
    writing_all(world, |world| call(&mut world.engine))
}

#[inline]
pub(crate) unsafe fn writing_all(world: *mut World, call: impl FnOnce(&mut World) -> Result<()>) -> Status {
    guard(|| {
        usable(world)?;
        let world = &mut *world;
        world.is_broken = true;
        let result = call(world);
        world.is_broken = false;
        result
    })
}

/// Makes a world. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_new(
    rules: *const Rules,
    options: *const WorldOptions,
    world: *mut *mut World,
) -> Status {
    modstack_world_new_with(rules, options, std::ptr::null(), world)
}

/// The same for a world that keeps track of what changes in it, as an authority needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_new_tracking_changes(
    rules: *const Rules,
    options: *const WorldOptions,
    world: *mut *mut World,
) -> Status {
    let extras =
        WorldExtras { size: size_of::<WorldExtras>() as u32, track_changes: 1, ..Default::default() };
    modstack_world_new_with(rules, options, &extras, world)
}

/// The same with hooks and the other extras. `extras` may be null too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_new_with(
    rules: *const Rules,
    options: *const WorldOptions,
    extras: *const WorldExtras,
    world: *mut *mut World,
) -> Status {
    guard(|| {
        let options = if options.is_null() { std::mem::zeroed() } else { growable(options, "options")? };
        let extras = if extras.is_null() { WorldExtras::default() } else { growable(extras, "extras")? };
        let (place, made) = (required(world, "world")?, options.build(&object(rules, "rules")?.0, &extras)?);
        place.give(|| boxed(made))
    })
}

/// Frees a world. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_free(world: *mut World) -> Status {
    free_outside_decision(world)
}

/// Reseeds the random generator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_set_seed(world: *mut World, seed: u64) -> Status {
    writing(world, |world| {
        world.set_seed(seed);
        Ok(())
    })
}

/// The time, in the game's own unit. It starts at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_now(world: *const World, time: *mut Num) -> Status {
    reading(world, |world| required(time, "time")?.set(world.now()))
}

/// Lets `time` pass, firing each timer that comes due in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_advance(world: *mut World, time: Num) -> Status {
    writing(world, |world| Ok(world.advance(time)?))
}

/// Advances to the moment `time`. If more than `timer_limit` timers are due, it fires that many and returns
/// `CAPACITY`; calling again carries on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_advance_until(
    world: *mut World,
    time: Num,
    timer_limit: u64,
) -> Status {
    writing(world, |world| Ok(world.advance_until(time, timer_limit)?))
}

#[cfg(test)]
mod tests {
    use std::ptr::{null, null_mut};

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_closes_the_world() {
        let (rules, mut world) =
            (Rules(modstack::Rules::parse("attributes = { A = 1 }").unwrap()), null_mut());
        unsafe {
            assert_eq!(modstack_world_new(&rules, null(), &mut world), Status::Ok);
            assert_eq!(writing(world, |_| panic!("a fault of ours")), Status::Internal);
            assert!(
                std::ffi::CStr::from_ptr(modstack_last_error()).to_str().unwrap().contains("a fault of ours")
            );
            assert_eq!(modstack_world_advance(world, Num::default()), Status::Internal);
            assert_eq!(modstack_world_free(world), Status::Ok);
        }
    }
}
