//! The names in generated content. Everywhere else a definition is its position in its list.

/// Out of alphabetical order, so that the engine's ids do not happen to follow the dependencies.
pub const ATTRIBUTES: [&str; 12] = [
    "Might",
    "Core.Wit",
    "Vigor",
    "Armor",
    "Core.Luck",
    "Zeal",
    "Haste",
    "Bulk",
    "Core.Poise",
    "Nerve",
    "Harm",
    "Aid",
];
pub const TAGS: [&str; 12] = [
    "Red",
    "Red.Dark",
    "Red.Dark.Deep",
    "Red.Pale",
    "Blue",
    "Blue.Sky",
    "Gold",
    "Ash",
    "Iron",
    "Iron.Cold",
    "Jade",
    "Teal",
];
/// Content seldom mentions the tags after these, so that its mentions often meet.
pub const COMMON_TAGS: usize = 8;
/// The tags beneath each one follow it in the list. This is where they end.
const SUBTREE_ENDS: [usize; TAGS.len()] = [4, 3, 3, 4, 6, 6, 7, 8, 10, 10, 11, 12];
pub const RELATIONS: [&str; 3] = ["owner", "region", "ally"];
pub const ARGS: [&str; 2] = ["Size", "Bias"];
pub const TRANSIENT: &str = "Extra";

/// Whether the relation passes modifiers down.
pub fn inherits(relation: usize) -> bool {
    RELATIONS[relation] != "ally"
}

/// Whether `tag` is `ancestor` or lies beneath it.
pub fn within(tag: usize, ancestor: usize) -> bool {
    subtree(ancestor).contains(&tag)
}

/// The tag and those beneath it.
pub fn subtree(tag: usize) -> std::ops::Range<usize> {
    tag..SUBTREE_ENDS[tag]
}

macro_rules! numbered {
    ($($function:ident $stem:literal,)*) => {$(
        pub fn $function(index: usize) -> String {
            format!("{}{index}", $stem)
        }
    )*};
}

numbered! {
    ability "Ability",
    calculation "Calc",
    curve "Curve",
    effect "E",
    group "Group",
    item "Item",
    kind "kind",
    set "Set",
    slot "Slot",
    title "Title",
}
