//! What players are told: the designers' words, the engine's own phrases, and their translations.

mod as_message;
mod names;
mod phrase;
mod phrasebook;
mod revision;
pub(crate) mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

pub(crate) use as_message::AsMessage;
pub use names::DisplayName;
pub(crate) use names::{NameCache, Owner, identifier};
pub use phrase::{Figure, Phrase, PhraseValue};
pub(crate) use phrasebook::{Bundle, Phrasebook, Translation, language_tag};
pub use revision::Revision;

use crate::definitions::Definitions;
use crate::formula::Expr;
use crate::index::*;

/// The engine's phrases. The comment above one tells translators of it.
const ENGLISH: &str = include_str!("en.ftl");

#[derive(Default)]
pub(crate) struct Words {
    /// Only for the definitions that have any.
    pub entries: BTreeMap<Owner, Entry>,
    /// Tags that are raised, whose last segment alone says too little.
    pub events: BTreeSet<TagIx>,
    pub time_unit: &'static str,
    /// The one that the content is written in.
    pub language: String,
    /// The descriptions as the content has them.
    pub descriptions: Option<Bundle>,
    /// By language.
    pub translations: BTreeMap<String, Translation>,
    names: NameCache,
}

/// The words of one definition.
#[derive(Default)]
pub(crate) struct Entry {
    pub description: Option<Text>,
    /// What all its descriptions can read.
    pub variables: Vec<Variable>,
    pub lines: BTreeMap<Part, Line>,
    /// See [`Text::replaced_in`].
    pub renamed_in: usize,
    pub is_hidden: Option<bool>,
    /// `details = false`.
    pub is_brief: bool,
    /// `verb = "has"`, on a label that has a verb.
    pub is_had: Option<bool>,
    pub style: Style,
    pub is_better_lower: bool,
}

/// Something in a definition that has a line of its own. Each is numbered within its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Lasting(usize),
    Executed(usize),
    Scoped(usize),
    Trigger(usize),
    Absorb,
    Stat { bonus: usize, position: usize },
}

/// What stands in place of a part's own line.
pub(crate) enum Line {
    Hidden,
    Described(Text),
}

pub(crate) struct Text {
    /// Its message's id.
    pub key: Arc<str>,
    pub source: String,
    /// What it can read besides its definition's variables.
    pub variables: Vec<Variable>,
    /// The layer that wrote it, if that is later than its definition's, else 0. Earlier layers translate other words.
    pub replaced_in: usize,
}

pub(crate) struct Variable {
    pub name: Arc<str>,
    pub meaning: Meaning,
}

pub(crate) enum Meaning {
    Number(Expr),
    /// Shown as a percentage.
    Share(Expr),
    Duration,
    Remaining,
    /// The number that its line is about.
    Given,
}

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub unit: Unit,
    pub places: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Number,
    /// 0.25 is 25%.
    Share,
    /// 25 is 25%.
    Points,
}

impl Style {
    pub const PLAIN: Style = Style { unit: Unit::Number, places: 2 };
    pub const SHARE: Style = Style { unit: Unit::Share, ..Style::PLAIN };
}

impl Default for Style {
    fn default() -> Style {
        Style::PLAIN
    }
}

/// Something to translate.
pub(crate) struct Message {
    pub key: String,
    /// As a Fluent pattern.
    pub source: String,
    pub variables: Vec<String>,
    pub note: String,
    pub replaced_in: usize,
    /// Whether a tooltip is likely to show it, so that a translation without it is incomplete.
    pub is_wanted: bool,
}

impl Words {
    pub fn entry(&self, owner: impl Into<Owner>) -> Option<&Entry> {
        self.entries.get(&owner.into())
    }

    /// What the nearest label at or above `tag` says.
    pub fn inherited(&self, defs: &Definitions, tag: TagIx, key: impl Fn(&Entry) -> Option<bool>) -> bool {
        defs.tag_and_parents(tag).find_map(|tag| key(self.entry(tag)?)).unwrap_or(false)
    }

    pub fn is_hidden(&self, defs: &Definitions, owner: impl Into<Owner>) -> bool {
        match owner.into() {
            Owner::Named(crate::Table::Tags, tag) => self.inherited(defs, TagIx::new(tag), |it| it.is_hidden),
            owner => self.entry(owner).is_some_and(|entry| entry.is_hidden == Some(true)),
        }
    }

    /// The content's words, definition by definition, and then the engine's.
    pub fn messages(&self, defs: &Definitions) -> Vec<Message> {
        let mut messages = Vec::new();
        for owner in Owner::all(defs) {
            let entry = self.entry(owner);
            messages.push(Message {
                key: owner.key(defs),
                source: syntax::escaped(&self.name_of(defs, owner)),
                variables: Vec::new(),
                note: String::new(),
                replaced_in: entry.map_or(0, |entry| entry.renamed_in),
                is_wanted: owner.written_name(defs).is_some()
                    || owner.is_ever_named() && !self.is_hidden(defs, owner),
            });
            let Some(entry) = entry else { continue };
            let lines = entry.lines.values().filter_map(|line| match line {
                Line::Described(text) => Some(text),
                Line::Hidden => None,
            });
            messages.extend(entry.description.iter().chain(lines).map(|text| Message {
                key: text.key.to_string(),
                source: text.source.clone(),
                variables:
                    text.variables.iter().chain(&entry.variables).map(|it| it.name.to_string()).collect(),
                note: String::new(),
                replaced_in: text.replaced_in,
                is_wanted: true,
            }));
        }
        messages.extend(syntax::paragraphs(ENGLISH).filter_map(|paragraph| {
            let (key, source) = paragraph.message()?;
            let after_signs = paragraph.comment.split('$').skip(1).chain(source.split('$').skip(1));
            let name = |rest: &str| rest.chars().take_while(char::is_ascii_alphabetic).collect::<String>();
            let mut variables: Vec<_> = after_signs.map(name).collect();
            variables.extend(
                source.contains("{ party }").then(|| ["who".into(), "relation".into()]).into_iter().flatten(),
            );
            variables.sort();
            variables.dedup();
            let (key, source, note) = (key.to_owned(), source.to_owned(), paragraph.comment.to_owned());
            Some(Message { key, source, variables, note, replaced_in: 0, is_wanted: true })
        }));
        messages
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").field("language", &self.language).finish_non_exhaustive()
    }
}

impl crate::Rules {
    /// The language that the content is written in, and then those that it is translated into.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        let Words { language, translations, .. } = &*self.defs().words;
        std::iter::once(language)
            .chain(translations.keys().filter(move |it| *it != language))
            .map(String::as_str)
    }

    /// Whether an attribute, an effect or a tag is `hidden`, so that a character sheet or a buff bar should omit it.
    pub fn is_hidden<I: crate::Id>(&self, id: I) -> Result<bool, crate::Error> {
        let index = self.plan().position_of(id).ok_or_else(crate::rules::foreign_id)?;
        Ok(self.defs().words.is_hidden(self.defs(), Owner::Named(I::TABLE, index)))
    }
}
