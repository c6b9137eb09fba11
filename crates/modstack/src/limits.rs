//! The sizes past which content is an error and commands are refused.

use crate::Num;

/// Bytes in one content or imported file.
pub const FILE_BYTES: usize = 64 << 20;
/// Cells that are not empty in one imported table or workbook.
pub const TABLE_CELLS: usize = 4_000_000;
/// Tabs in an imported workbook.
pub const WORKBOOK_TABS: usize = 256;
/// Layers in the content, the first included.
pub const LAYERS: usize = 1_000;
/// Files and folders in a pack.
pub const PACK_FILES: usize = 50_000;
/// Bytes that a pack's content and imports unpack to.
pub const PACK_BYTES: usize = 256 << 20;
/// Values that definitions inherit, over the whole content. Each 64 bytes of text count as one more.
pub const INHERITED_VALUES: usize = 4_000_000;
/// Entries that `unset`, `remove` and `change` look at or change, over the whole content.
pub const EDITED_ENTRIES: usize = 50_000_000;
/// Bytes in a name.
pub const NAME_BYTES: usize = 256;
/// Names in one table.
pub const NAMES: usize = 1_000_000;
/// Kinds times attributes. Also the tags and effects of all kinds together.
pub const KIND_ATTRIBUTE_PAIRS: usize = 1 << 24;
/// Relations in the content.
pub const RELATIONS: usize = 256;
/// Groups in the content.
pub const GROUPS: usize = 65_000;
/// Brackets, calls and blocks inside one another in a formula or script. Each `else if` is one deeper.
/// Also brackets and dotted keys inside one another in a content file.
pub const NESTING: usize = 64;
/// Operations above one another in a formula, with its calculations in place. `a + b + c` has two.
pub const FORMULA_HEIGHT: usize = 512;
/// Terms in a formula or script, with its calculations in place.
pub const FORMULA_TERMS: usize = 10_000;
/// Terms that `calc` puts in place, over the whole content.
pub const EXPANDED_TERMS: usize = 5_000_000;
/// Locals in a script.
pub const LOCALS: usize = 256;
/// Reads that a native calculation or execution declares.
pub const NATIVE_READS: usize = 32;
/// Writes, cues and applications from one run of a native execution.
pub const NATIVE_OUTPUTS: usize = 64;
/// Modifiers in an effect, stats in a list, and classes in a trait.
pub const MODIFIERS: usize = 1_000;
/// Scoped modifiers in an effect.
pub const SCOPED: usize = 64;
/// Triggers in an effect.
pub const TRIGGERS: usize = 64;
/// Variables in an effect.
pub const VARIABLES: usize = 32;
/// Numbers that a calculation takes.
pub const PARAMETERS: usize = 16;
/// Entries in a list of effects to apply, if any of them is a table.
pub const APPLICATION_TABLES: usize = 1_000;
/// The largest `repeat` that counts.
pub const REPEATS: u32 = 1_000;
/// The most dice that count in one `roll`.
pub const DICE: u32 = 1_000;
/// Firings of one `rise` trigger after one step.
pub const RISES: u32 = 32;
/// Positions in a slot.
pub const POSITIONS: u32 = 1_000;
/// Values in one definition's `data`.
pub const DATA_VALUES: usize = 1_000;
/// Entries in one definition's `figures`. Also the args that its descriptions can read.
pub const FIGURES: usize = 32;
/// Languages that the content is translated into.
pub const LANGUAGES: usize = 256;
/// Bytes in a description or a translated message, with all that it refers to. What it comes to is cut off there.
pub const MESSAGE_BYTES: usize = 8_192;
/// Placeables in such a message, with all that it refers to. Also its opening braces and brackets.
pub const PLACEABLES: usize = 64;
/// Lines in a player's tooltip, after which it ends in an ellipsis.
pub const TOOLTIP_LINES: usize = 200;
/// Terms, statements and effects that one tooltip goes through, after which it ends likewise.
pub const TOOLTIP_WORK: u32 = 100_000;
/// Affixes on a copy of an item, and the sum of an item's `max` for all its pools.
pub const AFFIXES: usize = 256;
/// Pools that an item lists.
pub const AFFIX_POOLS: usize = 32;
/// Sockets on an item.
pub const SOCKETS: usize = 64;
/// Local stats of one item or affix.
pub const LOCAL_STATS: usize = 32;
/// Attribute formulas evaluated for one read during a hit, counting each path to a hit-gated modifier.
pub const HIT_PATHS: u32 = 65_536;
/// Args, and extra tags, that a caller gives one application. Also an ability's tags.
pub const APPLICATION_EXTRAS: usize = 16;
/// Targets of one use of an ability.
pub const TARGETS: usize = 1_000;
/// Effects that one ability prepares.
pub const PREPARED_BY_ABILITY: usize = 64;
/// Ancestors of an entity, `global` aside.
pub const ANCESTORS: usize = 64;
/// Values that a new effect or link may read through, one after another, across entities.
pub const CHAIN: usize = 4_096;
/// Stacks of an instance with `duration = "independent"`. Other instances hold up to `u32::MAX`.
pub const INDEPENDENT_STACKS: u32 = 1_000_000;
/// The deepest follow-up that runs.
pub const FOLLOW_UP_DEPTH: u32 = 32;
/// Follow-ups that run beneath one follow-up of depth 1.
pub const FOLLOW_UPS: u32 = 10_000;
/// The work that one command or timer may set off, unless [`WorldBuilder::work_limit`] says otherwise. A follow-up
/// counts for about 20, and a trigger that is tested for 1.
///
/// [`WorldBuilder::work_limit`]: crate::WorldBuilder::work_limit
pub const WORK: u64 = 2_000_000;
/// Instances of one effect that follow-ups may pile up on one entity, unless
/// [`WorldBuilder::pile_limit`](crate::WorldBuilder::pile_limit) says otherwise.
pub const PILED_INSTANCES: u32 = 20_000;
/// The largest time that a world reaches.
pub const TIME: Num = Num::from_raw(9_000_000_000_000 * 1_000_000);
/// The most that can be left of what counts raisings or is paused. A save stores it as a moment, which must fit.
pub const COUNTDOWN: Num = Num::from_raw(200_000_000_000 * 1_000_000);
/// The shortest period.
pub const SHORTEST_PERIOD: Num = Num::from_raw(1_000);
/// Writes that the hooks of one write may make.
pub const HOOK_WRITES: usize = 16;
/// Bases given to one spawn.
pub const SPAWN_BASES: usize = 64;
/// Bytes at which a recording takes no more steps.
pub const RECORDING_BYTES: usize = 1 << 28;
/// Bytes in a save, an exported entity or a replay.
pub const SAVE_BYTES: usize = (1 << 31) - 1;
/// Lines in the trace of one hit.
pub const TRACE_LINES: usize = 1_000;
/// Children that are listed beneath a `sum`, in a trace or among the parts of a formula.
pub const TRACE_CHILDREN: usize = 100;
/// Samples of one estimate.
pub const SAMPLES: u32 = 10_000;
/// Work for one estimate. A raising counts 20, and a timer as many as those concerned have effects and modifiers.
pub const ESTIMATE_WORK: u64 = 2_000_000;
