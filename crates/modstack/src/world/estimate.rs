//! What an application or an ability would take from a target, sampled on trial.

use super::World;
use crate::definitions::Role;
use crate::engine::{Effort, no_room};
use crate::error::Result;
use crate::event::Events;
use crate::index::*;
use crate::random::mix;
use crate::{AbilityId, Application, AttributeId, Entity, Error, ErrorKind, Event, Num, TagId, limits};

/// Something to [estimate](World::estimate), and how far to look ahead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Attempt {
    deed: Deed,
    time: Num,
    raisings: Vec<(TagId, u32)>,
    samples: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Deed {
    Apply(Box<Application>),
    Use { user: Entity, ability: AbilityId },
}

impl Attempt {
    /// Applying an effect. A failed `chance` takes nothing.
    pub fn applying(application: Application) -> Attempt {
        Attempt::of(Deed::Apply(Box::new(application)))
    }

    /// Using an ability, as if it had a charge and its user could pay. Each effect that it prepares hits once.
    /// A cost that even a full pool cannot pay is still refused.
    pub fn using(user: Entity, ability: AbilityId) -> Attempt {
        Attempt::of(Deed::Use { user, ability })
    }

    fn of(deed: Deed) -> Attempt {
        Attempt { deed, time: Num::ZERO, raisings: Vec::new(), samples: 32 }
    }

    /// Lets this much time pass after it, for casts and ticks. The default is none.
    pub fn over(self, time: impl Into<Num>) -> Attempt {
        Attempt { time: time.into(), ..self }
    }

    /// After that time, plays `count` rounds. In each, `tag` is [raised](World::raise) on the target and then on the
    /// source. Call it again for each further tag of a turn: an entity gets them in that order.
    pub fn raising(mut self, tag: TagId, count: u32) -> Attempt {
        self.raisings.push((tag, count));
        self
    }

    /// How often it is tried, from 1 to [`limits::SAMPLES`]. The default is 32.
    pub fn samples(self, samples: u32) -> Attempt {
        Attempt { samples, ..self }
    }

    fn actor(&self) -> Option<Entity> {
        match &self.deed {
            Deed::Apply(application) => application.source,
            Deed::Use { user, .. } => Some(*user),
        }
    }
}

/// What an [`Attempt`] took in its samples. What it gave is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of the samples.
    pub mean: Num,
    /// The smallest. A rare outcome may lie below it.
    pub min: Num,
    /// The largest. A rare outcome may lie above it.
    pub max: Num,
}

/// An attempt with what all its samples share.
struct Rehearsal<'a> {
    attempt: &'a Attempt,
    target: Entity,
    measured: Vec<AttributeId>,
    /// Those for whom time passes.
    concerned: Vec<EntityIx>,
    effort: Effort,
}

impl World {
    /// How much lower `attribute` of `target` would be at the end of the attempt's horizon than without the attempt.
    /// A meta attribute stands for its pools together. The world stays as it is.
    ///
    /// The samples have seeds of their own, so they tell nothing of the real next rolls. Time passes only for the
    /// target, the source, their ancestors and `global`, so others' timers cost nothing.
    pub fn estimate(
        &mut self,
        attempt: &Attempt,
        target: Entity,
        attribute: AttributeId,
    ) -> Result<Estimate> {
        let mut rehearsal = self.rehearsal(attempt, target, attribute)?;
        let (mut sum, mut least, mut most) = (0, Num::MAX, Num::MIN);
        for sample in 0..attempt.samples {
            let mut left = |acts| self.on_trial(|world| rehearsal.play(world, mix(!u64::from(sample)), acts));
            let (with, without) = (left(true)?, left(false)?);
            let taken = without - with;
            (sum, least, most) = (sum + i128::from(taken.raw()), least.min(taken), most.max(taken));
        }
        let samples = i128::from(attempt.samples);
        Ok(Estimate {
            mean: Num::saturating_from_raw((sum + sum.signum() * (samples / 2)) / samples),
            min: least,
            max: most,
        })
    }

