//! Parses a file as TOML, and reports where it is not.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::content::report::{Report, Source};
use crate::formula::dice_as_roll;
use crate::limits::NESTING;

/// Begins a key that stands in for a repeated one.
const STAND_IN: &str = "\u{E000}";

pub(super) fn parse<'a>(source: &'a Arc<Source>, report: &mut Report) -> Option<Spanned<DeTable<'a>>> {
    if let Some(span) = too_deep(&source.text) {
        report.error(source.at(span), format!("brackets and dotted keys may nest {NESTING} deep"));
        return None;
    }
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
    // What the parser says after losing its way is mostly an echo, until a line starts a new header or key.
    let mut echo_ends = 0;
    for error in others {
        let span = error.span().unwrap_or(0..0);
        if span.start >= echo_ends {
            let rest = source.text.get(span.end..).unwrap_or_default();
            let mut line_starts = rest.match_indices('\n').map(|(at, _)| at + 1);
            let fresh = line_starts.find(|&at| starts_afresh(&rest[at..]));
            echo_ends = fresh.map_or(usize::MAX, |at| span.end + at);
            if let Some((at, character)) = unseen_character(&source.text, span.start) {
                let what = match character {
                    '\u{A0}' | '\u{2007}' | '\u{202F}' => "a no-break space",
                    _ if character.is_whitespace() => "an unusual space",
                    _ => "an invisible character",
                };
                let code = u32::from(character);
                let message = format!(
                    "this is not valid TOML: here is {what} (U+{code:04X}); delete it, or type a plain space"
                );
                report.error(source.at(at..at + character.len_utf8()), message);
                continue;
            }
            let place = source.at(span);
            if let Some(roll) = dice_as_roll(word_at(&source.text, place.range().map_or(0, |it| it.start))) {
                report.error(
                    place,
                    format!("this is not valid TOML: dice are a formula in quotes, `\"{roll}\"`"),
                );
                continue;
            }
            let is_bare_word =
                place.text().starts_with(char::is_alphabetic) && error.message().starts_with("invalid");
            let hint = match place.text().chars().next() {
                Some('“' | '”' | '„' | '‘' | '’' | '«') => {
                    "; these quotes are curly, so type straight ones"
                }
                _ if is_bare_word => "; put text, and any key with other characters, in quotes",
                _ => "",
            };
            report.error(place, format!("this is not valid TOML: {}{hint}", error.message()));
        }
    }
    None
}

/// The first character that looks like a space or like nothing, outside strings and comments, on the line of `at`.
fn unseen_character(text: &str, at: usize) -> Option<(usize, char)> {
    let start = text.get(..at)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    let is_unseen = |c: char| {
        !c.is_ascii() && c.is_whitespace()
            || matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
    };
    toml_parser::Source::new(line).lex().filter(|token| token.kind() == TokenKind::Atom).find_map(|token| {
        let span = token.span();
        let (offset, character) =
            line.get(span.start()..span.end())?.char_indices().find(|&(_, c)| is_unseen(c))?;
        Some((start + span.start() + offset, character))
    })
}

/// The letters and digits around `at`.
fn word_at(text: &str, at: usize) -> &str {
    let start = text[..at].trim_end_matches(char::is_alphanumeric).len();
    text[start..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

fn starts_afresh(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    line.starts_with('[') || line.starts_with(|c: char| c.is_alphabetic() || c == '"') && line.contains('=')
}

/// The parser limits brackets and dotted keys separately, and together they can build a tree so deep that
/// dropping it overflows the stack.
fn too_deep(text: &str) -> Option<Range<usize>> {
    // For each open bracket, what closes it and the depth just inside it.
    let mut open: Vec<(TokenKind, usize)> = Vec::new();
    let mut depth = 0;
    for token in toml_parser::Source::new(text).lex() {
        let (closer, inside) = open.last().copied().unwrap_or((TokenKind::Eof, 0));
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::Comma => depth = inside,
            TokenKind::Newline if open.is_empty() => depth = 0,
            kind @ (TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket) => {
                let is_curly = kind == TokenKind::LeftCurlyBracket;
                depth += 1;
                open.push((
                    if is_curly { TokenKind::RightCurlyBracket } else { TokenKind::RightSquareBracket },
                    depth,
                ));
            }
            kind if kind == closer => {
                open.pop();
                depth = inside.saturating_sub(1);
            }
            _ => {}
        }
        if depth > NESTING {
            return Some(token.span().start()..token.span().end());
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
