//! The allowed keys, as a JSON Schema.

use super::document::keys::FILE;
use super::document::shape::{Record, Shape};

/// As much of JSON as a schema needs.
enum Json {
    Literal(String),
    Array(Vec<Json>),
    Object(Members),
}

type Members = Vec<(&'static str, Json)>;

pub(super) fn json() -> String {
    let mut root = vec![
        ("$schema", string("http://json-schema.org/draft-07/schema#")),
        ("title", string("modstack content")),
    ];
    root.extend(record(&FILE));
    let mut text = String::new();
    Json::Object(root).write(&mut text, 0);
    text + "\n"
}

fn record(record: &Record) -> Members {
    let properties = record.keys().map(|key| {
        let about = [("description", string(key.about))];
        (key.name, Json::Object(about.into_iter().chain(members(key.shape)).collect()))
    });
    let required: Vec<_> = record.keys().filter(|key| key.required).map(|key| string(key.name)).collect();
    let mut members = vec![
        of_type("object"),
        ("properties", Json::Object(properties.collect())),
        ("additionalProperties", record.others.map_or(literal(false), schema)),
    ];
    members.extend((!required.is_empty()).then_some(("required", Json::Array(required))));
    members
}

fn schema(shape: Shape) -> Json {
    Json::Object(members(shape))
}

fn members(shape: Shape) -> Members {
    let any_of = |one, other| vec![("anyOf", Json::Array(vec![schema(one), schema(other)]))];
    match shape {
        Shape::Bool => vec![of_type("boolean")],
        Shape::Number => vec![of_type("number")],
        Shape::Whole(min, max) => {
            vec![of_type("integer"), ("minimum", literal(min)), ("maximum", literal(max))]
        }
        Shape::Text | Shape::Name | Shape::Code => vec![of_type("string")],
        Shape::Formula => any_of(Shape::Number, Shape::Code),
        Shape::Condition => any_of(Shape::Code, Shape::Bool),
        Shape::Word(words) => vec![("enum", Json::Array(words.iter().copied().map(string).collect()))],
        Shape::WordOrTrue(words) => any_of(Shape::Word(words), Shape::Bool),
        Shape::List(entry) => vec![of_type("array"), ("items", schema(*entry))],
        Shape::Pair(entry) => vec![
            of_type("array"),
            ("items", schema(*entry)),
            ("minItems", literal(2)),
            ("maxItems", literal(2)),
        ],
        Shape::OneOrMany(entry) => any_of(*entry, Shape::List(entry)),
        Shape::OrRange(one, end) => any_of(*one, Shape::Pair(end)),
        Shape::Map(entry) | Shape::Labelled(entry) => {
            vec![of_type("object"), ("additionalProperties", schema(*entry))]
        }
        Shape::Record(keys) => record(keys),
        Shape::Shorthand(keys, key) => {
            keys.key(key).map_or_else(|| record(keys), |key| any_of(Shape::Record(keys), key.shape))
        }
    }
}

fn of_type(name: &str) -> (&'static str, Json) {
    ("type", string(name))
}

fn literal(value: impl ToString) -> Json {
    Json::Literal(value.to_string())
}

/// The schema's own words are all printable, so quotes and backslashes are all that need escaping.
fn string(text: &str) -> Json {
    literal(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

impl Json {
    fn write(&self, text: &mut String, depth: usize) {
        let (brackets, entries): (_, Vec<_>) = match self {
            Json::Literal(literal) => return text.push_str(literal),
            Json::Array(entries) => {
                (['[', ']'], entries.iter().map(|entry| (String::new(), entry)).collect())
            }
            Json::Object(members) => {
                (['{', '}'], members.iter().map(|(key, entry)| (format!("\"{key}\": "), entry)).collect())
            }
        };
        text.push(brackets[0]);
        for (index, (key, entry)) in entries.into_iter().enumerate() {
            *text += &format!("{}\n{}{key}", if index == 0 { "" } else { "," }, "  ".repeat(depth + 1));
            entry.write(text, depth + 1);
        }
        *text += &format!("\n{}{}", "  ".repeat(depth), brackets[1]);
    }
}
