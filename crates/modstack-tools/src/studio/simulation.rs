//! The page's simulation. There is one at a time, which can be followed and stopped.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};

use super::lock;
use super::take::Take;
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::Settings;
use crate::sim::{Simulation, Sweep};

const RUNS: u64 = 100_000;

#[derive(Deserialize)]
pub struct SimulationRequest {
    runs: u64,
    vary: Option<String>,
    vary2: Option<String>,
}

#[derive(Default)]
pub struct Simulator {
    latest: Mutex<Arc<Progress>>,
}

#[derive(Default)]
struct Progress {
    done: AtomicU64,
    total: u64,
    is_stopped: AtomicBool,
}

impl Simulator {
    /// Stops the one before it.
    pub fn run(
        &self,
        project: &Project,
        take: &Take,
        settings: &Settings,
        request: SimulationRequest,
    ) -> Outcome<Value> {
        let (rules, script) = (take.rules, &take.script);
        let texts: Vec<_> = request.vary.into_iter().chain(request.vary2).collect();
        let vary = Sweep::parse(&texts, project, script)?;
        let simulation = Simulation { rules, script, settings: settings.clone(), runs: request.runs, vary };
        if !(1..=RUNS).contains(&simulation.total_runs()) {
            let message =
                format!("the studio makes from 1 to {RUNS} runs in all; `modstack sim` can make more");
            return Err(BadInput::new(message));
        }
        let progress = Arc::new(Progress { total: simulation.total_runs(), ..Progress::default() });
        std::mem::replace(&mut *lock(&self.latest), progress.clone()).is_stopped.store(true, Relaxed);
        let results =
            simulation.run_until(&progress.is_stopped, &|| _ = progress.done.fetch_add(1, Relaxed))?;
        if progress.is_stopped.load(Relaxed) {
            return Ok(Value::Null);
        }
        results.map(|results| json!(results)).map_err(|failed| BadInput(failed.to_string()))
    }

    pub fn progress(&self) -> Value {
        let latest = lock(&self.latest);
        json!({ "done": latest.done.load(Relaxed), "total": latest.total })
    }

    pub fn stop(&self) {
        lock(&self.latest).is_stopped.store(true, Relaxed);
    }
}
