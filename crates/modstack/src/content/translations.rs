//! The `.ftl` files of every layer, checked against the words that they translate.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::Entry;
use intl_pluralrules::{PluralRuleType, PluralRules};

use super::build::Built;
use super::merge::Merged;
use super::report::{Place, Report, Severity, Source, did_you_mean, listed};
use super::{Content, ContentError};
use crate::limits::LANGUAGES;
use crate::words::syntax::{self, Checker, Spot, id_of, span_of};
use crate::words::{Bundle, Message, Translation, language_tag};

/// Each language's files, in the order of layers.
#[derive(Default)]
pub(super) struct Translations<'a> {
    languages: BTreeMap<String, Vec<File<'a>>>,
    warnings: Report,
}

struct File<'a> {
    source: &'a Arc<Source>,
    resource: FluentResource,
}

/// The language that a file called `name` translates into: `de` for `de.ftl` and for `items.de.ftl`.
pub fn language_of_file(name: impl AsRef<std::path::Path>) -> Option<String> {
    let stem = name.as_ref().file_stem().filter(|_| super::paths::is_translation(name.as_ref()))?;
    language_tag(stem.to_str()?.rsplit('.').next()?)
}

pub(super) fn parse<'a>(content: &'a Content, report: &mut Report) -> Translations<'a> {
    let mut all = Translations::default();
    for (source, bad_byte) in content.layers.iter().flat_map(|layer| layer.translations()) {
        let mut warn = |message| all.warnings.add(Severity::Warning, source.whole(), String::new(), message);
        let Some(language) = language_of_file(&*source.name) else {
            warn("this is not read: a translation is named for its language, as `de.ftl` and `items.de.ftl` are".into());
            continue;
        };
        if !all.languages.contains_key(&language) {
            let known = PluralRules::get_locales(PluralRuleType::CARDINAL);
            if !known.iter().any(|known| language.split('-').next() == Some(known.language.as_str())) {
                warn(format!(
                    "no language `{language}` is known, so this gets English plurals; \
                     a translation is named for its language, as `de.ftl` and `items.de.ftl` are"
                ));
            }
            if all.languages.len() == LANGUAGES {
                report.error(source.whole(), format!("content may have at most {LANGUAGES} languages"));
                break;
            }
        }
        let files = all.languages.entry(language).or_default();
        if let Some(at) = bad_byte {
            report.error(source.at(at..at + 1), "this is not UTF-8 text; save the file as UTF-8");
            continue;
        }
        match syntax::parse(source.text.clone()) {
            Ok(resource) => files.push(File { source, resource }),
            Err(problems) => problems.into_iter().for_each(|it| report.error(source.at(it.span), it.message)),
        }
    }
    all
}

impl Translations<'_> {
    /// Completes the content's words, and adds any warnings to those of `merged`.
    pub fn add_to<'m>(self, built: &mut Built, mut merged: Merged<'m>) -> Result<Merged<'m>, ContentError> {
        let (mut words, mut errors) = (std::mem::take(&mut built.words), Report::default());
        merged.warnings.append(self.warnings);
        let messages = if self.languages.is_empty() { Vec::new() } else { words.messages(&built.defs) };
        let known = messages.iter().map(|message| (&*message.key, message)).collect();
        for (language, files) in self.languages {
            let last_patching_layer = merged.last_patching_layer();
            let mut review = Review { files: &files, errors: &mut errors, warnings: &mut merged.warnings };
            let (outdated, unused) = review.check(&known, last_patching_layer);
            let bundle = Bundle::new(&language, files.into_iter().map(|file| file.resource));
            words.translations.insert(language, Translation { bundle, outdated, unused });
        }
        built.defs.words = Arc::new(words);
        errors.finish().map(|()| merged)
    }
}

/// Goes through the files of one language.
struct Review<'r> {
    files: &'r [File<'r>],
    errors: &'r mut Report,
    warnings: &'r mut Report,
}

impl<'r> Review<'r> {
    fn place(&self, (file, word): Spot) -> Place<'r> {
        let File { source, resource } = &self.files[file];
        source.at(span_of(word, resource.source()))
    }

    /// Returns the ids whose translations are of words that a later layer has changed, and those that nothing uses.
    fn check(
        &mut self,
        known: &BTreeMap<&str, &Message>,
        last_patching_layer: usize,
    ) -> (BTreeSet<String>, BTreeSet<String>) {
        let (mut checker, mut outdated, mut unused) = (self.gather(), BTreeSet::new(), BTreeSet::new());
        let is_message = |(_, (_, entry)): &(_, &(_, &Entry<_>))| matches!(entry, Entry::Message(_));
        let messages = checker.entries.iter().filter(is_message);
        let spots: Vec<_> = messages.filter_map(|(_, &(file, entry))| Some((file, id_of(entry)?))).collect();
        for (spot, message) in spots.iter().filter_map(|&spot| Some((spot, known.get(spot.1)?))) {
            let (layer, variables) =
                (self.place(spot).layer(), checker.message(spot).unwrap_or_default().variables);
            let unknown = variables.into_iter().find(|used| !message.variables.iter().any(|it| it == used.1));
            if layer < message.replaced_in {
                outdated.insert(message.key.clone());
            } else if let Some(unknown) = unknown {
                let (place, names) = (self.place(unknown), message.variables.iter().map(String::as_str));
                let problem = unknown_variable(unknown.1, names.collect(), self.errors);
                // A mod that takes a number away must not keep the game that it changes from loading.
                if layer < last_patching_layer {
                    let problem = format!("`{}` is left untranslated: {problem}", message.key);
                    self.warnings.add(Severity::Warning, place, String::new(), problem);
                    outdated.insert(message.key.clone());
                } else {
                    self.errors.add(Severity::Error, place, format!("in {}", message.key), problem);
                }
            }
        }
        for &spot in spots.iter().filter(|spot| !checker.has_reached(spot.1) && !known.contains_key(spot.1)) {
            unused.insert(spot.1.to_owned());
            let hint = did_you_mean(self.warnings.nearest(spot.1, known.keys().copied()));
            let message = format!("nothing in the content has the id `{}`{hint}", spot.1);
            self.warnings.add(Severity::Warning, self.place(spot), String::new(), message);
        }
        for (spot, message) in checker.problems {
            self.errors.error(self.place(spot), message);
        }
        (outdated, unused)
    }

    fn gather(&mut self) -> Checker<'r> {
        let mut checker = Checker::default();
        for (file, File { resource, source }) in self.files.iter().enumerate() {
            for (id, entry) in resource.entries().filter_map(|entry| Some((id_of(entry)?, entry))) {
                if let Some((first, earlier)) = checker.entries.insert(id, (file, entry))
                    && self.files[first].source.layer == source.layer
                {
                    self.errors.error(self.place((file, id)), format!("`{id}` is defined twice"));
                    self.errors.also(self.place((first, id_of(earlier).unwrap_or(id))), "first defined here");
                }
            }
        }
        checker
    }
}

pub(super) fn unknown_variable(name: &str, known: Vec<&str>, report: &mut Report) -> String {
    let known: Vec<_> = known.iter().map(|name| format!("${name}")).collect();
    let hint = match report.nearest(&format!("${name}"), known.iter().map(String::as_str)) {
        None if known.is_empty() => "; this message has none".to_owned(),
        None => format!("; this message has {}", listed(known.iter().map(String::as_str), "and")),
        nearest => did_you_mean(nearest),
    };
    format!("unknown variable `${name}`{hint}")
}
