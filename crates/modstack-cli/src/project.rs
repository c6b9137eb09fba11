//! Content together with its scenarios, all checked.

use std::path::{Path, PathBuf};

use modstack::{Content, ContentError, Rules};

use crate::output::{BadInput, Outcome};
use crate::scenario::{Problem, Script, Source, suggestion};

pub struct Project {
    pub rules: Rules,
    pub scenarios: Vec<Script>,
    pub warnings: Vec<String>,
    /// Every file that was read, imports too.
    pub files: Vec<PathBuf>,
}

impl Project {
    pub fn load(path: &Path) -> Outcome<Project> {
        Project::check(&Content::read(path)?)
    }

    pub fn check(content: &Content) -> Outcome<Project> {
        let checked = content.check()?;
        let rules = checked.rules().clone();
        let (mut scenarios, mut problems) = (Vec::new(), Vec::new());
        for scenario in checked.scenarios() {
            let source =
                Source { file: scenario.file(), first_line: scenario.line() as usize, text: scenario.text() };
            match Script::new(scenario.name()).extended(&rules, source) {
                Ok(script) => scenarios.push(script),
                Err(found) => problems.extend(found),
            }
        }
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let warnings = checked.warnings().iter().map(ToString::to_string).collect();
        Ok(Project { rules, scenarios, warnings, files: checked.files().iter().map(PathBuf::from).collect() })
    }

    /// `sim --csv items.csv` must not replace the sheet that the content imports.
    pub fn refuse_to_overwrite(&self, path: &Path) -> Outcome<()> {
        let Ok(existing) = path.canonicalize() else { return Ok(()) };
        if self.files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == existing)) {
            return Err(BadInput::new(format!(
                "{} is part of the content; name another file",
                path.display()
            )));
        }
        Ok(())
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
