//! Flags that several subcommands take.

use std::path::{Path, PathBuf};

use crate::Tools;
use crate::scenario::{self, Settings};

/// The layers that a command loads after its own path.
#[derive(clap::Args)]
pub struct Layers {
    /// A DLC or a mod to load after the content: a folder, a file or a pack; give it once for each, in order
    #[arg(long = "layer", value_name = "PATH")]
    later: Vec<PathBuf>,
}

impl Layers {
    /// `first`, and then these.
    pub fn after<'a>(&'a self, first: &'a Path) -> Vec<&'a Path> {
        [first].into_iter().chain(self.paths()).collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.later.iter().map(PathBuf::as_path)
    }

    /// The content as a command line would name it.
    pub fn spelt_after(&self, first: &Path) -> String {
        self.paths()
            .fold(first.display().to_string(), |text, path| format!("{text} --layer {}", path.display()))
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Limits {
    /// Fail a scenario once its `repeat` blocks have run this many lines
    #[arg(long, value_name = "N", default_value_t = scenario::Limits::DEFAULT.max_steps)]
    max_steps: u64,
    /// Fail a scenario once it has fired this many timers
    #[arg(long, value_name = "N", default_value_t = scenario::Limits::DEFAULT.max_timers)]
    max_timers: u64,
}

impl Limits {
    pub fn settings(self, tools: &Tools) -> Settings {
        let Limits { max_steps, max_timers } = self;
        Settings { limits: scenario::Limits { max_steps, max_timers }, ..tools.settings.clone() }
    }
}

/// The usual spelling of a language's tag.
pub fn language(written: &str) -> Result<String, &'static str> {
    let is_plain = !written.contains(['.', '/', '\\']);
    let tag = modstack::Content::language_of_file(format!("{written}.ftl")).filter(|_| is_plain);
    tag.ok_or("expected a language's tag, such as `de` or `pt-BR`")
}
