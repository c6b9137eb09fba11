//! Puts phrases into a language.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::panic::AssertUnwindSafe;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use fluent_syntax::ast::Pattern;
use unic_langid::LanguageIdentifier;

use super::{DisplayName, ENGLISH, Figure, Phrase, PhraseValue, Words};
use crate::Num;
use crate::formula::Binary;
use crate::limits::MESSAGE_BYTES;

/// Stands for the decimal mark until the text is written, since a bundle's formatter is not told the language.
/// It is a noncharacter, which Unicode sets aside for such uses.
const MARK: char = '\u{fdd0}';
/// Below this, a number with six places comes back whole from the float that Fluent keeps it in.
const FITS_A_FLOAT: Num = Num::from_int(1_000_000_000);
/// The languages that usually write a decimal comma.
const WITH_COMMA: &str = "af az be bg bs ca cs da de el es et eu fi fo fr gl hr hu hy id is it ka kk ky lb lt lv mk nb \
                          nl nn no pl pt ro ru sk sl sq sr sv tr uk uz vi";

static ENGINE: LazyLock<Bundle> = LazyLock::new(|| {
    Bundle::new("en", [FluentResource::try_new(ENGLISH.to_owned()).unwrap_or_else(|(parsed, _)| parsed)])
});

/// Formatting changes nothing in it but a cache of plural rules.
pub(crate) struct Bundle(AssertUnwindSafe<FluentBundle<FluentResource>>);

pub(crate) struct Translation {
    pub bundle: Bundle,
    /// The messages whose words a later layer has replaced.
    pub outdated: BTreeSet<String>,
    /// The messages that translate nothing, and that no translation refers to.
    pub unused: BTreeSet<String>,
}

/// The usual spelling of a language's tag, such as `pt-BR` for `pt_br`. Only a short language code will do.
pub(crate) fn language_tag(written: &str) -> Option<String> {
    let tag: LanguageIdentifier = written.parse().ok()?;
    (!tag.language.is_empty() && tag.language.as_str().len() <= 3).then(|| tag.to_string())
}

impl Bundle {
    /// Later resources win.
    pub fn new(language: &str, resources: impl IntoIterator<Item = FluentResource>) -> Bundle {
        let mut bundle = FluentBundle::new_concurrent(vec![language.parse().unwrap_or_default()]);
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| {
            let FluentValue::Number(number) = value else { return None };
            let (mut text, value) = (String::new(), Num::from_f64(number.value));
            write_digits(&mut text, value, number.options.minimum_fraction_digits.unwrap_or(0));
            Some(text)
        }));
        // The bundle is empty, so the name is free.
        _ = bundle.add_function("NUMBER", with_options);
        resources.into_iter().for_each(|resource| bundle.add_resource_overriding(resource));
        Bundle(AssertUnwindSafe(bundle))
    }

    fn pattern(&self, key: &str) -> Option<(&Bundle, &Pattern<&str>)> {
        Some((self, self.0.get_message(key)?.value()?))
    }
}

impl Translation {
    fn pattern(&self, key: &str) -> Option<(&Bundle, &Pattern<&str>)> {
        self.bundle.pattern(key).filter(|_| !self.outdated.contains(key))
    }
}

/// Fluent's `NUMBER`, which lets a range or an amount in words pass as it is.
fn with_options<'a>(given: &[FluentValue<'a>], options: &FluentArgs) -> FluentValue<'a> {
    let mut value = given.first().cloned().unwrap_or(FluentValue::None);
    if let FluentValue::Number(number) = &mut value {
        number.options.merge(options);
        if let Some(places) = number.options.maximum_fraction_digits {
            number.value = round(Num::from_f64(number.value), places as u8).to_f64();
        }
    }
    value
}

fn round(number: Num, places: u8) -> Num {
    Binary::RoundTo.apply(number, places.into()).unwrap_or(number)
}

fn write_digits(text: &mut String, number: Num, fewest_places: usize) {
    let (digits, unit) = (number.raw().unsigned_abs(), Num::ONE.raw().unsigned_abs());
    let (mut fraction, mut places) = (digits % unit, 6);
    while places > fewest_places && fraction % 10 == 0 {
        (fraction, places) = (fraction / 10, places - 1);
    }
    text.extend((number < Num::ZERO).then_some('-'));
    _ = write!(text, "{}", digits / unit);
    if places > 0 {
        _ = write!(text, "{MARK}{fraction:0places$}");
    }
}

/// The languages to try for one reader, in order.
pub(crate) struct Phrasebook<'w> {
    translations: Vec<&'w Translation>,
    descriptions: Option<&'w Bundle>,
    decimal_mark: Cow<'w, str>,
}

