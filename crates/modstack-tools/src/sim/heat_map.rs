//! One `print` line over two varied numbers, as text.

use modstack::Num;

use super::figures::{rough, shown_mean};
use super::terminal::aligned;
use super::{Print, Row};
use crate::report::Exact;

const SHADES: [&str; 5] = ["··", "░░", "▒▒", "▓▓", "██"];

pub fn heat_map(down: &str, across: &str, print: &Print) -> Vec<String> {
    let summaries = || print.rows.iter().filter_map(|row| row.summary.as_ref());
    let means = || summaries().map(|summary| summary.mean.0);
    let Some((least, most)) = means().min().zip(means().max()) else {
        return vec!["never printed".to_owned()];
    };
    let figure = |mean| shown_mean(mean, print.is_condition);
    if least == most {
        return vec![format!(
            "{} {} everywhere",
            if print.is_condition { "true" } else { "mean" },
            figure(least)
        )];
    }

    let width = means().map(|mean| figure(mean).len()).max().unwrap_or(0);
    let cell = |row: &Row| {
        row.summary.as_ref().map_or("-".to_owned(), |summary| {
            let heat = (summary.mean.0.to_f64() - least.to_f64()) / (most.to_f64() - least.to_f64());
            let shade = SHADES[(heat * (SHADES.len() - 1) as f64).round() as usize];
            format!("{shade} {:>width$}", figure(summary.mean.0))
        })
    };
    let label = |value: Option<Exact>| value.map(|value| value.0.to_string()).unwrap_or_default();
    let mut table: Vec<Vec<_>> = Vec::new();
    for rows in print.rows.chunk_by(|a, b| a.value == b.value) {
        if table.is_empty() {
            table.push([String::new()].into_iter().chain(rows.iter().map(|row| label(row.value2))).collect());
        }
        table.push([label(rows[0].value)].into_iter().chain(rows.iter().map(cell)).collect());
    }

    let what = if print.is_condition { "how often it is true" } else { "the mean" };
    let mut lines = vec![format!("{what}, with {down} down and {across} across")];
    lines.extend(aligned(table));
    let margins =
        summaries().filter_map(|it| Some((it.mean_high?.0 - it.mean.0).max(it.mean.0 - it.mean_low?.0)));
    let margin = margins.max().map(|margin| {
        let (margin, unit) =
            if print.is_condition { (margin * Num::from_int(100), " points") } else { (margin, "") };
        format!("; each is within {}{unit}, with 95% confidence", rough(margin))
    });
    lines.push(format!(
        "{} {} {}{}",
        figure(least),
        SHADES.concat(),
        figure(most),
        margin.unwrap_or_default()
    ));
    lines
}
