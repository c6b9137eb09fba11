//! Every key that content may have. The loader checks against this, and the JSON Schema is made from it.

use super::shape::Shape::*;
use super::shape::{Key, Record, Shape, key, required};
use super::wording::{self, DATA, DESCRIPTION, DETAILED, FIGURES, HIDDEN, LINE};
use crate::limits::{AFFIXES, POSITIONS, SOCKETS};

const WHO: Shape = Who(&["target", "source", "global", "hit.source", "hit.target"]);
const RECIPIENT: Shape = Who(&["self", "other", "source", "global", "hit.source", "hit.target"]);
const NAMES: Shape = List(&Name);
const APPLICATION: Shape = Shorthand(&APPLICATION_TABLE, "effect");
const APPLICATIONS: Shape = List(&APPLICATION);
const COUNT: Shape = Shape::COUNT;
const TAG_COUNT: Shape = Whole(0, u32::MAX as i64);
const PRIORITY: Shape = Whole(i32::MIN as i64, i32::MAX as i64);
const INTERPOLATION: Key = key(
    "interpolation",
    Word(&["linear", "step", "cubic", "unreal_cubic"]),
    "How values between points are found.",
);
const NAME: Key = key("name", Text, "Free text, shown in place of the definition's name.");
const DISPLAYED: &[Key] = &[NAME, DESCRIPTION, DATA];

#[rustfmt::skip]
pub(crate) const FILE: Record = Record::new("a content file", &[
    &[key("tags", NAMES, "Declares tags. The tags above each one are implied.")],
    TABLES,
    BESIDE_TABLES,
]);

/// What a patch can reach. A table that is added here gets `extends`, `patch` and sheets by itself.
#[rustfmt::skip]
pub(crate) const TABLES: &[Key] = &[
    key("settings", Record(&SETTINGS), "Numbers that hold for the whole game."),
    key("attributes", Map(&Shorthand(&ATTRIBUTE, "base")), "The numbers that entities have."),
    key("labels", Map(&Shorthand(&wording::LABEL, "name")), "What players are told of tags."),
    key("kinds", Map(&Record(&KIND)), "Templates from which entities are spawned."),
    key("curves", Map(&Shorthand(&CURVE, "points")), "Functions given by points, read with curve(Name, x)."),
    key("groups", Map(&Record(&GROUP)), "Sets of modifiers that are ranked and weighted."),
    key("relations", Map(&Record(&RELATION)), "The ways in which an entity can have a parent."),
    key("effects", Map(&Record(&EFFECT)), "Things that happen to entities, at once or over time."),
    key("calculations", Map(&Shorthand(&CALCULATION, "formula")), "Named formulas, read with calc(Name)."),
    key("executions", Map(&Shorthand(&EXECUTION, "script")), "Scripts that effects run."),
    key("slots", Map(&Shorthand(&SLOT, "positions")), "Where items are worn."),
    key("traits", Map(&Record(&TRAIT)), "Stats whose attribute depends on the wearer's class."),
    key("items", Map(&Record(&ITEM)), "Things that are carried, worn or socketed."),
    key("affixes", Map(&Record(&AFFIX)), "Stats and effects that copies of items roll or are given."),
    key("sets", Map(&Record(&SET)), "Bonuses for wearing several items together."),
    key("titles", Map(&Record(&TITLE)), "Titles and knowledge, of which one is worn at a time."),
    key("abilities", Map(&Record(&ABILITY)), "Actions with requirements, costs and cooldowns."),
];

#[rustfmt::skip]
const BESIDE_TABLES: &[Key] = &[
    key("layer", Record(&LAYER), "What this layer is called, and which others it builds on."),
    key("patch", Record(&Record::new("a patch", &[TABLES])), "Changes to definitions of this layer or an earlier one."),
    key("import", Record(&IMPORT), "Files from other tools. Paths are relative to this file."),
    key("renames", Record(&RENAMES), "Old names and their new ones, so that older saves still load."),
    key("scenarios", Labelled(&Text), "Scripts that test the content, a command a line."),
];

#[rustfmt::skip]
const LAYER: Record = Record::new("a layer", &[&[
    key("name", Text, "Its name. The default is that of its folder or file."),
    key("needs", List(&Text), "The layers that must come before it."),
]]);

#[rustfmt::skip]
const SETTINGS: Record = Record::new("the settings", &[&[
    key("title_cooldown", Number, "The time between two choices of title. The default is 1."),
], wording::SETTINGS]);

const AUDIENCE: Shape = Word(&["owner", "involved", "all", "none"]);

