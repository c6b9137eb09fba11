//! `modstack._native`, on which the Python package is built. `_native.pyi` declares what it holds.

mod convert;
mod errors;
mod handles;
mod rules;
mod simulate;
mod world;

use std::ffi::OsString;

use pyo3::prelude::*;

/// The `modstack` command.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| modstack_tools::Tools::new().main_with(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    handles::add_to(module)?;
    module.add_class::<rules::Rules>()?;
    module.add_class::<world::World>()?;
    module.add_class::<world::Call>()?;
    module.add("CALLS", world::calls(module.py())?)?;
    module.add("MAX_LAYERS", modstack::limits::LAYERS)?;
    module.add("MAX_VALUES", modstack_tools::Column::MAX_VALUES)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(simulate::column_count, module)?)?;
    module.add_function(wrap_pyfunction!(simulate::simulate, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
