// modstack for C and C++. Generated from the modstack-ffi crate; do not edit.
//
// - A function that can fail returns a ModstackStatus, and gives its results through its last parameters.
// - An id or a handle whose bits are 0 is "none". Strings are UTF-8 and end with a zero byte.
// - A function that lists things writes at most `capacity` of them and sets `count` to how many there are.
//   An array may be null when its count or capacity is 0.
// - Any number of threads may use a const world at once. A call that changes it must overlap no other.
// - The library keeps no pointer that it is given, except callbacks and their user data.

#ifndef MODSTACK_H
#define MODSTACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went. After any but `OK`, `modstack_last_error` says more. After any but that and
// `CALLBACK_FAILED`, the outputs are untouched.
enum ModstackStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  MODSTACK_STATUS_OK = 0,
  // A pointer that is needed is null.
  MODSTACK_STATUS_NULL_POINTER = 1,
  // A string is not UTF-8.
  MODSTACK_STATUS_BAD_UTF8 = 2,
  // The caller was compiled for another version of the library, or a struct's `size` is wrong.
  MODSTACK_STATUS_VERSION = 3,
  // The content cannot be read, or has errors.
  MODSTACK_STATUS_CONTENT = 4,
  // A native or a hook tried to use a world or to free an object, or `decide` to use an authority or free a world.
  MODSTACK_STATUS_IN_CALLBACK = 5,
  // A fault in modstack itself. A world that was being changed can then only be freed.
  MODSTACK_STATUS_INTERNAL = 6,
  // A callback called `modstack_callback_fail`, and the call carried on without it. Numbers and handles may have been
  // written to the outputs, but nothing that needs freeing.
  MODSTACK_STATUS_CALLBACK_FAILED = 7,
  // A handle names something that has ended or never was.
  MODSTACK_STATUS_STALE = 100,
  // An id comes from rules with other names.
  MODSTACK_STATUS_FOREIGN_ID = 101,
  // The rules have no such name.
  MODSTACK_STATUS_UNKNOWN_NAME = 102,
  // An argument makes no sense, such as negative time or a roll out of range.
  MODSTACK_STATUS_INVALID = 103,
  // The base follows a formula, so it cannot be set.
  MODSTACK_STATUS_DERIVED = 104,
  // The effect needs a source and was given none.
  MODSTACK_STATUS_MISSING_SOURCE = 105,
  // The effect reads an arg that was not given.
  MODSTACK_STATUS_MISSING_ARG = 106,
  // The target is immune to one of the effect's tags.
  MODSTACK_STATUS_IMMUNE = 107,
  // `requires` is false, or `until` is true already.
  MODSTACK_STATUS_REQUIREMENT = 108,
  // The effect's `chance` roll failed.
  MODSTACK_STATUS_CHANCE = 109,
  // The duration came to 0 or less.
  MODSTACK_STATUS_NO_DURATION = 110,
  // The instance is at its stack limit.
  MODSTACK_STATUS_OVERFLOW = 111,
  // A value would depend on itself, or an entity be its own ancestor.
  MODSTACK_STATUS_CYCLE = 112,
  // A fixed-capacity world is full, or one of the limits is reached.
  MODSTACK_STATUS_CAPACITY = 113,
  // The item is equipped already.
  MODSTACK_STATUS_EQUIPPED = 114,
  // The item is not equipped.
  MODSTACK_STATUS_NOT_EQUIPPED = 115,
  // The entity changed its title less than `title_cooldown` ago.
  MODSTACK_STATUS_TOO_SOON = 116,
  // The entity does not own the title or item.
  MODSTACK_STATUS_NOT_OWNED = 117,
  // The ability is cooling down.
  MODSTACK_STATUS_COOLDOWN = 118,
  // The user cannot pay for the ability.
  MODSTACK_STATUS_COST = 119,
  // The content declares a native that has no registration.
  MODSTACK_STATUS_MISSING_NATIVE = 120,
  // Bytes are truncated, damaged or of a format that this version does not know.
  MODSTACK_STATUS_CORRUPT = 121,
  // Part of a save does not fit the rules, and dropping it was not allowed.
  MODSTACK_STATUS_INCOMPATIBLE = 122,
  // The ability needs a target, and was given none.
  MODSTACK_STATUS_MISSING_TARGET = 123,
  // The client does not control the entity.
  MODSTACK_STATUS_NOT_CONTROLLED = 200,
  // The target is not relevant to the client, or has despawned.
  MODSTACK_STATUS_UNKNOWN_TARGET = 201,
  // The client has made too many requests.
  MODSTACK_STATUS_RATE_LIMITED = 202,
  // The server's `decide` refused the request.
  MODSTACK_STATUS_VETOED = 203,
  // The client is not told of that.
  MODSTACK_STATUS_NOT_TOLD = 204,
  // The two sides speak different versions of the protocol.
  MODSTACK_STATUS_OTHER_PROTOCOL = 210,
  // The two sides have different rules.
  MODSTACK_STATUS_OTHER_RULES = 211,
  // The packet is damaged or too long.
  MODSTACK_STATUS_BAD_PACKET = 212,
  // The client has sent more packets since the last send than any real one does.
  MODSTACK_STATUS_FLOODING = 213,
  // No client of that number is connected.
  MODSTACK_STATUS_UNKNOWN_CLIENT = 214,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackStatus ModstackStatus;
#else
typedef uint32_t ModstackStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a line of a tooltip means for the entity that it changes.
enum ModstackTone
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Neither, or it cannot be told.
  MODSTACK_TONE_NEUTRAL = 0,
  // It moves an attribute the better way.
  MODSTACK_TONE_GOOD = 1,
  // It moves one the worse way.
  MODSTACK_TONE_BAD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackTone ModstackTone;
#else
typedef uint32_t ModstackTone;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a named value holds.
enum ModstackValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `min` and `max`, which differ for a range.
  MODSTACK_VALUE_KIND_NUMBER = 0,
  // `text`: a string of `data`, or a word by which a message chooses among its variants.
  MODSTACK_VALUE_KIND_TEXT = 1,
  // `min` is 1 for true and 0 for false.
  MODSTACK_VALUE_KIND_FLAG = 2,
  // A definition. `text` is its name as the content has it, and `phrase` has the id of its message.
  MODSTACK_VALUE_KIND_NAME = 3,
  // `phrase`.
  MODSTACK_VALUE_KIND_PHRASE = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackValueKind ModstackValueKind;
#else
typedef uint32_t ModstackValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event tells, and which of its fields it sets. Skip kinds that you do not know.
enum ModstackEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There are no more events.
  MODSTACK_EVENT_KIND_NONE = 0,
  // `effect` from `source` was accepted on `entity`. Unless it is instant, `handle` began with `stacks`.
  MODSTACK_EVENT_KIND_EFFECT_APPLIED = 1,
  // `handle` of `effect` on `entity` went from `previous_stacks` to `stacks`.
  MODSTACK_EVENT_KIND_EFFECT_STACKED = 2,
  // The `while` of `handle`, of `effect` on `entity`, is false.
  MODSTACK_EVENT_KIND_EFFECT_INHIBITED = 3,
  // The `while` of `handle`, of `effect` on `entity`, is true again.
  MODSTACK_EVENT_KIND_EFFECT_RESUMED = 4,
  // `handle` of `effect` on `entity` is gone, for `reason`.
  MODSTACK_EVENT_KIND_EFFECT_ENDED = 5,
  // `modifier`, of `attribute` on `entity`, reached the end of its duration.
  MODSTACK_EVENT_KIND_MODIFIER_EXPIRED = 6,
  // The cue `tag` fired on `entity`, with `source`, `amount` and `context`.
  MODSTACK_EVENT_KIND_CUE_FIRED = 7,
  // `handle` on `entity` began to show the cue `tag`.
  MODSTACK_EVENT_KIND_CUE_SHOWN = 8,
  // `handle` on `entity` stopped showing the cue `tag`.
  MODSTACK_EVENT_KIND_CUE_HIDDEN = 9,
  // `amount` went through the meta `attribute` of `entity`, with `absorbed`, `moved`, `source`, `effect` and
  // `context`.
  MODSTACK_EVENT_KIND_AMOUNT_PASSED = 10,
  // `effect` from `source` brought the pool `attribute` of `entity` down to its min, with `context`.
  MODSTACK_EVENT_KIND_DEPLETED = 11,
  // `entity` now has `tag`.
  MODSTACK_EVENT_KIND_TAG_GAINED = 12,
  // `entity` no longer has `tag`.
  MODSTACK_EVENT_KIND_TAG_LOST = 13,
  // The watched `attribute` of `entity` went from `before` to `after`.
  MODSTACK_EVENT_KIND_VALUE_CHANGED = 14,
  // When tracing: `effect` from `source` took the base of `attribute` on `entity` from `before` to `after`.
  MODSTACK_EVENT_KIND_BASE_WRITTEN = 15,
  // When tracing: `effect` from `source` is about to execute on `entity`.
  MODSTACK_EVENT_KIND_EFFECT_EXECUTED = 16,
  // `entity` put `item` on at `position`.
  MODSTACK_EVENT_KIND_EQUIPPED = 17,
  // `entity` took `item` off from `position`.
  MODSTACK_EVENT_KIND_UNEQUIPPED = 18,
  // `entity` wears `title` in place of `previous_title`.
  MODSTACK_EVENT_KIND_TITLE_CHANGED = 19,
  // `entity` used `ability`, aimed at `target`, at `level`, with `context`.
  MODSTACK_EVENT_KIND_ABILITY_USED = 20,
  // Content did something that has no meaning, and play went on. `message` says what.
  MODSTACK_EVENT_KIND_FAULT = 21,
  // New rules are in force. If `ids_changed` is 1, look every id up again.
  MODSTACK_EVENT_KIND_RULES_RELOADED = 22,
  // The buffer was full, and `dropped` later events were lost.
  MODSTACK_EVENT_KIND_DROPPED = 23,
  // The follow-up `effect` from `source` was not applied to `entity`, for `refusal`, with `context`.
  MODSTACK_EVENT_KIND_EFFECT_REFUSED = 24,
  // The use of `ability` by `entity` with `context` is aimed at `target`, among any others.
  MODSTACK_EVENT_KIND_ABILITY_TARGET = 40,
  // The use of `ability` by `entity` with `context` has evaluated `arg` as `amount`.
  MODSTACK_EVENT_KIND_ABILITY_ARG = 41,
  // `entity` began to cast `ability`, as the instance `handle` that lasts for `amount`, with `context`.
  MODSTACK_EVENT_KIND_CAST_STARTED = 42,
  // The cast `handle` of `ability` by `entity` goes through, with `context`.
  MODSTACK_EVENT_KIND_CAST_FINISHED = 43,
  // The cast `handle` of `ability` by `entity` ended for `reason` without going through, with `context`.
  MODSTACK_EVENT_KIND_CAST_INTERRUPTED = 44,
  // A charge of `ability` came back to `entity`, which now has `stacks` of them.
  MODSTACK_EVENT_KIND_CHARGE_REGAINED = 45,
  // The use of `ability` by `entity` on `target` has made `prepared` of `effect`, with `context`.
  MODSTACK_EVENT_KIND_EFFECT_PREPARED = 46,
  // `prepared`, of `effect` from `entity`, was released at the end of its lifetime, with `context`.
  MODSTACK_EVENT_KIND_PREPARED_EXPIRED = 47,
  // `entity` put `item` into a socket at `position`. `context` has the bits of its host's handle.
  MODSTACK_EVENT_KIND_SOCKETED = 60,
  // `entity` took `item` out of a socket at `position`. `context` has the bits of its host's handle.
  MODSTACK_EVENT_KIND_UNSOCKETED = 61,
  // `item` of `entity` rolled `affix` or was given it.
  MODSTACK_EVENT_KIND_AFFIX_ADDED = 62,
  // `item` of `entity` lost `affix`.
  MODSTACK_EVENT_KIND_AFFIX_REMOVED = 63,
  // The level of `item` of `entity` went from `before` to `after`.
  MODSTACK_EVENT_KIND_ITEM_UPGRADED = 64,
  // The rolls of `item` of `entity` were drawn anew.
  MODSTACK_EVENT_KIND_ITEM_REROLLED = 65,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackEventKind ModstackEventKind;
