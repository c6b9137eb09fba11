//! Items, their affixes and their sockets.

use crate::actor::ActorNode;
use crate::types::*;
use crate::world::WorldNode;

world_methods! {
    /// Makes a copy of an item for an owner, and gives it. The options are `level`, `rolls`, and `affixes` with a count
    /// for each pool. What is not given is rolled.
    give_item(item: StringName, owner: Variant) [options: Dictionary] -> int;
    /// Gives a copy to another owner.
    hand_item(item: int, to: Variant) -> ModstackResult;
    /// Destroys a copy.
    discard_item(item: int) -> ModstackResult;
    /// One copy, as in [method items].
    item(item: int) -> Dictionary;
    /// Has a copy's owner wear it, at a position in its slot that counts from 0. The result's value is the copy that it
    /// replaced.
    equip(item: int) [position: Optional] -> ModstackResult;
    /// Puts a copy into a socket of another. The result's value is the copy that it replaced.
    socket(item: int, host: int) [position: Optional] -> ModstackResult;
    /// Takes a copy off, or out of its socket.
    unequip(item: int) -> ModstackResult;
    /// Changes a copy's level.
    upgrade_item(item: int, level: float) -> ModstackResult;
    /// Gives a copy an affix, with an array of rolls or with drawn ones.
    add_affix(item: int, affix: StringName) [rolls: Optional] -> ModstackResult;
    /// Draws an affix from a pool for a copy. The result's value says which.
    add_random_affix(item: int, pool: StringName) -> ModstackResult;
    /// Takes an affix from a copy.
    remove_affix(item: int, affix: StringName) -> ModstackResult;
    /// Rolls a copy's stats and affixes anew. `affixes` has a count for each pool.
    reroll_item(item: int) [affixes: Dictionary] -> ModstackResult;
    /// Rolls a copy's numbers anew, and keeps its affixes.
    reroll_stats(item: int) -> ModstackResult;
}

entity_methods! {
    /// The copies that the entity has. Each has `handle`, `item`, `owner`, `level`, `rolls`, `affixes`, `sockets`, a
    /// `position` if it is worn and a `host` if it is socketed.
    items(owner;) -> Array;
    /// The values that would move if the entity wore anybody's copy. The result's value is an array, each with
    /// `attribute`, `before` and `after`. It is refused if the entity could not wear it.
    compare_item(entity; item: int) -> ModstackResult;
}