#[rustfmt::skip]
const ATTRIBUTE: Record = Record::new("an attribute", &[&[
    key("base", Formula, "A stored number, or a formula that the base follows. On a pool, the starting amount."),
    key("min", Formula, "The lowest value. On a pool the default is 0."),
    key("max", Formula, "The highest value."),
    key("shape", Formula, "A formula of `value`, applied after modifiers and before the bounds."),
    key("pool", WordOrTrue(&["clamp", "keep_ratio", "keep_missing"]), "Makes it an amount that is spent and refilled, and says what a change of max does."),
    key("meta", Bool, "Makes it an attribute that passes amounts on and always reads 0."),
    key("drains", NAMES, "Makes it a meta attribute that takes from these pools, in order."),
    key("fills", NAMES, "Makes it a meta attribute that adds to these pools, in order."),
    key("cue", Name, "The tag that a meta attribute fires with each amount."),
    key("absent", Number, "What it reads as on an entity that lacks it. The default is 0."),
    key("replicate", Word(&["owner", "all", "none"]), "Which clients are sent its value."),
    key("log", AUDIENCE, "Which clients are told of each amount through a meta attribute. The default is none."),
], DISPLAYED, wording::ATTRIBUTE]);

#[rustfmt::skip]
const KIND: Record = Record::new("a kind", &[&[
    key("extends", Name, "A kind whose lists are added to and whose bases are replaced."),
    key("attributes", NAMES, "Its attributes. A name covers those beneath it. The default is all, or those of the kind it extends."),
    key("base", Map(&Number), "Stored bases, and pools' starting amounts."),
    key("tags", NAMES, "Tags held from spawn on."),
    key("effects", NAMES, "Infinite effects held from spawn on."),
    key("public_items", Word(&["none", "worn", "all"]), "Which of its items every client that sees it is told of."),
], DISPLAYED]);

#[rustfmt::skip]
const CURVE: Record = Record::new("a curve", &[&[
    required("points", List(&Pair(&Number)), "[x, y] pairs, with x rising."),
    INTERPOLATION,
], DISPLAYED]);

#[rustfmt::skip]
const GROUP: Record = Record::new("a group", &[&[
    required("weights", List(&Number), "The share of the strongest modifier that counts, then of the next. The rest count for nothing."),
], DISPLAYED]);

#[rustfmt::skip]
const RELATION: Record = Record::new("a relation", &[&[
    key("inherit", Bool, "Whether children receive the parent's lasting modifiers. The default is true."),
], DISPLAYED]);

#[rustfmt::skip]
const EFFECT: Record = Record::new("an effect", &[&[
    key("tags", NAMES, "Tags that describe the effect itself."),
    key("duration", Formula, "How long it lasts, or \"infinite\". Without this it is instant."),
    key("period", Formula, "The time between executions."),
    key("execute_on_apply", Bool, "Whether a periodic effect also executes when applied. The default is true."),
    key("modifiers", List(&Record(&MODIFIER)), "Changes to attributes: executed if the effect is instant or periodic, else lasting."),
    key("grants", NAMES, "Tags that the target holds while it lasts."),
    key("requires", Condition, "Must hold for it to apply."),
    key("while", Condition, "While this is false the effect is inhibited."),
    key("resume", Word(&["keep", "reset", "execute"]), "What a periodic effect does when its inhibition ends."),
    key("until", Condition, "Once this holds the effect is removed."),
    key("chance", Formula, "The probability that it applies, from 0 to 1."),
    key("immune_to", NAMES, "Refuses later effects that have one of these tags."),
    key("removes", NAMES, "Ends the target's other effects that have or grant one of these tags."),
    key("on_apply", APPLICATIONS, "Effects that follow its application."),
    key("on_expire", APPLICATIONS, "Effects that follow its running out."),
    key("on_remove", APPLICATIONS, "Effects that follow any other end, except a despawn."),
    key("cues", NAMES, "Tags fired by each execution, and shown while it lasts."),
    key("execution", OneOrMany(&Name), "The executions that it runs, in turn."),
    key("run", Code, "A script that it runs after its executions."),
    key("scoped", List(&Record(&SCOPED)), "Modifiers that exist only during its executions."),
    key("scale_with_stacks", Bool, "Whether magnitudes and writes grow with stacks. The default is true."),
    key("stacking", Record(&STACKING), "Makes applications join one instance."),
    key("triggers", List(&Record(&TRIGGER)), "Effects that it applies when something happens to its holder."),
    key("absorbs", Record(&ABSORB), "A shield that takes from amounts passing through a meta attribute."),
    key("args", Map(&Number), "Numbers for the args that an application lacks."),
    key("vars", Map(&Formula), "Numbers that each instance keeps, read with var(Name). Each application evaluates them."),
    key("clock", Shorthand(&CLOCK, "tag"), "A tag whose raisings its duration, period and cooldowns count in place of time."),
    key("pause", Bool, "Whether its duration and period stand still while it is inhibited."),
    key("export", Bool, "Whether it goes along with an exported entity. The default is true."),
    key("replicate", AUDIENCE, "Which clients are told of it. The default is owner, or all if it is instant."),
], DISPLAYED, DETAILED, &[HIDDEN]]);

