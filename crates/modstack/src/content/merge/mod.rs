//! Writes every definition out in full: its parent, then its own keys, then each patch in the order of layers.

mod kinds;
mod patches;
mod rule;
mod scaling;

use std::collections::BTreeMap;
use std::rc::Rc;

use patches::Patches;
use rule::Merger;

use super::ancestry::parents_first;
use super::document::keys::TABLES;
use super::document::shape::{Key, Shape};
use super::document::{Document, Gaps, Node, Path, Step, Value, editing, position_of};
use super::layers::LayerOrder;
use super::report::{Place, Report, did_you_mean};
use super::tooling::Replacements;

/// What the document no longer holds once it is merged.
#[derive(Default)]
pub(super) struct Merged<'a> {
    /// By table, and sorted by name.
    pub templates: BTreeMap<&'static str, Vec<Node<'a>>>,
    /// The last patch of each definition, under such a key as `effects.Burn`.
    patched: BTreeMap<String, Place<'a>>,
    pub warnings: Report,
}

/// One definition, as it was written.
struct Written<'a> {
    own: Node<'a>,
    patches: Vec<Node<'a>>,
    /// The `extends` that counts.
    extends: Option<Node<'a>>,
    is_template: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Parent {
    None,
    At(usize),
    /// Its `extends` has an error.
    Broken,
}

/// Whether a kind that only adds to another keeps its `extends`, which is then part of the fingerprint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kinds {
    AsWritten,
    InFull,
}

/// `None` if the content is past a limit, and so not worth checking further.
pub(super) fn merge<'a>(
    document: &mut Document<'a>,
    order: &LayerOrder,
    kinds: Kinds,
    numbers: Replacements,
    report: &mut Report,
) -> Option<Merged<'a>> {
    let mut merged = Merged::default();
    let mut patches = Patches::new(document.take("patch"));
    if !document.needs_merging && patches.is_empty() && kinds == Kinds::AsWritten {
        return Some(merged);
    }
    let mut merger = Merger::new(report);
    // Kinds come last, since they build on the attributes.
    let (last, first): (Vec<_>, Vec<_>) = TABLES.iter().partition(|table| table.name == "kinds");
    for table in first.into_iter().chain(last) {
        let section = Rc::new(Rc::new(Path::ROOT).join(table.name.into()));
        let mut nodes = document.take(table.name);
        if table.name == "settings" {
            for patch in patches.of_settings(order, merger.report, &mut merged.warnings) {
                merger.unset_and_lay(&mut nodes, patch, table.shape, true);
            }
            let settings = nodes.into_iter().map(|mut node| {
                node.path.parent = Some(section.clone());
                let shape = table.shape.within(node.key());
                let mut node = merger.lay(None, node, shape);
                replace_numbers(table.name, &mut node, numbers, merger.report);
                node
            });
            document.add(table.name, settings);
            continue;
        }
        let patches = patches.of(table, &nodes, order, &document.gaps, merger.report, &mut merged.warnings);
        let written: Vec<_> =
            nodes.into_iter().zip(patches).map(|(own, patches)| Written::new(table, own, patches)).collect();
        for definition in &written {
            if let Some(patch) = definition.patches.last() {
                merged.patched.insert(definition.own.path.to_string(), patch.key_place);
            }
        }
        let are_templates: Vec<_> = written.iter().map(|definition| definition.is_template).collect();
        let mut parents = parents(table, &written, &document.gaps, merger.report);
        let sequence = sequence(table, &written, &mut parents, merger.report);
        let nodes = match table.name {
            "kinds" => kinds::resolve(written, &parents, &sequence, document, kinds, numbers, &mut merger),
            _ => resolve(table, written, &parents, &sequence, numbers, &mut merger),
        };
        if merger.is_spent() {
            return None;
        }
        let (mut real, mut templates) = (Vec::with_capacity(nodes.len()), Vec::new());
        for (mut node, is_template) in nodes.into_iter().zip(are_templates) {
            finish(&mut node, table.definition(), (!is_template).then_some(&mut *merger.report));
            if is_template { &mut templates } else { &mut real }.push(node);
        }
        document.add(table.name, real);
        merged.templates.insert(table.name, templates);
    }
    Some(merged)
}

