//! The wording that text and Markdown share.

use modstack::Num;
use modstack::tooling::ResolvedValue;

use super::changes::Change;
use super::paired::{Movement, Verdict};
use super::{Measure, Review, ScenarioReview, Subject};
use crate::output::counted;
use crate::report::Exact;
use crate::scenario::Failure;
use crate::sim::figures::{rough, shown_mean};

/// Something to say of a scenario, and the failure that it is about.
pub type Remark<'a> = (String, Option<&'a Failure>);

/// A movement's figures. Each is empty where there is none.
pub struct Figures {
    pub old: String,
    pub new: String,
    pub difference: String,
    pub interval: String,
}

/// `text` on one line, with nothing in it that a terminal would obey.
pub fn one_line(text: &str) -> String {
    let lines = text.lines().collect::<Vec<_>>().join(" ");
    lines.replace(char::is_control, " ")
}

impl Change {
    /// How much a number changed, as `-5%`.
    pub fn ratio(&self) -> Option<String> {
        match self.sides.each_ref().map(|side| Some(&side.as_ref()?.value)) {
            [Some(ResolvedValue::Number(old)), Some(ResolvedValue::Number(new))] => ratio(*old, *new),
            _ => None,
        }
    }

    pub fn place(&self) -> &str {
        self.sides.iter().flatten().last().map_or("", |side| &side.place)
    }
}

fn ratio(old: Num, new: Num) -> Option<String> {
    let percent = (new.to_f64() / old.to_f64() - 1.0) * 100.0;
    (old > Num::ZERO && new >= Num::ZERO && percent.abs() >= 0.05)
        .then(|| format!("{}%", format!("{percent:+.1}").trim_end_matches(".0")))
}

impl Subject {
    /// What is measured, in our words, and of which line, in the designer's.
    pub fn title(&self) -> (&'static str, String) {
        let line = if self.label.is_empty() {
            self.formula.clone()
        } else {
            format!("{}: {}", self.label, self.formula)
        };
        let measure = match self.measure {
            Measure::Value => "",
            Measure::TimesPrinted => "times printed in a run, of ",
            Measure::Failing => "runs that fail",
        };
        (measure, line)
    }

    pub fn figures(&self, movement: &Movement) -> Figures {
        let level = |Exact(mean)| shown_mean(mean, self.is_condition);
        let signed = |Exact(value)| {
            let value = if self.is_condition { value * Num::from_int(100) } else { value };
            format!("{}{}", if value < Num::ZERO { "" } else { "+" }, rough(value))
        };
        let remark = match movement.old.zip(movement.new) {
            _ if self.is_condition => Some(" points".to_owned()),
            Some((old, new)) if movement.verdict == Verdict::Moved => {
                ratio(old.0, new.0).map(|it| format!(" ({it})"))
            }
            _ => None,
        };
        let interval = match movement.low.zip(movement.high) {
            Some((low, high)) if low == high => "in every run".to_owned(),
            Some((low, high)) => format!("{} to {}", signed(low), signed(high)),
            None if movement.pairs > 0 => {
                format!("only {} of {} differed", movement.differing, counted(movement.pairs as usize, "run"))
            }
            None => String::new(),
        };
        let [old, new] =
            [movement.old, movement.new].map(|side| side.map_or("not printed".to_owned(), level));
        let difference = movement.difference.map(|it| signed(it) + &remark.unwrap_or_default());
        Figures { old, new, difference: difference.unwrap_or_default(), interval }
    }
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Same => "same",
            Verdict::Noise => "noise",
            Verdict::Moved => "moved",
            Verdict::Alone => "alone",
        }
    }
}

impl ScenarioReview<Movement> {
    pub fn remarks(&self) -> Vec<Remark<'_>> {
        let failure =
            self.endings.iter().rev().flatten().find_map(|ending| ending.as_ref().err().map(Box::as_ref));
        let ending = match self.endings.each_ref().map(|ending| ending.as_ref().map(Result::is_ok)) {
            [Some(true), Some(true)] | [None, None] => None,
            [Some(true), Some(false)] => Some("FAILED in NEW, and passes in OLD"),
            [Some(false), Some(true)] => Some("passes in NEW, and fails in OLD"),
            [Some(false), Some(false)] => Some("fails on both sides"),
            [None, Some(true)] => Some("is only in NEW"),
            [None, Some(false)] => Some("is only in NEW, and FAILED"),
            [Some(true), None] => Some("is only in OLD"),
            [Some(false), None] => Some("is only in OLD, and fails there"),
        };
        let stop = self.stopped_by.as_deref().map(|failure| {
            (
                format!(
                    "stopped after {}, since the next reaches a limit",
                    counted(self.runs as usize, "seed")
                ),
                Some(failure),
            )
        });
        let is_moved = |(subject, movement): &(Subject, Movement)| {
            subject.measure == Measure::Failing && movement.verdict == Verdict::Moved
        };
        let broken = self.broken_seed.filter(|_| !self.turns() && self.measures.iter().any(is_moved));
        let broken = broken.map(|seed| (format!("fails under the seed {seed} in NEW, and not in OLD"), None));
        ending.map(|words| (words.to_owned(), failure)).into_iter().chain(broken).chain(stop).collect()
    }
}

impl Review {
    /// The scenarios of which there is anything to say.
    pub fn notable(&self) -> impl Iterator<Item = &ScenarioReview<Movement>> {
        self.scenarios.iter().filter(|it| it.findings().next().is_some() || !it.remarks().is_empty())
    }

    pub fn conclusion(&self) -> String {
        let changes = match self.changes.len() {
            0 => "No changes to definitions.".to_owned(),
            count => format!("{} to definitions.", counted(count, "change")),
        };
        if self.scenarios.is_empty() {
            return changes + " No scenario was played.";
        }
        let [moved, noise, same] =
            [Verdict::Moved, Verdict::Noise, Verdict::Same].map(|verdict| self.count(verdict));
        let seeds = counted(self.runs as usize, "paired seed");
        let mut text =
            format!("{changes} Over {seeds}: {moved} moved, {noise} within noise, {same} the same.");
        let broken =
            self.scenarios.iter().filter(|it| matches!(it.endings, [Some(Ok(())) | None, Some(Err(_))]));
        if let count @ 1.. = broken.count() {
            text += &format!(" Newly failing: {}.", counted(count, "scenario"));
        }
        if moved + noise > 0 {
            text += "\nThe intervals hold all together with 95% confidence.";
        }
        text
    }
}
