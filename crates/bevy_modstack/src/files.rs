//! Content as assets: one for each file, so that Bevy's own watcher reloads them, imports included.
//!
//! Bevy's asset processor ties each file to the one loader for its extension, or else forbids loading it, but it
//! copies the file either way. So processed content is read from those copies, with no loader.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use bevy_asset::io::{AssetSourceId, Reader};
use bevy_asset::processor::AssetProcessor;
use bevy_asset::{
    Asset, AssetEvent, AssetLoadFailedEvent, AssetLoader, AssetPath, AssetServer, AssetServerMode, Assets,
    AsyncReadExt, Handle, LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::TypePath;
use bevy_time::{Real, Time};
use modstack::Content;
use modstack::limits::FILE_BYTES;

use crate::listing::Listing;
use crate::loading::Incoming;
use crate::polled::Polled;

/// The bytes of a content file or of one that it imports.
#[derive(Asset, TypePath)]
pub(crate) struct ContentFile(Vec<u8>);

/// It claims no extension, which leaves `.toml` to the game's own loaders. Its files are asked for by type.
#[derive(TypePath)]
pub(crate) struct ContentFileLoader;

impl AssetLoader for ContentFileLoader {
    type Asset = ContentFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<ContentFile> {
        read_bounded(reader).await.map(ContentFile)
    }
}

async fn read_bounded(reader: &mut dyn Reader) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the engine to refuse the file.
    reader.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

async fn read_processed(server: &AssetServer, path: &AssetPath<'static>) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut reader = server.get_source(path.source())?.processed_reader()?.read(path.path()).await?;
    Ok(read_bounded(&mut *reader).await?)
}

/// What keeps one file loaded and watched.
enum Held {
    Asset(Handle<ContentFile>),
    Processed(AssetPath<'static>, Polled<Result<Arc<[u8]>, String>>),
}

impl Held {
    fn new(server: &AssetServer, path: &AssetPath<'static>) -> Held {
        match server.mode() {
            AssetServerMode::Unprocessed => Held::Asset(server.load(path.clone())),
            AssetServerMode::Processed if path.is_unapproved() => {
                Held::Processed(path.clone(), Polled::fixed(Err(outside(path))))
            }
            AssetServerMode::Processed => Held::Processed(path.clone(), Polled::new()),
        }
    }

    /// Returns whether a processed file has changed. Bevy itself tells of the others.
    fn update(&mut self, server: &AssetServer, now: Duration) -> bool {
        let Held::Processed(path, bytes) = self else { return false };
        bytes.update(server, now, |server| {
            let path = path.clone();
            async move {
                read_processed(&server, &path).await.map(Arc::from).map_err(|error| unreadable(&path, error))
            }
        })
    }
}

fn unreadable(path: &AssetPath<'_>, error: impl std::fmt::Display) -> String {
    format!("cannot read `{path}`: {error}")
}

fn outside(path: &AssetPath<'_>) -> String {
    format!("`{path}` is outside the asset folder")
}

/// Where content comes from, and the handles that keep it loaded and watched.
#[derive(Resource)]
pub(crate) struct Sources {
    /// Those of each layer.
    roots: Vec<Vec<Listing>>,
    handles: BTreeMap<String, Held>,
    is_stale: bool,
}

/// Why the files do not make content yet.
enum Lack {
    Loading,
    Unreadable(String),
}

impl Sources {
    pub fn new(layers: &[Vec<AssetPath<'static>>]) -> Sources {
        Sources {
            roots: layers.iter().map(|paths| paths.iter().cloned().map(Listing::new).collect()).collect(),
            handles: BTreeMap::new(),
            is_stale: true,
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Library<'w> {
    server: Res<'w, AssetServer>,
    files: Res<'w, Assets<ContentFile>>,
    processor: Option<Res<'w, AssetProcessor>>,
}

impl Library<'_> {
    fn lack(&self, path: &AssetPath<'_>, handle: &Handle<ContentFile>) -> Lack {
        match self.server.load_state(handle) {
            LoadState::Failed(error) => Lack::Unreadable(unreadable(path, error)),
            // The server answers a path that it does not approve with a handle to nothing.
            _ if handle.path().is_none() => Lack::Unreadable(outside(path)),
            _ => Lack::Loading,
        }
    }

    /// Asks for all of `paths` before it waits for any.
    fn add(
        &self,
        content: Content,
        paths: &[AssetPath<'static>],
        handles: &mut BTreeMap<String, Held>,
    ) -> Result<Content, Lack> {
        for path in paths {
            // Asking again for a file that failed would fail again, and count as a change, for ever.
            handles.entry(path.to_string()).or_insert_with(|| Held::new(&self.server, path));
        }
        paths.iter().try_fold(content, |content, path| {
            let bytes: &[u8] = match &handles[&path.to_string()] {
                Held::Asset(handle) => &self.files.get(handle).ok_or_else(|| self.lack(path, handle))?.0,
                Held::Processed(_, bytes) => {
                    bytes.get().ok_or(Lack::Loading)?.as_ref().map_err(|why| Lack::Unreadable(why.clone()))?
                }
            };
            Ok(content.file(path.path().to_string_lossy(), bytes))
        })
    }

    fn gather(&self, Sources { roots, handles, .. }: &mut Sources) -> Result<Content, Lack> {
        let mut content = Content::new();
        for (index, roots) in roots.iter().enumerate() {
            if index > 0 {
                content = content.layer(Content::new());
            }
            content = self.gather_layer(content.root(roots[0].path().path()), roots, handles)?;
        }
        Ok(content)
    }

    fn gather_layer(
        &self,
        mut content: Content,
        roots: &[Listing],
        handles: &mut BTreeMap<String, Held>,
    ) -> Result<Content, Lack> {
        for root in roots {
            let files =
                root.files().ok_or(Lack::Loading)?.as_ref().map_err(|why| Lack::Unreadable(why.clone()))?;
            let source: AssetSourceId<'static> = root.path().source().clone_owned();
            let known = content.imports();
            content = self.add(content, files, handles)?;
            let imports = content.imports().into_iter().filter(|name| !known.contains(name));
            let imports: Vec<_> = imports
                .map(|name| AssetPath::from_path_buf(name.into()).with_source(source.clone()))
                .collect();
            content = self.add(content, &imports, handles)?;
        }
        Ok(content)
    }
}

#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's> {
    files: MessageReader<'w, 's, AssetEvent<ContentFile>>,
    failures: MessageReader<'w, 's, AssetLoadFailedEvent<ContentFile>>,
}

/// Compiles the content once a change to it has wholly arrived.
pub(crate) fn compile_changes(
    mut sources: ResMut<Sources>,
    mut changes: Changes,
    library: Library,
    time: Res<Time<Real>>,
    mut incoming: ResMut<Incoming>,
) {
    let Sources { roots, handles, .. } = &mut *sources;
    let has_processor = library.processor.is_some();
    let relisted =
        roots.iter_mut().flatten().map(|root| root.update(&library.server, has_processor, time.elapsed()));
    let reread = handles.values_mut().map(|held| held.update(&library.server, time.elapsed()));
    let polled = relisted.chain(reread).filter(|&has_changed| has_changed).count();
    sources.is_stale |= polled + changes.files.read().count() + changes.failures.read().count() > 0;
    if !sources.is_stale {
        return;
    }
    incoming.0 = Some(match library.gather(&mut sources) {
        Err(Lack::Loading) => return,
        Err(Lack::Unreadable(message)) => Err(message),
        Ok(content) => content.compile().map_err(|error| error.to_string()),
    });
    sources.is_stale = false;
}
