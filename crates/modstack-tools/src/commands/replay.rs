//! `modstack replay`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use modstack::limits;

use super::flags::Layers;
use crate::Tools;
use crate::output::{BadInput, Outcome, Output, Status, counted};
use crate::project::Project;

#[derive(clap::Args)]
pub struct Replay {
    /// A content file, a folder of them, or a pack
    content: PathBuf,
    /// A recording from `run --record`, or from a game
    file: PathBuf,
    /// Content that the game reloaded to while it recorded, with the same layers; give it once for each
    #[arg(long, value_name = "PATH")]
    reloaded: Vec<PathBuf>,
    #[command(flatten)]
    layers: Layers,
}

impl Replay {
    pub fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        let mut world = tools.settings.new_world(&Project::load(&self.layers.after(&self.content))?.rules)?;
        let cannot = |error: &dyn std::error::Error| {
            BadInput::new(format!("cannot replay {}: {error}", self.file.display()))
        };
        let bytes = read_stored(&self.file, "replay")?;
        let replay = modstack::Replay::from_bytes(&bytes).map_err(|error| cannot(&error))?;
        let reloaded = self.reloaded.iter().map(|path| Ok(Project::load(&self.layers.after(path))?.rules));
        let reloaded = reloaded.collect::<Outcome<Vec<_>>>()?;
        let has_changed = replay.fingerprint() != world.rules().fingerprint();
        let divergence = replay.run_with_reloads(&mut world, &reloaded).map_err(|error| cannot(&error))?;

        if has_changed {
            output.aside("note: the content has changed since this was recorded");
        }
        let Some(divergence) = divergence else {
            output.line(format_args!(
                "{} replayed, with no difference",
                counted(replay.commands().len(), "step")
            ));
            return Ok(Status::Fine);
        };
        output.line(format_args!("at time {}, {divergence}", world.now()));
        Ok(Status::ScenarioFailed)
    }
}

/// Reads a save or a replay, in order to do what `verb` says.
pub fn read_stored(path: &Path, verb: &str) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the engine to refuse it.
    File::open(path)
        .and_then(|file| file.take(limits::SAVE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| BadInput::new(format!("cannot {verb} {}: {error}", path.display())))?;
    Ok(bytes)
}
