//! Events, flattened into one struct.

use std::ffi::c_char;

use modstack::Event as Engine;

use crate::*;

/// What an event tells, and which of its fields it sets. Skip kinds that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// There are no more events.
    None = 0,
    /// `effect` from `source` was accepted on `entity`. Unless it is instant, `handle` began with `stacks`.
    EffectApplied = 1,
    /// `handle` of `effect` on `entity` went from `previous_stacks` to `stacks`.
    EffectStacked = 2,
    /// The `while` of `handle`, of `effect` on `entity`, is false.
    EffectInhibited = 3,
    /// The `while` of `handle`, of `effect` on `entity`, is true again.
    EffectResumed = 4,
    /// `handle` of `effect` on `entity` is gone, for `reason`.
    EffectEnded = 5,
    /// `modifier`, of `attribute` on `entity`, reached the end of its duration.
    ModifierExpired = 6,
    /// The cue `tag` fired on `entity`, with `source`, `amount` and `context`.
    CueFired = 7,
    /// `handle` on `entity` began to show the cue `tag`.
    CueShown = 8,
    /// `handle` on `entity` stopped showing the cue `tag`.
    CueHidden = 9,
    /// `amount` went through the meta `attribute` of `entity`, with `absorbed`, `moved`, `source`, `effect` and
    /// `context`.
    AmountPassed = 10,
    /// `effect` from `source` brought the pool `attribute` of `entity` down to its min, with `context`.
    Depleted = 11,
    /// `entity` now has `tag`.
    TagGained = 12,
    /// `entity` no longer has `tag`.
    TagLost = 13,
    /// The watched `attribute` of `entity` went from `before` to `after`.
    ValueChanged = 14,
    /// When tracing: `effect` from `source` took the base of `attribute` on `entity` from `before` to `after`.
    BaseWritten = 15,
    /// When tracing: `effect` from `source` is about to execute on `entity`.
    EffectExecuted = 16,
    /// `entity` put `item` on at `position`.
    Equipped = 17,
    /// `entity` took `item` off from `position`.
    Unequipped = 18,
    /// `entity` wears `title` in place of `previous_title`.
    TitleChanged = 19,
    /// `entity` used `ability`, aimed at `target`, at `level`, with `context`.
    AbilityUsed = 20,
    /// Content did something that has no meaning, and play went on. `message` says what.
    Fault = 21,
    /// New rules are in force. If `ids_changed` is 1, look every id up again.
    RulesReloaded = 22,
    /// The buffer was full, and `dropped` later events were lost.
    Dropped = 23,
    /// The follow-up `effect` from `source` was not applied to `entity`, for `refusal`, with `context`.
    EffectRefused = 24,
    /// The use of `ability` by `entity` with `context` is aimed at `target`, among any others.
    AbilityTarget = 40,
    /// The use of `ability` by `entity` with `context` has evaluated `arg` as `amount`.
    AbilityArg = 41,
    /// `entity` began to cast `ability`, as the instance `handle` that lasts for `amount`, with `context`.
    CastStarted = 42,
    /// The cast `handle` of `ability` by `entity` goes through, with `context`.
    CastFinished = 43,
    /// The cast `handle` of `ability` by `entity` ended for `reason` without going through, with `context`.
    CastInterrupted = 44,
    /// A charge of `ability` came back to `entity`, which now has `stacks` of them.
    ChargeRegained = 45,
    /// The use of `ability` by `entity` on `target` has made `prepared` of `effect`, with `context`.
    EffectPrepared = 46,
    /// `prepared`, of `effect` from `entity`, was released at the end of its lifetime, with `context`.
    PreparedExpired = 47,
    /// `entity` put `item` into a socket at `position`. `context` has the bits of its host's handle.
    Socketed = 60,
    /// `entity` took `item` out of a socket at `position`. `context` has the bits of its host's handle.
    Unsocketed = 61,
    /// `item` of `entity` rolled `affix` or was given it.
    AffixAdded = 62,
    /// `item` of `entity` lost `affix`.
    AffixRemoved = 63,
    /// The level of `item` of `entity` went from `before` to `after`.
    ItemUpgraded = 64,
    /// The rolls of `item` of `entity` were drawn anew.
    ItemRerolled = 65,
}

