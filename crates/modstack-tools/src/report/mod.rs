//! What happened in a scenario, in words and as JSON.

mod event;
mod finding;
mod json;
mod lost;
mod timeline;

pub use event::{Echoes, EventReport};
pub use finding::Finding;
pub use json::{Exact, ExplanationReport, HitReport, Record};
pub use lost::LostFollowUps;
pub use timeline::{JsonTimeline, QuietTimeline, TextTimeline, printed};