#else
typedef uint32_t ModstackEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an instance ended.
enum ModstackEndReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The event is not about an ending.
  MODSTACK_END_REASON_NONE = 0,
  // Its time ran out.
  MODSTACK_END_REASON_EXPIRED = 1,
  // The game removed it, or its last stack, by handle.
  MODSTACK_END_REASON_REMOVED = 2,
  // Another effect's `removes` ended it, or the game did.
  MODSTACK_END_REASON_DISPELLED = 3,
  // Its `until` came true.
  MODSTACK_END_REASON_UNTIL = 4,
  // Its absorb was used up.
  MODSTACK_END_REASON_ABSORBED = 5,
  // An application found it at its limit, with `at_limit = "clear"`.
  MODSTACK_END_REASON_OVERFLOW = 6,
  // Its origin was removed.
  MODSTACK_END_REASON_ORIGIN = 7,
  // The item, affix, set bonus or title that held it came off.
  MODSTACK_END_REASON_UNEQUIPPED = 8,
  // Its target despawned.
  MODSTACK_END_REASON_DESPAWNED = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackEndReason ModstackEndReason;
#else
typedef uint32_t ModstackEndReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a line of an explanation does. The first six are the operations of modifiers.
enum ModstackLineKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Added to the base.
  MODSTACK_LINE_KIND_ADD = 0,
  // A multiplier whose distance from 1 is summed with the others'.
  MODSTACK_LINE_KIND_MULTIPLY_ADDITIVE = 1,
  // A divisor whose distance from 1 is summed with the others'.
  MODSTACK_LINE_KIND_DIVIDE_ADDITIVE = 2,
  // A multiplier that multiplies the others.
  MODSTACK_LINE_KIND_MULTIPLY_COMPOUND = 3,
  // Added after every multiplier.
  MODSTACK_LINE_KIND_ADD_FINAL = 4,
  // Replaces the result.
  MODSTACK_LINE_KIND_OVERRIDE = 5,
  // The base's formula, when it divides by zero.
  MODSTACK_LINE_KIND_BASE = 100,
  // The attribute's `shape`.
  MODSTACK_LINE_KIND_SHAPE = 101,
  // Its `max`.
  MODSTACK_LINE_KIND_MAX = 102,
  // Its `min`.
  MODSTACK_LINE_KIND_MIN = 103,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackLineKind ModstackLineKind;
#else
typedef uint32_t ModstackLineKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a line of an explanation counts, and if not, why.
enum ModstackLineStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It counts.
  MODSTACK_LINE_STATUS_ACTIVE = 0,
  // Its effect's `while` is false.
  MODSTACK_LINE_STATUS_INHIBITED = 1,
  // Its `when` is false.
  MODSTACK_LINE_STATUS_CONDITION = 2,
  // It counts only in hits that meet its `when`.
  MODSTACK_LINE_STATUS_HIT = 3,
  // Stronger members of its group leave it no weight.
  MODSTACK_LINE_STATUS_OUTRANKED = 4,
  // An override replaces the result.
  MODSTACK_LINE_STATUS_OVERRIDDEN = 5,
  // One of its formulas divides by zero or leaves a function's domain, and that part gave 0.
  MODSTACK_LINE_STATUS_FAULT = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackLineStatus ModstackLineStatus;
#else
typedef uint32_t ModstackLineStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a replica's event tells, and which of its fields it sets. Skip kinds that you do not know.
enum ModstackReplicaEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There are no more events.
  MODSTACK_REPLICA_EVENT_KIND_NONE = 0,
  // `entity` has become known. Read its state: only its lasting cues get events.
  MODSTACK_REPLICA_EVENT_KIND_ENTERED = 1,
  // `entity` has despawned, or is no longer relevant.
  MODSTACK_REPLICA_EVENT_KIND_LEFT = 2,
  // `attribute` of `entity` went from `before` to `after`.
  MODSTACK_REPLICA_EVENT_KIND_VALUE_CHANGED = 3,
  // `entity` now has `tag`.
  MODSTACK_REPLICA_EVENT_KIND_TAG_GAINED = 4,
  // `entity` no longer has `tag`.
  MODSTACK_REPLICA_EVENT_KIND_TAG_LOST = 5,
  // The cue `tag` fired on `entity`, with `source`, `amount` and `context`.
  MODSTACK_REPLICA_EVENT_KIND_CUE_FIRED = 6,
  // `entity` began to show the cue `tag`.
  MODSTACK_REPLICA_EVENT_KIND_CUE_SHOWN = 7,
  // `entity` stopped showing the cue `tag`.
  MODSTACK_REPLICA_EVENT_KIND_CUE_HIDDEN = 8,
  // `entity` wears `title`.
  MODSTACK_REPLICA_EVENT_KIND_TITLE_CHANGED = 9,
  // `entity` put `item` on at `position`.
  MODSTACK_REPLICA_EVENT_KIND_EQUIPPED = 10,
  // `entity` took `item` off from `position`.
  MODSTACK_REPLICA_EVENT_KIND_UNEQUIPPED = 11,
  // The server carried out `request`.
  MODSTACK_REPLICA_EVENT_KIND_CONFIRMED = 12,
  // The server refused `request` for `refusal`, with `veto` if that is `VETOED`. Its prediction has been undone.
  MODSTACK_REPLICA_EVENT_KIND_REFUSED = 13,
  // `entity` had too many timers due, and is shown as of an earlier moment.
  MODSTACK_REPLICA_EVENT_KIND_TIMER_LIMIT_REACHED = 14,
  // The buffer was full, and `dropped` later events were lost.
  MODSTACK_REPLICA_EVENT_KIND_DROPPED = 15,
  // The server has rules with `fingerprint`, and sends nothing more until `modstack_replica_reload` is given them.
  MODSTACK_REPLICA_EVENT_KIND_RULES_NEEDED = 16,
  // New rules are in force. If `ids_changed` is 1, look every id up again and read each entity anew.
  MODSTACK_REPLICA_EVENT_KIND_RULES_RELOADED = 17,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackReplicaEventKind ModstackReplicaEventKind;
#else
typedef uint32_t ModstackReplicaEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a modifier acts on an attribute.
enum ModstackOp
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Added to the base.
  MODSTACK_OP_ADD = 0,
  // A multiplier whose distance from 1 is summed with the others'.
  MODSTACK_OP_MULTIPLY_ADDITIVE = 1,
  // A divisor whose distance from 1 is summed with the others'.
  MODSTACK_OP_DIVIDE_ADDITIVE = 2,
  // A multiplier that multiplies the others.
  MODSTACK_OP_MULTIPLY_COMPOUND = 3,
  // Added after every multiplier.
  MODSTACK_OP_ADD_FINAL = 4,
  // Replaces the result.
  MODSTACK_OP_OVERRIDE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackOp ModstackOp;
#else
typedef uint32_t ModstackOp;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One of the two entities that an effect has to do with.
enum ModstackEffectSide
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The entity that receives the effect.
  MODSTACK_EFFECT_SIDE_TARGET = 0,
  // The entity that it comes from.
  MODSTACK_EFFECT_SIDE_SOURCE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackEffectSide ModstackEffectSide;
#else
typedef uint32_t ModstackEffectSide;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What to do when parts of a save or a running game do not fit the rules.
enum ModstackMisfits
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Fail, and change nothing.
  MODSTACK_MISFITS_REFUSE = 0,
  // Leave those things out, and say which they were.
  MODSTACK_MISFITS_DROP = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackMisfits ModstackMisfits;
#else
typedef uint32_t ModstackMisfits;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a request asks for `entity`, and which of its fields it reads.
enum ModstackRequestKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Use `ability` on `targets`, or else on itself.
  MODSTACK_REQUEST_KIND_USE_ABILITY = 0,
  // Interrupt its casts of `ability`, or all of them if that is none.
  MODSTACK_REQUEST_KIND_CANCEL_CAST = 1,
  // Wear `item`, at `position` if `has_position` is 1.
  MODSTACK_REQUEST_KIND_EQUIP = 2,
  // Take `item` off, or out of its socket.
  MODSTACK_REQUEST_KIND_UNEQUIP = 3,
  // Put `item` into `host`, at `position` if `has_position` is 1.
  MODSTACK_REQUEST_KIND_SOCKET = 4,
  // Wear `title`, or none.
  MODSTACK_REQUEST_KIND_CHOOSE_TITLE = 5,
  // The game's own `action` on `targets`, which `decide` carries out. `item` is none, the entity's own, or a public
  // one of the first target.
  MODSTACK_REQUEST_KIND_GAME = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackRequestKind ModstackRequestKind;
#else
typedef uint32_t ModstackRequestKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A namespace of definitions.
enum ModstackTable
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Attributes.
  MODSTACK_TABLE_ATTRIBUTES = 0,
  // Tags.
  MODSTACK_TABLE_TAGS = 1,
  // Kinds.
  MODSTACK_TABLE_KINDS = 2,
  // Effects.
  MODSTACK_TABLE_EFFECTS = 3,
  // Relations.
  MODSTACK_TABLE_RELATIONS = 4,
  // Groups.
  MODSTACK_TABLE_GROUPS = 5,
  // Curves.
  MODSTACK_TABLE_CURVES = 6,
  // Args.
  MODSTACK_TABLE_ARGS = 7,
  // Slots.
  MODSTACK_TABLE_SLOTS = 8,
  // Items.
  MODSTACK_TABLE_ITEMS = 9,
  // Sets.
  MODSTACK_TABLE_SETS = 10,
  // Titles.
  MODSTACK_TABLE_TITLES = 11,
  // Abilities.
  MODSTACK_TABLE_ABILITIES = 12,
  // Affixes.
  MODSTACK_TABLE_AFFIXES = 13,
  // Pools of affixes.
  MODSTACK_TABLE_AFFIX_POOLS = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ModstackTable ModstackTable;
#else
typedef uint32_t ModstackTable;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The written entity, as an `after` hook sees it. It lasts until the hook returns.
typedef struct ModstackAfterWrite ModstackAfterWrite;

// Stands beside the server's world: carries out clients' requests on it, and tells each what it may see.
typedef struct ModstackAuthority ModstackAuthority;

// What `decide` can change of a request.
typedef struct ModstackDecision ModstackDecision;

// What a native execution can do. It lasts until the callback returns, and then its outputs happen in order.
// An output that the rules do not allow is dropped, and raises a `FAULT` event.
typedef struct ModstackNativeOutputs ModstackNativeOutputs;

// What one client knows of the server's world, with its own requests predicted. To reconnect, make another.
typedef struct ModstackReplica ModstackReplica;

// Content, checked and compiled. It never changes, so any thread may use it.
typedef struct ModstackRules ModstackRules;

// A copy of a world's state, for rollback. Reusing one allocates nothing.
typedef struct ModstackSnapshot ModstackSnapshot;

// The studio, attached to a game.
typedef struct ModstackStudio ModstackStudio;

// All the state of one game.
typedef struct ModstackWorld ModstackWorld;

// Something that has attributes, tags and effects.
typedef struct ModstackEntity {
  uint64_t bits;
} ModstackEntity;

// An ability.
typedef struct ModstackAbilityId {
  uint64_t bits;
} ModstackAbilityId;

// An exact decimal with six places. It is a struct so that a plain 5 cannot pass for five millionths.
typedef struct ModstackNum {
  // The number, times 1,000,000.
  int64_t millionths;
} ModstackNum;

// An instance of an effect that is not instant.
typedef struct ModstackEffectHandle {
  uint64_t bits;
} ModstackEffectHandle;

// A cast or a channel that is under way.
typedef struct ModstackActiveCast {
  // The ability that is being used.
  struct ModstackAbilityId ability;
  // The instance of its `cast` on the user.
  struct ModstackEffectHandle handle;
  // The time until it goes through.
  struct ModstackNum remaining;
  // The time that it started with.
  struct ModstackNum duration;
  // That of its use.
  uint64_t context;
  // Room for later versions.
  uint64_t reserved;
} ModstackActiveCast;

// What a button shows of an ability.
typedef struct ModstackFullAbilityStatus {
  // The time until its next charge is back.
  struct ModstackNum cooldown;
  // What that runs down from.
  struct ModstackNum total_cooldown;
  // The level that a use would have.
  struct ModstackNum level;
  // Its oldest cast that is under way. Without one, the handle is none.
  struct ModstackActiveCast cast;
  // The status that using it would give.
  ModstackStatus refusal;
  // How many charges it has.
  uint32_t charges;
  // How many it has when none is missing.
  uint32_t max_charges;
  // Room for later versions.
  uint32_t padding;
  // Room for later versions.
  uint64_t reserved;
} ModstackFullAbilityStatus;

// An attribute.
typedef struct ModstackAttributeId {
  uint64_t bits;
} ModstackAttributeId;

// What a use takes from one pool.
typedef struct ModstackAbilityCost {
  // The pool.
  struct ModstackAttributeId pool;
  // How much.
  struct ModstackNum amount;
} ModstackAbilityCost;

// A number that the caller sets for an application.
typedef struct ModstackArgId {
  uint64_t bits;
} ModstackArgId;

