//! Spawning.

use super::cycles::{NEWBORN, Proposal};
use super::link::TOO_MANY_ANCESTORS;
use super::{Coming, Engine, FirstLinks, Room, no_room};
use crate::definitions::Role;
use crate::error::Result;
use crate::formula::Formula;
use crate::index::*;
use crate::read::Context;
use crate::rules::Recipe;
use crate::state::{Keeper, ancestors_by};
use crate::{AttributeId, ErrorKind, Num};

/// The numbers that a spawn gives, whose ids have been checked.
type Bases = [(AttributeId, Num)];

impl<'w> Engine<'w> {
    pub fn spawn(&mut self, kind: Option<KindIx>, bases: &Bases, parents: &FirstLinks) -> Result<EntityIx> {
        for attribute in bases.iter().map(|(id, _)| AttributeIx::new(id.index)) {
            match self.plan.cell(attribute).recipe {
                _ if !self.plan.layouts.offset(kind, attribute.into()).is_present() => {
                    return Err(self.lacks(attribute));
                }
                Recipe::Stored | Recipe::Pool(_) => {}
                Recipe::Meta(_) => {
                    let message = "{} is a meta attribute and has no base to start with";
                    return Err(self.refusal(ErrorKind::Invalid, message, attribute));
                }
                _ => return Err(self.derived(attribute)),
            }
        }
        if !parents.is_empty() {
            self.check_ancestors(parents)?;
        }
        let (defs, mut room) = (&self.plan.defs, Room::default());
        if let Some(def) = kind.map(|kind| &defs.kinds[kind]) {
            let held =
                def.effects.iter().map(|&effect| Coming::new(effect, Keeper::Kind, super::Endowment::NONE));
            self.work.lists.coming.extend(held);
            room.counters = def.tags.iter().map(|&tag| defs.tag_depth(tag)).sum();
        }
        self.check_coming(
            NEWBORN,
            Proposal { newborn_kind: kind, newborn_parents: parents, ..Proposal::NOTHING },
            room,
        )?;
        self.check_entity_room(kind).inspect_err(|_| self.work.lists.coming.clear())?;
        Ok(self.spawn_unchecked(kind, bases, parents))
    }

    fn check_ancestors(&self, parents: &FirstLinks) -> Result<()> {
        let parent_of = |child, relation| match child {
            NEWBORN => parents.iter().find(|it| it.0 == relation).map(|it| it.1),
            _ => self.state.links.parent(child, relation),
        };
        ancestors_by(self.plan, NEWBORN, parent_of).map(drop).ok_or_else(|| no_room(TOO_MANY_ANCESTORS))
    }

    /// Carries out a spawn that has been checked, with the effects that are coming.
    pub fn spawn_unchecked(&mut self, kind: Option<KindIx>, bases: &Bases, parents: &FirstLinks) -> EntityIx {
        let serial = self.state.clock.next_serial();
        let entity = self.state.add_entity(self.plan, None, serial, kind);
        self.touch(entity);
        for (attribute, base) in bases.iter().map(|&(id, base)| (AttributeIx::new(id.index), base)) {
            if let (Recipe::Stored, Some(address)) =
                (&self.plan.cell(attribute).recipe, self.state.address(entity, attribute))
            {
                self.state.cells[address].set_base(base);
            }
        }
        for &tag in kind.map_or(&[][..], |kind| &self.plan.defs.kinds[kind].tags) {
            // The check has made sure of room for these.
            _ = self.add_tag(entity, tag, 1);
        }
        self.start_pools(entity, bases);
        for &(relation, parent) in parents {
            self.spread();
            self.relink(entity, relation, Some(parent));
        }
        self.settle();
        if !self.work.lists.coming.is_empty() {
            // The snapshots saw the pools without the held effects. Now they start again, with them.
            self.swap_held(entity, &|_, _| false, |engine| engine.start_pools(entity, bases));
        }
        self.start_pools_from_formulas(entity, bases);
        self.begin_held(entity);
        entity
    }

    pub fn check_entity_room(&self, kind: Option<KindIx>) -> Result<()> {
        let state = &*self.state;
        if !state.entities.has_room() || !state.links.has_room_for(state.entities.slot_count() + 1) {
            return Err(no_room("the world has no room for another entity; raise its `Capacity`"));
        }
        self.check_row_room(kind)
    }

    pub fn check_row_room(&self, kind: Option<KindIx>) -> Result<()> {
        if !self.state.cells.has_room_for(self.plan.layouts.of(kind)) {
            return Err(no_room(
                "the entity has more attributes than the world allows; widen `Capacity::kinds`",
            ));
        }
        Ok(())
    }

    /// Each pool, with the amount that the spawn or the kind gives it, and with its own formula for one.
    fn starting_amounts<'a>(
        &self,
        entity: EntityIx,
        bases: &'a Bases,
    ) -> impl Iterator<Item = (AttributeIx, Option<Num>, Option<&'w Formula>)> + use<'a, 'w> {
        let plan = self.plan;
        plan.layouts.of(self.state.entities[entity].kind).pools.iter().map(move |&(pool, of_kind)| {
            let given = bases.iter().rfind(|(id, _)| id.index == pool.get()).map(|given| given.1);
            let start = if let Role::Pool { start, .. } = &plan.defs.attributes[pool].role {
                start.as_ref()
            } else {
                None
            };
            (pool, given.or(of_kind), start)
        })
    }

    pub fn start_pools(&mut self, entity: EntityIx, bases: &Bases) {
        for (pool, given, start) in self.starting_amounts(entity, bases) {
            self.queue_pool_start(entity, pool, given.or(start.and_then(Formula::constant)));
        }
    }

    /// A formula for a starting amount may read anything, so it waits until all else is in place.
    pub fn start_pools_from_formulas(&mut self, entity: EntityIx, bases: &Bases) {
        for (pool, given, start) in self.starting_amounts(entity, bases) {
            if let (None, Some(start)) = (given, start) {
                let amount = self.once(start, &Context::of(entity));
                self.queue_pool_start(entity, pool, Some(amount));
                self.settle();
            }
        }
    }
}
