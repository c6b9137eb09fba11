//! The words of one line, and the values that a word can be.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use modstack::{Id, Num, Origin, Rules};

use super::problem::{Mistake, suggestion};

pub type Parsed<T> = Result<T, Mistake>;

/// Part of a line, which remembers where it stands.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Word<'a> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn mistake(self, message: impl Display) -> Mistake {
        Mistake { span: self.span(), message: message.to_string() }
    }

    /// The mistake of being none of `known`.
    pub fn unknown<'k>(self, noun: &str, known: impl Iterator<Item = &'k str> + Clone) -> Mistake {
        let hint = suggestion(self.text, known.clone()).unwrap_or_else(|| {
            match known.collect::<Vec<_>>().join(", ") {
                choices if choices.is_empty() => choices,
                choices => format!("; expected one of: {choices}"),
            }
        });
        self.mistake(format!("unknown {noun} `{}`{hint}", self.text))
    }

    fn split_at(self, index: usize) -> (Word<'a>, Word<'a>) {
        let (before, after) = self.text.split_at(index);
        (Word { text: before, ..self }, Word { text: after, start: self.start + index })
    }

    pub fn trim(self) -> Word<'a> {
        let padding = self.text.len() - self.text.trim_start().len();
        Word { text: self.text.trim(), start: self.start + padding }
    }

    pub fn split_once(self, separator: char) -> Option<(Word<'a>, Word<'a>)> {
        let (before, after) = self.split_at(self.text.find(separator)?);
        Some((before, after.split_at(separator.len_utf8()).1))
    }

    pub fn id<I: Id>(self, rules: &Rules) -> Parsed<I> {
        rules.id(self.text).map_err(|error| self.mistake(error))
    }

    pub fn number(self) -> Parsed<Num> {
        self.text.parse().map_err(|error| self.mistake(format!("cannot read `{}`: {error}", self.text)))
    }

    pub fn whole<T: Whole>(self) -> Parsed<T> {
        self.text.parse().map_err(|_| {
            self.mistake(format!(
                "expected a whole number from {} to {}, found `{}`",
                T::MIN,
                T::MAX,
                self.text
            ))
        })
    }

    pub fn numbers(self) -> Parsed<Vec<Num>> {
        let mut start = self.start;
        let parse = |text: &str| {
            let word = Word { text, start };
            start += text.len() + 1;
            word.number()
        };
        self.text.split(',').map(parse).collect()
    }

    pub fn origin(self, rules: &Rules) -> Parsed<Origin> {
        let (tag, number) = self
            .split_once(':')
            .ok_or_else(|| self.mistake("an origin is a tag and a number, such as `Building:7`"))?;
        Ok(Origin::new(tag.id(rules)?, number.whole()?))
    }
}

pub trait Whole: FromStr + Display {
    const MIN: Self;
    const MAX: Self;
}

macro_rules! whole {
    ($($type:ty),*) => {$(
        impl Whole for $type {
            const MIN: Self = <$type>::MIN;
            const MAX: Self = <$type>::MAX;
        }
    )*};
}
whole!(u32, u64, i32, std::num::NonZeroU32);

/// What is left of a line.
pub struct Words<'a> {
    rest: Word<'a>,
    /// The command's form, which messages quote.
    pub usage: &'static str,
    keys_seen: HashSet<&'a str>,
}

impl<'a> Words<'a> {
    pub fn new(line: Word<'a>) -> Words<'a> {
        Words { rest: line.trim(), usage: "", keys_seen: HashSet::new() }
    }

    pub fn peek(&self) -> Option<Word<'a>> {
        let length = self.rest.text.find(char::is_whitespace).unwrap_or(self.rest.text.len());
        (length > 0).then(|| self.rest.split_at(length).0)
    }

    pub fn optional(&mut self) -> Option<Word<'a>> {
        let word = self.peek()?;
        self.rest = self.rest.split_at(word.text.len()).1.trim();
        Some(word)
    }

    pub fn required(&mut self, what: &str) -> Parsed<Word<'a>> {
        self.optional().ok_or_else(|| self.expected(what))
    }

    pub fn take_rest(&mut self) -> Word<'a> {
        let (all, nothing) = self.rest.split_at(self.rest.text.len());
        self.rest = nothing;
        all
    }

    pub fn accept(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|word| word.text == keyword) && self.optional().is_some()
    }

    pub fn keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.accept(keyword) { Ok(()) } else { Err(self.expected(&format!("`{keyword}`"))) }
    }

    /// The next word, if it is `KEY=VALUE`. Only `tag` may be given twice.
    pub fn option(&mut self) -> Parsed<Option<(Word<'a>, Word<'a>)>> {
        let Some((key, value)) = self.peek().and_then(|word| word.split_once('=')) else { return Ok(None) };
        if key.text.is_empty() || value.text.is_empty() {
            return Err(self.expected("KEY=VALUE, with no spaces"));
        }
        if key.text != "tag" && !self.keys_seen.insert(key.text) {
            return Err(key.mistake(format!("`{}` is given twice", key.text)));
        }
        self.optional();
        Ok(Some((key, value)))
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.peek().is_none() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> Mistake {
        let found = self.peek().map(|word| format!(", found `{}`", word.text)).unwrap_or_default();
        self.peek().unwrap_or(self.rest).mistake(format!("expected {what}{found}; write `{}`", self.usage))
    }
}
