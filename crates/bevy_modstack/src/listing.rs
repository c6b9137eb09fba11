//! Which content files a path stands for.
//!
//! Bevy's `load_folder` fails on any file that has no loader, such as a sheet or an editor's backup, and nothing
//! else tells of files that come and go. So folders are listed here, and again at intervals while Bevy watches.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_tasks::futures::check_ready;
use bevy_tasks::futures_lite::StreamExt;
use bevy_tasks::{IoTaskPool, Task};

const INTERVAL: Duration = Duration::from_millis(500);
/// Stops a symbolic link that leads back into its own folder.
const DEEPEST: u32 = 32;

/// The files in order, or why there are none.
type Files = Result<Vec<AssetPath<'static>>, String>;

pub(crate) struct Listing {
    path: AssetPath<'static>,
    files: Option<Files>,
    /// A change counts when it is seen twice, since an editor may move a file away for a moment as it saves.
    latest: Option<Files>,
    task: Option<Task<Files>>,
    due: Option<Duration>,
}

impl Listing {
    pub fn new(path: AssetPath<'static>) -> Listing {
        let files = is_toml(path.path()).then(|| Ok(vec![path.clone()]));
        Listing { due: files.is_none().then_some(Duration::ZERO), path, files, latest: None, task: None }
    }

    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// `None` until the folder has been read.
    pub fn files(&self) -> Option<&Files> {
        self.files.as_ref()
    }

    /// Returns whether the files have changed.
    pub fn update(&mut self, server: &AssetServer, now: Duration) -> bool {
        if self.due.take_if(|due| *due <= now).is_some() {
            self.task = Some(IoTaskPool::get().spawn(list(server.clone(), self.path.clone())));
        }
        let Some(found) = self.task.as_mut().and_then(check_ready) else { return false };
        (self.task, self.due) = (None, server.watching_for_changes().then_some(now + INTERVAL));
        let is_settled = self.latest.replace(found.clone()).is_none_or(|earlier| earlier == found);
        is_settled && self.files.replace(found.clone()) != Some(found)
    }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

async fn list(server: AssetServer, root: AssetPath<'static>) -> Files {
    match walk(&server, &root).await {
        Ok(files) if files.is_empty() => Err(format!("the folder `{root}` has no .toml files")),
        Ok(files) => Ok(files),
        Err(error) => Err(format!("cannot read the folder `{root}`: {error}")),
    }
}

async fn walk(
    server: &AssetServer,
    root: &AssetPath<'static>,
) -> Result<Vec<AssetPath<'static>>, Box<dyn Error>> {
    let source = server.get_source(root.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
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
            } else if is_toml(&path) {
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
