//! All that the page needs to draw a scenario: its log, each value's changes and each effect's spans.

use std::collections::{BTreeMap, HashMap};

use modstack::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::take::{CONSOLE, Take};
use crate::output::Outcome;
use crate::report::{Echoes, EventReport, Exact, printed};
use crate::scenario::{Note, Sort, Stage};

const FRAMES: usize = 5_000;
const LOG_ENTRIES: usize = 20_000;
const ENTITIES: usize = 40;

#[derive(Serialize)]
struct Entry {
    frame: usize,
    /// Earlier than its frame's for a `wait`, whose frame is the first instant that it reaches.
    time: Exact,
    /// `command`, `refused`, `expect`, `print`, `explain`, or an event's name.
    kind: &'static str,
    text: String,
    /// The entity and attribute whose number it tells of.
    subject: Option<(String, String)>,
}

/// Frames during which an effect stayed as it was.
#[derive(Serialize)]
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

#[derive(Default)]
struct Recording {
    times: Vec<Exact>,
    log: Vec<Entry>,
    series: BTreeMap<(usize, AttributeId), Changes>,
    spans: Vec<Span>,
    open_spans: HashMap<EffectHandle, usize>,
}

pub fn record(take: &Take) -> Outcome<Value> {
    // `global` is the first name, and the least interesting.
    let mut names: Vec<_> = take.script.names.of_sort(Sort::Entity).collect();
    let more_entities = names.len() > ENTITIES;
    names.truncate(ENTITIES);
    names.rotate_left(1);

    let (mut recording, mut echoes) = (Recording::default(), Echoes::default());
    let (_, failure) = take.play(FRAMES - 1, |stage, frame, note| match note {
        Note::Settled => {
            let entities: Vec<_> = names.iter().map(|name| take.entity(stage, name).ok()).collect();
            recording.times.push(Exact(stage.world.now()));
            recording.sample_values(&stage.world, frame, &entities);
            recording.sample_effects(stage, frame, &entities);
        }
        Note::Event(event) if echoes.is_echo(event) => {}
        _ if recording.log.len() < LOG_ENTRIES => recording.log.extend(entry(stage, frame, note)),
        _ => {}
    })?;

    let series = recording.series.iter().map(|(&(entity, attribute), changes)| {
        Ok(json!({ "entity": names[entity], "attribute": take.rules.name(attribute)?, "changes": changes }))
    });
    let cuts = [
        (recording.times.len() == FRAMES, format!("the first {FRAMES} steps")),
        (recording.log.len() == LOG_ENTRIES, format!("the first {LOG_ENTRIES} lines of the log")),
        (more_entities, format!("the first {ENTITIES} entities")),
    ];
    Ok(json!({
        "entities": names,
        "times": recording.times,
        "log": recording.log,
        "series": series.collect::<Outcome<Vec<_>>>()?,
        "spans": recording.spans,
        "cuts": cuts.into_iter().filter(|cut| cut.0).map(|cut| cut.1).collect::<Vec<_>>(),
        "failure": failure.map(|failure| json!({ "text": failure.to_string(), "in_console": &*failure.place.file == CONSOLE })),
    }))
}

fn entry(stage: &Stage, frame: usize, note: Note) -> Option<Entry> {
    let subject = |entity, attribute: AttributeId| {
        Some((stage.entity_name(entity).to_owned(), stage.name(attribute).to_owned()))
    };
    // Lines that only look belong to the frame that they look at.
    let settled = frame.saturating_sub(1);
    let (frame, kind, text, subject) = match note {
        Note::Command(step) => (frame, "command", step.text.clone(), None),
        Note::Event(event) => {
            let report = EventReport::new(stage, event)?;
            let subject = match *event {
                Event::BaseWritten { entity, attribute, .. }
                | Event::AmountPassed { entity, attribute, .. }
                | Event::Depleted { entity, attribute, .. }
                | Event::ModifierExpired { entity, attribute, .. } => subject(entity, attribute),
                _ => None,
            };
            (frame, report.event, report.text, subject)
        }
        Note::Refused(refusal) => (settled, "refused", format!("refused: {}", refusal.message), None),
        Note::Held(step) => (settled, "expect", step.text.clone(), None),
        Note::Printed { label, query, value, .. } => {
            let first_read = query.terms().iter().find_map(QueryTerm::attribute).map(|(name, attribute)| {
                let entity = name.map_or("global", |index| &query.names()[index]);
                (entity.to_owned(), stage.name(attribute).to_owned())
            });
            (settled, "print", printed(label, query, value), first_read)
        }
        Note::Explained(&Explanation { entity, attribute, value, .. }) => {
            let text = format!("{}.{} = {value}", stage.entity_name(entity), stage.name(attribute));
            (settled, "explain", text, subject(entity, attribute))
        }
        Note::ExplainedHit(_) | Note::Settled => return None,
    };
    Some(Entry { frame, time: Exact(stage.world.now()), kind, text, subject })
}

impl Recording {
    fn sample_values(&mut self, world: &World, frame: usize, entities: &[Option<Entity>]) {
        for (index, &entity) in entities.iter().enumerate() {
            for attribute in entity.iter().flat_map(|&entity| world.attributes_of(entity)).flatten() {
                self.series.entry((index, attribute)).or_default();
            }
        }
        for (&(index, attribute), changes) in &mut self.series {
            let value = entities[index].and_then(|entity| world.value(entity, attribute).ok());
            if changes.last().and_then(|change| change.1).map(|last| last.0) != value {
                changes.push((frame, value.map(Exact)));
            }
        }
    }

    fn sample_effects(&mut self, stage: &Stage, frame: usize, entities: &[Option<Entity>]) {
        let mut still_open = HashMap::new();
        for active in entities.iter().flatten().flat_map(|&entity| stage.world.effects(entity)).flatten() {
            let unchanged = |&index: &usize| {
                (self.spans[index].stacks, self.spans[index].inhibited) == (active.stacks, active.inhibited)
            };
            let index =
                self.open_spans.get(&active.handle).copied().filter(unchanged).unwrap_or(self.spans.len());
            if index < self.spans.len() {
                self.open_spans.remove(&active.handle);
            } else {
                self.spans.push(Span {
                    entity: stage.entity_name(active.target).to_owned(),
                    effect: stage.world.rules().display_name(active.effect).unwrap_or_default().to_owned(),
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
}
