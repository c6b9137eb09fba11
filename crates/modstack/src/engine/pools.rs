//! Pools: their amounts, how those follow their bounds, and their running out.

use super::Engine;
use super::settle::Reactor;
use super::write::Cause;
use crate::definitions::{Occasion, PoolPolicy};
use crate::index::*;
use crate::read::Extra;
use crate::rules::Bounds;
use crate::state::Stamp;
use crate::{Event, Num};

impl Engine<'_> {
    /// Fits `amount` to `bounds` and gives it to a pool. Returns it.
    #[inline(always)]
    pub(super) fn set_amount(
        &mut self,
        entity: EntityIx,
        pool: AttributeIx,
        address: Address,
        amount: Num,
        bounds: Bounds,
        cause: &Cause<'_>,
    ) -> Num {
        let new = bounds.fit(amount);
        let old = self.state.cells[address].replace_value(new);
        if old != new {
            self.note_written(entity, pool, [old, new], cause);
            self.pool_moved(entity, pool.into(), old);
            if new == bounds.min && new < old {
                self.work.reactions.depleted.push((entity, pool));
            }
        }
        new
    }

    /// No subscription comes or goes in what is left of such a write, so subscribers need not wait for the queue.
    #[inline(always)]
    fn pool_moved(&mut self, entity: EntityIx, pool: Node, old: Num) {
        let plan = &self.plan.nodes[pool];
        if !plan.sums.is_empty() {
            self.share_changed(entity, pool, Some(old));
        }
        if plan.has_dependents {
            self.changed(entity, pool);
        } else if self.state.entities[entity].may_have_subscribers(pool) {
            self.tell_subscribers(entity, pool);
        }
    }

    /// Gives a pool the amount that it starts with.
    fn start_at(&mut self, entity: EntityIx, pool: AttributeIx, address: Address, amount: Num) {
        let old = self.state.cells[address].replace_value(amount);
        self.share_changed(entity, pool.into(), Some(old));
        self.changed(entity, pool.into());
    }

    /// Has a pool follow its bounds, once all that they depend on has settled.
    #[inline]
    pub(super) fn queue_pool(&mut self, entity: EntityIx, pool: AttributeIx) -> Option<Address> {
        let address = self.state.address(entity, pool)?;
        if matches!(self.state.cells[address].stamp(), Stamp::FIRST_EPOCH | Stamp::STALE) {
            self.state.cells[address].restamp(Stamp::FOLLOWING);
            let tie = u64::from(entity.get()) << 32 | u64::from(pool.get());
            self.queue_reaction(pool.into(), tie, Reactor::Pool(entity, pool));
        }
        Some(address)
    }

    /// Has a pool start at `amount` or else at its max, as soon as its bounds are known.
    pub fn queue_pool_start(&mut self, entity: EntityIx, pool: AttributeIx, amount: Option<Num>) {
        let Some(address) = self.queue_pool(entity, pool) else { return };
        let is_full = amount.is_none() && self.plan.defs.attributes[pool].max.is_some();
        self.start_at(entity, pool, address, amount.unwrap_or_default());
        self.state.cells[address].restamp(if is_full { Stamp::STARTING_FULL } else { Stamp::STARTING });
    }

    /// Has a pool that is queued to start follow on from this max instead.
    pub fn resume_pool(&mut self, pool: AttributeIx, address: Address, max: Num) {
        if let Some(plan) = self.plan.cell(pool).pool() {
            self.state.cells[address].restamp(Stamp::FOLLOWING);
            self.state.cells.set_bounds(plan, address, Bounds { min: Num::MIN, max });
        }
    }

    #[inline]
    pub(super) fn fit_pool(&mut self, entity: EntityIx, pool: AttributeIx, cause: &Cause<'_>) {
        let (Some(address), Some(plan)) = (self.state.address(entity, pool), self.plan.cell(pool).pool())
        else {
            return;
        };
        let (old, new) = (self.state.cells.bounds(plan, address), self.evaluator().bounds(entity, pool));
        self.state.cells.set_bounds(plan, address, new);
        let amount = self.state.cells[address].value();
        match self.state.cells[address].restamp(Stamp::FIRST_EPOCH) {
            Stamp::STARTING_FULL => self.start_at(entity, pool, address, new.fit(new.max)),
            Stamp::STARTING => self.start_at(entity, pool, address, new.fit(amount)),
            _ => {
                _ = self.set_amount(
                    entity,
                    pool,
                    address,
                    followed(plan.policy, amount, old.max, new.max),
                    new,
                    cause,
                )
            }
        }
    }

    #[inline(always)]
    pub(super) fn announce_depletions(&mut self, cause: &Cause<'_>) {
        if !self.work.reactions.depleted.is_empty() {
            self.announce_each_depletion(cause);
        }
    }

    #[inline(never)]
    fn announce_each_depletion(&mut self, cause: &Cause<'_>) {
        if let Some(firing) = self.work.mid_step.firing {
            return self.put_off_depletions(firing, cause);
        }
        let ((effect, source), context) = (self.named(cause), cause.context);
        for position in self.work.reactions.held_back..self.work.reactions.depleted.len() {
            let (holder, pool) = self.work.reactions.depleted[position];
            let (entity, occasion) = (self.state.entities.handle(holder), Occasion::Depleted(pool));
            self.emit(Event::Depleted { entity, attribute: self.plan.id(pool), source, effect, context });
            if self.state.entities[holder].may_listen_for(self.plan.occasion_bit(occasion)) {
                self.fire_triggers(holder, occasion, cause.source(), cause, &Extra::Nothing);
            }
        }
        self.work.reactions.depleted.truncate(self.work.reactions.held_back);
    }
}

/// A pool's amount once its max has gone from `old` to `new`, before it is fitted to its bounds.
#[inline]
pub(crate) fn followed(policy: PoolPolicy, amount: Num, old: Num, new: Num) -> Num {
    match policy {
        _ if old == new => amount,
        PoolPolicy::Clamp => amount,
        PoolPolicy::KeepRatio => amount.mul_div(new, old).unwrap_or(new),
        PoolPolicy::KeepMissing => {
            Num::saturating_from_raw(i128::from(amount.raw()) + i128::from(new.raw()) - i128::from(old.raw()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rules, World};

    #[test]
    fn a_bleed_meter_tells_its_subscribers_without_the_queue() {
        let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg")).unwrap();
        let mut world = World::new(&rules).unwrap();
        let warrior = EntityIx::new(world.spawn(rules.kind("warrior").unwrap()).unwrap().index);
        let bleed = AttributeIx::new(rules.attribute("Bleed").unwrap().index);
        world.command(|engine| {
            let address = engine.state.address(warrior, bleed).unwrap();
            let bounds = engine.evaluator().bounds(warrior, bleed);
            engine.set_amount(warrior, bleed, address, Num::ONE, bounds, &Cause::NOBODY);
            assert!(engine.work.changes.is_empty() && !engine.work.reviews.is_empty());
        });
    }
}
