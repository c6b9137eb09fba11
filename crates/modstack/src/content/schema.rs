//! The allowed keys, as a JSON Schema.

use std::collections::{BTreeMap, BTreeSet};

use super::Loaded;
use super::document::editing::{self, Editing};
use super::document::keys::{FILE, TABLES};
use super::document::shape::{Key, Record, Shape};

/// For each table, the keys that take its names. Under `base` and `cost`, the names are the keys.
#[rustfmt::skip]
const NAMED_BY: &[(&str, &[&str])] = &[
    ("attributes", &["attribute", "drains", "fills", "base", "cost"]),
    ("tags", &["tags", "tag", "grants", "immune_to", "removes", "cues", "cue", "clock"]),
    ("effects", &[
        "effects", "effect", "apply", "on_apply", "on_expire", "on_remove", "overflow", "self", "target", "cast", "pulse",
        "prepare",
    ]),
    ("executions", &["execution"]), ("groups", &["group"]), ("slots", &["slot"]), ("sets", &["set"]), ("traits", &["trait"]),
];

/// As much of JSON as a schema needs.
enum Json {
    Literal(String),
    Array(Vec<Json>),
    Object(Members),
}

type Members = Vec<(String, Json)>;

/// Where a value stands.
#[derive(Clone, Copy, Default)]
struct Within {
    /// The table of the definition that it is part of, if any.
    table: Option<&'static str>,
    key: &'static str,
    /// Whether it is part of a patch or an edit, where records need no key and are referred to.
    is_partial: bool,
}

#[derive(Default)]
struct Writer<'l> {
    loaded: Option<&'l Loaded<'l>>,
    /// What `$ref`s lead to.
    definitions: BTreeMap<String, Json>,
}

/// With `loaded`, a key that takes a name takes only those of that content.
pub(super) fn json(loaded: Option<&Loaded>) -> String {
    let mut writer = Writer { loaded, ..Writer::default() };
    let mut root = vec![
        member("$schema", string("http://json-schema.org/draft-07/schema#")),
        member("title", string("modstack content")),
    ];
    let properties = FILE.keys().map(|key| match key.name {
        "patch" => described(key, closed(TABLES.iter().map(|table| writer.table(table, true)).collect())),
        _ if editing::table(key.name).is_some() => writer.table(key, false),
        _ => described(key, writer.value(key.shape, Within::default())),
    });
    root.extend(closed(properties.collect()));
    root.push(member("definitions", Json::Object(writer.definitions.into_iter().collect())));
    let mut text = String::new();
    Json::Object(root).write(&mut text, 0);
    text + "\n"
}

