//! Effects and their instances.

use crate::actor::ActorNode;
use crate::types::*;
use crate::world::WorldNode;

world_methods! {
    /// Takes the source's snapshots now, for a projectile to [method launch] later. The result's value is the prepared
    /// effect. The options are those of [method apply].
    prepare(effect: StringName) [source: Optional, options: Dictionary] -> ModstackResult;
    /// Applies a prepared effect, which stays for further targets.
    launch(prepared: int, target: Variant) -> ModstackResult;
    /// Forgets a prepared effect.
    release(prepared: int) -> ModstackResult;
    /// One instance, as in [method effects].
    effect(effect: int) -> Dictionary;
    /// An instance's `vars`.
    variables(effect: int) -> Dictionary;
    /// Ends an instance.
    remove_effect(effect: int) -> ModstackResult;
    /// Takes stacks from an instance, which ends with its last.
    remove_stacks(effect: int, stacks: int) -> ModstackResult;
    /// Changes an instance's level.
    set_level(effect: int, level: float) -> ModstackResult;
    /// Changes how long an instance has left.
    set_remaining(effect: int, remaining: float) -> ModstackResult;
    /// What an effect would take from a target, for an AI or a tooltip. The result's value has the `mean`, `min` and
    /// `max`. The options are `source`, `level`, `stacks`, `args`, `tags`, `over`, `raising`, `times` and `samples`.
    /// `raising` is a tag, or an array of those that make up a turn.
    estimate_effect(effect: StringName, target: Variant, attribute: StringName) [options: Dictionary] -> ModstackResult;
}

entity_methods! {
    /// The instances on the entity, for a buff bar. Each has `handle`, `effect`, `source`, `level`, `stacks`,
    /// `remaining`, `duration`, `inhibited`, `held` and `absorb`.
    effects(entity;) -> Array;
    /// Ends the entity's instances of an effect. The result's value is how many.
    dispel(entity; effect: StringName) -> ModstackResult;
    /// Tells the entity's triggers and clocks of an event, such as `Turn.Start`.
    raise_event(entity; tag: StringName) [source: Optional] -> ModstackResult;
}