// A number that an effect's formulas read with `arg(…)`.
typedef struct ModstackArgValue {
  // Which one.
  struct ModstackArgId arg;
  // Its value.
  struct ModstackNum value;
} ModstackArgValue;

// An effect's definition.
typedef struct ModstackEffectId {
  uint64_t bits;
} ModstackEffectId;

// A tag.
typedef struct ModstackTagId {
  uint64_t bits;
} ModstackTagId;

// A hit to ask about. Start from `modstack_hit`.
typedef struct ModstackHit {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // Must be 0.
  uint32_t reserved;
  // The effect whose tags it has, or none.
  struct ModstackEffectId effect;
  // Who deals it, or none.
  struct ModstackEntity source;
  // Who takes it, or none.
  struct ModstackEntity target;
  // More tags.
  const struct ModstackTagId *tags;
  // How many tags there are.
  size_t tag_count;
} ModstackHit;

// A group within which modifiers are ranked.
typedef struct ModstackGroupId {
  uint64_t bits;
} ModstackGroupId;

// Where a modifier or an effect came from, so that all of it can be removed at once.
typedef struct ModstackOrigin {
  // Its sort, such as `Building`, or none for no origin.
  struct ModstackTagId tag;
  // The game's own number for it.
  uint64_t number;
} ModstackOrigin;

// A lasting modifier that belongs to no effect. Start from `modstack_modifier`.
typedef struct ModstackModifier {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // A `ModstackOp`.
  uint32_t op;
  // What it modifies.
  struct ModstackAttributeId attribute;
  // By how much. 20% more is 1.2 with the op `MULTIPLY_ADDITIVE`.
  struct ModstackNum magnitude;
  // The group that ranks it, or none.
  struct ModstackGroupId group;
  // Where it came from.
  struct ModstackOrigin origin;
  // How long it lasts, if it `expires`.
  struct ModstackNum duration;
  // 1 if it ends after `duration`, 0 if it lasts until it is removed.
  uint32_t expires;
  // 1 to keep it from the holder's descendants.
  uint32_t is_local;
  // Among overrides the highest priority wins.
  int32_t priority;
  // Must be 0.
  uint32_t reserved;
} ModstackModifier;

// A modifier added by code.
typedef struct ModstackModifierHandle {
  uint64_t bits;
} ModstackModifierHandle;

// A title or a knowledge.
typedef struct ModstackTitleId {
  uint64_t bits;
} ModstackTitleId;

// A copy of an item, with its own rolls.
typedef struct ModstackItemHandle {
  uint64_t bits;
} ModstackItemHandle;

// A client's request. Start from `modstack_request`.
typedef struct ModstackRequest {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // A `ModstackRequestKind`.
  uint32_t kind;
  struct ModstackEntity entity;
  struct ModstackAbilityId ability;
  struct ModstackTitleId title;
  struct ModstackItemHandle item;
  struct ModstackItemHandle host;
  uint32_t position;
  uint32_t has_position;
  uint32_t action;
  // 1 to leave it to the server to choose the targets.
  uint32_t has_open_targets;
  // At most 32, and the server's `target_limit`.
  const struct ModstackEntity *targets;
  size_t target_count;
  // At most 64 bytes of the game's own, such as an aim point, for `decide`.
  const uint8_t *payload;
  size_t payload_length;
} ModstackRequest;

// An authority's options. Start from `modstack_authority_options`; 0 is the default of each.
typedef struct ModstackAuthorityOptions {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // 1 to keep clients that have other rules connected, and tell them which they need.
  uint32_t patch_clients;
  // How many requests a client may make each real second. The default is 30.
  uint32_t requests_per_second;
  // How many of those at once. The default is as many.
  uint32_t burst;
  // The most targets that a client may name in a request, up to 32. The default is 1.
  uint32_t target_limit;
  // 1 for a game whose clock stands still, in which no request waits.
  uint32_t is_turn_based;
  // How much earlier than it is due a request should arrive, in game time. The default is 0.05.
  struct ModstackNum margin;
  // The longest that a request waits for its moment, and then for a cooldown. The default is 0.5.
  struct ModstackNum patience;
  // The most timers that one tick fires. The default is 1,000,000.
  uint64_t timer_limit;
  // Null, or asked about each request that its client has the right to make, before the rules are. It returns 0, or
  // the game's number for a veto. It may use the world, but not free it or use an authority.
  uint32_t (*decide)(void *user_data,
                     uint64_t client,
                     const struct ModstackRequest *request,
                     struct ModstackDecision *decision);
  // Passed to `decide`. It must outlive the authority.
  void *user_data;
} ModstackAuthorityOptions;

// A packet for the game's transport, of at most 1,150 bytes. It may be lost, repeated or reordered.
typedef struct ModstackPacket {
  // From an authority, who is to get it.
  uint64_t client;
  // Valid until the next packet is taken from the same object.
  const uint8_t *bytes;
  // 0 if there are no more.
  size_t length;
} ModstackPacket;

// An item's definition.
typedef struct ModstackItemId {
  uint64_t bits;
} ModstackItemId;

// A pool that affixes are drawn from.
typedef struct ModstackAffixPoolId {
  uint64_t bits;
} ModstackAffixPoolId;

// How many affixes a copy is to draw from one pool, in place of its item's `roll`.
typedef struct ModstackAffixCount {
  // The pool.
  struct ModstackAffixPoolId pool;
  // How many, at most the item's `max`.
  uint32_t count;
  // Not read.
  uint32_t padding;
} ModstackAffixCount;

// Stats and effects that a copy of an item can roll or be given.
typedef struct ModstackAffixId {
  uint64_t bits;
} ModstackAffixId;

// An equipment slot.
typedef struct ModstackSlotId {
  uint64_t bits;
} ModstackSlotId;

// One socket of a copy.
typedef struct ModstackItemSocket {
  // The slot of the items that fit it.
  struct ModstackSlotId slot;
  // What is in it, or none.
  struct ModstackItemHandle item;
  // Which of the copy's sockets for that slot it is, counted from 0.
  uint32_t position;
  // Room for later versions.
  uint32_t reserved[3];
} ModstackItemSocket;

// An effect to apply or prepare. Start from `modstack_application`.
typedef struct ModstackApplication {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // How many stacks it brings, at least 1.
  uint32_t stacks;
  // The effect.
  struct ModstackEffectId effect;
  // The entity that it comes from, or none.
  struct ModstackEntity source;
  // What its formulas read as `level`.
  struct ModstackNum level;
  // Where it came from.
  struct ModstackOrigin origin;
  // A value of the game's own, which its cues and follow-ups carry.
  uint64_t context;
  // Tags to add to the effect's own.
  const struct ModstackTagId *tags;
  // How many tags there are.
  size_t tag_count;
  // Its args.
  const struct ModstackArgValue *args;
  // How many args there are.
  size_t arg_count;
} ModstackApplication;

// What to describe, and for whom. Set `size`, and one of `effect`, `item`, `id` and `application`; all else may be 0.
typedef struct ModstackTopic {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // The `ModstackTable` that `id` is of.
  uint32_t table;
  // The bits of a definition's id.
  uint64_t id;
  // An active effect.
  struct ModstackEffectHandle effect;
  // A copy of an item.
  struct ModstackItemHandle item;
  // The user of an ability, the source of an effect, the wearer of gear or the holder of an attribute.
  struct ModstackEntity by;
  // The target of an ability or an effect.
  struct ModstackEntity on;
  // The level of a definition, if `has_level` is not 0.
  struct ModstackNum level;
  // If it is 0, the level is 1, or for an ability that of its user.
  uint32_t has_level;
  // Must be 0.
  uint32_t padding;
  // An effect as it would be applied, with its stacks, args and tags.
  const struct ModstackApplication *application;
} ModstackTopic;

// A variable of a phrase, or an entry of a definition's `data`.
typedef struct ModstackNamedValue {
  // What it holds.
  ModstackValueKind kind;
  // The most decimal places to show.
  uint32_t places;
  // Whether a number has a percent sign. For 25%, it is 25.
  uint32_t is_percent;
  // Whether a number is a change, and so has a plus sign.
  uint32_t is_signed;
  // The least that a number can be.
  struct ModstackNum min;
  // The most.
  struct ModstackNum max;
  // Room for later versions.
  uint32_t reserved[4];
  // What it is called.
  const char *name;
  // Text, or null.
  const char *text;
  // A phrase, or null.
  const struct ModstackPhrase *phrase;
} ModstackNamedValue;

// A message's id with the values of its variables, for a game that has its own localisation.
typedef struct ModstackPhrase {
  // The id, such as `cost`.
  const char *key;
  // Its variables.
  const struct ModstackNamedValue *values;
  // How many there are.
  size_t value_count;
} ModstackPhrase;

// One line of a player's tooltip.
typedef struct ModstackDescriptionLine {
  // How far it is indented.
  uint32_t depth;
  // 0 for a line to grey out.
  uint32_t is_active;
  // Whether it helps or harms.
  ModstackTone tone;
  // Room for later versions.
  uint32_t reserved[5];
  // The line in the language that was asked for.
  const char *text;
  // What it says, and then each remark that wraps the text so far as `$line`.
  const struct ModstackPhrase *phrases;
  // How many there are: at least 1.
  size_t phrase_count;
} ModstackDescriptionLine;

// A player's tooltip. Only the library makes these, so later versions may add fields.
typedef struct ModstackDescription {
  // What it is about, in the language that was asked for.
  const char *name;
  // The id of that name's message.
  const char *name_key;
  // Its name and all its lines, indented.
  const char *text;
  // From top to bottom.
  const struct ModstackDescriptionLine *lines;
  // How many lines there are.
  size_t line_count;
  // The `data` of its definition, in the order of their dotted keys.
  const struct ModstackNamedValue *data;
  // How many values that has.
  size_t data_count;
  // Whether its definition is `hidden`, so that a buff bar should leave it out.
  uint32_t is_hidden;
} ModstackDescription;

// An effect that has taken its snapshots and waits for targets.
typedef struct ModstackPreparedHandle {
  uint64_t bits;
} ModstackPreparedHandle;

// An instance of an effect, as a buff bar shows it.
typedef struct ModstackActiveEffect {
  // Its handle.
  struct ModstackEffectHandle handle;
  // Its definition.
  struct ModstackEffectId effect;
  // The entity that it is on.
  struct ModstackEntity target;
  // The source of its latest application, or none.
  struct ModstackEntity source;
  // Its level.
  struct ModstackNum level;
  // The time that it has left, if it `expires`.
  struct ModstackNum remaining;
  // The duration of its latest application, if it `expires`.
  struct ModstackNum duration;
  // What its absorb has left, or 0.
  struct ModstackNum absorb;
  // Its stacks.
  uint32_t stacks;
  // 0 if it is infinite, else 1.
  uint32_t expires;
  // 1 while its `while` is false.
  uint32_t is_inhibited;
  // 1 if a kind, an item, a set bonus or a title holds it, so that nothing else can remove it.
  uint32_t is_held;
  // Room for later versions.
  uint64_t reserved[2];
} ModstackActiveEffect;

// A kind of entity.
typedef struct ModstackKindId {
  uint64_t bits;
} ModstackKindId;

// A base, or a pool's amount, that an entity starts with.
typedef struct ModstackBase {
  // The attribute.
  struct ModstackAttributeId attribute;
  // Its base.
  struct ModstackNum value;
} ModstackBase;

// A relation between a child and its parent.
typedef struct ModstackRelationId {
  uint64_t bits;
} ModstackRelationId;

// A parent that an entity starts with.
typedef struct ModstackParentLink {
  // The relation.
  struct ModstackRelationId relation;
  // The parent.
  struct ModstackEntity parent;
} ModstackParentLink;

// How long an attempt is followed, and how often it is tried. Start from `modstack_horizon`; 0 is the default of each.
typedef struct ModstackHorizon {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // How often it is tried. The default is 32.
  uint32_t samples;
  // The time that passes after it, for casts and ticks.
  struct ModstackNum time;
  // None, or an event that is raised after that time on the target and then on the source, as their turns would be.
  struct ModstackTagId raising;
  // How often that is raised. The default is once.
  uint32_t raise_count;
  // Must be 0.
  uint32_t padding;
} ModstackHorizon;

// What an attempt took in its samples. What it gave is negative.
typedef struct ModstackEstimate {
  // The mean of the samples.
  struct ModstackNum mean;
  // The smallest. A rare outcome may lie below it.
  struct ModstackNum min;
  // The largest. A rare outcome may lie above it.
  struct ModstackNum max;
  // Room for later versions.
  uint64_t reserved;
} ModstackEstimate;

