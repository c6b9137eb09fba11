//! Abilities and their casts.

use crate::*;

/// A cast or a channel that is under way.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ActiveCast {
    /// The ability that is being used.
    pub ability: AbilityId,
    /// The instance of its `cast` on the user.
    pub handle: EffectHandle,
    /// The time until it goes through.
    pub remaining: Num,
    /// The time that it started with.
    pub duration: Num,
    /// That of its use.
    pub context: u64,
    /// Room for later versions.
    pub reserved: u64,
}

impl From<modstack::ActiveCast> for ActiveCast {
    fn from(cast: modstack::ActiveCast) -> Self {
        Self {
            ability: cast.ability.into(),
            handle: cast.handle.into(),
            remaining: cast.remaining.into(),
            duration: cast.duration.into(),
            context: cast.context,
            reserved: 0,
        }
    }
}

/// What a button shows of an ability.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FullAbilityStatus {
    /// The time until its next charge is back.
    pub cooldown: Num,
    /// What that runs down from.
    pub total_cooldown: Num,
    /// The level that a use would have.
    pub level: Num,
    /// Its oldest cast that is under way. Without one, the handle is none.
    pub cast: ActiveCast,
    /// The status that using it would give.
    pub refusal: Status,
    /// How many charges it has.
    pub charges: u32,
    /// How many it has when none is missing.
    pub max_charges: u32,
    /// Room for later versions.
    pub padding: u32,
    /// Room for later versions.
    pub reserved: u64,
}

impl From<modstack::AbilityStatus> for FullAbilityStatus {
    fn from(status: modstack::AbilityStatus) -> Self {
        Self {
            cooldown: status.cooldown.into(),
            total_cooldown: status.total_cooldown.into(),
            level: status.level.into(),
            cast: status.cast.map(ActiveCast::from).unwrap_or_default(),
            refusal: status.refusal.map_or(Status::Ok, Status::from),
            charges: status.charges,
            max_charges: status.max_charges,
            padding: 0,
            reserved: 0,
        }
    }
}

/// What a use takes from one pool.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AbilityCost {
    /// The pool.
    pub pool: AttributeId,
    /// How much.
    pub amount: Num,
}

/// Pays for an ability, starts its cooldown and applies its effects. If `target` is none, it is the user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_use_ability(
    world: *mut World,
    user: Entity,
    ability: AbilityId,
    target: Entity,
) -> Status {
    writing(world, |world| Ok(world.use_ability(user.get(), ability.get(), target.optional())?))
}

/// The status that using an ability would give, and what is left of its cooldown. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_ability_status(
    world: *const World,
    user: Entity,
    ability: AbilityId,
    target: Entity,
    refusal: *mut Status,
    cooldown: *mut Num,
) -> Status {
    reading(world, |world| {
        let status = world.ability_status(user.get(), ability.get(), target.optional())?;
        optional(refusal).set(status.refusal.map_or(Status::Ok, Status::from))?;
        optional(cooldown).set(status.cooldown)
    })
}

/// Sets the time until an ability's next charge is back. With 0, it is back at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_set_cooldown(
    world: *mut World,
    user: Entity,
    ability: AbilityId,
    time: Num,
) -> Status {
    writing(world, |world| Ok(world.set_cooldown(user.get(), ability.get(), time)?))
}

/// Uses an ability on any number of targets, for one payment. Its events and its effects' events carry `context`, and
/// `ABILITY_TARGET` and `ABILITY_ARG` events tell its targets and args.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_use_ability_on(
    world: *mut World,
    user: Entity,
    ability: AbilityId,
    targets: *const Entity,
    target_count: usize,
    context: u64,
) -> Status {
    writing(world, |world| {
        // The engine refuses a list that is too long, and needs only one entry more to see that.
        const ROOM: usize = modstack::limits::TARGETS + 1;
        let (given, mut all) = (array(targets, target_count, "targets")?, [modstack::Entity::GLOBAL; ROOM]);
        all.iter_mut().zip(given).for_each(|(place, target)| *place = target.get());
        Ok(world.use_ability_on(user.get(), ability.get(), &all[..given.len().min(ROOM)], context)?)
    })
}

/// Interrupts an entity's casts of `ability`, or all of them if that is none. `cancelled` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_cancel_cast(
    world: *mut World,
    user: Entity,
    ability: AbilityId,
    cancelled: *mut u32,
) -> Status {
    writing(world, |world| optional(cancelled).set(world.cancel_cast(user.get(), ability.optional())?))
}

/// Lists an entity's casts and channels that are under way, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_casts(
    world: *const World,
    user: Entity,
    casts: *mut ActiveCast,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| fill(casts, capacity, count, world.casts(user.get())?))
}

/// What a button shows of an ability. `target` may be none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_full_ability_status(
    world: *const World,
    user: Entity,
    ability: AbilityId,
    target: Entity,
    button: *mut FullAbilityStatus,
) -> Status {
    reading(world, |world| {
        let status = world.ability_status(user.get(), ability.get(), target.optional())?;
        required(button, "button")?.set(status)
    })
}

/// Lists what a use would take from each pool now. `target` may be none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_ability_costs(
    world: *const World,
    user: Entity,
    ability: AbilityId,
    target: Entity,
    costs: *mut AbilityCost,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| {
        let all = world.ability_costs(user.get(), ability.get(), target.optional())?;
        fill(
            costs,
            capacity,
            count,
            all.map(|(pool, amount)| AbilityCost { pool: pool.into(), amount: amount.into() }),
        )
    })
}

/// Lists the args that a use would give its effects now. `target` may be none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_ability_args(
    world: *const World,
    user: Entity,
    ability: AbilityId,
    target: Entity,
    args: *mut ArgValue,
    capacity: usize,
    count: *mut usize,
) -> Status {
    reading(world, |world| {
        fill(args, capacity, count, world.ability_args(user.get(), ability.get(), target.optional())?)
    })
}
