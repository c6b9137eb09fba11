//! Content together with its scenarios, all checked.

use std::path::{Path, PathBuf};

use modstack::{Checked, Content, ContentError, Rules, Scenario};

use crate::output::{BadInput, Outcome};
use crate::scenario::{Problem, Script, Source, suggestion};

pub struct Project {
    pub rules: Rules,
    pub scenarios: Vec<Script>,
    pub warnings: Vec<String>,
    /// Every file that was read, imports too.
    pub files: Vec<PathBuf>,
    /// `None` if it was made from content that was already compiled.
    content: Option<Content>,
}

impl Project {
    pub fn load(layers: &[&Path]) -> Outcome<Project> {
        Project::check(&Content::read_layers(layers)?)
    }

    pub fn check(content: &Content) -> Outcome<Project> {
        let checked = content.check()?;
        Ok(Project { content: Some(content.clone()), ..Project::new(&checked, checked.scenarios())? })
    }

    /// For each layer that has scenarios, and for the last: those, on the layers up to and including it.
    pub fn by_layer(content: &Content) -> Outcome<Vec<Project>> {
        let whole = content.check()?;
        let (last, mut projects) = (whole.rules().layers().len() - 1, Vec::new());
        let own = |checked: &Checked, layer| {
            Project::new(checked, checked.scenarios().iter().filter(|it| it.layer() == layer))
        };
        for layer in (0..last).filter(|&layer| modstack::tooling::has_scenarios(&whole, layer)) {
            projects.push(own(&content.clone().up_to_layer(layer).check()?, layer)?);
        }
        projects.push(own(&whole, last)?);
        Ok(projects)
    }

    pub fn new<'a>(
        checked: &Checked,
        chosen: impl IntoIterator<Item = &'a Scenario>,
    ) -> Result<Project, Vec<Problem>> {
        let rules = checked.rules().clone();
        let (mut scenarios, mut problems) = (Vec::new(), Vec::new());
        for scenario in chosen {
            let source =
                Source { file: scenario.file(), first_line: scenario.line() as usize, text: scenario.text() };
            match Script::new(scenario.name()).extended(&rules, source) {
                Ok(script) => scenarios.push(script),
                Err(found) => problems.extend(found),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let warnings = checked.warnings().iter().map(ToString::to_string).collect();
        Ok(Project { rules, scenarios, warnings, files: checked.files().to_vec(), content: None })
    }

    /// Its files, to compile again in another way.
    pub fn content(&self) -> Outcome<&Content> {
        self.content
            .as_ref()
            .ok_or_else(|| BadInput::new("this needs the content's files, not only its rules"))
    }

    pub fn refuse_to_overwrite(&self, path: &Path) -> Outcome<()> {
        refuse_to_overwrite(&self.files, path)
    }

    pub fn scenario(&self, name: &str) -> Outcome<&Script> {
        self.scenarios.iter().find(|script| script.name == name).ok_or_else(|| {
            let names = self.scenarios.iter().map(|script| script.name.as_str());
            let hint = suggestion(name, names.clone()).unwrap_or_else(|| match self.scenarios.len() {
                0 => "; the content has no `[scenarios]`".to_owned(),
                _ => format!("; the content has: {}", names.collect::<Vec<_>>().join(", ")),
            });
            BadInput::new(format!("unknown scenario `{name}`{hint}"))
        })
    }
}

/// `sim --csv items.csv` must not replace the sheet that the content imports.
pub fn refuse_to_overwrite(files: &[PathBuf], path: &Path) -> Outcome<()> {
    let Ok(existing) = path.canonicalize() else { return Ok(()) };
    if files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == existing)) {
        return Err(BadInput::new(format!("{} is part of the content; name another file", path.display())));
    }
    Ok(())
}

impl From<ContentError> for BadInput {
    fn from(error: ContentError) -> BadInput {
        BadInput(error.to_string().trim_end().to_owned())
    }
}

impl From<Vec<Problem>> for BadInput {
    fn from(problems: Vec<Problem>) -> BadInput {
        BadInput(problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}
