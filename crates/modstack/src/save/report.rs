//! What no longer fits when stored state meets changed content.

use std::collections::BTreeMap;
use std::fmt;

use crate::error::Result;
use crate::{Error, ErrorKind};

/// What to do when part of the stored state does not fit the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misfits {
    /// Change nothing, and return an [`Incompatible`](ErrorKind::Incompatible) error that lists them.
    #[default]
    Refuse,
    /// Go on without them, and list them in the report.
    Drop,
}

/// What a load, a reload or an import had to leave out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadReport {
    misfits: Vec<Misfit>,
    missing_layers: Vec<String>,
}

/// One sort of thing that did not fit. Displaying it says what, why and how often.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Misfit {
    /// The name of the definition concerned.
    pub name: String,
    /// What is wrong, as a sentence that includes the name.
    pub message: String,
    /// How many records it affects.
    pub count: u64,
}

impl LoadReport {
    /// `counts` are by name and message.
    pub(super) fn new(counts: BTreeMap<(String, String), u64>, missing_layers: Vec<String>) -> Self {
        let misfits = counts.into_iter().map(|((name, message), count)| Misfit { name, message, count });
        Self { misfits: misfits.collect(), missing_layers }
    }

    /// The layers after the first that the state was stored with and these rules lack, in their order. That alone
    /// is no misfit.
    pub fn missing_layers(&self) -> &[String] {
        &self.missing_layers
    }

    /// What was left out, in the order of the names. Empty if everything fitted.
    pub fn misfits(&self) -> &[Misfit] {
        &self.misfits
    }

    pub(super) fn accepted(self, policy: Misfits) -> Result<Self> {
        if policy == Misfits::Drop || self.misfits.is_empty() {
            return Ok(self);
        }
        let advice = "list renamed things under `[renames]`, or pass `Misfits::Drop` to go on without these";
        Err(Error::text(
            ErrorKind::Incompatible,
            format!("the stored state does not fit the content; {advice}:\n{self}"),
        ))
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.count > 1 { write!(f, " ({} times)", self.count) } else { Ok(()) }
    }
}

impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.misfits.iter().map(Misfit::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}
