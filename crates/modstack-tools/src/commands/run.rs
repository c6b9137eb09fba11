//! `modstack run`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use modstack::limits::FILE_BYTES;

use super::flags::{Layers, Limits};
use crate::Tools;
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;
use crate::report::{JsonTimeline, QuietTimeline, Record, TextTimeline};
use crate::scenario::{Observer, Script, Settings, Source, play};
use crate::watch::once_or_watching;

const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct Run {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The scenario to run [default: every one]
    scenario: Option<String>,
    /// Run the commands in FILE (- is standard input), after SCENARIO if one is named
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Keep only what `print` and `explain` give
    #[arg(long, short)]
    quiet: bool,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// Use this seed in place of the scenario's own, as `sim` does
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also write a recording of the scenario, for `replay`
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    record: Option<PathBuf>,
    /// Run again whenever the content or the script is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    layers: Layers,
}

impl Run {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let script_file = self.script.as_deref().filter(|&path| path != Path::new(STANDARD_INPUT));
        // Standard input can be read only once, however often the content is saved.
        let piped = match (&self.script, script_file) {
            (Some(_), None) => Some(("<stdin>".to_owned(), read_script("standard input", Ok(io::stdin()))?)),
            _ => None,
        };
        let layers = self.layers.after(&self.path);
        once_or_watching(self.watch, script_file.into_iter().chain(layers.clone()), output, |load, output| {
            let project = Project::check(&load(&layers)?)?;
            let commands = match script_file {
                Some(path) => {
                    let name = path.display().to_string();
                    let text = read_script(&name, File::open(path))?;
                    Some((name, text))
                }
                None => piped.clone(),
            };
            let source = commands.as_ref().map(|(file, text)| Source { file, first_line: 1, text });
            self.run_all(tools, &project, source, output)
        })
    }

    fn run_all(
        &self,
        tools: &Tools,
        project: &Project,
        commands: Option<Source>,
        output: &mut Output,
    ) -> Outcome {
        let named = self.scenario.as_deref().map(|name| project.scenario(name)).transpose()?;
        let extended;
        let scripts = match (named, commands) {
            (_, Some(source)) => {
                let start = named.cloned().unwrap_or_else(|| Script::new(source.file));
                extended = start.extended(&project.rules, source)?;
                std::slice::from_ref(&extended)
            }
            (Some(script), None) => std::slice::from_ref(script),
            (None, None) => &project.scenarios,
        };
        if let Some(path) = &self.record {
            project.refuse_to_overwrite(path)?;
            if scripts.len() != 1 {
                return Err(BadInput::new("a recording holds one scenario; name it"));
            }
        }
        if scripts.is_empty() {
            output.aside("The content has no `[scenarios]`. Add one, or give commands with --script.");
        }
        let mut status = Status::Fine;
        for (index, script) in scripts.iter().enumerate() {
            match (self.quiet, self.json) {
                (true, _) => {}
                (false, true) => output.json(&Record::Scenario { name: &script.name }),
                (false, false) => {
                    output.line(format_args!("{}── {} ──", if index > 0 { "\n" } else { "" }, script.name))
                }
            }
            status = status.max(self.run(tools, project, script, output)?);
        }
        Ok(status)
    }

    fn run(&self, tools: &Tools, project: &Project, script: &Script, output: &mut Output) -> Outcome {
        let settings = Settings {
            seed: self.seed,
            trace: !self.quiet,
            record: self.record.is_some(),
            ..self.limits.settings(tools)
        };
        let observer: &mut dyn Observer = match (self.json, self.quiet) {
            (true, quiet) => &mut JsonTimeline { output, quiet },
            (false, true) => &mut QuietTimeline(output),
            (false, false) => &mut TextTimeline::new(output),
        };
        let played = play(&project.rules, script, &settings, observer)?;
        if let Some((path, recorder)) = self.record.as_ref().zip(played.stage.recorder) {
            std::fs::write(path, recorder.to_bytes()).map_err(|error| BadInput::cannot_write(path, error))?;
        }
        let Some(failure) = played.failure else { return Ok(Status::Fine) };
        if self.json {
            output.json(&Record::from(&*failure));
        }
        output.aside(format_args!("\nFAILED  {}\n\n{failure}", script.name));
        Ok(Status::ScenarioFailed)
    }
}

fn read_script(name: &str, reader: io::Result<impl Read>) -> Outcome<String> {
    let mut text = String::new();
    let mut decoder = DecodeReaderBytesBuilder::new();
    reader
        .and_then(|reader| {
            decoder.strip_bom(true).build(reader).take(FILE_BYTES as u64 + 1).read_to_string(&mut text)
        })
        .map_err(|error| BadInput::new(format!("cannot read {name}: {error}")))?;
    if text.len() > FILE_BYTES {
        return Err(BadInput::new(format!("{name} is longer than the limit of {FILE_BYTES} bytes")));
    }
    // A lone CR ends a line too, or an opening comment would hide the whole script.
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
