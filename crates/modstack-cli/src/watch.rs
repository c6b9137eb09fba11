//! Waiting for content to be saved.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::output::{BadInput, Outcome, Output};
use crate::project::Project;

/// Editors save in several steps, so a save is over once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(80);
const IMPORT_EXTENSIONS: &[&str] = &["csv", "tsv", "json", "ini", "xlsx"];

/// Folders are watched, not files, because many editors save by putting a new file in the old one's place.
pub struct Watcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    content_folders: Vec<PathBuf>,
    other_folders: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    /// Content that does not load cannot say which files it imports.
    imports_unknown: bool,
}

impl Watcher {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Outcome<Watcher> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|error| BadInput::new(format!("cannot watch for changes: {error}")))?;
        let mut watcher = Watcher {
            watcher,
            events,
            content_folders: Vec::new(),
            other_folders: HashSet::new(),
            files: HashSet::new(),
            imports_unknown: false,
        };
        for path in paths {
            watcher.add(path)?;
        }
        Ok(watcher)
    }

    fn add(&mut self, path: &Path) -> Outcome<()> {
        let cannot = |error: &dyn std::error::Error| {
            BadInput::new(format!("cannot watch {}: {error}", path.display()))
        };
        let path = path.canonicalize().map_err(|error| cannot(&error))?;
        if path.is_dir() {
            self.watcher.watch(&path, RecursiveMode::Recursive).map_err(|error| cannot(&error))?;
            self.content_folders.push(path);
            return Ok(());
        }
        if let Some(folder) = path.parent()
            && !self.is_in_content_folder(folder)
            && self.other_folders.insert(folder.to_owned())
        {
            self.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|error| cannot(&error))?;
        }
        self.files.insert(path);
        Ok(())
    }

    /// Loads content, and from then on also watches the files that it imports.
    pub fn load(&mut self, path: &Path) -> Outcome<Project> {
        let project = Project::load(path).inspect_err(|_| self.imports_unknown = true)?;
        project.files.iter().try_for_each(|file| self.add(file))?;
        Ok(project)
    }

    pub fn wait_for_save(&mut self) {
        let _first = self.events.iter().find(|event| self.matters(event));
        let mut over = Instant::now() + QUIET;
        while let Some(left) = over.checked_duration_since(Instant::now())
            && let Ok(event) = self.events.recv_timeout(left)
        {
            if self.matters(&event) {
                over = Instant::now() + QUIET;
            }
        }
        self.imports_unknown = false;
    }

    fn matters(&self, event: &notify::Result<Event>) -> bool {
        let Ok(event) = event else { return false };
        let is_content = |path: &PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
            _ if self.files.contains(path) => true,
            Some("toml") => self.is_in_content_folder(path),
            // A folder that came or went.
            None => !path.is_file() && self.is_in_content_folder(path),
            Some(other) => self.imports_unknown && IMPORT_EXTENSIONS.contains(&other.to_lowercase().as_str()),
        };
        event.need_rescan()
            || (!matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_content))
    }

    fn is_in_content_folder(&self, path: &Path) -> bool {
        self.content_folders.iter().any(|folder| path.starts_with(folder))
    }
}

/// How a command gets its content.
pub type Load<'a> = &'a mut dyn FnMut(&Path) -> Outcome<Project>;

/// Does `job` once or, with `watch`, again after every save for as long as anyone reads the output.
pub fn once_or_watching<'a>(
    watch: bool,
    paths: impl IntoIterator<Item = &'a Path>,
    output: &mut Output,
    mut job: impl FnMut(Load, &mut Output) -> Outcome,
) -> Outcome {
    if !watch {
        return job(&mut Project::load, output);
    }
    let mut watcher = Watcher::new(paths)?;
    loop {
        let outcome = job(&mut |path| watcher.load(path), output);
        let status = output.conclude(outcome);
        if output.is_closed() {
            return Ok(status);
        }
        output.aside("\nWatching for changes; Ctrl-C stops.\n");
        watcher.wait_for_save();
    }
}