impl<'w> Phrasebook<'w> {
    /// `language` may be any text, such as a system's `de_AT.UTF-8`.
    pub fn new(words: &'w Words, language: &str) -> Phrasebook<'w> {
        let mut found = words.translations_for(language);
        let (spoken, own) = (found.len(), &words.language);
        found.extend(words.translations_for(own));
        let translations: Vec<_> = found.iter().map(|found| found.1).collect();
        let mut book =
            Phrasebook { translations, descriptions: words.descriptions.as_ref(), decimal_mark: ".".into() };
        // The mark of a language that is only fallen back on would be the wrong one.
        let (tag, deciding) = if spoken > 0 { (found[0].0, &found[..spoken]) } else { (&**own, &found[..]) };
        if let Some((bundle, pattern)) = deciding.iter().find_map(|found| found.1.pattern("decimal-mark")) {
            book.decimal_mark = bundle.0.format_pattern(pattern, None, &mut Vec::new());
        } else if tag != "en" && WITH_COMMA.split(' ').any(|language| language == primary(tag)) {
            book.decimal_mark = ",".into();
        }
        book
    }

    fn translated(&self, key: &str) -> Option<(&'w Bundle, &'w Pattern<&'w str>)> {
        self.translations.iter().find_map(|translation| translation.pattern(key))
    }

    pub fn name<'n>(&self, name: &'n DisplayName) -> Cow<'n, str>
    where
        'w: 'n,
    {
        match self.translated(name.key()) {
            Some(_) => self.format(name.key(), &FluentArgs::new()).into(),
            None => name.text().into(),
        }
    }

    /// A remark is given the text of its `line` so far.
    pub fn say(&self, phrase: &Phrase, line: Option<&str>) -> String {
        let mut args = FluentArgs::with_capacity(phrase.values().len() + usize::from(line.is_some()));
        for (name, value) in phrase.values() {
            let value = match value {
                PhraseValue::Number(figure) => self.figure(*figure),
                PhraseValue::Name(name) => self.name(name).into(),
                PhraseValue::Choice(word) => (*word).into(),
                PhraseValue::Text(text) => text.into(),
                PhraseValue::Phrase(inner) => self.say(inner, None).into(),
            };
            args.set(name, value);
        }
        line.into_iter().for_each(|line| args.set("line", line));
        self.format(phrase.key(), &args)
    }

    fn format(&self, key: &str, args: &FluentArgs) -> String {
        let found =
            self.translated(key).or_else(|| ENGINE.pattern(key)).or_else(|| self.descriptions?.pattern(key));
        debug_assert!(found.is_some(), "there is no message `{key}`");
        let mut page = Page { text: String::with_capacity(48), decimal_mark: &self.decimal_mark };
        if let Some((bundle, pattern)) = found {
            // It fails only when the page is full, and loading has ruled out Fluent's own errors.
            _ = bundle.0.write_pattern(&mut page, pattern, Some(args), &mut Vec::new());
        }
        page.text
    }

    /// A bare number stays one, so that a message can choose its plural form.
    fn figure(&self, figure: Figure) -> FluentValue<'static> {
        // What is not nothing must not read as nothing.
        let shown =
            |number| Some(round(number, figure.places)).filter(|&it| it != Num::ZERO).unwrap_or(number);
        let (min, max) = (shown(figure.min), shown(figure.max));
        if min == max && !figure.is_percent && !figure.is_signed && min.abs() < FITS_A_FLOAT {
            return min.to_f64().into();
        }
        let digits = |number: Num, has_plus: bool| {
            let mut text = String::with_capacity(8);
            text.extend((has_plus && number >= Num::ZERO).then_some('+'));
            write_digits(&mut text, number, 0);
            text
        };
        let range = |key, min: String, max: String| {
            self.format(key, &FluentArgs::from_iter([("min", min), ("max", max)]))
        };
        let text = match figure.is_signed {
            signed if min == max => digits(min, signed),
            signed if min >= Num::ZERO => range("range", digits(min, signed), digits(max, false)),
            signed => range("range-with-signs", digits(min, signed), digits(max, signed)),
        };
        match figure.is_percent {
            true => self.format("percent", &FluentArgs::from_iter([("number", text)])).into(),
            false => text.into(),
        }
    }
}

fn primary(tag: &str) -> &str {
    tag.split('-').next().unwrap_or(tag)
}

impl Words {
    /// For `de-AT`, those of `de-AT` and `de`. With neither, any other sort of `de` will do.
    pub(super) fn translations_for(&self, language: &str) -> Vec<(&str, &Translation)> {
        if self.translations.is_empty() {
            return Vec::new();
        }
        let Some(tag) = language.split(['.', '@']).next().and_then(language_tag) else { return Vec::new() };
        let wider = std::iter::successors(Some(&*tag), |tag| Some(tag.rsplit_once('-')?.0));
        let mut found: Vec<_> = wider.filter_map(|tag| self.translations.get_key_value(tag)).collect();
        if found.is_empty() {
            found.extend(self.translations.iter().find(|(other, _)| primary(other) == primary(&tag)));
        }
        found.into_iter().map(|(tag, translation)| (tag.as_str(), translation)).collect()
    }

    pub(super) fn is_translated(&self, language: &str, key: &str) -> bool {
        let mut wider = std::iter::successors(Some(language), |tag| Some(tag.rsplit_once('-')?.0));
        wider.any(|tag| self.translations.get(tag).is_some_and(|it| it.pattern(key).is_some()))
    }
}

/// Text that stops growing at the limit, however often a stranger's messages repeat their variables.
struct Page<'m> {
    text: String,
    decimal_mark: &'m str,
}

impl Write for Page<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut push = |piece: &str| {
            let fitting = piece.floor_char_boundary(MESSAGE_BYTES - self.text.len());
            self.text.push_str(&piece[..fitting]);
            if fitting == piece.len() { Ok(()) } else { Err(fmt::Error) }
        };
        if text.is_ascii() {
            return push(text);
        }
        let mut pieces = text.split(MARK);
        push(pieces.next().unwrap_or_default())?;
        pieces.try_for_each(|piece| push(self.decimal_mark).and_then(|()| push(piece)))
    }
}