impl<'a> Written<'a> {
    fn new(table: &Key, own: Node<'a>, mut patches: Vec<Node<'a>>) -> Self {
        patches.retain(|patch| !patch.is_invalid());
        let last = |key: &str| {
            let is_unset = |step: &Node| step.each("unset").iter().any(|path| path.text() == Some(key));
            let step = patches.iter().rev().chain([&own]).find(|step| step.has(key) || is_unset(step))?;
            step.get(key).filter(|_| !editing::extra_keys_of(table.name, false).is_empty())
        };
        let is_template = last("template").is_some_and(|flag| !matches!(flag.value, Value::Bool(false)));
        Written { extends: last("extends").cloned(), is_template, own, patches }
    }
}

fn parents(table: &Key, written: &[Written], gaps: &Gaps, report: &mut Report) -> Vec<Parent> {
    let parent = |definition: &Written| {
        let Some(extends) = &definition.extends else { return Parent::None };
        let Some(name) = extends.text() else { return Parent::Broken };
        written.binary_search_by(|other| other.own.key().cmp(name)).map(Parent::At).unwrap_or_else(|_| {
            if !gaps.may_hide(noun(table), name) {
                let hint = did_you_mean(report.nearest(name, written.iter().map(|other| other.own.key())));
                report.at_value(extends, format!("unknown {} `{name}`{hint}", noun(table)));
            }
            Parent::Broken
        })
    };
    written.iter().map(parent).collect()
}

/// Orders the definitions so that each follows the one that it extends, and cuts any cycle.
fn sequence(table: &Key, written: &[Written], parents: &mut [Parent], report: &mut Report) -> Vec<usize> {
    let parent = |heir: usize| if let Parent::At(parent) = parents[heir] { Some(parent) } else { None };
    let (sequence, cycles) = parents_first(written.len(), parent, |place| written[place].own.key());
    for (last, path) in cycles {
        let message =
            format!("{} cannot extend itself, and this is a cycle: {path}", noun_with_article(table));
        report.at_value(written[last].extends.as_ref().unwrap_or(&written[last].own), message);
        parents[last] = Parent::Broken;
    }
    sequence
}

fn resolve<'a>(
    table: &Key,
    written: Vec<Written<'a>>,
    parents: &[Parent],
    sequence: &[usize],
    numbers: Replacements,
    merger: &mut Merger,
) -> Vec<Node<'a>> {
    let is_extended = !editing::extra_keys_of(table.name, false).is_empty();
    let mut nodes: Vec<_> = written.iter().map(|definition| definition.own.with(Value::Invalid)).collect();
    let mut written: Vec<_> = written.into_iter().map(Some).collect();
    for &index in sequence {
        let Some(Written { own, patches, is_template, .. }) = written[index].take() else { continue };
        let Some(mut entries) = inherit(&own, parents[index], &nodes, merger) else { continue };
        if is_extended {
            merger.unset_and_lay(&mut entries, own, table.definition(), !is_template);
        } else {
            merger.lay_keys(&mut entries, own.into_children(), table.definition());
        }
        for patch in patches {
            merger.unset_and_lay(&mut entries, patch, table.definition(), !is_template);
        }
        entries.retain(|entry| !(is_extended && matches!(entry.key(), "extends" | "template")));
        nodes[index].value = Value::Table(entries);
        replace_numbers(table.name, &mut nodes[index], numbers, merger.report);
    }
    nodes
}

/// Comes after a definition's patches, and before anything inherits from it.
fn replace_numbers(table: &str, definition: &mut Node, numbers: Replacements, report: &mut Report) {
    for &(path, number) in numbers {
        if path.replace(table, definition, number).is_none() {
            report.at_key(definition, "the number to vary is gone once the other is varied");
        }
    }
}

