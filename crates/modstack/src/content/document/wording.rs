//! The keys that say what players are shown. None of them is in the fingerprint.

use super::shape::Shape::*;
use super::shape::{Key, Record, key, wording};

pub(super) const DESCRIPTION: Key =
    wording("description", Text, "What players are told, as a Fluent message: \"Lasts { $duration }\".");
pub(super) const DATA: Key =
    wording("data", Labelled(&Data), "Whatever the game wants to read back, such as an icon or a range.");
pub(super) const FIGURES: Key =
    wording("figures", Map(&Formula), "Numbers that its descriptions read as { $name }.");
pub(super) const HIDDEN: Key = wording("hidden", Bool, "Whether players' tooltips leave it out.");

/// Those of a definition whose tooltip says what it does.
#[rustfmt::skip]
pub(super) const DETAILED: &[Key] = &[
    FIGURES,
    wording("details", Bool, "With false, its description stands in for the lines that say what it does."),
];

/// Those of a modifier, a stat, a trigger or an absorb.
#[rustfmt::skip]
pub(super) const LINE: &[Key] = &[
    wording("description", Text, "What players are told in place of its own line, as a Fluent message."),
    HIDDEN,
];

#[rustfmt::skip]
pub(super) const ATTRIBUTE: &[Key] = &[
    FIGURES,
    HIDDEN,
    wording("shown", Shorthand(&SHOWN, "as"), "How tooltips show its numbers."),
];

#[rustfmt::skip]
const SHOWN: Record = Record::new("the way in which an attribute is shown", &[&[
    key("as", Word(&["number", "percent", "points"]), "With \"percent\", 0.25 is 25%. With \"points\", 25 is."),
    key("places", Whole(0, 6), "The most decimal places to show. The default is 2."),
    key("better", Word(&["higher", "lower"]), "Which way a change is good."),
]]);

#[rustfmt::skip]
pub(super) const LABEL: Record = Record::new("a label", &[&[
    key("name", Text, "Free text, shown in place of the tag's name."),
    key("verb", Word(&["is", "has"]), "How conditions speak of it, and of the tags beneath it."),
    DESCRIPTION,
    DATA,
    HIDDEN,
]]);

pub(crate) const TIME_UNITS: &[&str] = &["none", "second", "minute", "hour", "day", "month", "year", "turn"];

#[rustfmt::skip]
pub(super) const SETTINGS: &[Key] = &[
    wording("time_unit", Word(TIME_UNITS), "What tooltips call one unit of time."),
    wording("language", Text, "The language that names and descriptions are written in. The default is \"en\"."),
];
