//! Names typed as they are displayed, such as `Ember Blade` for `Ember_Blade`.

use std::collections::BTreeMap;
use std::ops::Range;

use modstack::{AbilityId, AffixId, AttributeId, CurveId, EffectId, ItemId, KindId, Rules, TagId, TitleId};

use super::problem::Mistake;

/// The most words that are tried as one name.
const WORDS: usize = 8;

/// A better message for `mistake`, if it falls among words of `line` that together make a name.
pub fn respelt(mistake: &Mistake, line: &str, rules: &Rules) -> Option<Mistake> {
    let words = words_in(line);
    let at = words.iter().position(|word| word.end > mistake.span.start)?;
    let mut spans = BTreeMap::new();
    for first in at.saturating_sub(WORDS - 1)..=at {
        for last in at.max(first + 1)..words.len().min(first + WORDS) {
            let parts: Vec<_> = words[first..=last].iter().map(|word| &line[word.clone()]).collect();
            let joined = parts.join("_");
            // An attribute comes after an entity's name and a dot.
            for skipped in [0].into_iter().chain(parts[0].find('.').map(|dot| dot + 1)) {
                spans.insert(joined[skipped..].to_owned(), words[first].start + skipped..words[last].end);
            }
        }
    }
    let found = defined_names(rules).filter_map(|name| spans.get_key_value(name));
    let (name, span) = found.max_by_key(|(name, _)| name.len())?;
    let message = format!("a name is one word: write `{}` as `{name}`", &line[span.clone()]);
    Some(Mistake { span: span.clone(), message })
}

fn words_in(line: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in line.char_indices().filter(|&(_, c)| c == '.' || unicode_ident::is_xid_continue(c)) {
        match words.last_mut() {
            Some(word) if word.end == at => word.end += letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}

fn defined_names(rules: &Rules) -> impl Iterator<Item = &str> {
    let gear = names_of::<ItemId>(rules)
        .chain(names_of::<AffixId>(rules))
        .chain(names_of::<TitleId>(rules))
        .chain(names_of::<AbilityId>(rules));
    let numbers =
        names_of::<AttributeId>(rules).chain(names_of::<CurveId>(rules)).chain(names_of::<EffectId>(rules));
    gear.chain(numbers).chain(names_of::<TagId>(rules)).chain(names_of::<KindId>(rules))
}

/// Every name in one table.
pub fn names_of<I: modstack::Id>(rules: &Rules) -> impl Iterator<Item = &str> {
    rules.ids::<I>().filter_map(|id| rules.name(id).ok())
}
