//! The keys whose resolved values differ.

use std::collections::BTreeMap;
use std::ops::Range;

use modstack::tooling::{Resolved, ResolvedValue, canonical_code, resolve};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Sides;
use crate::output::Outcome;
use crate::project::Project;
use crate::scenario::Script;

/// Longer lists are compared place by place, since aligning them takes quadratic time.
const ALIGNED_ENTRIES: usize = 5_000;

/// Of the old list, and of the new.
type Ranges = [Range<usize>; 2];

pub struct Change {
    /// A key path, as `--vary` takes it. An index counts in the new list, unless the entry is removed.
    pub key: String,
    /// Of a script, one line.
    pub sides: Sides<Resolved>,
}

pub fn changes(old: &Project, new: &Project) -> Outcome<Vec<Change>> {
    let mut found = Changes(Vec::new());
    for (old, new) in resolve(old.content()?)?.iter().zip(&resolve(new.content()?)?) {
        found.compare(old.key.clone(), [Some(old), Some(new)]);
    }
    let [old, new] = [old, new].map(|side| side.scenarios.iter().map(scenario).collect::<Vec<_>>());
    found.compare_tables("scenarios", [&old, &new]);
    Ok(found.0)
}

fn scenario(script: &Script) -> Resolved {
    let place = script.steps.first().map(|step| step.place.to_string()).unwrap_or_default();
    Resolved {
        key: script.name.clone(),
        value: ResolvedValue::Code(script.text()),
        written: String::new(),
        place,
    }
}

struct Changes(Vec<Change>);

impl Changes {
    fn compare(&mut self, key: String, sides: Sides<&Resolved>) {
        use ResolvedValue::{Code, List, Table};
        if let [Some(old), Some(new)] = sides {
            match (&old.value, &new.value) {
                (Table(old), Table(new)) => return self.compare_tables(&key, [old, new]),
                (List(old), List(new)) => return self.compare_lists(&key, [old, new]),
                _ if meaning(old) == meaning(new) => return,
                // A scenario has no TOML to show, however short it is.
                (Code(_), Code(_))
                    if old.written.is_empty() || lines(old).len().max(lines(new).len()) > 1 =>
                {
                    let [old, new] = [old, new].map(lines);
                    let pairs = align([&old, &new]).into_iter();
                    return self.0.extend(pairs.map(|[from, to]| Change {
                        key: key.clone(),
                        sides: [from.map(|index| old[index].clone()), to.map(|index| new[index].clone())],
                    }));
                }
                _ => {}
            }
        }
        self.0.push(Change { key, sides: sides.map(Option::<&Resolved>::cloned) });
    }

    fn compare_tables(&mut self, path: &str, tables: [&[Resolved]; 2]) {
        let mut keys = BTreeMap::<&str, Sides<&Resolved>>::new();
        for (side, table) in tables.into_iter().enumerate() {
            table.iter().for_each(|entry| keys.entry(&entry.key).or_default()[side] = Some(entry));
        }
        keys.into_iter().for_each(|(key, sides)| self.compare(format!("{path}.{key}"), sides));
    }

    fn compare_lists(&mut self, path: &str, [old, new]: [&[Resolved]; 2]) {
        // In a range or a point, a number's place is its meaning.
        let are_numbers = old.iter().chain(new).all(|entry| matches!(entry.value, ResolvedValue::Number(_)));
        let pairs = match are_numbers && old.len() == new.len() {
            true => place_by_place([0..old.len(), 0..new.len()]),
            false => align([old, new]),
        };
        for [from, to] in pairs {
            let key = |index: Option<usize>| format!("{path}[{}]", index.unwrap_or_default());
            match [from.map(|index| &old[index]), to.map(|index| &new[index])] {
                // A modifier of another attribute is another modifier, whose numbers are not to be compared.
                [Some(old), Some(new)]
                    if matches!(old.value, ResolvedValue::Table(_)) && subject(old) != subject(new) =>
                {
                    self.compare(key(from), [Some(old), None]);
                    self.compare(key(to), [None, Some(new)]);
                }
                sides => self.compare(key(to.or(from)), sides),
            }
        }
    }
}

