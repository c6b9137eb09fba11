//! Entities: where their cells are, the lists that they own, and masks that say what they have.

use std::ops::{Index, IndexMut};

use super::{Attention, Epoch, Lineage, Sizes, Soundness, State, ensure};
use crate::Entity;
use crate::index::*;
use crate::rules::{HitSorts, LayoutStart, Plan};
use crate::store::{Arena, Column, List, rewind_fields};

/// What every read needs, kept apart so that it stays in the processor's cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    /// 0 if the slot is vacant.
    pub serial: u32,
    pub row: Address,
    /// [`LayoutStart::NO_CELLS`] unless it is alive.
    pub layout: LayoutStart,
    pub lineage: Lineage,
}

impl Location {
    fn vacant() -> Location {
        Location { serial: 0, row: Address::new(0), layout: LayoutStart::NO_CELLS, lineage: Lineage::NONE }
    }

    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        self.layout != LayoutStart::NO_CELLS
    }
}

/// Those of all entities, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Locations<'a>(&'a [Location]);

impl Locations<'_> {
    #[inline(always)]
    pub fn of(self, entity: Entity) -> Option<Location> {
        self.0.get(entity.index as usize).copied().filter(|it| it.serial == entity.serial)
    }
}

/// A mask may have a bit too many, which costs a wasted look. It never lacks one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EntityRecord {
    /// Exactly which of the tags that have a bit it holds.
    pub(super) tag_bits: u64,
    /// A mask of its nodes that have subscriptions.
    pub(super) subscribed: u64,
    /// A mask of the occasions that its triggers and absorbs listen for.
    pub(super) listening: u64,
    /// The sorts of hit that its triggers could answer.
    pub answers: HitSorts,
    pub draws: u64,
    /// A mask of the attributes on which it holds hit-gated modifiers, and the number of those.
    pub(super) hit_gated: u32,
    pub(super) hit_gated_count: u32,
    /// A mask of the tags by which a `removes` could end one of its instances.
    pub(super) removable: u32,
    pub(super) immunities: u32,
    /// The active, waiting and prepared effects whose source it is.
    pub(super) named_by: u32,
    pub(super) children: u32,
    /// Instances, oldest first.
    pub(super) applied: List<InstanceIx>,
    pub(super) held: List<InstanceIx>,
    /// Those with an absorb or a trigger that a write sets off.
    pub(super) listeners: List<InstanceDetailsIx>,
    pub(super) added: List<AddedIx>,
    /// Values that it or its children cached before this epoch may have missed an inherited change.
    pub(super) passed_at: Epoch,
    /// Its share of the entries that [`Counters`](super::Counters) has promised.
    pub(super) promised: u32,
    pub kind: Option<KindIx>,
    /// The list in which its parents keep it.
    pub(super) attention: Attention,
}

impl EntityRecord {
    #[inline(always)]
    pub fn has_tag_bit(&self, bit: u64) -> bool {
        self.tag_bits & bit != 0
    }

    #[inline(always)]
    pub fn may_have_subscribers(&self, node: Node) -> bool {
        self.subscribed & node.bit() != 0
    }

    #[inline(always)]
    pub fn may_listen_for(&self, occasion_bit: u64) -> bool {
        self.listening & occasion_bit != 0
    }

    #[inline(always)]
    pub fn may_have_removable(&self, tag_mask: u32) -> bool {
        self.removable & tag_mask != 0
    }

    /// A word from each end of the record, to bring all of it into the processor's cache.
    #[inline(always)]
    pub fn both_ends(&self) -> u64 {
        self.listening ^ self.attention as u64
    }

    #[inline(always)]
    pub fn has_immunities(&self) -> bool {
        self.immunities > 0
    }

    #[inline(always)]
    pub fn has_children(&self) -> bool {
        self.children > 0
    }
}

#[derive(Debug)]
pub(crate) struct Entities {
    locations: Column<EntityIx, Location>,
    records: Arena<EntityIx, EntityRecord>,
}

rewind_fields!(Entities { locations, records });

