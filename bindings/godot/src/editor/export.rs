//! Puts content into an exported game. Godot would leave it out, since its files are no resources.

use std::collections::BTreeSet;

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin, ResourceLoader};
use godot::prelude::*;

use crate::files::{self, Sources};
use crate::host;

/// Layers that only scripts name, and that the export cannot find by itself.
pub const EXPORTED_SETTING: &str = "modstack/content/also_exported";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin, rename = ModstackExportPlugin)]
pub struct ContentExport {
    roots: BTreeSet<String>,
    files: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for ContentExport {
    fn get_name(&self) -> GString {
        "modstack".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        (self.roots, self.files) = Default::default();
        // A game whose worlds all name their own content need not have the project's.
        let own = files::project_content();
        if host::is_folder(&own) || FileAccess::file_exists(&own) {
            self.add_layer(own);
        }
        for root in host::setting(EXPORTED_SETTING, PackedStringArray::new()).as_slice() {
            self.add_layer(root.to_string());
        }
    }

    fn export_file(&mut self, path: GString, sort: GString, _features: PackedStringArray) {
        if sort == "PackedScene" {
            roots_in_scene(&path).into_iter().flatten().for_each(|root| self.add_layer(root));
        }
    }

    // Godot requires these three, and calls them only for a plugin that asks to customise.
    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }
}

impl ContentExport {
    fn add_layer(&mut self, root: String) {
        if !root.starts_with("res://") || !self.roots.insert(root.clone()) {
            return;
        }
        let mut sources = Sources::new(vec![root]);
        if let Err(findings) = sources.read() {
            return findings
                .iter()
                .for_each(|it| host::report(&format!("modstack: cannot export {}", it.summary())));
        }
        for file in sources.files() {
            if self.files.insert(file.to_owned()) {
                match files::bytes(file) {
                    Ok(bytes) => self.base_mut().add_file(file, &PackedByteArray::from(bytes), false),
                    Err(why) => host::report(&format!("modstack: cannot export {file}: {why}")),
                }
            }
        }
    }
}

/// The paths that a scene gives its worlds. A node from another scene, whose properties it overrides, has no type there.
fn roots_in_scene(path: &GString) -> Option<Vec<String>> {
    let mut state: Gd<Object> =
        ResourceLoader::singleton().load(path)?.call("get_state", &[]).try_to().ok()?;
    let mut ask =
        |method, places: &[i64]| state.call(method, &Vec::from_iter(places.iter().map(i64::to_variant)));
    let mut roots = Vec::new();
    for node in 0..ask("get_node_count", &[]).try_to().ok()? {
        if !matches!(&*ask("get_node_type", &[node]).to_string(), "ModstackWorld" | "") {
            continue;
        }
        for property in 0..ask("get_node_property_count", &[node]).try_to().ok()? {
            let value = ask("get_node_property_value", &[node, property]);
            match &*ask("get_node_property_name", &[node, property]).to_string() {
                "content_path" => roots.push(value.to_string()),
                "layer_paths" => {
                    let paths: PackedStringArray = value.try_to().unwrap_or_default();
                    roots.extend(paths.as_slice().iter().map(GString::to_string));
                }
                _ => {}
            }
        }
    }
    Some(roots)
}
