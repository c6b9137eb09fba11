//! From files or strings to [`Rules`].
//!
//! `files` holds the bytes, `document` parses them and checks keys and types, `imports` adds what other tools
//! wrote to the same tree, `merge` carries out `extends` and `patch`, and `build` resolves names and formulas.
//! Every stage carries on after an error.

mod ancestry;
mod build;
mod checked;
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

use std::path::Path;

use build::Built;
pub use checked::{Checked, Scenario};
use document::Document;
use imports::Imports;
use layers::LayerOrder;
use merge::{Kinds, Merged};
use report::Report;
pub use report::{ContentError, Diagnostic, Severity};
pub use stack::Content;

use crate::{Rules, limits};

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
        document.sort_and_deduplicate(&mut report);
        let order = LayerOrder::read(self, &mut document, &mut report);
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
