//! Unreal curve tables as JSON: `[{ "Name": "Damage", "1": 10, "2": 15 }]`.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::text::{Lines, quoted, unpadded};
use super::{Problems, curve_table, name, number};
use crate::Num;
use crate::import::{ImportedCurve, Problem};

/// An object's entries as written, so that numbers keep their digits and a repeated key is seen.
struct Entries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with `Name` and the curve's keys")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

pub(super) fn read(text: &str, problems: &mut Problems) -> Result<Vec<ImportedCurve>, Problem> {
    let rows: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
        Problem::of_file(format!(
            r#"this is not a curve table like `[{{"Name": "Damage", "1": 10}}]`: {error}"#
        ))
    })?;
    let lines = Lines::new(text);
    if let Some(problem) = rows.first().and_then(|row| other_table(row.get(), &lines)) {
        return Err(problem);
    }
    let curves = rows.iter().filter_map(|row| {
        let curve = read_curve(row.get(), &lines, problems);
        problems.note(curve)
    });
    let curves: Vec<_> = curves.collect();
    warn_of_packed(&curves, problems);
    Ok(curves)
}

/// The one problem of a data table, whose rows have named fields in place of keys.
fn other_table(object: &str, lines: &Lines) -> Option<Problem> {
    let Entries(entries) = serde_json::from_str(object).ok()?;
    let keys = entries.iter().map(|(key, _)| (key.get(), content(key)));
    let keys: Vec<_> = keys.filter(|(_, key)| !is_name(key)).collect();
    let (written, first) =
        keys.first().filter(|_| keys.iter().all(|(_, key)| number::plain(key).is_err()))?;
    let advice = curve_table::advice(keys.iter().map(|(_, key)| key.as_str()));
    Some(Problem::at(&lines.place(written), format!("{} is not a number; {advice}", quoted(first))))
}

/// Unreal gives a shorter curve the first keys of the longest. A curve with any others was typed by someone.
fn warn_of_packed(curves: &[ImportedCurve], problems: &mut Problems) {
    let Some(longest) = curves.iter().rev().max_by_key(|curve| curve.points.len()) else { return };
    for curve in curves.iter().filter(|curve| curve.points.len() < longest.points.len()) {
        if curve.points.iter().zip(&longest.points).all(|(ours, theirs)| ours.0 == theirs.0) {
            let message = format!(
                "the curve {} has fewer keys than {}. {}; correct its keys, or give it a value at the last one",
                quoted(&curve.name.typed),
                quoted(&longest.name.typed),
                curve_table::PACKED
            );
            problems.warn(Problem::at(&curve.name.place, message));
        }
    }
}

fn is_name(key: &str) -> bool {
    unpadded(key).eq_ignore_ascii_case("name")
}

fn read_curve(object: &str, lines: &Lines, problems: &mut Problems) -> Result<ImportedCurve, Problem> {
    let fail = |part: &str, message: String| Problem::at(&lines.place(part), message);
    let Entries(entries) = serde_json::from_str(object)
        .map_err(|_| fail(object, "a curve is an object with `Name` and its keys".into()))?;
    let (names, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(key, _)| is_name(&content(key)));
    let name = match names[..] {
        [(_, name)] if name.get().starts_with('"') => {
            name::definition(unpadded(&content(name)), lines.place(name.get()))?
        }
        [(_, name)] => return Err(fail(name.get(), "a curve's `Name` is a string".into())),
        [] => return Err(fail(&object[..1], "this curve has no `Name`".into())),
        [_, (second, _), ..] => return Err(fail(second.get(), "this curve has two names".into())),
    };
    if entries.is_empty() {
        problems.push(Problem::at(&name.place, format!("the curve {} has no values", quoted(&name.typed))));
    }
    let number = |raw: &RawValue| number::plain(&content(raw)).map_err(|message| fail(raw.get(), message));
    let mut points = BTreeMap::<Num, Num>::new();
    for (key, value) in entries {
        let Some(x) = problems.note(number(key)) else { continue };
        let Some(y) = problems.note(number(value)) else { continue };
        if points.insert(x, y).is_some() {
            problems.push(fail(key.get(), format!("the key `{x}` appears twice")));
        }
    }
    Ok(curve_table::curve(name, points.into_iter().collect()))
}

/// A string's content, or anything else as written.
fn content(raw: &RawValue) -> String {
    serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().into())
}
