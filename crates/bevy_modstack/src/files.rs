//! Content as assets: one for each file, so that Bevy's own watcher reloads them, imports included.

use std::collections::BTreeMap;

use bevy_asset::io::{AssetSourceId, Reader};
use bevy_asset::{
    Asset, AssetEvent, AssetLoadFailedEvent, AssetLoader, AssetPath, AssetServer, Assets, AsyncReadExt,
    Handle, LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::TypePath;
use bevy_time::{Real, Time};
use modstack::Content;
use modstack::limits::FILE_BYTES;

use crate::listing::Listing;
use crate::loading::Incoming;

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
        let mut bytes = Vec::new();
        // One byte past the limit is enough for the engine to refuse the file.
        reader.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(ContentFile(bytes))
    }
}

/// Where content comes from, and the handles that keep it loaded and watched.
#[derive(Resource)]
pub(crate) struct Sources {
    roots: Vec<Listing>,
    handles: BTreeMap<String, Handle<ContentFile>>,
    is_stale: bool,
}

/// Why the files do not make content yet.
enum Lack {
    Loading,
    Unreadable(String),
}

impl Sources {
    pub fn new(paths: &[AssetPath<'static>]) -> Sources {
        Sources {
            roots: paths.iter().cloned().map(Listing::new).collect(),
            handles: BTreeMap::new(),
            is_stale: true,
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Library<'w> {
    server: Res<'w, AssetServer>,
    files: Res<'w, Assets<ContentFile>>,
}

impl Library<'_> {
    fn lack(&self, path: &AssetPath<'_>, handle: &Handle<ContentFile>) -> Lack {
        match self.server.load_state(handle) {
            LoadState::Failed(error) => Lack::Unreadable(format!("cannot read `{path}`: {error}")),
            // The server answers a path that it does not approve with a handle to nothing.
            _ if handle.path().is_none() => Lack::Unreadable(format!("`{path}` is outside the asset folder")),
            _ => Lack::Loading,
        }
    }

    /// Asks for all of `paths` before it waits for any.
    fn add(
        &self,
        content: Content,
        paths: &[AssetPath<'static>],
        handles: &mut BTreeMap<String, Handle<ContentFile>>,
    ) -> Result<Content, Lack> {
        for path in paths {
            // Asking again for a file that failed would fail again, and count as a change, for ever.
            handles.entry(path.to_string()).or_insert_with(|| self.server.load(path.clone()));
        }
        paths.iter().try_fold(content, |content, path| {
            let handle = &handles[&path.to_string()];
            let file = self.files.get(handle).ok_or_else(|| self.lack(path, handle))?;
            Ok(content.file(path.path().to_string_lossy(), &file.0))
        })
    }

    fn gather(&self, Sources { roots, handles, .. }: &mut Sources) -> Result<Content, Lack> {
        let mut content = Content::new();
        for root in roots.iter() {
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
    let relisted = sources.roots.iter_mut().map(|root| root.update(&library.server, time.elapsed()));
    let relisted = relisted.filter(|&has_changed| has_changed).count();
    sources.is_stale |= relisted + changes.files.read().count() + changes.failures.read().count() > 0;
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
