//! Tooltips for players: what a thing does, in words, with the numbers that it would give.

mod ability;
mod applications;
mod brackets;
mod conditions;
mod effect;
mod explanation;
mod formulas;
mod gear;
mod interception;
mod outcomes;
mod quantity;
mod scene;
mod script;
mod span;
mod stats;
mod topic;
mod triggers;
mod writer;

use std::fmt;

pub use topic::Topic;
#[cfg(feature = "replica")]
pub(crate) use topic::{Thing, describe};

use crate::words::Phrasebook;
use crate::{Data, DisplayName, Phrase, Rules};

/// A tooltip for a player. It displays in the language that the content is written in.
///
/// ```
/// let rules = modstack::Rules::parse(r#"
///     attributes = { Armor = 0 }
///     effects.Bark = { duration = 8, modifiers = [{ attribute = "Armor", add = "20 + 5 * level" }] }
/// "#)?;
/// let bark = rules.describe(modstack::Topic::of(rules.effect("Bark")?).level(3))?;
/// assert_eq!(bark.to_string(), "Bark\n  +35 Armor\n  Lasts 8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// What it is about.
    pub name: DisplayName,
    /// From top to bottom.
    pub lines: Vec<DescriptionLine>,
    /// The `data` of its definition.
    pub data: Data,
    /// Whether its definition is `hidden`, so that a buff bar should leave it out.
    pub is_hidden: bool,
    rules: Rules,
}

/// One line of a [`Description`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DescriptionLine {
    /// What it says.
    pub phrase: Phrase,
    /// What qualifies that, such as a condition. Each is given the text so far as `$line`.
    pub remarks: Vec<Phrase>,
    /// 0 at the top level. A deeper line belongs to the nearest line above it that is less deep.
    pub depth: u32,
    /// False for what does not hold now, such as a set bonus that lacks pieces: a line to grey out.
    pub active: bool,
    /// Whether it helps or harms whoever gets it.
    pub tone: Tone,
}

/// What a [`DescriptionLine`] means for the entity that it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tone {
    /// Neither, or it cannot be told.
    Neutral,
    /// It moves an attribute the better way.
    Good,
    /// It moves one the worse way.
    Bad,
}

impl Description {
    /// Its name in `language`, which is a tag such as `de` or `pt-BR`. Whatever has no translation falls back.
    pub fn name_in(&self, language: &str) -> String {
        self.phrasebook(language).name(&self.name).into_owned()
    }

    /// The text of each of its [`lines`](Self::lines) in `language`.
    pub fn lines_in(&self, language: &str) -> impl ExactSizeIterator<Item = String> + use<'_> {
        let book = self.phrasebook(language);
        self.lines.iter().map(move |line| {
            let remarked = |text: String, remark| book.say(remark, Some(&text));
            line.remarks.iter().fold(book.say(&line.phrase, None), remarked)
        })
    }

    /// Its name and then its lines, indented, in `language`.
    pub fn text_in(&self, language: &str) -> String {
        let mut text = self.name_in(language);
        for (line, words) in self.lines.iter().zip(self.lines_in(language)) {
            for part in words.lines() {
                text.push('\n');
                text.extend(std::iter::repeat_n("  ", 1 + line.depth as usize));
                text += part;
            }
        }
        text
    }

    fn phrasebook(&self, language: &str) -> Phrasebook<'_> {
        Phrasebook::new(&self.rules.defs().words, language)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_in(&self.rules.defs().words.language))
    }
}
