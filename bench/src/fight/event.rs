//! The floor's events. They say what modstack's do, without its handles.

/// The effects, tags and pools that events name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    SwordSwing,
    Poison,
    Emboldened,
    Staggered,
    RegainPoise,
    Haemorrhage,
    Poise,
    Bleed,
    State,
    Contact,
    Hit,
    Block,
    Crit,
}

/// What happened to a fighter. A `source` is another's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Applied { effect: Name, source: u32, stacks: u32 },
    Stacked { effect: Name, before: u32, after: u32 },
    Expired(Name),
    Removed(Name),
    Damaged { effect: Name, source: u32, amount: i64, moved: i64 },
    Depleted { pool: Name, effect: Name, source: u32 },
    CueFired { cue: Name, source: u32, amount: i64 },
    CueShown(Name),
    CueHidden(Name),
    TagGained(Name),
    TagLost(Name),
}
