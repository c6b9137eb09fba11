//! An event with names in place of ids, and a sentence that tells it.

use modstack::{EffectId, EndReason, Entity, Event, Num};
use serde::Serialize;
use serde::ser::SerializeMap;

use super::json::Exact;
use crate::scenario::Stage;

#[derive(Serialize)]
#[serde(untagged)]
enum Field<'a> {
    Name(Option<&'a str>),
    Number(Exact),
    Count(u32),
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(name: &'a str) -> Self {
        Field::Name(Some(name))
    }
}

impl<'a> From<Option<&'a str>> for Field<'a> {
    fn from(name: Option<&'a str>) -> Self {
        Field::Name(name)
    }
}

impl From<Num> for Field<'_> {
    fn from(number: Num) -> Self {
        Field::Number(Exact(number))
    }
}

impl From<u32> for Field<'_> {
    fn from(count: u32) -> Self {
        Field::Count(count)
    }
}

pub struct EventReport<'a> {
    time: Num,
    pub event: &'static str,
    fields: Vec<(&'static str, Field<'a>)>,
    pub text: String,
}

impl Serialize for EventReport<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("time", &Exact(self.time))?;
        map.serialize_entry("event", self.event)?;
        self.fields.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.serialize_entry("text", &self.text)?;
        map.end()
    }
}