// Something that happened. It has its `time`, and other fields that its `kind` does not name are 0.
// `message` is valid until the world's next event is taken.
typedef struct ModstackEvent {
  ModstackEventKind kind;
  ModstackEndReason reason;
  struct ModstackEntity entity;
  struct ModstackEntity source;
  struct ModstackEntity target;
  struct ModstackAttributeId attribute;
  struct ModstackTagId tag;
  struct ModstackEffectId effect;
  struct ModstackEffectHandle handle;
  struct ModstackModifierHandle modifier;
  struct ModstackItemHandle item;
  struct ModstackAbilityId ability;
  struct ModstackTitleId title;
  struct ModstackTitleId previous_title;
  struct ModstackNum amount;
  struct ModstackNum absorbed;
  struct ModstackNum moved;
  struct ModstackNum level;
  struct ModstackNum before;
  struct ModstackNum after;
  uint64_t context;
  uint64_t dropped;
  uint32_t stacks;
  uint32_t previous_stacks;
  uint32_t position;
  uint32_t ids_changed;
  ModstackStatus refusal;
  uint32_t padding;
  struct ModstackNum time;
  struct ModstackArgId arg;
  struct ModstackPreparedHandle prepared;
  struct ModstackAffixId affix;
  const char *message;
} ModstackEvent;

// One line of an explanation.
typedef struct ModstackExplanationLine {
  // What it does.
  ModstackLineKind kind;
  // Whether it counts.
  ModstackLineStatus status;
  // A modifier's magnitude, scaled by its stacks; else the value after this line.
  struct ModstackNum magnitude;
  // What it adds at its place in the formula.
  struct ModstackNum change;
  // The entity that holds it: the one explained, an ancestor or the global one.
  struct ModstackEntity holder;
  // The instance that it belongs to, or none.
  struct ModstackEffectHandle effect;
  // Where it came from.
  struct ModstackOrigin origin;
  // That instance's stacks, else 1.
  uint32_t stacks;
  // Room for later versions.
  uint32_t reserved[5];
  // The display name of its effect, item, set or title.
  const char *label;
} ModstackExplanationLine;

// How an attribute comes by its value. Only the library makes these, so later versions may add fields.
typedef struct ModstackExplanation {
  // The value before modifiers.
  struct ModstackNum base;
  // The value: exactly `base` plus every line's `change`.
  struct ModstackNum value;
  // All of it as a table, for a tooltip or a log.
  const char *text;
  // The lines, in the order in which they act.
  const struct ModstackExplanationLine *lines;
  // How many lines there are.
  size_t line_count;
} ModstackExplanation;

// A copy of an item.
typedef struct ModstackItemCopy {
  // Its handle.
  struct ModstackItemHandle handle;
  // Its definition.
  struct ModstackItemId item;
  // Who has it.
  struct ModstackEntity owner;
  // 1 if it is worn, and not in a socket.
  uint32_t is_equipped;
  // Where it is in its slot or among its host's sockets for that slot, counted from 0.
  uint32_t position;
  // Its level.
  struct ModstackNum level;
  // The copy that it is socketed in, or none.
  struct ModstackItemHandle host;
} ModstackItemCopy;

// One attribute's line in a comparison tooltip.
typedef struct ModstackValueChange {
  // The attribute.
  struct ModstackAttributeId attribute;
  // Its value now.
  struct ModstackNum before;
  // What its value would be.
  struct ModstackNum after;
  // Room for later versions.
  uint64_t reserved;
} ModstackValueChange;

// A set of items.
typedef struct ModstackSetId {
  uint64_t bits;
} ModstackSetId;

// All that a native may look at. It lasts until the callback returns, and later versions may add fields.
typedef struct ModstackNativeInputs {
  // The effect's level.
  struct ModstackNum level;
  // The values of the native's `reads`, in the order declared. A condition is 1 or 0.
  const struct ModstackNum *reads;
  // How many reads there are.
  size_t read_count;
  // The library's own.
  const void *engine;
  // The effect's stacks.
  uint32_t stacks;
} ModstackNativeInputs;

// A change in what a replica shows. Fields that its `kind` does not name are 0.
typedef struct ModstackReplicaEvent {
  ModstackReplicaEventKind kind;
  ModstackStatus refusal;
  struct ModstackEntity entity;
  struct ModstackEntity source;
  struct ModstackAttributeId attribute;
  struct ModstackTagId tag;
  struct ModstackTitleId title;
  struct ModstackItemHandle item;
  struct ModstackNum amount;
  struct ModstackNum before;
  struct ModstackNum after;
  uint64_t context;
  uint64_t request;
  uint64_t dropped;
  uint64_t fingerprint;
  uint32_t position;
  uint32_t veto;
  uint32_t ids_changed;
  uint32_t padding;
  uint64_t reserved[4];
} ModstackReplicaEvent;

// An amount through a meta attribute whose `log` includes this client.
typedef struct ModstackLoggedHit {
  // Who got it. None if there are no more hits.
  struct ModstackEntity entity;
  // Who sent it, if this client sees that entity.
  struct ModstackEntity source;
  // The meta attribute.
  struct ModstackAttributeId attribute;
  // The effect that sent it, if this client may know.
  struct ModstackEffectId effect;
  // How much.
  struct ModstackNum amount;
  // How much of that absorbs took.
  struct ModstackNum absorbed;
  // How far pools moved, if `has_moved` is 1.
  struct ModstackNum moved;
  // The context of the application behind it.
  uint64_t context;
  // 1 if this client may see all the pools.
  uint32_t has_moved;
  // Room for later versions.
  uint32_t padding;
  // Room for later versions.
  uint64_t reserved[2];
  // The hit's tags, valid until the next hit is taken.
  const struct ModstackTagId *tags;
  // How many tags there are.
  size_t tag_count;
} ModstackLoggedHit;

// A file that the game has read itself.
typedef struct ModstackContentFile {
  // Its path, with `/` between the parts. One that ends in `.toml` is content, a pack stands for its files,
  // and others are there to be imported.
  const char *name;
  // Its bytes.
  const uint8_t *bytes;
  // How many bytes there are.
  size_t length;
} ModstackContentFile;

// One layer of content: the base game, a DLC or a mod.
typedef struct ModstackContentLayer {
  // The folder, file or pack to read. If there are `files`, it only names the layer, and may be null.
  const char *path;
  // Its files, or its pack, if the game has read them itself.
  const struct ModstackContentFile *files;
  // How many files there are. With 0, `path` is read.
  size_t file_count;
} ModstackContentLayer;

// A curve.
typedef struct ModstackCurveId {
  uint64_t bits;
} ModstackCurveId;

// One execution of an effect whose steps were written down.
typedef struct ModstackHitTrace {
  // It counts the world's traces, from 1.
  uint64_t number;
  // The number of the hit whose follow-up it is, or 0.
  uint64_t set_off_by;
  // The effect.
  struct ModstackEffectId effect;
  // Its source, or none.
  struct ModstackEntity source;
  // Its target.
  struct ModstackEntity target;
  // When it happened.
  struct ModstackNum time;
  // The effect's level.
  struct ModstackNum level;
  // Its stacks.
  uint32_t stacks;
  // Room for later versions.
  uint32_t reserved[3];
} ModstackHitTrace;

// The code for a calculation or an execution that is declared `native`. Set just one of the two callbacks.
//
// A callback must depend on its inputs and draws alone, and must return: no exception or `longjmp` may leave it.
// One that cannot do its work calls `modstack_callback_fail`.
// A calculation may run on any thread that reads the world.
typedef struct ModstackNative {
  // Its name in content.
  const char *name;
  // Writes a calculation's value to `result`, which starts at 0.
  void (*calculation)(void *user_data, const struct ModstackNativeInputs *inputs, struct ModstackNum *result);
  // Runs an execution.
  void (*execution)(void *user_data,
                    const struct ModstackNativeInputs *inputs,
                    struct ModstackNativeOutputs *outputs);
  // Passed to the callback. It must outlive the world.
  void *user_data;
  // Room for later versions. Must be 0.
  uint64_t reserved[2];
} ModstackNative;

// A world's options. Start from `modstack_world_options`; 0 is the default of each.
typedef struct ModstackWorldOptions {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // 1 to raise `EFFECT_EXECUTED` and `BASE_WRITTEN` events too, for a combat log.
  uint32_t trace;
  // The seed of the random generator.
  uint64_t seed;
  // How many events wait to be read before later ones are dropped.
  uint32_t event_limit;
  // Any number but 0 makes a world of fixed capacity, which never allocates in play. The other maxima need
  // it, and follow from it when they are 0.
  uint32_t max_entities;
  // Active effects, counting one for each worn item, set bonus and title.
  uint32_t max_effects;
  // Lasting modifiers, of effects and of code together.
  uint32_t max_modifiers;
  // Item copies.
  uint32_t max_items;
  // Prepared effects.
  uint32_t max_prepared;
  // Follow-ups waiting at once.
  uint32_t max_follow_ups;
  // Small records of each sort, such as args, tags, watches and cooldowns.
  uint32_t max_details;
  // The code for each calculation and execution that is declared `native`.
  const struct ModstackNative *natives;
  // How many natives there are.
  size_t native_count;
} ModstackWorldOptions;

// One operation that an effect executes on an attribute. Later versions may add fields.
typedef struct ModstackAttributeWrite {
  // The entity written to.
  struct ModstackEntity entity;
  // The attribute written to.
  struct ModstackAttributeId attribute;
  // Its magnitude, scaled by stacks. A hook that runs afterwards sees it as adjusted.
  struct ModstackNum magnitude;
  // The base or amount before the write; 0 for a meta attribute.
  struct ModstackNum before;
  // The effect that is executing.
  struct ModstackEffectId effect;
  // Its source, or none.
  struct ModstackEntity source;
  // Its application's context.
  uint64_t context;
  // The operation.
  ModstackOp op;
} ModstackAttributeWrite;

// Code that runs at each write that an effect executes on an attribute. Set either callback or both.
//
// A callback must depend on what it is given alone, and must return: no exception or `longjmp` may leave it.
typedef struct ModstackHook {
  // The attribute.
  struct ModstackAttributeId attribute;
  // Returns whether the write goes ahead, and may change `magnitude`, which starts as the write's.
  bool (*before)(void *user_data, const struct ModstackAttributeWrite *write, struct ModstackNum *magnitude);
  // Runs afterwards. `result` is the base or amount now, or what absorbs let through a meta attribute.
  void (*after)(void *user_data,
                const struct ModstackAttributeWrite *write,
                struct ModstackNum result,
                struct ModstackAfterWrite *after);
  // Passed to the callbacks. It must outlive the world.
  void *user_data;
  // Room for later versions. Must be 0.
  uint64_t reserved[2];
} ModstackHook;

// More of a world's options. Start from `modstack_world_extras`; 0 is the default of each.
typedef struct ModstackWorldExtras {
  // The size of this struct, as the caller was compiled.
  uint32_t size;
  // 1 to keep track of what changes, as an authority needs.
  uint32_t track_changes;
  // Affixes on all item copies together. It needs `max_entities`, and the default is 4 a copy.
  uint32_t max_affixes;
  // Must be 0.
  uint32_t padding;
  // Code that runs at the writes to attributes. Those of one attribute run in this order.
  const struct ModstackHook *hooks;
  // How many hooks there are.
  size_t hook_count;
} ModstackWorldExtras;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Pays for an ability, starts its cooldown and applies its effects. If `target` is none, it is the user.
ModstackStatus modstack_world_use_ability(struct ModstackWorld *world,
                                          struct ModstackEntity user,
                                          struct ModstackAbilityId ability,
                                          struct ModstackEntity target);

// The status that using an ability would give, and what is left of its cooldown. Either output may be null.
ModstackStatus modstack_world_ability_status(const struct ModstackWorld *world,
                                             struct ModstackEntity user,
                                             struct ModstackAbilityId ability,
                                             struct ModstackEntity target,
                                             ModstackStatus *refusal,
                                             struct ModstackNum *cooldown);

// Sets the time until an ability's next charge is back. With 0, it is back at once.
ModstackStatus modstack_world_set_cooldown(struct ModstackWorld *world,
                                           struct ModstackEntity user,
                                           struct ModstackAbilityId ability,
                                           struct ModstackNum time);

// Uses an ability on any number of targets, for one payment. Its events and its effects' events carry `context`, and
// `ABILITY_TARGET` and `ABILITY_ARG` events tell its targets and args.
ModstackStatus modstack_world_use_ability_on(struct ModstackWorld *world,
                                             struct ModstackEntity user,
                                             struct ModstackAbilityId ability,
                                             const struct ModstackEntity *targets,
                                             size_t target_count,
                                             uint64_t context);

