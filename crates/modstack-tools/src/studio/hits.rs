//! Which hit a line of the log tells of, and that hit for the page.

use modstack::*;
use serde_json::{Value, json};

use crate::output::{BadInput, Outcome};
use crate::report::{HitReport, Scene};
use crate::scenario::{Note, hit_with_follow_ups};

/// A frame's events are read once all its hits are over. Both are in the order in which they happened, so each
/// event belongs to the first hit that could have raised it, from where the last one was found.
#[derive(Default)]
pub struct Finder {
    /// The last hit of earlier frames.
    old: u64,
    /// The hit of the last event, and the number of its lines that have been passed.
    last: Option<(u64, usize)>,
}

impl Finder {
    pub fn hit_of(&mut self, world: &World, note: &Note) -> Option<u64> {
        let event = match note {
            Note::Event(event) => event,
            Note::ExplainedHit(hits) => return hits.first().map(|hit| hit.number),
            Note::Settled => {
                *self =
                    Finder { old: world.hit_traces().next_back().map_or(0, |hit| hit.number), last: None };
                return None;
            }
            _ => return None,
        };
        let (number, passed) = self.last.unwrap_or((self.old, usize::MAX));
        let earlier = number.saturating_sub(world.hit_traces().next()?.number);
        let mut hits = world.hit_traces().skip(earlier as usize);
        let mut with_line = |effect, is_it: &dyn Fn(&TraceLine) -> bool| {
            hits.find_map(|hit| {
                let mut lines =
                    hit.lines.iter().enumerate().skip(if hit.number == number { passed } else { 0 });
                let found = lines.find(|(_, line)| is_it(line))?;
                // A trigger's writes are in the trace of the hit that fired it.
                let has_triggers = hit.lines[..found.0].iter().any(|line| line.kind == TraceKind::Trigger);
                (hit.effect == effect || has_triggers).then_some((hit.number, found.0 + 1))
            })
        };
        let found = match **event {
            Event::EffectExecuted { entity, effect, .. } => hits
                .find(|hit| hit.number > number && (hit.target, hit.effect) == (entity, effect))
                .map(|hit| (hit.number, 0)),
            Event::AmountPassed { amount, absorbed, effect: Some(effect), .. } => {
                with_line(effect, &|line| {
                    (line.kind, line.before) == (TraceKind::Pools, Some(amount - absorbed))
                })
            }
            Event::BaseWritten { entity, attribute, before, after, effect: Some(effect), .. } => {
                let change = (TraceKind::Change, Some(entity), Some(attribute), Some(before), Some(after));
                with_line(effect, &|it| (it.kind, it.entity, it.attribute, it.before, it.value) == change)
            }
            Event::CueFired { entity, .. } => {
                let is_its = |hit: &&HitTrace| hit.number == number && hit.target == entity;
                return self.last.and(hits.next().filter(is_its)).map(|hit| hit.number);
            }
            _ => None,
        }?;
        self.last = Some(found);
        Some(found.0)
    }
}

/// A hit, and then all that it set off.
pub fn report(scene: &impl Scene, number: u64) -> Outcome<Value> {
    let hits = hit_with_follow_ups(scene.world(), number);
    if hits.is_empty() {
        return Err(BadInput("This hit is not among those that are kept at this moment.".to_owned()));
    }
    Ok(hits.into_iter().map(|hit| json!(HitReport::new(scene, hit))).collect())
}
