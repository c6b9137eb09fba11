//! Unreal tag lists: `+GameplayTagList=(Tag="State.Stunned",DevComment="")` and redirects.

use std::collections::{BTreeMap, BTreeSet};

use super::text::{Lines, quoted, range_in, unpadded};
use super::{Problems, name};
use crate::import::{Placed, Problem, TagList, cleaned};
use crate::limits::NAME_BYTES;

/// The entries of one of a config file's arrays, by name, each with the name it leads to.
type Array<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default)]
struct Arrays<'a> {
    tags: Array<'a>,
    restricted: Array<'a>,
    redirects: Array<'a>,
}

pub(super) fn read(text: &str, problems: &mut Problems) -> Result<TagList, Problem> {
    let lines = Lines::new(text);
    let mut arrays = Arrays::default();
    let mut has_section = false;
    for line in text.split(['\r', '\n']).map(unpadded) {
        if line.starts_with('[') {
            has_section |= line.to_ascii_lowercase().contains("gameplaytags");
        } else if !line.starts_with([';', '#']) && !line.starts_with("//") {
            problems.note(
                arrays.read_line(line).map_err(|(part, message)| Problem::at(&lines.place(part), message)),
            );
        }
    }
    let Arrays { tags, restricted, redirects } = arrays;
    if !has_section && tags.is_empty() && restricted.is_empty() && redirects.is_empty() && problems.is_empty()
    {
        let example = r#"+GameplayTagList=(Tag="State.Stunned")"#;
        return Err(Problem::of_file(format!("no tags were found; a tag list has lines like `{example}`")));
    }
    let placed = |name: &str| Placed { value: name.to_owned(), place: lines.place(name) };
    let renames = final_names(&redirects).into_iter().filter_map(|(old, new)| {
        let message = || format!("the redirects from {} go round in a circle", quoted(old));
        let new = problems.note(new.ok_or_else(|| Problem::at(&lines.place(old), message())))?;
        Some((placed(old), placed(new)))
    });
    let mut tags: Vec<_> = tags.into_keys().chain(restricted.into_keys()).collect();
    tags.sort_by_key(|tag| range_in(text, tag).start);
    Ok(TagList { tags: tags.into_iter().map(placed).collect(), renames: renames.collect() })
}

/// The part of a line that is wrong, and why.
type Mistake<'a> = (&'a str, String);

impl<'a> Arrays<'a> {
    fn read_line(&mut self, line: &'a str) -> Result<(), Mistake<'a>> {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let (key, value) = (unpadded(key.trim_start_matches(['+', '-', '.', '!'])), unpadded(value));
        let (array, is_redirect) = match key.to_ascii_lowercase().as_str() {
            "gameplaytaglist" => (&mut self.tags, false),
            "restrictedgameplaytaglist" => (&mut self.restricted, false),
            "gameplaytagredirects" => (&mut self.redirects, true),
            _ if ["(Tag=", "(OldTagName="].iter().any(|start| line.contains(start)) && is_near_a_key(key) => {
                return Err((line, "expected `GameplayTagList=` or `GameplayTagRedirects=` here".into()));
            }
            _ => return Ok(()),
        };
        if line.starts_with('!') {
            array.clear();
            return Ok(());
        }
        let fields =
            fields(value).ok_or((line, "a bracket or quotation mark is missing on this line".to_owned()))?;
        let field = |wanted: &str| {
            let found = fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|&(_, value)| value).ok_or_else(|| (value, format!("this entry has no `{wanted}`")))
        };
        let (from, to) = match is_redirect {
            true => (field("OldTagName")?, field("NewTagName")?),
            false => (field("Tag")?, field("Tag")?),
        };
        // Unreal retires a tag by redirecting it to nothing.
        let retires = is_redirect && matches!(to, "" | "None");
        if line.starts_with('-') {
            if array.get(from) == Some(&to) {
                array.remove(from);
            }
        } else if !retires && (to.split('.').any(str::is_empty) || !name::is_valid(&cleaned(to))) {
            let rule = format!(
                "a tag starts with a letter, has something on each side of a dot, and is at most {NAME_BYTES} bytes long"
            );
            return Err((to, format!("{} cannot be a tag: {rule}", quoted(to))));
        } else if !retires && *array.entry(from).or_insert(to) != to {
            return Err((from, format!("{} is already redirected to {}", quoted(from), quoted(array[from]))));
        }
        Ok(())
    }
}

/// Other settings have a `Tag` field too, so only a slip of the pen is an error.
fn is_near_a_key(key: &str) -> bool {
    key.len() < 64 && crate::names::nearest(key, ["GameplayTagList", "GameplayTagRedirects"]).is_some()
}

/// The names and values in `(Name="value",Other=value)`.
fn fields(entry: &str) -> Option<Vec<(&str, &str)>> {
    let body = entry.strip_prefix('(')?;
    let mut fields = Vec::new();
    let (mut start, mut depth, mut in_quotes, mut escaped) = (0, 0_u32, false, false);
    for (at, character) in body.char_indices() {
        match character {
            _ if escaped => escaped = false,
            '\\' if in_quotes => escaped = true,
            '"' => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 => {
                let field = body[start..at].split_once('=');
                fields.extend(
                    field.map(|(name, value)| (unpadded(name), unpadded(unpadded(value).trim_matches('"')))),
                );
                start = at + 1;
                if character == ')' {
                    let rest = unpadded(&body[start..]);
                    return (rest.is_empty() || rest.starts_with([';', '#', '/'])).then_some(fields);
                }
            }
            _ => {}
        }
    }
    None
}

/// Where each chain of redirects ends, or `None` if it never does. Each link is followed once.
fn final_names<'a>(redirects: &Array<'a>) -> BTreeMap<&'a str, Option<&'a str>> {
    let mut ends = BTreeMap::new();
    for &first in redirects.keys() {
        let (mut chain, mut name) = (BTreeSet::new(), first);
        let end = loop {
            match (ends.get(name), redirects.get_key_value(name)) {
                (Some(&end), _) => break end,
                (None, None) => break Some(name),
                (None, Some((&old, &new))) if chain.insert(old) => name = new,
                (None, Some(_)) => break None,
            }
        };
        ends.extend(chain.into_iter().map(|old| (old, end)));
    }
    ends
}
