//! `modstack schema`

use std::path::PathBuf;

use modstack::Content;

use super::flags::Layers;
use crate::output::{BadInput, Outcome, Output, Status};

#[derive(clap::Args)]
pub struct Schema {
    /// Content whose names the schema should know: a file, a folder or a pack
    path: Option<PathBuf>,
    #[command(flatten)]
    layers: Layers,
}

impl Schema {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let schema = match &self.path {
            Some(path) => Content::read_layers(self.layers.after(path))?.schema_with_names()?,
            None if self.layers.paths().next().is_none() => Content::schema(),
            None => return Err(BadInput::new("`--layer` needs a PATH, which is the first layer")),
        };
        output.line(schema.trim_end());
        Ok(Status::Fine)
    }
}
