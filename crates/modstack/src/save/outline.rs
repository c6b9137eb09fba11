//! Triggers, rolled stats and set bonuses have no names, so a save describes them, and later finds them by that.
//!
//! Saves hold these texts, so a change to their form makes every stored entry look edited.

use std::collections::{BTreeMap, VecDeque};

use super::sections::Outline;
use crate::Num;
use crate::definitions::*;
use crate::formula::Formula;
use crate::index::*;

/// Past so many pairs of edited entries in one list, they are paired in order.
const MOST_COMPARISONS: usize = 1 << 12;

pub(super) fn occasion(on: Occasion) -> (u8, Option<AttributeIx>) {
    match on {
        Occasion::Taken(attribute) => (0, Some(attribute)),
        Occasion::Dealt(attribute) => (1, Some(attribute)),
        Occasion::Depleted(attribute) => (2, Some(attribute)),
        Occasion::Rise => (3, None),
        Occasion::Dealing(attribute) => (4, Some(attribute)),
        Occasion::Taking(attribute) => (5, Some(attribute)),
        Occasion::Applied => (6, None),
        Occasion::Applies => (7, None),
        Occasion::Blocked => (8, None),
        Occasion::Event(_) => (9, None),
        Occasion::Using => (10, None),
        Occasion::Used => (11, None),
    }
}

pub(super) fn of_trigger(defs: &Definitions, trigger: &TriggerDef) -> Outline {
    let written = |formula: &Option<Formula>| text(defs, formula.as_ref());
    let arg = |(arg, formula): &(ArgIx, _)| format!("{} {}", defs.names.of(*arg), text(defs, Some(formula)));
    let mut outline = vec![
        written(&trigger.when),
        written(&trigger.cooldown),
        if trigger.to == Recipient::Other { "other" } else { "" }.to_owned(),
        written(&trigger.chance),
        joined(trigger.args.iter().map(arg)),
    ];
    if !trigger.is_simple() {
        let tag = if let Occasion::Event(tag) = trigger.on { defs.names.of(tag) } else { "" };
        outline.insert(0, tag.to_owned());
        outline
            .push(trigger.run.map(|script| text_at(defs, defs.executions[script].site)).unwrap_or_default());
    }
    outline
}

pub(super) fn of_rolled_stats(defs: &Definitions, list: &StatList) -> Vec<Outline> {
    let outline = |(_, stat, RollDef { min, max, step, .. }): (_, &StatDef, &RollDef)| {
        vec![format!("{min} {max} {step}"), text(defs, stat.when.as_ref()), qualifiers(defs, stat)]
    };
    list.rolled_stats().map(outline).collect()
}

pub(super) fn of_bonuses(defs: &Definitions, set: &SetDef) -> Vec<Outline> {
    let stat = |stat: &StatDef| {
        let subject = match stat.subject {
            Subject::Attribute(attribute) => defs.names.of(attribute),
            Subject::Trait(index) => &defs.traits[index].name,
            Subject::Tag(tag) => defs.names.of(tag),
        };
        let size = match &stat.size {
            StatSize::Fixed(number) => number.to_string(),
            StatSize::Formula(formula) => text(defs, Some(formula)),
            StatSize::Rolled(_) => String::new(),
        };
        let when = text(defs, stat.when.as_ref());
        format!("{subject} {:?} {size} {when} {}", stat.op, qualifiers(defs, stat))
    };
    let outline = |(pieces, gives): &(u32, StatList)| {
        let effects = gives.effects.iter().map(|&effect| defs.names.of(effect).to_owned());
        vec![joined(gives.stats.iter().map(stat)), joined(effects), pieces.to_string()]
    };
    set.bonuses.iter().map(outline).collect()
}

fn qualifiers(defs: &Definitions, stat: &StatDef) -> String {
    let group = stat.group.map(|group| defs.names.of(group).to_owned());
    let priority = (stat.priority != 0).then(|| stat.priority.to_string());
    let reach = [(!stat.inherit).then_some("local"), stat.is_local.then_some("within")];
    joined(group.into_iter().chain(priority).chain(reach.into_iter().flatten().map(str::to_owned)))
}

fn joined(texts: impl Iterator<Item = String>) -> String {
    let mut texts: Vec<_> = texts.collect();
    texts.sort_unstable();
    texts.join(" ")
}

/// A formula without its layout and comments, with one space between its words.
fn text(defs: &Definitions, formula: Option<&Formula>) -> String {
    let Some(formula) = formula else { return String::new() };
    if let Some(number) = formula.constant() {
        return number.to_string();
    }
    text_at(defs, formula.site)
}

