//! Why a number is what it is at one frame, and when each part of it arrived.

use std::collections::HashMap;

use modstack::*;
use serde_json::{Value, json};

use super::take::{Take, absent};
use crate::output::Outcome;
use crate::report::{Exact, ExplanationReport, Scene};
use crate::scenario::Note;

/// What tells one line from another over time. Two copies of one ring have the same.
type LineKey = (String, &'static str, Entity, Option<EffectHandle>, Option<(TagId, u64)>, bool);

fn key(line: &ExplanationLine) -> LineKey {
    let origin = line.origin.map(|origin| (origin.tag(), origin.number()));
    (
        line.label.clone(),
        line.kind.as_str(),
        line.holder,
        line.effect,
        origin,
        line.status == LineStatus::Inhibited,
    )
}

/// An effect and its source, or else the command that wrote, paid a cost or moved a bound.
#[derive(Clone, PartialEq)]
enum Cause {
    Effect(EffectId, Option<Entity>),
    Command(String),
}

/// All that one cause did to a base, or passed through a meta attribute.
#[derive(Clone)]
struct Writes {
    cause: Cause,
    count: u64,
    total: Num,
    first_frame: usize,
}

#[derive(Clone, Default)]
pub struct History {
    /// The latest lines in their order, each with its magnitude and the frame since which it has been there.
    arrivals: Vec<(LineKey, Num, usize)>,
    writes: Vec<Writes>,
}

impl History {
    fn add_write(&mut self, frame: usize, cause: Cause, change: Num) {
        match self.writes.iter_mut().find(|writes| writes.cause == cause) {
            Some(writes) => (writes.count, writes.total) = (writes.count + 1, writes.total + change),
            None => self.writes.push(Writes { cause, count: 1, total: change, first_frame: frame }),
        }
    }

    /// Of lines that have one key, each follows on from an earlier one of its magnitude, or else from any.
    fn see_lines(&mut self, frame: usize, lines: &[ExplanationLine]) {
        let mut earlier: HashMap<LineKey, Vec<(Num, usize)>> = HashMap::new();
        for (key, magnitude, since) in self.arrivals.drain(..).rev() {
            earlier.entry(key).or_default().push((magnitude, since));
        }
        let (keys, mut sinces) = (Vec::from_iter(lines.iter().map(key)), vec![None; lines.len()]);
        for is_exact in [true, false] {
            for ((line, key), since) in lines.iter().zip(&keys).zip(&mut sinces).filter(|it| it.1.is_none()) {
                let Some(alike) = earlier.get_mut(key) else { continue };
                let place = alike.iter().rposition(|it| !is_exact || it.0 == line.magnitude);
                *since = place.map(|place| alike.remove(place).1);
            }
        }
        let arrivals = keys.into_iter().zip(lines).zip(sinces);
        self.arrivals
            .extend(arrivals.map(|((key, line), since)| (key, line.magnitude, since.unwrap_or(frame))));
    }
}

pub fn explain(take: &Take, frame: usize, name: &str, attribute: &str) -> Outcome<Value> {
    let attribute = take.rules.attribute(attribute)?;
    // By entity, because a name may be given again.
    let mut histories: HashMap<Entity, History> = HashMap::new();
    let (mut before_previews, mut command) = (Vec::new(), String::new());
    let (stage, _) = take.play(frame, |stage, frame, note| {
        match note {
            Note::Command(step) if step.begins_preview() => before_previews.push(histories.clone()),
            Note::Command(step) if step.ends_preview() => {
                histories = before_previews.pop().unwrap_or_default()
            }
            Note::Command(step) => command.clone_from(&step.text),
            _ => {}
        }
        let Some(subject) = stage.find(name) else { return };
        let history = histories.entry(subject).or_default();
        let (entity, written, effect, source, change) = match note {
            Note::Event(&Event::BaseWritten { entity, attribute, before, after, effect, source, .. }) => {
                (entity, attribute, effect, source, after - before)
            }
            Note::Event(&Event::AmountPassed { entity, attribute, amount, effect, source, .. }) => {
                (entity, attribute, effect, source, amount)
            }
            Note::Settled => {
                let lines = stage.world.explain(subject, attribute).map(|explanation| explanation.lines);
                return history.see_lines(frame, &lines.unwrap_or_default());
            }
            _ => return,
        };
        if (entity, written) == (subject, attribute) {
            let cause =
                effect.map_or_else(|| Cause::Command(command.clone()), |it| Cause::Effect(it, source));
            history.add_write(frame, cause, change);
        }
    })?;
    let entity = stage.find(name).ok_or_else(|| absent(name))?;
    report(&stage, entity, attribute, &histories.remove(&entity).unwrap_or_default())
}

pub fn report(
    scene: &impl Scene,
    entity: Entity,
    attribute: AttributeId,
    history: &History,
) -> Outcome<Value> {
    let explanation = scene.world().explain_with_parts(entity, attribute)?;
    let trails = explanation.lines.iter().enumerate().map(|(place, line)| {
        let since = history.arrivals.get(place).map(|arrival| arrival.2);
        json!({ "since": since, "stacks": line.stacks, "reads": reads(scene, &line.reads) })
    });
    let writes = history.writes.iter().map(|writes| {
        let (label, source) = match &writes.cause {
            &Cause::Effect(effect, source) => {
                (scene.display(effect), source.filter(|&source| source != entity))
            }
            Cause::Command(text) => (text.as_str(), None),
        };
        json!({
            "label": label,
            "source": source.map(|source| scene.name_of(source)),
            "count": writes.count,
            "total": Exact(writes.total),
            "since": writes.first_frame,
        })
    });
    Ok(json!({
        "explanation": ExplanationReport::new(scene, &explanation),
        "is_meta": scene.world().rules().attribute_role(attribute)? == AttributeRole::Meta,
        "reads": reads(scene, &explanation.reads),
        "trails": trails.collect::<Vec<_>>(),
        "writes": writes.collect::<Vec<_>>(),
    }))
}

fn reads(scene: &impl Scene, reads: &[(Entity, AttributeId)]) -> Vec<Value> {
    let read = |&(entity, attribute): &(Entity, AttributeId)| {
        let value = Exact(scene.world().value(entity, attribute).ok()?);
        Some(
            json!({ "entity": scene.name_of(entity), "attribute": scene.id_name(attribute), "value": value }),
        )
    };
    reads.iter().filter_map(read).collect()
}
