//! The objects that `run --json` writes.

use modstack::{Description, Num};
use serde::Serialize;
use serde::ser::Error;
use serde_json::value::RawValue;

use super::event::EventReport;
use super::explanation::{ExplanationReport, HitReport};
use crate::scenario::Failure;

/// A JSON number with every digit, which a float could not hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Exact(pub Num);

impl Exact {
    /// The number of so many millionths, or the nearest that there is.
    pub fn of_raw(raw: i128) -> Exact {
        Exact(Num::from_raw(raw.clamp(i64::MIN.into(), i64::MAX.into()) as i64))
    }
}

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
    Describe {
        name: String,
        lines: Vec<DescribedLine<'a>>,
    },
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

#[derive(Serialize)]
pub struct DescribedLine<'a> {
    text: String,
    key: &'a str,
    depth: u32,
    active: bool,
}

impl<'a> From<&'a Description> for Record<'a> {
    fn from(tooltip: &'a Description) -> Self {
        let lines = tooltip.lines.iter().zip(tooltip.lines_in(""));
        let lines = lines.map(|(line, text)| DescribedLine {
            text,
            key: line.phrase.key(),
            depth: line.depth,
            active: line.active,
        });
        Record::Describe { name: tooltip.name_in(""), lines: lines.collect() }
    }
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
