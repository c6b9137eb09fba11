//! Abilities, titles, and what players ask for.

use crate::actor::ActorNode;
use crate::types::*;
use crate::world::WorldNode;

entity_methods! {
    /// Pays for an ability and uses it. With no target, the target is the user. A client predicts it, and asks the server.
    use_ability(user; ability: StringName) [target: Optional] -> ModstackResult;
    /// The same on an array of targets, for one payment. Its events carry the number `context`, unless a client asked.
    use_ability_on(user; ability: StringName, targets: Variant) [context: Optional] -> ModstackResult;
    /// Asks to use an ability on the targets that [member ModstackWorld.order_handler] chooses. That gets the `payload`,
    /// of up to 64 bytes, such as a point that is aimed at. It serves alone, on a server and on a client alike.
    request_ability(user; ability: StringName) [payload: Optional] -> ModstackResult;
    /// Asks [member ModstackWorld.order_handler] for an action of the game's own, such as picking an item up. It serves
    /// alone, on a server and on a client alike.
    request_action(entity; action: int) [target: Optional, item: Optional, payload: Optional] -> ModstackResult;
    /// What a button shows: the `refusal` that a use would meet or null, `cooldown`, `total_cooldown`, `charges`,
    /// `max_charges`, `level` and `cast`.
    ability_status(user; ability: StringName) [target: Optional] -> Dictionary;
    /// What a use would take from each pool.
    ability_costs(user; ability: StringName) [target: Optional] -> Dictionary;
    /// The args that a use would give its effects.
    ability_args(user; ability: StringName) [target: Optional] -> Dictionary;
    /// Sets the time until an ability's next charge is back.
    set_cooldown(user; ability: StringName, time: float) -> ModstackResult;
    /// The casts under way, for a cast bar. Each has `ability`, `remaining` and `duration`.
    casts(user;) -> Array;
    /// Interrupts the casts of one ability, or of all.
    cancel_cast(user;) [ability: StringName] -> ModstackResult;
    /// What an ability would take from a target. The result's value has the `mean`, `min` and `max`. The options are
    /// `over`, `raising`, `times` and `samples`.
    estimate_ability(user; ability: StringName, target: Variant, attribute: StringName) [options: Dictionary] -> ModstackResult;

    /// Lets the entity choose a title.
    unlock_title(entity; title: StringName) -> ModstackResult;
    /// Wears an unlocked title, or none.
    choose_title(entity;) [title: StringName] -> ModstackResult;
    /// The title that the entity wears, or an empty name.
    title(entity;) -> StringName;
    /// The titles that the entity has unlocked.
    titles(entity;) -> Array;
}
