//! The add-on's project settings. Godot starts an extension's plugin by itself, so there is nothing to enable.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::export::{ContentExport, EXPORTED_SETTING};
use crate::files::{CONTENT_SETTING, DEFAULT_CONTENT};
use crate::host;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin, rename = ModstackEditorPlugin)]
struct Plugin {
    export: Option<Gd<ContentExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for Plugin {
    fn enter_tree(&mut self) {
        declare(CONTENT_SETTING, DEFAULT_CONTENT.to_variant(), PropertyHint::DIR);
        declare(EXPORTED_SETTING, PackedStringArray::new().to_variant(), PropertyHint::NONE);
        let export = ContentExport::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

fn declare(setting: &str, default: Variant, hint: PropertyHint) {
    let tell = |method, value: Variant| host::ask("ProjectSettings", method, &[setting.to_variant(), value]);
    if !host::ask("ProjectSettings", "has_setting", &[setting.to_variant()]).booleanize() {
        tell("set_setting", default.clone());
    }
    let info = vdict! { "name" => setting, "type" => default.get_type().ord, "hint" => hint.ord() };
    host::ask("ProjectSettings", "add_property_info", &[info.to_variant()]);
    tell("set_initial_value", default);
    tell("set_as_basic", true.to_variant());
}
