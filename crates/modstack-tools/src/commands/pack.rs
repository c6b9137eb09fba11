//! `modstack pack`

use std::fs;
use std::path::PathBuf;

use modstack::Content;

use crate::output::{BadInput, Outcome, Output, Status, counted};
use crate::project::refuse_to_overwrite;

#[derive(clap::Args)]
pub struct Pack {
    /// A content file, or a folder of them; a mod needs no base
    path: PathBuf,
    /// The zip file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

impl Pack {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let content = Content::read(&self.path)?;
        let (bytes, files) = (content.pack()?, content.files());
        refuse_to_overwrite(&files, &self.out)?;
        fs::write(&self.out, bytes).map_err(|error| BadInput::cannot_write(&self.out, error))?;
        output.line(format_args!("{}: {}", self.out.display(), counted(files.len(), "file")));
        Ok(Status::Fine)
    }
}
