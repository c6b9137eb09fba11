//! `modstack ids`

use std::fs;
use std::path::PathBuf;

use modstack::IdLanguage;

use super::flags::Layers;
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;

#[derive(clap::Args)]
pub struct Ids {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The language to write
    #[arg(long, ignore_case = true)]
    lang: Language,
    /// Write this file instead of printing, and leave it untouched if it is current
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    layers: Layers,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    #[value(aliases = ["cpp", "c++"])]
    C,
    #[value(aliases = ["cs", "c#"])]
    Csharp,
    #[value(aliases = ["gd", "godot"])]
    Gdscript,
}

impl Ids {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let project = Project::load(&self.layers.after(&self.path))?;
        let source = project.rules.generate_ids(match self.lang {
            Language::Rust => IdLanguage::Rust,
            Language::C => IdLanguage::C,
            Language::Csharp => IdLanguage::CSharp,
            Language::Gdscript => IdLanguage::GdScript,
        });
        match &self.out {
            None => output.line(source.trim_end()),
            // A newer time on the file would have the game compiled again for nothing.
            Some(path) if path.is_file() && fs::read(path).is_ok_and(|old| old == source.as_bytes()) => {}
            Some(path) => {
                project.refuse_to_overwrite(path)?;
                fs::write(path, source).map_err(|error| BadInput::cannot_write(path, error))?;
            }
        }
        Ok(Status::Fine)
    }
}
