//! A merged definition as TOML, with where each key came from.

use toml_writer::ToTomlValue;

use super::Loaded;
use super::document::editing::as_key;
use super::document::keys::TABLES;
use super::document::{Node, Step, Value};
use super::report::Place;

/// The widest line after which comments still stand in one column.
const ALIGNED_WIDTH: usize = 72;

/// A line of TOML, and the places that it came from.
type Line = (String, Vec<String>);

pub(super) fn as_toml(loaded: &Loaded, name: &str) -> Option<String> {
    let mut texts = Vec::new();
    for table in TABLES {
        let real = loaded.document.section(table.name);
        if table.name == "settings" {
            texts.extend(
                (name == table.name).then(|| text(vec![("[settings]".to_owned(), Vec::new())], real)),
            );
            continue;
        }
        let templates = loaded.merged.templates.get(table.name).into_iter().flatten();
        let all = real.iter().map(|node| (node, false)).chain(templates.map(|node| (node, true)));
        for (node, is_template) in all.filter(|(node, _)| node.key() == name) {
            let mut lines =
                vec![(format!("[{}.{}]", table.name, as_key(name)), vec![location(node.key_place)])];
            lines.extend(is_template.then(|| ("template = true".to_owned(), Vec::new())));
            texts.push(text(lines, node.children()));
        }
    }
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn text(mut lines: Vec<Line>, keys: &[Node]) -> String {
    keys.iter().for_each(|key| add_lines(key, as_key(key.key()), &mut lines));
    let widths = lines.iter().map(|line| line.0.chars().count());
    let width = widths.filter(|&width| width <= ALIGNED_WIDTH).max().unwrap_or(0);
    let with_comment = |(line, places): Line| match places[..] {
        [] => line + "\n",
        _ => format!("{line:width$}  # {}\n", places.join(", ")),
    };
    lines.into_iter().map(with_comment).collect()
}

fn add_lines(node: &Node, path: String, lines: &mut Vec<Line>) {
    let is_long = |entry: &Node| matches!(entry.value, Value::Table(_) | Value::Edit(_) | Value::Bool(_));
    match &node.value {
        Value::Table(keys) if !keys.is_empty() => {
            keys.iter().for_each(|key| add_lines(key, format!("{path}.{}", as_key(key.key())), lines));
        }
        Value::List(entries) if entries.iter().any(is_long) => {
            lines.push((format!("{path} = ["), Vec::new()));
            lines.extend(entries.iter().map(|entry| match &entry.value {
                Value::Bool(_) => ("  # all attributes".to_owned(), Vec::new()),
                Value::Edit(removed) => (format!("  # without {}", inline(&removed[0])), origins(entry)),
                _ => (format!("  {},", inline(entry)), origins(entry)),
            }));
            lines.push(("]".to_owned(), Vec::new()));
        }
        _ => lines.push((format!("{path} = {}", inline(node)), origins(node))),
    }
}

pub(super) fn inline(node: &Node) -> String {
    match &node.value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) | Value::Code(text) => text.to_toml_value(),
        Value::List(entries) => format!("[{}]", entries.iter().map(inline).collect::<Vec<_>>().join(", ")),
        _ => match node.children() {
            [] => "{}".to_owned(),
            [only] if matches!(only.path.step, Step::Implied(_)) => inline(only),
            keys => {
                let mut keys = Vec::from_iter(keys);
                // What an entry is about reads best first.
                keys.sort_by_key(|key| !matches!(key.value, Value::Text(_)));
                let keys = keys.iter().map(|key| format!("{} = {}", as_key(key.key()), inline(key)));
                format!("{{ {} }}", keys.collect::<Vec<_>>().join(", "))
            }
        },
    }
}

/// Each line from which a part of `node` came, in the order of layers.
pub(super) fn origins(node: &Node) -> Vec<String> {
    let mut places = Vec::new();
    node.walk(&mut |part| {
        if part.children().is_empty() {
            places
                .extend([part.key_place].into_iter().chain((part.place.scalings > 0).then_some(part.place)));
        }
    });
    places.sort_by_key(|place| (place.layer(), &place.source.name, place.line()));
    places.dedup_by(|next, first| next.source.name == first.source.name && next.line() == first.line());
    places.into_iter().map(location).collect()
}

pub(super) fn location(place: Place) -> String {
    let tab = place.cell.and_then(|cell| cell.tab.as_ref()).map(|tab| format!("[{tab}]")).unwrap_or_default();
    format!("{}{tab}:{}", place.source.name, place.line()).replace(char::is_control, " ")
}
