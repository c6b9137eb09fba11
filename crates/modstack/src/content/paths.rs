//! The names of files, and finding and reading them on disk.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use walkdir::WalkDir;

use super::report::{Report, Source};
use crate::limits::FILE_BYTES;

pub(super) fn is_toml(path: &Path) -> bool {
    has_extension(path, "toml")
}

pub(super) fn is_translation(path: &Path) -> bool {
    has_extension(path, "ftl")
}

/// Whether a folder or a pack is searched for such a file.
pub(super) fn is_sought(path: &Path) -> bool {
    is_toml(path) || is_translation(path)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(relative.replace('\\', "/"))
}

/// One spelling for each path: with `/` between its parts, and without the `.` and `..` that it can do without.
pub(super) fn name_of(path: &Path) -> String {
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

/// Goes by the paths alone.
pub(super) fn is_within(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (name_of(path), name_of(&folder.join("_")));
    let inside = path.strip_prefix(&folder[..folder.len() - 1]);
    inside.is_some_and(|inside| {
        !inside.starts_with('/') && inside.split('/').all(|part| part != ".." && !part.ends_with(':'))
    })
}

/// What `is_barred` is listed like a file, and not looked into.
pub(super) fn files_in(
    folder: &Path,
    is_barred: impl Fn(&Path) -> bool,
    report: &mut Report,
) -> Vec<PathBuf> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut seen = BTreeSet::new();
    let mut walk =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_wanted = entry.depth() == 0
                || !is_hidden(entry.path())
                    && (entry.file_type().is_dir() || entry.file_type().is_file() && is_sought(entry.path()));
            is_wanted && seen.insert(entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned()))
        });
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() && is_barred(entry.path()) => {
                walk.skip_current_dir();
                files.push(entry.into_path());
            }
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                if let Some(cause) = error.io_error()
                    && (path == folder || !is_hidden(path) && (is_sought(path) || path.is_dir()))
                {
                    cannot_read(report, &Source::new(&name_of(path), String::new()), cause);
                }
            }
        }
    }
    files
}

/// Stops one byte past the limit, which is enough to refuse the file.
pub(super) fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn cannot_read(report: &mut Report, file: &Arc<Source>, reason: impl fmt::Display) {
    report.error(file.whole(), format!("cannot read `{}`: {reason}", file.name));
}
