//! The world's public face. It checks ids and handles, then hands over to the engine, the gear or an evaluator.

mod abilities;
mod attributes;
mod builder;
mod capacity;
mod command;
mod crafting;
mod effects;
mod entities;
mod estimate;
mod gear;
mod mechanics;
mod rewind;
mod time;
mod traces;

pub use abilities::{AbilityStatus, ActiveCast};
pub use builder::WorldBuilder;
pub use capacity::Capacity;
pub use command::{Command, Outcome};
pub use crafting::{ItemSocket, NewItem};
pub use effects::ActiveEffect;
pub use estimate::{Attempt, Estimate};
pub use gear::ItemCopy;
pub use rewind::{Snapshot, ValueChange};

pub(crate) use builder::Setup;

use crate::engine::{Engine, Work};
use crate::error::Result;
use crate::gear::{Gear, Outfitter};
use crate::index::*;
use crate::read::{Evaluator, Services};
use crate::state::{OriginKey, State};
use crate::{Entity, Error, ErrorKind, Event, Num, Origin, Rules};

/// All the state of one game: entities, their attributes and tags, and the effects on them.
///
/// Reads take `&self`, are never stale, and may run on many threads at once. A call that returns an
/// [`Error`] has changed nothing, but for the two cases that the error's documentation names.
///
/// ```
/// use modstack::{Application, Rules, Spawn, World, num};
///
/// let rules = Rules::parse(
///     r#"
///     attributes = { Attack = 10 }
///     effects.Potion = { duration = 5, modifiers = [{ attribute = "Attack", percent = "25 * level" }] }
///     "#,
/// )?;
/// let (attack, potion) = (rules.attribute("Attack")?, rules.effect("Potion")?);
///
/// let mut world = World::new(&rules)?;
/// let hero = world.spawn(Spawn::any())?;
/// world.apply(Application::of(potion).level(2), hero)?;
/// assert_eq!(world.value(hero, attack)?, num!(15));
/// world.advance(5)?;
/// assert_eq!(world.value(hero, attack)?, num!(10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World {
    pub(crate) rules: Rules,
    pub(crate) state: State,
    pub(crate) gear: Gear,
    pub(crate) work: Work,
    /// Boxed so that `World` holds no lock itself, which lets the compiler keep its fields in registers.
    pub(crate) services: Box<Services>,
    pub(crate) setup: Setup,
    #[cfg(feature = "save")]
    pub(crate) tape: Option<Box<crate::save::Tape>>,
    /// The bits of the first attribute's id, and how many there are.
    attribute_ids: (u64, u64),
}

const GONE: &str = "the entity has despawned, or is from another world";

#[inline]
pub(crate) fn stale(message: &'static str) -> Error {
    Error::new(ErrorKind::Stale, message)
}

impl World {
    /// A world that grows as it needs to. It fails only if the rules declare natives; see [`World::builder`].
    pub fn new(rules: &Rules) -> Result<World> {
        World::builder(rules).build()
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Takes the events raised since the last call, oldest first.
    #[inline]
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + '_ {
        self.work.events.drain()
    }

    /// The same, each with the time at which it happened, which one long [`advance`](Self::advance) would hide.
    pub fn drain_timed_events(&mut self) -> impl ExactSizeIterator<Item = (Num, Event)> + '_ {
        self.work.events.drain_timed(self.state.clock.now)
    }

    /// Reseeds the random generator. The numbers of draws that entities have had stay as they are.
    pub fn set_seed(&mut self, seed: u64) {
        self.record(|| Command::SetSeed { seed });
        self.state.clock.seed = seed;
    }

    /// Whether it [records](Self::start_recording) what is done to it. A recording that is full no longer does.
    #[inline(always)]
    pub fn is_recording(&self) -> bool {
        #[cfg(feature = "save")]
        return self.tape.as_ref().is_some_and(|tape| tape.has_room());
        #[cfg(not(feature = "save"))]
        false
    }

    /// Every call that changes a world starts with this, or hands over to one that does.
    #[inline(always)]
    fn record(&mut self, command: impl FnOnce() -> Command) {
        self.record_with(|_| command());
    }

    #[inline(always)]
    fn record_with(&mut self, _command: impl FnOnce(&World) -> Command) {
        #[cfg(feature = "save")]
        if self.tape.is_some() {
            self.on_tape(|tape, world| tape.begin_step(world, _command(world)));
        }
    }

    /// Runs a command, then all that waits for its end.
    #[inline(always)]
    pub(crate) fn command<T>(&mut self, run: impl FnOnce(&mut Engine<'_>) -> T) -> T {
        self.outfit(|outfitter| run(&mut outfitter.engine))
    }

    /// The same, but a success is not carried past the end of the step in a `Result`, which is large.
    #[inline(always)]
    fn try_command<T>(&mut self, run: impl FnOnce(&mut Engine<'_>) -> Result<T>) -> Result<T> {
        let mut engine = self.engine();
        match run(&mut engine) {
            Ok(value) => {
                engine.finish();
                Ok(value)
            }
            Err(error) => {
                engine.finish();
                Err(error)
            }
        }
    }

    #[inline(always)]
    fn engine(&mut self) -> Engine<'_> {
        let World { rules, state, work, services, .. } = self;
        Engine { rules, plan: rules.plan(), state, work, services }
    }

    #[inline(always)]
    pub(crate) fn outfit<T>(&mut self, run: impl FnOnce(&mut Outfitter<'_>) -> T) -> T {
        let World { rules, state, gear, work, services, .. } = self;
        let mut outfitter =
            Outfitter { engine: Engine { rules, plan: rules.plan(), state, work, services }, gear };
        let result = run(&mut outfitter);
        outfitter.engine.finish();
        result
    }

    #[inline(always)]
    pub(crate) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.rules.plan(), &self.state, &self.services)
    }

    #[inline(always)]
    pub(crate) fn living(&self, entity: Entity) -> Result<EntityIx> {
        self.state.entities.find(entity).ok_or_else(|| stale(GONE))
    }

    #[inline(always)]
    fn living_or_none(&self, entity: Option<Entity>) -> Result<Option<EntityIx>> {
        entity.map(|entity| self.living(entity)).transpose()
    }

    #[inline(always)]
    pub(crate) fn index<I: Indexed>(&self, id: I) -> Result<I::Ix> {
        self.rules.index_of(id)
    }

    #[inline(always)]
    fn index_or_none<I: Indexed>(&self, id: Option<I>) -> Result<Option<I::Ix>> {
        id.map(|id| self.index(id)).transpose()
    }

    #[inline(always)]
    fn origin_key(&self, origin: Origin) -> Result<OriginKey> {
        Ok(OriginKey { tag: self.index(origin.tag)?, number: origin.number })
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut world = f.debug_struct("World");
        world
            .field("rules", &self.rules)
            .field("now", &self.now())
            .field("entities", &self.entities().count());
        world.finish_non_exhaustive()
    }
}
