//! Entities, their links and their tags.

use arrayvec::ArrayVec;

use super::{Command, World};
use crate::engine::{FirstLinks, no_room};
use crate::error::Result;
use crate::index::*;
use crate::{AttributeId, Entity, Error, ErrorKind, KindId, RelationId, Spawn, TagId, limits};

impl World {
    /// Makes an entity, from a [`KindId`] or a [`Spawn`].
    #[inline]
    pub fn spawn(&mut self, spawn: impl Into<Spawn>) -> Result<Entity> {
        self.spawn_from(&spawn.into(), &[])
    }

    /// The same with these parents from the start, so that its pools start from what it inherits and reads of
    /// them. It is refused where [`link`](Self::link) would be.
    pub fn spawn_linked(
        &mut self,
        spawn: impl Into<Spawn>,
        parents: &[(RelationId, Entity)],
    ) -> Result<Entity> {
        self.spawn_from(&spawn.into(), &self.parents(parents)?)
    }

    pub(crate) fn parents(
        &self,
        parents: &[(RelationId, Entity)],
    ) -> Result<ArrayVec<(RelationIx, EntityIx), { limits::RELATIONS }>> {
        let mut checked = ArrayVec::new();
        for &(relation, parent) in parents {
            let relation = self.index(relation)?;
            if checked.iter().any(|&(listed, _)| listed == relation) {
                let message = "two parents are given by {}, and an entity can have one";
                return Err(Error::named(ErrorKind::Invalid, message, &self.rules, relation));
            }
            checked.push((relation, self.living(parent)?));
        }
        Ok(checked)
    }

    pub(super) fn spawn_from(&mut self, spawn: &Spawn, parents: &FirstLinks) -> Result<Entity> {
        self.record_with(|world| {
            let handles = |&(relation, parent)| {
                (world.rules.id_at::<RelationIx>(relation), world.state.entities.handle(parent))
            };
            Command::SpawnLinked {
                spawn: Box::new(spawn.clone()),
                parents: parents.iter().map(handles).collect(),
            }
        });
        let kind = self.index_or_none(spawn.kind)?;
        spawn.bases.iter().try_for_each(|&(attribute, _)| self.index(attribute).map(drop))?;
        if spawn.is_overfull {
            return Err(no_room(
                "a spawn takes at most `limits::SPAWN_BASES` bases; set the others afterwards",
            ));
        }
        let entity = self.command(|engine| engine.spawn(kind, &spawn.bases, parents))?;
        Ok(self.state.entities.handle(entity))
    }

