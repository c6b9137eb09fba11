//! `modstack new`

use std::fs;
use std::path::PathBuf;

use modstack::Content;

use crate::output::{BadInput, Outcome, Output, Status};

#[derive(clap::Args)]
pub struct New {
    /// A folder that is empty or does not exist yet
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let shown = self.folder.display();
        let cannot = |error| BadInput::cannot_write(&self.folder, error);
        fs::create_dir_all(&self.folder).map_err(cannot)?;
        // Hidden entries, such as those of a new repository, are no content and cannot be overwritten.
        for entry in fs::read_dir(&self.folder).map_err(cannot)? {
            if !entry.map_err(cannot)?.file_name().to_string_lossy().starts_with('.') {
                return Err(BadInput::new(format!("{shown} is not empty; name a new folder")));
            }
        }
        let files = [
            ("rules.toml", include_str!("../../template/rules.toml")),
            ("scenarios.toml", include_str!("../../template/scenarios.toml")),
            ("modstack.schema.json", &Content::schema()),
        ];
        for (name, text) in files {
            let path = self.folder.join(name);
            fs::write(&path, text).map_err(|error| BadInput::cannot_write(&path, error))?;
        }
        output.line(format_args!(
            "Made {shown}. Start with rules.toml, and try:\n\n  \
             modstack test {shown}\n  modstack run {shown} potion\n  modstack sim {shown} duel\n  modstack studio {shown}"
        ));
        Ok(Status::Fine)
    }
}