#[rustfmt::skip]
const CLOCK: Record = Record::new("a clock", &[&[
    required("tag", Name, "The tag whose raisings count, with those beneath it."),
    key("of", Word(&["target", "source"]), "The entity on which they count."),
]]);

#[rustfmt::skip]
const APPLICATION_TABLE: Record = Record::new("an application", &[&[
    required("effect", Name, "The effect to apply."),
    key("repeat", Formula, "How many times it is queued. The default is 1."),
    key("when", Condition, "It is queued only if this holds."),
    key("stacks", Formula, "The stacks that it brings. The default is 1."),
    key("level", Formula, "Replaces the level that it would have had."),
    key("args", Map(&Formula), "Laid over the args that it would have had."),
    key("tags", NAMES, "Added to the effect's own tags."),
    key("to", WHO, "Who gets it: target, source, global, a relation, hit.source or hit.target."),
    key("from", WHO, "Who is its source, in the same words."),
]]);

#[rustfmt::skip]
const fn operations(magnitude: Shape) -> [Key; 7] {[
    key("add", magnitude, "Added to the base."),
    key("percent", magnitude, "A percentage that is summed with the others: 20 is multiply_additive = 1.2."),
    key("multiply_additive", magnitude, "A multiplier whose distance from 1 is summed with the others'."),
    key("divide_additive", magnitude, "A divisor whose distance from 1 is summed with the others'."),
    key("multiply_compound", magnitude, "A multiplier that multiplies the others."),
    key("add_final", magnitude, "Added after every multiplier."),
    key("override", magnitude, "Replaces the result."),
]}

#[rustfmt::skip]
const QUALIFIERS: &[Key] = &[
    key("when", Condition, "It counts only while this holds."),
    key("priority", PRIORITY, "Among overrides, the highest wins. The default is 0."),
    key("group", Name, "The group within which it is ranked."),
];
const INHERIT: Key =
    key("inherit", Bool, "Whether the holder's descendants receive it. The default is true.");

#[rustfmt::skip]
const MODIFIER: Record = Record::new("a modifier", &[&[
    required("attribute", Name, "The attribute that it changes."),
    INHERIT,
    key("lasting", Bool, "In a periodic effect, makes it last instead of being executed."),
], &operations(Formula), QUALIFIERS, LINE]);

#[rustfmt::skip]
const SCOPED: Record = Record::new("a scoped modifier", &[&[
    key("read", Code, "The script's read that it joins, such as source.AttackPower."),
    key("transient", Name, "The temporary that it joins, which the script reads with transient(Name)."),
], &operations(Formula), QUALIFIERS, LINE]);

#[rustfmt::skip]
const STACKING: Record = Record::new("stacking", &[&[
    key("by", Word(&["target", "source"]), "One instance on the target, or one for each source."),
    key("limit", Count, "The most stacks. There is no limit by default."),
    key("duration", Word(&["refresh", "keep", "extend", "independent"]), "What joining does to the time left."),
    key("period", Word(&["keep", "reset"]), "Whether joining starts the period again."),
    key("execute", Bool, "Whether joining executes at once. By default, only with period = \"reset\" and execute_on_apply."),
    key("expiry", Word(&["all", "one"]), "How many stacks end when the time runs out."),
    key("overflow", APPLICATIONS, "Effects applied by an application that finds the limit reached."),
    key("at_limit", Word(&["refresh", "deny", "clear"]), "What that application then does."),
]]);

