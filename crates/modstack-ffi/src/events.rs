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
    Applied = 1,
    /// `handle` of `effect` on `entity` went from `previous_stacks` to `stacks`.
    Stacked = 2,
    /// The `while` of `handle`, of `effect` on `entity`, is false.
    Inhibited = 3,
    /// The `while` of `handle`, of `effect` on `entity`, is true again.
    Resumed = 4,
    /// `handle` of `effect` on `entity` is gone, for `reason`.
    Ended = 5,
    /// `modifier`, of `attribute` on `entity`, reached the end of its duration.
    ModifierExpired = 6,
    /// The cue `tag` fired on `entity`, with `source`, `amount` and `context`.
    CueFired = 7,
    /// `handle` on `entity` began to show the cue `tag`.
    CueShown = 8,
    /// `handle` on `entity` stopped showing the cue `tag`.
    CueHidden = 9,
    /// `amount` went through the meta `attribute` of `entity`, with `absorbed`, `source`, `effect` and `context`.
    Passed = 10,
    /// `source` brought the pool `attribute` of `entity` down to its min.
    Depleted = 11,
    /// `entity` now has `tag`.
    TagGained = 12,
    /// `entity` no longer has `tag`.
    TagLost = 13,
    /// The watched `attribute` of `entity` went from `before` to `after`.
    Changed = 14,
    /// When tracing: `effect` from `source` took the base of `attribute` on `entity` from `before` to `after`.
    Written = 15,
    /// When tracing: `effect` from `source` is about to execute on `entity`.
    Executed = 16,
    /// `entity` put `item` on at `position`.
    Equipped = 17,
    /// `entity` took `item` off from `position`.
    Unequipped = 18,
    /// `entity` wears `title` in place of `previous_title`.
    TitleChanged = 19,
    /// `entity` paid for `ability`, aimed at `target`.
    AbilityUsed = 20,
    /// Content did something that has no meaning, and play went on. `message` says what.
    Fault = 21,
    /// New rules are in force. If `ids_changed` is 1, look every id up again.
    RulesReloaded = 22,
    /// The buffer was full, and `dropped` later events were lost.
    Dropped = 23,
}

/// Something that happened. Fields that its `kind` does not name are 0.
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
    pub before: Num,
    pub after: Num,
    pub context: u64,
    pub dropped: u64,
    pub stacks: u32,
    pub previous_stacks: u32,
    pub position: u32,
    pub ids_changed: u32,
    pub reserved: [u64; 4],
    pub message: *const c_char,
}

