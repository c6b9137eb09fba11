//! Kinds, whose plain lists add to their parent's.
//!
//! A kind that only adds to one that is no template is left as written, for `build` to join the two. Any other is
//! written out here. What a list of attributes stands for is known only once formulas are compiled, so its edits
//! stay in the list as entries: `true` for all attributes, and an edit that holds one name for a removal.

use std::rc::Rc;

use super::rule::{Merger, drop_key};
use super::{Kinds, Parent, Written, inherit, replace_numbers};
use crate::Num;
use crate::content::document::shape::Shape;
use crate::content::document::{Document, Node, Step, Value, editing, position_of};
use crate::content::tooling::Replacements;

const ATTRIBUTES: &str = "attributes";

pub(super) fn resolve<'a>(
    written: Vec<Written<'a>>,
    parents: &[Parent],
    sequence: &[usize],
    document: &Document<'a>,
    kinds: Kinds,
    numbers: Replacements,
    merger: &mut Merger,
) -> Vec<Node<'a>> {
    let shape = editing::table("kinds").map_or(Shape::Text, |table| table.definition());
    let is_wording = |path: &Node| {
        let key = path.text().and_then(|path| shape.record()?.key(path.split('.').next()?));
        key.is_some_and(|key| key.is_wording)
    };
    let unsets_words =
        |step: &Node| !step.each("unset").is_empty() && step.each("unset").iter().all(is_wording);
    let is_plain = |(kind, parent): (&Written, &Parent)| {
        let mut is_plain = kinds == Kinds::AsWritten && !kind.is_template;
        for step in kind.patches.iter().chain([&kind.own]) {
            is_plain &= !step.has("unset") || unsets_words(step);
            step.walk(&mut |node| is_plain &= !matches!(node.value, Value::Edit(_)));
        }
        is_plain && !matches!(*parent, Parent::At(parent) if written[parent].is_template)
    };
    let are_plain: Vec<_> = written.iter().zip(parents).map(is_plain).collect();
    // `build` joins no words, so even a plain kind takes those from its written-out form.
    let has_words = (written.iter().flat_map(|kind| kind.patches.iter().chain([&kind.own])))
        .any(|step| unsets_words(step) || step.children().iter().any(Node::is_wording));
    let mut are_wanted: Vec<_> = are_plain.iter().map(|is_plain| has_words || !is_plain).collect();
    for &index in sequence.iter().rev() {
        if let Parent::At(parent) = parents[index] {
            are_wanted[parent] |= are_wanted[index];
        }
    }

    let mut in_full: Vec<_> = written.iter().map(|kind| kind.own.with(Value::Invalid)).collect();
    for &index in sequence.iter().filter(|&&index| are_wanted[index]) {
        let Written { own, patches, .. } = &written[index];
        let Some(mut entries) = inherit(own, parents[index], &in_full, merger) else { continue };
        if parents[index] != Parent::None && !entries.iter().any(|entry| entry.key() == ATTRIBUTES) {
            insert(&mut entries, all_attributes(own));
        }
        let mut inherited = entries.clone();
        for step in [own].into_iter().chain(patches) {
            lay(&mut entries, &mut inherited, step.clone(), shape, document, merger);
        }
        entries.retain(|entry| match (entry.key(), entry.children()) {
            (ATTRIBUTES, [only]) => !matches!(only.value, Value::Bool(true)),
            (key, _) => !matches!(key, "extends" | "template"),
        });
        if let Some(list) = entries.iter().find(|entry| entry.key() == ATTRIBUTES) {
            merger.may_edit(list, covered(list, document.section(ATTRIBUTES)));
        }
        in_full[index].value = Value::Table(entries);
        replace_numbers("kinds", &mut in_full[index], numbers, merger.report);
    }

    let chosen = written.into_iter().zip(in_full).enumerate().map(|(index, (kind, mut node))| {
        if are_plain[index] && !kind.own.is_invalid() {
            let mut entries: Vec<_> = node.children().iter().filter(|it| it.is_wording()).cloned().collect();
            for step in [kind.own].into_iter().chain(kind.patches) {
                let keys = step.into_children().into_iter().filter(|key| !key.is_wording());
                merger.lay_keys(&mut entries, keys.collect(), shape);
            }
            entries.retain(|entry| !matches!(entry.key(), "template" | "unset"));
            for extends in entries
                .iter_mut()
                .filter(|entry| parents[index] == Parent::Broken && entry.key() == "extends")
            {
                extends.value = Value::Invalid;
            }
            node.value = Value::Table(entries);
        }
        node
    });
    chosen.collect()
}

