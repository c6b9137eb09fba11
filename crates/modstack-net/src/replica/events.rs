//! What a client's game is told.

use modstack::replica::{Fact, id_at};
use modstack::{AttributeId, Entity, ItemHandle, Num, Rules, TagId, TitleId};

use crate::{Refusal, RequestId, delta};

const LIMIT: usize = 1 << 18;

/// A change in what a [`Replica`](crate::Replica) shows, whether predicted or sent by the server. A prediction that
/// comes true raises nothing a second time, and one that is rolled back raises the opposite changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum ReplicaEvent {
    /// An entity has become known. Read its state: only its lasting cues get events.
    #[non_exhaustive]
    Entered { entity: Entity },
    /// An entity has despawned, or is no longer relevant.
    #[non_exhaustive]
    Left { entity: Entity },
    /// A value changed.
    #[non_exhaustive]
    ValueChanged { entity: Entity, attribute: AttributeId, before: Num, after: Num },
    /// A tag's count rose from 0.
    #[non_exhaustive]
    TagGained { entity: Entity, tag: TagId },
    /// A tag's count fell to 0.
    #[non_exhaustive]
    TagLost { entity: Entity, tag: TagId },
    /// A one-off cue. `source` is `None` if the client cannot see it, and `context` is 0 in a predicted cue.
    #[non_exhaustive]
    CueFired { cue: TagId, entity: Entity, source: Option<Entity>, amount: Num, context: u64 },
    /// The first effect that shows this cue has begun to.
    #[non_exhaustive]
    CueShown { cue: TagId, entity: Entity },
    /// The last effect that showed this cue has stopped.
    #[non_exhaustive]
    CueHidden { cue: TagId, entity: Entity },
    /// The worn title changed.
    #[non_exhaustive]
    TitleChanged { entity: Entity, after: Option<TitleId> },
    /// An entity put on an item that this client is told of.
    #[non_exhaustive]
    Equipped { entity: Entity, item: ItemHandle, position: u32 },
    /// An entity took such an item off.
    #[non_exhaustive]
    Unequipped { entity: Entity, item: ItemHandle, position: u32 },
    /// The server carried out a request.
    #[non_exhaustive]
    Confirmed { request: RequestId },
    /// The server refused a request, and whatever was predicted of it has been undone.
    #[non_exhaustive]
    Refused { request: RequestId, refusal: Refusal },
    /// A controlled entity had more timers due than the [limit](crate::Replica::set_timer_limit), so it is shown as
    /// of an earlier moment than [`now`](crate::Replica::now).
    #[non_exhaustive]
    TimerLimitReached { entity: Entity },
    /// The buffer was full, and this many later events were lost.
    #[non_exhaustive]
    Dropped { count: u64 },
    /// The server has other rules, and sends nothing more until [`reload`](crate::Replica::reload) is given them.
    #[non_exhaustive]
    RulesNeeded { fingerprint: u64 },
    /// New rules are in force. If `ids_changed`, look every id up again and read each entity anew: the events before
    /// this one have old ids, and none tells how values, tags and titles differ across it.
    #[non_exhaustive]
    RulesReloaded { ids_changed: bool },
}

#[derive(Debug, Default)]
pub(super) struct Events {
    buffer: Vec<ReplicaEvent>,
    dropped: u64,
    /// Set while old and new views have different ids, so that their differences mean nothing.
    pub is_between_ids: bool,
}

impl Events {
    pub fn push(&mut self, event: ReplicaEvent) {
        use ReplicaEvent::*;
        if let ValueChanged { .. }
        | TagGained { .. }
        | TagLost { .. }
        | CueShown { .. }
        | CueHidden { .. }
        | TitleChanged { .. } = event
            && self.is_between_ids
        {
            return;
        }
        if self.buffer.len() < LIMIT {
            self.buffer.push(event);
        } else {
            self.dropped += 1;
        }
    }

    pub fn drain(&mut self) -> std::vec::Drain<'_, ReplicaEvent> {
        if self.dropped > 0 {
            self.buffer.push(ReplicaEvent::Dropped { count: std::mem::take(&mut self.dropped) });
        }
        self.buffer.drain(..)
    }

    pub fn entered(&mut self, rules: &Rules, entity: Entity, view: &[Fact]) {
        self.push(ReplicaEvent::Entered { entity });
        shown(rules, view).for_each(|cue| self.push(ReplicaEvent::CueShown { cue, entity }));
    }

    pub fn left(&mut self, rules: &Rules, entity: Entity, view: &[Fact]) {
        shown(rules, view).for_each(|cue| self.push(ReplicaEvent::CueHidden { cue, entity }));
        self.push(ReplicaEvent::Left { entity });
    }

    pub fn changed(&mut self, rules: &Rules, entity: Entity, old: &[Fact], new: &[Fact]) {
        use ReplicaEvent::*;
        for (_, old, new) in delta::differences(old, new) {
            let event = match (old, new) {
                (Some(&Fact::Value(it, from)), Some(&Fact::Value(_, to))) => id_at(rules, it)
                    .map(|attribute| ValueChanged { entity, attribute, before: from, after: to }),
                (None, Some(&Fact::Tag(it, _))) => id_at(rules, it).map(|tag| TagGained { entity, tag }),
                (Some(&Fact::Tag(it, _)), None) => id_at(rules, it).map(|tag| TagLost { entity, tag }),
                (_, Some(&Fact::Showing(it))) => id_at(rules, it).map(|cue| CueShown { cue, entity }),
                (Some(&Fact::Showing(it)), _) => id_at(rules, it).map(|cue| CueHidden { cue, entity }),
                (_, Some(&Fact::Title(it))) => Some(TitleChanged { entity, after: id_at(rules, it) }),
                (Some(Fact::Title(_)), None) => Some(TitleChanged { entity, after: None }),
                _ => None,
            };
            if worn(old) == worn(new) {
                event.into_iter().for_each(|event| self.push(event));
                continue;
            }
            let unequipped = worn(old).map(|(item, position)| Unequipped { entity, item, position });
            let equipped = worn(new).map(|(item, position)| Equipped { entity, item, position });
            [event, unequipped, equipped].into_iter().flatten().for_each(|event| self.push(event));
        }
    }
}

fn worn(fact: Option<&Fact>) -> Option<(ItemHandle, u32)> {
    if let Fact::Item(item) = fact? { Some((item.handle, item.position?)) } else { None }
}

pub(super) fn shown(rules: &Rules, view: &[Fact]) -> impl Iterator<Item = TagId> {
    view.iter().filter_map(|fact| if let Fact::Showing(cue) = *fact { id_at(rules, cue) } else { None })
}
