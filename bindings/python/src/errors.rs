//! Errors as Python's exceptions.

use modstack::ErrorKind;
use modstack_named::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyLookupError, PyTypeError, PyValueError};
use pyo3::{PyErr, import_exception};

import_exception!(modstack, ContentError);
import_exception!(modstack, RefusedError);
import_exception!(modstack, ScenarioError);
import_exception!(modstack, UnknownNameError);

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Type(message) => PyTypeError::new_err(message),
        Error::Refused(reason, message) => RefusedError::new_err((message, reason)),
        Error::Stopped => PyKeyboardInterrupt::new_err(()),
        Error::Engine(ErrorKind::UnknownName, message) => UnknownNameError::new_err(message),
        Error::Engine(ErrorKind::Stale, message) => PyLookupError::new_err(message),
        Error::Engine(kind, message) if kind.is_by_the_rules() => {
            RefusedError::new_err((message, kind.as_str()))
        }
        Error::Engine(_, message) => PyValueError::new_err(message),
    }
}

pub fn content_error(error: modstack::ContentError) -> PyErr {
    ContentError::new_err(error.to_string().trim_end().to_owned())
}
