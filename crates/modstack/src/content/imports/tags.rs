//! Spells Unreal's tags as content does. Unreal ignores their letter case, and allows characters that a name cannot hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::document::Document;
use crate::content::report::{Place, Report, Severity, Source};
use crate::definitions::Definitions;
use crate::import::{TagList, cleaned};
use crate::{Table, limits};

pub(super) struct List {
    pub source: Arc<Source>,
    pub found: TagList,
    pub folds_case: bool,
}

/// The names that a list's entries have in content, in the list's order.
pub(super) struct Spelt {
    pub tags: Vec<String>,
    /// Old and new.
    pub renames: Vec<(String, String)>,
}

/// The last part of one tag.
struct Segment<'a> {
    name: String,
    place: Place<'a>,
    /// How a list first typed it, and where.
    typed: Option<(&'a str, Place<'a>)>,
}

/// Every tag so far. Both maps lead from a parent and a segment's name to a place in `segments`.
#[derive(Default)]
struct Tree<'a> {
    segments: Vec<Segment<'a>>,
    by_name: BTreeMap<(Option<usize>, String), usize>,
    first_by_lower_case: BTreeMap<(Option<usize>, String), usize>,
}

/// The content's own tags come first, since only a list's can be given another spelling.
pub(super) fn spell(
    lists: &[List],
    document: &Document,
    errors: &mut Report,
    warnings: &mut Report,
) -> Vec<Spelt> {
    let mut tree = Tree::default();
    for node in document.section("tags").iter().filter(|_| !lists.is_empty()) {
        let mut parent = None;
        for name in node.text().into_iter().flat_map(|tag| tag.split('.')) {
            if !tree.is_full() {
                parent = Some(tree.find_or_add(parent, name, node.place));
            }
        }
    }
    let mut tags = Vec::new();
    for list in lists {
        let spelt = list.found.tags.iter().map(|tag| {
            let name = tree.spelling(&tag.value, list.folds_case);
            tree.declare(&tag.value, &name, list.source.imported(&tag.place), errors, warnings);
            name
        });
        tags.push(spelt.collect());
    }
    let with_renames = |(list, tags): (&List, _)| {
        let spelling = |typed: &str| tree.spelling(typed, list.folds_case);
        let renames =
            list.found.renames.iter().map(|(old, new)| (spelling(&old.value), spelling(&new.value)));
        Spelt { tags, renames: renames.collect() }
    };
    lists.iter().zip(tags).map(with_renames).collect()
}

/// A save holds a tag as content spelt it, so a redirect has to lead from that spelling too.
pub(super) fn add_respelt_renames(lists: &[Spelt], defs: &mut Definitions) {
    let find = |tag: &str| defs.names.find(Table::Tags, tag);
    for (old, new) in lists.iter().flat_map(|list| &list.renames) {
        if let (None, Some(new)) = (find(old), find(new)) {
            defs.renames.push((Table::Tags, old.as_str().into(), new));
        }
    }
    defs.renames.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    defs.renames.dedup_by(|later, first| (later.0, &later.1) == (first.0, &first.1));
}

impl<'a> Tree<'a> {
    /// Past the limit the content is refused, and the rest need not be worked out.
    fn is_full(&self) -> bool {
        self.segments.len() > limits::NAMES
    }

    fn find_or_add(&mut self, parent: Option<usize>, name: &str, place: Place<'a>) -> usize {
        *self.by_name.entry((parent, name.to_owned())).or_insert_with(|| {
            self.first_by_lower_case.entry((parent, name.to_lowercase())).or_insert(self.segments.len());
            self.segments.push(Segment { name: name.to_owned(), place, typed: None });
            self.segments.len() - 1
        })
    }

    fn spelling(&self, typed: &str, folds_case: bool) -> String {
        let name = cleaned(typed);
        let (mut segments, mut parent): (Vec<_>, _) = (name.split('.').collect(), None);
        for segment in segments.iter_mut().filter(|_| folds_case) {
            let Some(&first) = self.first_by_lower_case.get(&(parent, segment.to_lowercase())) else { break };
            (*segment, parent) = (&self.segments[first].name, Some(first));
        }
        segments.join(".")
    }

    /// Adds a list's tag, which content calls `name`, and those above it.
    fn declare(
        &mut self,
        typed: &'a str,
        name: &str,
        place: Place<'a>,
        errors: &mut Report,
        warnings: &mut Report,
    ) {
        let (mut parent, mut start) = (None, 0);
        for (typed, segment) in typed.split('.').zip(name.split('.')) {
            if self.is_full() {
                return;
            }
            let (above, index) = (&name[..start], self.find_or_add(parent, segment, place));
            match self.segments[index].typed {
                Some((other, other_place)) if other.to_lowercase() != typed.to_lowercase() => {
                    let message = format!(
                        "the tags `{above}{typed}` and `{above}{other}` would both be `{above}{segment}`; rename one"
                    );
                    errors.error(place, message);
                    return errors.also(other_place, "the other");
                }
                Some(_) => {}
                None => {
                    self.segments[index].typed = Some((typed, place));
                    let first = &self.segments[self.first_by_lower_case[&(parent, segment.to_lowercase())]];
                    if first.name != segment {
                        let message = format!(
                            "`{above}{segment}` and `{above}{}` are one tag in Unreal, which ignores letter case, but \
                             two here; import this list with `fold_case = true` to join them",
                            first.name
                        );
                        warnings.add(Severity::Warning, place, String::new(), message);
                        warnings.also(first.place, "the first spelling");
                    }
                }
            }
            (parent, start) = (Some(index), start + segment.len() + 1);
        }
    }
}
