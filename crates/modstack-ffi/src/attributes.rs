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
    attribute: AttributeId,
    entities: *const Entity,
    count: usize,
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

/// An attribute as `effect` would read it in a hit, with the hit-gated modifiers that apply.
/// `effect`, `source` and `target` may each be none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_value_for_hit(
    world: *const World,
    entity: Entity,
    attribute: AttributeId,
    effect: EffectId,
    source: Entity,
    target: Entity,
    value: *mut Num,
) -> Status {
    reading(world, |world| {
        let mut hit = modstack::Hit::new();
        hit = effect.optional().into_iter().fold(hit, modstack::Hit::effect);
        hit = source.optional().into_iter().fold(hit, modstack::Hit::source);
        hit = target.optional().into_iter().fold(hit, modstack::Hit::target);
        required(value, "value")?.set(world.value_for_hit(entity.get(), attribute.get(), &hit)?)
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

/// Removes every modifier and stack that carries `origin`, on `entity` or, if that is none, anywhere.
/// `removed` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_remove_origin(
    world: *mut World,
    entity: Entity,
    origin_tag: TagId,
    origin_number: u64,
    removed: *mut u32,
) -> Status {
    writing(world, |world| {
        let origin = Origin { tag: origin_tag, number: origin_number }.get();
        optional(removed).set(match entity.optional() {
            Some(entity) => world.remove_origin_from(entity, origin)?,
            None => world.remove_origin(origin)?,
        })
    })
}

/// Raises a `CHANGED` event after each write that changes this value.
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
