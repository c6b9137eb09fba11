//! Entities, their values, links, tags and modifiers.

use crate::actor::ActorNode;
use crate::types::*;
use crate::world::WorldNode;

world_methods! {
    /// Makes an entity that has no node, and gives it. Without a kind it has every attribute. The option `parents` is a
    /// dictionary of entities by relation.
    spawn() [kind: StringName, bases: Dictionary, options: Dictionary] -> int;
    /// Removes an entity, with its effects and items.
    despawn(entity: Variant) -> ModstackResult;
    /// Every entity but [constant GLOBAL].
    entities() -> Array;
    /// Whether the entity is still there. On a client, whether it is in view.
    contains(entity: Variant) -> bool;
    /// The kind that an entity was spawned as.
    kind_of(entity: Variant) -> StringName;
    /// One attribute of many entities, which are an array of any sort.
    values(entities: Variant, attribute: StringName) -> PackedFloat64Array;
    /// A formula or a condition such as `hero.Health / hero.MaxHealth`, with the entities that it names.
    evaluate(formula: String) [entities: Dictionary] -> Variant;
    /// Removes a modifier that [method add_modifier] gave.
    remove_modifier(modifier: int) -> ModstackResult;
    /// Removes all that has an origin such as `[&"Building", 7]`, from one entity or from all. The result's value is how many.
    remove_origin(origin: Variant) [entity: Optional] -> ModstackResult;
}

entity_methods! {
    /// An attribute before its modifiers.
    base(entity; attribute: StringName) -> float;
    /// Sets a stored base, or a pool's amount.
    set_base(entity; attribute: StringName, base: float) -> ModstackResult;
    /// Adds to a stored base, or to a pool's amount.
    add_base(entity; attribute: StringName, amount: float) -> ModstackResult;
    /// The `min` and `max` of a pool's bar.
    pool_bounds(entity; attribute: StringName) -> Dictionary;
    /// An attribute as it would be in a hit, which the options `effect`, `source`, `target` and `tags` describe.
    value_for_hit(entity; attribute: StringName) [options: Dictionary] -> float;
    /// Has [signal value_changed] emitted whenever this value changes.
    watch(entity; attribute: StringName) -> ModstackResult;
    /// Ends a watch.
    unwatch(entity; attribute: StringName) -> ModstackResult;

    /// Gives the entity a parent by a relation, whose modifiers it then inherits.
    link(child; relation: StringName, parent: Variant) -> ModstackResult;
    /// Takes that parent away.
    unlink(child; relation: StringName) -> ModstackResult;
    /// The entity's parent by a relation, or 0.
    parent(child; relation: StringName) -> int;
    /// The entity's children by a relation.
    children(parent; relation: StringName) -> Array;

    /// Adds one count of a tag, or `count`.
    add_tag(entity; tag: StringName) [count: Optional] -> ModstackResult;
    /// Takes away counts that [method add_tag] gave.
    remove_tag(entity; tag: StringName) [count: Optional] -> ModstackResult;
    /// Whether the entity has this tag, or one beneath it.
    has_tag(entity; tag: StringName) -> bool;
    /// The entity's tags, with their counts.
    tags(entity;) -> Dictionary;

    /// Adds a modifier that needs no effect, and gives it. `op` is one of content's keys, such as `add` or `percent`.
    /// The options are `duration`, `group`, `priority`, `inherit` and `origin`.
    add_modifier(entity; attribute: StringName, op: StringName, magnitude: float) [options: Dictionary] -> int;
}
