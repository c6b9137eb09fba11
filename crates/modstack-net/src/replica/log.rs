//! A client's combat log.

use std::collections::VecDeque;

use modstack::replica::{LogEntry, id_at};
use modstack::{AttributeId, EffectId, Entity, Num, TagId};

use super::Replica;

/// The oldest go first, so a game that never reads its log pays little for it.
const LIMIT: usize = 1 << 12;

/// An amount through a meta attribute whose `log` includes this client. None is predicted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggedHit {
    /// Who got it. It may have left since.
    pub entity: Entity,
    /// Who sent it, if this client sees that entity.
    pub source: Option<Entity>,
    /// The meta attribute, such as damage or healing.
    pub attribute: AttributeId,
    /// The effect that sent it, if its `replicate` includes this client.
    pub effect: Option<EffectId>,
    /// That effect's tags and those that its application added, in the order of their names.
    pub tags: Vec<TagId>,
    /// How much.
    pub amount: Num,
    /// How much of that absorbs took.
    pub absorbed: Num,
    /// How far pools moved, if this client may see them all. The rest is overkill or overhealing.
    pub moved: Option<Num>,
    /// The context of the application behind it.
    pub context: u64,
}

impl Replica {
    /// Takes the hits logged since the last call, oldest first. The latest 4,096 are kept. Those from before a
    /// [`RulesReloaded`](crate::ReplicaEvent::RulesReloaded) have the old ids.
    pub fn drain_hits(&mut self) -> impl ExactSizeIterator<Item = LoggedHit> + '_ {
        self.log.drain(..)
    }

    /// `None` if it names what the rules lack.
    pub(super) fn read_entry(&self, entry: &LogEntry) -> Option<LoggedHit> {
        let LogEntry { target, source, amount, absorbed, moved, context, .. } = *entry;
        let effect = entry.effect.map_or(Some(None), |effect| id_at(&self.rules, effect).map(Some))?;
        let (attribute, tags) = (id_at(&self.rules, entry.attribute)?, entry.tags(&self.rules)?);
        Some(LoggedHit { entity: target, source, attribute, effect, tags, amount, absorbed, moved, context })
    }
}

pub(super) fn append(log: &mut VecDeque<LoggedHit>, hits: Vec<LoggedHit>) {
    log.extend(hits);
    log.drain(..log.len().saturating_sub(LIMIT));
}
