//! Content as an ordered list of layers.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::files::Layer;
use super::paths::{is_sought, is_toml};
use super::report::{ContentError, Report};

/// Content files, and the files that they import, held in memory, in one layer or several.
///
/// ```
/// use modstack::Content;
///
/// let base = Content::new()
///     .file("attributes.toml", "[attributes]\nAttack = 10")
///     .file("effects.toml", "[effects.Train]\nmodifiers = [{ attribute = 'Attack', add = 1 }]");
/// let hard = Content::new().root("hard").file("hard.toml", "[patch.attributes]\nAttack = { times = 0.5 }");
/// let rules = base.layer(hard).compile()?;
/// assert!(rules.effect("Train").is_ok());
/// assert!(rules.layers().eq(["base", "hard"]));
/// # Ok::<(), modstack::ContentError>(())
/// ```
#[derive(Clone)]
pub struct Content {
    /// At least one.
    pub(super) layers: Vec<Layer>,
}

impl Default for Content {
    fn default() -> Content {
        Content { layers: vec![Layer::default()] }
    }
}

impl Content {
    /// Content with no files yet.
    pub fn new() -> Content {
        Content::default()
    }

    /// Adds a file to the last layer, in place of any other of that name there.
    ///
    /// A name that ends in `.toml`, or has no extension, is content. A pack stands for the files in it, and so
    /// does any `.zip` that is its layer's first file. One that ends in `.ftl` is a translation. Any other file is there
    /// to be imported. Text is UTF-8, or UTF-16 with a byte-order mark.
    #[must_use]
    pub fn file(mut self, name: impl AsRef<str>, contents: impl AsRef<[u8]>) -> Content {
        let path = Path::new(name.as_ref());
        if let Some(layer) = self.layers.last_mut() {
            layer.add(path, is_toml(path) || path.extension().is_none(), contents.as_ref());
        }
        self
    }

    /// Says which folder the last layer's files are from, or just what to call it.
    ///
    /// A layer with no `name` of its own is called by the last part of this. Without either, the first is `base` and
    /// the next `layer2`. Unless it is the first, those of its files that are in this folder import only from there.
    #[must_use]
    pub fn root(mut self, path: impl AsRef<Path>) -> Content {
        if let Some(mut layer) = self.layers.pop() {
            layer.root = Some(path.as_ref().to_owned());
            self.layers.push(layer.moved_to(self.layers.len()));
        }
        self
    }

    /// Puts the layers of `later`, such as a DLC or a mod, after these.
    #[must_use]
    pub fn layer(mut self, later: Content) -> Content {
        for layer in later.layers {
            self.layers.push(layer.moved_to(self.layers.len()));
        }
        self
    }

    /// Only the layers up to and including the one at `index`, from 0.
    #[must_use]
    pub fn up_to_layer(mut self, index: usize) -> Content {
        self.layers.truncate(index.saturating_add(1));
        self
    }

    /// Reads a file, a pack, or the `*.toml` and `*.ftl` files at any depth of a folder, and then the files that they import.
    ///
    /// Within a folder, names that start with a dot are skipped, and symbolic links are followed once.
    /// Only a failure to read content is an error here; [`compile`](Self::compile) finds the others.
    pub fn read(path: impl AsRef<Path>) -> Result<Content, ContentError> {
        Content::read_layers([path])
    }

    /// [Reads](Self::read) each path as a layer, in order. Only the first may import from outside its folder.
    pub fn read_layers(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Content, ContentError> {
        let mut report = Report::default();
        let layers =
            paths.into_iter().enumerate().map(|(index, path)| Layer::read(path.as_ref(), index, &mut report));
        let layers: Vec<_> = layers.collect();
        report.finish().map(|()| if layers.is_empty() { Content::new() } else { Content { layers } })
    }

    /// [Reads](Self::read) `path` as a layer after these.
    pub fn read_layer(mut self, path: impl AsRef<Path>) -> Result<Content, ContentError> {
        let mut report = Report::default();
        self.layers.push(Layer::read(path.as_ref(), self.layers.len(), &mut report));
        report.finish().map(|()| self)
    }

    /// Whether [`read`](Self::read) takes files with this extension from a folder, for an engine that lists folders itself.
    pub fn is_content_file(file: impl AsRef<Path>) -> bool {
        is_sought(file.as_ref())
    }

    /// The names under which the last layer's files so far expect their imports, for an engine that fetches files itself.
    pub fn imports(&self) -> Vec<String> {
        self.layers.last().into_iter().flat_map(Layer::imports).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Every file, imported ones included. A pack stands for all that is in it.
    pub fn files(&self) -> Vec<PathBuf> {
        self.layers.iter().flat_map(Layer::paths).collect()
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Content").field(&self.files()).finish()
    }
}