    /// Removes an entity with its effects and items, and unlinks its children. Effects that name it as their
    /// source go on, with the values and tags that it has now.
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        self.record(|| Command::Despawn { entity });
        let entity = self.living(entity)?;
        if entity == EntityIx::GLOBAL {
            return Err(Error::new(ErrorKind::Invalid, "`global` always exists and cannot be despawned"));
        }
        self.outfit(|outfitter| {
            outfitter.forget(entity);
            outfitter.engine.despawn(entity);
        });
        Ok(())
    }

    /// Whether `entity` is alive in this world.
    pub fn contains(&self, entity: Entity) -> bool {
        self.state.entities.find(entity).is_some()
    }

    /// Every living entity but [`Entity::GLOBAL`], by [index](Entity::index).
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        let entities = &self.state.entities;
        entities.living().skip(1).map(|index| entities.handle(index))
    }

    /// The same from `index` on, at no cost for those before it, so that a long search can be spread over frames.
    #[doc(hidden)]
    pub fn entities_from(&self, index: u32) -> impl Iterator<Item = Entity> + '_ {
        let entities = &self.state.entities;
        entities.living_from(index.max(1)).map(|index| entities.handle(index))
    }

    /// The kind that an entity was spawned as.
    pub fn kind_of(&self, entity: Entity) -> Result<Option<KindId>> {
        let kind = self.state.entities[self.living(entity)?].kind;
        Ok(kind.map(|kind| self.rules.id_at(kind)))
    }

    /// The attributes that an entity has.
    pub fn attributes_of(&self, entity: Entity) -> Result<impl Iterator<Item = AttributeId> + '_> {
        let plan = self.rules.plan();
        Ok(self.state.attribute_cells(plan, self.living(entity)?).map(|(attribute, _)| plan.id(attribute)))
    }

    /// Makes `parent` the child's parent by `relation`, in place of any other.
    pub fn link(&mut self, child: Entity, relation: RelationId, parent: Entity) -> Result<()> {
        self.record(|| Command::Link { child, relation, parent });
        let (child, relation, parent) = (self.living(child)?, self.index(relation)?, self.living(parent)?);
        self.command(|engine| engine.link(child, relation, parent))
    }

    /// Leaves the child with no parent by `relation`. Having none already is no error.
    pub fn unlink(&mut self, child: Entity, relation: RelationId) -> Result<()> {
        self.record(|| Command::Unlink { child, relation });
        let (child, relation) = (self.living(child)?, self.index(relation)?);
        self.command(|engine| {
            engine.relink(child, relation, None);
            engine.settle();
        });
        Ok(())
    }

    /// The child's parent by `relation`.
    pub fn parent(&self, child: Entity, relation: RelationId) -> Result<Option<Entity>> {
        let parent = self.state.links.parent(self.living(child)?, self.index(relation)?);
        Ok(self.state.entities.optional_handle(parent))
    }

    /// The entities whose parent by `relation` this is. Their order may differ between equal worlds, so sort
    /// them before they decide anything.
    pub fn children(
        &self,
        parent: Entity,
        relation: RelationId,
    ) -> Result<impl Iterator<Item = Entity> + '_> {
        let children = self.state.links.children(self.living(parent)?, self.index(relation)?);
        Ok(children.map(|child| self.state.entities.handle(child)))
    }

    /// Gives an entity a tag `count` times.
    pub fn add_tag(&mut self, entity: Entity, tag: TagId, count: u32) -> Result<()> {
        self.record(|| Command::AddTag { entity, tag, count });
        let (entity, tag) = (self.living(entity)?, self.index(tag)?);
        self.command(|engine| engine.add_tag(entity, tag, count).map(|()| engine.settle()))
    }

    /// Takes a tag away `count` times, but no more often than [`add_tag`](Self::add_tag) gave it. What the
    /// entity's kind, effects and items give stays.
    pub fn remove_tag(&mut self, entity: Entity, tag: TagId, count: u32) -> Result<()> {
        self.record(|| Command::RemoveTag { entity, tag, count });
        let (entity, tag) = (self.living(entity)?, self.index(tag)?);
        self.command(|engine| {
            engine.remove_tag(entity, tag, count);
            engine.settle();
        });
        Ok(())
    }

    /// Whether an entity holds this tag or one beneath it.
    #[inline]
    pub fn has_tag(&self, entity: Entity, tag: TagId) -> Result<bool> {
        Ok(self.evaluator().has_tag(self.living(entity)?, self.index(tag)?))
    }

    /// How often an entity holds this tag and those beneath it.
    pub fn tag_count(&self, entity: Entity, tag: TagId) -> Result<u32> {
        Ok(self
            .state
            .counters
            .tag(self.living(entity)?, self.index(tag)?)
            .total
            .try_into()
            .unwrap_or(u32::MAX))
    }

    /// An entity's tags with their counts, implied parents included, in the order of their names.
    pub fn tags(&self, entity: Entity) -> Result<Vec<(TagId, u32)>> {
        let held = self.state.counters.tags(self.living(entity)?);
        let mut tags: Vec<(TagId, u32)> = held
            .map(|(tag, count)| (self.rules.id_at(tag), count.total.try_into().unwrap_or(u32::MAX)))
            .collect();
        tags.sort_unstable();
        Ok(tags)
    }

    /// A number that rises whenever an entity changes, if [changes are tracked](crate::WorldBuilder::track_changes).
    pub fn revision(&self) -> u64 {
        self.work.journal.revision()
    }

    /// The living entities, `global` too, whose own state has changed since [`revision`](Self::revision) returned
    /// this number: those that need saving or sending. A value that moves only because of another entity, or
    /// a timer that merely runs down, is no change; gaining or losing a child is one, if content counts or sums
    /// children. It is an error unless changes are [tracked](crate::WorldBuilder::track_changes).
    pub fn changed_since(&self, revision: u64) -> Result<impl Iterator<Item = Entity> + '_> {
        if !self.work.journal.is_kept {
            return Err(Error::new(
                ErrorKind::Invalid,
                "changes are not tracked; build the world with `track_changes(true)`",
            ));
        }
        let entities = &self.state.entities;
        Ok(self
            .work
            .journal
            .since(revision)
            .filter(|&index| entities.contains(index) && entities.is_alive(index))
            .map(|index| entities.handle(index)))
    }
}
