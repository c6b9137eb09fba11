//! Prints costs, ratios and whether each target is met.

use crate::catalog::{Entry, MODSTACK, Target};
use crate::measure::Cost;

/// How the report is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// Aligned columns.
    Text,
    /// A Markdown table.
    Markdown,
    /// One object a line.
    Json,
}

/// Prints each group as soon as it is measured.
pub struct Report {
    format: Format,
    met: usize,
    missed: Vec<String>,
}

impl Report {
    /// Prints the heading.
    pub fn start(format: Format) -> Report {
        let report = Report { format, met: 0, missed: Vec::new() };
        report.row(["Workload", "Implementation", "Cost", "Allocations", "÷ modstack", "Target"]);
        if format == Format::Markdown {
            println!("|---|---|--:|--:|--:|---|");
        }
        report
    }

    /// Prints costs that were measured side by side.
    pub fn add(&mut self, costs: &[(&Entry, Cost)]) {
        let find = |workload: &str, implementation: &str| {
            let is_it = |entry: &Entry| entry.workload == workload && entry.implementation == implementation;
            costs.iter().find(|(entry, _)| is_it(entry)).map(|(_, cost)| cost.amount())
        };
        for &(entry, cost) in costs {
            if self.format == Format::Json {
                println!("{}", json(entry, cost));
                continue;
            }
            let (amount, allocations) = match cost {
                Cost::Time { ns, allocations } => (time(ns), figure(allocations)),
                Cost::Bytes(bytes) => (format!("{bytes:.0} B"), String::new()),
            };
            let ratio = find(&entry.workload, MODSTACK).filter(|_| entry.implementation != MODSTACK);
            let ratio = ratio.map(|ours| figure(cost.amount() / ours)).unwrap_or_default();
            let mut verdicts = Vec::new();
            if let Some(target) = &entry.target {
                verdicts.push(match judge(target, &entry.workload, cost.amount(), find) {
                    Some((is_met, text)) => self.verdict(entry, is_met, &text),
                    None => "nothing to compare with in this run".to_owned(),
                });
            }
            if entry.must_not_allocate && matches!(cost, Cost::Time { allocations, .. } if allocations > 0.0)
            {
                verdicts.push(self.verdict(entry, false, "allocates"));
            }
            self.row([
                &entry.workload,
                entry.implementation,
                &amount,
                &allocations,
                &ratio,
                &verdicts.join("; "),
            ]);
        }
    }

    fn verdict(&mut self, entry: &Entry, is_met: bool, text: &str) -> String {
        if is_met {
            self.met += 1;
            format!("met: {text}")
        } else {
            self.missed.push(entry.workload.clone());
            format!("MISSED: {text}")
        }
    }

    /// Prints the tally.
    pub fn finish(mut self) {
        if self.format == Format::Text {
            print!("\nTargets met: {}. Missed: {}.", self.met, self.missed.len());
            self.missed.dedup();
            println!("{}", self.missed.iter().flat_map(|name| [" ", name]).collect::<String>());
        }
    }

    fn row(&self, cells: [&str; 6]) {
        let [workload, implementation, cost, allocations, ratio, target] = cells;
        match self.format {
            Format::Text => {
                let line = format!(
                    "{workload:31}{implementation:16}{cost:>10}{allocations:>13}{ratio:>12}  {target}"
                );
                println!("{}", line.trim_end());
            }
            Format::Markdown => println!("| {} |", cells.join(" | ")),
            Format::Json => {}
        }
    }
}

/// Whether a target is met and by what figure, if what it is compared with was measured.
fn judge(
    target: &Target,
    workload: &str,
    amount: f64,
    find: impl Fn(&str, &str) -> Option<f64>,
) -> Option<(bool, String)> {
    let at_most = |limit: f64, ratio: f64, other: &str| {
        (ratio <= limit, format!("{}× the cost of {other} (at most {limit})", figure(ratio)))
    };
    Some(match target {
        Target::Faster(least, other) => {
            let ratio = find(workload, other)? / amount;
            (ratio >= *least, format!("{}× as fast as {other} (at least {least})", figure(ratio)))
        }
        Target::Within(limit, other) => at_most(*limit, amount / find(workload, other)?, other),
        Target::Growth(limit, other) => at_most(*limit, amount / find(other, MODSTACK)?, other),
        Target::Nanoseconds(limit) => (amount <= *limit, format!("at most {} µs", limit / 1_000.0)),
        Target::Bytes(limit) => (amount <= *limit, format!("at most {limit} B")),
    })
}

fn json(entry: &Entry, cost: Cost) -> String {
    let [workload, implementation] = [&entry.workload, entry.implementation].map(serde_json::Value::from);
    let cost = match cost {
        Cost::Time { ns, allocations } => format!(r#""ns": {ns:.3}, "allocations": {allocations}"#),
        Cost::Bytes(bytes) => format!(r#""bytes": {bytes:.0}, "allocations": 0"#),
    };
    format!(r#"{{"workload": {workload}, "implementation": {implementation}, {cost}}}"#)
}

fn time(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| ns >= scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figure(ns / scale))
}

/// Three significant digits, or all the whole ones.
fn figure(number: f64) -> String {
    let decimals = if number == 0.0 { 0.0 } else { 2.0 - number.log10().floor() };
    format!("{number:.*}", decimals.clamp(0.0, 7.0) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_judged_on_the_right_side_of_their_limits() {
        let is_met = |target, amount| judge(&target, "read", amount, |_, _| Some(80.0)).unwrap().0;
        assert!(is_met(Target::Faster(8.0, "peer"), 10.0) && !is_met(Target::Faster(8.0, "peer"), 10.1));
        assert!(is_met(Target::Within(2.0, "floor"), 160.0) && !is_met(Target::Within(2.0, "floor"), 161.0));
        assert!(!is_met(Target::Growth(1.5, "small".into()), 121.0));
        assert!(!is_met(Target::Bytes(1_000.0), 1_001.0));
        assert!(judge(&Target::Faster(8.0, "peer"), "read", 1.0, |_, _| None).is_none());
    }
}
