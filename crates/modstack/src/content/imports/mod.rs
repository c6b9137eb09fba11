//! `[import]`: reads other tools' files, and adds what they hold to the document as if it had been typed there.

mod columns;
mod rows;
mod sheet;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::Content;
use super::document::{Document, Node, Path, Step, Value, editing};
use super::report::{Place, Report, Severity, Source};
use crate::definitions::Definitions;
use crate::import::{self, Imported, ImportedCurve, ImportedName, SheetGear};
use crate::limits::WORKBOOK_TABS;

/// One entry of `[import]`.
pub(super) struct Request<'d> {
    pub path: &'d str,
    list: &'d str,
    pub node: &'d Node<'d>,
    entry: &'d Node<'d>,
}

#[derive(Default)]
pub(super) struct Imports {
    curves: Vec<(Arc<Source>, Vec<ImportedCurve>, Option<String>)>,
    tags: Vec<tags::List>,
    spelt_tags: Vec<tags::Spelt>,
    items: Vec<(Arc<Source>, Vec<SheetGear>)>,
    affixes: Vec<(Arc<Source>, Vec<SheetGear>)>,
    rows: Vec<rows::Sheet>,
    /// Each with its layer.
    files: BTreeSet<(usize, String)>,
    /// The lists of `[import]` that could not be read in full.
    incomplete: BTreeSet<String>,
    pub warnings: Report,
}

pub(super) fn requests<'d>(document: &'d Document<'d>) -> impl Iterator<Item = Request<'d>> {
    document.section("import").iter().flat_map(|list| {
        list.children().iter().filter_map(|entry| {
            let node = entry.get("file").unwrap_or(entry);
            Some(Request { path: node.text()?, list: list.key(), node, entry })
        })
    })
}

pub(super) fn read(content: &Content, document: &Document, report: &mut Report) -> Imports {
    let incomplete = document
        .section("import")
        .iter()
        .filter(|list| !list.is_sound_throughout())
        .map(|list| list.key().to_owned());
    let mut imports = Imports { incomplete: incomplete.collect(), ..Imports::default() };
    let mut taken = BTreeMap::<_, ImportedTabs>::new();
    for request in requests(document).filter(Request::is_sound) {
        let layer = request.node.place.layer();
        let (name, bytes) = content.layers[layer].imported(&request.node.place.source.name, request.path);
        let tabs: Vec<_> = request.entry.each("tab").iter().filter_map(Node::text).collect();
        let before = report.count();
        match (bytes, request.list) {
            (Err(reason), _) => {
                report.at_value(request.node, format!("cannot import `{name}`: {reason}"));
            }
            _ if request.entry.has("tab") && !(1..=WORKBOOK_TABS).contains(&tabs.len()) => {
                report.at_value(request.entry, format!("`tab` takes from 1 to {WORKBOOK_TABS} names"));
            }
            (_, list) if !taken.entry((list, layer, name.clone())).or_default().take(&tabs) => {
                if list != "tags" {
                    report.at_value(request.node, format!("`{name}` is imported twice"));
                }
            }
            (Ok(bytes), "curves") => {
                let (source, curves) =
                    imports.accept(layer, &name, import::curves(&name, bytes, &tabs), report);
                imports.curves.push((source, curves, request.entry.word("interpolation").map(str::to_owned)));
            }
            (Ok(bytes), "tags") => {
                let (source, found) = imports.accept(layer, &name, import::tags(&name, bytes), report);
                let folds_case = request.entry.flag("fold_case") == Some(true);
                imports.tags.push(tags::List { source, found, folds_case });
            }
            (Ok(bytes), "rows") => {
                let (source, blocks) =
                    imports.accept(layer, &name, import::rows(&name, bytes, &tabs), report);
                match request.entry.word("into").and_then(editing::table) {
                    Some(table) => imports.rows.push(rows::Sheet { source, table, blocks }),
                    None => drop(imports.incomplete.insert(request.list.to_owned())),
                }
            }
            (Ok(bytes), "affixes") => {
                let sheet = imports.accept(layer, &name, import::affixes(&name, bytes, &tabs), report);
                imports.affixes.push(sheet);
            }
            (Ok(bytes), _) => {
                let sheet = imports.accept(layer, &name, import::items(&name, bytes, &tabs), report);
                imports.items.push(sheet);
            }
        }
        if report.count() > before {
            imports.incomplete.insert(request.list.to_owned());
        }
    }
    imports.spelt_tags = tags::spell(&imports.tags, document, report, &mut imports.warnings);
    imports
}

impl Request<'_> {
    /// Reading the wrong tabs would bury the error in `tab` under others.
    fn is_sound(&self) -> bool {
        self.entry.get("tab").is_none_or(Node::is_sound)
    }
}

/// What the entries so far have asked of one file.
#[derive(Default)]
struct ImportedTabs {
    is_whole: bool,
    tabs: BTreeSet<String>,
}

impl ImportedTabs {
    /// Returns whether all of `tabs`, or the whole file if there are none, was still free.
    fn take(&mut self, tabs: &[&str]) -> bool {
        let tabs: BTreeSet<_> = tabs.iter().map(|tab| tab.trim().to_lowercase()).collect();
        let is_free = !self.is_whole
            && self.tabs.len() < WORKBOOK_TABS
            && if tabs.is_empty() { self.tabs.is_empty() } else { tabs.is_disjoint(&self.tabs) };
        self.is_whole |= tabs.is_empty();
        self.tabs.extend(tabs);
        is_free
    }
}

