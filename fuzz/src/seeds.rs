//! Seeds that are made afresh for each run, from the repository's own examples and fixtures.

use std::fs;
use std::path::{Path, PathBuf};

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The files directly in a folder of the repository, each with its name.
pub fn files_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: PathBuf| (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap());
    paths.filter(|path| path.is_file()).map(read).collect()
}

pub fn write(target: &str, name: &str, bytes: impl AsRef<[u8]>) {
    let folder = in_repository("fuzz/corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("seed-{name}")), bytes).unwrap();
}
