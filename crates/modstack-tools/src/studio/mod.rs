//! The studio's server. It keeps only the content: each request names a scenario, a seed and the console's
//! commands, and since play is deterministic, any moment is reached by playing up to it again.

pub mod assets;
mod catalogue;
mod explanation;
mod http;
mod moment;
mod take;
mod timeline;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use http::serve;
use take::{Take, TakeRequest};

use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::Settings;
use crate::sim::{Simulation, Vary};

/// The page has no way to cancel a simulation, so it gets only short ones.
const SIMULATED_RUNS: u64 = 100_000;

pub struct Workbench {
    path: String,
    settings: Settings,
    loaded: Mutex<Loaded>,
}

#[derive(Clone, Default)]
struct Loaded {
    /// Goes up with each load, good or bad.
    version: u64,
    last_good: Option<Arc<Project>>,
    errors: Option<Arc<str>>,
}

#[derive(Deserialize)]
struct SimulationRequest {
    #[serde(flatten)]
    take: TakeRequest,
    runs: u64,
    vary: Option<String>,
}

impl Workbench {
    pub fn new(path: String, settings: Settings) -> Workbench {
        Workbench { path, settings, loaded: Mutex::default() }
    }

    pub fn update(&self, project: Outcome<Project>) {
        let mut loaded = self.loaded();
        loaded.version += 1;
        match project {
            Ok(project) => (loaded.last_good, loaded.errors) = (Some(Arc::new(project)), None),
            Err(BadInput(errors)) => loaded.errors = Some(errors.into()),
        }
    }

    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if there is no such question.
    fn answer(&self, question: &str, body: &[u8]) -> Option<Outcome<Value>> {
        let Loaded { version, last_good, errors } = self.loaded().clone();
        let answer: fn(&Workbench, &Project, &[u8]) -> Outcome<Value> = match question {
            "version" => return Some(Ok(json!(version))),
            "project" => {
                let content = last_good.as_deref().map(catalogue::describe).transpose();
                let project = |content| json!({ "version": version, "path": self.path, "errors": errors.as_deref(), "content": content });
                return Some(content.map(project));
            }
            "curve" => |_, project, body| catalogue::curve(&project.rules, &parse::<String>(body)?),
            "timeline" => |bench, project, body| timeline::record(&bench.take(project, body)?),
            "moment" => |bench, project, body| moment::sheet(&bench.take(project, body)?, parse(body)?),
            "compare" => |bench, project, body| moment::compare(&bench.take(project, body)?, parse(body)?),
            "explain" => {
                |bench, project, body| explanation::explain(&bench.take(project, body)?, parse(body)?)
            }
            "simulate" => |bench, project, body| bench.simulate(project, parse(body)?),
            _ => return None,
        };
        let project = last_good.ok_or_else(|| BadInput::new("the content has not loaded yet"));
        Some(project.and_then(|project| answer(self, &project, body)))
    }

    fn take<'a>(&self, project: &'a Project, body: &[u8]) -> Outcome<Take<'a>> {
        Take::new(project, &parse(body)?, &self.settings)
    }

    fn simulate(&self, project: &Project, request: SimulationRequest) -> Outcome<Value> {
        let Take { rules, script, .. } = &Take::new(project, &request.take, &self.settings)?;
        let vary = request.vary.map(|text| Vary::parse(&text, rules, script)).transpose()?;
        let simulation =
            Simulation { rules, script, settings: self.settings.clone(), runs: request.runs, vary };
        if !(1..=SIMULATED_RUNS).contains(&simulation.total_runs()) {
            return Err(BadInput::new(format!(
                "the studio makes from 1 to {SIMULATED_RUNS} runs in all; `modstack sim` can make more"
            )));
        }
        simulation.run(&|| ())?.map(|results| json!(results)).map_err(|failed| BadInput(failed.to_string()))
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Outcome<T> {
    serde_json::from_slice(body).map_err(|error| BadInput::new(format!("cannot read the request: {error}")))
}
