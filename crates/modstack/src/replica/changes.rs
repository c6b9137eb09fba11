//! Follows a server's world at the cost of what changes in it.

use std::collections::BTreeSet;

use crate::World;
use crate::error::Result;
use crate::index::*;
use crate::state::{Epoch, Subscriber};

/// How far a world has been followed.
#[derive(Debug)]
pub struct Tracker {
    revision: u64,
    /// It moves with every inherited change, so while it stands still no child needs a look.
    epoch: Epoch,
}

impl Tracker {
    /// Starts from the world as it is. It fails unless the world tracks changes.
    pub fn new(world: &World) -> Result<Tracker> {
        world.changed_since(0).map(drop)?;
        Ok(Tracker { revision: world.revision(), epoch: world.state.cells.last_epoch() })
    }

    /// The indices of the entities whose facts may differ since the last call, despawned ones included.
    pub fn changed(&mut self, world: &World) -> BTreeSet<u32> {
        let (plan, state) = (world.rules.plan(), &world.state);
        let last = std::mem::replace(&mut self.revision, world.revision());
        let mut pending: Vec<_> = match last <= self.revision {
            true => world.work.journal.since(last).collect(),
            false => state.entities.indices().collect(),
        };
        let is_inherited = std::mem::replace(&mut self.epoch, state.cells.last_epoch()) != self.epoch;
        let mut changed = BTreeSet::new();
        while let Some(entity) = pending.pop() {
            if !changed.insert(entity.get()) || !state.entities.contains(entity) {
                continue;
            }
            for subscription in state.subscriptions.to_entity(entity) {
                if let Subscriber::Term(term) = subscription.subscriber {
                    pending.push(state.modifiers.term(term).holder);
                }
            }
            if !state.entities.is_alive(entity) {
                continue;
            }
            for relation in plan.defs.relations.indices() {
                if !plan.relations[relation].sums.is_empty() {
                    pending.extend(state.links.parent(entity, relation));
                }
                if is_inherited {
                    pending.extend(state.links.children(entity, relation));
                }
            }
            if is_inherited && entity == EntityIx::GLOBAL {
                pending.extend(state.entities.indices());
            }
        }
        changed
    }
}