// Interrupts an entity's casts of `ability`, or all of them if that is none. `cancelled` may be null.
ModstackStatus modstack_world_cancel_cast(struct ModstackWorld *world,
                                          struct ModstackEntity user,
                                          struct ModstackAbilityId ability,
                                          uint32_t *cancelled);

// Lists an entity's casts and channels that are under way, oldest first.
ModstackStatus modstack_world_casts(const struct ModstackWorld *world,
                                    struct ModstackEntity user,
                                    struct ModstackActiveCast *casts,
                                    size_t capacity,
                                    size_t *count);

// What a button shows of an ability. `target` may be none.
ModstackStatus modstack_world_full_ability_status(const struct ModstackWorld *world,
                                                  struct ModstackEntity user,
                                                  struct ModstackAbilityId ability,
                                                  struct ModstackEntity target,
                                                  struct ModstackFullAbilityStatus *button);

// Lists what a use would take from each pool now. `target` may be none.
ModstackStatus modstack_world_ability_costs(const struct ModstackWorld *world,
                                            struct ModstackEntity user,
                                            struct ModstackAbilityId ability,
                                            struct ModstackEntity target,
                                            struct ModstackAbilityCost *costs,
                                            size_t capacity,
                                            size_t *count);

// Lists the args that a use would give its effects now. `target` may be none.
ModstackStatus modstack_world_ability_args(const struct ModstackWorld *world,
                                           struct ModstackEntity user,
                                           struct ModstackAbilityId ability,
                                           struct ModstackEntity target,
                                           struct ModstackArgValue *args,
                                           size_t capacity,
                                           size_t *count);

// An attribute's value, or a pool's amount.
ModstackStatus modstack_world_value(const struct ModstackWorld *world,
                                    struct ModstackEntity entity,
                                    struct ModstackAttributeId attribute,
                                    struct ModstackNum *value);

// Reads one attribute of `count` entities. After an error, some of `values` may have been written.
ModstackStatus modstack_world_values(const struct ModstackWorld *world,
                                     const struct ModstackEntity *entities,
                                     size_t count,
                                     struct ModstackAttributeId attribute,
                                     struct ModstackNum *values);

// An attribute as an effect would read it during `hit`, with the hit-gated modifiers that apply.
ModstackStatus modstack_world_value_for_hit(const struct ModstackWorld *world,
                                            struct ModstackEntity entity,
                                            struct ModstackAttributeId attribute,
                                            const struct ModstackHit *hit,
                                            struct ModstackNum *value);

// A pool's min and max now. Either output may be null.
ModstackStatus modstack_world_pool_bounds(const struct ModstackWorld *world,
                                          struct ModstackEntity entity,
                                          struct ModstackAttributeId pool,
                                          struct ModstackNum *min,
                                          struct ModstackNum *max);

// An attribute before its modifiers.
ModstackStatus modstack_world_base(const struct ModstackWorld *world,
                                   struct ModstackEntity entity,
                                   struct ModstackAttributeId attribute,
                                   struct ModstackNum *base);

// Sets a stored base or a pool's amount, or passes an amount through a meta attribute.
ModstackStatus modstack_world_set_base(struct ModstackWorld *world,
                                       struct ModstackEntity entity,
                                       struct ModstackAttributeId attribute,
                                       struct ModstackNum base);

// Adds to a stored base or a pool's amount.
ModstackStatus modstack_world_add_base(struct ModstackWorld *world,
                                       struct ModstackEntity entity,
                                       struct ModstackAttributeId attribute,
                                       struct ModstackNum amount);

// Adds a lasting modifier.
// `handle` may be null.
ModstackStatus modstack_world_add_modifier(struct ModstackWorld *world,
                                           struct ModstackEntity entity,
                                           const struct ModstackModifier *modifier,
                                           struct ModstackModifierHandle *handle);

// Removes a modifier that code added.
ModstackStatus modstack_world_remove_modifier(struct ModstackWorld *world,
                                              struct ModstackModifierHandle modifier);

// Removes every modifier and stack that carries `origin`, anywhere. `removed` may be null.
ModstackStatus modstack_world_remove_origin(struct ModstackWorld *world,
                                            const struct ModstackOrigin *origin,
                                            uint32_t *removed);

// The same on one entity.
ModstackStatus modstack_world_remove_origin_from(struct ModstackWorld *world,
                                                 struct ModstackEntity entity,
                                                 const struct ModstackOrigin *origin,
                                                 uint32_t *removed);

// Raises a `VALUE_CHANGED` event after each write that changes this value.
ModstackStatus modstack_world_watch(struct ModstackWorld *world,
                                    struct ModstackEntity entity,
                                    struct ModstackAttributeId attribute);

// Ends a watch. Having none is no error.
ModstackStatus modstack_world_unwatch(struct ModstackWorld *world,
                                      struct ModstackEntity entity,
                                      struct ModstackAttributeId attribute);

// Makes an authority for a world from `modstack_world_new_tracking_changes`. `options` may be null.
ModstackStatus modstack_authority_new(const struct ModstackWorld *world,
                                      const struct ModstackAuthorityOptions *options,
                                      struct ModstackAuthority **authority);

// Frees an authority. Null is no error.
ModstackStatus modstack_authority_free(struct ModstackAuthority *authority);

// Expects a new replica under the game's number for a client. One that is connected already keeps what it sees and
// controls.
ModstackStatus modstack_authority_connect(struct ModstackAuthority *authority,
                                          uint64_t client);

// Forgets a client. Its entities stay in the world.
ModstackStatus modstack_authority_disconnect(struct ModstackAuthority *authority, uint64_t client);

// Says whether a client is told what is public of an entity, and may target it.
ModstackStatus modstack_authority_set_relevant(struct ModstackAuthority *authority,
                                               const struct ModstackWorld *world,
                                               uint64_t client,
                                               struct ModstackEntity entity,
                                               bool is_relevant);

// Says whether a client owns an entity, and may make requests for it.
ModstackStatus modstack_authority_set_controlled(struct ModstackAuthority *authority,
                                                 const struct ModstackWorld *world,
                                                 uint64_t client,
                                                 struct ModstackEntity entity,
                                                 bool is_controlled);

// Takes from every client all that it sees and controls, as is needed after loading another game's save.
ModstackStatus modstack_authority_revoke_all(struct ModstackAuthority *authority);

// Has `content`, of at most 8 MiB, sent to each client that needs `rules`. Offer it before the first send under them.
ModstackStatus modstack_authority_offer_content(struct ModstackAuthority *authority,
                                                const struct ModstackRules *rules,
                                                const uint8_t *content,
                                                size_t length);

// Takes one packet from a client. One that is refused has done no harm.
ModstackStatus modstack_authority_receive(struct ModstackAuthority *authority,
                                          uint64_t client,
                                          const uint8_t *bytes,
                                          size_t length);

// Takes the place of `modstack_world_advance`, and carries out each request at its moment. If more timers are due than
// the limit, it returns `CAPACITY`, and the next call carries on.
ModstackStatus modstack_authority_advance(struct ModstackAuthority *authority,
                                          struct ModstackWorld *world,
                                          struct ModstackNum time);

// In `decide`, replaces the request's targets. They need not be relevant to the client.
ModstackStatus modstack_decision_set_targets(struct ModstackDecision *decision,
                                             const struct ModstackEntity *targets,
                                             size_t target_count);

// In `decide`, gives a use of an ability the context that its events and cues carry.
ModstackStatus modstack_decision_set_context(struct ModstackDecision *decision, uint64_t context);

// Makes the packets that should go out now, in place of any that were not taken. `elapsed_microseconds` is the real time
// since the last call.
ModstackStatus modstack_authority_send(struct ModstackAuthority *authority,
                                       const struct ModstackWorld *world,
                                       uint64_t elapsed_microseconds);

// Takes the next of those packets.
ModstackStatus modstack_authority_next_packet(struct ModstackAuthority *authority,
                                              struct ModstackPacket *packet);

// In a native, a hook or `decide`, says that it has failed. It should then return. `message` may be null.
//
// A calculation that fails counts as 0, an execution's outputs and an `after` hook's writes are dropped, a `before` hook
// vetoes its write, and `decide` vetoes with `UINT32_MAX`. The call that ran it carries on, and then returns
// `CALLBACK_FAILED` with the first such message.
ModstackStatus modstack_callback_fail(const char *message);

// Gives `owner` a new copy of this level. With a `roll_count` of 0, its own stats are rolled too.
ModstackStatus modstack_world_give_item(struct ModstackWorld *world,
                                        struct ModstackItemId item,
                                        struct ModstackEntity owner,
                                        struct ModstackNum level,
                                        const struct ModstackNum *rolls,
                                        size_t roll_count,
                                        const struct ModstackAffixCount *affixes,
                                        size_t affix_count,
                                        struct ModstackItemHandle *handle);

// Sets a copy's level.
ModstackStatus modstack_world_upgrade_item(struct ModstackWorld *world,
                                           struct ModstackItemHandle item,
                                           struct ModstackNum level);

// Adds an affix whatever its weight, with these rolls. With a `roll_count` of 0, they are drawn.
ModstackStatus modstack_world_add_affix(struct ModstackWorld *world,
                                        struct ModstackItemHandle item,
                                        struct ModstackAffixId affix,
                                        const struct ModstackNum *rolls,
                                        size_t roll_count);

// Draws an affix from a pool by weight, and adds it. `affix` may be null.
ModstackStatus modstack_world_add_random_affix(struct ModstackWorld *world,
                                               struct ModstackItemHandle item,
                                               struct ModstackAffixPoolId pool,
                                               struct ModstackAffixId *affix);

// Takes an affix off a copy.
ModstackStatus modstack_world_remove_affix(struct ModstackWorld *world,
                                           struct ModstackItemHandle item,
                                           struct ModstackAffixId affix);

// Rolls a copy's stats and affixes anew. It keeps its handle, its level, its place and its socketed items.
ModstackStatus modstack_world_reroll_item(struct ModstackWorld *world,
                                          struct ModstackItemHandle item,
                                          const struct ModstackAffixCount *affixes,
                                          size_t affix_count);

// Rolls the numbers of a copy's stats and of its affixes' anew. It keeps the affixes themselves.
ModstackStatus modstack_world_reroll_stats(struct ModstackWorld *world, struct ModstackItemHandle item);

// Puts an item into the first empty socket that `host` has for its slot, or else in place of the first.
// `replaced` may be null.
ModstackStatus modstack_world_socket(struct ModstackWorld *world,
                                     struct ModstackItemHandle item,
                                     struct ModstackItemHandle host,
                                     struct ModstackItemHandle *replaced);

// The same for this position, counted from 0.
ModstackStatus modstack_world_socket_at(struct ModstackWorld *world,
                                        struct ModstackItemHandle item,
                                        struct ModstackItemHandle host,
                                        uint32_t position,
                                        struct ModstackItemHandle *replaced);

// Lists a copy's affixes, in the order in which it got them.
ModstackStatus modstack_world_item_affixes(const struct ModstackWorld *world,
                                           struct ModstackItemHandle item,
                                           struct ModstackAffixId *affixes,
                                           size_t capacity,
                                           size_t *count);

// Lists the rolls of one of a copy's affixes.
ModstackStatus modstack_world_affix_rolls(const struct ModstackWorld *world,
                                          struct ModstackItemHandle item,
                                          struct ModstackAffixId affix,
                                          struct ModstackNum *rolls,
                                          size_t capacity,
                                          size_t *count);

// Lists a copy's sockets, empty or not, by the names of their slots and then by position.
ModstackStatus modstack_world_item_sockets(const struct ModstackWorld *world,
                                           struct ModstackItemHandle item,
                                           struct ModstackItemSocket *sockets,
                                           size_t capacity,
                                           size_t *count);

// A player's tooltip of a definition, with nobody in mind. `language` is a tag such as `de`, or null for the content's
// own. Free the result with `modstack_description_free`.
ModstackStatus modstack_rules_describe(const struct ModstackRules *rules,
                                       const struct ModstackTopic *topic,
                                       const char *language,
                                       struct ModstackDescription **description);

// The same for anything, with the numbers that the world as it stands would give.
ModstackStatus modstack_world_describe(const struct ModstackWorld *world,
                                       const struct ModstackTopic *topic,
                                       const char *language,
                                       struct ModstackDescription **description);

// The same for how an attribute comes by its value.
ModstackStatus modstack_world_describe_value(const struct ModstackWorld *world,
                                             struct ModstackEntity entity,
                                             struct ModstackAttributeId attribute,
                                             const char *language,
                                             struct ModstackDescription **description);

// The same on a client, for a definition or an item that it is told of. What it may not see is put in words.
ModstackStatus modstack_replica_describe(const struct ModstackReplica *replica,
                                         const struct ModstackTopic *topic,
                                         const char *language,
                                         struct ModstackDescription **description);

