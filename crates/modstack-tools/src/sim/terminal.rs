//! A simulation's results as text.

use super::figures::{mean_interval, percentage, short};
use super::heat_map::heat_map;
use super::summary::Summary;
use super::{Print, Results};
use crate::output::{Output, counted};

const BAR_WIDTH: u64 = 40;

pub fn write_text(results: &Results, output: &mut Output) {
    let each = match (&results.varied, &results.varied2) {
        (Some(first), Some(second)) => format!(" for each pair of {first} and {second}"),
        (Some(name), None) => format!(" for each value of {name}"),
        (None, _) => String::new(),
    };
    output.line(format_args!("{}: {}{each}", results.scenario, counted(results.runs as usize, "run")));
    for print in &results.prints {
        match print.label.as_str() {
            "" => output.line(format_args!("\n{}", print.formula)),
            label => output.line(format_args!("\n{label}: {}", print.formula)),
        }
        let lines = match (&results.varied, print.rows.first().and_then(|row| row.summary.as_ref())) {
            (Some(name), _) => match &results.varied2 {
                Some(across) => heat_map(name, across, print),
                None => varied_table(name, print),
            },
            (None, None) => vec!["never printed".to_owned()],
            (None, Some(summary)) => distribution(summary, print.is_condition, results.runs),
        };
        lines.iter().for_each(|line| output.line(format!("  {line}").trim_end()));
    }
}

fn distribution(summary: &Summary, is_condition: bool, runs: u64) -> Vec<String> {
    let mut lines = Vec::new();
    if summary.samples != runs {
        lines.push(format!("printed {}", counted(summary.samples as usize, "time")));
    }
    let interval = mean_interval(summary, is_condition).map(|ends| format!("{ends}, with 95% confidence"));
    if is_condition {
        let interval = interval.map(|interval| format!(" ({interval})")).unwrap_or_default();
        lines.push(format!("true {} of the time{interval}", percentage(summary.mean.0.to_f64())));
    } else if summary.min.0 == summary.max.0 {
        lines.push(format!("always {}", summary.min.0));
    } else {
        let figures = Summary::COLUMNS
            .iter()
            .zip(summary.columns())
            .map(|(name, value)| format!("{name} {}", short(value)));
        lines.push(figures.collect::<Vec<_>>().join("  "));
        lines.extend(interval.map(|interval| format!("the mean is {interval}")));
        let tallest = summary.histogram.iter().map(|bin| bin.count).max().unwrap_or(1);
        let labels = summary.histogram.iter().map(|bin| {
            let (from, to) = (bin.from.0, bin.to.0);
            let range = if from == to { from.to_string() } else { format!("{from} to <{to}") };
            vec![range, percentage(bin.count as f64 / summary.samples as f64)]
        });
        let bars = summary.histogram.iter().map(|bin| bar(bin.count, tallest));
        lines.extend(aligned(labels.collect()).iter().zip(bars).map(|(label, bar)| format!("{label} {bar}")));
    }
    lines
}

fn varied_table(name: &str, print: &Print) -> Vec<String> {
    let columns: &[&str] = if print.is_condition { &["true"] } else { &Summary::COLUMNS };
    let headers = [name].into_iter().chain(columns.iter().copied()).chain(["95% interval"]);
    let mut table = vec![headers.map(str::to_owned).collect::<Vec<_>>()];
    for row in &print.rows {
        let mut cells: Vec<_> = row.value.iter().map(|value| value.0.to_string()).collect();
        match &row.summary {
            None => cells.extend(columns.iter().map(|_| "-".to_owned())),
            Some(summary) if print.is_condition => cells.push(percentage(summary.mean.0.to_f64())),
            Some(summary) => cells.extend(summary.columns().map(short)),
        }
        cells.push(row.mean_interval.clone().unwrap_or_else(|| "-".to_owned()));
        table.push(cells);
    }
    aligned(table)
}

/// Rows of equal length, with each column aligned to the right.
pub(super) fn aligned(rows: Vec<Vec<String>>) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.first().map_or(0, Vec::len) {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
            + if column > 0 { 2 } else { 0 };
        lines
            .iter_mut()
            .zip(&rows)
            .for_each(|(line, row)| line.push_str(&format!("{:>width$}", row[column])));
    }
    lines
}

/// Rounded up to an eighth of a character, so that a rare result still shows.
fn bar(count: u64, tallest: u64) -> String {
    let eighths = (count * BAR_WIDTH * 8).div_ceil(tallest) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
