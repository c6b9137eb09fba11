//! The files that make up some content.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use walkdir::WalkDir;

use super::document::Document;
use super::imports;
use super::report::{ContentError, Report, Source};
use crate::limits::FILE_BYTES;

/// Content files, and the files that they import, held in memory.
///
/// ```
/// use modstack::Content;
///
/// let rules = Content::new()
///     .file("attributes.toml", "[attributes]\nAttack = 10")
///     .file("effects.toml", "[effects.Train]\nmodifiers = [{ attribute = 'Attack', add = 1 }]")
///     .compile()?;
/// assert!(rules.effect("Train").is_ok());
/// # Ok::<(), modstack::ContentError>(())
/// ```
#[derive(Clone, Default)]
pub struct Content {
    files: BTreeMap<String, File>,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    body: Body,
}

#[derive(Clone)]
enum Body {
    /// `bad_byte` is where the text first stands in for bytes that were not Unicode.
    Toml {
        source: Arc<Source>,
        bad_byte: Option<usize>,
    },
    Data(Arc<[u8]>),
    Unreadable {
        is_toml: bool,
        reason: String,
    },
}

impl Content {
    /// Content with no files yet.
    pub fn new() -> Content {
        Content::default()
    }

    /// Adds a file, in place of any other of that name.
    ///
    /// A name that ends in `.toml`, or has no extension, is content. Any other file is there to be imported.
    /// Text is UTF-8, or UTF-16 with a byte-order mark.
    #[must_use]
    pub fn file(mut self, name: impl AsRef<str>, contents: impl AsRef<[u8]>) -> Content {
        let path = Path::new(name.as_ref());
        self.insert(path, is_toml(path) || path.extension().is_none(), Ok(contents.as_ref()));
        self
    }

    /// Reads a file, or the `*.toml` files at any depth of a folder, and then the files that they import.
    ///
    /// Within a folder, names that start with a dot are skipped, and symbolic links are followed once.
    /// Only a failure to read content is an error here; [`compile`](Self::compile) finds the others.
    pub fn read(path: impl AsRef<Path>) -> Result<Content, ContentError> {
        let (root, mut content, mut report) = (path.as_ref(), Content::new(), Report::default());
        let paths = if root.is_dir() { toml_files_in(root, &mut report) } else { vec![root.to_owned()] };
        if paths.is_empty() && report.count() == 0 {
            report
                .error(Source::new(&name_of(root), String::new()).whole(), "this folder has no .toml files");
        }
        for path in paths {
            content.check_name_is_free(&path, &mut report);
            match read_bounded(&path) {
                Ok(bytes) => content.insert(&path, true, Ok(&bytes)),
                Err(error) => cannot_read(&mut report, &path, error),
            }
        }
        for path in content.imported_paths() {
            content.check_name_is_free(&path, &mut report);
            if !content.files.contains_key(&name_of(&path)) {
                // Opening a pipe or a device could wait for ever.
                let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
                let bytes =
                    if is_special { Err(io::Error::other("it is not a file")) } else { read_bounded(&path) };
                content.insert(&path, false, bytes.as_deref().map_err(io::Error::to_string));
            }
        }
        report.finish().map(|()| content)
    }

    /// Paths that differ only in bytes that are not UTF-8, or as `a\b` and `a/b`, get the same name.
    fn check_name_is_free(&self, path: &Path, report: &mut Report) {
        let name = name_of(path);
        if let Some(other) = self.files.get(&name).map(|file| &file.path)
            && other.canonicalize().ok() != path.canonicalize().ok()
        {
            let message =
                format!("the files {other:?} and {path:?} would both be called `{name}`; rename one");
            report.error(Source::new(&name, String::new()).whole(), message);
        }
    }

    /// The names under which the files so far expect their imports, for an engine that fetches files itself.
    pub fn imports(&self) -> Vec<String> {
        let names: BTreeSet<_> = self.imported_paths().iter().map(|path| name_of(path)).collect();
        names.into_iter().collect()
    }

