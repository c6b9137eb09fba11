//! Flags that several subcommands take.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use crate::Tools;
use crate::output::{BadInput, Outcome};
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

#[derive(Clone, Copy, clap::Args)]
pub struct Threads {
    /// How many threads to use; the results are the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Does `work` on that many, with a progress bar. It is given a function to call after each of its `runs`.
    pub fn run<T: Send>(
        self,
        runs: u64,
        work: impl FnOnce(&(dyn Fn() + Sync)) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        self.with_progress("runs", |progress| {
            progress.set_length(runs);
            work(&|| progress.inc(1))
        })
    }

    /// The same for work that sets the bar's length itself.
    pub fn with_progress<T: Send>(
        self,
        unit: &str,
        work: impl FnOnce(&ProgressBar) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let threads = threads.map_err(|error| BadInput::new(format!("cannot start threads: {error}")))?;
        let style =
            ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"));
        let progress = ProgressBar::no_length().with_style(style.map_err(BadInput::new)?);
        let outcome = threads.install(|| work(&progress));
        progress.finish_and_clear();
        outcome
    }
}

/// The usual spelling of a language's tag.
pub fn language(written: &str) -> Result<String, &'static str> {
    let is_plain = !written.contains(['.', '/', '\\']);
    let tag = modstack::tooling::language_of_file(format!("{written}.ftl")).filter(|_| is_plain);
    tag.ok_or("expected a language's tag, such as `de` or `pt-BR`")
}
