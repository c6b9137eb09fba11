//! The files that make up one layer of content.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Document;
use super::imports;
use super::pack::Pack;
use super::paths::{
    beside, cannot_read, files_in, has_extension, is_toml, is_translation, is_within, name_of, read_bounded,
};
use super::report::{Report, Source};
use crate::limits::FILE_BYTES;

#[derive(Clone, Default)]
pub(super) struct Layer {
    /// Its place among the content's layers.
    index: usize,
    files: BTreeMap<String, File>,
    /// The folder, file or pack that it is from.
    pub root: Option<PathBuf>,
    /// What its pack calls it.
    packed_name: Option<String>,
    is_from_disk: bool,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    body: Body,
    /// The pack that it came out of.
    pack: Option<PathBuf>,
    /// Whether a symbolic link leads out of the layer's folder to it.
    is_linked_outside: bool,
}

#[derive(Clone)]
enum Body {
    /// `bad_byte` is where the text first stands in for bytes that were not Unicode.
    Toml {
        source: Arc<Source>,
        bad_byte: Option<usize>,
    },
    /// A Fluent file, with `\n` for every end of a line.
    Translation {
        source: Arc<Source>,
        bad_byte: Option<usize>,
    },
    Data(Arc<[u8]>),
    Unreadable {
        is_toml: bool,
        reason: String,
    },
}

const OUTSIDE: &str = "it is outside the layer's folder, which only the first layer may leave";

impl Layer {
    /// Adds a file, or the files of a pack.
    pub fn add(&mut self, path: &Path, is_toml: bool, bytes: &[u8]) {
        // Among other files, a zip file may be a workbook or a backup.
        let is_expected = is_toml || self.files.is_empty() && has_extension(path, "zip");
        match bytes.starts_with(b"PK\x03\x04").then(|| Pack::open(bytes)) {
            Some(Ok(pack)) if is_expected || pack.layer_name().is_some() => self.add_pack(path, pack),
            Some(Err(reason)) if is_expected => self.insert(path, true, Err(reason)),
            _ => self.insert(path, is_toml, Ok(bytes)),
        }
    }

    /// Unpacks only what is content, or is imported by it.
    fn add_pack(&mut self, path: &Path, mut pack: Pack) {
        let mut inside = Layer::default();
        for name in pack.content_files() {
            inside.insert(Path::new(&name), true, pack.read(&name).as_deref().map_err(String::clone));
        }
        for import in inside.imported_paths() {
            let name = name_of(&import);
            if !inside.files.contains_key(&name) && pack.has(&name) {
                inside.insert(&import, false, pack.read(&name).as_deref().map_err(String::clone));
            }
        }
        if let Some(reason) = pack
            .excess()
            .or_else(|| inside.files.is_empty().then(|| "this pack has no .toml files".to_owned()))
        {
            return self.insert(path, true, Err(reason));
        }
        self.root.get_or_insert_with(|| path.to_owned());
        if self.files.is_empty() {
            self.packed_name = pack.layer_name();
        }
        for (name, file) in inside.files {
            self.put(File { path: path.join(name), pack: Some(path.to_owned()), ..file });
        }
    }

