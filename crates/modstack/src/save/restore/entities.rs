//! Restores entities with their bases, tags, parents and watches.

use std::collections::BTreeMap;

use super::Restorer;
use super::findings::{Shed, Stage};
use crate::engine::{NO_DETAILS, ProposedLink, followed, no_room};
use crate::error::Result;
use crate::index::*;
use crate::rules::Recipe;
use crate::save::format::{EntityRecord, Stored};
use crate::{AttributeId, ErrorKind, Num, limits};

impl Restorer<'_, '_> {
    pub(super) fn place_entity(&mut self, record: &EntityRecord) -> Result<()> {
        let mut kind = record.kind.map(|kind| self.names.require(kind)).transpose()?.flatten();
        if let Some(cycle) = self.findings.shed.get(&(record.index, Shed::Kind))
            && let Some(kind) = kind.take()
        {
            self.names
                .misfit(kind, &format!("is taken from an entity, which cannot hold its effects: {cycle}"));
        }
        let (slot, engine) = (self.slot(record.index), &mut self.outfitter.engine);
        match slot {
            None => engine.check_entity_room(kind)?,
            Some(EntityIx::GLOBAL) => {}
            Some(_) => engine.check_row_room(kind)?,
        }
        let serial = if slot.is_some() { record.serial } else { engine.state.clock.next_serial() };
        let entity = engine.state.add_entity(self.plan, slot, serial, kind);
        engine.touch(entity);
        engine.state.entities[entity].draws = record.draws;
        self.entities.insert(record.index, entity);
        if record.is_gone {
            return self.remember(entity, record);
        }
        self.restore_bases(entity, record)?;
        self.restore_tags(entity, kind, record)
    }

    pub(super) fn restore_bases(&mut self, entity: EntityIx, record: &EntityRecord) -> Result<()> {
        let mut pools = BTreeMap::new();
        for &(name, stored) in &record.attributes {
            let Some(attribute) = self.names.require::<AttributeIx>(name)? else { continue };
            let (base, max) = match stored {
                Stored::Pool { amount, max } => (amount, Some(max)),
                Stored::Base(base) | Stored::Remembered { base, .. } => (base, None),
            };
            let state = &mut *self.outfitter.engine.state;
            match (state.address(entity, attribute), &self.plan.cell(attribute).recipe) {
                (None, _) => self.names.misfit(attribute, "is no longer one that the entity's kind has"),
                (Some(address), Recipe::Stored) => state.cells[address].set_base(base),
                (Some(_), Recipe::Pool(_)) => _ = pools.insert(attribute, (base, max)),
                _ => self.names.misfit(attribute, "no longer has a stored base"),
            }
        }
        let engine = &mut self.outfitter.engine;
        let given: Vec<(AttributeId, Num)> =
            pools.iter().map(|(&pool, &(amount, _))| (self.plan.id(pool), amount)).collect();
        engine.start_pools(entity, &given);
        for (pool, (amount, max)) in pools {
            let (Some(address), Some(max)) = (engine.state.address(entity, pool), max) else {
                continue;
            };
            // If its max is another now, it follows as it would in play.
            match self.plan.cell(pool).pool().and_then(|plan| Some((plan.policy, plan.constant_bounds()?))) {
                Some((policy, bounds)) => {
                    engine.queue_pool_start(entity, pool, Some(followed(policy, amount, max, bounds.max)));
                }
                None => engine.resume_pool(pool, address, max),
            }
        }
        Ok(())
    }

    /// Pools that the image lacks, and whose starting amount is a formula.
    pub(super) fn start_new_pools(&mut self) {
        for (entity, record) in self.living() {
            let stored = record
                .attributes
                .iter()
                .filter_map(|&(name, _)| self.names.find::<AttributeIx>(name).ok()?);
            let stored: Vec<_> = stored.map(|attribute| (self.plan.id(attribute), Num::ZERO)).collect();
            self.outfitter.engine.start_pools_from_formulas(entity, &stored);
        }
    }

