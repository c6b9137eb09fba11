//! A client's events and a server's orders, as dictionaries.

use modstack::{Num, Rules};
use modstack_net::{LoggedHit, Order, Refusal, ReplicaEvent, Request, RequestId};

use crate::Value;
use crate::error::{Error, Result};
use crate::results::{ToValue, Word, record};

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        match refusal {
            Refusal::Rules(kind) => Error::Engine(kind, refusal.to_string()),
            _ => Error::Refused(word(refusal), refusal.to_string()),
        }
    }
}

fn word(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::NotControlled => "not_controlled",
        Refusal::UnknownTarget => "unknown_target",
        Refusal::RateLimited => "rate_limited",
        Refusal::Vetoed(_) => "vetoed",
        Refusal::Rules(kind) => kind.as_str(),
        _ => "refused",
    }
}

impl ToValue for RequestId {
    fn to_value(&self, rules: &Rules) -> Result<Value> {
        self.number().to_value(rules)
    }
}

/// Has the keys of the world's event of that name, as far as a client knows them.
pub fn replica_event_as_value(time: Num, event: &ReplicaEvent, rules: &Rules) -> Result<Value> {
    macro_rules! events {
        ($($variant:ident $name:literal { $($field:ident),* })*) => {
            match *event {
                $(ReplicaEvent::$variant { $($field,)* .. } => {
                    record!(rules; time: time, event: Word($name), $($field: $field),*)
                })*
                ReplicaEvent::Refused { request, refusal, .. } => {
                    let veto = if let Refusal::Vetoed(veto) = refusal { Some(veto) } else { None };
                    let reason = Word(word(refusal));
                    record!(rules; time: time, event: Word("refused"), request: request, reason: reason, veto: veto)
                }
                _ => return Err(Error::invalid(format!("an event has no dictionary: {event:?}"))),
            }
        };
    }
    Ok(events! {
        Entered "entered" { entity }
        Left "left" { entity }
        ValueChanged "value_changed" { entity, attribute, before, after }
        TagGained "tag_gained" { entity, tag }
        TagLost "tag_lost" { entity, tag }
        CueFired "cue_fired" { cue, entity, source, amount, context }
        CueShown "cue_shown" { cue, entity }
        CueHidden "cue_hidden" { cue, entity }
        TitleChanged "title_changed" { entity, after }
        Equipped "equipped" { entity, item, position }
        Unequipped "unequipped" { entity, item, position }
        Confirmed "confirmed" { request }
        TimerLimitReached "timer_limit_reached" { entity }
        Dropped "dropped" { count }
        RulesNeeded "rules_needed" { fingerprint }
        RulesReloaded "rules_reloaded" { ids_changed }
    })
}

/// A line of the combat log, as the `amount_passed` event that it tells of.
pub fn logged_hit_as_value(time: Num, hit: &LoggedHit, rules: &Rules) -> Result<Value> {
    Ok(record!(rules;
        time: time, event: Word("amount_passed"), entity: hit.entity, attribute: hit.attribute, amount: hit.amount,
        absorbed: hit.absorbed, moved: hit.moved, source: hit.source, effect: hit.effect, context: hit.context,
    ))
}

/// What a client asks for: the name of the `request`, its `entity`, `targets` and `payload`, and that request's fields.
pub fn order_as_value(order: &Order, rules: &Rules) -> Result<Value> {
    macro_rules! orders {
        ($($variant:ident $name:literal { $($field:ident),* })*) => {
            match order.request() {
                $(Request::$variant { entity, $($field,)* .. } => record!(rules;
                    request: Word($name),
                    entity: entity,
                    targets: Vec::from_iter(order.targets()),
                    open_targets: order.has_open_targets(),
                    payload: Value::Bytes(order.payload().to_vec()),
                    $($field: $field),*
                ),)*
                other => return Err(Error::invalid(format!("a request has no dictionary: {other:?}"))),
            }
        };
    }
    Ok(orders! {
        UseAbility "use_ability" { ability }
        CancelCast "cancel_cast" { ability }
        Equip "equip" { item, position }
        Unequip "unequip" { item }
        Socket "socket" { item, host, position }
        ChooseTitle "choose_title" { title }
        Game "game" { action, target, item }
    })
}