// Frees a description with all that it points to. Null is no error.
ModstackStatus modstack_description_free(struct ModstackDescription *description);

// Applies an effect, and gives the instance that it started or joined, or none if it is instant.
// `handle` may be null.
ModstackStatus modstack_world_apply(struct ModstackWorld *world,
                                    const struct ModstackApplication *application,
                                    struct ModstackEntity target,
                                    struct ModstackEffectHandle *handle);

// Takes an effect's `source.` snapshots now, for a projectile or a trap. Release it when it can hit no more.
ModstackStatus modstack_world_prepare(struct ModstackWorld *world,
                                      const struct ModstackApplication *application,
                                      struct ModstackPreparedHandle *prepared);

// Applies a prepared effect, which stays prepared.
// `handle` may be null.
ModstackStatus modstack_world_launch(struct ModstackWorld *world,
                                     struct ModstackPreparedHandle prepared,
                                     struct ModstackEntity target,
                                     struct ModstackEffectHandle *handle);

// Frees a prepared effect.
ModstackStatus modstack_world_release(struct ModstackWorld *world, struct ModstackPreparedHandle prepared);

// Ends an instance.
ModstackStatus modstack_world_remove_effect(struct ModstackWorld *world, struct ModstackEffectHandle effect);

// Drops an instance's oldest stacks. Dropping the last ends it.
ModstackStatus modstack_world_remove_stacks(struct ModstackWorld *world,
                                            struct ModstackEffectHandle effect,
                                            uint32_t stacks);

// Changes an instance's level.
ModstackStatus modstack_world_set_level(struct ModstackWorld *world,
                                        struct ModstackEffectHandle effect,
                                        struct ModstackNum level);

// Sets what a timed instance has left. With 0 it expires at once.
ModstackStatus modstack_world_set_remaining(struct ModstackWorld *world,
                                            struct ModstackEffectHandle effect,
                                            struct ModstackNum remaining);

// One of an instance's `vars`.
ModstackStatus modstack_world_variable(const struct ModstackWorld *world,
                                       struct ModstackEffectHandle effect,
                                       const char *name,
                                       struct ModstackNum *value);

// Raises an event on an entity, such as the start of its turn. `source` may be none.
ModstackStatus modstack_world_raise(struct ModstackWorld *world,
                                    struct ModstackEntity entity,
                                    struct ModstackTagId tag,
                                    struct ModstackEntity source);

// Ends every instance of `effect` on an entity, but for held ones.
// `removed` may be null.
ModstackStatus modstack_world_dispel(struct ModstackWorld *world,
                                     struct ModstackEntity entity,
                                     struct ModstackEffectId effect,
                                     uint32_t *removed);

// Describes one instance.
ModstackStatus modstack_world_effect(const struct ModstackWorld *world,
                                     struct ModstackEffectHandle handle,
                                     struct ModstackActiveEffect *effect);

// Lists an entity's active effects, oldest first.
ModstackStatus modstack_world_effects(const struct ModstackWorld *world,
                                      struct ModstackEntity entity,
                                      struct ModstackActiveEffect *effects,
                                      size_t capacity,
                                      size_t *count);

// Lists the args of an instance's latest application, in the order of their names.
ModstackStatus modstack_world_effect_args(const struct ModstackWorld *world,
                                          struct ModstackEffectHandle handle,
                                          struct ModstackArgValue *args,
                                          size_t capacity,
                                          size_t *count);

// The origin of the stack that an instance would drop last. Without one, its tag is none.
ModstackStatus modstack_world_effect_origin(const struct ModstackWorld *world,
                                            struct ModstackEffectHandle handle,
                                            struct ModstackOrigin *origin);

// Makes an entity. One whose kind is none has every attribute.
ModstackStatus modstack_world_spawn(struct ModstackWorld *world,
                                    struct ModstackKindId kind,
                                    const struct ModstackBase *bases,
                                    size_t base_count,
                                    struct ModstackEntity *entity);

// Makes an entity that has these parents from the start, so that its pools start from what they give.
ModstackStatus modstack_world_spawn_linked(struct ModstackWorld *world,
                                           struct ModstackKindId kind,
                                           const struct ModstackBase *bases,
                                           size_t base_count,
                                           const struct ModstackParentLink *parents,
                                           size_t parent_count,
                                           struct ModstackEntity *entity);

// Removes an entity with its effects and items, and unlinks its children.
ModstackStatus modstack_world_despawn(struct ModstackWorld *world, struct ModstackEntity entity);

// Whether an entity is alive. A stale one is no error here.
ModstackStatus modstack_world_contains(const struct ModstackWorld *world,
                                       struct ModstackEntity entity,
                                       bool *is_alive);

// Lists every living entity but the global one.
ModstackStatus modstack_world_entities(const struct ModstackWorld *world,
                                       struct ModstackEntity *entities,
                                       size_t capacity,
                                       size_t *count);

// The kind that an entity was spawned as, or none.
ModstackStatus modstack_world_kind_of(const struct ModstackWorld *world,
                                      struct ModstackEntity entity,
                                      struct ModstackKindId *kind);

// Gives a child this parent by `relation`, in place of any other.
ModstackStatus modstack_world_link(struct ModstackWorld *world,
                                   struct ModstackEntity child,
                                   struct ModstackRelationId relation,
                                   struct ModstackEntity parent);

// Leaves a child with no parent by `relation`.
ModstackStatus modstack_world_unlink(struct ModstackWorld *world,
                                     struct ModstackEntity child,
                                     struct ModstackRelationId relation);

// A child's parent by `relation`, or none.
ModstackStatus modstack_world_parent(const struct ModstackWorld *world,
                                     struct ModstackEntity child,
                                     struct ModstackRelationId relation,
                                     struct ModstackEntity *parent);

// Lists a parent's children by `relation`. Their order may differ between equal worlds.
ModstackStatus modstack_world_children(const struct ModstackWorld *world,
                                       struct ModstackEntity parent,
                                       struct ModstackRelationId relation,
                                       struct ModstackEntity *children,
                                       size_t capacity,
                                       size_t *count);

// Gives an entity a tag `count` times.
ModstackStatus modstack_world_add_tag(struct ModstackWorld *world,
                                      struct ModstackEntity entity,
                                      struct ModstackTagId tag,
                                      uint32_t count);

// Takes a tag away `count` times. What effects and items grant stays.
ModstackStatus modstack_world_remove_tag(struct ModstackWorld *world,
                                         struct ModstackEntity entity,
                                         struct ModstackTagId tag,
                                         uint32_t count);

// Whether an entity holds this tag or one beneath it.
ModstackStatus modstack_world_has_tag(const struct ModstackWorld *world,
                                      struct ModstackEntity entity,
                                      struct ModstackTagId tag,
                                      bool *has_tag);

// How often an entity holds this tag and those beneath it.
ModstackStatus modstack_world_tag_count(const struct ModstackWorld *world,
                                        struct ModstackEntity entity,
                                        struct ModstackTagId tag,
                                        uint32_t *count);

// How much lower `attribute` of `target` would be for applying an effect. A meta attribute stands for its pools together.
// The world stays as it is, though the call must overlap no other. `horizon` may be null.
ModstackStatus modstack_world_estimate_effect(struct ModstackWorld *world,
                                              const struct ModstackApplication *application,
                                              struct ModstackEntity target,
                                              struct ModstackAttributeId attribute,
                                              const struct ModstackHorizon *horizon,
                                              struct ModstackEstimate *estimate);

// The same for using an ability, as if it had a charge and its user could pay.
ModstackStatus modstack_world_estimate_ability(struct ModstackWorld *world,
                                               struct ModstackEntity user,
                                               struct ModstackAbilityId ability,
                                               struct ModstackEntity target,
                                               struct ModstackAttributeId attribute,
                                               const struct ModstackHorizon *horizon,
                                               struct ModstackEstimate *estimate);

// Takes the oldest unread event. When there is none, its kind is `NONE`.
ModstackStatus modstack_world_next_event(struct ModstackWorld *world, struct ModstackEvent *event);

// Explains a value. Free the result with `modstack_explanation_free`.
ModstackStatus modstack_world_explain(const struct ModstackWorld *world,
                                      struct ModstackEntity entity,
                                      struct ModstackAttributeId attribute,
                                      struct ModstackExplanation **explanation);

// Frees an explanation with its lines and strings. Null is no error.
ModstackStatus modstack_explanation_free(struct ModstackExplanation *explanation);

// Gives `owner` a new copy of an item, rolled with the owner's next draws.
ModstackStatus modstack_world_roll_item(struct ModstackWorld *world,
                                        struct ModstackItemId item,
                                        struct ModstackEntity owner,
                                        struct ModstackItemHandle *handle);

// Gives `owner` a copy with these rolls, one for each rolled stat in order.
ModstackStatus modstack_world_make_item(struct ModstackWorld *world,
                                        struct ModstackItemId item,
                                        struct ModstackEntity owner,
                                        const struct ModstackNum *rolls,
                                        size_t roll_count,
                                        struct ModstackItemHandle *handle);

// What a copy is, who has it and where it is worn.
ModstackStatus modstack_world_item(const struct ModstackWorld *world,
                                   struct ModstackItemHandle item,
                                   struct ModstackItemCopy *copy);

// Lists a copy's rolls.
ModstackStatus modstack_world_item_rolls(const struct ModstackWorld *world,
                                         struct ModstackItemHandle item,
                                         struct ModstackNum *rolls,
                                         size_t capacity,
                                         size_t *count);

// A copy's tooltip. Free it with `modstack_string_free`.
ModstackStatus modstack_world_item_tooltip(const struct ModstackWorld *world,
                                           struct ModstackItemHandle item,
                                           char **text);

// Lists the items that an entity has, the worn ones first.
ModstackStatus modstack_world_items(const struct ModstackWorld *world,
                                    struct ModstackEntity owner,
                                    struct ModstackItemCopy *items,
                                    size_t capacity,
                                    size_t *count);

// Has its owner wear an item in the first free position of its slot, or else in place of the first.
// `replaced` may be null.
ModstackStatus modstack_world_equip(struct ModstackWorld *world,
                                    struct ModstackItemHandle item,
                                    struct ModstackItemHandle *replaced);

// Has its owner wear an item at this position of its slot, counted from 0.
// `replaced` may be null.
ModstackStatus modstack_world_equip_at(struct ModstackWorld *world,
                                       struct ModstackItemHandle item,
                                       uint32_t position,
                                       struct ModstackItemHandle *replaced);

// Lists the values of `wearer` that would change if it had this item and equipped it, and leaves the world as it
// is. The item may be anybody's, and its `requires` is not asked.
ModstackStatus modstack_world_compare_item(struct ModstackWorld *world,
                                           struct ModstackEntity wearer,
                                           struct ModstackItemHandle item,
                                           struct ModstackValueChange *changes,
                                           size_t capacity,
                                           size_t *count);

// Takes an item off, or out of its socket. Its owner keeps it.
ModstackStatus modstack_world_unequip(struct ModstackWorld *world, struct ModstackItemHandle item);

// Gives an item to another entity, taking it off first.
ModstackStatus modstack_world_hand_item(struct ModstackWorld *world,
                                        struct ModstackItemHandle item,
                                        struct ModstackEntity to);

// Destroys an item, taking it off first.
ModstackStatus modstack_world_discard_item(struct ModstackWorld *world, struct ModstackItemHandle item);

// How many pieces of a set an entity wears.
ModstackStatus modstack_world_pieces_worn(const struct ModstackWorld *world,
                                          struct ModstackEntity entity,
                                          struct ModstackSetId set,
                                          uint32_t *pieces);

// Lets an entity choose a title or a knowledge.
ModstackStatus modstack_world_unlock_title(struct ModstackWorld *world,
                                           struct ModstackEntity entity,
                                           struct ModstackTitleId title);

// Whether an entity has unlocked a title or a knowledge.
ModstackStatus modstack_world_owns_title(const struct ModstackWorld *world,
                                         struct ModstackEntity entity,
                                         struct ModstackTitleId title,
                                         bool *is_owned);

// Has an entity wear this title in place of any other, or none.
ModstackStatus modstack_world_choose_title(struct ModstackWorld *world,
                                           struct ModstackEntity entity,
                                           struct ModstackTitleId title);

// The title that an entity wears, or none.
ModstackStatus modstack_world_title(const struct ModstackWorld *world,
                                    struct ModstackEntity entity,
                                    struct ModstackTitleId *title);

// In an `after` hook, the value of any of the written entity's attributes.
ModstackStatus modstack_after_value(const struct ModstackAfterWrite *after,
                                    struct ModstackAttributeId attribute,
                                    struct ModstackNum *value);