/// What `heir` starts from. `None` if an error has left that in doubt.
fn inherit<'a>(
    heir: &Node,
    parent: Parent,
    resolved: &[Node<'a>],
    merger: &mut Merger,
) -> Option<Vec<Node<'a>>> {
    fn mark(node: &mut Node) {
        (node.place.is_inherited, node.key_place.is_inherited) = (true, true);
        node.children_mut().iter_mut().for_each(mark);
    }
    let parent = match parent {
        _ if heir.is_invalid() => return None,
        Parent::None => return Some(Vec::new()),
        Parent::Broken => return None,
        Parent::At(parent) => &resolved[parent],
    };
    (!parent.is_invalid() && merger.may_inherit(heir, parent.children())).then(|| {
        let mut entries: Vec<_> =
            parent.children().iter().filter(|entry| entry.key() != "name").cloned().collect();
        entries.iter_mut().for_each(mark);
        entries
    })
}

/// Gives all within `node` the paths that they now have, and reports the keys that are still missing.
fn finish(node: &mut Node, shape: Shape, mut report: Option<&mut Report>) {
    // An unknown key stands where its value would, and may be a slip for the one that is missing.
    let is_unknown_key = |entry: &Node| entry.is_invalid() && entry.place.bytes == entry.key_place.bytes;
    if let (Some(record), Some(report), Value::Table(entries)) = (shape.record(), &mut report, &node.value)
        && !entries.iter().any(is_unknown_key)
    {
        for key in record.keys().filter(|key| key.required && !node.has(key.name)) {
            report.at_key(node, format!("{} needs `{}`", record.noun, key.name));
        }
    }
    if node.children().is_empty() {
        return;
    }
    let (parent, is_list) = (Rc::new(node.path.clone()), matches!(node.value, Value::List(_)));
    let has_several = node.children().len() > 1;
    for (index, child) in node.children_mut().iter_mut().enumerate() {
        child.path.parent = Some(parent.clone());
        if let Value::Edit(_) = child.value {
            child.path.step = Step::Implied("");
        } else if is_list
            && (matches!(child.path.step, Step::Index(_)) || has_several && child.place.cell.is_none())
        {
            child.path.step = Step::Index(index);
        }
        let shape = shape.within(child.key());
        finish(child, shape, report.as_deref_mut());
    }
}

fn noun_with_article(table: &Key) -> &'static str {
    table.definition().record().map_or(table.name, |record| record.noun)
}

fn noun(table: &Key) -> &'static str {
    noun_with_article(table).rsplit(' ').next().unwrap_or_default()
}

impl Merged<'_> {
    /// The last layer that patches a definition.
    #[cfg(feature = "fluent")]
    pub fn last_patching_layer(&self) -> usize {
        self.patched.values().map(|patch| patch.layer()).max().unwrap_or(0)
    }

    /// Adds what only merging knows to what was found wrong afterwards.
    pub fn explain(&self, report: &mut Report) {
        report.reword(|message| {
            let (sorts, rest) = message.strip_prefix("unknown ")?.split_once('`')?;
            let name = rest.split('`').next()?;
            let has_it = |table: &&Key| {
                let templates = self.templates.get(table.name).map_or(&[][..], Vec::as_slice);
                sorts.contains(noun(table)) && position_of(templates, name).is_ok()
            };
            let noun = noun(TABLES.iter().find(has_it)?);
            Some(format!("the {noun} `{name}` is a template, so it can only be extended or patched"))
        });
        report.also_where("a later layer patches it here", |layer, key| {
            let ends = key.match_indices(['.', '[']).map(|(end, _)| end).chain([key.len()]);
            ends.rev()
                .find_map(|end| self.patched.get(&key[..end]))
                .copied()
                .filter(|patch| patch.layer() > layer)
        });
    }
}