/// Something that happened. It has its `time`, and other fields that its `kind` does not name are 0.
/// `message` is valid until the world's next event is taken.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each `EventKind` says what its fields mean")]
pub struct Event {
    pub kind: EventKind,
    pub reason: EndReason,
    pub entity: Entity,
    pub source: Entity,
    pub target: Entity,
    pub attribute: AttributeId,
    pub tag: TagId,
    pub effect: EffectId,
    pub handle: EffectHandle,
    pub modifier: ModifierHandle,
    pub item: ItemHandle,
    pub ability: AbilityId,
    pub title: TitleId,
    pub previous_title: TitleId,
    pub amount: Num,
    pub absorbed: Num,
    pub moved: Num,
    pub level: Num,
    pub before: Num,
    pub after: Num,
    pub context: u64,
    pub dropped: u64,
    pub stacks: u32,
    pub previous_stacks: u32,
    pub position: u32,
    pub ids_changed: u32,
    pub refusal: Status,
    pub padding: u32,
    pub time: Num,
    pub arg: ArgId,
    pub prepared: PreparedHandle,
    pub affix: AffixId,
    pub message: *const c_char,
}

#[allow(clippy::useless_conversion, reason = "one macro copies fields of every type")]
fn flatten(event: Engine, it: &mut Event) {
    /// A field goes to the struct's field of the same name, or to the one after its colon.
    macro_rules! copy {
        ($($kind:ident { $($field:ident $(: $place:ident)?),* })*) => {
            match event {
                $(Engine::$kind { $($field,)* .. } => {
                    it.kind = EventKind::$kind;
                    $(copy!($field $($place)?);)*
                })*
                Engine::Fault(_) => it.kind = EventKind::Fault,
                _ => return,
            }
        };
        ($field:ident) => { it.$field = $field.into() };
        ($field:ident $place:ident) => { it.$place = $field.into() };
    }
    copy! {
        EffectApplied { effect, handle, stacks }
        EffectRefused { effect, reason: refusal, context }
        EffectStacked { effect, handle, before: previous_stacks, after: stacks }
        EffectInhibited { effect, handle }
        EffectResumed { effect, handle }
        EffectEnded { effect, handle, reason }
        ModifierExpired { attribute, handle: modifier }
        CueFired { cue: tag, amount, context }
        CueShown { cue: tag, handle }
        CueHidden { cue: tag, handle }
        AmountPassed { attribute, amount, absorbed, moved, effect, context }
        Depleted { attribute, effect, context }
        TagGained { tag }
        TagLost { tag }
        ValueChanged { attribute, before, after }
        BaseWritten { attribute, before, after, effect }
        EffectExecuted { effect }
        Equipped { item, position }
        Unequipped { item, position }
        Socketed { item, position }
        Unsocketed { item, position }
        AffixAdded { item, affix }
        AffixRemoved { item, affix }
        ItemUpgraded { item, before, after }
        ItemRerolled { item }
        TitleChanged { before: previous_title, after: title }
        AbilityUsed { ability, target, level, context }
        AbilityTarget { ability, target, context }
        AbilityArg { ability, arg, value: amount, context }
        CastStarted { ability, handle, duration: amount, context }
        CastFinished { ability, handle, context }
        CastInterrupted { ability, handle, reason, context }
        ChargeRegained { ability, charges: stacks }
        EffectPrepared { ability, effect, handle: prepared, target, context }
        PreparedExpired { effect, handle: prepared, context }
        RulesReloaded { ids_changed }
        Dropped { count: dropped }
    }
    if let Engine::Socketed { host, .. } | Engine::Unsocketed { host, .. } = event {
        it.context = host.to_bits();
    }
    (it.entity, it.source) = (event.entity().into(), event.source().into());
}

/// Takes the oldest unread event. When there is none, its kind is `NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_next_event(world: *mut World, event: *mut Event) -> Status {
    writing_all(world, |world| {
        let out = required(event, "event")?;
        if world.unread.is_empty() {
            world.unread.extend(world.engine.drain_timed_events());
        }
        let mut flat: Event = std::mem::zeroed();
        while flat.kind == EventKind::None
            && let Some((time, next)) = world.unread.pop_front()
        {
            flatten(next, &mut flat);
            flat.time = time.into();
            if let Engine::Fault(fault) = next {
                world.fault = c_string(fault.describe(world.engine.rules()));
                flat.message = world.fault.as_ptr();
            }
        }
        out.set(flat)
    })
}
