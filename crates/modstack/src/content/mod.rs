//! From files or strings to [`Rules`].
//!
//! `files` holds the bytes, `document` parses them and checks keys and types, `imports` adds what other tools
//! wrote to the same tree, `merge` carries out `extends` and `patch`, and `build` resolves names and formulas.
//! Every stage carries on after an error.

mod build;
mod document;
mod files;
mod fingerprint;
mod imports;
mod layers;
mod merge;
mod pack;
mod paths;
mod report;
mod resolved;
mod schema;
mod stack;
#[doc(hidden)]
pub mod tooling;
#[cfg(feature = "fluent")]
mod translations;
mod warnings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use build::Built;
use document::Document;
use imports::Imports;
use layers::Order;
use merge::{Kinds, Merged};
use report::Report;
pub use report::{ContentError, Diagnostic, Severity};
pub use stack::Content;

use crate::{Rules, limits};

/// Content that has no errors, with what tools want to know beside its rules.
#[derive(Clone, Debug)]
pub struct Checked {
    rules: Rules,
    warnings: Vec<Diagnostic>,
    scenarios: Vec<Scenario>,
    replaced_scenarios: Vec<Scenario>,
    files: Vec<PathBuf>,
}

/// An entry of `[scenarios]`.
#[derive(Clone, Debug)]
pub struct Scenario {
    name: String,
    text: String,
    file: Arc<str>,
    line: u32,
    layer: usize,
}

/// Content that has compiled, and what it was made from.
struct Loaded<'l> {
    document: &'l Document<'l>,
    built: &'l Built,
    imports: &'l Imports,
    merged: &'l Merged<'l>,
}

impl Rules {
    /// Reads and compiles a content file, a folder of them, or a pack. See [`Content::read`].
    pub fn load(path: impl AsRef<Path>) -> Result<Rules, ContentError> {
        Content::read(path)?.compile()
    }

    /// Compiles content held in one string, which errors call `content.toml`.
    pub fn parse(text: &str) -> Result<Rules, ContentError> {
        Content::new().file("content.toml", text).compile()
    }
}

impl Content {
    /// Checks the content and compiles it. The error lists everything that is wrong.
    pub fn compile(&self) -> Result<Rules, ContentError> {
        self.compile_and(Kinds::AsWritten, |_| ()).map(|(rules, ())| rules)
    }

    /// Compiles the content, and also looks for warnings and gathers its scenarios.
    pub fn check(&self) -> Result<Checked, ContentError> {
        let (rules, (warnings, scenarios)) = self.compile_and(Kinds::AsWritten, |loaded| {
            let Loaded { document, built, imports, merged } = loaded;
            let data_files = self.layers.iter().flat_map(|layer| layer.data_files());
            let mut report = imports.warnings.clone();
            report.append(merged.warnings.clone());
            (
                warnings::find(document, built, data_files.filter(|file| !imports.includes(file)), report),
                scenarios(document),
            )
        })?;
        let last_layers: BTreeMap<_, _> = scenarios.iter().map(|it| (it.name.clone(), it.layer)).collect();
        let (scenarios, replaced_scenarios) =
            scenarios.into_iter().partition(|it| last_layers[&it.name] == it.layer);
        Ok(Checked { rules, warnings, scenarios, replaced_scenarios, files: self.paths() })
    }

    /// The definitions called `name` as TOML, with all that they inherit and all patches carried out, and with the file
    /// and line of each key in a comment. `None` if no table has one. The name `settings` also gives the settings.
    pub fn resolved(&self, name: &str) -> Result<Option<String>, ContentError> {
        self.compile_and(Kinds::InFull, |loaded| resolved::as_toml(&loaded, name)).map(|(_, text)| text)
    }

    /// A JSON Schema for content files, which gives TOML editors completion, descriptions and checks.
    pub fn schema() -> String {
        schema::json(None)
    }

    /// The same schema, which also knows this content's names wherever a key takes one.
    pub fn schema_with_names(&self) -> Result<String, ContentError> {
        self.compile_and(Kinds::AsWritten, |loaded| schema::json(Some(&loaded))).map(|(_, text)| text)
    }

    /// Parses every content file.
    fn document(&self, report: &mut Report) -> Document<'_> {
        let mut document = Document::default();
        self.layers.iter().for_each(|layer| layer.parse_into(&mut document, report));
        document
    }

    fn compile_and<T>(
        &self,
        kinds: Kinds,
        inspect: impl FnOnce(Loaded) -> T,
    ) -> Result<(Rules, T), ContentError> {
        self.compile_replacing(&[], kinds, inspect)
    }

    fn compile_replacing<T>(
        &self,
        numbers: tooling::Replacements,
        kinds: Kinds,
        inspect: impl FnOnce(Loaded) -> T,
    ) -> Result<(Rules, T), ContentError> {
        let mut report = Report::default();
        if let Some(layer) = self.layers.get(limits::LAYERS) {
            report.error(
                layer.as_source().whole(),
                format!("content may have at most {} layers", limits::LAYERS),
            );
            return Err(report.into_error());
        }
        let typed = self.document(&mut report);
        #[cfg(feature = "fluent")]
        let translations = translations::parse(self, &mut report);
        let imports = imports::read(self, &typed, &mut report);
        let mut document = imports.added_to(typed, &mut report);
        document.settle(&mut report);
        let order = Order::read(self, &mut document, &mut report);
        let Some(merged) = merge::merge(&mut document, &order, kinds, numbers, &mut report) else {
            return Err(report.into_error());
        };
        let mut in_merged = Report::default();
        match build::build(&document, &mut in_merged) {
            Some(mut built) if report.count() + in_merged.count() == 0 => {
                build::write_out_attributes(&mut document, &built.defs);
                built.defs.fingerprint = fingerprint::of(&document, &built.defs);
                built.defs.wording_hash = fingerprint::of_wording(&document, self);
                built.defs.layers = order.into_layers(&document);
                imports.add_respelt_renames(&mut built.defs);
                #[cfg(feature = "fluent")]
                let merged = translations.add_to(&mut built, merged)?;
                let seen = inspect(Loaded {
                    document: &document,
                    built: &built,
                    imports: &imports,
                    merged: &merged,
                });
                drop((document, merged));
                Ok((Rules::compile(built.defs, built.graph), seen))
            }
            _ => {
                merged.explain(&mut in_merged);
                report.append(in_merged);
                Err(report.into_error())
            }
        }
    }
}

fn scenarios(document: &Document) -> Vec<Scenario> {
    let mut nodes: Vec<_> = document.section("scenarios").iter().collect();
    nodes.sort_by_key(|node| (node.place.layer(), &node.place.source.name, node.place.bytes));
    let scenario = |node: &document::Node| Scenario {
        name: node.key().to_owned(),
        text: node.text().unwrap_or_default().to_owned(),
        file: node.place.source.name.clone(),
        line: node.place.first_line_of_value(),
        layer: node.place.layer(),
    };
    nodes.into_iter().map(scenario).collect()
}

impl Checked {
    /// The compiled content.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What is legal but probably wrong, by file and then by place.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The scenarios, by layer, file and place. Of those with one name, only the last layer's is here.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// The scenarios whose names a later layer uses again, in the same order.
    pub fn replaced_scenarios(&self) -> &[Scenario] {
        &self.replaced_scenarios
    }

    /// Every file of the content, imported ones included.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl Scenario {
    /// Its key.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its commands, unchecked.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file that holds it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of that file on which the text begins, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The place of its layer in [`Rules::layers`], from 0.
    pub fn layer(&self) -> usize {
        self.layer
    }
}
