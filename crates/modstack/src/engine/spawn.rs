//! Spawning.

use super::cycles::NEWBORN;
use super::{Engine, Held, no_room};
use crate::definitions::Role;
use crate::dense::NONE;
use crate::error::Result;
use crate::read::Scope;
use crate::rules::Recipe;
use crate::state::{Alertness, GLOBAL, Holdings, Keeper, Place};
use crate::{AttributeId, Error, ErrorKind, Num, Table};

impl<'w> Engine<'w> {
    /// Spawns an entity of a kind, or of none if that is `NONE`. The ids in `bases` have been checked.
    pub fn spawn(&mut self, kind: u32, bases: &[(AttributeId, Num)]) -> Result<u32> {
        let def = self.plan.defs.kinds.get(kind as usize);
        for &(AttributeId { index: attribute, .. }, _) in bases {
            match self.plan.cells[attribute].recipe {
                _ if self.plan.layouts.offset(kind, attribute) == NONE => {
                    return Err(self.lacks(attribute));
                }
                Recipe::Stored | Recipe::Pool(_) => {}
                Recipe::Meta => {
                    let message = "{} is a meta attribute and has no base to start with";
                    return Err(Error::named(
                        ErrorKind::Invalid,
                        message,
                        self.rules,
                        Table::Attributes,
                        attribute,
                    ));
                }
                _ => return Err(self.derived(attribute)),
            }
        }
        let held = def.map_or(&[][..], |def| &def.effects);
        self.work.coming.extend(held.iter().map(|&effect| Held::new(effect, Keeper::Kind, NONE)));
        self.check_held(NEWBORN, &|_| false, Some(kind))?;
        self.check_entity_room(kind).inspect_err(|_| self.work.coming.clear())?;
        Ok(self.bring_forth(kind, bases))
    }

    /// Carries out a spawn that has been checked, with the effects in `Work::coming`.
    pub fn bring_forth(&mut self, kind: u32, bases: &[(AttributeId, Num)]) -> u32 {
        let def = self.plan.defs.kinds.get(kind as usize);
        let entity = self.state.entities.holdings.insert(Holdings::EMPTY);
        let serial = self.state.clock.next_serial();
        self.install_entity(entity, serial, kind);
        for &(attribute, base) in bases {
            if let Some(address) = self.state.address(self.plan, entity, attribute.index) {
                self.state.cells[address].base = base;
            }
        }
        for &tag in def.map_or(&[][..], |def| &def.tags) {
            // The check has made sure of room for these.
            _ = self.add_tag(entity, tag, 1);
        }
        self.start_pools(entity, bases);
        self.settle();
        if !self.work.coming.is_empty() {
            // The snapshots saw the pools without the held effects. Now they start again, with them.
            self.swap_held(entity, &|_| false, |engine| engine.start_pools(entity, bases));
        }
        self.start_pools_from_formulas(entity, bases);
        self.begin_held(entity);
        entity
    }

    pub fn check_entity_room(&self, kind: u32) -> Result<()> {
        let state = &*self.state;
        if !state.entities.holdings.has_room(1)
            || !state.links.has_room_for(state.entities.holdings.slot_count() + 1)
        {
            return Err(no_room("the world has no room for another entity; raise its `Capacity`"));
        }
        self.check_row_room(kind)
    }

    pub fn check_row_room(&self, kind: u32) -> Result<()> {
        if !self.state.cells.has_room_for(self.plan.layouts.of(kind)) {
            return Err(no_room(
                "the entity has more attributes than the world allows; widen `Capacity::kinds`",
            ));
        }
        Ok(())
    }

    /// Gives an entity's slot its row and its link to `global`. Its pools have yet to start.
    pub fn install_entity(&mut self, entity: u32, serial: u32, kind: u32) {
        let layout = self.plan.layouts.of(kind);
        let has_live_bounds =
            layout.pools.iter().any(|&(pool, _)| matches!(self.plan.cells[pool].recipe, Recipe::Pool(None)));
        let alertness = if has_live_bounds { Alertness::Pools } else { Alertness::Quiet };
        self.state.entities[entity] =
            Holdings { kind, least_alertness: alertness, alertness, ..Holdings::EMPTY };
        let row = self.state.cells.add_row(layout);
        self.state.entities.set_place(entity, Place { serial, row, layout: layout.start, lineage: NONE });
        self.state.links.make_room_for(entity);
        if entity != GLOBAL {
            self.state.links.attach(entity, self.plan.graph.global_relation, GLOBAL, alertness);
        }
        self.touch(entity);
    }

    /// The amount that the spawn or the kind gives a pool.
    fn given_amounts<'a>(
        &self,
        entity: u32,
        bases: &'a [(AttributeId, Num)],
    ) -> impl Iterator<Item = (u32, Option<Num>)> + use<'a, 'w> {
        let pools = &self.plan.layouts.of(self.state.entities[entity].kind).pools;
        pools.iter().map(|&(pool, of_kind)| {
            (pool, bases.iter().rfind(|(id, _)| id.index == pool).map(|given| given.1).or(of_kind))
        })
    }

    pub fn start_pools(&mut self, entity: u32, bases: &[(AttributeId, Num)]) {
        for (pool, amount) in self.given_amounts(entity, bases) {
            let constant = match &self.plan.defs.attributes[pool].role {
                Role::Pool {
                    start: Some(crate::formula::Formula { expr: crate::formula::Expr::Const(start), .. }),
                    ..
                } => Some(*start),
                _ => None,
            };
            self.queue_pool_start(entity, pool, amount.or(constant));
        }
    }

    /// A formula for a starting amount may read anything, so it waits until all else is in place.
    pub fn start_pools_from_formulas(&mut self, entity: u32, bases: &[(AttributeId, Num)]) {
        for (pool, amount) in self.given_amounts(entity, bases) {
            if let (None, Role::Pool { start: Some(start), .. }) =
                (amount, &self.plan.defs.attributes[pool].role)
            {
                let amount = self.once(start, &Scope::of(entity));
                self.queue_pool_start(entity, pool, Some(amount));
                self.settle();
            }
        }
    }
}
