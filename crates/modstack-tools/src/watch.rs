//! Waiting for content to be saved.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use std::{env, io};

use modstack::Content;
use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::output::{BadInput, Outcome, Output};

/// Editors save in several steps, so a save is over once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(80);

/// Follows paths, whatever stands at them: a file or any folder above it may be deleted, made or replaced.
pub struct Watcher {
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
    working_folder: PathBuf,
    /// The paths of the command line.
    roots: Vec<PathBuf>,
    /// The files that the content has read or tried to import.
    files: BTreeSet<PathBuf>,
    watches: Watches,
}

/// The system's watches. These stay with a folder, not with its path, so they are made anew after each save.
struct Watches {
    watcher: RecommendedWatcher,
    content_folders: Vec<PathBuf>,
    other_folders: HashSet<PathBuf>,
    /// Each followed path, and each folder and link on the way to it.
    steps: HashSet<PathBuf>,
    failure: Option<BadInput>,
}

impl Watcher {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Outcome<Watcher> {
        let working_folder = env::current_dir().map_err(|error| cannot_watch(Path::new("."), error))?;
        let absolute = |path: &Path| match path.metadata() {
            Ok(_) => Ok(working_folder.join(path)),
            Err(error) => Err(cannot_watch(path, error)),
        };
        let roots = paths.into_iter().map(absolute).collect::<Outcome<Vec<_>>>()?;
        let (sender, events) = channel();
        let mut watches = Watches::new(sender.clone(), &roots)?;
        watches.failure.take().map_or(Ok(()), Err)?;
        Ok(Watcher { sender, events, working_folder, roots, files: BTreeSet::new(), watches })
    }

    /// Reads content, and from then on also watches the files that it imports, even those that are broken or missing.
    pub fn read(&mut self, layers: &[&Path]) -> Outcome<Content> {
        let mut content = Content::read_layers(layers)?;
        // An import may have been saved between being read and being watched.
        while self.follow(content.files().iter().map(PathBuf::as_path)) {
            content = Content::read_layers(layers)?;
        }
        self.watches.failure.take().map_or(Ok(content), Err)
    }

    /// Returns whether any of the files is new.
    fn follow<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> bool {
        let before = self.files.len();
        for file in files.map(|file| self.working_folder.join(file)) {
            if self.files.insert(file.clone()) {
                self.watches.follow(&file);
            }
        }
        self.files.len() > before
    }

    pub fn wait_for_save(&mut self) {
        let _first = self.events.iter().find(|event| self.watches.matters(event));
        let mut over = Instant::now() + QUIET;
        while let Some(left) = over.checked_duration_since(Instant::now())
            && let Ok(event) = self.events.recv_timeout(left)
        {
            if self.watches.matters(&event) {
                over = Instant::now() + QUIET;
            }
        }
        match Watches::new(self.sender.clone(), &self.roots) {
            Ok(watches) => self.watches = watches,
            Err(failure) => self.watches.failure = Some(failure),
        }
        self.files.iter().for_each(|file| self.watches.follow(file));
        // The working folder may be among those made again. While it is missing, loading says so.
        _ = env::set_current_dir(&self.working_folder);
    }
}

impl Watches {
    fn new(sender: Sender<notify::Result<Event>>, roots: &[PathBuf]) -> Outcome<Watches> {
        let pass_on = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                _ = sender.send(event);
            }
        };
        let watcher = notify::recommended_watcher(pass_on)
            .map_err(|error| BadInput::new(format!("cannot watch for changes: {error}")))?;
        let (content_folders, other_folders, steps) = Default::default();
        let mut watches = Watches { watcher, content_folders, other_folders, steps, failure: None };
        for root in roots {
            watches.follow(root);
            if let Some(folder) = root.canonicalize().ok().filter(|folder| folder.is_dir()) {
                watches.watch(&folder, RecursiveMode::Recursive);
                watches.content_folders.push(folder);
            }
        }
        Ok(watches)
    }

    /// Watches the folders above `path`, and above what it links to.
    fn follow(&mut self, path: &Path) {
        self.follow_steps(path);
        if let Ok(target) = path.canonicalize() {
            self.follow_steps(&target);
        }
    }

    /// Goes from the top down, so that a folder which is made meanwhile is either found or heard of.
    fn follow_steps(&mut self, path: &Path) {
        for step in Vec::from_iter(path.ancestors()).into_iter().rev() {
            let (Some(folder), Some(name)) = (step.parent(), step.file_name()) else { continue };
            let Ok(folder) = folder.canonicalize() else { return };
            self.steps.insert(folder.join(name));
            if self.content_folders.iter().any(|content| folder.starts_with(content))
                || !self.other_folders.insert(folder.clone())
            {
                continue;
            }
            if step == path && !path.is_dir() {
                self.watch(&folder, RecursiveMode::NonRecursive);
            } else {
                // Saves are heard without it, and a folder far above may not be ours to read.
                _ = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            }
        }
    }

    fn watch(&mut self, folder: &Path, mode: RecursiveMode) {
        let Err(error) = self.watcher.watch(folder, mode) else { return };
        match &error.kind {
            // It has just gone, which the folder above it will tell.
            ErrorKind::PathNotFound => {}
            ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            _ => self.failure = Some(cannot_watch(folder, error)),
        }
    }

    fn matters(&self, event: &notify::Result<Event>) -> bool {
        let Ok(event) = event else { return false };
        let is_edit = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let is_of_file = is_edit
            || matches!(
                event.kind,
                EventKind::Create(CreateKind::File) | EventKind::Remove(RemoveKind::File)
            );
        let is_content = |path: &PathBuf| {
            let is_sought = Content::is_content_file(path);
            // Only the event can tell whether what has gone was a folder.
            let may_be_folder = path.is_dir() || !is_of_file && !path.exists();
            let is_relevant =
                self.steps.contains(path) || self.is_searched(path) && (is_sought || may_be_folder);
            // Some systems call a folder edited whenever anything in it is.
            is_relevant && !(is_edit && path.is_dir())
        };
        event.need_rescan() || event.paths.iter().any(is_content)
    }

    /// Whether loading looks for content at `path`.
    fn is_searched(&self, path: &Path) -> bool {
        let mut insides = self.content_folders.iter().filter_map(|folder| path.strip_prefix(folder).ok());
        insides.any(|inside| inside.iter().all(|name| !name.as_encoded_bytes().starts_with(b".")))
    }
}

fn cannot_watch(path: &Path, error: impl std::error::Error) -> BadInput {
    BadInput::new(format!("cannot watch {}: {error}", path.display()))
}

/// How a command gets its content.
pub type Load<'a> = &'a mut dyn FnMut(&[&Path]) -> Outcome<Content>;

/// Does `job` once or, with `watch`, again after every save for as long as anyone reads the output.
pub fn once_or_watching<'a>(
    watch: bool,
    paths: impl IntoIterator<Item = &'a Path>,
    output: &mut Output,
    mut job: impl FnMut(Load, &mut Output) -> Outcome,
) -> Outcome {
    if !watch {
        return job(&mut |layers| Ok(Content::read_layers(layers)?), output);
    }
    let mut watcher = Watcher::new(paths)?;
    loop {
        let outcome = job(&mut |layers| watcher.read(layers), output);
        let status = output.conclude(outcome);
        if output.is_closed() {
            return Ok(status);
        }
        output.aside("\nWatching for changes; Ctrl-C stops.\n");
        watcher.wait_for_save();
    }
}
