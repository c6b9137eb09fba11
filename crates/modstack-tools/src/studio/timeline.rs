//! A scenario's timeline.

use modstack::*;
use serde_json::{Value, json};

use super::hits::Finder;
use super::recording::{Entry, Recording};
use super::take::{CONSOLE, Take};
use crate::output::Outcome;
use crate::report::{Echoes, EventReport, Exact, hit_in_brief, printed};
use crate::scenario::{Note, Sort, Stage};

pub const FRAMES: usize = 5_000;
const LOG_ENTRIES: usize = 20_000;
pub const ENTITIES: usize = 40;
/// False expectations that are told in full.
const MISMATCHES: usize = 5;

pub fn record(take: &Take) -> Outcome<Value> {
    let (mut recording, mut echoes, mut finder) =
        (Recording::default(), Echoes::default(), Finder::default());
    let names = &take.script.names;
    // `global` is the first name, and the least interesting.
    recording.entities = names.of_sort(Sort::Entity).take(ENTITIES).map(str::to_owned).collect();
    recording.entities.rotate_left(1);
    for name in take.also.iter().take(ENTITIES) {
        if names.get(Sort::Entity, name).is_some() && !recording.entities.contains(name) {
            recording.entities.push(name.clone());
        }
    }

    let mut mismatches = Vec::new();
    let (_, failure) = take.with_hits().play(FRAMES - 1, |stage, frame, note| {
        let hit = finder.hit_of(&stage.world, &note);
        if let (Note::Mismatch(failure), true) = (&note, mismatches.len() < MISMATCHES) {
            mismatches.push(json!({ "frame": frame.saturating_sub(1), "text": failure.to_string() }));
        }
        match note {
            Note::Settled => recording.sample(stage),
            // The line of the application stands for the execution too.
            Note::Event(event) if echoes.is_echo(event) => recording
                .log
                .last_mut()
                .filter(|it| it.frame == frame)
                .into_iter()
                .for_each(|it| it.hit = hit),
            _ if recording.log.len() < LOG_ENTRIES => recording.log.extend(entry(stage, frame, note, hit)),
            _ => {}
        }
    })?;

    let ends_early = recording.times.len() == FRAMES;
    let cuts = [
        (ends_early, format!("the first {FRAMES} steps")),
        (recording.log.len() == LOG_ENTRIES, format!("the first {LOG_ENTRIES} lines of the log")),
        (
            names.of_sort(Sort::Entity).nth(ENTITIES).is_some(),
            format!("the first {ENTITIES} entities, and those that you find"),
        ),
    ];
    let mut timeline = recording.to_timeline(take.rules);
    timeline["cuts"] = cuts.into_iter().filter(|cut| cut.0).map(|cut| cut.1).collect();
    (timeline["ends_early"], timeline["mismatches"]) = (json!(ends_early), json!(mismatches));
    if let Some(failure) = failure {
        timeline["failure"] =
            json!({ "text": failure.to_string(), "in_console": &*failure.place.file == CONSOLE });
    }
    Ok(timeline)
}

fn entry(stage: &Stage, frame: usize, note: Note, hit: Option<u64>) -> Option<Entry> {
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
        Note::Mismatch(failure) => {
            (settled, "failed", format!("{}: {}", failure.command, failure.message), None)
        }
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
        Note::Described(tooltip) => {
            let text = tooltip.to_string();
            (settled, "print", text.lines().map(str::trim).collect::<Vec<_>>().join(" · "), None)
        }
        Note::ExplainedHit(hits) => (settled, "explain", hit_in_brief(stage, hits.first()?), None),
        Note::Settled => return None,
    };
    Some(Entry { frame, time: Exact(stage.world.now()), kind, text, subject, hit })
}
