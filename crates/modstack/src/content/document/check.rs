//! Checks parsed TOML against the allowed keys, and turns it into nodes.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Gaps;
use super::editing::{self, Editing};
use super::node::{Node, Path, Step, Value};
use super::shape::{Key, Record, Shape};
use crate::Num;
use crate::content::report::{Place, Report, Severity, Source, did_you_mean, listed};
use crate::limits::NAME_BYTES;
use crate::names::is_well_formed;

pub(super) type Toml<'a> = Spanned<DeValue<'a>>;

pub(super) struct Checker<'a, 'r> {
    pub source: &'a Arc<Source>,
    pub report: &'r mut Report,
    pub gaps: &'r mut Gaps<'a>,
    /// Set on meeting a definition that is not written out in full.
    pub needs_merging: &'r mut bool,
}

impl<'a> Checker<'a, '_> {
    pub fn node(&mut self, path: Path<'a>, key_place: Place<'a>, toml: Toml<'a>, shape: Shape) -> Node<'a> {
        let mut node = Node { path, key_place, place: self.source.at(toml.span()), value: Value::Invalid };
        match self.value(&node, toml, shape, shape) {
            Ok(value) => node.value = value,
            Err(message) => self.report.add(Severity::Error, node.place, node.path.label(), message),
        }
        node
    }

    /// `expected` is the whole shape, of which `shape` is the alternative now being tried.
    fn value(
        &mut self,
        node: &Node<'a>,
        toml: Toml<'a>,
        shape: Shape,
        expected: Shape,
    ) -> Result<Value<'a>, String> {
        let span = toml.span();
        let is_numeric =
            matches!(shape, Shape::Number | Shape::Whole(..) | Shape::Formula | Shape::Count | Shape::Data);
        let editing = toml.get_ref().as_table().and_then(|table| Editing::asked_by(table, shape, &node.path));
        Ok(match (shape, toml.into_inner()) {
            (_, DeValue::Table(table)) if editing.is_some() && !matches!(shape, Shape::Shorthand(..)) => {
                *self.needs_merging = true;
                Value::Edit(match editing {
                    Some(Editing::List(entry)) => self.list_edit(node, table, entry),
                    _ => self.record(node, table, &editing::SCALING, &[]),
                })
            }
            (Shape::Bool | Shape::Condition | Shape::Data, DeValue::Boolean(flag)) => Value::Bool(flag),
            (Shape::WordOrTrue(words), DeValue::Boolean(true)) => Value::Text(words[0].into()),
            (Shape::WordOrTrue(_), DeValue::Boolean(false)) => Value::Bool(false),
            (_, DeValue::Integer(integer)) if is_numeric => {
                let whole = i64::from_str_radix(integer.as_str(), integer.radix()).unwrap_or(i64::MAX);
                number(&whole.to_string(), node.place.text(), shape)?
            }
            (_, DeValue::Float(float)) if is_numeric => number(float.as_str(), node.place.text(), shape)?,
            (Shape::Text | Shape::Data, DeValue::String(text)) => Value::Text(text),
            (Shape::Data, list @ DeValue::Array(_)) => {
                self.value(node, Spanned::new(span, list), Shape::List(&Shape::Data), expected)?
            }
            (Shape::Data, table @ DeValue::Table(_)) => {
                self.value(node, Spanned::new(span, table), Shape::Labelled(&Shape::Data), expected)?
            }
            (Shape::Name | Shape::Who(_), DeValue::String(text)) => {
                check_name(&text).map(|()| Value::Text(text))?
            }
            (Shape::Formula | Shape::Count | Shape::Condition | Shape::Code, DeValue::String(text)) => {
                Value::Code(text)
            }
            (Shape::Word(words) | Shape::WordOrTrue(words), DeValue::String(text)) => {
                if !words.contains(&&*text) {
                    let hint = did_you_mean(self.report.nearest(&text, words.iter().copied()));
                    return Err(format!("expected {}, found `{text}`{hint}", shape.describe()));
                }
                Value::Text(text)
            }
            (Shape::Pair(_) | Shape::OrRange(..), DeValue::Array(list)) if list.len() != 2 => {
                return Err(format!("expected {}, found a list of {}", expected.describe(), list.len()));
            }
            (
                Shape::List(entry) | Shape::OneOrMany(entry) | Shape::Pair(entry) | Shape::OrRange(_, entry),
                DeValue::Array(list),
            ) => {
                let parent = Rc::new(node.path.clone());
                let entries = list.into_iter().enumerate().map(|(index, toml)| {
                    self.node(parent.join(Step::Index(index)), self.source.at(toml.span()), toml, *entry)
                });
                Value::List(entries.collect())
            }
            (Shape::OrRange(one, _), other) => self.value(node, Spanned::new(span, other), *one, expected)?,
            (Shape::OneOrMany(one), other) => {
                let value = self.value(node, Spanned::new(span, other), *one, expected)?;
                let path = Rc::new(node.path.clone()).join(Step::Implied(""));
                Value::List(vec![Node { path, key_place: node.key_place, place: node.place, value }])
            }
            (Shape::Map(entry) | Shape::Labelled(entry), DeValue::Table(table)) => {
                let (parent, mut entries) = (Rc::new(node.path.clone()), Vec::with_capacity(table.len()));
                for (key, toml) in table {
                    let place = self.source.at(key.span());
                    let path = parent.join(Step::Key(key.into_inner()));
                    match shape {
                        Shape::Map(_) => self.named(&mut entries, path, place, toml, *entry),
                        _ => entries.push(self.node(path, place, toml, *entry)),
                    }
                }
                Value::table(entries)
            }
            (Shape::Record(record) | Shape::Shorthand(record, _), DeValue::Table(table))
                if editing.is_none() =>
            {
                Value::Table(self.record(node, table, record, editing::extra_keys(&node.path)))
            }
            (Shape::Shorthand(record, key), other) => {
                let path = Rc::new(node.path.clone()).join(Step::Implied(key));
                let shape = record.key(key).map_or(Shape::Record(record), |key| key.shape);
                Value::Table(vec![self.node(path, node.key_place, Spanned::new(span, other), shape)])
            }
            (_, other) => {
                let keys = Editing::of(expected, &node.path).into_iter().flat_map(Editing::keys);
                let first = other.as_table().and_then(|table| table.keys().next());
                let hint = did_you_mean(first.and_then(|first| self.report.nearest(first.get_ref(), keys)));
                return Err(format!("expected {}, found {}{hint}", expected.describe(), describe(&other)));
            }
        })
    }

    /// The entries of a record that may also have the keys `extra`, sorted.
    pub fn record(
        &mut self,
        node: &Node<'a>,
        table: DeTable<'a>,
        record: &Record,
        extra: &'static [Key],
    ) -> Vec<Node<'a>> {
        let (parent, mut entries) = (Rc::new(node.path.clone()), Vec::with_capacity(table.len()));
        let mut has_unknown_key = false;
        for (key, toml) in table {
            let place = self.source.at(key.span());
            let path = parent.join(Step::Key(key.into_inner()));
            let find_extra =
                || extra.iter().find(|key| key.name == path.key()).inspect(|_| *self.needs_merging = true);
            match (record.key(path.key()).or_else(find_extra), record.others) {
                (Some(key), _) if key.is_wording => {
                    // Only merging hands a kind's words down.
                    *self.needs_merging |= path.section() == "kinds";
                    entries.push(self.node(parent.join(Step::Wording(key.name)), place, toml, key.shape));
                }
                (Some(key), _) => entries.push(self.node(path, place, toml, key.shape)),
                (None, Some(shape)) => self.named(&mut entries, path, place, toml, shape),
                (None, None) => {
                    has_unknown_key = true;
                    entries.push(self.unknown_key(node, path, place, toml, record, extra));
                }
            }
        }
        for key in record.keys().filter(|key| key.required && !has_unknown_key) {
            if entries.iter().any(|entry| entry.key() == key.name) {
                continue;
            }
            if editing::is_in_definition(&node.path) {
                // A parent or a patch may yet give it.
                *self.needs_merging = true;
            } else {
                let message = format!("{} needs `{}`", record.noun, key.name);
                self.report.add(Severity::Error, node.key_place, node.path.label(), message);
            }
        }
        entries.sort_by(|a, b| a.key().cmp(b.key()));
        entries
    }

    /// Reports a key, and stands in for the one that was meant.
    pub fn unknown_key(
        &mut self,
        table: &Node<'a>,
        path: Path<'a>,
        place: Place<'a>,
        toml: Toml<'a>,
        record: &Record,
        extra: &'static [Key],
    ) -> Node<'a> {
        let parent = Rc::new(table.path.clone());
        let advice = advice_on_tags(record).filter(|_| path.key() == "tags");
        let is_under_header = !table.place.text().starts_with('{');
        if advice.is_none() && is_under_header && self.is_stray_tag_list(&path, place, &toml) {
            return Node { path, key_place: place, place, value: Value::Invalid };
        }
        let names = || record.keys().chain(extra).map(|key| key.name);
        // Items and effects have two words for much the same list.
        let twin = [("stats", "modifiers"), ("modifiers", "stats")]
            .into_iter()
            .find(|&(written, twin)| path.key() == written && record.key(twin).is_some());
        let meant = twin.map(|(_, twin)| twin).or_else(|| self.report.nearest(path.key(), names()));
        let meant = meant.filter(|_| advice.is_none());
        let hint = match (advice, meant) {
            (Some(advice), _) => format!("; {advice}"),
            (None, Some(_)) => did_you_mean(meant),
            (None, None) => format!("; the keys are {}", listed(names(), "and")),
        };
        let message = format!("unknown key `{}` in {}{hint}", path.key(), record.noun);
        self.report.add(Severity::Error, place, parent.label(), message);
        match meant.and_then(|meant| record.keys().chain(extra).find(|key| key.name == meant)) {
            // The definitions under a misspelt header are still defined, or every use of them would be an error.
            Some(key) if parent.parent.is_none() => {
                self.node(parent.join(Step::Key(key.name.into())), place, toml, key.shape)
            }
            meant => {
                let path = meant.map_or(path, |key| parent.join(Step::Key(key.name.into())));
                Node { path, key_place: place, place, value: Value::Invalid }
            }
        }
    }

    /// Adds an entry whose key is a name. TOML makes nested tables of an unquoted dotted name; these are undone.
    fn named(
        &mut self,
        entries: &mut Vec<Node<'a>>,
        path: Path<'a>,
        place: Place<'a>,
        mut toml: Toml<'a>,
        shape: Shape,
    ) {
        if self.is_stray_tag_list(&path, place, &toml) {
            return;
        }
        if let DeValue::Table(table) = toml.get_mut()
            && table.keys().any(|key| self.is_rest_of_name(key, shape, &path))
        {
            for (key, inner) in std::mem::take(table) {
                if self.is_rest_of_name(&key, shape, &path) {
                    let start = path.key().floor_char_boundary(NAME_BYTES);
                    let step = Step::Key(format!("{}.{}", &path.key()[..start], key.get_ref()).into());
                    let path = Path { parent: path.parent.clone(), step };
                    self.named(entries, path, self.source.at(key.span()), inner, shape);
                } else {
                    table.insert(key, inner);
                }
            }
            if table.is_empty() {
                return;
            }
        }
        let name = path.key();
        if let Err(message) = check_name(name) {
            self.report.error(place, message);
            // Every error within the definition would quote its name.
            if name.len() > NAME_BYTES {
                return;
            }
        } else if name.contains('.') && place.text().len() < name.len() {
            self.report
                .error(place, format!("a name with dots must be quoted where it is a key: write \"{name}\""));
        }
        entries.push(self.node(path, place, toml, shape));
    }

    /// Reports a list of tags that TOML has put under the header above it.
    fn is_stray_tag_list(&mut self, path: &Path, place: Place, toml: &Toml) -> bool {
        let first = toml.get_ref().as_array().and_then(|list| list.first());
        let is_stray = path.key() == "tags" && first.is_some_and(|first| first.get_ref().is_str());
        if is_stray {
            let message =
                "unknown key `tags` here; to declare tags, put the list above the file's first [header]";
            self.report.add(Severity::Error, place, path.label(), message.to_owned());
            self.gaps.add_any("tag");
        }
        is_stray
    }

    /// Whether `key` follows a dot, and is not one of the keys of `shape` or a slip for one.
    fn is_rest_of_name(&mut self, key: &Spanned<Cow<str>>, shape: Shape, path: &Path) -> bool {
        let (before, key) = (self.source.text.get(..key.span().start).unwrap_or_default(), key.get_ref());
        before.trim_end_matches([' ', '\t']).ends_with('.')
            && Editing::of(shape, path).is_none_or(|editing| editing.keys().all(|name| name != key))
            && shape.record().is_none_or(|record| {
                let names = || record.keys().chain(editing::extra_keys(path)).map(|key| key.name);
                record.others.is_none()
                    && names().all(|name| name != key)
                    && !(key.starts_with(char::is_lowercase) && self.report.nearest(key, names()).is_some())
            })
    }
}

