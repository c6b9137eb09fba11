//! Handles as Python objects, which compare, hash and pickle.

use modstack_named::Handle;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        $(
            $(#[$doc])*
            #[pyclass(module = "modstack", frozen, eq, ord, hash)]
            #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name(modstack::$name);

            #[pymethods]
            impl $name {
                #[new]
                fn new(bits: u64) -> Self {
                    Self(modstack::$name::from_bits(bits))
                }

                fn __getnewargs__(&self) -> (u64,) {
                    (self.0.to_bits(),)
                }

                fn __repr__(&self) -> String {
                    format!("{:?}", self.0)
                }
            }
        )*

        pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
            $(module.add_class::<$name>()?;)*
            module.add("GLOBAL", Entity(modstack::Entity::GLOBAL))
        }

        pub fn from_python(object: &Bound<PyAny>) -> Option<Handle> {
            $(if let Ok(handle) = object.cast::<$name>() {
                return Some(Handle::$name(handle.get().0));
            })*
            None
        }

        pub fn to_python(py: Python, handle: Handle) -> PyResult<Bound<PyAny>> {
            match handle {
                $(Handle::$name(handle) => $name(handle).into_bound_py_any(py),)*
            }
        }
    };
}

handles! {
    /// Something that has attributes, tags and effects.
    Entity,
    /// An instance of an effect that is not instant.
    EffectHandle,
    /// A copy of an item, with its own rolls.
    ItemHandle,
    /// A modifier that belongs to no effect.
    ModifierHandle,
    /// An effect that has taken its source's snapshots and waits for targets.
    PreparedHandle,
}
