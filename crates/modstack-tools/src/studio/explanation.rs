//! Why a number is what it is at one frame, and when each part of it arrived.

use std::collections::{HashMap, HashSet};

use modstack::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::take::Take;
use crate::output::Outcome;
use crate::report::{Exact, ExplanationReport};
use crate::scenario::{Note, Stage};

#[derive(Deserialize)]
pub struct ExplainRequest {
    frame: usize,
    entity: String,
    attribute: String,
}

/// What tells one line from another over time.
type LineKey = (String, &'static str, Entity, Option<EffectHandle>, Option<(TagId, u64)>);

fn key(line: &ExplanationLine) -> LineKey {
    let origin = line.origin.map(|origin| (origin.tag(), origin.number()));
    (line.label.clone(), line.kind.as_str(), line.holder, line.effect, origin)
}

/// All that one effect from one source did to a base, or passed through a meta attribute.
#[derive(Clone)]
struct Writes {
    effect: Option<EffectId>,
    source: Option<Entity>,
    count: u64,
    total: Num,
    first_frame: usize,
}

#[derive(Clone, Default)]
struct History {
    /// The frame since which each line has been there.
    arrivals: HashMap<LineKey, usize>,
    writes: Vec<Writes>,
}

impl History {
    fn add_write(&mut self, frame: usize, effect: Option<EffectId>, source: Option<Entity>, change: Num) {
        match self.writes.iter_mut().find(|writes| (writes.effect, writes.source) == (effect, source)) {
            Some(writes) => (writes.count, writes.total) = (writes.count + 1, writes.total + change),
            None => self.writes.push(Writes { effect, source, count: 1, total: change, first_frame: frame }),
        }
    }

    fn see_lines(&mut self, frame: usize, lines: &[ExplanationLine]) {
        let present: HashSet<_> = lines.iter().map(key).collect();
        self.arrivals.retain(|key, _| present.contains(key));
        for key in present {
            self.arrivals.entry(key).or_insert(frame);
        }
    }
}

pub fn explain(take: &Take, request: ExplainRequest) -> Outcome<Value> {
    let attribute = take.rules.attribute(&request.attribute)?;
    // By entity, because a name may be given again.
    let mut histories: HashMap<Entity, History> = HashMap::new();
    let mut before_previews = Vec::new();
    let (stage, _) = take.play(request.frame, |stage, frame, note| {
        match note {
            Note::Command(step) if step.begins_preview() => before_previews.push(histories.clone()),
            Note::Command(step) if step.ends_preview() => {
                histories = before_previews.pop().unwrap_or_default()
            }
            _ => {}
        }
        let Ok(subject) = take.entity(stage, &request.entity) else { return };
        let history = histories.entry(subject).or_default();
        match note {
            Note::Event(&Event::BaseWritten {
                entity,
                attribute: written,
                before: from,
                after: to,
                effect,
                source,
                ..
            }) if (entity, written) == (subject, attribute) => {
                history.add_write(frame, effect, source, to - from);
            }
            Note::Event(&Event::AmountPassed {
                entity, attribute: passed, amount, effect, source, ..
            }) if (entity, passed) == (subject, attribute) => {
                history.add_write(frame, effect, source, amount);
            }
            Note::Settled => {
                let lines = stage.world.explain(subject, attribute).map(|explanation| explanation.lines);
                history.see_lines(frame, &lines.unwrap_or_default());
            }
            _ => {}
        }
    })?;

    let entity = take.entity(&stage, &request.entity)?;
    let history = histories.remove(&entity).unwrap_or_default();
    let explanation = stage.world.explain(entity, attribute)?;
    let trails = explanation.lines.iter().map(|line| {
        json!({ "since": history.arrivals.get(&key(line)), "stacks": line.stacks, "reads": reads(&stage, &line.reads) })
    });
    let writes = history.writes.iter().map(|writes| {
        json!({
            "label": writes.effect.and_then(|effect| take.rules.display_name(effect).ok()),
            "source": writes.source.filter(|&source| source != entity).map(|source| stage.entity_name(source)),
            "count": writes.count,
            "total": Exact(writes.total),
            "since": writes.first_frame,
        })
    });
    Ok(json!({
        "explanation": ExplanationReport::new(&stage, &explanation),
        "is_meta": take.rules.attribute_role(attribute)? == AttributeRole::Meta,
        "reads": reads(&stage, &explanation.reads),
        "trails": trails.collect::<Vec<_>>(),
        "writes": writes.collect::<Vec<_>>(),
    }))
}

fn reads(stage: &Stage, reads: &[(Entity, AttributeId)]) -> Vec<Value> {
    let read = |&(entity, attribute): &(Entity, AttributeId)| {
        let value = Exact(stage.world.value(entity, attribute).ok()?);
        Some(
            json!({ "entity": stage.entity_name(entity), "attribute": stage.name(attribute), "value": value }),
        )
    };
    reads.iter().filter_map(read).collect()
}