impl Writer<'_> {
    fn table(&mut self, table: &'static Key, is_partial: bool) -> (String, Json) {
        let within = Within { table: Some(table.name), key: "", is_partial };
        let (shape, extra) = (table.definition(), editing::extra_keys_of(table.name, is_partial));
        let mut definition =
            shape.record().map_or_else(Vec::new, |record| self.record(record, extra, within));
        if let Shape::Shorthand(_, key) = shape {
            definition = any_of([definition, self.editable(shape.within(key), Within { key, ..within })]);
        }
        if !matches!(table.shape, Shape::Map(_)) {
            return described(table, definition);
        }
        let known = self.names(table.name, true).into_iter().filter(|_| is_partial).collect();
        described(table, self.map(definition, known, &format!("patch of {}", table.name), true))
    }

    /// A table of `entry`. Editors offer the `known` names, and `is_open` allows others.
    fn map(&mut self, entry: Members, known: Vec<String>, label: &str, is_open: bool) -> Members {
        if known.is_empty() {
            return vec![of_type("object"), member("additionalProperties", Json::Object(entry))];
        }
        self.definitions.insert(label.replace(' ', "_"), Json::Object(entry));
        let entry = || Json::Object(reference(label));
        let properties = known.into_iter().map(|name| (name, entry()));
        let others = if is_open { entry() } else { literal(false) };
        vec![
            of_type("object"),
            member("properties", Json::Object(properties.collect())),
            member("additionalProperties", others),
        ]
    }

    fn record(&mut self, record: &Record, extra: &'static [Key], within: Within) -> Members {
        let extra = extra.iter().filter(|key| record.key(key.name).is_none());
        let is_extended = extra.clone().any(|key| key.name == "extends");
        let mut properties: Members = record
            .keys()
            .map(|key| described(key, self.editable(key.shape, Within { key: key.name, ..within })))
            .collect();
        properties.extend(
            extra.map(|key| described(key, self.value(key.shape, Within { key: key.name, ..within }))),
        );
        let others =
            record.others.map(|shape| Json::Object(self.value(shape, Within { key: "attribute", ..within })));
        let mut members = vec![
            of_type("object"),
            member("properties", Json::Object(properties)),
            member("additionalProperties", others.unwrap_or(literal(false))),
        ];
        let needed: Vec<_> = record.keys().filter(|key| key.required).map(|key| key.name).collect();
        match (needed.is_empty() || within.is_partial, is_extended) {
            (true, _) => {}
            (false, false) => members.push(required(&needed)),
            (false, true) => members
                .extend(any_of([&needed[..], &["extends"], &["template"]].map(|keys| vec![required(keys)]))),
        }
        members
    }

    /// A value, or in a definition an edit of it.
    fn editable(&mut self, shape: Shape, within: Within) -> Members {
        let value = self.value(shape, within);
        let partial = Within { is_partial: true, ..within };
        match Editing::for_key(shape, within.key).filter(|_| within.table.is_some()) {
            None => value,
            Some(Editing::Scaling) => any_of([
                value,
                self.value(Shape::Record(&editing::SCALING), Within { table: None, ..partial }),
            ]),
            Some(Editing::List(entry)) => {
                let about = entry.record().map_or(within.key, |record| record.noun);
                any_of([
                    value,
                    self.defined(&format!("edit of {about}"), |writer| writer.list_edit(*entry, partial)),
                ])
            }
        }
    }

    fn list_edit(&mut self, entry: Shape, within: Within) -> Members {
        let parts = editing::LIST_EDIT.keys().filter_map(|key| {
            let entry =
                if key.name == "change" { self.change(entry, within)? } else { self.value(entry, within) };
            Some(described(key, vec![of_type("array"), member("items", Json::Object(entry))]))
        });
        closed(parts.collect())
    }

    fn change(&mut self, entry: Shape, within: Within) -> Option<Members> {
        let mut members = self.record(entry.record()?, &[editing::UNSET], within);
        let pattern = described(&editing::WHERE, self.value(entry, within));
        if let Some((_, Json::Object(properties))) = members.iter_mut().find(|(key, _)| key == "properties") {
            properties.push(pattern);
        }
        members.push(required(&[editing::WHERE.name]));
        Some(members)
    }

    fn value(&mut self, shape: Shape, within: Within) -> Members {
        let mut either = |one, other| any_of([self.value(one, within), self.value(other, within)]);
        match shape {
            Shape::Bool => vec![of_type("boolean")],
            Shape::Number => vec![of_type("number")],
            Shape::Whole(min, max) => {
                vec![of_type("integer"), member("minimum", literal(min)), member("maximum", literal(max))]
            }
            Shape::Data => Vec::new(),
            Shape::Name => self.name(within),
            Shape::Who(words) => either(Shape::Word(words), Shape::Text),
            Shape::Text | Shape::Code => vec![of_type("string")],
            Shape::Formula => either(Shape::Number, Shape::Code),
            Shape::Count => either(Shape::COUNT, Shape::Code),
            Shape::Condition => either(Shape::Code, Shape::Bool),
            Shape::Word(words) => one_of(words.iter().copied()),
            Shape::WordOrTrue(words) => either(Shape::Word(words), Shape::Bool),
            Shape::List(entry) => {
                vec![of_type("array"), member("items", Json::Object(self.value(*entry, within)))]
            }
            Shape::Pair(entry) => {
                let mut members = self.value(Shape::List(entry), within);
                members.extend(["minItems", "maxItems"].map(|key| member(key, literal(2))));
                members
            }
            Shape::OneOrMany(entry) => either(*entry, Shape::List(entry)),
            Shape::OrRange(one, end) => either(*one, Shape::Pair(end)),
            Shape::Map(entry) | Shape::Labelled(entry) => {
                let known = named_table(within).map(|table| self.names(table, false)).unwrap_or_default();
                let entry = self.editable(*entry, Within { key: "", ..within });
                self.map(entry, known.into_iter().collect(), &format!("entry of {}", within.key), false)
            }
            Shape::Record(record) if within.is_partial => {
                self.defined(&format!("part of {}", record.noun), |writer| writer.record(record, &[], within))
            }
            Shape::Record(record) => self.record(record, &[], within),
            Shape::Shorthand(record, key) => any_of([
                self.value(Shape::Record(record), within),
                self.value(shape.within(key), Within { key, ..within }),
            ]),
        }
    }

    fn name(&mut self, within: Within) -> Members {
        let is_parent = within.key == "extends";
        let table = if is_parent { within.table } else { named_table(within) };
        let Some(table) = table.filter(|_| self.loaded.is_some()) else { return vec![of_type("string")] };
        self.defined(&format!("{} of {table}", if is_parent { "parents" } else { "names" }), |writer| {
            match writer.names(table, is_parent) {
                names if names.is_empty() => vec![member("not", Json::Object(Vec::new()))],
                names => one_of(names.iter().map(String::as_str)),
            }
        })
    }

    fn names(&self, table: &str, with_templates: bool) -> BTreeSet<String> {
        let Some(Loaded { document, merged, .. }) = self.loaded else { return BTreeSet::new() };
        if table == "tags" {
            return document.tags().into_iter().map(str::to_owned).collect();
        }
        let templates = merged.templates.get(table).into_iter().flatten().filter(|_| with_templates);
        document.section(table).iter().chain(templates).map(|node| node.key().to_owned()).collect()
    }

    /// A reference to what `write` gives, which is written only once.
    fn defined(&mut self, label: &str, write: impl FnOnce(&mut Self) -> Members) -> Members {
        let key = label.replace(' ', "_");
        if !self.definitions.contains_key(&key) {
            let members = write(self);
            self.definitions.insert(key, Json::Object(members));
        }
        reference(label)
    }
}