/// What to write on a definition that has no `tags`, though one could expect it to.
fn advice_on_tags(record: &Record) -> Option<&'static str> {
    if record.key("stats").is_some() {
        Some("to give the wearer a tag, put `{ tag = \"Name\" }` in `stats`")
    } else {
        record.key("bonuses").map(|_| "a set has one `tag`, and its `bonuses` can give more in their `stats`")
    }
}

fn number<'a>(digits: &str, written: &str, shape: Shape) -> Result<Value<'a>, String> {
    let out_of_range =
        |_| format!("`{written}` is out of range: numbers run from {} to {}", Num::MIN, Num::MAX);
    let number: Num = digits.parse().map_err(out_of_range)?;
    if !shape.admits(number) {
        return Err(format!("expected {}, found {written}", shape.describe()));
    }
    Ok(Value::Number(number))
}

pub(crate) fn is_whole(number: Num) -> bool {
    number.raw() % Num::ONE.raw() == 0
}

fn check_name(name: &str) -> Result<(), String> {
    if name.len() > NAME_BYTES {
        Err(format!("a name may be {NAME_BYTES} bytes long, and this one is {}", name.len()))
    } else if is_well_formed(name) {
        Ok(())
    } else {
        let cleaned = crate::import::cleaned(name);
        let hint = did_you_mean(is_well_formed(&cleaned).then_some(&cleaned));
        Err(format!(
            "`{name}` is not a name: a name starts with a letter, and has only letters, digits and `_` between its dots{hint}"
        ))
    }
}

pub(super) fn describe(toml: &DeValue) -> &'static str {
    match toml {
        DeValue::String(_) => "a string",
        DeValue::Integer(_) | DeValue::Float(_) => "a number",
        DeValue::Boolean(true) => "`true`",
        DeValue::Boolean(false) => "`false`",
        DeValue::Datetime(_) => "a date",
        DeValue::Array(_) => "a list",
        DeValue::Table(_) => "a table",
    }
}
