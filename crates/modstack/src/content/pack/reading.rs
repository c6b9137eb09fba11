//! Opens a pack, which is a stranger's file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::COMMENT;
use crate::content::paths::{is_sought, name_of};
use crate::limits::{FILE_BYTES, NAME_BYTES, PACK_BYTES, PACK_FILES};

pub(in crate::content) struct Pack<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Each file's place in the archive.
    files: BTreeMap<String, usize>,
    unpacked: usize,
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this is not a readable pack: {error}")
}

impl<'a> Pack<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Pack<'a>, String> {
        if bytes.len() > FILE_BYTES {
            return Err(format!("a file may hold at most {} MiB", FILE_BYTES >> 20));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > PACK_FILES {
            return Err(format!("a pack may hold at most {PACK_FILES} files"));
        }
        let mut files = BTreeMap::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name.map_err(damaged)?;
            if name.starts_with(['/', '\\'])
                || name.split(['/', '\\']).any(|part| part == ".." || part.ends_with(':'))
            {
                return Err(format!("the path `{name}` leads out of the pack"));
            }
            if !name.ends_with(['/', '\\']) && files.insert(name_of(Path::new(&*name)), index).is_some() {
                return Err(format!("the pack has two files called `{name}`"));
            }
        }
        Ok(Pack { archive, files, unpacked: 0 })
    }

    pub fn layer_name(&self) -> Option<String> {
        let name = str::from_utf8(self.archive.comment()).ok()?.strip_prefix(COMMENT)?;
        ((1..=NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control)).then(|| name.to_owned())
    }

    /// As in a folder, names that start with a dot are skipped.
    pub fn content_files(&self) -> Vec<String> {
        let is_content =
            |name: &&String| is_sought(Path::new(name)) && !name.split('/').any(|part| part.starts_with('.'));
        self.files.keys().filter(is_content).cloned().collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// The sizes that an archive states need not be true, so this counts what comes out.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        self.excess().map_or(Ok(()), Err)?;
        let index = *self.files.get(name).ok_or("the pack has no such file")?;
        let most = FILE_BYTES.min(PACK_BYTES - self.unpacked) as u64 + 1;
        let mut bytes = Vec::new();
        let outcome = self.archive.by_index(index).map_err(damaged)?.take(most).read_to_end(&mut bytes);
        self.unpacked += bytes.len();
        outcome.map(|_| bytes).map_err(damaged)
    }

    /// What to say if too much has been unpacked.
    pub fn excess(&self) -> Option<String> {
        (self.unpacked > PACK_BYTES).then(|| format!("a pack may unpack to at most {} MiB", PACK_BYTES >> 20))
    }
}
