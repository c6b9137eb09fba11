//! A world, and the calls that act on one.

use modstack_named::Context;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{from_python, to_python};
use crate::errors::exception;
use crate::rules::Rules;

#[pyclass(module = "modstack._native")]
pub struct World(modstack::World);

#[pymethods]
impl World {
    #[new]
    fn new(rules: &Rules, trace: bool) -> PyResult<World> {
        modstack::World::builder(rules.checked.rules()).trace(trace).build().map(World).map_err(exception)
    }
}

#[pyclass(module = "modstack._native", frozen)]
pub struct Call(&'static modstack_named::Call);

#[pymethods]
impl Call {
    #[getter]
    fn parameters(&self) -> &'static [&'static str] {
        self.0.parameters
    }

    fn make<'py>(
        &self,
        world: &Bound<'py, World>,
        arguments: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = world.py();
        // Reading an argument can run Python code that uses this world, so it is borrowed afterwards.
        let read = |(name, value): (Bound<PyAny>, Bound<PyAny>)| Ok((name.extract()?, from_python(&value)?));
        let arguments = arguments.iter().map(read).collect::<PyResult<_>>()?;
        let mut signalled = Ok(());
        let should_stop = &mut || {
            signalled = py.check_signals();
            signalled.is_err()
        };
        let outcome = self.0.make(Context { world: &mut world.try_borrow_mut()?.0, should_stop }, arguments);
        signalled?;
        to_python(py, outcome.map_err(exception)?)
    }
}

pub fn calls(py: Python) -> PyResult<Bound<PyDict>> {
    pyo3::types::IntoPyDict::into_py_dict(modstack_named::calls().map(|call| (call.name, Call(call))), py)
}
