//! Compiling for tools, which also want the warnings and the scenarios.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::{Document, Node};
use super::merge::Kinds;
use super::{Content, ContentError, Diagnostic, Loaded, warnings};
use crate::Rules;

/// Content that has no errors, with what tools want to know beside its rules.
#[derive(Clone, Debug)]
pub struct Checked {
    rules: Rules,
    warnings: Vec<Diagnostic>,
    scenarios: Vec<Scenario>,
    /// The scenarios whose names a later layer uses again.
    pub(super) replaced_scenarios: Vec<Scenario>,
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

impl Content {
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
        Ok(Checked { rules, warnings, scenarios, replaced_scenarios, files: self.files() })
    }
}

fn scenarios(document: &Document) -> Vec<Scenario> {
    let mut nodes: Vec<_> = document.section("scenarios").iter().collect();
    nodes.sort_by_key(|node| (node.place.layer(), &node.place.source.name, node.place.bytes));
    let scenario = |node: &Node| Scenario {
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
