//! Brings a translator's file up to date.
//!
//! Comments carry all that has to be remembered. `# >` quotes the words that were translated, and a message that is
//! yet to be translated is only a comment, so that it falls back.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::syntax::{Paragraph, id_at_start, paragraphs};
use super::{Message, language_tag};
use crate::error::Result;
use crate::{Error, ErrorKind, Rules};

const QUOTE: &str = "# > ";
const STALE: &str = "# STALE: check this against the words above, and then delete this line. They were: ";

/// A translator's file, compared with the words that it translates. See [`Rules::revise_translation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Revision {
    text: String,
    blanks: String,
    missing: Vec<String>,
    stale: Vec<String>,
    unused: Vec<String>,
}

impl Revision {
    /// The file with all its translations and comments, and a mark on each stale message.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What to put after that: a comment to fill in for each missing message.
    pub fn blanks(&self) -> &str {
        &self.blanks
    }

    /// The ids that none of the language's files in the content has.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// This file's messages whose words have changed since they were translated.
    pub fn stale(&self) -> &[String] {
        &self.stale
    }

    /// This file's messages that translate nothing in the content, as when an id is misspelt.
    pub fn unused(&self) -> &[String] {
        &self.unused
    }
}

impl Rules {
    /// Compares `text`, which is empty or one of the content's `.ftl` files for `language`, with the content's words.
    #[doc(hidden)]
    pub fn revise_translation(&self, language: &str, text: &str) -> Result<Revision> {
        let language = language_tag(language).ok_or_else(|| {
            Error::text(
                ErrorKind::Invalid,
                format!("`{language}` is no language tag, such as `de` or `pt-BR`"),
            )
        })?;
        let (words, text) = (&self.defs().words, text.replace("\r\n", "\n").replace('\r', "\n"));
        let messages = words.messages(self.defs());
        let known: BTreeMap<_, _> = messages.iter().map(|message| (&*message.key, message)).collect();
        let (mut revised, mut stale, mut unused) = (String::new(), Vec::new(), Vec::new());
        for paragraph in paragraphs(&text).filter(|paragraph| !is_blank(paragraph)) {
            let id = paragraph.message().map(|(id, _)| id);
            match id.and_then(|id| known.get(id)) {
                Some(message) => {
                    let is_stale = revise_comment(&mut revised, paragraph.comment, message);
                    stale.extend(is_stale.then(|| message.key.clone()));
                }
                None => {
                    revised += paragraph.comment;
                    let is_unused = |id: &&str| {
                        paragraph.comment.contains(QUOTE)
                            || words.translations.get(&language).is_some_and(|it| it.unused.contains(*id))
                    };
                    unused.extend(id.filter(is_unused).map(str::to_owned));
                }
            }
            revised += paragraph.body;
        }
        revised.truncate(revised.trim_end().len());
        revised.extend((!revised.is_empty()).then_some('\n'));

        // One that is here but outdated is stale, and a second copy would be an error.
        let here: BTreeSet<_> = paragraphs(&text).filter_map(|it| Some(it.message()?.0)).collect();
        let is_missing = |it: &&Message| {
            it.is_wanted && !here.contains(&*it.key) && !words.is_translated(&language, &it.key)
        };
        let (mut blanks, mut missing) = (String::new(), Vec::new());
        for message in messages.iter().filter(is_missing) {
            blanks.extend((!revised.is_empty() || !blanks.is_empty()).then_some('\n'));
            _ = writeln!(blanks, "{}{}# {} =", message.note, quoted(&message.source), message.key);
            missing.push(message.key.clone());
        }
        Ok(Revision { text: revised, blanks, missing, stale, unused })
    }
}

fn quoted(source: &str) -> String {
    source.lines().map(|line| format!("{QUOTE}{line}").trim_end().to_owned() + "\n").collect()
}

/// Whether it is a comment to fill in, as it was written.
fn is_blank(paragraph: &Paragraph) -> bool {
    let last = paragraph.comment.lines().last().and_then(|line| line.strip_prefix("# ")).unwrap_or_default();
    paragraph.body.trim().is_empty()
        && paragraph.comment.contains(QUOTE)
        && id_at_start(last).is_some()
        && last.trim_end().ends_with('=')
}

/// Writes a message's comment with the words that it now translates, and returns whether it is stale.
fn revise_comment(revised: &mut String, comment: &str, message: &Message) -> bool {
    let (mut old, mut mark) = (Vec::new(), None);
    for line in comment.lines() {
        match line.strip_prefix(QUOTE.trim_end()) {
            Some(quote) => old.extend(quote.split_whitespace()),
            None if line.starts_with("# STALE") => mark = Some(line.to_owned()),
            None => _ = writeln!(revised, "{line}"),
        }
    }
    if !old.is_empty() && !old.iter().copied().eq(message.source.split_whitespace()) {
        mark.get_or_insert_with(|| format!("{STALE}{}", old.join(" ")));
    }
    *revised += &quoted(&message.source);
    mark.inspect(|mark| _ = writeln!(revised, "{mark}")).is_some()
}