#[rustfmt::skip]
const TRIGGER: Record = Record::new("a trigger", &[&[
    required("on", Word(&["taken", "dealt", "depleted", "rise", "taking", "dealing", "applied", "applies", "blocked", "event", "using", "used"]), "What sets it off."),
    key("attribute", Name, "The meta attribute that an amount passes through, or the pool for \"depleted\"."),
    key("tag", Name, "For \"event\", the tag that is raised."),
    key("priority", PRIORITY, "For \"dealing\" and \"taking\": the highest goes first. The default is 0."),
    key("when", Condition, "Must hold for it to fire. For \"rise\", it fires when this turns true."),
    key("chance", Formula, "The probability that it fires, from 0 to 1."),
    key("cooldown", Formula, "How long it rests after firing."),
    key("apply", OneOrMany(&APPLICATION), "The effects that it applies."),
    key("run", Code, "A script that it runs, in which the target is its holder."),
    key("consume", Count, "How many of the instance's stacks each firing takes."),
    key("to", RECIPIENT, "Who receives those effects: self, other, source, global, a relation, hit.source or hit.target."),
    key("args", Map(&Formula), "Args for those effects."),
], LINE]);

#[rustfmt::skip]
const ABSORB: Record = Record::new("an absorb", &[&[
    required("attribute", Name, "The meta attribute that it takes from."),
    required("amount", Formula, "How much it takes before the effect is removed."),
    key("when", Condition, "It takes only if this holds."),
    key("priority", PRIORITY, "The highest takes first. The default is 0."),
], LINE]);

#[rustfmt::skip]
const NATIVE: &[Key] = &[
    key("native", Bool, "It is written in Rust, and registered when a world is built."),
    key("reads", List(&Code), "All that the native function may read."),
];
const CALCULATION: Record = Record::new(
    "a calculation",
    &[
        &[
            key("formula", Code, "What it comes to."),
            key("takes", NAMES, "Names for the numbers that each use gives it."),
        ],
        NATIVE,
        DISPLAYED,
    ],
);
const EXECUTION: Record = Record::new(
    "an execution",
    &[&[key("script", Code, "Its statements."), FIGURES, HIDDEN], NATIVE, DISPLAYED],
);

#[rustfmt::skip]
const SLOT: Record = Record::new("a slot", &[&[
    required("positions", Whole(0, POSITIONS as i64), "How many items a wearer can have in it. With 0, they go only into sockets."),
], DISPLAYED]);

const TRAIT: Record = Record { noun: "a trait", keys: &[&[NAME]], others: Some(Name) };

#[rustfmt::skip]
const STAT: Record = Record::new("a stat", &[&[
    key("attribute", Name, "The attribute that it changes."),
    key("trait", Name, "The trait whose attribute it changes."),
    key("tag", Name, "The tag that it gives."),
    key("count", OrRange(&TAG_COUNT, &TAG_COUNT), "How many of the tag it gives. The default is 1."),
    key("step", Number, "The distance between rolls. The default is 1 for whole ends, else 0.01."),
    key("local", Bool, "On an item or an affix: it acts only on what its own copy adds to the attribute."),
    INHERIT,
], &operations(OrRange(&Formula, &Number)), QUALIFIERS, LINE]);

#[rustfmt::skip]
const GIVES: &[Key] = &[
    key("stats", List(&Record(&STAT)), "Lasting modifiers and tag counts for the wearer."),
    key("effects", NAMES, "Infinite effects that the wearer holds."),
];

#[rustfmt::skip]
const ITEM: Record = Record::new("an item", &[&[
    key("slot", Name, "Where it is worn or socketed. Without one it can only be carried."),
    key("tags", NAMES, "Tags that describe it, which affixes' weights read."),
    key("affixes", Map(&Shorthand(&AFFIX_COUNT, "roll")), "How many affixes of each pool its copies have."),
    key("sockets", Map(&Whole(0, SOCKETS as i64)), "How many items of each slot a copy can hold."),
    key("set", Name, "The set that it is a piece of."),
    key("requires", Condition, "Must hold for it to be equipped."),
], GIVES, DISPLAYED, DETAILED]);

const AFFIXES_HELD: Shape = Whole(0, AFFIXES as i64);

#[rustfmt::skip]
const AFFIX_COUNT: Record = Record::new("a count of affixes", &[&[
    key("roll", OrRange(&AFFIXES_HELD, &AFFIXES_HELD), "How many a new copy gets. The default is 0."),
    key("max", AFFIXES_HELD, "How many a copy may hold. The default is the most that it can roll."),
]]);

#[rustfmt::skip]
const AFFIX: Record = Record::new("an affix", &[&[
    key("pool", Name, "The pool that it is drawn from and counts against."),
    key("family", Name, "A copy has at most one affix of a family."),
    key("weight", Formula, "How likely it is to be drawn, from the copy's `level` and its item's tags. The default is 1."),
], GIVES, DISPLAYED, DETAILED]);

