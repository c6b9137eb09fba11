//! Applying, preparing, removing and listing effects.

use std::ffi::c_char;

use crate::*;

/// A number that an effect's formulas read with `arg(…)`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ArgValue {
    /// Which one.
    pub arg: ArgId,
    /// Its value.
    pub value: Num,
}

impl From<(modstack::ArgId, modstack::Num)> for ArgValue {
    fn from((arg, value): (modstack::ArgId, modstack::Num)) -> Self {
        Self { arg: arg.into(), value: value.into() }
    }
}

/// An effect to apply or prepare. Start from `modstack_application`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Application {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// How many stacks it brings, at least 1.
    pub stacks: u32,
    /// The effect.
    pub effect: EffectId,
    /// The entity that it comes from, or none.
    pub source: Entity,
    /// What its formulas read as `level`.
    pub level: Num,
    /// Where it came from.
    pub origin: Origin,
    /// A value of the game's own, which its cues and follow-ups carry.
    pub context: u64,
    /// Tags to add to the effect's own.
    pub tags: *const TagId,
    /// How many tags there are.
    pub tag_count: usize,
    /// Its args.
    pub args: *const ArgValue,
    /// How many args there are.
    pub arg_count: usize,
}

#[inline]
pub(crate) unsafe fn read_application(application: *const Application) -> Result<modstack::Application> {
    let given = growable(application, "application")?;
    let mut application = modstack::Application::of(given.effect.get())
        .level(given.level)
        .stacks(given.stacks)
        .context(given.context);
    if let Some(source) = given.source.optional() {
        application = application.source(source);
    }
    if let Some(origin) = given.origin.optional() {
        application = application.origin(origin);
    }
    for tag in array(given.tags, given.tag_count, "tags")? {
        application = application.tag(tag.get());
    }
    for arg in array(given.args, given.arg_count, "args")? {
        application = application.arg(arg.arg.get(), arg.value);
    }
    Ok(application)
}

/// An instance of an effect, as a buff bar shows it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ActiveEffect {
    /// Its handle.
    pub handle: EffectHandle,
    /// Its definition.
    pub effect: EffectId,
    /// The entity that it is on.
    pub target: Entity,
    /// The source of its latest application, or none.
    pub source: Entity,
    /// Its level.
    pub level: Num,
    /// The time that it has left, if it `expires`.
    pub remaining: Num,
    /// The duration of its latest application, if it `expires`.
    pub duration: Num,
    /// What its absorb has left, or 0.
    pub absorb: Num,
    /// Its stacks.
    pub stacks: u32,
    /// 0 if it is infinite, else 1.
    pub expires: u32,
    /// 1 while its `while` is false.
    pub is_inhibited: u32,
    /// 1 if a kind, an item, a set bonus or a title holds it, so that nothing else can remove it.
    pub is_held: u32,
    /// Room for later versions.
    pub reserved: [u64; 2],
}

impl From<modstack::ActiveEffect> for ActiveEffect {
    fn from(active: modstack::ActiveEffect) -> Self {
        Self {
            handle: active.handle.into(),
            effect: active.effect.into(),
            target: active.target.into(),
            source: active.source.into(),
            level: active.level.into(),
            remaining: active.remaining.unwrap_or_default().into(),
            duration: active.duration.unwrap_or_default().into(),
            absorb: active.absorb.unwrap_or_default().into(),
            stacks: active.stacks,
            expires: active.remaining.is_some().into(),
            is_inhibited: active.inhibited.into(),
            is_held: active.held.into(),
            reserved: [0; 2],
        }
    }
}

/// Applies an effect, and gives the instance that it started or joined, or none if it is instant.
/// `handle` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_apply(
    world: *mut World,
    application: *const Application,
    target: Entity,
    handle: *mut EffectHandle,
) -> Status {
    writing(world, |world| optional(handle).set(world.apply(read_application(application)?, target.get())?))
}

/// Takes an effect's `source.` snapshots now, for a projectile or a trap. Release it when it can hit no more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_prepare(
    world: *mut World,
    application: *const Application,
    prepared: *mut PreparedHandle,
) -> Status {
    writing(world, |world| {
        required(prepared, "prepared")?.set(world.prepare(read_application(application)?)?)
    })
}

/// Applies a prepared effect, which stays prepared.
/// `handle` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_launch(
    world: *mut World,
    prepared: PreparedHandle,
    target: Entity,
    handle: *mut EffectHandle,
) -> Status {
    writing(world, |world| optional(handle).set(world.launch(prepared.get(), target.get())?))
}

/// Frees a prepared effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_release(world: *mut World, prepared: PreparedHandle) -> Status {
    writing(world, |world| Ok(world.release(prepared.get())?))
}

/// Ends an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_effect(world: *mut World, effect: EffectHandle) -> Status {
    writing(world, |world| Ok(world.remove_effect(effect.get())?))
}

/// Drops an instance's oldest stacks. Dropping the last ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_stacks(
    world: *mut World,
    effect: EffectHandle,
    stacks: u32,
) -> Status {
    writing(world, |world| Ok(world.remove_stacks(effect.get(), stacks)?))
}

/// Changes an instance's level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_set_level(
    world: *mut World,
    effect: EffectHandle,
    level: Num,
) -> Status {
    writing(world, |world| Ok(world.set_level(effect.get(), level)?))
}

/// Sets what a timed instance has left. With 0 it expires at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_set_remaining(
    world: *mut World,
    effect: EffectHandle,
    remaining: Num,
) -> Status {
    writing(world, |world| Ok(world.set_remaining(effect.get(), remaining)?))
}

/// One of an instance's `vars`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_variable(
    world: *const World,
    effect: EffectHandle,
    name: *const c_char,
    value: *mut Num,
) -> Status {
    reading(world, |world| required(value, "value")?.set(world.variable(effect.get(), text(name, "name")?)?))
}

/// Raises an event on an entity, such as the start of its turn. `source` may be none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_raise(
    world: *mut World,
    entity: Entity,
    tag: TagId,
    source: Entity,
) -> Status {
    writing(world, |world| Ok(world.raise(entity.get(), tag.get(), source.optional())?))
}

/// Ends every instance of `effect` on an entity, but for held ones.
/// `removed` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_dispel(
    world: *mut World,
    entity: Entity,
    effect: EffectId,
    removed: *mut u32,
) -> Status {
    writing(world, |world| optional(removed).set(world.dispel(entity.get(), effect.get())?))
}

/// Describes one instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_effect(
    world: *const World,
    handle: EffectHandle,
    effect: *mut ActiveEffect,
) -> Status {
    reading(world, |world| required(effect, "effect")?.set(world.effect(handle.get())?))
}

/// Lists an entity's active effects, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_effects(
    world: *const World,
    entity: Entity,
    effects: *mut ActiveEffect,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(effects, capacity, count, world.effects(entity.get())?))
}

/// Lists the args of an instance's latest application, in the order of their names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_effect_args(
    world: *const World,
    handle: EffectHandle,
    args: *mut ArgValue,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(args, capacity, count, world.effect_args(handle.get())?))
}

/// The origin of the stack that an instance would drop last. Without one, its tag is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_effect_origin(
    world: *const World,
    handle: EffectHandle,
    origin: *mut Origin,
) -> Status {
    reading(world, |world| {
        required(origin, "origin")?.set(
            world
                .effect(handle.get())?
                .origin
                .map(|it| Origin { tag: it.tag().into(), number: it.number() })
                .unwrap_or_default(),
        )
    })
}
