//! The studio on content. It keeps only that: each request names a scenario, a seed and the console's commands, and
//! since play is deterministic, any moment is reached by playing up to it again.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::http::Answers;
use super::request::{Asked, parse};
use super::simulation::Simulator;
use super::take::Take;
use super::{best, catalogue, comparison, explanation, first_version, hits, lock, sheet, timeline};
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Opened, Settings, Sort};

pub struct Workbench {
    path: String,
    settings: Settings,
    loaded: Mutex<Loaded>,
    simulator: Simulator,
}

#[derive(Clone)]
struct Loaded {
    /// Goes up with each load, good or bad.
    version: u64,
    last_good: Option<Arc<Project>>,
    errors: Option<Arc<str>>,
}

/// Makes a save or a replay the project's first scenario.
pub fn open_file(project: &mut Project, name: &str, bytes: &[u8], settings: &Settings) -> Outcome<()> {
    // The rest of the timeline is left for the console.
    let opened = Opened::new(name, bytes, &project.rules, settings, timeline::FRAMES * 4 / 5);
    let Opened { script, warnings } =
        opened.map_err(|error| BadInput::new(format!("cannot open {name}: {error}")))?;
    project.scenarios.insert(0, script);
    project.warnings.splice(..0, warnings);
    Ok(())
}

impl Workbench {
    pub fn new(path: String, settings: Settings) -> Workbench {
        let loaded = Mutex::new(Loaded { version: first_version(), last_good: None, errors: None });
        Workbench { path, settings, loaded, simulator: Simulator::default() }
    }

    pub fn update(&self, project: Outcome<Project>) {
        let mut loaded = lock(&self.loaded);
        loaded.version += 1;
        match project {
            Ok(project) => (loaded.last_good, loaded.errors) = (Some(Arc::new(project)), None),
            Err(BadInput(errors)) => loaded.errors = Some(errors.into()),
        }
    }
}

impl Answers for Workbench {
    fn answer(&self, question: &str, body: &[u8]) -> Outcome<Option<Value>> {
        let Loaded { version, last_good, errors } = lock(&self.loaded).clone();
        let project = || last_good.as_deref().ok_or_else(|| BadInput::new("the content has not loaded yet"));
        let take = || Take::new(project()?, parse(body)?, &self.settings);
        let asked = || parse::<Asked>(body);
        Ok(Some(match question {
            "version" => json!(version),
            "project" => {
                let content = last_good
                    .as_deref()
                    .map(|it| catalogue::describe(&it.rules, &it.scenarios, &it.warnings));
                let (path, errors, content) = (&self.path, errors.as_deref(), content.transpose()?);
                json!({ "version": version, "path": path, "errors": errors, "content": content, "game": null })
            }
            "curve" => catalogue::curve(&project()?.rules, &parse::<String>(body)?)?,
            "curve_at" => catalogue::curve_at(&project()?.rules, parse(body)?)?,
            "timeline" => timeline::record(&take()?)?,
            "entities" => {
                let (take, search) = (take()?, asked()?.search.to_lowercase());
                let names = take.script.names.of_sort(Sort::Entity);
                names.filter(|name| name.to_lowercase().contains(&search)).take(timeline::ENTITIES).collect()
            }
            "moment" => sheet::describe(&take()?.at(asked()?.frame)?, &asked()?.entity)?,
            "hit" => hits::report(&take()?.with_hits().at(asked()?.frame)?, asked()?.hit)?,
            "compare" => {
                let Asked { frame, entity, item, .. } = asked()?;
                comparison::compare(&take()?.at(frame)?, &entity, &item)?
            }
            "best" => best::find(&take()?, parse(body)?)?,
            "explain" => {
                let Asked { frame, entity, attribute, .. } = asked()?;
                explanation::explain(&take()?, frame, &entity, &attribute)?
            }
            "simulate" => self.simulator.run(project()?, &take()?, &self.settings, parse(body)?)?,
            "progress" => self.simulator.progress(),
            "stop" => json!(self.simulator.stop()),
            _ => return Ok(None),
        }))
    }
}
