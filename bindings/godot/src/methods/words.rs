//! Explanations and tooltips.

use crate::actor::ActorNode;
use crate::types::*;
use crate::world::WorldNode;

world_methods! {
    /// A player's tooltip of a definition such as `abilities.Slash`, in the game's locale. It has a `name`, `lines`, the
    /// whole `text`, the definition's `data`, and whether it is `hidden`. Each line has `text`, `depth`, `active` and
    /// `tone`. The options are `by` and `on` for a user and a target, `level` and `language`.
    describe(thing: String) [options: Dictionary] -> Dictionary;
    /// The same for an instance of an effect.
    describe_effect(effect: int) [options: Dictionary] -> Dictionary;
    /// The same for a copy of an item.
    describe_item(item: int) [options: Dictionary] -> Dictionary;
    /// From now on keeps traces of the latest `count` hits, or of those that one entity takes or deals. It is slow.
    trace_hits(count: int) [entity: Optional] -> ModstackResult;
    /// Those traces, oldest first. Each has `lines`, and a `text` to print.
    hit_traces() -> Array;
}

entity_methods! {
    /// How a value comes about: its `base`, its `value`, `lines` for its modifiers, and a `text` to print.
    explain(entity; attribute: StringName) -> Dictionary;
    /// The same as a player's tooltip, in the game's locale or in the option `language`.
    describe_value(entity; attribute: StringName) [options: Dictionary] -> Dictionary;
}
