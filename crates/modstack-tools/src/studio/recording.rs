//! All that the page needs to draw a timeline: its log, each value's changes and each effect's spans.

use std::collections::{BTreeMap, HashMap};

use modstack::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::report::{Exact, Scene};

#[derive(Clone, Serialize)]
pub struct Entry {
    pub frame: usize,
    /// Earlier than its frame's for a `wait`, whose frame is the first instant that it reaches.
    pub time: Exact,
    /// `command`, `refused`, `expect`, `failed`, `print`, `explain`, `hit`, or an event's name.
    pub kind: &'static str,
    pub text: String,
    /// The entity and attribute whose number it tells of.
    pub subject: Option<(String, String)>,
    /// The number of the hit that it tells of.
    pub hit: Option<u64>,
}

/// Frames during which an effect stayed as it was.
#[derive(Clone, Serialize)]
struct Span {
    entity: String,
    effect: String,
    from: usize,
    /// The first frame after it, if there is one.
    to: Option<usize>,
    stacks: u32,
    inhibited: bool,
    held: bool,
}

/// Each frame at which a value changes. `None` is that the entity is gone.
type Changes = Vec<(usize, Option<Exact>)>;

#[derive(Clone, Default)]
pub struct Recording {
    /// Those that are sampled.
    pub entities: Vec<String>,
    pub times: Vec<Exact>,
    pub log: Vec<Entry>,
    series: BTreeMap<(usize, AttributeId), Changes>,
    spans: Vec<Span>,
    open_spans: HashMap<EffectHandle, usize>,
}

impl Recording {
    /// Adds a frame.
    pub fn sample(&mut self, scene: &impl Scene) {
        let entities: Vec<_> = self.entities.iter().map(|name| scene.find(name)).collect();
        self.sample_values(scene.world(), &entities);
        self.sample_effects(scene, &entities);
        self.times.push(Exact(scene.world().now()));
    }

    fn sample_values(&mut self, world: &World, entities: &[Option<Entity>]) {
        for (index, &entity) in entities.iter().enumerate() {
            for attribute in entity.iter().flat_map(|&entity| world.attributes_of(entity)).flatten() {
                self.series.entry((index, attribute)).or_default();
            }
        }
        for (&(index, attribute), changes) in &mut self.series {
            let value = entities[index].and_then(|entity| world.value(entity, attribute).ok());
            if changes.last().and_then(|change| change.1).map(|last| last.0) != value {
                changes.push((self.times.len(), value.map(Exact)));
            }
        }
    }

    fn sample_effects(&mut self, scene: &impl Scene, entities: &[Option<Entity>]) {
        let (frame, mut still_open) = (self.times.len(), HashMap::new());
        for active in entities.iter().flatten().flat_map(|&entity| scene.world().effects(entity)).flatten() {
            let unchanged = |&index: &usize| {
                (self.spans[index].stacks, self.spans[index].inhibited) == (active.stacks, active.inhibited)
            };
            let index =
                self.open_spans.get(&active.handle).copied().filter(unchanged).unwrap_or(self.spans.len());
            if index < self.spans.len() {
                self.open_spans.remove(&active.handle);
            } else {
                self.spans.push(Span {
                    entity: scene.name_of(active.target),
                    effect: scene.display(active.effect).to_owned(),
                    from: frame,
                    to: None,
                    stacks: active.stacks,
                    inhibited: active.inhibited,
                    held: active.held,
                });
            }
            still_open.insert(active.handle, index);
        }
        for index in std::mem::replace(&mut self.open_spans, still_open).into_values() {
            self.spans[index].to = Some(frame);
        }
    }

    /// Drops the first `count` frames. The others count from 0 again.
    pub fn forget(&mut self, count: usize) {
        self.times.drain(..count);
        self.log.retain(|entry| entry.frame >= count);
        self.log.iter_mut().for_each(|entry| entry.frame -= count);
        for changes in self.series.values_mut() {
            changes.drain(..changes.partition_point(|change| change.0 <= count).saturating_sub(1));
            changes.iter_mut().for_each(|change| change.0 = change.0.saturating_sub(count));
        }
        let handles: HashMap<_, _> = self.open_spans.drain().map(|(handle, index)| (index, handle)).collect();
        for (index, span) in std::mem::take(&mut self.spans).into_iter().enumerate() {
            if span.to.is_none_or(|to| to > count) {
                self.open_spans.extend(handles.get(&index).map(|&handle| (handle, self.spans.len())));
                self.spans.push(Span {
                    from: span.from.saturating_sub(count),
                    to: span.to.map(|to| to - count),
                    ..span
                });
            }
        }
    }

    /// A timeline in which nothing is cut and nothing fails.
    pub fn to_timeline(&self, rules: &Rules) -> Value {
        let series = self.series.iter().map(|(&(entity, attribute), changes)| {
            json!({ "entity": self.entities[entity], "attribute": rules.name(attribute).ok(), "changes": changes })
        });
        json!({
            "entities": self.entities,
            "times": self.times,
            "log": self.log,
            "series": series.collect::<Vec<_>>(),
            "spans": self.spans,
            "cuts": [],
            "ends_early": false,
            "mismatches": [],
            "failure": null,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::studio::live::Game;

    #[test]
    fn forgetting_frames_leaves_what_a_later_start_would_have_recorded() {
        let rules = Rules::parse(
            "attributes.Speed = 1
             effects.Haste = { duration = 3, modifiers = [{ attribute = 'Speed', add = 1 }] }",
        );
        let (rules, start) =
            (rules.unwrap(), || Recording { entities: vec!["global".to_owned()], ..Recording::default() });
        let (mut world, mut whole, mut late) = (World::new(&rules).unwrap(), start(), start());
        for frame in 0..12 {
            if frame % 2 == 0 {
                world.apply(Application::of(rules.effect("Haste").unwrap()), Entity::GLOBAL).unwrap();
            }
            let game = Game { world: &mut world, label: &|_| None };
            whole.sample(&game);
            if frame >= 5 {
                late.sample(&game);
            }
            if frame == 8 {
                whole.forget(5);
            }
            world.advance(1).unwrap();
        }
        assert_eq!(whole.to_timeline(&rules), late.to_timeline(&rules));
    }
}
