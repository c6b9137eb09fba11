//! The world as a whole: its time, its saves and its recordings.

use crate::actor::ActorNode;
use crate::types::*;
use crate::world::WorldNode;

world_methods! {
    /// The time, which starts at 0.
    now() -> float;
    /// When the next timer is due, or null.
    next_timer() -> Variant;
    /// Lets time pass, in the content's units.
    advance(time: float) -> ModstackResult;
    /// Advances to a moment. It fails once it has fired `timer_limit` timers, which is 1,000,000 by default.
    advance_until(time: float) [timer_limit: Optional] -> ModstackResult;
    /// Seeds the draws to come.
    set_seed(seed: int) -> ModstackResult;
    /// A hash of the whole state, which is the same on every machine and from every language.
    state_hash() -> int;

    /// The whole state. Store each actor's `entity` beside it.
    save() -> PackedByteArray;
    /// Replaces the state. Handles are as they were when it was saved. Every actor loses its entity, so set each one's
    /// afterwards. With the option `drop_misfits`, what no longer fits the content is left out, and is the result's value.
    load(save: PackedByteArray) [options: Dictionary] -> ModstackResult;
    /// Adds an exported entity. The result's value has its `handle` and the `misfits`. The options are `parents` and
    /// `drop_misfits`.
    import_entity(export: PackedByteArray) [options: Dictionary] -> ModstackResult;
    /// One copy with its rolls, affixes and gems, for a stash or a trade. It stays where it is.
    export_item(item: int) -> PackedByteArray;
    /// Gives an exported copy to an owner. The result's value has its `handle` and the `misfits`. The option is
    /// `drop_misfits`.
    import_item(export: PackedByteArray, owner: Variant) [options: Dictionary] -> ModstackResult;

    /// Records each change from now on, with the state's hash after every one, or after every `hash_every`.
    start_recording() [hash_every: Optional] -> ModstackResult;
    /// The recording, for `modstack replay` or [method replay].
    stop_recording() -> PackedByteArray;
    /// Plays a recording in place of this state. If a step leads elsewhere, the result's value has that `step` and a `text`.
    replay(recording: PackedByteArray) -> ModstackResult;
}

entity_methods! {
    /// The entity with its effects, items, titles and cooldowns, for any world to import.
    export_entity(entity;) -> PackedByteArray;
}