/// Lays a kind's own keys, or a patch, over `entries`. `inherited` is what is left of the parent's.
fn lay<'a>(
    entries: &mut Vec<Node<'a>>,
    inherited: &mut Vec<Node<'a>>,
    mut step: Node<'a>,
    shape: Shape,
    document: &Document<'a>,
    merger: &mut Merger,
) {
    if let Some(unset) = step.take("unset") {
        let paths: Vec<_> =
            unset.children().iter().filter_map(|path| Some(path.text()?.to_owned())).collect();
        merger.unset_and_lay(entries, step.with(Value::Table(vec![unset])), shape, true);
        for path in paths.iter().filter(|_| !merger.is_spent()) {
            drop_key(inherited, path);
        }
    }
    let find = |entries: &[Node], key: &str| entries.iter().position(|entry| entry.key() == key);
    for mut key in step.into_children() {
        let is_list = matches!(shape.within(key.key()), Shape::List(_));
        if is_list && matches!(key.value, Value::List(_)) {
            let mut list = find(inherited, key.key()).map_or(&[][..], |index| inherited[index].children());
            if !merger.may_inherit(&key, list) {
                list = &[];
            }
            key = merger.lay(None, key, shape.within(ATTRIBUTES));
            key.value = Value::List(list.iter().chain(key.children()).cloned().collect());
            insert(entries, key);
        } else if key.key() == ATTRIBUTES && matches!(key.value, Value::Edit(_)) && key.is_sound() {
            edit_attributes(entries, key, merger);
        } else {
            if key.key() == "base" {
                start_from_attributes(entries, &mut key, document, merger);
            }
            merger.lay_keys(entries, vec![key], shape);
        }
    }
}

/// How many attributes the names of an edited list cover, each time counted.
fn covered(list: &Node, attributes: &[Node]) -> usize {
    let before = |name: &str| attributes.partition_point(|attribute| attribute.key() < name);
    let mut count = 0;
    if list.children().iter().any(|entry| entry.text().is_none()) {
        list.walk(&mut |entry| {
            count += entry.text().map_or(0, |name| before(&format!("{name}/")) - before(name))
        });
    }
    count
}

/// Puts `node` among sorted `entries`, in place of any with its key.
fn insert<'a>(entries: &mut Vec<Node<'a>>, node: Node<'a>) {
    match position_of(entries, node.key()) {
        Ok(index) => entries[index] = node,
        Err(index) => entries.insert(index, node),
    }
}

fn all_attributes<'a>(at: &Node<'a>) -> Node<'a> {
    let mut list = at.with(Value::List(vec![at.with(Value::Bool(true))]));
    list.path = Rc::new(at.path.clone()).join(ATTRIBUTES.into());
    list.children_mut()[0].path.step = Step::Index(0);
    list
}

fn edit_attributes<'a>(entries: &mut Vec<Node<'a>>, edit: Node<'a>, merger: &mut Merger) {
    let covers = |key: &str, name: &str| {
        let mut above = edit.each(key).iter().filter_map(Node::text);
        above.any(|above| {
            name.strip_prefix(above).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    };
    // The base of an attribute goes with it.
    if let Some(Value::Table(bases)) =
        entries.iter_mut().find(|entry| entry.key() == "base").map(|base| &mut base.value)
        && merger.may_edit(
            &edit,
            bases.len().saturating_mul(edit.each("remove").len() + edit.each("append").len()),
        )
    {
        bases.retain(|base| !covers("remove", base.key()) || covers("append", base.key()));
    }
    let old = entries.extract_if(.., |entry| entry.key() == ATTRIBUTES).next();
    let mut list = old.unwrap_or_else(|| all_attributes(&edit)).into_children();
    list.extend(edit.each("remove").iter().map(|name| name.with(Value::Edit(vec![name.clone()]))));
    list.extend(edit.each("append").iter().cloned());
    insert(entries, edit.with(Value::List(list)));
}

/// Where `base` changes a number that the kind does not set, gives the kind the attribute's own to change.
fn start_from_attributes<'a>(
    entries: &[Node<'a>],
    base: &mut Node<'a>,
    document: &Document<'a>,
    merger: &mut Merger,
) {
    let attributes = document.section(ATTRIBUTES);
    let set = entries.iter().find(|entry| entry.key() == "base").map_or(&[][..], Node::children);
    for edit in base.children_mut().iter_mut().filter(|entry| matches!(entry.value, Value::Edit(_))) {
        if position_of(set, edit.key()).is_ok() {
            continue;
        }
        let attribute = position_of(attributes, edit.key()).ok().map(|index| &attributes[index]);
        let own = attribute.and_then(|attribute| attribute.get("base")).and_then(Node::number);
        // `build` has its own errors for a base that is unknown, derived or meta.
        let start = if attribute.is_some_and(|attribute| attribute.word("pool").is_some()) {
            own
        } else {
            own.or(Some(Num::ZERO))
        };
        *edit = merger.lay(start.map(|start| edit.with(Value::Number(start))), edit.clone(), Shape::Number);
    }
}
