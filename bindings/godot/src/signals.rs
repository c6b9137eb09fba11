//! The signals that both nodes have.

/// The main `impl` of a node, with a signal for each event that happens to an entity.
macro_rules! with_entity_signals {
    (impl $class:ident { $($own:tt)* }) => {
        with_entity_signals! { @ $class { $($own)* }
            /// An effect was applied. It has `effect`, `source`, `stacks`, and a `handle` unless it is instant.
            effect_applied
            /// An effect that an ability or another effect brought was refused: `effect`, `source`, `reason`, `context`.
            effect_refused
            /// An instance was joined, or lost stacks: `effect`, `handle`, `before`, `after`.
            effect_stacked
            /// An instance's `while` became false: `effect`, `handle`.
            effect_inhibited
            /// An instance's `while` became true again: `effect`, `handle`.
            effect_resumed
            /// An instance ended: `effect`, `handle`, `reason`.
            effect_ended
            /// In a world with `trace`, an effect executed: `effect`, `source`.
            effect_executed
            /// An ability has an effect ready for a projectile: `ability`, `effect`, `handle`, `target`, `context`.
            effect_prepared
            /// A prepared effect's lifetime ran out: `effect`, `handle`, `context`.
            prepared_expired
            /// The duration of a modifier from code ran out: `attribute`, `handle`.
            modifier_expired
            /// For a sound or a flash: `cue`, `source`, `amount`, `context`.
            cue_fired
            /// A lasting cue began: `cue`.
            cue_shown
            /// A lasting cue ended: `cue`.
            cue_hidden
            /// Damage or healing went through a meta attribute: `attribute`, `amount`, `absorbed`, `moved`, `source`,
            /// `effect`, `context`. A client hears of it if that attribute's `log` says so.
            amount_passed
            /// A pool ran out: `attribute`, `source`, `effect`, `context`.
            depleted
            /// It has a tag that it lacked: `tag`.
            tag_gained
            /// It lost the last count of a tag: `tag`.
            tag_lost
            /// A watched value changed: `attribute`, `before`, `after`. A client hears of every value that it sees.
            value_changed
            /// In a world with `trace`, a base was written: `attribute`, `before`, `after`, `effect`, `source`.
            base_written
            /// An item was put on: `item`, `position`.
            equipped
            /// An item was taken off: `item`, `position`.
            unequipped
            /// An item was set in another: `item`, `host`, `position`.
            socketed
            /// An item was taken out of another: `item`, `host`, `position`.
            unsocketed
            /// An item gained an affix: `item`, `affix`.
            affix_added
            /// An item lost an affix: `item`, `affix`.
            affix_removed
            /// An item's level changed: `item`, `before`, `after`.
            item_upgraded
            /// An item was rolled anew: `item`.
            item_rerolled
            /// It wears another title: `before`, `after`.
            title_changed
            /// An ability went through: `ability`, `target`, `level`, `context`.
            ability_used
            /// One target of a use on many: `ability`, `target`, `context`.
            ability_target
            /// One arg of such a use: `ability`, `arg`, `value`, `context`.
            ability_arg
            /// A cast began: `ability`, `handle`, `duration`, `context`.
            cast_started
            /// A cast ran its time: `ability`, `handle`, `context`.
            cast_finished
            /// A cast ended early: `ability`, `handle`, `reason`, `context`.
            cast_interrupted
            /// An ability has a charge back: `ability`, `charges`.
            charge_regained
            /// On a client: the entity has come into view.
            entered
            /// On a client: the entity has gone out of view, or despawned.
            left
            /// On a client: the entity has too many timers to predict, and is shown as of an earlier moment.
            timer_limit_reached
        }
    };
    (@ $class:ident { $($own:tt)* } $($(#[$($doc:tt)*])* $signal:ident)*) => {
        #[godot_api(no_typed_signals)]
        impl $class {
            $($own)*
            $(
                $(#[$($doc)*])*
                #[signal]
                fn $signal(event: Dictionary);
            )*
        }
    };
}
pub(crate) use with_entity_signals;
