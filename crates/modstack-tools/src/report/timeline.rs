//! The three forms in which `run` writes a scenario.

use std::fmt::Display;
use std::ops::ControlFlow;

use modstack::{Num, Query};

use super::event::{Echoes, EventReport};
use super::explanation::{ExplanationReport, HitReport};
use super::json::{Exact, Record};
use crate::output::Output;
use crate::scenario::{Note, Observer, Stage};

/// A `print` line's formula and value.
pub fn printed(label: &str, query: &Query, value: Num) -> String {
    let label = if label.is_empty() { String::new() } else { format!("    # {label}") };
    if query.is_condition() {
        format!("{} is {}{label}", query.text(), value != Num::ZERO)
    } else {
        format!("{} = {value}{label}", query.text())
    }
}

fn while_open(output: &Output) -> ControlFlow<()> {
    if output.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Commands with their events beneath them, and the time in the margin whenever it has moved.
pub struct TextTimeline<'a> {
    output: &'a mut Output,
    shown_time: Option<Num>,
    echoes: Echoes,
}

impl TextTimeline<'_> {
    pub fn new(output: &mut Output) -> TextTimeline<'_> {
        TextTimeline { output, shown_time: None, echoes: Echoes::default() }
    }

    fn table(&mut self, stage: &Stage, table: &str) {
        for (index, line) in table.lines().enumerate() {
            self.row(stage, if index == 0 { "?" } else { " " }, line);
        }
    }

    fn row(&mut self, stage: &Stage, mark: &str, text: impl Display) {
        let now = stage.world.now();
        let time = if self.shown_time.replace(now) == Some(now) { String::new() } else { now.to_string() };
        self.output.line(format_args!("{time:>9}  {mark} {text}"));
    }
}

impl Observer for TextTimeline<'_> {
    fn note(&mut self, stage: &Stage, note: Note) -> ControlFlow<()> {
        match note {
            Note::Command(step) => self.row(stage, ">", &step.text),
            Note::Event(event) if self.echoes.is_echo(event) => {}
            Note::Event(event) => {
                if let Some(report) = EventReport::new(stage, event) {
                    self.row(stage, "   ", report.text);
                }
            }
            Note::Refused(refusal) => self.row(stage, "   ", format_args!("refused: {}", refusal.message)),
            Note::Held(step) => self.row(stage, "✓", &step.text),
            Note::Printed { label, query, value, .. } => self.row(stage, "=", printed(label, query, value)),
            Note::Explained(explanation) => self.table(stage, &stage.explanation_table(explanation)),
            Note::Described(tooltip) => self.table(stage, &tooltip.to_string()),
            Note::ExplainedHit(hits) => self.table(stage, &stage.hit_tables(hits)),
            Note::Mismatch(_) | Note::Settled => {}
        }
        while_open(self.output)
    }
}

/// Only the numbers that `print` gives, explanations and tooltips.
pub struct QuietTimeline<'a>(pub &'a mut Output);

impl Observer for QuietTimeline<'_> {
    fn note(&mut self, stage: &Stage, note: Note) -> ControlFlow<()> {
        match note {
            Note::Printed { value, .. } => self.0.line(value),
            Note::Explained(explanation) => self.0.line(stage.explanation_table(explanation)),
            Note::Described(tooltip) => self.0.line(tooltip),
            Note::ExplainedHit(hits) => self.0.line(stage.hit_tables(hits)),
            _ => {}
        }
        while_open(self.0)
    }
}

pub struct JsonTimeline<'a> {
    pub output: &'a mut Output,
    pub quiet: bool,
}

impl Observer for JsonTimeline<'_> {
    fn note(&mut self, stage: &Stage, note: Note) -> ControlFlow<()> {
        let time = Exact(stage.world.now());
        let record = match note {
            Note::Printed { query, value, .. } => {
                Some(Record::Print { time, formula: query.text(), value: Exact(value) })
            }
            Note::Explained(explanation) => Some(Record::Explain(ExplanationReport::new(stage, explanation))),
            Note::Described(tooltip) => Some(tooltip.into()),
            Note::ExplainedHit(hits) => {
                hits.iter().for_each(|hit| self.output.json(&Record::Hit(HitReport::new(stage, hit))));
                None
            }
            _ if self.quiet => None,
            Note::Command(step) => Some(Record::Command { time, line: step.place.line, text: &step.text }),
            Note::Event(event) => EventReport::new(stage, event).map(Record::Event),
            Note::Refused(refusal) => {
                Some(Record::Refused { time, reason: refusal.kind.as_str(), message: &refusal.message })
            }
            Note::Held(step) => Some(Record::Expect { time, line: step.place.line, text: &step.text }),
            Note::Mismatch(_) | Note::Settled => None,
        };
        if let Some(record) = record {
            self.output.json(&record);
        }
        while_open(self.output)
    }
}
