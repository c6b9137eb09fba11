//! Taking back events after a rollback, by raising their opposites.

use std::collections::BTreeMap;

use super::{EndReason, Event};
use crate::{AttributeId, EffectHandle, Entity, Num, PreparedHandle, TagId, World};

/// Something lasting, whose state a game can follow from its events in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant is named for its events")]
pub enum Subject {
    Effect(EffectHandle),
    Cue(Entity, EffectHandle, TagId),
    Tag(Entity, TagId),
    Value(Entity, AttributeId),
    Gear(Entity),
    Title(Entity),
    Cast(EffectHandle),
    Prepared(PreparedHandle),
}

impl Subject {
    /// `None` for a one-off event, which has no opposite.
    pub fn of(event: &Event) -> Option<Subject> {
        use Event::*;
        Some(match *event {
            EffectApplied { handle: Some(handle), .. }
            | EffectStacked { handle, .. }
            | EffectInhibited { handle, .. }
            | EffectResumed { handle, .. }
            | EffectEnded { handle, .. } => Subject::Effect(handle),
            CueShown { entity, handle, cue } | CueHidden { entity, handle, cue } => {
                Subject::Cue(entity, handle, cue)
            }
            TagGained { entity, tag } | TagLost { entity, tag } => Subject::Tag(entity, tag),
            ValueChanged { entity, attribute, .. } => Subject::Value(entity, attribute),
            Equipped { entity, .. }
            | Unequipped { entity, .. }
            | Socketed { entity, .. }
            | Unsocketed { entity, .. }
            | AffixAdded { entity, .. }
            | AffixRemoved { entity, .. }
            | ItemUpgraded { entity, .. }
            | ItemRerolled { entity, .. } => Subject::Gear(entity),
            TitleChanged { entity, .. } => Subject::Title(entity),
            CastStarted { handle, .. } | CastFinished { handle, .. } | CastInterrupted { handle, .. } => {
                Subject::Cast(handle)
            }
            EffectPrepared { handle, .. } | PreparedExpired { handle, .. } => Subject::Prepared(handle),
            _ => return None,
        })
    }
}

/// What it takes to announce an instance again, which `EffectEnded` does not say.
#[derive(Clone, Copy, Debug, Default)]
struct Life {
    source: Option<Entity>,
    stacks: u32,
    is_inhibited: bool,
    duration: Num,
}

impl Life {
    fn after(self, event: &Event) -> Life {
        match *event {
            Event::EffectApplied { source, stacks, .. } => {
                Life { source, stacks, is_inhibited: false, ..self }
            }
            Event::CastStarted { duration, .. } => Life { duration, ..self },
            Event::EffectStacked { after, .. } => Life { stacks: after, ..self },
            Event::EffectInhibited { .. } => Life { is_inhibited: true, ..self },
            Event::EffectResumed { .. } => Life { is_inhibited: false, ..self },
            _ => self,
        }
    }
}

/// Takes back any of the events that followed one moment.
#[derive(Debug)]
pub struct Retraction {
    lives: BTreeMap<EffectHandle, Life>,
}

impl Retraction {
    /// `world` is back at that moment, and `events` are those that followed it.
    pub fn new(world: &World, events: impl Iterator<Item = Event>) -> Retraction {
        let life = |event| {
            let Event::EffectEnded { handle, .. } = event else { return None };
            let it = world.effect(handle).ok()?;
            Some((
                handle,
                Life {
                    source: it.source,
                    stacks: it.stacks,
                    is_inhibited: it.inhibited,
                    duration: it.duration.unwrap_or_default(),
                },
            ))
        };
        Retraction { lives: events.filter_map(life).collect() }
    }

