//! The beginnings and ends of effects, which a client finds by comparing: a predicted instance has no handle to follow.

use std::collections::BTreeMap;

use modstack::{EffectId, EndReason, Entity, Num};
use modstack_net::Replica;

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Began { source: Option<Entity> },
    Ended(EndReason),
}

/// Each entity's effects when it was last looked at, with the time at which each was to end.
#[derive(Debug, Default)]
pub(super) struct Seen(BTreeMap<Entity, Vec<(EffectId, Option<Num>)>>);

impl Seen {
    pub fn changes(&mut self, replica: &Replica) -> Vec<(Entity, EffectId, Change)> {
        let (mut changes, mut now) = (Vec::new(), BTreeMap::new());
        for entity in replica.entities() {
            let (mut before, mut current) = (self.0.get_mut(&entity), Vec::new());
            for it in replica.active_effects(entity) {
                current.push((it.effect, it.remaining.map(|left| replica.now() + left)));
                // Of several instances of one effect, the oldest are taken to be those that ended.
                let earlier = before
                    .as_mut()
                    .and_then(|all| all.iter().rposition(|old| old.0 == it.effect).map(|at| all.remove(at)));
                changes.extend(earlier.is_none().then_some((
                    entity,
                    it.effect,
                    Change::Began { source: it.source },
                )));
            }
            now.extend((!current.is_empty()).then_some((entity, current)));
        }
        for (entity, ended) in std::mem::replace(&mut self.0, now) {
            changes.extend(ended.into_iter().map(|(effect, end)| {
                let has_run_out = end.is_some_and(|end| end <= replica.now());
                (
                    entity,
                    effect,
                    Change::Ended(if has_run_out { EndReason::Expired } else { EndReason::Removed }),
                )
            }));
        }
        changes
    }
}