    fn rehearsal<'a>(
        &self,
        attempt: &'a Attempt,
        target: Entity,
        attribute: AttributeId,
    ) -> Result<Rehearsal<'a>> {
        if !(1..=limits::SAMPLES).contains(&attempt.samples) {
            return Err(Error::new(
                ErrorKind::Invalid,
                "an estimate takes from 1 to `limits::SAMPLES` samples",
            ));
        }
        if attempt.time < Num::ZERO {
            return Err(Error::new(ErrorKind::Invalid, "an estimate's horizon cannot be negative"));
        }
        if self.now() + attempt.time > limits::TIME {
            return Err(no_room("the estimate's horizon would pass `limits::TIME`"));
        }
        let measured = match &self.rules.defs().attributes[self.index(attribute)?].role {
            Role::Meta(meta) => meta.pools.iter().map(|&pool| self.rules.id_at(pool)).collect(),
            _ => vec![attribute],
        };
        let mut concerned = vec![EntityIx::GLOBAL];
        for entity in attempt.actor().into_iter().chain([target]) {
            let entity = self.living(entity)?;
            concerned.push(entity);
            concerned.extend(self.state.ancestors(self.rules.plan(), entity));
        }
        concerned.sort_unstable();
        concerned.dedup();
        Ok(Rehearsal { attempt, target, measured, concerned, effort: Effort(limits::ESTIMATE_WORK) })
    }
}

impl Rehearsal<'_> {
    /// What the target has at the end, in a world that is on trial.
    fn play(&mut self, world: &mut World, seed: u64, acts: bool) -> Result<Num> {
        let Rehearsal { attempt, target, .. } = *self;
        world.set_seed(seed);
        match attempt.deed {
            Deed::Apply(ref application) if acts => unless_by_chance(world.apply(&**application, target))?,
            Deed::Apply(_) => {}
            Deed::Use { user, ability } => {
                make_ready(world, user, ability, target)?;
                if !world.rules.defs().abilities[world.index(ability)?].prepare.is_empty() {
                    world.work.events = Events::new(usize::MAX, false);
                }
                if acts {
                    unless_by_chance(world.use_ability(user, ability, Some(target)))?;
                }
            }
        }
        self.launch_prepared(world);
        let end = world.now() + attempt.time;
        while world.engine().fire_next_among(&self.concerned, end, &mut self.effort)? {
            self.launch_prepared(world);
        }
        self.play_rounds(world)?;
        self.measured.iter().try_fold(Num::ZERO, |sum, &attribute| Ok(sum + world.value(target, attribute)?))
    }

    fn play_rounds(&mut self, world: &mut World) -> Result<()> {
        let Rehearsal { attempt, target, .. } = *self;
        let players = [Some(target), attempt.actor().filter(|&source| source != target)];
        let rounds = attempt.raisings.iter().map(|&(_, count)| count).max().unwrap_or(0);
        for _ in players.iter().flatten().flat_map(|_| &attempt.raisings) {
            self.effort.spend(u64::from(rounds) * RAISING_WORK)?;
        }
        for round in 0..rounds {
            for &entity in players.iter().flatten() {
                for &(tag, _) in attempt.raisings.iter().filter(|&&(_, count)| round < count) {
                    world.raise(entity, tag, None)?;
                    self.launch_prepared(world);
                }
            }
        }
        Ok(())
    }

    fn launch_prepared(&self, world: &mut World) {
        let is_own = |entity, id| self.attempt.deed == Deed::Use { user: entity, ability: id };
        let prepared = world.drain_events().filter_map(|event| match event {
            Event::EffectPrepared { entity, ability, handle, .. } if is_own(entity, ability) => Some(handle),
            _ => None,
        });
        for handle in Vec::from_iter(prepared) {
            // One that is refused takes nothing, like any other effect of an ability.
            _ = world.launch(handle, self.target);
        }
    }
}

const RAISING_WORK: u64 = 20;

fn unless_by_chance<T>(outcome: Result<T>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::Chance => Err(error),
        _ => Ok(()),
    }
}

fn make_ready(world: &mut World, user: Entity, ability: AbilityId, target: Entity) -> Result<()> {
    if world.ability_status(user, ability, Some(target))?.charges == 0 {
        world.set_cooldown(user, ability, 0)?;
    }
    let costs = Vec::from_iter(world.ability_costs(user, ability, Some(target))?);
    for (pool, cost) in costs {
        // If the user lacks the pool, the use is refused and says so.
        let Ok(bounds) = world.pool_bounds(user, pool) else { continue };
        if world.value(user, pool)? - cost < *bounds.start() {
            world.set_base(user, pool, *bounds.start() + cost)?;
        }
    }
    Ok(())
}
