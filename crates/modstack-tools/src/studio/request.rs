//! The bodies of the page's questions.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::output::{BadInput, Outcome};

/// What a question about one moment may name. Each question uses a few of these.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    pub frame: usize,
    pub entity: String,
    pub attribute: String,
    pub item: String,
    pub hit: u64,
    /// Part of the names to find.
    pub search: String,
    /// Entities that the timeline must have.
    pub also: Vec<String>,
    pub command: String,
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Outcome<T> {
    serde_json::from_slice(body).map_err(|error| BadInput::new(format!("cannot read the request: {error}")))
}
