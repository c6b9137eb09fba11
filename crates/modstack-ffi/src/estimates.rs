//! What an effect or an ability would take from a target.

use modstack::Attempt;

use crate::*;

/// How long an attempt is followed, and how often it is tried. Start from `modstack_horizon`; 0 is the default of each.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Horizon {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// How often it is tried. The default is 32.
    pub samples: u32,
    /// The time that passes after it, for casts and ticks.
    pub time: Num,
    /// None, or an event that is raised after that time on the target and then on the source, as their turns would be.
    pub raising: TagId,
    /// How often that is raised. The default is once.
    pub raise_count: u32,
    /// Must be 0.
    pub padding: u32,
}

/// What an attempt took in its samples. What it gave is negative.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// The mean of the samples.
    pub mean: Num,
    /// The smallest. A rare outcome may lie below it.
    pub min: Num,
    /// The largest. A rare outcome may lie above it.
    pub max: Num,
    /// Room for later versions.
    pub reserved: u64,
}

impl From<modstack::Estimate> for Estimate {
    fn from(modstack::Estimate { mean, min, max, .. }: modstack::Estimate) -> Self {
        Self { mean: mean.into(), min: min.into(), max: max.into(), reserved: 0 }
    }
}

unsafe fn followed(attempt: Attempt, horizon: *const Horizon) -> Result<Attempt> {
    let Horizon { size: _, samples, time, raising, raise_count, padding } =
        if horizon.is_null() { Horizon::default() } else { growable(horizon, "horizon")? };
    if padding != 0 {
        return Err(Failure::newer("horizon"));
    }
    let attempt = if samples == 0 { attempt } else { attempt.samples(samples) }.over(time);
    match raising.optional() {
        Some(tag) => Ok(attempt.raising(tag, raise_count.max(1))),
        None if raise_count == 0 => Ok(attempt),
        None => Err(Failure::Argument(Status::Invalid, "raise_count", "needs `raising`")),
    }
}

/// How much lower `attribute` of `target` would be for applying an effect. A meta attribute stands for its pools together.
/// The world stays as it is, though the call must overlap no other. `horizon` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_estimate_effect(
    world: *mut World,
    application: *const Application,
    target: Entity,
    attribute: AttributeId,
    horizon: *const Horizon,
    estimate: *mut Estimate,
) -> Status {
    writing(world, |world| {
        let attempt = followed(Attempt::applying(read_application(application)?), horizon)?;
        required(estimate, "estimate")?.set(world.estimate(&attempt, target.get(), attribute.get())?)
    })
}

/// The same for using an ability, as if it had a charge and its user could pay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_estimate_ability(
    world: *mut World,
    user: Entity,
    ability: AbilityId,
    target: Entity,
    attribute: AttributeId,
    horizon: *const Horizon,
    estimate: *mut Estimate,
) -> Status {
    writing(world, |world| {
        let attempt = followed(Attempt::using(user.get(), ability.get()), horizon)?;
        required(estimate, "estimate")?.set(world.estimate(&attempt, target.get(), attribute.get())?)
    })
}