fn flatten(event: Engine, it: &mut Event) {
    match event {
        Engine::Applied { target, effect, source, handle, stacks, .. } => {
            (it.kind, it.entity, it.effect, it.source, it.handle, it.stacks) =
                (EventKind::Applied, target.into(), effect.into(), source.into(), handle.into(), stacks);
        }
        Engine::Stacked { target, effect, handle, from, to, .. } => {
            (it.kind, it.entity, it.effect, it.handle, it.previous_stacks, it.stacks) =
                (EventKind::Stacked, target.into(), effect.into(), handle.into(), from, to);
        }
        Engine::Inhibited { target, effect, handle, .. } => {
            (it.kind, it.entity, it.effect, it.handle) =
                (EventKind::Inhibited, target.into(), effect.into(), handle.into());
        }
        Engine::Resumed { target, effect, handle, .. } => {
            (it.kind, it.entity, it.effect, it.handle) =
                (EventKind::Resumed, target.into(), effect.into(), handle.into());
        }
        Engine::Ended { target, effect, handle, reason, .. } => {
            (it.kind, it.entity, it.effect, it.handle, it.reason) =
                (EventKind::Ended, target.into(), effect.into(), handle.into(), reason.into());
        }
        Engine::ModifierExpired { entity, attribute, handle, .. } => {
            (it.kind, it.entity, it.attribute, it.modifier) =
                (EventKind::ModifierExpired, entity.into(), attribute.into(), handle.into());
        }
        Engine::CueFired { cue, target, source, amount, context, .. } => {
            (it.kind, it.entity, it.tag, it.source, it.amount, it.context) =
                (EventKind::CueFired, target.into(), cue.into(), source.into(), amount.into(), context);
        }
        Engine::CueShown { cue, target, handle, .. } => {
            (it.kind, it.entity, it.tag, it.handle) =
                (EventKind::CueShown, target.into(), cue.into(), handle.into());
        }
        Engine::CueHidden { cue, target, handle, .. } => {
            (it.kind, it.entity, it.tag, it.handle) =
                (EventKind::CueHidden, target.into(), cue.into(), handle.into());
        }
        Engine::Passed { entity, attribute, amount, absorbed, source, effect, context, .. } => {
            (it.kind, it.entity, it.attribute, it.amount, it.absorbed, it.source, it.effect, it.context) = (
                EventKind::Passed,
                entity.into(),
                attribute.into(),
                amount.into(),
                absorbed.into(),
                source.into(),
                effect.into(),
                context,
            );
        }
        Engine::Depleted { entity, attribute, source, .. } => {
            (it.kind, it.entity, it.attribute, it.source) =
                (EventKind::Depleted, entity.into(), attribute.into(), source.into());
        }
        Engine::TagGained { entity, tag, .. } => {
            (it.kind, it.entity, it.tag) = (EventKind::TagGained, entity.into(), tag.into());
        }
        Engine::TagLost { entity, tag, .. } => {
            (it.kind, it.entity, it.tag) = (EventKind::TagLost, entity.into(), tag.into());
        }
        Engine::Changed { entity, attribute, from, to, .. } => {
            (it.kind, it.entity, it.attribute, it.before, it.after) =
                (EventKind::Changed, entity.into(), attribute.into(), from.into(), to.into());
        }
        Engine::Written { entity, attribute, from, to, effect, source, .. } => {
            (it.kind, it.entity, it.attribute, it.before, it.after, it.effect, it.source) = (
                EventKind::Written,
                entity.into(),
                attribute.into(),
                from.into(),
                to.into(),
                effect.into(),
                source.into(),
            );
        }
        Engine::Executed { target, effect, source, .. } => {
            (it.kind, it.entity, it.effect, it.source) =
                (EventKind::Executed, target.into(), effect.into(), source.into());
        }
        Engine::Equipped { entity, item, position, .. } => {
            (it.kind, it.entity, it.item, it.position) =
                (EventKind::Equipped, entity.into(), item.into(), position);
        }
        Engine::Unequipped { entity, item, position, .. } => {
            (it.kind, it.entity, it.item, it.position) =
                (EventKind::Unequipped, entity.into(), item.into(), position);
        }
        Engine::TitleChanged { entity, from, to, .. } => {
            (it.kind, it.entity, it.previous_title, it.title) =
                (EventKind::TitleChanged, entity.into(), from.into(), to.into());
        }
        Engine::AbilityUsed { entity, ability, target, .. } => {
            (it.kind, it.entity, it.ability, it.target) =
                (EventKind::AbilityUsed, entity.into(), ability.into(), target.into());
        }
        Engine::RulesReloaded { ids_changed, .. } => {
            (it.kind, it.ids_changed) = (EventKind::RulesReloaded, ids_changed.into());
        }
        Engine::Dropped { count, .. } => {
            (it.kind, it.dropped) = (EventKind::Dropped, count);
        }
        Engine::Fault(_) => it.kind = EventKind::Fault,
        _ => {}
    }
}

/// Takes the oldest unread event. When there is none, its kind is `NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_next_event(world: *mut World, event: *mut Event) -> Status {
    writing_all(world, |world| {
        let out = required(event, "event")?;
        if world.unread.is_empty() {
            world.unread.extend(world.engine.drain_events());
        }
        let mut flat: Event = std::mem::zeroed();
        while flat.kind == EventKind::None
            && let Some(next) = world.unread.pop_front()
        {
            flatten(next, &mut flat);
            if let Engine::Fault(fault) = next {
                world.fault = c_string(fault.describe(world.engine.rules()));
                flat.message = world.fault.as_ptr();
            }
        }
        out.set(flat)
    })
}
