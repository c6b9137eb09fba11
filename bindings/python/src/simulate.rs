//! A scenario under many seeds, as rows.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use modstack::Num;
use modstack_tools::{Column, ToolError, Tools};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString};

use crate::errors::{ContentError, ScenarioError, UnknownNameError};
use crate::rules::Rules;

/// How long Ctrl+C may wait.
const PATIENCE: Duration = Duration::from_millis(50);

/// Checks the scenario, and counts its `print` lines.
#[pyfunction]
pub fn column_count(py: Python, rules: &Rules, scenario: &str) -> PyResult<usize> {
    let is_known = rules.checked.scenarios().iter().any(|known| known.name() == scenario);
    match play(py, rules, scenario, &[], 1)? {
        Ok(columns) => Ok(columns.len()),
        Err(error) if is_known => Err(ContentError::new_err(message(error))),
        Err(error) => Err(UnknownNameError::new_err(message(error))),
    }
}

/// The rows, and how many values were printed. No `threads` means one for each core.
#[pyfunction]
pub fn simulate<'py>(
    py: Python<'py>,
    rules: &Rules,
    scenario: &str,
    seeds: Vec<u64>,
    threads: Option<u16>,
) -> PyResult<(Vec<Bound<'py, PyDict>>, usize)> {
    let columns = play(py, rules, scenario, &seeds, threads.map_or(0, usize::from))?;
    let columns = columns.map_err(|error| ScenarioError::new_err(message(error)))?;
    let (rows, mut count) = (Vec::from_iter(seeds.iter().map(|_| PyDict::new(py))), 0);
    for column in &columns {
        let title = PyString::new(py, &column.title);
        let scalar = |value: &Num| match column.is_condition {
            true => PyBool::new(py, *value != Num::ZERO).to_owned().into_any(),
            false => PyFloat::new(py, value.to_f64()).into_any(),
        };
        for (row, values) in rows.iter().zip(column.runs()) {
            match column.is_repeated {
                true => row.set_item(&title, PyList::new(py, values.iter().map(scalar))?)?,
                false => row.set_item(&title, values.first().map(scalar))?,
            }
            count += values.len();
            py.check_signals()?;
        }
    }
    Ok((rows, count))
}

/// Plays on other threads, while this one lets go of the interpreter and looks out for Ctrl+C.
fn play(
    py: Python,
    rules: &Rules,
    scenario: &str,
    seeds: &[u64],
    threads: usize,
) -> PyResult<Result<Vec<Column>, ToolError>> {
    // The threads of rayon's global pool would be missing in a forked worker.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
    let is_stopped = &AtomicBool::new(false);
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| {
                _ = sender.send(Tools::new().columns(&rules.checked, scenario, seeds, is_stopped))
            });
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) => {
                        // A daemon thread may still be here while the interpreter shuts down.
                        let signalled = Python::try_attach(|py| py.check_signals()).transpose();
                        signalled.inspect_err(|_| is_stopped.store(true, Relaxed))?;
                    }
                    outcome => return outcome.map_err(|error| PyRuntimeError::new_err(error.to_string())),
                }
            }
        })
    })
}

fn message(error: ToolError) -> String {
    error.to_string().trim_start_matches("error: ").to_owned()
}
