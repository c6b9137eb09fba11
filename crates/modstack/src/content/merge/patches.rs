//! Finds the definition that each patch is for, and the keys over which layers disagree.

use std::collections::BTreeMap;

use super::noun;
use crate::content::document::shape::Key;
use crate::content::document::{Gaps, Node, Value, editing, position_of};
use crate::content::layers::LayerOrder;
use crate::content::report::{Place, Report, did_you_mean};

/// What each file has under `patch`: a node for each table, in the order of layers.
pub(super) struct Patches<'a>(Vec<Node<'a>>);

/// A key that a patch has done something to.
struct Touch<'a> {
    path: String,
    place: Place<'a>,
    /// `replaces` or `unsets`. `None` for an edit, which keeps what others did.
    verb: Option<&'static str>,
}

impl<'a> Patches<'a> {
    pub fn new(tables: Vec<Node<'a>>) -> Self {
        Patches(tables)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn take(&mut self, table: &str) -> Vec<Node<'a>> {
        self.0.extract_if(.., |node| node.key() == table).collect()
    }

    pub fn of_settings(
        &mut self,
        order: &LayerOrder,
        errors: &mut Report,
        warnings: &mut Report,
    ) -> Vec<Node<'a>> {
        let mut patches = Vec::new();
        for mut patch in self.take("settings") {
            patch.take("optional");
            add(&mut patches, patch, errors);
        }
        warn_of_clashes(&patches, order, warnings);
        patches
    }

    /// The patches of each of `definitions`, in order.
    pub fn of(
        &mut self,
        table: &Key,
        definitions: &[Node<'a>],
        order: &LayerOrder,
        gaps: &Gaps,
        errors: &mut Report,
        warnings: &mut Report,
    ) -> Vec<Vec<Node<'a>>> {
        let mut patches = vec![Vec::new(); definitions.len()];
        for mut patch in self.take(table.name).into_iter().flat_map(Node::into_children) {
            let is_optional =
                patch.take("optional").is_some_and(|flag| !matches!(flag.value, Value::Bool(false)));
            let (name, noun) = (patch.key(), noun(table));
            match position_of(definitions, name) {
                Ok(index) if definitions[index].place.layer() <= patch.place.layer() => {
                    add(&mut patches[index], patch, errors);
                }
                _ if is_optional => {}
                Ok(index) => {
                    let [this, later] =
                        [&patch, &definitions[index]].map(|node| order.name(node.place.layer()));
                    let message = format!(
                        "the {noun} `{name}` is of the layer `{later}`, which must come before `{this}` to be patched by it"
                    );
                    errors.error(patch.key_place, message);
                    errors.also(definitions[index].key_place, "defined here");
                }
                Err(_) if gaps.may_hide(noun, name) => {}
                Err(_) => {
                    let hint = match errors.nearest(name, definitions.iter().map(Node::key)) {
                        None => "; if another layer may bring it, add `optional = true`".to_owned(),
                        nearest => did_you_mean(nearest),
                    };
                    errors.at_key(&patch, format!("there is no {noun} `{name}` to patch{hint}"));
                }
            }
        }
        patches.iter().for_each(|patches| warn_of_clashes(patches, order, warnings));
        patches
    }
}

fn add<'a>(patches: &mut Vec<Node<'a>>, patch: Node<'a>, errors: &mut Report) {
    match patches.last().filter(|last| last.place.layer() == patch.place.layer()) {
        Some(first) => {
            let message = format!("`{}` is patched twice in one layer; join the two patches", patch.key());
            errors.error(patch.key_place, message);
            errors.also(first.key_place, "first patched here");
        }
        None => patches.push(patch),
    }
}

/// `patches` are those of one definition.
fn warn_of_clashes(patches: &[Node], order: &LayerOrder, warnings: &mut Report) {
    // For each path of keys, the places whose work on it still shows.
    let mut standing = BTreeMap::<String, Vec<Place>>::new();
    for patch in patches.iter().filter(|_| patches.len() > 1) {
        let layer = patch.place.layer();
        let unset = patch.each("unset").iter();
        let mut touches: Vec<_> = unset
            .filter_map(|node| {
                Some(Touch { path: node.text()?.to_owned(), place: node.place, verb: Some("unsets") })
            })
            .collect();
        for key in patch.children().iter().filter(|key| key.key() != editing::UNSET.name) {
            add_touches(key, key.key().to_owned(), &mut touches);
        }
        for Touch { path, place, verb } in touches {
            if let Some(verb) = verb {
                // Replacing a number leaves alone a name that only starts with the same words.
                let beneath =
                    format!("{path}.")..format!("{path}{}", if verb == "unsets" { '/' } else { '.' });
                let mut lost = standing.remove(&path).unwrap_or_default();
                lost.extend(standing.extract_if(beneath, |_, _| true).flat_map(|(_, places)| places));
                lost.sort_by_key(|place| place.layer());
                lost.dedup_by_key(|place| place.layer());
                for other in lost.into_iter().filter(|other| !order.builds_on(layer, other.layer())) {
                    let (later, earlier) = (order.name(layer), order.name(other.layer()));
                    let message = format!(
                        "the layer `{later}` {verb} `{path}` of `{}`, which `{earlier}` has patched, and wins as the later; \
                         if that is meant, put `{earlier}` in its `needs`",
                        patch.key()
                    );
                    warnings.warn(&Node { key_place: place, ..patch.with(Value::Invalid) }, message);
                    warnings.also(other, "the patch that is lost");
                }
            }
            standing.entry(path).or_default().push(place);
        }
    }
}

fn add_touches<'a>(node: &Node<'a>, path: String, touches: &mut Vec<Touch<'a>>) {
    match &node.value {
        Value::Table(keys) => {
            keys.iter().for_each(|key| add_touches(key, format!("{path}.{}", key.key()), touches))
        }
        Value::Edit(_) => touches.push(Touch { path, place: node.key_place, verb: None }),
        _ => touches.push(Touch { path, place: node.key_place, verb: Some("replaces") }),
    }
}
