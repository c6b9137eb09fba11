//! A replica's events and combat log, each flattened into one struct.

use modstack_net::{Refusal, ReplicaEvent as Net};

use crate::*;

/// What a replica's event tells, and which of its fields it sets. Skip kinds that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplicaEventKind {
    /// There are no more events.
    None = 0,
    /// `entity` has become known. Read its state: only its lasting cues get events.
    Entered = 1,
    /// `entity` has despawned, or is no longer relevant.
    Left = 2,
    /// `attribute` of `entity` went from `before` to `after`.
    ValueChanged = 3,
    /// `entity` now has `tag`.
    TagGained = 4,
    /// `entity` no longer has `tag`.
    TagLost = 5,
    /// The cue `tag` fired on `entity`, with `source`, `amount` and `context`.
    CueFired = 6,
    /// `entity` began to show the cue `tag`.
    CueShown = 7,
    /// `entity` stopped showing the cue `tag`.
    CueHidden = 8,
    /// `entity` wears `title`.
    TitleChanged = 9,
    /// `entity` put `item` on at `position`.
    Equipped = 10,
    /// `entity` took `item` off from `position`.
    Unequipped = 11,
    /// The server carried out `request`.
    Confirmed = 12,
    /// The server refused `request` for `refusal`, with `veto` if that is `VETOED`. Its prediction has been undone.
    Refused = 13,
    /// `entity` had too many timers due, and is shown as of an earlier moment.
    TimerLimitReached = 14,
    /// The buffer was full, and `dropped` later events were lost.
    Dropped = 15,
    /// The server has rules with `fingerprint`, and sends nothing more until `modstack_replica_reload` is given them.
    RulesNeeded = 16,
    /// New rules are in force. If `ids_changed` is 1, look every id up again and read each entity anew.
    RulesReloaded = 17,
}

/// A change in what a replica shows. Fields that its `kind` does not name are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each `ReplicaEventKind` says what its fields mean")]
pub struct ReplicaEvent {
    pub kind: ReplicaEventKind,
    pub refusal: Status,
    pub entity: Entity,
    pub source: Entity,
    pub attribute: AttributeId,
    pub tag: TagId,
    pub title: TitleId,
    pub item: ItemHandle,
    pub amount: Num,
    pub before: Num,
    pub after: Num,
    pub context: u64,
    pub request: u64,
    pub dropped: u64,
    pub fingerprint: u64,
    pub position: u32,
    pub veto: u32,
    pub ids_changed: u32,
    pub padding: u32,
    pub reserved: [u64; 4],
}

/// An amount through a meta attribute whose `log` includes this client.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LoggedHit {
    /// Who got it. None if there are no more hits.
    pub entity: Entity,
    /// Who sent it, if this client sees that entity.
    pub source: Entity,
    /// The meta attribute.
    pub attribute: AttributeId,
    /// The effect that sent it, if this client may know.
    pub effect: EffectId,
    /// How much.
    pub amount: Num,
    /// How much of that absorbs took.
    pub absorbed: Num,
    /// How far pools moved, if `has_moved` is 1.
    pub moved: Num,
    /// The context of the application behind it.
    pub context: u64,
    /// 1 if this client may see all the pools.
    pub has_moved: u32,
    /// Room for later versions.
    pub padding: u32,
    /// Room for later versions.
    pub reserved: [u64; 2],
    /// The hit's tags, valid until the next hit is taken.
    pub tags: *const TagId,
    /// How many tags there are.
    pub tag_count: usize,
}

#[allow(clippy::useless_conversion, reason = "one macro copies fields of every type")]
fn flatten(event: Net, it: &mut ReplicaEvent) {
    macro_rules! copy {
        ($($kind:ident { $($field:ident: $place:ident),* })*) => {
            match event {
                $(Net::$kind { $($field,)* .. } => {
                    it.kind = ReplicaEventKind::$kind;
                    $(it.$place = $field.into();)*
                })*
                _ => return,
            }
        };
    }
    copy! {
        Entered { entity: entity }
        Left { entity: entity }
        ValueChanged { entity: entity, attribute: attribute, before: before, after: after }
        TagGained { entity: entity, tag: tag }
        TagLost { entity: entity, tag: tag }
        CueFired { entity: entity, cue: tag, source: source, amount: amount, context: context }
        CueShown { entity: entity, cue: tag }
        CueHidden { entity: entity, cue: tag }
        TitleChanged { entity: entity, after: title }
        Equipped { entity: entity, item: item, position: position }
        Unequipped { entity: entity, item: item, position: position }
        Confirmed {}
        Refused { refusal: refusal }
        TimerLimitReached { entity: entity }
        Dropped { count: dropped }
        RulesNeeded { fingerprint: fingerprint }
        RulesReloaded { ids_changed: ids_changed }
    }
    if let Net::Confirmed { request, .. } | Net::Refused { request, .. } = event {
        it.request = request.number();
    }
    if let Net::Refused { refusal: Refusal::Vetoed(veto), .. } = event {
        it.veto = veto;
    }
}

/// Takes the oldest unread event. When there is none, its kind is `NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_next_event(
    replica: *mut Replica,
    event: *mut ReplicaEvent,
) -> Status {
    playing(replica, |it| {
        let (out, mut flat): (_, ReplicaEvent) = (required(event, "event")?, std::mem::zeroed());
        if it.events.is_empty() {
            it.events.extend(it.net.drain_events());
        }
        while flat.kind == ReplicaEventKind::None
            && let Some(next) = it.events.pop_front()
        {
            flatten(next, &mut flat);
        }
        out.set(flat)
    })
}

/// Takes the oldest unread line of the combat log. When there is none, its entity is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_next_hit(replica: *mut Replica, hit: *mut LoggedHit) -> Status {
    playing(replica, |it| {
        let out = required(hit, "hit")?;
        if it.hits.is_empty() {
            it.hits.extend(it.net.drain_hits());
        }
        let Some(next) = it.hits.pop_front() else { return out.set(std::mem::zeroed::<LoggedHit>()) };
        it.hit_tags = next.tags.into_iter().map(TagId::from).collect();
        out.set(LoggedHit {
            entity: next.entity.into(),
            source: next.source.into(),
            attribute: next.attribute.into(),
            effect: next.effect.into(),
            amount: next.amount.into(),
            absorbed: next.absorbed.into(),
            moved: next.moved.unwrap_or_default().into(),
            context: next.context,
            has_moved: next.moved.is_some().into(),
            padding: 0,
            reserved: [0; 2],
            tags: it.hit_tags.as_ptr(),
            tag_count: it.hit_tags.len(),
        })
    })
}
