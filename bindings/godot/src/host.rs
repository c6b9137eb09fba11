//! What the add-on asks of Godot's classes that have no Rust types in this build.

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;

pub fn report(message: &str) {
    godot::global::push_error(&[message.trim_end().to_variant()]);
}

pub fn warn(message: &str) {
    godot::global::push_warning(&[message.trim_end().to_variant()]);
}

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// Calls a method of a singleton. Once that is gone, as the game quits, the answer is null.
pub fn ask(singleton: &str, method: &str, arguments: &[Variant]) -> Variant {
    Engine::singleton().get_singleton(singleton).map_or(Variant::nil(), |mut it| it.call(method, arguments))
}

/// The game's locale as a language tag: `pt_BR` is `pt-BR`.
pub fn language() -> String {
    ask("TranslationServer", "get_locale", &[]).to_string().replace('_', "-")
}

/// Where a `res://` or `user://` path is on the disk.
pub fn on_disk(path: &str) -> String {
    ask("ProjectSettings", "globalize_path", &[path.to_variant()]).to_string()
}

pub fn setting<T: ToGodot + FromGodot>(name: &str, default: T) -> T {
    ask("ProjectSettings", "get_setting", &[name.to_variant(), default.to_variant()])
        .try_to()
        .unwrap_or(default)
}

fn folders(method: &str, path: &str) -> Variant {
    ClassDb::singleton().class_call_static("DirAccess", method, &[path.to_variant()])
}

pub fn is_folder(path: &str) -> bool {
    folders("dir_exists_absolute", path).booleanize()
}

/// The names of the files in a folder, and those of the folders.
pub fn entries(folder: &str) -> [Vec<String>; 2] {
    ["get_files_at", "get_directories_at"].map(|method| {
        let names: PackedStringArray = folders(method, folder).try_to().unwrap_or_default();
        names.as_slice().iter().map(GString::to_string).collect()
    })
}

/// A node's `MultiplayerAPI`, while its peer is connected.
pub struct Multiplayer(Gd<Object>);

impl Multiplayer {
    pub const SERVER: i64 = 1;

    pub fn of(node: &Gd<Node>) -> Option<Multiplayer> {
        const CONNECTED: i64 = 2;
        let api: Gd<Object> = node.get("multiplayer").try_to().ok()?;
        let mut peer: Gd<Object> = api.get("multiplayer_peer").try_to().ok()?;
        (peer.call("get_connection_status", &[]).try_to::<i64>().ok()? == CONNECTED)
            .then_some(Multiplayer(api))
    }

    pub fn peers(&mut self) -> Vec<i64> {
        let peers: PackedInt32Array = self.0.call("get_peers", &[]).try_to().unwrap_or_default();
        peers.as_slice().iter().map(|&peer| peer.into()).collect()
    }

    pub fn sender(&mut self) -> i64 {
        self.0.call("get_remote_sender_id", &[]).try_to().unwrap_or_default()
    }

    /// Lets any peer call `method`, unreliably.
    pub fn allow(node: &mut Gd<Node>, method: &str) {
        const ANY_PEER: i64 = 1;
        const UNRELIABLE: i64 = 0;
        node.rpc_config(
            method,
            &vdict! { "rpc_mode" => ANY_PEER, "transfer_mode" => UNRELIABLE }.to_variant(),
        );
    }
}
