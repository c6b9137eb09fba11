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
/// In alphabetical order, which is that of their evaluation.
pub const VARIABLES: [&str; 2] = ["Debt", "Tally"];
/// Out of alphabetical order, which is that of their rolling.
pub const POOLS: [&str; 3] = ["Suffix", "Prefix", "Rune"];
pub const TRANSIENT: &str = "Extra";
pub const FUNCTION: &str = "Blend";
/// The second hides an attribute.
pub const PARAMETERS: [&str; 2] = ["x", "Nerve"];

/// The tags that a hit has beside its effect's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tags(u16);

impl Tags {
    pub fn with(self, tag: usize) -> Tags {
        Tags(self.0 | 1 << tag)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..TAGS.len()).filter(move |tag| self.0 >> tag & 1 == 1)
    }
}

impl FromIterator<usize> for Tags {
    fn from_iter<I: IntoIterator<Item = usize>>(tags: I) -> Tags {
        tags.into_iter().fold(Tags::default(), Tags::with)
    }
}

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
    affix "Affix",
    calculation "Calc",
    curve "Curve",
    effect "E",
    family "Family",
    group "Group",
    item "Item",
    kind "kind",
    set "Set",
    slot "Slot",
    title "Title",
}
