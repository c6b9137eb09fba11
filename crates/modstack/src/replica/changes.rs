//! Follows a server's world at the cost of what changes in it.

use std::collections::BTreeSet;

use crate::World;
use crate::dense::NONE;
use crate::error::Result;
use crate::rules::graph::{Node, Whose};
use crate::state::{Alertness, GLOBAL, Interest};

/// How far a world has been followed.
#[derive(Debug)]
pub struct Tracker {
    revision: u64,
    /// These move with every inherited change, so while they stand still no child needs a look.
    epochs: Vec<u32>,
    /// The nodes that some lasting modifier reads on its source.
    read_on_sources: BTreeSet<Node>,
}

impl Tracker {
    /// Starts from the world as it is. It fails unless the world tracks changes.
    pub fn new(world: &World) -> Result<Tracker> {
        world.changed_since(0).map(drop)?;
        let lasting = world.rules.plan().effects.iter().flat_map(|effect| &effect.lasting);
        let inputs = lasting.flat_map(|it| &it.inputs).filter(|input| input.whose == Whose::Source);
        Ok(Tracker {
            revision: world.revision(),
            epochs: world.state.cells.epochs.to_vec(),
            read_on_sources: inputs.map(|input| input.node).collect(),
        })
    }

    /// The indices of the entities whose facts may differ since the last call, despawned ones included.
    pub fn changed(&mut self, world: &World) -> BTreeSet<u32> {
        let (plan, state) = (world.rules.plan(), &world.state);
        let last = std::mem::replace(&mut self.revision, world.revision());
        let mut pending: Vec<u32> = match last <= self.revision {
            true => world.work.journal.since(last).collect(),
            false => state.entities.indices().collect(),
        };
        let is_inherited = !self.epochs.iter().eq(state.cells.epochs.iter());
        if is_inherited {
            self.epochs = state.cells.epochs.to_vec();
        }
        let mut changed = BTreeSet::new();
        while let Some(entity) = pending.pop() {
            if !changed.insert(entity) {
                continue;
            }
            for &node in &self.read_on_sources {
                let mut reader = state.readers.first(entity, node);
                while reader != NONE {
                    if let Interest::Modifier(modifier) = state.readers[reader].interest {
                        pending
                            .push(state.modifiers.buckets[state.modifiers.records[modifier].bucket].entity);
                    }
                    reader = state.readers[reader].links.next;
                }
            }
            if !state.entities.is_alive(entity) {
                continue;
            }
            for relation in 0..plan.graph.global_relation {
                if !plan.relations[relation.into()].sums.is_empty() {
                    pending.extend(Some(state.links.parent(entity, relation)).filter(|&it| it != NONE));
                }
                if is_inherited {
                    pending.extend(state.links.children(entity, relation, Alertness::Quiet));
                }
            }
            if is_inherited && entity == GLOBAL {
                pending.extend(state.entities.indices());
            }
        }
        changed
    }
}
