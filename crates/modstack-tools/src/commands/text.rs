//! `modstack text`

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use modstack::{Content, Rules};

use super::flags::{Layers, language};
use crate::output::{BadInput, Outcome, Output, Status};

/// How many ids of one sort are listed without `--check`.
const LISTED: usize = 5;

#[derive(clap::Args)]
pub struct Text {
    /// A folder of content. With `--layer`, the translation goes into the last layer
    path: PathBuf,
    /// The language, such as `de` or `pt-BR`
    #[arg(long, value_parser = language)]
    lang: String,
    /// Write nothing, list all that is missing or stale, and fail if anything is
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    layers: Layers,
}

impl Text {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let folder = self.layers.paths().last().unwrap_or(&self.path);
        let content = Content::read_layers(self.layers.after(&self.path))?;
        let rules = content.compile()?;
        if !folder.is_dir() {
            return Err(BadInput::new(format!(
                "{} is no folder, so a translation cannot go into it",
                folder.display()
            )));
        }
        let is_ours = |file: &PathBuf| modstack::tooling::language_of_file(file).as_ref() == Some(&self.lang);
        let mut files: Vec<_> =
            content.files().into_iter().filter(|file| file.starts_with(folder) && is_ours(file)).collect();
        // What is missing goes into the file that has nothing but the language in its name, if there is one.
        files.sort_by_key(|file| file.file_name().map(|name| name.len()));
        if files.is_empty() {
            files.push(folder.join(format!("{}.ftl", self.lang)));
        }
        let mut is_whole = true;
        for (nth, file) in files.iter().enumerate() {
            is_whole &= self.revise(&rules, file, nth == 0, output)?;
        }
        Ok(if self.check && !is_whole { Status::ScenarioFailed } else { Status::Fine })
    }

    /// Returns whether nothing is missing or stale.
    fn revise(&self, rules: &Rules, file: &Path, takes_blanks: bool, output: &mut Output) -> Outcome<bool> {
        let old =
            read(file).map_err(|error| BadInput::new(format!("cannot read {}: {error}", file.display())))?;
        let revision = rules.revise_translation(&self.lang, &old)?;
        let (blanks, missing) =
            if takes_blanks { (revision.blanks(), revision.missing()) } else { ("", &[][..]) };
        let new = [revision.text(), blanks].concat();
        let new = if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
        if !self.check && new != old {
            replace(file, &new).map_err(|error| BadInput::cannot_write(file, error))?;
        }
        let findings = [("missing", missing), ("stale", revision.stale()), ("unused", revision.unused())];
        let counts = findings.map(|(word, ids)| format!("{} {word}", ids.len()));
        output.line(format_args!("{}: {}", file.display(), counts.join(", ")));
        for (word, ids) in findings {
            let listed = if self.check { ids.len() } else { ids.len().min(LISTED) };
            ids[..listed].iter().for_each(|id| output.line(format_args!("  {word}: {id}")));
            if listed < ids.len() {
                output.line(format_args!("  and {} more", ids.len() - listed));
            }
        }
        Ok(missing.is_empty() && revision.stale().is_empty())
    }
}

/// A file that is not there yet is empty.
fn read(file: &Path) -> io::Result<String> {
    let mut text = String::new();
    if file.try_exists()? {
        DecodeReaderBytes::new(File::open(file)?).read_to_string(&mut text)?;
    }
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// A translator's work must survive a full disk, so the old file stays until the new one is whole.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let draft = file.with_file_name(format!(".modstack-text-{}", std::process::id()));
    fs::write(&draft, text)
        .and_then(|()| fs::rename(&draft, file))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