impl<'a> EventReport<'a> {
    /// `None` for an event that no scenario can cause.
    pub fn new(stage: &'a Stage, event: &Event) -> Option<EventReport<'a>> {
        macro_rules! report {
            ($event:literal { $($key:ident $(: $value:expr)?),* }, $($text:tt)*) => {{
                $($(let $key = $value;)?)*
                EventReport {
                    time: stage.world.now(),
                    event: $event,
                    fields: vec![$((stringify!($key), $key.into())),*],
                    text: format!($($text)*),
                }
            }};
        }
        let who = |entity: Entity| stage.entity_name(entity);

        Some(match *event {
            Event::EffectApplied { entity, effect, source, stacks, .. } => report!(
                "effect_applied" { entity: who(entity), effect: stage.name(effect), source: source.map(who), stacks },
                "{effect}{} applied to {entity}{}",
                if stacks == 1 { String::new() } else { format!(" ×{stacks}") },
                clause(" by ", source.filter(|&source| source != entity))
            ),
            Event::EffectRefused { entity, effect, source, reason, .. } => report!(
                "effect_refused" {
                    entity: who(entity),
                    effect: stage.name(effect),
                    source: source.map(who),
                    reason: reason.as_str()
                },
                "{effect} is not applied to {entity} ({reason})"
            ),
            Event::EffectExecuted { entity, effect, source, .. } => report!(
                "effect_executed" { entity: who(entity), effect: stage.name(effect), source: source.map(who) },
                "{effect} executes on {entity}"
            ),
            Event::EffectStacked { entity, effect, before, after, .. } => report!(
                "effect_stacked" { entity: who(entity), effect: stage.name(effect), before, after },
                "{effect} on {entity}: stacks {before} → {after}"
            ),
            Event::EffectInhibited { entity, effect, .. } => report!(
                "effect_inhibited" { entity: who(entity), effect: stage.name(effect) },
                "{effect} on {entity} is inhibited"
            ),
            Event::EffectResumed { entity, effect, .. } => {
                report!("effect_resumed" { entity: who(entity), effect: stage.name(effect) }, "{effect} on {entity} resumes")
            }
            Event::EffectEnded { entity, effect, reason, .. } => report!(
                "effect_ended" { entity: who(entity), effect: stage.name(effect), reason: end_word(reason) },
                "{effect} on {entity} ends ({reason})"
            ),
            Event::ModifierExpired { entity, attribute, .. } => report!(
                "modifier_expired" { entity: who(entity), attribute: stage.name(attribute) },
                "a modifier of {entity}.{attribute} expires"
            ),
            Event::CueFired { cue, entity, source, amount, .. } => report!(
                "cue_fired" { entity: who(entity), cue: stage.name(cue), source: source.map(who), amount },
                "cue {cue} on {entity}{}",
                if amount == Num::ZERO { String::new() } else { format!(" ({amount})") }
            ),
            Event::CueShown { cue, entity, .. } => {
                report!("cue_shown" { entity: who(entity), cue: stage.name(cue) }, "{entity} shows {cue}")
            }
            Event::CueHidden { cue, entity, .. } => {
                report!("cue_hidden" { entity: who(entity), cue: stage.name(cue) }, "{entity} stops showing {cue}")
            }
            Event::AmountPassed { entity, attribute, amount, absorbed, moved, source, effect, .. } => {
                report!(
                    "amount_passed" {
                        entity: who(entity),
                        attribute: stage.name(attribute),
                        amount,
                        absorbed,
                        moved,
                        source: source.map(who),
                        effect: effect.map(|effect| stage.name(effect))
                    },
                    "{entity} takes {amount} {attribute}{}{}",
                    clause(" from ", effect),
                    if absorbed == Num::ZERO { String::new() } else { format!(", {absorbed} absorbed") }
                )
            }
            Event::BaseWritten { entity, attribute, before, after, effect, source, .. } => report!(
                "base_written" {
                    entity: who(entity),
                    attribute: stage.name(attribute),
                    before,
                    after,
                    source: source.map(who),
                    effect: effect.map(|effect| stage.name(effect))
                },
                "{entity}.{attribute} {before} → {after} ({}{})",
                if after < before { "" } else { "+" },
                after - before
            ),
            Event::Depleted { entity, attribute, source, .. } => report!(
                "depleted" { entity: who(entity), attribute: stage.name(attribute), source: source.map(who) },
                "{entity}.{attribute} is depleted{}", clause(" by ", source.filter(|&source| source != entity))
            ),
            Event::TagGained { entity, tag, .. } => {
                report!("tag_gained" { entity: who(entity), tag: stage.name(tag) }, "{entity} gains {tag}")
            }
            Event::TagLost { entity, tag, .. } => {
                report!("tag_lost" { entity: who(entity), tag: stage.name(tag) }, "{entity} loses {tag}")
            }
            Event::Equipped { entity, item, position, .. } => report!(
                "equipped" { entity: who(entity), item: stage.item_name(item), position: position + 1 },
                "{entity} equips {item}"
            ),
            Event::Unequipped { entity, item, position, .. } => report!(
                "unequipped" { entity: who(entity), item: stage.item_name(item), position: position + 1 },
                "{entity} takes off {item}"
            ),
            Event::Socketed { entity, item, host, position, .. } => report!(
                "socketed" {
                    entity: who(entity),
                    item: stage.item_name(item),
                    host: stage.item_name(host),
                    position: position + 1
                },
                "{entity} puts {item} into {host}"
            ),
            Event::Unsocketed { entity, item, host, position, .. } => report!(
                "unsocketed" {
                    entity: who(entity),
                    item: stage.item_name(item),
                    host: stage.item_name(host),
                    position: position + 1
                },
                "{entity} takes {item} out of {host}"
            ),
            Event::AffixAdded { entity, item, affix, .. } => report!(
                "affix_added" { entity: who(entity), item: stage.item_name(item), affix: stage.name(affix) },
                "{entity}'s {item} gains {affix}"
            ),
            Event::AffixRemoved { entity, item, affix, .. } => report!(
                "affix_removed" { entity: who(entity), item: stage.item_name(item), affix: stage.name(affix) },
                "{entity}'s {item} loses {affix}"
            ),
            Event::ItemUpgraded { entity, item, before, after, .. } => report!(
                "item_upgraded" { entity: who(entity), item: stage.item_name(item), before, after },
                "{entity}'s {item}: level {before} → {after}"
            ),
            Event::ItemRerolled { entity, item, .. } => report!(
                "item_rerolled" { entity: who(entity), item: stage.item_name(item) },
                "{entity}'s {item} is rerolled"
            ),
            Event::TitleChanged { entity, before, after, .. } => report!(
                "title_changed" {
                    entity: who(entity),
                    before: before.map(|title| stage.name(title)),
                    after: after.map(|title| stage.name(title))
                },
                "{entity} now wears {}",
                after.unwrap_or("no title")
            ),
            Event::AbilityUsed { entity, ability, target, .. } => report!(
                "ability_used" { entity: who(entity), ability: stage.name(ability), target: who(target) },
                "{entity} uses {ability} on {target}"
            ),
            Event::AbilityTarget { entity, ability, target, .. } => report!(
                "ability_target" { entity: who(entity), ability: stage.name(ability), target: who(target) },
                "{ability} is aimed at {target}"
            ),
            Event::AbilityArg { entity, ability, arg, value, .. } => report!(
                "ability_arg" { entity: who(entity), ability: stage.name(ability), arg: stage.name(arg), value },
                "{ability} has {arg} = {value}"
            ),
            Event::CastStarted { entity, ability, duration, .. } => report!(
                "cast_started" { entity: who(entity), ability: stage.name(ability), duration },
                "{entity} starts casting {ability} ({duration})"
            ),
            Event::CastFinished { entity, ability, .. } => report!(
                "cast_finished" { entity: who(entity), ability: stage.name(ability) },
                "{entity} finishes casting {ability}"
            ),
            Event::CastInterrupted { entity, ability, reason, .. } => report!(
                "cast_interrupted" { entity: who(entity), ability: stage.name(ability), reason: end_word(reason) },
                "{entity}'s {ability} is interrupted ({reason})"
            ),
            Event::ChargeRegained { entity, ability, charges, .. } => report!(
                "charge_regained" { entity: who(entity), ability: stage.name(ability), charges },
                "{entity} regains a charge of {ability}, and has {charges}"
            ),
            Event::EffectPrepared { entity, ability, effect, .. } => report!(
                "effect_prepared" { entity: who(entity), ability: stage.name(ability), effect: stage.name(effect) },
                "{entity}'s {ability} prepares {effect}"
            ),
            Event::PreparedExpired { entity, effect, .. } => report!(
                "prepared_expired" { entity: who(entity), effect: stage.name(effect) },
                "{entity}'s prepared {effect} expires"
            ),
            Event::Fault(fault) => report!("fault" {}, "fault: {}", fault.describe(stage.world.rules())),
            _ => return None,
        })
    }
}

/// An instant effect is applied and then executes. To a reader that is one thing.
#[derive(Default)]
pub struct Echoes {
    just_applied: Option<(Entity, EffectId)>,
}

impl Echoes {
    pub fn is_echo(&mut self, event: &Event) -> bool {
        let just_applied = self.just_applied.take();
        match *event {
            Event::EffectExecuted { entity, effect, .. } => return just_applied == Some((entity, effect)),
            Event::EffectApplied { entity, effect, handle: None, .. } => {
                self.just_applied = Some((entity, effect))
            }
            _ => {}
        }
        false
    }
}

fn clause(lead: &str, name: Option<&str>) -> String {
    name.map(|name| format!("{lead}{name}")).unwrap_or_default()
}

fn end_word(reason: EndReason) -> &'static str {
    match reason {
        EndReason::Expired => "expired",
        EndReason::Dispelled => "dispelled",
        EndReason::Until => "until",
        EndReason::Absorbed => "absorbed",
        EndReason::Overflow => "overflow",
        EndReason::Origin => "origin",
        EndReason::Unequipped => "unequipped",
        EndReason::Despawned => "despawned",
        _ => "removed",
    }
}
