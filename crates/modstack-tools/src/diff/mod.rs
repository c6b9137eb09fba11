//! Two versions of content side by side: the keys that changed, and how the scenarios' numbers moved.

mod changes;
mod json;
mod markdown;
mod measures;
mod paired;
mod text;
mod trials;
mod words;

use serde::Serialize;

use changes::Change;
pub use changes::changes;
pub use json::write_json;
pub use markdown::write_markdown;
use paired::{Movement, Verdict};
pub use text::write_text;
pub use trials::Trials;

use crate::scenario::Failure;

/// The old, and then the new. Either may lack what the other has.
type Sides<T> = [Option<T>; 2];

pub struct Review {
    pub changes: Vec<Change>,
    pub scenarios: Vec<ScenarioReview<Movement>>,
    pub runs: u64,
}

/// `M` is what is known of each measure: at first its sums, and then the judgement of those.
pub struct ScenarioReview<M> {
    name: String,
    /// How it ends under its own seed, as `modstack test` plays it.
    endings: Sides<Result<(), Box<Failure>>>,
    /// The seeds played.
    runs: u64,
    /// What stopped the runs early: a failure at a limit, under the next seed.
    stopped_by: Option<Box<Failure>>,
    /// The lowest seed under which only the new side fails.
    broken_seed: Option<u64>,
    measures: Vec<(Subject, M)>,
}

/// Something that each run gives a number for.
#[derive(Clone, Default, Serialize)]
struct Subject {
    measure: Measure,
    #[serde(skip_serializing_if = "String::is_empty")]
    formula: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    label: String,
    /// Whether it is 1 or 0, and so has a share for its mean.
    is_condition: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Measure {
    /// The mean of what a `print` line gave in the run.
    #[default]
    Value,
    TimesPrinted,
    Failing,
}

impl Review {
    pub fn is_different(&self) -> bool {
        !self.changes.is_empty()
            || self.count(Verdict::Moved) > 0
            || self.scenarios.iter().any(ScenarioReview::turns)
    }

    fn count(&self, verdict: Verdict) -> usize {
        let measures = self.scenarios.iter().flat_map(|scenario| &scenario.measures);
        measures.filter(|(_, movement)| movement.verdict == verdict).count()
    }
}

impl ScenarioReview<Movement> {
    /// Whether it passes on one side and fails on the other.
    fn turns(&self) -> bool {
        matches!(&self.endings, [Some(old), Some(new)] if old.is_ok() != new.is_ok())
    }

    fn findings(&self) -> impl Iterator<Item = &(Subject, Movement)> {
        self.measures.iter().filter(|(_, movement)| movement.verdict != Verdict::Same)
    }
}