    fn imported_paths(&self) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        for file in self.files.values() {
            if let Body::Toml { source, .. } = &file.body
                && source.text.contains("import")
            {
                let mut document = Document::default();
                document.add_file(source, &mut Report::default());
                let written = imports::requests(&document).map(|request| beside(&file.path, request.path));
                paths.extend(written);
            }
        }
        paths
    }

    fn insert(&mut self, path: &Path, is_toml: bool, bytes: Result<&[u8], String>) {
        let name = name_of(path);
        let body = match bytes {
            Err(reason) => Body::Unreadable { is_toml, reason },
            Ok(bytes) if bytes.len() > FILE_BYTES => Body::Unreadable {
                is_toml,
                reason: format!("a file may hold at most {} MiB", FILE_BYTES >> 20),
            },
            Ok(bytes) if is_toml => {
                let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
                let bad_byte = text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER);
                Body::Toml { source: Source::new(&name, text.into_owned()), bad_byte }
            }
            Ok(bytes) => Body::Data(bytes.into()),
        };
        self.files.insert(name, File { path: path.to_owned(), body });
    }

    /// Parses every content file.
    pub(super) fn document(&self, report: &mut Report) -> Document<'_> {
        let mut document = Document::default();
        let has_content = self.data_files().count() < self.files.len();
        for (name, file) in &self.files {
            match &file.body {
                Body::Toml { source, bad_byte: None } => document.add_file(source, report),
                Body::Toml { source, bad_byte: Some(at) } => {
                    report.error(source.at(*at..at + 1), "this is not UTF-8 text; save the file as UTF-8");
                    document.gaps.add_text(&source.text);
                }
                Body::Unreadable { is_toml: true, reason } => {
                    cannot_read(report, &file.path, reason);
                    document.gaps.add_any("");
                }
                _ if has_content => {}
                _ => report.error(
                    Source::new(name, String::new()).whole(),
                    "there is no content: only a file whose name ends in .toml is read as content",
                ),
            }
        }
        document
    }

    /// The name and bytes of the file that the content file `importer` calls `written`.
    pub(super) fn imported(&self, importer: &str, written: &str) -> (String, Result<&[u8], &str>) {
        let importer = self.files.get(importer).map_or(Path::new(importer), |file| &file.path);
        let name = name_of(&beside(importer, written));
        let bytes = match self.files.get(&name).map(|file| &file.body) {
            Some(Body::Data(bytes)) => Ok(&**bytes),
            Some(Body::Toml { .. }) => Err("it is a content file"),
            Some(Body::Unreadable { reason, .. }) => Err(reason.as_str()),
            None => Err("no such file was given"),
        };
        (name, bytes)
    }

    pub(super) fn data_files(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .filter(|(_, file)| matches!(file.body, Body::Data(_)))
            .map(|(name, _)| name.as_str())
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.files.values().map(|file| file.path.clone()).collect()
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Content").field(&self.files.keys()).finish()
    }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(relative.replace('\\', "/"))
}

/// One spelling for each path: with `/` between its parts, and without the `.` and `..` that it can do without.
fn name_of(path: &Path) -> String {
    let text = path.to_string_lossy();
    let mut parts: Vec<&str> = Vec::new();
    for part in text.split(['/', '\\']) {
        match part {
            "." => {}
            "" if !parts.is_empty() => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { text.into_owned() } else { parts.join("/") }
}

fn toml_files_in(folder: &Path, report: &mut Report) -> Vec<PathBuf> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut seen = BTreeSet::new();
    let walk =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_wanted = entry.depth() == 0
                || !is_hidden(entry.path())
                    && (entry.file_type().is_dir() || entry.file_type().is_file() && is_toml(entry.path()));
            is_wanted && seen.insert(entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned()))
        });
    let mut files = Vec::new();
    for entry in walk {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                if let Some(cause) = error.io_error()
                    && (path == folder || !is_hidden(path) && (is_toml(path) || path.is_dir()))
                {
                    cannot_read(report, path, cause);
                }
            }
        }
    }
    files
}

/// Stops one byte past the limit, which is enough to refuse the file.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_read(report: &mut Report, path: &Path, reason: impl fmt::Display) {
    let name = name_of(path);
    report.error(Source::new(&name, String::new()).whole(), format!("cannot read `{name}`: {reason}"));
}