#[rustfmt::skip]
const SET: Record = Record::new("a set", &[&[
    key("tag", Name, "A tag held once for each piece worn."),
    key("bonuses", List(&Record(&BONUS)), "What wearing several pieces gives."),
], DISPLAYED, DETAILED]);

const BONUS: Record =
    Record::new("a set bonus", &[&[required("pieces", COUNT, "How many pieces turn it on.")], GIVES]);

#[rustfmt::skip]
const TITLE: Record = Record::new("a title", &[&[
    key("kind", Word(&["title", "knowledge"]), "Which of the two it is."),
], GIVES, DISPLAYED, DETAILED]);

#[rustfmt::skip]
const ABILITY: Record = Record::new("an ability", &[&[
    key("requires", Condition, "Must hold for it to be used."),
    key("level", Formula, "The level of its effects. The default is 1."),
    key("cost", Map(&Formula), "What each pool pays."),
    key("cooldown", Formula, "The time that a spent charge takes to come back."),
    key("charges", Formula, "How many uses it can hold. The default is 1."),
    key("clock", Name, "A tag whose raisings on the user its cooldown counts in place of time."),
    key("tags", NAMES, "Tags that describe it. The effects of target, pulse and prepare get them too."),
    key("needs_target", Bool, "Whether a use with no target is refused."),
    key("cast", Name, "A timed effect for the user. The use goes through when it expires."),
    key("pay", Word(&["start", "end"]), "Whether a cast is paid for when it starts, or as it goes through."),
    key("pulse", APPLICATIONS, "Effects for the targets at each execution of the cast."),
    key("prepare", NAMES, "Effects that it prepares, for the game to launch."),
    key("lifetime", Formula, "How long its prepared effects are kept. The default is 60."),
    key("args", Map(&Formula), "Args for its effects."),
    key("self", APPLICATIONS, "Effects for the user, applied first."),
    key("target", APPLICATIONS, "Effects for each target."),
    key("cues", NAMES, "Tags fired when it is used."),
], DISPLAYED, DETAILED]);

#[rustfmt::skip]
const IMPORT: Record = Record::new("the imports", &[&[
    key("curves", List(&Shorthand(&CURVE_TABLE, "file")), "Unreal curve tables, as CSV or JSON."),
    key("tags", List(&Shorthand(&TAG_LIST, "file")), "Unreal tag lists."),
    key("items", List(&Shorthand(&ITEM_SHEET, "file")), "Item sheets, as CSV or xlsx."),
    key("affixes", List(&Shorthand(&AFFIX_SHEET, "file")), "Affix sheets, as CSV or xlsx."),
    key("rows", List(&Record(&ROW_SHEET)), "Sheets with a definition in each row, as CSV or xlsx."),
]]);

const PATH: Key = required("file", Text, "Its path.");
const TAB: Key =
    key("tab", OneOrMany(&Text), "The workbook's tabs to read. The default is all that have the headers.");
const CURVE_TABLE: Record = Record::new("a curve table", &[&[PATH, TAB, INTERPOLATION]]);
const ITEM_SHEET: Record = Record::new("an item sheet", &[&[PATH, TAB]]);
const AFFIX_SHEET: Record = Record::new("an affix sheet", &[&[PATH, TAB]]);
const ROW_SHEET: Record = Record::new(
    "a sheet of rows",
    &[&[PATH, TAB, required("into", Word(&DEFINING), "The table that its rows are definitions of.")]],
);

/// The names of the tables, less `settings`, which is the first.
const DEFINING: [&str; TABLES.len() - 1] = {
    let (mut names, mut index) = ([""; TABLES.len() - 1], 0);
    while index < names.len() {
        names[index] = TABLES[index + 1].name;
        index += 1;
    }
    names
};

#[rustfmt::skip]
const TAG_LIST: Record = Record::new("a tag list", &[&[
    PATH,
    key("fold_case", Bool, "Gives tags that differ only in letter case their first spelling, as Unreal does."),
]]);

const fn renamed(table: &'static str) -> Key {
    key(table, Map(&Name), "Each old name, with the name that it has now.")
}

/// In the order of `Table::ALL`.
#[rustfmt::skip]
pub(crate) const RENAMES: Record = Record::new("the renames", &[&[
    renamed("attributes"), renamed("tags"), renamed("kinds"), renamed("effects"), renamed("relations"),
    renamed("groups"), renamed("curves"), renamed("args"), renamed("slots"), renamed("items"),
    renamed("sets"), renamed("titles"), renamed("abilities"), renamed("affixes"), renamed("affix_pools"),
]]);