impl Imports {
    fn accept<T>(
        &mut self,
        layer: usize,
        name: &str,
        imported: Imported<T>,
        report: &mut Report,
    ) -> (Arc<Source>, T) {
        let source = Source::in_layer(layer, name, imported.text);
        self.files.insert((layer, name.to_owned()));
        for problem in &imported.problems {
            let place = problem.place.as_ref().map_or(source.whole(), |place| source.imported(place));
            report.error(place, problem.message.as_str());
        }
        for warning in &imported.warnings {
            let place = warning.place.as_ref().map_or(source.whole(), |place| source.imported(place));
            self.warnings.add(Severity::Warning, place, String::new(), warning.message.clone());
        }
        (source, imported.found)
    }

    /// Call it once the fingerprint is taken, which covers a redirect's old name as it was typed.
    pub fn add_respelt_renames(&self, defs: &mut Definitions) {
        tags::add_respelt_renames(&self.spelt_tags, defs);
    }

    pub fn includes(&self, file: &Source) -> bool {
        self.files.contains(&(file.layer, file.name.to_string()))
    }

    pub fn added_to<'a>(&'a self, mut document: Document<'a>, report: &mut Report) -> Document<'a> {
        for (list, noun) in
            [("curves", "curve"), ("tags", "tag"), ("items", "item"), ("affixes", "affix"), ("rows", "")]
        {
            if self.incomplete.contains(list) {
                document.gaps.add_any(noun);
            }
        }
        let (tags, renames, curves) = (section("tags"), section("renames"), section("curves"));
        for (tags::List { source, found, .. }, spelt) in self.tags.iter().zip(&self.spelt_tags) {
            let declared = found.tags.iter().zip(&spelt.tags);
            document.add(
                "tags",
                declared.map(|(tag, name)| leaf(&tags, "", source.imported(&tag.place), text(name))),
            );
            let redirects = branch(&renames, "tags".into(), source.whole(), |path| {
                let redirects = (found.renames.iter().zip(&spelt.renames)).map(|((old, _), (_, new))| {
                    leaf(path, &old.value, source.imported(&old.place), text(new))
                });
                Value::table(redirects.collect())
            });
            document.add("renames", [redirects]);
        }
        for (source, found, interpolation) in &self.curves {
            document.add(
                "curves",
                found.iter().map(|curve| curve_node(&curves, source, curve, interpolation.as_deref())),
            );
        }
        if !self.rows.is_empty() {
            rows::add(&self.rows, &mut document, report);
        }
        for (table, sheets) in [("items", &self.items), ("affixes", &self.affixes)] {
            if !sheets.is_empty() {
                let definitions = sheet::definitions(table, sheets, &document, report);
                document.add(table, definitions);
            }
        }
        document
    }
}

fn curve_node<'a>(
    curves: &Rc<Path<'a>>,
    source: &'a Arc<Source>,
    curve: &'a ImportedCurve,
    interpolation: Option<&'a str>,
) -> Node<'a> {
    let place = source.imported(&curve.name.place);
    definition(curves, source, &curve.name, |path| {
        let point = |&(x, y)| {
            let pair = [x, y].map(|number| leaf(path, "", place, Value::Number(number)));
            leaf(path, "", place, Value::List(pair.into()))
        };
        let points = leaf(path, "points", place, Value::List(curve.points.iter().map(point).collect()));
        interpolation
            .map(|word| leaf(path, "interpolation", place, text(word)))
            .into_iter()
            .chain([points])
            .collect()
    })
}

/// A definition called `name`, which is displayed as it was typed.
fn definition<'a>(
    section: &Rc<Path<'a>>,
    source: &'a Arc<Source>,
    name: &'a ImportedName,
    entries: impl FnOnce(&Rc<Path<'a>>) -> Vec<Node<'a>>,
) -> Node<'a> {
    let place = source.imported(&name.place);
    branch(section, name.cleaned.as_str().into(), place, |path| {
        let mut entries = entries(path);
        entries.extend((name.typed != name.cleaned).then(|| leaf(path, "name", place, text(&name.typed))));
        Value::table(entries)
    })
}

fn section(key: &'static str) -> Rc<Path<'static>> {
    Rc::new(Rc::new(Path::ROOT).join(key.into()))
}

fn branch<'a>(
    parent: &Rc<Path<'a>>,
    step: Step<'a>,
    place: Place<'a>,
    value: impl FnOnce(&Rc<Path<'a>>) -> Value<'a>,
) -> Node<'a> {
    let path = parent.join(step);
    Node { value: value(&Rc::new(path.clone())), path, key_place: place, place }
}

/// An empty `key` makes an entry of a list.
fn leaf<'a>(parent: &Rc<Path<'a>>, key: &'a str, place: Place<'a>, value: Value<'a>) -> Node<'a> {
    let step = if key.is_empty() { Step::Implied("") } else { key.into() };
    Node { path: parent.join(step), key_place: place, place, value }
}

fn text(text: &str) -> Value<'_> {
    Value::Text(text.into())
}
