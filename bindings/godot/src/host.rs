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
