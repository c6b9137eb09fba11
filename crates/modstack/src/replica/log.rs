//! What each client is told of an amount through a meta attribute.

use serde::{Deserialize, Serialize};

use super::sight::{Sight, is_beyond};
use crate::definitions::Role;
use crate::event::followers::Passage;
use crate::index::*;
use crate::{Entity, Num, Replicate};

/// How a client that sees the target of an amount stands to it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Standpoint {
    pub controls_target: bool,
    pub controls_source: bool,
    pub sees_source: bool,
}

impl Standpoint {
    fn is_among(self, audience: Replicate) -> bool {
        match audience {
            Replicate::All => true,
            Replicate::Involved => self.controls_target || self.controls_source,
            Replicate::Owner => self.controls_target,
            Replicate::None => false,
        }
    }
}

/// A line of a client's combat log, as it travels. Ids are places in their tables.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "as in `Event::AmountPassed`")]
pub struct LogEntry {
    pub target: Entity,
    pub attribute: u32,
    pub amount: Num,
    pub absorbed: Num,
    pub moved: Option<Num>,
    pub source: Option<Entity>,
    pub effect: Option<u32>,
    /// Those that the application added to the effect's own.
    pub added_tags: Vec<u32>,
    pub context: u64,
}

impl Sight {
    /// What a client is told of a passage, if anything.
    pub fn log_entry(&self, passage: &Passage, client: Standpoint) -> Option<LogEntry> {
        // One from before a reload may have ids that mean nothing now.
        let (defs, attribute) = (self.rules.defs(), self.rules.index_of(passage.attribute).ok()?);
        let Role::Meta(meta) = &defs.attributes[attribute].role else { return None };
        if !client.is_among(meta.log) {
            return None;
        }
        let effect = passage.effect.filter(|&effect| client.is_among(defs.effects[effect].replicate));
        // How far pools moved tells what they had.
        let sees_pools =
            meta.pools.iter().all(|&pool| !is_beyond(self.audience(pool), client.controls_target));
        Some(LogEntry {
            target: passage.target,
            attribute: attribute.get(),
            amount: passage.amount,
            absorbed: passage.absorbed,
            moved: sees_pools.then_some(passage.moved),
            source: passage.source.filter(|_| client.sees_source),
            effect: effect.map(Ix::get),
            added_tags: effect.iter().flat_map(|_| &passage.added_tags).map(|tag| tag.get()).collect(),
            context: passage.context,
        })
    }
}

impl LogEntry {
    /// The hit's tags, in the order of their names. `None` if it names what `rules` lack.
    pub fn tags(&self, rules: &crate::Rules) -> Option<Vec<crate::TagId>> {
        let own = match self.effect {
            Some(effect) => &rules.defs().effects.get(EffectIx::new(effect))?.tags[..],
            None => &[],
        };
        let all: std::collections::BTreeSet<_> =
            own.iter().map(|tag| tag.get()).chain(self.added_tags.iter().copied()).collect();
        all.into_iter().map(|tag| super::id_at(rules, tag)).collect()
    }
}
