//! What happened in a scenario, in words and as JSON.

mod event;
mod explanation;
mod finding;
mod json;
mod lost;
mod scene;
mod timeline;

pub use event::{Echoes, EventReport};
pub use explanation::{ExplanationReport, HitReport, hit_in_brief};
pub use finding::Finding;
pub use json::{Exact, Record};
pub use lost::LostFollowUps;
pub use scene::Scene;
pub use timeline::{JsonTimeline, QuietTimeline, TextTimeline, printed};
