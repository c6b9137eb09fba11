//! Checked content, which keeps its files so that it can be sent to another process.

use std::path::PathBuf;

use modstack::{Checked, Content};
use modstack_named::content_as_toml;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::convert::{from_python, to_python};
use crate::errors::{content_error, exception};

#[pyclass(module = "modstack._native", frozen)]
pub struct Rules {
    content: Content,
    pub checked: Checked,
}

/// Where a layer comes from.
#[derive(FromPyObject)]
enum Layer<'py> {
    /// What to call the layer, and its content.
    Dictionary(String, Bound<'py, PyMapping>),
    /// The name and the bytes of a content file or a pack.
    File(String, Vec<u8>),
    Path(PathBuf),
}

impl Layer<'_> {
    fn after(self, earlier: Option<Content>) -> PyResult<Content> {
        let alone = match self {
            Layer::Path(path) => {
                let read = earlier.map_or_else(|| Content::read(&path), |earlier| earlier.read_layer(&path));
                return read.map_err(content_error);
            }
            Layer::File(name, bytes) => Content::new().file(name, bytes),
            Layer::Dictionary(name, dictionary) => {
                let text = content_as_toml(&from_python(dictionary.as_any())?).map_err(exception)?;
                Content::new().root(name).file("dictionary.toml", text)
            }
        };
        Ok(match earlier {
            Some(earlier) => earlier.layer(alone),
            None => alone,
        })
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(py: Python, layers: Vec<Layer>) -> PyResult<Rules> {
        let content = layers.into_iter().try_fold(None, |earlier, layer| layer.after(earlier).map(Some))?;
        let content = content.unwrap_or_default();
        Ok(Rules { checked: py.detach(|| content.check()).map_err(content_error)?, content })
    }

    /// Each layer as a pack.
    fn packs(&self) -> PyResult<Vec<Vec<u8>>> {
        let pack = |layer| self.content.clone().up_to_layer(layer).pack().map_err(content_error);
        (0..self.checked.rules().layers().len()).map(pack).collect()
    }

    fn names<'py>(&self, py: Python<'py>, table: &str) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, modstack_named::names(self.checked.rules(), table).map_err(exception)?)
    }

    fn layers(&self) -> Vec<&str> {
        self.checked.rules().layers().collect()
    }

    fn scenarios(&self) -> Vec<&str> {
        self.checked.scenarios().iter().map(|scenario| scenario.name()).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.checked.warnings().iter().map(ToString::to_string).collect()
    }

    fn fingerprint(&self) -> u64 {
        self.checked.rules().fingerprint()
    }
}
