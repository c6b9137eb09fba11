//! Between Python's values and those of the named layer.

use modstack::limits::NESTING;
use modstack_named::Value;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::*;

use crate::handles;

/// Values in one argument, where each 64 bytes of text count as one more. It stops an endless iterator.
const VALUES: usize = 4_000_000;

pub fn from_python(object: &Bound<PyAny>) -> PyResult<Value> {
    // A save has a limit of its own.
    match object.cast::<PyBytes>() {
        Ok(bytes) => Ok(Value::Bytes(bytes.as_bytes().to_vec())),
        Err(_) => Reader { left: VALUES }.read(object, 0),
    }
}

struct Reader {
    left: usize,
}

impl Reader {
    fn read(&mut self, object: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
        self.spend(1)?;
        if depth > NESTING {
            return Err(PyValueError::new_err(format!(
                "lists and dictionaries may nest {NESTING} deep at most"
            )));
        }
        Ok(if object.is_none() {
            Value::None
        } else if let Some(handle) = handles::from_python(object) {
            Value::Handle(handle)
        } else if let Ok(text) = object.cast::<PyString>() {
            Value::Text(self.text(text)?)
        } else if let Ok(float) = object.cast::<PyFloat>() {
            Value::Float(float.value())
        } else if let Ok(flag) = object.cast::<PyBool>() {
            Value::Bool(flag.is_true())
        } else if let Ok(whole) = object.cast::<PyInt>() {
            // One that does not fit is out of every range.
            Value::Int(whole.extract().unwrap_or(i128::MAX))
        } else if let Ok(mapping) = object.cast::<PyMapping>() {
            let entry = |key: PyResult<Bound<PyAny>>| {
                let key = key?;
                Ok((self.key(&key)?, self.read(&mapping.get_item(&key)?, depth + 1)?))
            };
            Value::Map(mapping.try_iter()?.map(entry).collect::<PyResult<_>>()?)
        } else if object.is_instance_of::<PyBytes>() {
            Value::Foreign("bytes".to_owned())
        } else if let Ok(values) = object.try_iter() {
            let mut list = Vec::new();
            for value in values {
                list.push(self.read(&value?, depth + 1)?);
            }
            Value::List(list)
        } else {
            uncommon(object)?
        })
    }

    fn key(&mut self, key: &Bound<PyAny>) -> PyResult<String> {
        match self.read(key, NESTING) {
            Ok(Value::Text(text)) => Ok(text),
            Ok(Value::Int(whole)) => Ok(whole.to_string()),
            Err(error) if key.is_instance_of::<PyString>() => Err(error),
            _ => Err(PyTypeError::new_err(format!("a dictionary's keys must be text, and {key:?} is not"))),
        }
    }

    fn text(&mut self, text: &Bound<PyString>) -> PyResult<String> {
        let text = text.to_str()?;
        self.spend(text.len() / 64)?;
        Ok(text.to_owned())
    }

    fn spend(&mut self, values: usize) -> PyResult<()> {
        let too_many = || PyValueError::new_err(format!("an argument may hold at most {VALUES} values"));
        self.left = self.left.checked_sub(values).ok_or_else(too_many)?;
        Ok(())
    }
}

/// A `Decimal`, a `Fraction`, one of NumPy's scalars, or what no call takes.
fn uncommon(object: &Bound<PyAny>) -> PyResult<Value> {
    let py = object.py();
    Ok(if let Ok(flag) = object.extract() {
        Value::Bool(flag)
    } else if let Ok(whole) = object.extract() {
        Value::Int(whole)
    } else if object.is_instance(&py.import("decimal")?.getattr("Decimal")?)?
        && let Ok(exact) = object.str()?.to_str()?.parse()
    {
        Value::Number(exact)
    } else if let Ok(float) = object.extract() {
        Value::Float(float)
    } else {
        Value::Foreign(format!("a value of type `{}`", object.get_type().name()?))
    })
}

pub fn to_python(py: Python, value: Value) -> PyResult<Bound<PyAny>> {
    match value {
        Value::None => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Int(whole) => whole.into_bound_py_any(py),
        Value::Bits(whole) => whole.into_bound_py_any(py),
        Value::Float(float) => float.into_bound_py_any(py),
        Value::Number(number) => number.to_f64().into_bound_py_any(py),
        Value::Text(text) | Value::Name(text) | Value::Foreign(text) => text.into_bound_py_any(py),
        Value::Bytes(bytes) => Ok(PyBytes::new(py, &bytes).into_any()),
        Value::Handle(handle) => handles::to_python(py, handle),
        Value::List(values) => values
            .into_iter()
            .map(|value| to_python(py, value))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        Value::Numbers(numbers) => {
            let bytes = Vec::from_iter(numbers.iter().flat_map(|number| number.to_f64().to_ne_bytes()));
            py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, &bytes), "float64"))
        }
        Value::Map(entries) => {
            let dictionary = PyDict::new(py);
            for (key, value) in entries {
                dictionary.set_item(key, to_python(py, value)?)?;
            }
            Ok(dictionary.into_any())
        }
    }
}
