//! Writes a pack. The same files always give the same bytes.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::COMMENT;
use crate::content::files::Layer;
use crate::content::paths::{is_sought, is_toml, name_of};
use crate::content::report::Report;
use crate::content::{Content, ContentError, imports};
use crate::limits::{FILE_BYTES, PACK_BYTES, PACK_FILES};

impl Content {
    /// The last layer, with its imports, as one zip file that every loader takes in place of a folder.
    ///
    /// Its syntax, its keys and the files that it imports are checked. Its names are not, so a mod needs no base.
    pub fn pack(&self) -> Result<Vec<u8>, ContentError> {
        let layers = self.layers.last().map(|layer| layer.clone().moved_to(0));
        let alone = Content { layers: layers.into_iter().collect() };
        let (layer, mut report) = (&alone.layers[0], Report::default());
        let document = alone.document(&mut report);
        imports::read(&alone, &document, &mut report);
        for request in imports::requests(&document) {
            if request.path.starts_with(['/', '\\']) || request.path.contains(':') {
                report.at_value(
                    request.node,
                    "a pack cannot hold an absolute path; give one relative to this file",
                );
            }
        }
        if report.count() == 0 {
            match write(layer) {
                Ok(bytes) => return Ok(bytes),
                Err(reason) => report.error(layer.as_source().whole(), format!("cannot pack this: {reason}")),
            }
        }
        Err(report.into_error())
    }
}

fn write(layer: &Layer) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let files: Vec<_> = layer.contents().collect();
    if !files.iter().any(|&(_, is_content, _)| is_content) {
        return Err("there is no content".into());
    } else if files.len() > PACK_FILES || files.iter().map(|file| file.2.len()).sum::<usize>() > PACK_BYTES {
        return Err(format!("a pack may hold {PACK_FILES} files, of {} MiB in all", PACK_BYTES >> 20).into());
    }
    // An import may lie above the layer's folder, and then so does the top of the pack.
    let goes_up = files.iter().any(|file| file.0.starts_with("../"));
    let in_full = |name: &str| {
        if goes_up { std::path::absolute(name).map(|path| name_of(&path)) } else { Ok(name.to_owned()) }
    };
    let names = files.iter().map(|file| in_full(file.0)).collect::<Result<Vec<_>, _>>()?;
    let mut folders = names[0].match_indices('/').map(|(slash, _)| &names[0][..=slash]).rev();
    let top = folders.find(|folder| names.iter().all(|name| name.starts_with(folder))).unwrap_or_default();

    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.set_comment(format!("{COMMENT}{}", layer.default_name()))?;
    for (name, (_, is_content, bytes)) in names.iter().map(|name| &name[top.len()..]).zip(files) {
        if is_content && name.split('/').any(|part| part.starts_with('.')) {
            return Err(
                format!("`{name}` would be skipped, since a part of its path starts with a dot").into()
            );
        } else if !is_content && is_toml(Path::new(name)) {
            return Err(
                format!("the import `{name}` would be read as content; give it another extension").into()
            );
        }
        let extension = if is_content && !is_sought(Path::new(name)) { ".toml" } else { "" };
        archive.start_file(format!("{name}{extension}"), options)?;
        archive.write_all(bytes)?;
    }
    let bytes = archive.finish()?.into_inner();
    if bytes.len() > FILE_BYTES {
        return Err(format!("the pack would be larger than {} MiB", FILE_BYTES >> 20).into());
    }
    Ok(bytes)
}
