//! Snapshots for rollback, and trials that leave no trace.

use super::World;
use crate::error::Result;
use crate::event::Events;
use crate::gear::Gear;
use crate::index::Ix;
use crate::read::lock;
use crate::state::{Sizes, State};
use crate::store::Rewind;
use crate::trace::HitLog;
use crate::{AttributeId, Command, Entity, Error, ErrorKind, Num};

/// A copy of a world's state, for rollback. Reusing one allocates nothing.
///
/// It lives in memory only; for storage, use a save.
#[derive(Default)]
pub struct Snapshot(Option<Box<Copied>>);

struct Copied {
    fingerprint: u64,
    sizes: Sizes,
    state: State,
    gear: Gear,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot")
            .field("now", &self.0.as_ref().map(|copied| copied.state.clock.now))
            .finish()
    }
}

/// One attribute's line in a comparison tooltip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueChange {
    /// The attribute.
    pub attribute: AttributeId,
    /// Its value now.
    pub before: Num,
    /// Its value if the commands were carried out.
    pub after: Num,
}

/// Undoes a trial when it is dropped, so that a panic in the caller's code leaves no trace either.
struct Trial<'w> {
    world: &'w mut World,
    events: Events,
    hits: Option<HitLog>,
    keeps_journal: bool,
    timers_fired: u64,
    #[cfg(feature = "save")]
    tape: Option<Box<crate::save::Tape>>,
}

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        let World { rules, setup, state, gear, work, services, .. } = self.world;
        if std::thread::panicking() {
            work.start_over(rules.plan(), &setup.sizes);
        }
        state.roll_back();
        gear.roll_back();
        services.on_trial = false;
        lock(&services.filled).drain(..).for_each(|address| state.cells.forget_value(address));
        work.events = std::mem::take(&mut self.events);
        if let Some(hits) = self.hits.take() {
            work.replace_hits(hits);
        }
        (work.journal.is_kept, work.timers_fired) = (self.keeps_journal, self.timers_fired);
        #[cfg(feature = "save")]
        std::mem::swap(&mut self.world.tape, &mut self.tape);
    }
}

impl World {
    /// Copies the state into `snapshot`. The first use of a snapshot allocates; for a fixed-capacity world, no
    /// later one does.
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        let (fingerprint, sizes) = (self.rules.fingerprint(), self.setup.sizes);
        snapshot.0.take_if(|copied| (copied.fingerprint, copied.sizes) != (fingerprint, sizes));
        let copied = snapshot.0.get_or_insert_with(|| {
            Box::new(Copied {
                fingerprint,
                sizes,
                state: State::empty(self.rules.plan(), &sizes),
                gear: Gear::new(&sizes),
            })
        });
        copied.state.copy_from(&self.state);
        copied.gear.copy_from(&self.gear);
    }

    /// Goes back to a snapshot taken under the same rules and capacity. The same calls then give the same
    /// handles, rolls and events as they did. Events that have not been read are dropped.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let invalid = |message| Error::new(ErrorKind::Invalid, message);
        let copied = snapshot.0.as_ref().ok_or_else(|| invalid("the snapshot is empty"))?;
        if (copied.fingerprint, copied.sizes) != (self.rules.fingerprint(), self.setup.sizes) {
            return Err(invalid(
                "the snapshot was taken under other rules or another capacity; use a save to cross those",
            ));
        }
        #[cfg(feature = "save")]
        self.end_recorded_step();
        self.state.copy_from(&copied.state);
        self.gear.copy_from(&copied.gear);
        self.work.events.discard();
        self.touch_all();
        #[cfg(feature = "save")]
        self.record_jump();
        Ok(())
    }

    /// The vacant slots of the tables that give out handles: entities, instances, modifiers, prepared effects, items.
    /// `list` is given the number of each table's, and their positions.
    pub(crate) fn vacancies<T>(&self, list: impl Fn(usize, &mut dyn Iterator<Item = u32>) -> T) -> [T; 5] {
        fn positions<I: Ix, T>(slots: &[I], list: impl Fn(usize, &mut dyn Iterator<Item = u32>) -> T) -> T {
            list(slots.len(), &mut slots.iter().map(|slot| slot.get()))
        }
        [
            positions(self.state.entities.vacancies(), &list),
            positions(self.state.instances.vacancies(), &list),
            positions(self.state.added.vacancies(), &list),
            positions(self.state.prepared.vacancies(), &list),
            positions(self.gear.vacancies(), &list),
        ]
    }

    pub(crate) fn touch_all(&mut self) {
        if self.work.journal.is_kept {
            self.state.entities.indices().for_each(|entity| self.work.journal.touch(entity));
        }
    }

    /// Carries out `commands`, shows the world to `look`, and undoes it all, at the cost of what they touch.
    /// It fails with the first refusal. Hooks and natives run as they really would.
    pub fn preview<T>(&mut self, commands: &[Command], look: impl FnOnce(&World) -> T) -> Result<T> {
        self.on_trial(|world| world.execute_all(commands).map(|()| look(world)))
    }

    /// Undoes whatever `run` does, which must not be to restore, load or start another trial.
    pub(crate) fn on_trial<T>(&mut self, run: impl FnOnce(&mut World) -> T) -> T {
        self.state.begin_trial();
        self.gear.begin_trial();
        self.services.on_trial = true;
        let trial = Trial {
            events: std::mem::take(&mut self.work.events),
            hits: self.work.hits.is_on().then(|| self.work.replace_hits(HitLog::default())),
            keeps_journal: std::mem::take(&mut self.work.journal.is_kept),
            timers_fired: self.work.timers_fired,
            #[cfg(feature = "save")]
            tape: self.tape.take(),
            world: self,
        };
        run(trial.world)
    }

    /// The values of `entity` that `commands` would change. See [`preview`](Self::preview), and for an item
    /// [`compare_item`](Self::compare_item).
    pub fn what_if(&mut self, entity: Entity, commands: &[Command]) -> Result<Vec<ValueChange>> {
        self.changes_on_trial(entity, |world| world.execute_all(commands))
    }

    fn execute_all(&mut self, commands: &[Command]) -> Result<()> {
        commands.iter().try_for_each(|command| self.execute(command).map(drop))
    }

    pub(super) fn changes_on_trial(
        &mut self,
        entity: Entity,
        run: impl FnOnce(&mut World) -> Result<()>,
    ) -> Result<Vec<ValueChange>> {
        let values = |world: &World| -> Result<Vec<_>> {
            world
                .attributes_of(entity)?
                .map(|attribute| Ok((attribute, world.value(entity, attribute)?)))
                .collect()
        };
        let pairs =
            values(self)?.into_iter().zip(self.on_trial(|world| run(world).and_then(|()| values(world)))?);
        let changes = pairs.map(|((attribute, before), (_, after))| ValueChange { attribute, before, after });
        Ok(changes.filter(|change| change.before != change.after).collect())
    }
}

impl Clone for World {
    fn clone(&self) -> World {
        let mut copy = World::assemble(&self.rules, self.services.extensions.clone(), self.setup.clone());
        copy.state.copy_from(&self.state);
        copy.gear.copy_from(&self.gear);
        copy.work.events.copy_from(&self.work.events);
        copy.work.journal.copy_from(&self.work.journal);
        copy.work.replace_hits(self.work.hits.clone());
        copy.work.timers_fired = self.work.timers_fired;
        copy
    }
}
