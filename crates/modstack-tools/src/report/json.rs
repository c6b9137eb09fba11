//! The objects that `run --json` writes.

use modstack::{Explanation, Num};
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
        }
    }
}