    /// Reads a file, a pack, or the `*.toml` files at any depth of a folder, and then the files that they import.
    pub fn read(root: &Path, index: usize, report: &mut Report) -> Layer {
        let mut layer = Layer { index, root: Some(root.to_owned()), is_from_disk: true, ..Layer::default() };
        let folder = layer.folder().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        let is_linked_outside = |path: &Path| {
            path != root
                && path
                    .canonicalize()
                    .is_ok_and(|real| folder.as_ref().is_some_and(|it| !real.starts_with(it)))
        };
        let is_barred = |path: &Path| index > 0 && is_linked_outside(path);
        let read =
            |path: &Path| if is_barred(path) { Err(io::Error::other(OUTSIDE)) } else { read_bounded(path) };
        let before = report.count();
        let paths = if root.is_dir() { files_in(root, is_barred, report) } else { vec![root.to_owned()] };
        // A later layer may be nothing but a translation.
        if paths.iter().all(|path| index == 0 && path != root && is_translation(path))
            && report.count() == before
        {
            report.error(layer.as_source().whole(), "this folder has no .toml files");
        }
        for path in paths {
            layer.check_name_is_free(&path, report);
            match read(&path) {
                Ok(bytes) if path == root => layer.add(&path, true, &bytes),
                Ok(bytes) => layer.insert(&path, true, Ok(&bytes)),
                Err(error) => {
                    cannot_read(report, &Source::in_layer(index, &name_of(&path), String::new()), error)
                }
            }
        }
        for path in layer.imported_paths() {
            layer.check_name_is_free(&path, report);
            if !layer.files.contains_key(&name_of(&path)) {
                // Opening a pipe or a device could wait for ever.
                let bytes = if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                    Err(io::Error::other("it is not a file"))
                } else {
                    read(&path)
                };
                layer.insert(&path, false, bytes.as_deref().map_err(io::Error::to_string));
            }
        }
        layer.files.values_mut().for_each(|file| file.is_linked_outside = is_linked_outside(&file.path));
        layer
    }

    /// The same files, as the layer at `index`.
    pub fn moved_to(mut self, index: usize) -> Layer {
        self.index = index;
        std::mem::take(&mut self.files).into_values().for_each(|file| self.put(file));
        self
    }

    /// The folder that a later layer's imports must stay in.
    fn folder(&self) -> Option<&Path> {
        let root = self.root.as_deref()?;
        let is_file = if self.is_from_disk { !root.is_dir() } else { is_toml(root) || is_translation(root) };
        if is_file { root.parent() } else { Some(root) }
    }

    /// Whether `importer` may not import `path`.
    fn is_out_of_bounds(&self, importer: &File, path: &Path) -> bool {
        let folder = self.folder().filter(|folder| self.is_from_disk || is_within(&importer.path, folder));
        match &importer.pack {
            Some(pack) => !is_within(path, pack),
            None => self.index > 0 && !is_within(path, folder.unwrap_or(Path::new(""))),
        }
    }

    pub fn default_name(&self) -> String {
        let of_root = |root: &Path| {
            // `.` and `..` have no name of their own.
            let real = root.canonicalize().ok().filter(|_| self.is_from_disk && root.file_name().is_none());
            let is_file = self.folder() != Some(root)
                || self.files.values().any(|file| file.pack.as_deref() == Some(root));
            let root = real.as_deref().unwrap_or(root);
            Some(if is_file { root.file_stem() } else { root.file_name() }?.to_string_lossy().into_owned())
        };
        let name = self.packed_name.clone().or_else(|| of_root(self.root.as_deref()?));
        name.unwrap_or_else(|| {
            if self.index == 0 { "base".to_owned() } else { format!("layer{}", self.index + 1) }
        })
    }

    /// Stands for the whole layer in a message.
    pub fn as_source(&self) -> Arc<Source> {
        let name = self.root.as_deref().map_or_else(|| self.default_name(), name_of);
        Source::in_layer(self.index, &name, String::new())
    }

    /// Later layers may use the same names for their files, so messages show those under the layer's.
    fn shown(&self, name: &str) -> String {
        let is_clear = self.index == 0
            || self.is_from_disk
            || self.folder().is_some_and(|folder| is_within(Path::new(name), folder));
        if is_clear { name.to_owned() } else { format!("{}/{name}", self.as_source().name) }
    }

    fn source(&self, name: &str, text: String) -> Arc<Source> {
        Source::in_layer(self.index, &self.shown(name), text)
    }

    /// Paths that differ only in bytes that are not UTF-8, or as `a\b` and `a/b`, get the same name.
    fn check_name_is_free(&self, path: &Path, report: &mut Report) {
        let name = name_of(path);
        if let Some(other) = self.files.get(&name).map(|file| &file.path)
            && other.canonicalize().ok() != path.canonicalize().ok()
        {
            let message =
                format!("the files {other:?} and {path:?} would both be called `{name}`; rename one");
            report.error(self.source(&name, String::new()).whole(), message);
        }
    }

    /// The files that have yet to be fetched, or have been. A pack brings its own.
    pub fn imports(&self) -> impl Iterator<Item = String> {
        self.imported_paths().into_iter().map(|path| name_of(&path))
    }

    fn imported_paths(&self) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        for file in self.files.values().filter(|file| file.pack.is_none()) {
            if let Body::Toml { source, .. } = &file.body
                && source.text.contains("import")
            {
                let mut document = Document::default();
                document.add_file(source, &mut Report::default());
                let written = imports::requests(&document).map(|request| beside(&file.path, request.path));
                paths.extend(written.filter(|path| !self.is_out_of_bounds(file, path)));
            }
        }
        paths
    }

    fn insert(&mut self, path: &Path, is_toml: bool, bytes: Result<&[u8], String>) {
        let (name, is_translation) = (name_of(path), is_translation(path));
        let is_toml = is_toml || is_translation;
        let body = match bytes {
            Err(reason) => Body::Unreadable { is_toml, reason },
            Ok(bytes) if bytes.len() > FILE_BYTES => Body::Unreadable {
                is_toml,
                reason: format!("a file may hold at most {} MiB", FILE_BYTES >> 20),
            },
            Ok(bytes) if is_toml => {
                let (mut text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
                if is_translation {
                    text = text.replace("\r\n", "\n").replace('\r', "\n").into();
                }
                let bad_byte = if is_malformed {
                    text.find(['\0', char::REPLACEMENT_CHARACTER])
                } else {
                    text.find('\0')
                };
                let source = self.source(&name, text.into_owned());
                if is_translation {
                    Body::Translation { source, bad_byte }
                } else {
                    Body::Toml { source, bad_byte }
                }
            }
            Ok(bytes) => Body::Data(bytes.into()),
        };
        self.put(File { path: path.to_owned(), body, pack: None, is_linked_outside: false });
    }

    fn put(&mut self, mut file: File) {
        let name = name_of(&file.path);
        if let Body::Toml { source, .. } | Body::Translation { source, .. } = &mut file.body
            && (source.layer, &*source.name) != (self.index, &self.shown(&name))
        {
            *source = self.source(&name, source.text.clone());
        }
        self.files.insert(name, file);
    }

    /// Parses every content file.
    pub fn parse_into<'a>(&'a self, document: &mut Document<'a>, report: &mut Report) {
        let is_content = |file: &File| match file.body {
            Body::Translation { .. } => self.index > 0,
            Body::Data(_) => false,
            _ => true,
        };
        let has_content = self.files.values().any(is_content);
        for (name, file) in &self.files {
            match &file.body {
                Body::Toml { .. } | Body::Translation { .. } if self.index > 0 && file.is_linked_outside => {
                    cannot_read(report, &self.source(name, String::new()), OUTSIDE);
                    document.gaps.add_any("");
                }
                Body::Toml { source, bad_byte: None } => document.add_file(source, report),
                Body::Toml { source, bad_byte: Some(at) } => {
                    report.error(source.at(*at..at + 1), "this is not UTF-8 text; save the file as UTF-8");
                    document.gaps.add_text(&source.text);
                }
                Body::Unreadable { is_toml: true, reason } => {
                    cannot_read(report, &self.source(name, String::new()), reason);
                    document.gaps.add_any("");
                }
                _ if has_content => {}
                _ => report.error(
                    self.source(name, String::new()).whole(),
                    "there is no content: only a file whose name ends in .toml is read as content",
                ),
            }
        }
    }

    /// The name and bytes of the file that the content file `importer` calls `written`.
    pub fn imported(&self, importer: &str, written: &str) -> (String, Result<&[u8], &str>) {
        let unshown = || self.files.get(importer.strip_prefix(&*self.as_source().name)?.strip_prefix('/')?);
        let file = self.files.get(importer).or_else(unshown);
        let path = beside(file.map_or(Path::new(importer), |file| &file.path), written);
        let name = name_of(&path);
        let bytes = match (file.filter(|file| self.is_out_of_bounds(file, &path)), self.files.get(&name)) {
            (Some(File { pack: Some(_), .. }), _) => Err("it is outside the pack"),
            (Some(_), _) => Err(OUTSIDE),
            (_, Some(file)) if self.index > 0 && file.is_linked_outside => Err(OUTSIDE),
            (_, Some(File { body: Body::Data(bytes), .. })) => Ok(&**bytes),
            (_, Some(File { body: Body::Toml { .. } | Body::Translation { .. }, .. })) => {
                Err("it is a content file")
            }
            (_, Some(File { body: Body::Unreadable { reason, .. }, .. })) => Err(reason.as_str()),
            (_, None) if file.is_some_and(|file| file.pack.is_some()) => Err("the pack has no such file"),
            (_, None) => Err("no such file was given"),
        };
        (self.shown(&name), bytes)
    }

    pub fn data_files(&self) -> impl Iterator<Item = Arc<Source>> {
        let data = self.files.iter().filter(|(_, file)| matches!(file.body, Body::Data(_)));
        data.map(|(name, _)| self.source(name, String::new()))
    }

    /// Each Fluent file, and where it first stands in for bytes that were not Unicode.
    pub fn translations(&self) -> impl Iterator<Item = (&Arc<Source>, Option<usize>)> {
        let readable = self.files.values().filter(|file| self.index == 0 || !file.is_linked_outside);
        readable.filter_map(|file| match &file.body {
            Body::Translation { source, bad_byte } => Some((source, *bad_byte)),
            _ => None,
        })
    }

    /// Each file that could be read: its name, whether it is content, and its bytes.
    #[cfg(feature = "pack")]
    pub fn contents(&self) -> impl Iterator<Item = (&str, bool, &[u8])> {
        self.files.iter().filter_map(|(name, file)| match &file.body {
            Body::Toml { source, .. } | Body::Translation { source, .. } => {
                Some((name.as_str(), true, source.text.as_bytes()))
            }
            Body::Data(bytes) => Some((name.as_str(), false, &**bytes)),
            Body::Unreadable { .. } => None,
        })
    }

    /// A pack stands for all that is in it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            self.files.values().map(|file| file.pack.as_ref().unwrap_or(&file.path).clone()).collect();
        paths.dedup();
        paths
    }
}