// Executes a `ModstackOp` on one of that entity's attributes once the hooks have returned. It calls no hooks.
// A write that the rules do not allow is dropped then, and the call that ran the hook returns `CALLBACK_FAILED`.
ModstackStatus modstack_after_write(struct ModstackAfterWrite *after,
                                    struct ModstackAttributeId attribute,
                                    uint32_t op,
                                    struct ModstackNum magnitude);

// Frees a string that the library handed over, which must not have been changed. Null is no error.
void modstack_string_free(char *text);

// Frees bytes that the library handed over, given the length that came with them. Null is no error.
void modstack_bytes_free(uint8_t *bytes, size_t length);

// The number that the caller set for `arg`. Returns `MISSING_ARG` if there is none.
ModstackStatus modstack_inputs_arg(const struct ModstackNativeInputs *inputs,
                                   struct ModstackArgId arg,
                                   struct ModstackNum *value);

// Whether one of the effect's tags, or of those that the caller added, is at or beneath `tag`.
ModstackStatus modstack_inputs_has_tag(const struct ModstackNativeInputs *inputs,
                                       struct ModstackTagId tag,
                                       bool *has_tag);

// A whole number, saturating.
struct ModstackNum modstack_num_from_int(int64_t whole);

// `value` rounded to six places, saturating. NaN gives 0.
struct ModstackNum modstack_num_from_double(double value);

// A number as a float, for display.
double modstack_num_to_double(struct ModstackNum number);

// The sum, saturating.
struct ModstackNum modstack_num_add(struct ModstackNum a, struct ModstackNum b);

// The difference, saturating.
struct ModstackNum modstack_num_sub(struct ModstackNum a, struct ModstackNum b);

// The product, rounded half away from zero and saturating.
struct ModstackNum modstack_num_mul(struct ModstackNum a, struct ModstackNum b);

// The quotient, rounded half away from zero and saturating. Dividing by zero gives 0.
struct ModstackNum modstack_num_div(struct ModstackNum a, struct ModstackNum b);

// Reads a decimal such as `-1.25`, with no float on the way.
ModstackStatus modstack_num_parse(const char *decimal, struct ModstackNum *number);

// Executes a `ModstackOp` on an attribute of a `ModstackEffectSide`.
ModstackStatus modstack_outputs_write(struct ModstackNativeOutputs *outputs,
                                      uint32_t side,
                                      struct ModstackAttributeId attribute,
                                      uint32_t op,
                                      struct ModstackNum magnitude);

// Fires a cue on the target.
ModstackStatus modstack_outputs_cue(struct ModstackNativeOutputs *outputs,
                                    struct ModstackTagId cue,
                                    struct ModstackNum amount);

// Queues a follow-up on a `ModstackEffectSide`, with `args` added to this effect's own.
ModstackStatus modstack_outputs_apply(struct ModstackNativeOutputs *outputs,
                                      struct ModstackEffectId effect,
                                      uint32_t side,
                                      const struct ModstackArgValue *args,
                                      size_t arg_count);

// The target's next draw: at least 0 and less than 1.
ModstackStatus modstack_outputs_random(struct ModstackNativeOutputs *outputs, struct ModstackNum *draw);

// True with this probability. One of 0 or less, or 1 or more, draws nothing.
ModstackStatus modstack_outputs_chance(struct ModstackNativeOutputs *outputs,
                                       struct ModstackNum probability,
                                       bool *is_hit);

// Makes a replica that knows nothing yet. The natives of `rules` need no code here.
ModstackStatus modstack_replica_new(const struct ModstackRules *rules, struct ModstackReplica **replica);

// Frees a replica. Null is no error.
ModstackStatus modstack_replica_free(struct ModstackReplica *replica);

// Takes one packet from the server. One that is refused is ignored, unless it ends the connection.
ModstackStatus modstack_replica_receive(struct ModstackReplica *replica, const uint8_t *bytes, size_t length);

// Whether the server has begun to send entities. If the connection has ended, this fails with the reason.
ModstackStatus modstack_replica_is_connected(const struct ModstackReplica *replica, bool *is_connected);

// Lets game time pass, at the server's pace.
ModstackStatus modstack_replica_advance(struct ModstackReplica *replica, struct ModstackNum time);

// Asks the server for something, and shows at once what can be foreseen of it. What is sure to be refused is refused
// here. Otherwise a `CONFIRMED` or `REFUSED` event follows, with the number that `id` gets unless it is null.
ModstackStatus modstack_replica_submit(struct ModstackReplica *replica,
                                       const struct ModstackRequest *request,
                                       uint64_t *id);

// Makes the packets that should go out now, in place of any that were not taken. `elapsed_microseconds` is the real time
// since the last call.
ModstackStatus modstack_replica_send(struct ModstackReplica *replica,
                                     uint64_t elapsed_microseconds);

// Takes the next of those packets.
ModstackStatus modstack_replica_next_packet(struct ModstackReplica *replica, struct ModstackPacket *packet);

// After `RULES_NEEDED`, what the server offers to make its rules from, or `NOT_TOLD`. Free the bytes with
// `modstack_bytes_free`.
ModstackStatus modstack_replica_offered_content(const struct ModstackReplica *replica,
                                                uint8_t **bytes,
                                                size_t *length);

// Takes the rules that the server has asked for; `RULES_RELOADED` follows. Any others are refused, and the connection
// stays.
ModstackStatus modstack_replica_reload(struct ModstackReplica *replica,
                                       const struct ModstackRules *rules);

// Takes the oldest unread event. When there is none, its kind is `NONE`.
ModstackStatus modstack_replica_next_event(struct ModstackReplica *replica,
                                           struct ModstackReplicaEvent *event);

// Takes the oldest unread line of the combat log. When there is none, its entity is none.
ModstackStatus modstack_replica_next_hit(struct ModstackReplica *replica, struct ModstackLoggedHit *hit);

// The server's time at which a request made now is expected to happen.
ModstackStatus modstack_replica_now(const struct ModstackReplica *replica, struct ModstackNum *time);

// Lists every known entity but the global one.
ModstackStatus modstack_replica_entities(const struct ModstackReplica *replica,
                                         struct ModstackEntity *entities,
                                         size_t capacity,
                                         size_t *count);

// Lists the entities that this client controls.
ModstackStatus modstack_replica_controlled(const struct ModstackReplica *replica,
                                           struct ModstackEntity *entities,
                                           size_t capacity,
                                           size_t *count);

// The kind that an entity was spawned as, or none.
ModstackStatus modstack_replica_kind_of(const struct ModstackReplica *replica,
                                        struct ModstackEntity entity,
                                        struct ModstackKindId *kind);

// An attribute's value, or a pool's amount.
ModstackStatus modstack_replica_value(const struct ModstackReplica *replica,
                                      struct ModstackEntity entity,
                                      struct ModstackAttributeId attribute,
                                      struct ModstackNum *value);

// A controlled entity's attribute during `hit`.
ModstackStatus modstack_replica_value_for_hit(const struct ModstackReplica *replica,
                                              struct ModstackEntity entity,
                                              struct ModstackAttributeId attribute,
                                              const struct ModstackHit *hit,
                                              struct ModstackNum *value);

// A pool's min and max. Either output may be null.
ModstackStatus modstack_replica_pool_bounds(const struct ModstackReplica *replica,
                                            struct ModstackEntity entity,
                                            struct ModstackAttributeId pool,
                                            struct ModstackNum *min,
                                            struct ModstackNum *max);

// Explains a controlled entity's value. Free the result with `modstack_explanation_free`.
ModstackStatus modstack_replica_explain(const struct ModstackReplica *replica,
                                        struct ModstackEntity entity,
                                        struct ModstackAttributeId attribute,
                                        struct ModstackExplanation **explanation);

// How often an entity holds this tag and those beneath it.
ModstackStatus modstack_replica_tag_count(const struct ModstackReplica *replica,
                                          struct ModstackEntity entity,
                                          struct ModstackTagId tag,
                                          uint32_t *count);

// The title or knowledge that an entity wears, or none.
ModstackStatus modstack_replica_title(const struct ModstackReplica *replica,
                                      struct ModstackEntity entity,
                                      struct ModstackTitleId *title);

// Lists the effects on an entity whose `replicate` includes this client, oldest first. Their handles are none.
ModstackStatus modstack_replica_effects(const struct ModstackReplica *replica,
                                        struct ModstackEntity entity,
                                        struct ModstackActiveEffect *effects,
                                        size_t capacity,
                                        size_t *count);

// Lists a controlled entity's items, or the public ones of another.
ModstackStatus modstack_replica_items(const struct ModstackReplica *replica,
                                      struct ModstackEntity entity,
                                      struct ModstackItemCopy *items,
                                      size_t capacity,
                                      size_t *count);

// Lists the affixes of one of those items, in the order in which it got them.
ModstackStatus modstack_replica_item_affixes(const struct ModstackReplica *replica,
                                             struct ModstackEntity entity,
                                             struct ModstackItemHandle item,
                                             struct ModstackAffixId *affixes,
                                             size_t capacity,
                                             size_t *count);

// Lists the values of a controlled entity that would change if it wore one of the items of `holder`.
ModstackStatus modstack_replica_compare_item(const struct ModstackReplica *replica,
                                             struct ModstackEntity wearer,
                                             struct ModstackEntity holder,
                                             struct ModstackItemHandle item,
                                             struct ModstackValueChange *changes,
                                             size_t capacity,
                                             size_t *count);

// What a button shows of a controlled entity's ability. `target` may be none.
ModstackStatus modstack_replica_full_ability_status(const struct ModstackReplica *replica,
                                                    struct ModstackEntity user,
                                                    struct ModstackAbilityId ability,
                                                    struct ModstackEntity target,
                                                    struct ModstackFullAbilityStatus *button);

// Lists a controlled entity's casts, oldest first. Their handles and contexts are not the server's.
ModstackStatus modstack_replica_casts(const struct ModstackReplica *replica,
                                      struct ModstackEntity user,
                                      struct ModstackActiveCast *casts,
                                      size_t capacity,
                                      size_t *count);

// Reads and compiles a content file, a folder of them, or a pack. The error's message lists all that is wrong.
ModstackStatus modstack_rules_load(const char *path,
                                   struct ModstackRules **rules);

// Compiles content held in one string.
ModstackStatus modstack_rules_parse(const char *toml, struct ModstackRules **rules);

// Compiles files that are in memory, such as those from an engine's archive.
ModstackStatus modstack_rules_compile(const struct ModstackContentFile *files,
                                      size_t file_count,
                                      struct ModstackRules **rules);

// Compiles layers in order: the base game, and then DLC and mods.
ModstackStatus modstack_rules_load_layers(const struct ModstackContentLayer *layers,
                                          size_t layer_count,
                                          struct ModstackRules **rules);

// The names of the layers, in order, one on each line. Free them with `modstack_string_free`.
ModstackStatus modstack_rules_layers(const struct ModstackRules *rules, char **names);

// Frees rules. Worlds made from them are not affected. Null is no error.
ModstackStatus modstack_rules_free(struct ModstackRules *rules);

// A hash of what the content says, equal on every platform.
ModstackStatus modstack_rules_fingerprint(const struct ModstackRules *rules, uint64_t *fingerprint);

// Fails with `FOREIGN_ID` if constants generated under this hash of names are stale.
ModstackStatus modstack_rules_check_ids(const struct ModstackRules *rules, uint32_t names_hash);

// The attribute called `name`.
ModstackStatus modstack_rules_attribute(const struct ModstackRules *rules,
                                        const char *name,
                                        struct ModstackAttributeId *id);

// The tag called `name`.
ModstackStatus modstack_rules_tag(const struct ModstackRules *rules,
                                  const char *name,
                                  struct ModstackTagId *id);

// The kind called `name`.
ModstackStatus modstack_rules_kind(const struct ModstackRules *rules,
                                   const char *name,
                                   struct ModstackKindId *id);

// The effect called `name`.
ModstackStatus modstack_rules_effect(const struct ModstackRules *rules,
                                     const char *name,
                                     struct ModstackEffectId *id);

// The relation called `name`.
ModstackStatus modstack_rules_relation(const struct ModstackRules *rules,
                                       const char *name,
                                       struct ModstackRelationId *id);

// The group called `name`.
ModstackStatus modstack_rules_group(const struct ModstackRules *rules,
                                    const char *name,
                                    struct ModstackGroupId *id);

// The curve called `name`.
ModstackStatus modstack_rules_curve(const struct ModstackRules *rules,
                                    const char *name,
                                    struct ModstackCurveId *id);

// The arg called `name`.
ModstackStatus modstack_rules_arg(const struct ModstackRules *rules,
                                  const char *name,
                                  struct ModstackArgId *id);