    /// The tags that its kind gave make way for those that it gives now.
    fn restore_tags(&mut self, entity: EntityIx, kind: Option<KindIx>, record: &EntityRecord) -> Result<()> {
        let given = record.kind.and_then(|kind| self.image.sections.kind_tags.get(&kind));
        let mut loose: BTreeMap<_, _> = record.tags.iter().copied().collect();
        for name in given.into_iter().flatten() {
            loose.entry(*name).and_modify(|count| *count = count.saturating_sub(1));
        }
        let (mut counts, mut innate) = (BTreeMap::<TagIx, u32>::new(), BTreeMap::<TagIx, u32>::new());
        for (name, count) in loose.into_iter().filter(|&(_, count)| count > 0) {
            if let Some(tag) = self.names.require(name)? {
                let total = counts.entry(tag).or_default();
                *total = total.saturating_add(count.try_into().unwrap_or(u32::MAX));
            }
        }
        for &tag in kind.into_iter().flat_map(|kind| &self.plan.defs.kinds[kind].tags) {
            *innate.entry(tag).or_default() += 1;
        }
        for (tag, innate) in innate {
            let total = counts.entry(tag).or_default();
            // Format 1 does not say which were the kind's, so those that could have been are taken to be.
            *total = if given.is_some() { total.saturating_add(innate) } else { innate.max(*total) };
        }
        counts.into_iter().try_for_each(|(tag, count)| self.outfitter.engine.add_tag(entity, tag, count))
    }

    /// What the rules no longer define, no formula can read, so a remembered source loses nothing by it.
    fn remember(&mut self, entity: EntityIx, record: &EntityRecord) -> Result<()> {
        let (plan, engine) = (self.plan, &mut self.outfitter.engine);
        engine.state.withdraw(plan, entity);
        // It is released once every effect that names it is back.
        engine.state.entities.retain_source(Some(entity));
        for (attribute, address) in engine.state.attribute_cells(plan, entity) {
            let (base, cell) =
                (engine.state.stored(plan, attribute, address), &mut engine.state.cells[address]);
            cell.set_base(base);
            cell.replace_value(base);
        }
        for &(name, stored) in &record.attributes {
            let attribute = self.names.find::<AttributeIx>(name)?;
            let address =
                attribute.and_then(|attribute| engine.state.remembered_address(plan, entity, attribute));
            if let (Some(address), Stored::Remembered { base, value }) = (address, stored) {
                engine.state.cells[address].set_base(base);
                engine.state.cells[address].replace_value(value);
            }
        }
        for &(name, total) in record.tags.iter().filter(|(_, total)| *total > 0) {
            let Some(tag) = self.names.find::<TagIx>(name)? else { continue };
            if !engine.state.counters.has_room(1) {
                return Err(no_room(NO_DETAILS));
            }
            engine.state.remember_tag(entity, tag, plan.tags[tag].bit, total);
        }
        Ok(())
    }

    pub(super) fn restore_parents(&mut self) -> Result<()> {
        for (child, record) in self.living() {
            for &(name, parent) in &record.parents {
                let Some(relation) = self.names.require::<RelationIx>(name)? else { continue };
                let (engine, parent) = (&mut self.outfitter.engine, EntityIx::new(parent));
                if engine.state.links.parent(child, relation).is_some() {
                    self.names.misfit(relation, "would give an entity two parents");
                    continue;
                }
                let (key, link) =
                    ((record.index, Shed::Parent(name)), ProposedLink { child, relation, parent });
                let shed = self.findings.shed.get(&key).cloned();
                let Some(why) = shed.or_else(|| Some(engine.check_link(link, usize::MAX).err()?.to_string()))
                else {
                    engine.relink(child, relation, Some(parent));
                    continue;
                };
                self.names.misfit(relation, &format!("cannot be linked: {why}"));
                if self.findings.stage == Stage::SeekingCycles {
                    self.findings.shed.insert(key, why);
                }
            }
        }
        Ok(())
    }

    /// The caller has asked for these links, so one that cannot be made refuses the import.
    pub(super) fn link_arrival(&mut self) -> Result<()> {
        let (child, engine) = (self.first(), &mut self.outfitter.engine);
        for &(relation, parent) in self.parents {
            engine.check_link(ProposedLink { child, relation, parent }, limits::CHAIN)?;
            engine.spread();
            engine.relink(child, relation, Some(parent));
        }
        Ok(())
    }

    /// A watch is no part of the game's state, so one that no longer fits just ends.
    pub(super) fn restore_watches(&mut self, entity: EntityIx, record: &EntityRecord) -> Result<()> {
        for &(name, last) in &record.watches {
            let Some(attribute) = self.names.find::<AttributeIx>(name)? else { continue };
            let engine = &mut self.outfitter.engine;
            match engine.add_watch(entity, attribute, last) {
                Ok(watch) => engine.queue_watch(watch),
                Err(error) if error.kind() == ErrorKind::Capacity => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }
}