impl Entities {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { locations: Column::new(sizes.entities), records: Arena::new(sizes.entities) }
    }

    /// The living entity that `entity` names.
    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<EntityIx> {
        self.locate(entity).filter(Location::is_alive).map(|_| EntityIx::new(entity.index))
    }

    /// One that is not alive has a location without cells.
    #[inline(always)]
    pub fn locate(&self, entity: Entity) -> Option<Location> {
        self.locations().of(entity)
    }

    #[inline(always)]
    pub fn locations(&self) -> Locations<'_> {
        Locations(&self.locations)
    }

    #[inline(always)]
    pub fn location(&self, entity: EntityIx) -> &Location {
        &self.locations[entity]
    }

    #[inline(always)]
    pub fn handle(&self, entity: EntityIx) -> Entity {
        Entity { index: entity.get(), serial: self.locations[entity].serial }
    }

    #[inline(always)]
    pub fn optional_handle(&self, entity: Option<EntityIx>) -> Option<Entity> {
        entity.map(|entity| self.handle(entity))
    }

    /// False for a source that is only remembered.
    #[inline(always)]
    pub fn is_alive(&self, entity: EntityIx) -> bool {
        self.locations[entity].is_alive()
    }

    /// Whether this slot has a living or a remembered entity.
    pub fn contains(&self, entity: EntityIx) -> bool {
        self.locations.get(entity).is_some_and(|location| location.serial != 0)
    }

    /// Living and remembered entities.
    pub fn indices(&self) -> impl Iterator<Item = EntityIx> {
        self.locations.indexed().filter(|(_, location)| location.serial != 0).map(|(entity, _)| entity)
    }

    pub fn living(&self) -> impl Iterator<Item = EntityIx> {
        self.indices().filter(|&entity| self.is_alive(entity))
    }

    pub fn living_from(&self, first: u32) -> impl Iterator<Item = EntityIx> {
        let is_living = |&entity: &EntityIx| self.locations[entity].serial != 0 && self.is_alive(entity);
        (first..self.locations.len() as u32).map(EntityIx::new).filter(is_living)
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.records.occupied()
    }

    pub fn has_room(&self) -> bool {
        self.records.has_room(1)
    }

    pub fn slot_count(&self) -> u32 {
        self.records.slot_count()
    }

    pub fn vacancies(&self) -> &[EntityIx] {
        self.records.vacancies()
    }

    pub fn lay_out(&mut self, slots: u32, vacancies: &[u32]) -> bool {
        self.records.lay_out(slots, vacancies, EntityRecord::default())
    }

    pub(super) fn set_lineage(&mut self, entity: EntityIx, lineage: Lineage) {
        self.locations[entity].lineage = lineage;
    }

    /// Counts one more effect whose source it is, so that it is remembered if it despawns.
    #[inline(always)]
    pub fn retain_source(&mut self, source: Option<EntityIx>) {
        if let Some(source) = source {
            self.records[source].named_by += 1;
        }
    }
}

impl State {
    /// Adds an entity with its row and its link to `global`. Its pools have yet to start.
    pub fn add_entity(
        &mut self,
        plan: &Plan,
        slot: Option<EntityIx>,
        serial: u32,
        kind: Option<KindIx>,
    ) -> EntityIx {
        let layout = plan.layouts.of(kind);
        let record =
            EntityRecord { kind, attention: Attention::for_layout(layout), ..EntityRecord::default() };
        let (entity, row) = (self.entities.records.insert_at(slot, record), self.cells.add_row(layout));
        self.entities.locations.reach(entity, Location::vacant());
        self.entities.locations[entity] =
            Location { serial, row, layout: layout.start, lineage: Lineage::NONE };
        self.links.make_room_for(entity);
        if entity != EntityIx::GLOBAL {
            self.links.attach(entity, plan.graph.global_relation, EntityIx::GLOBAL, record.attention);
        }
        entity
    }

    /// Makes an entity one that is only remembered. From now on its cells are read as they stand.
    pub fn withdraw(&mut self, plan: &Plan, entity: EntityIx) {
        for (attribute, address) in self.attribute_cells(plan, entity) {
            self.detach_bucket(entity, attribute, address);
        }
        self.entities.locations[entity].layout = LayoutStart::NO_CELLS;
        self.links.detach(entity, plan.graph.global_relation, self.entities[entity].attention);
    }

    /// Reverses [`Entities::retain_source`]. A despawned source goes with the last effect that names it.
    #[inline(always)]
    pub fn release_source(&mut self, plan: &Plan, source: Option<EntityIx>) {
        if let Some(source) = source {
            let named_by = &mut self.entities.records[source].named_by;
            *named_by -= 1;
            if *named_by == 0 && !self.entities.is_alive(source) {
                self.forget(plan, source);
            }
        }
    }

    #[inline(never)]
    fn forget(&mut self, plan: &Plan, entity: EntityIx) {
        self.clear_tags(entity);
        self.cells.free_row(plan.layouts.of(self.entities[entity].kind), self.entities.locations[entity].row);
        self.entities.locations[entity] = Location::vacant();
        self.entities.records.free(entity);
    }

    pub(super) fn validate_entities(&self) -> Soundness {
        let entities = &self.entities;
        let is_vacant = |&entity: &EntityIx| !entities.contains(entity);
        ensure(entities.vacancies().iter().all(is_vacant), "an entity's slot is both used and vacant")?;
        ensure(entities.indices().count() == entities.count() as usize, "an entity's slot is lost")?;
        let mut names = vec![0; entities.slot_count() as usize];
        let sources = self.instances.all().map(|(_, instance)| instance.source);
        for source in sources.chain(self.prepared_effects().map(|(_, it)| it.request.source)).flatten() {
            ensure(entities.contains(source), "an effect's source is missing")?;
            names[source.as_usize()] += 1;
        }
        entities.indices().try_for_each(|entity| {
            ensure(entities[entity].named_by == names[entity.as_usize()], "a source's count is wrong")?;
            ensure(
                entities.is_alive(entity) || entities[entity].named_by > 0,
                "a source is remembered in vain",
            )
        })
    }
}

impl Index<EntityIx> for Entities {
    type Output = EntityRecord;
    #[inline(always)]
    fn index(&self, entity: EntityIx) -> &EntityRecord {
        &self.records[entity]
    }
}

impl IndexMut<EntityIx> for Entities {
    #[inline(always)]
    fn index_mut(&mut self, entity: EntityIx) -> &mut EntityRecord {
        &mut self.records[entity]
    }
}
