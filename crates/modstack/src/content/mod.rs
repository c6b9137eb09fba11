//! From files or strings to [`Rules`].
//!
//! `files` holds the bytes, `document` parses them and checks keys and types, `imports` adds what other tools
//! wrote to the same tree, and `build` resolves names and formulas. Every stage carries on after an error.

mod build;
mod document;
mod files;
mod fingerprint;
mod imports;
mod report;
mod schema;
mod warnings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use build::Built;
use document::Document;
pub use files::Content;
use imports::Imports;
use report::Report;
pub use report::{ContentError, Diagnostic, Severity};

use crate::Rules;

/// Content that has no errors, with what tools want to know beside its rules.
#[derive(Clone, Debug)]
pub struct Checked {
    rules: Rules,
    warnings: Vec<Diagnostic>,
    scenarios: Vec<Scenario>,
    files: Vec<PathBuf>,
}

/// An entry of `[scenarios]`.
#[derive(Clone, Debug)]
pub struct Scenario {
    name: String,
    text: String,
    file: Arc<str>,
    line: u32,
}

impl Rules {
    /// Reads and compiles a content file, or a folder of them. See [`Content::read`].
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
        self.compile_and(|_, _, _| ()).map(|(rules, ())| rules)
    }

    /// Compiles the content, and also looks for warnings and gathers its scenarios.
    pub fn check(&self) -> Result<Checked, ContentError> {
        let (rules, (warnings, scenarios)) = self.compile_and(|document, built, imports| {
            let idle_files = self.data_files().filter(|name| !imports.includes(name));
            (warnings::find(document, built, idle_files, imports.warnings.clone()), scenarios(document))
        })?;
        Ok(Checked { rules, warnings, scenarios, files: self.paths() })
    }

    /// A JSON Schema for content files, which gives TOML editors completion, descriptions and checks.
    pub fn schema() -> String {
        schema::json()
    }

    fn compile_and<T>(
        &self,
        inspect: impl FnOnce(&Document, &Built, &Imports) -> T,
    ) -> Result<(Rules, T), ContentError> {
        let mut report = Report::default();
        let typed = self.document(&mut report);
        let imports = imports::read(self, &typed, &mut report);
        let mut document = imports.added_to(typed, &mut report);
        document.settle(&mut report);
        match build::build(&document, &mut report) {
            Some(mut built) if report.count() == 0 => {
                built.defs.fingerprint = fingerprint::of(&document, &built.defs);
                imports.add_respelt_renames(&mut built.defs);
                let seen = inspect(&document, &built, &imports);
                drop(document);
                Ok((Rules::compile(built.defs, built.graph), seen))
            }
            _ => Err(report.into_error()),
        }
    }
}

fn scenarios(document: &Document) -> Vec<Scenario> {
    let mut nodes: Vec<_> = document.section("scenarios").iter().collect();
    nodes.sort_by_key(|node| (&node.place.source.name, node.place.bytes));
    let scenario = |node: &document::Node| Scenario {
        name: node.key().to_owned(),
        text: node.text().unwrap_or_default().to_owned(),
        file: node.place.source.name.clone(),
        line: node.place.first_line_of_value(),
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

    /// The scenarios, by file and then by place.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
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
}