fn named_table(within: Within) -> Option<&'static str> {
    within.table?;
    NAMED_BY.iter().find(|(_, keys)| keys.contains(&within.key)).map(|&(table, _)| table)
}

/// Beside a bare `$ref`, a description would be ignored.
fn reference(label: &str) -> Members {
    let target = string(&format!("#/definitions/{}", label.replace(' ', "_")));
    vec![member("allOf", Json::Array(vec![Json::Object(vec![member("$ref", target)])]))]
}

fn described(key: &Key, members: Members) -> (String, Json) {
    let about = [member("description", string(key.about))];
    member(key.name, Json::Object(about.into_iter().chain(members).collect()))
}

fn closed(properties: Members) -> Members {
    vec![
        of_type("object"),
        member("properties", Json::Object(properties)),
        member("additionalProperties", literal(false)),
    ]
}

fn any_of<const N: usize>(choices: [Members; N]) -> Members {
    vec![member("anyOf", Json::Array(choices.map(Json::Object).into()))]
}

fn one_of<'w>(words: impl Iterator<Item = &'w str>) -> Members {
    vec![member("enum", Json::Array(words.map(string).collect()))]
}

fn required(keys: &[&str]) -> (String, Json) {
    member("required", Json::Array(keys.iter().copied().map(string).collect()))
}

fn member(key: &str, value: Json) -> (String, Json) {
    (key.to_owned(), value)
}

fn of_type(name: &str) -> (String, Json) {
    member("type", string(name))
}

fn literal(value: impl ToString) -> Json {
    Json::Literal(value.to_string())
}

/// The schema's own words and content's names are all printable, so quotes and backslashes are all that need escaping.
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
