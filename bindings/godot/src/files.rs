//! Content from Godot's paths, in a project and in an exported game alike.

use std::collections::BTreeSet;
use std::time::SystemTime;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::obj::EngineEnum;
use modstack::limits::{FILE_BYTES, PACK_FILES};
use modstack::{Checked, Content, ContentError, Diagnostic, Severity};
use modstack_named::Value;

use crate::host;

pub const CONTENT_SETTING: &str = "modstack/content/path";
pub const DEFAULT_CONTENT: &str = "res://content";

pub fn project_content() -> String {
    host::setting(CONTENT_SETTING, DEFAULT_CONTENT.to_owned())
}

/// An error or a warning about content.
#[derive(Clone)]
pub struct Finding {
    pub is_error: bool,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
    /// With its place and its source line.
    pub text: String,
}

impl Finding {
    fn of(diagnostic: &Diagnostic) -> Finding {
        Finding {
            is_error: diagnostic.severity() == Severity::Error,
            file: respelt(diagnostic.file()),
            line: diagnostic.line(),
            column: diagnostic.column(),
            message: respelt(diagnostic.message()),
            text: respelt(&diagnostic.to_string()),
        }
    }

    pub fn about(file: &str, message: String) -> Finding {
        let text = format!("{file}: {message}");
        Finding { is_error: true, file: file.to_owned(), line: 0, column: 0, message, text }
    }

    /// On one line, with its place.
    pub fn summary(&self) -> String {
        let Finding { file, line, message, .. } = self;
        if *line == 0 { format!("{file}: {message}") } else { format!("{file}:{line}: {message}") }
    }

    pub fn to_value(&self) -> Value {
        let severity = if self.is_error { "error" } else { "warning" };
        Value::record([
            ("severity", Value::Name(severity.to_owned())),
            ("file", Value::Text(self.file.clone())),
            ("line", Value::Int(self.line.into())),
            ("column", Value::Int(self.column.into())),
            ("message", Value::Text(self.message.clone())),
            ("text", Value::Text(self.text.clone())),
        ])
    }
}

fn findings(error: ContentError) -> Vec<Finding> {
    error.diagnostics().iter().map(Finding::of).collect()
}

/// The engine writes a path with single slashes.
fn respelt(text: &str) -> String {
    text.replace("res://", "res:/").replace("res:/", "res://")
}

/// A game's layers, and the files that they were last made of.
#[derive(Default)]
pub struct Sources {
    roots: Vec<String>,
    imports: BTreeSet<String>,
    stamps: Vec<Stamp>,
}

type Stamp = (String, Option<(SystemTime, u64)>);

impl Sources {
    pub fn new(roots: Vec<String>) -> Sources {
        Sources { roots, ..Sources::default() }
    }

    pub fn roots(&self) -> &[String] {
        &self.roots
    }

    /// Those of the latest [`read`](Self::read), imports included.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.stamps.iter().map(|(file, _)| file.as_str())
    }

    pub fn have_changed(&self) -> bool {
        self.stamp() != self.stamps
    }

    fn stamp(&self) -> Vec<Stamp> {
        let listed = self.roots.iter().flat_map(|root| list(root).unwrap_or_default());
        let stamp = |file: String| {
            let facts = std::fs::metadata(host::on_disk(&file)).and_then(|it| Ok((it.modified()?, it.len())));
            (file, facts.ok())
        };
        listed.chain(self.imports.iter().cloned()).map(stamp).collect()
    }

    pub fn compile(&mut self) -> Result<(Checked, Vec<Finding>), Vec<Finding>> {
        let checked = self.read()?.check().map_err(findings)?;
        let warnings = checked.warnings().iter().map(Finding::of).collect();
        Ok((checked, warnings))
    }

    pub fn read(&mut self) -> Result<Content, Vec<Finding>> {
        // Stamps from before the read make a file that is saved meanwhile count as changed.
        self.stamps = self.stamp();
        let known = self.imports.len();
        let content = self.gather();
        if self.imports.len() != known {
            self.stamps = self.stamp();
        }
        content
    }

    fn gather(&mut self) -> Result<Content, Vec<Finding>> {
        let mut content = Content::new();
        for (index, root) in self.roots.iter().enumerate() {
            // Only the engine's own reader can keep a stranger's mod from leaving its folder by a link.
            if !root.starts_with("res://") {
                let path = host::on_disk(root);
                let read = if index == 0 { Content::read(path) } else { content.read_layer(path) };
                content = read.map_err(findings)?;
                self.imports.extend(content.imports().iter().map(|name| respelt(name)));
                continue;
            }
            if index > 0 {
                content = content.layer(Content::new());
            }
            content = content.root(root);
            for file in list(root).map_err(|why| vec![Finding::about(root, why)])? {
                content = content.file(&file, bytes(&file).map_err(|why| vec![Finding::about(&file, why)])?);
            }
            for file in content.imports().iter().map(|name| respelt(name)) {
                // The engine reports one that is missing, at the line that imports it.
                if let Ok(bytes) = bytes(&file) {
                    content = content.file(&file, bytes);
                }
                self.imports.insert(file);
            }
        }
        Ok(content)
    }
}

/// The content and translations in a folder, or else the one file.
fn list(root: &str) -> Result<Vec<String>, String> {
    if !host::is_folder(root) {
        return Ok(vec![root.to_owned()]);
    }
    let (mut files, mut folders, mut visits) = (Vec::new(), vec![root.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        let [names, inner] = host::entries(&folder);
        visits += 1 + names.len();
        if visits > PACK_FILES {
            return Err(format!("it holds more than {PACK_FILES} files and folders"));
        }
        let slash = if folder.ends_with('/') { "" } else { "/" };
        let within = |name: String| (!name.starts_with('.')).then(|| format!("{folder}{slash}{name}"));
        files.extend(names.into_iter().filter(|name| Content::is_content_file(name)).filter_map(within));
        folders.extend(inner.into_iter().filter_map(within));
    }
    files.sort();
    if files.is_empty() { Err("this folder has no .toml files".to_owned()) } else { Ok(files) }
}

pub fn bytes(path: &str) -> Result<Vec<u8>, String> {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        let why = godot::global::error_string(FileAccess::get_open_error().ord().into());
        return Err(format!("cannot read this content: {}", why.to_lower()));
    };
    // One byte past the limit is enough for the engine to refuse the file.
    let length = file.get_length().min(FILE_BYTES as u64 + 1);
    Ok(file.get_buffer(length.cast_signed()).to_vec())
}
