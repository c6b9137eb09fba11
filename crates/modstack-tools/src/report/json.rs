//! The objects that `run --json` writes.

use modstack::{Explanation, HitTrace, Num, TraceLine};
use serde::Serialize;
use serde::ser::Error;
use serde_json::value::RawValue;

use super::event::EventReport;
use crate::scenario::{Failure, Stage};

/// A JSON number with every digit, which a float could not hold.
#[derive(Clone, Copy)]
pub struct Exact(pub Num);

impl Serialize for Exact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string()).map_err(S::Error::custom)?.serialize(serializer)
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record<'a> {
    Scenario {
        name: &'a str,
    },
    Command {
        time: Exact,
        line: usize,
        text: &'a str,
    },
    Event(EventReport<'a>),
    Refused {
        time: Exact,
        reason: &'a str,
        message: &'a str,
    },
    Expect {
        time: Exact,
        line: usize,
        text: &'a str,
    },
    Print {
        time: Exact,
        formula: &'a str,
        value: Exact,
    },
    Explain(ExplanationReport<'a>),
    Hit(HitReport<'a>),
    Failure {
        time: Exact,
        file: &'a str,
        line: usize,
        text: &'a str,
        message: &'a str,
        details: &'a [String],
    },
}

impl<'a> From<&'a Failure> for Record<'a> {
    fn from(failure: &'a Failure) -> Record<'a> {
        Record::Failure {
            time: Exact(failure.time),
            file: &failure.place.file,
            line: failure.place.line,
            text: &failure.command,
            message: &failure.message,
            details: &failure.details,
        }
    }
}

#[derive(Serialize)]
pub struct ExplanationReport<'a> {
    entity: &'a str,
    attribute: &'a str,
    base: Exact,
    value: Exact,
    lines: Vec<LineReport<'a>>,
    formula: Option<&'a str>,
    parts: Vec<TraceLineReport<'a>>,
}

#[derive(Serialize)]
struct LineReport<'a> {
    label: &'a str,
    op: &'static str,
    magnitude: Exact,
    holder: &'a str,
    origin: Option<String>,
    status: &'static str,
    change: Exact,
}

impl<'a> ExplanationReport<'a> {
    pub fn new(stage: &'a Stage, explanation: &'a Explanation) -> ExplanationReport<'a> {
        let lines = explanation.lines.iter().map(|line| LineReport {
            label: &line.label,
            op: line.kind.as_str(),
            magnitude: Exact(line.magnitude),
            holder: stage.entity_name(line.holder),
            origin: line.origin.map(|origin| format!("{}:{}", stage.name(origin.tag()), origin.number())),
            status: line.status.as_str(),
            change: Exact(line.change),
        });
        ExplanationReport {
            entity: stage.entity_name(explanation.entity),
            attribute: stage.name(explanation.attribute),
            base: Exact(explanation.base),
            value: Exact(explanation.value),
            lines: lines.collect(),
            formula: explanation.formula.as_deref(),
            parts: explanation.parts.iter().map(|part| TraceLineReport::new(stage, part)).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct HitReport<'a> {
    number: u64,
    set_off_by: Option<u64>,
    time: Exact,
    effect: &'a str,
    target: &'a str,
    source: Option<&'a str>,
    stacks: u32,
    lines: Vec<TraceLineReport<'a>>,
    is_cut: bool,
}

#[derive(Serialize)]
struct TraceLineReport<'a> {
    depth: u32,
    kind: &'static str,
    text: String,
    outcome: String,
    value: Option<Exact>,
    before: Option<Exact>,
    entity: Option<&'a str>,
    attribute: Option<&'a str>,
    explanation: Option<ExplanationReport<'a>>,
}

impl<'a> HitReport<'a> {
    pub fn new(stage: &'a Stage, hit: &'a HitTrace) -> HitReport<'a> {
        HitReport {
            number: hit.number,
            set_off_by: hit.set_off_by,
            time: Exact(hit.time),
            effect: stage.name(hit.effect),
            target: stage.entity_name(hit.target),
            source: hit.source.map(|source| stage.entity_name(source)),
            stacks: hit.stacks,
            lines: hit.lines.iter().map(|line| TraceLineReport::new(stage, line)).collect(),
            is_cut: hit.is_cut,
        }
    }
}

impl<'a> TraceLineReport<'a> {
    fn new(stage: &'a Stage, line: &'a TraceLine) -> TraceLineReport<'a> {
        TraceLineReport {
            depth: line.depth,
            kind: line.kind.as_str(),
            text: line.label(|entity| stage.entity_name(entity).to_owned()),
            outcome: line.outcome(),
            value: line.value.map(Exact),
            before: line.before.map(Exact),
            entity: line.entity.map(|entity| stage.entity_name(entity)),
            attribute: line.attribute.map(|attribute| stage.name(attribute)),
            explanation: line.explanation.as_deref().map(|it| ExplanationReport::new(stage, it)),
        }
    }
}
