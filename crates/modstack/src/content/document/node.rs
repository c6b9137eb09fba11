//! Content as a tree whose keys and types have been checked.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use crate::Num;
use crate::content::report::{Place, Report, Severity};

#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub path: Path<'a>,
    pub key_place: Place<'a>,
    pub place: Place<'a>,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    /// Something whose error has been reported. It stays, so that its absence causes no second error.
    Invalid,
    Bool(bool),
    Number(Num),
    Text(Cow<'a, str>),
    /// Text in the formula language.
    Code(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// Sorted by key.
    Table(Vec<Node<'a>>),
    /// A table of `times` and `plus`, or of `remove`, `change` and `append`, which has yet to be carried out.
    Edit(Vec<Node<'a>>),
}

/// The keys that lead to a node. It displays as `effects.Split.modifiers[0].add`.
#[derive(Clone, Debug)]
pub(crate) struct Path<'a> {
    pub parent: Option<Rc<Path<'a>>>,
    pub step: Step<'a>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step<'a> {
    Key(Cow<'a, str>),
    /// A key that only concerns what players are shown.
    Wording(&'static str),
    /// A key that a shorthand leaves unwritten.
    Implied(&'static str),
    Index(usize),
}

impl<'a> Path<'a> {
    pub const ROOT: Path<'a> = Path { parent: None, step: Step::Implied("") };

    pub fn join(self: &Rc<Self>, step: Step<'a>) -> Path<'a> {
        Path { parent: Some(self.clone()), step }
    }

    pub fn key(&self) -> &str {
        match &self.step {
            Step::Key(key) => key,
            Step::Wording(key) | Step::Implied(key) => key,
            Step::Index(_) => "",
        }
    }

    /// The top-level key that it lies under.
    pub fn section(&self) -> &str {
        match &self.parent {
            Some(parent) if parent.parent.is_some() => parent.section(),
            _ => self.key(),
        }
    }

    /// What is printed under an error here.
    pub fn label(&self) -> String {
        if self.parent.is_none() { String::new() } else { format!("in {self}") }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(parent) = &self.parent else { return Ok(()) };
        parent.fmt(f)?;
        let key = self.key();
        let key = &key[..key.floor_char_boundary(crate::limits::NAME_BYTES)];
        match &self.step {
            Step::Key(_) if parent.parent.is_none() => f.write_str(key),
            Step::Key(_) | Step::Wording(_) => write!(f, ".{key}"),
            Step::Implied(_) => Ok(()),
            Step::Index(index) => write!(f, "[{index}]"),
        }
    }
}

impl<'a> Value<'a> {
    pub fn table(mut entries: Vec<Node<'a>>) -> Value<'a> {
        entries.sort_by(|a, b| a.key().cmp(b.key()));
        Value::Table(entries)
    }
}

impl<'a> Node<'a> {
    pub fn key(&self) -> &str {
        self.path.key()
    }

    /// The entries of a list or a table.
    pub fn children(&self) -> &[Node<'a>] {
        match &self.value {
            Value::List(children) | Value::Table(children) | Value::Edit(children) => children,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Node<'a>] {
        match &mut self.value {
            Value::List(children) | Value::Table(children) | Value::Edit(children) => children,
            _ => &mut [],
        }
    }

    pub fn into_children(self) -> Vec<Node<'a>> {
        match self.value {
            Value::List(children) | Value::Table(children) | Value::Edit(children) => children,
            _ => Vec::new(),
        }
    }

    /// Takes the entry under `key` out of a table.
    pub fn take(&mut self, key: &str) -> Option<Node<'a>> {
        let (Value::Table(entries) | Value::Edit(entries)) = &mut self.value else { return None };
        Some(entries.remove(entries.iter().position(|entry| entry.key() == key)?))
    }

    /// A node under the same key, at the same place.
    pub fn with(&self, value: Value<'a>) -> Node<'a> {
        Node { path: self.path.clone(), key_place: self.key_place, place: self.place, value }
    }

    /// Its value as a person would write it, if it is no list or table.
    pub fn written(&self) -> Cow<'_, str> {
        match &self.value {
            Value::Text(text) | Value::Code(text) => Cow::Borrowed(text),
            Value::Number(number) if self.place.scalings > 0 => number.to_string().into(),
            _ => self.place.text().into(),
        }
    }

    pub fn is_wording(&self) -> bool {
        matches!(self.path.step, Step::Wording(_))
    }

    /// Its entries, less those that only concern what players are shown.
    pub fn rules(&self) -> impl Iterator<Item = &Node<'a>> {
        self.children().iter().filter(|child| !child.is_wording())
    }

    /// Calls `visit` on this node and all the [rules](Self::rules) within it.
    pub fn walk<'n>(&'n self, visit: &mut impl FnMut(&'n Node<'a>)) {
        visit(self);
        self.rules().for_each(|child| child.walk(visit));
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.children().iter().find(|child| child.key() == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The entries under `key`, if it is there.
    pub fn each(&self, key: &str) -> &[Node<'a>] {
        self.get(key).map_or(&[], Node::children)
    }

    pub fn is_invalid(&self) -> bool {
        matches!(self.value, Value::Invalid)
    }

    /// Whether it and its entries are valid, so that a key that it lacks was really left out.
    pub fn is_sound(&self) -> bool {
        !self.is_invalid() && !self.children().iter().any(Node::is_invalid)
    }

    /// Whether it and all the [rules](Self::rules) within it are valid.
    pub fn is_sound_throughout(&self) -> bool {
        !self.is_invalid() && self.rules().all(Node::is_sound_throughout)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Code(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<Num> {
        match self.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn word(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.value {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    /// The whole number under `key`, whose shape has already held it to a range.
    pub fn whole<T: TryFrom<i64>>(&self, key: &str) -> Option<T> {
        T::try_from(self.get(key)?.number()?.raw() / Num::ONE.raw()).ok()
    }
}

/// Where `key` is among `nodes`, which are sorted by key, or else where it would go.
pub(crate) fn position_of(nodes: &[Node], key: &str) -> Result<usize, usize> {
    nodes.binary_search_by(|node| node.key().cmp(key))
}

impl Report {
    /// Warns of `node`, at its key.
    pub fn warn(&mut self, node: &Node, message: impl Into<String>) {
        self.add(Severity::Warning, node.key_place, node.path.label(), message.into());
    }

    /// Reports an error in the value of `node`, unless it already has one.
    pub fn at_value(&mut self, node: &Node, message: impl Into<String>) {
        if !node.is_invalid() {
            self.add(Severity::Error, node.place, node.path.label(), message.into());
        }
    }

    /// Reports an error in the key of `node`, unless it already has one.
    pub fn at_key(&mut self, node: &Node, message: impl Into<String>) {
        if !node.is_invalid() {
            self.add(Severity::Error, node.key_place, node.path.label(), message.into());
        }
    }
}

impl<'a> From<&'a str> for Step<'a> {
    fn from(key: &'a str) -> Step<'a> {
        Step::Key(key.into())
    }
}