// The slot called `name`.
ModstackStatus modstack_rules_slot(const struct ModstackRules *rules,
                                   const char *name,
                                   struct ModstackSlotId *id);

// The item called `name`.
ModstackStatus modstack_rules_item(const struct ModstackRules *rules,
                                   const char *name,
                                   struct ModstackItemId *id);

// The set called `name`.
ModstackStatus modstack_rules_set(const struct ModstackRules *rules,
                                  const char *name,
                                  struct ModstackSetId *id);

// The title called `name`.
ModstackStatus modstack_rules_title(const struct ModstackRules *rules,
                                    const char *name,
                                    struct ModstackTitleId *id);

// The ability called `name`.
ModstackStatus modstack_rules_ability(const struct ModstackRules *rules,
                                      const char *name,
                                      struct ModstackAbilityId *id);

// The affix called `name`.
ModstackStatus modstack_rules_affix(const struct ModstackRules *rules,
                                    const char *name,
                                    struct ModstackAffixId *id);

// The pool of affixes called `name`.
ModstackStatus modstack_rules_affix_pool(const struct ModstackRules *rules,
                                         const char *name,
                                         struct ModstackAffixPoolId *id);

// Lists the bits of every id of a `ModstackTable`, in the order of their names.
ModstackStatus modstack_rules_ids(const struct ModstackRules *rules,
                                  uint32_t table,
                                  uint64_t *bits,
                                  size_t capacity,
                                  size_t *count);

// The name in content of an id of a `ModstackTable`. Free it with `modstack_string_free`.
ModstackStatus modstack_rules_name(const struct ModstackRules *rules,
                                   uint32_t table,
                                   uint64_t bits,
                                   char **name);

// An id's `name` key, or else its name in content. Free it with `modstack_string_free`.
ModstackStatus modstack_rules_display_name(const struct ModstackRules *rules,
                                           uint32_t table,
                                           uint64_t bits,
                                           char **name);

// The name of the layer that defines an id. Free it with `modstack_string_free`.
ModstackStatus modstack_rules_layer_of(const struct ModstackRules *rules,
                                       uint32_t table,
                                       uint64_t bits,
                                       char **name);

// The tooltip of an effect, an item, an affix, a set, a title or an ability. Free it with `modstack_string_free`.
ModstackStatus modstack_rules_tooltip(const struct ModstackRules *rules,
                                      uint32_t table,
                                      uint64_t bits,
                                      char **text);

// Whether `tag` is `ancestor` or lies beneath it.
ModstackStatus modstack_rules_tag_is_within(const struct ModstackRules *rules,
                                            struct ModstackTagId tag,
                                            struct ModstackTagId ancestor,
                                            bool *is_within);

// The value of a curve at `x`.
ModstackStatus modstack_rules_curve_at(const struct ModstackRules *rules,
                                       struct ModstackCurveId curve,
                                       struct ModstackNum x,
                                       struct ModstackNum *y);

// The slot in which an item is worn.
ModstackStatus modstack_rules_slot_of(const struct ModstackRules *rules,
                                      struct ModstackItemId item,
                                      struct ModstackSlotId *slot);

// Makes an empty snapshot.
ModstackStatus modstack_snapshot_new(struct ModstackSnapshot **snapshot);

// Frees a snapshot. Null is no error.
ModstackStatus modstack_snapshot_free(struct ModstackSnapshot *snapshot);

// Copies a world's state into `snapshot`.
ModstackStatus modstack_world_snapshot(const struct ModstackWorld *world, struct ModstackSnapshot *snapshot);

// Goes back to a snapshot taken under the same rules and capacity, and drops the unread events.
ModstackStatus modstack_world_restore(struct ModstackWorld *world, const struct ModstackSnapshot *snapshot);

// A hash of the state, equal on every platform and in every language.
ModstackStatus modstack_world_state_hash(const struct ModstackWorld *world, uint64_t *hash);

// Writes the state as bytes. Free them with `modstack_bytes_free`.
ModstackStatus modstack_world_save(const struct ModstackWorld *world, uint8_t **bytes, size_t *length);

// Replaces the state with a save's, and drops the unread events. `misfits` is a `ModstackMisfits`.
// `dropped` may be null; else it gets a line for each thing left out, to free with `modstack_string_free`.
ModstackStatus modstack_world_load(struct ModstackWorld *world,
                                   const uint8_t *bytes,
                                   size_t length,
                                   uint32_t misfits,
                                   char **dropped);

// Carries the game over to new rules. `misfits` and `dropped` are as in `modstack_world_load`.
ModstackStatus modstack_world_reload(struct ModstackWorld *world,
                                     const struct ModstackRules *rules,
                                     uint32_t misfits,
                                     char **dropped);

// Writes one entity as bytes, for another world. Free them with `modstack_bytes_free`.
ModstackStatus modstack_world_export(const struct ModstackWorld *world,
                                     struct ModstackEntity entity,
                                     uint8_t **bytes,
                                     size_t *length);

// Makes an entity from exported bytes. `misfits` and `dropped` are as in `modstack_world_load`.
ModstackStatus modstack_world_import(struct ModstackWorld *world,
                                     const uint8_t *bytes,
                                     size_t length,
                                     uint32_t misfits,
                                     struct ModstackEntity *entity,
                                     char **dropped);

// The same with these parents from the start, so that its pools and conditions never see it without them.
ModstackStatus modstack_world_import_linked(struct ModstackWorld *world,
                                            const uint8_t *bytes,
                                            size_t length,
                                            const struct ModstackParentLink *parents,
                                            size_t parent_count,
                                            uint32_t misfits,
                                            struct ModstackEntity *entity,
                                            char **dropped);

// Writes one copy with its affixes and socketed items as bytes. Free them with `modstack_bytes_free`.
ModstackStatus modstack_world_export_item(const struct ModstackWorld *world,
                                          struct ModstackItemHandle item,
                                          uint8_t **bytes,
                                          size_t *length);

// Gives `owner` an exported copy to carry. `misfits` and `dropped` are as in `modstack_world_load`.
ModstackStatus modstack_world_import_item(struct ModstackWorld *world,
                                          const uint8_t *bytes,
                                          size_t length,
                                          struct ModstackEntity owner,
                                          uint32_t misfits,
                                          struct ModstackItemHandle *item,
                                          char **dropped);

// From now on, writes down all that is done to the world, with its hash after every `hash_every` commands.
ModstackStatus modstack_world_start_recording(struct ModstackWorld *world, uint32_t hash_every);

// What has been recorded so far, for `modstack replay`. Free the bytes with `modstack_bytes_free`. The recording goes
// on unless `stops` is true.
ModstackStatus modstack_world_recording(struct ModstackWorld *world,
                                        bool stops,
                                        uint8_t **bytes,
                                        size_t *length);

// Whether a `ModstackStatus` is the game's rules saying no, as with immunity or a cooldown, rather than a mistake.
bool modstack_status_is_by_the_rules(uint32_t status);

// The message of this thread's latest failure, or an empty string. It is valid until this thread next fails.
const char *modstack_last_error(void);

// Pass `MODSTACK_ABI_VERSION`. Fails unless the library has all that a caller compiled with that header needs.
ModstackStatus modstack_check_version(uint32_t version);

// Serves the studio's page on this port of 127.0.0.1, or with 0 on any that is free. `chosen_port` may be null.
// Returns `VERSION` if the library was built without the feature `studio`.
ModstackStatus modstack_studio_attach(uint16_t port,
                                      bool allows_commands,
                                      struct ModstackStudio **studio,
                                      uint16_t *chosen_port);

// Answers the page. Call it once in each frame; it never waits.
ModstackStatus modstack_studio_answer(struct ModstackStudio *studio, struct ModstackWorld *world);

// Frees a studio. Null is no error. Its port and its threads stay for the next one, so the library must stay loaded.
ModstackStatus modstack_studio_free(struct ModstackStudio *studio);

// From now on, keeps the traces of the latest `count` hits: of all if `entity` is none, or else of those that it takes or
// deals. Tracing changes no result, but it allocates and is slow, until `count` is 0 again.
ModstackStatus modstack_world_trace_hits(struct ModstackWorld *world,
                                         uint32_t count,
                                         struct ModstackEntity entity);

// Lists the traces that are kept, oldest first.
ModstackStatus modstack_world_hit_traces(const struct ModstackWorld *world,
                                         struct ModstackHitTrace *list,
                                         size_t capacity,
                                         size_t *count);

// The steps of the trace of this number as a table, or `STALE` if it is not kept. Free it with `modstack_string_free`.
ModstackStatus modstack_world_hit_trace_text(const struct ModstackWorld *world,
                                             uint64_t number,
                                             char **text);

// Makes a world. `options` may be null.
ModstackStatus modstack_world_new(const struct ModstackRules *rules,
                                  const struct ModstackWorldOptions *options,
                                  struct ModstackWorld **world);

// The same for a world that keeps track of what changes in it, as an authority needs.
ModstackStatus modstack_world_new_tracking_changes(const struct ModstackRules *rules,
                                                   const struct ModstackWorldOptions *options,
                                                   struct ModstackWorld **world);

// The same with hooks and the other extras. `extras` may be null too.
ModstackStatus modstack_world_new_with(const struct ModstackRules *rules,
                                       const struct ModstackWorldOptions *options,
                                       const struct ModstackWorldExtras *extras,
                                       struct ModstackWorld **world);

// Frees a world. Null is no error.
ModstackStatus modstack_world_free(struct ModstackWorld *world);

// Reseeds the random generator.
ModstackStatus modstack_world_set_seed(struct ModstackWorld *world, uint64_t seed);

// The time, in the game's own unit. It starts at 0.
ModstackStatus modstack_world_now(const struct ModstackWorld *world, struct ModstackNum *time);

// Lets `time` pass, firing each timer that comes due in it.
ModstackStatus modstack_world_advance(struct ModstackWorld *world, struct ModstackNum time);

// Advances to the moment `time`. If more than `timer_limit` timers are due, it fires that many and returns
// `CAPACITY`; calling again carries on.
ModstackStatus modstack_world_advance_until(struct ModstackWorld *world,
                                            struct ModstackNum time,
                                            uint64_t timer_limit);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// For modstack_check_version.
#define MODSTACK_ABI_VERSION UINT32_C(0x00010001)

// The entity that always exists, has every attribute, and passes its modifiers to all others.
static inline ModstackEntity modstack_global_entity(void) {
  ModstackEntity entity = {UINT64_C(0x100000000)};
  return entity;
}

// The functions below are inline so that `size` is the one that the caller was compiled with.
#ifdef __cplusplus
#define MODSTACK_ZEROED {}
#else
#define MODSTACK_ZEROED {0}
#endif

// The default options.
static inline ModstackWorldOptions modstack_world_options(void) {
  ModstackWorldOptions options = MODSTACK_ZEROED;
  options.size = sizeof options;
  return options;
}

// The default extras.
static inline ModstackWorldExtras modstack_world_extras(void) {
  ModstackWorldExtras extras = MODSTACK_ZEROED;
  extras.size = sizeof extras;
  return extras;
}

// One stack of `effect` at level 1, with no source.
static inline ModstackApplication modstack_application(ModstackEffectId effect) {
  ModstackApplication application = MODSTACK_ZEROED;
  application.size = sizeof application;
  application.effect = effect;
  application.level.millionths = 1000000;
  application.stacks = 1;
  return application;
}

// A modifier that lasts until it is removed, and is inherited.
static inline ModstackModifier modstack_modifier(ModstackAttributeId attribute, ModstackOp op,
                                                 ModstackNum magnitude) {
  ModstackModifier modifier = MODSTACK_ZEROED;
  modifier.size = sizeof modifier;
  modifier.attribute = attribute;
  modifier.op = op;
  modifier.magnitude = magnitude;
  return modifier;
}

// A hit with no tags, source or target.
static inline ModstackHit modstack_hit(void) {
  ModstackHit hit = MODSTACK_ZEROED;
  hit.size = sizeof hit;
  return hit;
}

// A horizon in which no time passes.
static inline ModstackHorizon modstack_horizon(void) {
  ModstackHorizon horizon = MODSTACK_ZEROED;
  horizon.size = sizeof horizon;
  return horizon;
}

// The default options of an authority.
static inline ModstackAuthorityOptions modstack_authority_options(void) {
  ModstackAuthorityOptions options = MODSTACK_ZEROED;
  options.size = sizeof options;
  return options;
}

// A request for `entity`, with nothing else set.
static inline ModstackRequest modstack_request(ModstackRequestKind kind, ModstackEntity entity) {
  ModstackRequest request = MODSTACK_ZEROED;
  request.size = sizeof request;
  request.kind = kind;
  request.entity = entity;
  return request;
}

#undef MODSTACK_ZEROED

#endif  /* MODSTACK_H */
