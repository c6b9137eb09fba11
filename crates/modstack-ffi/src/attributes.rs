//! Reading, setting, modifying and watching attributes.

use crate::*;

/// Where a modifier or an effect came from, so that all of it can be removed at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// Its sort, such as `Building`, or none for no origin.
    pub tag: TagId,
    /// The game's own number for it.
    pub number: u64,
}

impl Origin {
    pub(crate) fn get(self) -> modstack::Origin {
        modstack::Origin::new(self.tag.get(), self.number)
    }

    pub(crate) fn optional(self) -> Option<modstack::Origin> {
        self.tag.optional().map(|_| self.get())
    }
}

/// A lasting modifier that belongs to no effect. Start from `modstack_modifier`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Modifier {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// A `ModstackOp`.
    pub op: u32,
    /// What it modifies.
    pub attribute: AttributeId,
    /// By how much. 20% more is 1.2 with the op `MULTIPLY_ADDITIVE`.
    pub magnitude: Num,
    /// The group that ranks it, or none.
    pub group: GroupId,
    /// Where it came from.
    pub origin: Origin,
    /// How long it lasts, if it `expires`.
    pub duration: Num,
    /// 1 if it ends after `duration`, 0 if it lasts until it is removed.
    pub expires: u32,
    /// 1 to keep it from the holder's descendants.
    pub is_local: u32,
    /// Among overrides the highest priority wins.
    pub priority: i32,
    /// Must be 0.
    pub reserved: u32,
}

impl Modifier {
    fn get(self) -> Result<modstack::Modifier> {
        if self.reserved != 0 {
            return Err(Failure::newer("modifier"));
        }
        let mut modifier = modstack::Modifier::new(self.attribute.get(), Op::read(self.op)?, self.magnitude)
            .priority(self.priority)
            .inherit(self.is_local == 0);
        if let Some(group) = self.group.optional() {
            modifier = modifier.group(group);
        }
        if let Some(origin) = self.origin.optional() {
            modifier = modifier.origin(origin);
        }
        Ok(if self.expires == 0 { modifier } else { modifier.duration(self.duration) })
    }
}

/// An attribute's value, or a pool's amount.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_value(
    world: *const World,
    entity: Entity,
    attribute: AttributeId,
    value: *mut Num,
) -> Status {
    reading(world, |world| required(value, "value")?.set(world.value(entity.get(), attribute.get())?))
}

/// Reads one attribute of `count` entities. After an error, some of `values` may have been written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_values(
    world: *const World,
    entities: *const Entity,
    count: usize,
    attribute: AttributeId,
    values: *mut Num,
) -> Status {
    reading(world, |world| {
        let entities = array(entities, count, "entities")?;
        for (entity, value) in entities.iter().zip(array_to_fill(values, count, "values")?) {
            value.write(world.value(entity.get(), attribute.get())?.into());
        }
        Ok(())
    })
}

/// A hit to ask about. Start from `modstack_hit`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// Must be 0.
    pub reserved: u32,
    /// The effect whose tags it has, or none.
    pub effect: EffectId,
    /// Who deals it, or none.
    pub source: Entity,
    /// Who takes it, or none.
    pub target: Entity,
    /// More tags.
    pub tags: *const TagId,
    /// How many tags there are.
    pub tag_count: usize,
}

impl Hit {
    pub(crate) unsafe fn get(self) -> Result<modstack::Hit> {
        if self.reserved != 0 {
            return Err(Failure::newer("hit"));
        }
        let mut hit = modstack::Hit::new();
        hit = self.effect.optional().into_iter().fold(hit, modstack::Hit::effect);
        hit = self.source.optional().into_iter().fold(hit, modstack::Hit::source);
        hit = self.target.optional().into_iter().fold(hit, modstack::Hit::target);
        Ok(array(self.tags, self.tag_count, "tags")?.iter().fold(hit, |hit, tag| hit.tag(tag.get())))
    }
}

/// An attribute as an effect would read it during `hit`, with the hit-gated modifiers that apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_value_for_hit(
    world: *const World,
    entity: Entity,
    attribute: AttributeId,
    hit: *const Hit,
    value: *mut Num,
) -> Status {
    reading(world, |world| {
        let hit = growable(hit, "hit")?.get()?;
        required(value, "value")?.set(world.value_for_hit(entity.get(), attribute.get(), &hit)?)
    })
}

/// A pool's min and max now. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_pool_bounds(
    world: *const World,
    entity: Entity,
    pool: AttributeId,
    min: *mut Num,
    max: *mut Num,
) -> Status {
    reading(world, |world| {
        let bounds = world.pool_bounds(entity.get(), pool.get())?;
        optional(min).set(*bounds.start())?;
        optional(max).set(*bounds.end())
    })
}

/// An attribute before its modifiers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_base(
    world: *const World,
    entity: Entity,
    attribute: AttributeId,
    base: *mut Num,
) -> Status {
    reading(world, |world| required(base, "base")?.set(world.base(entity.get(), attribute.get())?))
}

/// Sets a stored base or a pool's amount, or passes an amount through a meta attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_set_base(
    world: *mut World,
    entity: Entity,
    attribute: AttributeId,
    base: Num,
) -> Status {
    writing(world, |world| Ok(world.set_base(entity.get(), attribute.get(), base)?))
}

/// Adds to a stored base or a pool's amount.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_add_base(
    world: *mut World,
    entity: Entity,
    attribute: AttributeId,
    amount: Num,
) -> Status {
    writing(world, |world| Ok(world.add_base(entity.get(), attribute.get(), amount)?))
}

/// Adds a lasting modifier.
/// `handle` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_add_modifier(
    world: *mut World,
    entity: Entity,
    modifier: *const Modifier,
    handle: *mut ModifierHandle,
) -> Status {
    writing(world, |world| {
        optional(handle).set(world.add_modifier(entity.get(), growable(modifier, "modifier")?.get()?)?)
    })
}

/// Removes a modifier that code added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_modifier(
    world: *mut World,
    modifier: ModifierHandle,
) -> Status {
    writing(world, |world| Ok(world.remove_modifier(modifier.get())?))
}

/// Removes every modifier and stack that carries `origin`, anywhere. `removed` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_origin(
    world: *mut World,
    origin: *const Origin,
    removed: *mut u32,
) -> Status {
    writing(world, |world| optional(removed).set(world.remove_origin(object(origin, "origin")?.get())?))
}

/// The same on one entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_origin_from(
    world: *mut World,
    entity: Entity,
    origin: *const Origin,
    removed: *mut u32,
) -> Status {
    writing(world, |world| {
        optional(removed).set(world.remove_origin_from(entity.get(), object(origin, "origin")?.get())?)
    })
}

/// Raises a `VALUE_CHANGED` event after each write that changes this value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_watch(
    world: *mut World,
    entity: Entity,
    attribute: AttributeId,
) -> Status {
    writing(world, |world| Ok(world.watch(entity.get(), attribute.get())?))
}

/// Ends a watch. Having none is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_unwatch(
    world: *mut World,
    entity: Entity,
    attribute: AttributeId,
) -> Status {
    writing(world, |world| Ok(world.unwatch(entity.get(), attribute.get())?))
}