fn text_at(defs: &Definitions, site: SiteIx) -> String {
    let is_in_word = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
    let mut spaced = String::new();
    for line in defs.sites[site].text.lines() {
        for c in line.chars().take_while(|&c| c != '#').chain([' ']) {
            if is_in_word(c) { spaced.push(c) } else { spaced.extend([' ', c, ' ']) }
        }
    }
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Finds the entries of a stored list in the list that the content has now.
pub(super) struct Matcher<'a> {
    renames: BTreeMap<&'a str, &'a str>,
}

/// One text of an outline, with renamed things under their present names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    words: Vec<String>,
    numbers: Vec<Num>,
}

impl<'a> Matcher<'a> {
    pub fn new(defs: &'a Definitions) -> Self {
        let renames = defs.renames.iter().map(|(table, old, new)| (&**old, defs.names.name(*table, *new)));
        Self { renames: renames.collect() }
    }

    /// The present place of each stored entry. Only entries with equal keys can be the same one. Among those,
    /// the unchanged are paired first, then the most alike.
    pub fn places<K: Ord>(&self, stored: &[(K, &Outline)], present: &[(K, &Outline)]) -> Vec<Option<u32>> {
        let mut groups = BTreeMap::<&K, [Vec<(Vec<Part>, usize)>; 2]>::new();
        for (side, entries) in [stored, present].into_iter().enumerate() {
            for (place, (key, outline)) in entries.iter().enumerate() {
                let parts = outline.iter().map(|text| self.part(text)).collect();
                groups.entry(key).or_default()[side].push((parts, place));
            }
        }
        let (mut places, mut is_taken) = (vec![None; stored.len()], vec![false; present.len()]);
        for [mut old, mut new] in groups.into_values() {
            let mut unchanged = BTreeMap::<_, VecDeque<_>>::new();
            new.iter().for_each(|(parts, place)| unchanged.entry(parts).or_default().push_back(*place));
            for (parts, from) in &old {
                if let Some(to) = unchanged.get_mut(parts).and_then(VecDeque::pop_front) {
                    (places[*from], is_taken[to]) = (Some(to as u32), true);
                }
            }
            old.retain(|(_, from)| places[*from].is_none());
            new.retain(|(_, to)| !is_taken[*to]);
            let mut pairs: Vec<_> = if old.len().saturating_mul(new.len()) <= MOST_COMPARISONS {
                let all = old.iter().flat_map(|old| new.iter().map(move |new| (old, new)));
                all.map(|(old, new)| (distance(&old.0, &new.0), old.1, new.1)).collect()
            } else {
                old.iter().zip(&new).map(|(old, new)| (Default::default(), old.1, new.1)).collect()
            };
            pairs.sort_unstable();
            for (_, from, to) in pairs {
                if places[from].is_none() && !is_taken[to] {
                    (places[from], is_taken[to]) = (Some(to as u32), true);
                }
            }
        }
        places
    }

    fn part(&self, text: &str) -> Part {
        let mut part = Part { words: Vec::new(), numbers: Vec::new() };
        for word in text.split_whitespace() {
            let number = word.parse::<Num>().ok();
            part.numbers.extend(number);
            part.words.push(if number.is_some() { "0".to_owned() } else { self.renamed(word) });
        }
        part
    }

    /// A name may be a whole word, like a tag, or follow a dot, as in `source.Power`.
    fn renamed(&self, word: &str) -> String {
        let new = |name| self.renames.get(name).copied();
        match new(word) {
            Some(name) => name.to_owned(),
            None => word.split('.').map(|name| new(name).unwrap_or(name)).collect::<Vec<_>>().join("."),
        }
    }
}

/// How many parts differ, then for each the words that only one has, and how far apart their numbers are.
fn distance(old: &[Part], new: &[Part]) -> (usize, Vec<(u64, u128)>) {
    let of_parts = |(old, new): (&Part, &Part)| {
        let mut surplus = BTreeMap::<&str, i64>::new();
        for (part, sign) in [(old, 1), (new, -1)] {
            part.words.iter().for_each(|word| *surplus.entry(word).or_default() += sign);
        }
        let gaps = old.numbers.iter().zip(&new.numbers).map(|(a, b)| u128::from(a.raw().abs_diff(b.raw())));
        (surplus.values().map(|count| count.unsigned_abs()).sum(), gaps.sum())
    };
    (old.iter().zip(new).filter(|(old, new)| old != new).count(), old.iter().zip(new).map(of_parts).collect())
}
