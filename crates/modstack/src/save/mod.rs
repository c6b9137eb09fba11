//! Saves, exported entities and items, hot reload and replays.
//!
//! All go through an [`Image`](format::Image): the state as plain records that name their definitions. A world
//! is captured into one, and restored from one under whatever rules are in force.

mod capture;
mod envelope;
mod format;
mod narration;
mod outline;
mod replay;
mod report;
mod restore;
mod sections;
mod tape;
mod validate;

pub use replay::{Divergence, Replay};
pub use report::{LoadReport, Misfit, Misfits};
pub use tape::Recorder;
pub(crate) use tape::Tape;

use self::capture::{Defaults, Imager};
use self::envelope::Sort;
use self::format::Image;
use self::replay::Start;
use self::restore::Findings;
use crate::error::Result;
use crate::index::EntityIx;
use crate::{Entity, Error, ErrorKind, Event, ItemHandle, RelationId, Rules, World};

impl World {
    /// The whole state as bytes: versioned, checksummed, and keyed by names. Every later release opens them.
    pub fn save(&self) -> Vec<u8> {
        Imager::new(self, Defaults::Kept).world().seal(Sort::World)
    }

    /// Replaces this world's state with a save, keeping its rules, capacity, natives and hooks. Handles from the
    /// saved world are valid in it. Unread events are dropped. After an error the world is as it was.
    ///
    /// The save may come from other content; `misfits` says what happens to what no longer fits.
    pub fn load(&mut self, save: &[u8], misfits: Misfits) -> Result<LoadReport> {
        let (world, report) = self.rebuilt(&self.rules, &Image::open(Sort::World, save)?, misfits)?;
        self.work.events.discard();
        self.replace_with(world);
        self.record_jump();
        Ok(report)
    }

    /// Puts new rules in force and keeps the live state. After an error the old rules stay.
    ///
    /// Bases that still have their default take the new one. Ids stay valid if no name
    /// has come or gone; [`Event::RulesReloaded`] says whether they did. Unread events keep the old ids, so drain
    /// them first.
    pub fn reload(&mut self, rules: &Rules, misfits: Misfits) -> Result<LoadReport> {
        let image = Imager::new(self, Defaults::Renewed).world();
        let (world, report) = self.rebuilt(rules, &image, misfits)?;
        let reloaded = Event::RulesReloaded { ids_changed: rules.names_hash() != self.rules.names_hash() };
        self.work.events.push_past_limit(reloaded);
        self.replace_with(world);
        self.on_tape(|tape, world| tape.begin_chapter(world, &Start::Reload));
        Ok(report)
    }

    /// One entity with its effects, items, titles and cooldowns, as bytes for [`import`](Self::import).
    ///
    /// Its parents, children and watches stay behind. So do the sources of its effects: each goes along as if it
    /// had just despawned, as its values and tags. Its timers stand still until it is imported.
    pub fn export(&self, entity: Entity) -> Result<Vec<u8>> {
        match self.living(entity)? {
            EntityIx::GLOBAL => {
                Err(Error::new(ErrorKind::Invalid, "`global` cannot be exported; save the world instead"))
            }
            entity => Ok(Imager::new(self, Defaults::Kept).entity(entity).seal(Sort::Entity)),
        }
    }

    /// Adds an exported entity to this world. It and its effects, modifiers and items get new handles;
    /// [`items`](Self::items) and [`effects`](Self::effects) list them in the order they had.
    pub fn import(&mut self, exported: &[u8], misfits: Misfits) -> Result<(Entity, LoadReport)> {
        self.import_linked(exported, &[], misfits)
    }

    /// The same with these parents from the start, so that its pools and conditions never see it without them.
    /// It is refused where [`link`](Self::link) would be.
    pub fn import_linked(
        &mut self,
        exported: &[u8],
        parents: &[(RelationId, Entity)],
        misfits: Misfits,
    ) -> Result<(Entity, LoadReport)> {
        let (given, parents, image) = (parents, self.parents(parents)?, Image::open(Sort::Entity, exported)?);
        validate::entity(&image)?;
        let mut findings = Findings::default();
        let mut import = |world: &mut World| -> Result<_> {
            let outcome =
                world.outfit(|outfitter| restore::entity(outfitter, &image, &parents, &mut findings))?;
            let Some((entity, report)) = outcome else { return Ok(None) };
            Ok(Some((world.state.entities.handle(entity), report.accepted(misfits)?)))
        };
        // A rehearsal finds any refusal while it can still be undone.
        while self.on_trial(&mut import)?.is_none() {}
        self.end_recorded_step();
        let imported = import(self)?.expect("an import goes as its rehearsal did");
        self.on_tape(|tape, world| {
            tape.begin_chapter(world, &Start::Import { exported: exported.to_vec(), parents: given.to_vec() })
        });
        Ok(imported)
    }

    /// One copy with its level, its affixes and what is in its sockets, as bytes for
    /// [`import_item`](Self::import_item). The copy stays; [discard](Self::discard_item) it to complete a move.
    pub fn export_item(&self, item: ItemHandle) -> Result<Vec<u8>> {
        Ok(Imager::new(self, Defaults::Kept).lone_item(self.copy(item)?).seal(Sort::Item))
    }

    /// Gives `owner` an exported copy to carry, under a new handle. If its item is no longer defined, that is
    /// [`Incompatible`](ErrorKind::Incompatible) whatever `misfits` says.
    pub fn import_item(
        &mut self,
        exported: &[u8],
        owner: Entity,
        misfits: Misfits,
    ) -> Result<(ItemHandle, LoadReport)> {
        let (index, image) = (self.living(owner)?, Image::open(Sort::Item, exported)?);
        validate::item(&image)?;
        let import = |world: &mut World| {
            let (copy, report) = world.outfit(|outfitter| restore::item(outfitter, &image, index))?;
            let gone =
                || Error::text(ErrorKind::Incompatible, format!("the item cannot be imported: {report}"));
            Ok((world.gear.handle(copy.ok_or_else(gone)?), report.accepted(misfits)?))
        };
        // A rehearsal finds any refusal while it can still be undone.
        self.on_trial(import)?;
        self.end_recorded_step();
        let imported = import(self)?;
        self.on_tape(|tape, world| {
            tape.begin_chapter(world, &Start::ImportItem { exported: exported.to_vec(), owner })
        });
        Ok(imported)
    }

    fn rebuilt(&self, rules: &Rules, image: &Image, misfits: Misfits) -> Result<(World, LoadReport)> {
        validate::world(image)?;
        let mut findings = Findings::default();
        loop {
            let mut world = World::blank(rules, &self.setup)?;
            if let Some(report) = world.outfit(|outfitter| restore::world(outfitter, image, &mut findings))? {
                return Ok((world, report.accepted(misfits)?));
            }
        }
    }

    fn replace_with(&mut self, mut world: World) {
        self.end_recorded_step();
        world.tape = self.tape.take();
        world.work.events.succeed(&mut self.work.events);
        world.work.journal.copy_from(&self.work.journal);
        world.work.replace_hits(std::mem::take(&mut self.work.hits));
        world.work.timers_fired = self.work.timers_fired;
        world.touch_all();
        *self = world;
    }
}
