//! Which content files a path stands for.
//!
//! Bevy's `load_folder` fails on any file that has no loader, such as a sheet or an editor's backup, and nothing
//! else tells of files that come and go. So folders are listed here, and again at intervals while Bevy watches.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use bevy_asset::io::AssetSourceId;
use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_tasks::futures_lite::StreamExt;
use modstack::Content;

use crate::polled::Polled;

/// Android's assets show no subfolders, and the web's no files at all. Neither says that it has left any out.
const LISTS_FOLDERS: bool = !cfg!(any(target_os = "android", target_family = "wasm"));
/// Stops a symbolic link that leads back into its own folder.
const DEEPEST: u32 = 32;

/// The files in order, or why there are none.
type Files = Result<Vec<AssetPath<'static>>, String>;

pub(crate) struct Listing {
    path: AssetPath<'static>,
    files: Polled<Files>,
}

impl Listing {
    pub fn new(path: AssetPath<'static>) -> Listing {
        Listing::on_platform(path, LISTS_FOLDERS)
    }

    fn on_platform(path: AssetPath<'static>, lists_folders: bool) -> Listing {
        let files = if Content::is_content_file(path.path()) || is_pack(path.path()) {
            Polled::fixed(Ok(vec![path.clone()]))
        } else if lists_folders || *path.source() != AssetSourceId::Default {
            Polled::new()
        } else {
            Polled::fixed(Err(format!(
                "Bevy cannot list all of the folder `{path}` on Android or the web; name each file, \
                 as in `ModstackPlugin::new(\"{path}/a.toml\").and(\"{path}/b.toml\")`"
            )))
        };
        Listing { path, files }
    }

    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// `None` until the folder has been read.
    pub fn files(&self) -> Option<&Files> {
        self.files.get()
    }

    /// Returns whether the files have changed.
    pub fn update(&mut self, server: &AssetServer, has_processor: bool, now: Duration) -> bool {
        self.files.update(server, now, |server| list(server, self.path.clone(), has_processor))
    }
}

fn is_pack(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("zip"))
}

async fn list(server: AssetServer, root: AssetPath<'static>, has_processor: bool) -> Files {
    match walk(&server, &root, has_processor).await {
        Ok(files) if files.is_empty() => Err(format!("the folder `{root}` has no .toml files")),
        Ok(files) => Ok(files),
        Err(error) => Err(format!("cannot read the folder `{root}`: {error}")),
    }
}

async fn walk(
    server: &AssetServer,
    root: &AssetPath<'static>,
    has_processor: bool,
) -> Result<Vec<AssetPath<'static>>, Box<dyn Error>> {
    let source = server.get_source(root.source())?;
    let reader = match server.mode() {
        // Bevy 0.19 panics if a processed folder is listed while its processor is at work for a second time.
        AssetServerMode::Processed if !has_processor => source.processed_reader()?,
        AssetServerMode::Processed | AssetServerMode::Unprocessed => source.reader(),
    };
    let (mut folders, mut files) = (vec![(root.path().to_owned(), 0)], Vec::new());
    while let Some((folder, depth)) = folders.pop() {
        if depth > DEEPEST {
            return Err(format!("its folders are more than {DEEPEST} deep").into());
        }
        let mut entries = reader.read_directory(&folder).await?;
        while let Some(path) = entries.next().await {
            if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            if matches!(reader.is_directory(&path).await, Ok(true)) {
                folders.push((path, depth + 1));
            } else if Content::is_content_file(&path) {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files
        .into_iter()
        .map(|path| AssetPath::from_path_buf(path).with_source(root.source().clone_owned()))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_folders_cannot_be_listed_files_must_be_named() {
        let files = |path: &'static str| Listing::on_platform(path.into(), false).files().cloned();
        let message = files("content").unwrap().unwrap_err();
        assert!(message.contains("`content` on Android") && message.contains("name each file"), "{message}");
        assert_eq!(files("content/a.toml"), Some(Ok(vec!["content/a.toml".into()])));
        assert_eq!(files("packed://content"), None, "another source lists its own folders");
    }
}