    /// The events that undo `wrong`. `right` and then `wrong` are all the events of one [`Subject`].
    pub fn undo(&self, right: &[Event], wrong: &[Event]) -> Vec<Event> {
        use Event::*;
        let (Some(&first), Some(&last)) = (wrong.first(), wrong.last()) else { return Vec::new() };
        match (first, last) {
            (CastStarted { .. }, CastFinished { .. } | CastInterrupted { .. }) => Vec::new(),
            (CastStarted { entity, ability, handle, context, .. }, _) => {
                vec![CastInterrupted { entity, ability, handle, reason: EndReason::Removed, context }]
            }
            (
                _,
                CastFinished { entity, ability, handle, context }
                | CastInterrupted { entity, ability, handle, context, .. },
            ) => {
                let at_first = self.lives.get(&handle).copied().unwrap_or_default();
                let duration = right.iter().fold(at_first, Life::after).duration;
                vec![CastStarted { entity, ability, handle, duration, context }]
            }
            // An expiry that does not come again is of an effect that the game has released, so it needs no opposite.
            (_, PreparedExpired { .. }) => Vec::new(),
            (EffectPrepared { entity, effect, handle, context, .. }, _) => {
                vec![PreparedExpired { entity, effect, handle, context }]
            }
            (EffectApplied { .. }, EffectEnded { .. }) => Vec::new(),
            (EffectApplied { entity, effect, handle: Some(handle), .. }, _) => {
                vec![EffectEnded { entity, effect, handle, reason: EndReason::Removed }]
            }
            (_, EffectEnded { entity, effect, handle, .. }) => {
                let at_first = self.lives.get(&handle).copied().unwrap_or_default();
                let Life { source, stacks, is_inhibited, .. } = right.iter().fold(at_first, Life::after);
                let applied = EffectApplied { entity, effect, source, handle: Some(handle), stacks };
                [applied]
                    .into_iter()
                    .chain(is_inhibited.then_some(EffectInhibited { entity, effect, handle }))
                    .collect()
            }
            (ValueChanged { entity, attribute, before: was, .. }, ValueChanged { after: shown, .. }) => {
                Vec::from_iter((was != shown).then_some(ValueChanged {
                    entity,
                    attribute,
                    before: shown,
                    after: was,
                }))
            }
            (TitleChanged { entity, before: was, .. }, TitleChanged { after: shown, .. }) => {
                Vec::from_iter((was != shown).then_some(TitleChanged { entity, before: shown, after: was }))
            }
            _ => {
                let mut undoing = Vec::new();
                for &event in wrong.iter().rev() {
                    // A change that was undone already needs nothing, but one reroll does not undo another.
                    if undoing
                        .pop_if(|later| *later == event && !matches!(event, ItemRerolled { .. }))
                        .is_none()
                    {
                        undoing.extend(opposite(event));
                    }
                }
                undoing
            }
        }
    }
}

fn opposite(event: Event) -> Option<Event> {
    use Event::*;
    Some(match event {
        EffectStacked { entity, effect, handle, before, after } if before != after => {
            EffectStacked { entity, effect, handle, before: after, after: before }
        }
        EffectInhibited { entity, effect, handle } => EffectResumed { entity, effect, handle },
        EffectResumed { entity, effect, handle } => EffectInhibited { entity, effect, handle },
        CueShown { cue, entity, handle } => CueHidden { cue, entity, handle },
        CueHidden { cue, entity, handle } => CueShown { cue, entity, handle },
        TagGained { entity, tag } => TagLost { entity, tag },
        TagLost { entity, tag } => TagGained { entity, tag },
        Equipped { entity, item, position } => Unequipped { entity, item, position },
        Unequipped { entity, item, position } => Equipped { entity, item, position },
        Socketed { entity, item, host, position } => Unsocketed { entity, item, host, position },
        Unsocketed { entity, item, host, position } => Socketed { entity, item, host, position },
        AffixAdded { entity, item, affix } => AffixRemoved { entity, item, affix },
        AffixRemoved { entity, item, affix } => AffixAdded { entity, item, affix },
        ItemUpgraded { entity, item, before, after } => {
            ItemUpgraded { entity, item, before: after, after: before }
        }
        ItemRerolled { .. } => event,
        _ => return None,
    })
}