/// The indices of the entries that differ, with each that was edited beside what it became.
fn align(lists: [&[Resolved]; 2]) -> Vec<Sides<usize>> {
    let meanings = lists.map(|list| list.iter().map(meaning).collect::<Vec<_>>());
    let subjects = lists.map(|list| list.iter().map(subject).collect::<Vec<_>>());
    // Between the entries that are equal, those that are about the same thing go together, and then the rest.
    let unequal = stretches(&meanings, [0..lists[0].len(), 0..lists[1].len()]).into_iter().filter(|it| !it.0);
    let akin = unequal.flat_map(|(_, ranges)| stretches(&subjects, ranges));
    let mut pairs: Vec<_> = akin.flat_map(|(_, ranges)| place_by_place(ranges)).collect();
    pairs.retain(|pair| !matches!(*pair, [Some(from), Some(to)] if meanings[0][from] == meanings[1][to]));
    pairs
}

/// Cuts a range of each list into stretches, each with whether it is the same in both.
fn stretches([old, new]: &[Vec<String>; 2], [from, to]: Ranges) -> Vec<(bool, Ranges)> {
    if from.len().max(to.len()) > ALIGNED_ENTRIES {
        return vec![(false, [from, to])];
    }
    let steps = capture_diff_slices(Algorithm::Myers, &old[from.clone()], &new[to.clone()]);
    let within = |whole: &Range<usize>, part: Range<usize>| whole.start + part.start..whole.start + part.end;
    let steps = steps.iter().map(|step| step.as_tag_tuple());
    steps.map(|(tag, old, new)| (tag == DiffTag::Equal, [within(&from, old), within(&to, new)])).collect()
}

fn place_by_place(ranges: Ranges) -> Vec<Sides<usize>> {
    let count = ranges[0].len().max(ranges[1].len());
    (0..count).map(|place| ranges.clone().map(|mut range| range.nth(place))).collect()
}

/// Text that is equal for two values exactly if they say the same.
fn meaning(resolved: &Resolved) -> String {
    match &resolved.value {
        ResolvedValue::Flag(_) | ResolvedValue::Number(_) => canonical_code(&resolved.written),
        ResolvedValue::Code(code) => canonical_code(code),
        ResolvedValue::Text(text) => format!("{text:?}"),
        ResolvedValue::List(entries) => {
            format!("[{}]", entries.iter().map(meaning).collect::<Vec<_>>().join(","))
        }
        ResolvedValue::Table(keys) => {
            format!(
                "{{{}}}",
                keys.iter().map(|key| format!("{:?}={},", key.key, meaning(key))).collect::<String>()
            )
        }
    }
}

/// What an entry is about: the names in a table, the x of a point, or a line without its numbers.
fn subject(entry: &Resolved) -> String {
    match &entry.value {
        ResolvedValue::Table(keys) => {
            keys.iter().filter(|key| matches!(key.value, ResolvedValue::Text(_))).map(meaning).collect()
        }
        ResolvedValue::List(entries) => entries.first().map(meaning).unwrap_or_default(),
        _ => meaning(entry).replace(|c: char| c.is_ascii_digit() || c == '.', ""),
    }
}

/// The lines of a script that say anything, without their comments.
fn lines(script: &Resolved) -> Vec<Resolved> {
    let ResolvedValue::Code(code) = &script.value else { return Vec::new() };
    let lines = code.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let resolved = |line: &str| Resolved {
        key: String::new(),
        value: ResolvedValue::Code(line.to_owned()),
        written: line.to_owned(),
        place: script.place.clone(),
    };
    lines.filter(|line| !line.is_empty()).map(resolved).collect()
}
