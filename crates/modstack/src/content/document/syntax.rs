//! Parses a file as TOML, and reports where it is not.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::content::report::{Report, Source};

/// Begins a key that stands in for a repeated one.
const STAND_IN: &str = "\u{E000}";

pub(super) fn parse<'a>(source: &'a Arc<Source>, report: &mut Report) -> Option<Spanned<DeTable<'a>>> {
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    if errors.is_empty() {
        return Some(table);
    }
    drop(table);
    let start = |error: &&toml::de::Error| error.span().map_or(0, |span| span.start);
    let (repeats, mut others): (Vec<_>, Vec<_>) =
        errors.iter().partition(|error| error.message() == "duplicate key");
    let before = report.count();
    if others.is_empty() {
        report_repeats(source, repeats.iter().filter_map(|error| error.span()).collect(), report);
    }
    if report.count() == before {
        others = if others.is_empty() { repeats } else { others };
        others.sort_by_key(start);
    }
    // What the parser says after losing its way is mostly an echo, until it reaches a new header.
    let mut echo_ends = 0;
    for error in others {
        let span = error.span().unwrap_or(0..0);
        if span.start >= echo_ends {
            let rest = source.text.get(span.end..).unwrap_or_default();
            echo_ends = rest.find("\n[").map_or(usize::MAX, |header| span.end + header + 1);
            report.error(source.at(span), format!("this is not valid TOML: {}", error.message()));
        }
    }
    None
}

/// The parser gives only a repeated key's second place. Parsed again under another key, it lands beside its first.
fn report_repeats(source: &Arc<Source>, mut repeats: Vec<Range<usize>>, report: &mut Report) {
    repeats.sort_by_key(|span| span.start);
    repeats.dedup();
    let (mut patched, mut copied) = (String::new(), 0);
    let mut ends = vec![(0, 0)];
    for (index, span) in repeats.iter().enumerate() {
        let Some(unchanged) = source.text.get(copied..span.start) else { return };
        patched += &format!("{unchanged}'{STAND_IN}{index}'");
        copied = span.end;
        ends.push((patched.len(), copied));
    }
    patched += source.text.get(copied..).unwrap_or_default();
    let original = |span: Range<usize>| {
        let (in_patched, in_source) = ends[ends.partition_point(|end| end.0 <= span.start) - 1];
        span.start - in_patched + in_source..span.end - in_patched + in_source
    };

    let root = DeValue::Table(DeTable::parse_recoverable(&patched).0.into_inner());
    let mut pending = vec![&root];
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten().map(Spanned::get_ref));
        let Some(table) = value.as_table() else { continue };
        pending.extend(table.values().map(Spanned::get_ref));
        let places: BTreeMap<&str, _> = table.keys().map(|key| (&**key.get_ref(), key.span())).collect();
        let stand_ins =
            places.keys().filter_map(|key| repeats.get(key.strip_prefix(STAND_IN)?.parse::<usize>().ok()?));
        for second in stand_ins.map(|span| source.at(span.clone())) {
            let name = second.text().trim_matches(['"', '\'']);
            if let Some(first) = places.get(name) {
                report.error(second, format!("`{name}` is defined twice"));
                report.also(source.at(original(first.clone())), "first defined here");
            }
        }
    }
}
