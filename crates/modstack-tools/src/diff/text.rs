//! A review for the terminal.

use super::Review;
use super::changes::Change;
use super::words::{Figures, one_line};
use crate::output::Output;
use crate::scenario::Failure;

pub fn write_text(review: &Review, output: &mut Output) {
    review.changes.iter().for_each(|change| output.line(one_line(&line(change))));
    if !review.changes.is_empty() {
        output.line("");
    }
    for scenario in review.notable() {
        output.line(one_line(&scenario.name));
        for (remark, failure) in scenario.remarks() {
            output.line(format_args!("  {remark}"));
            if let Some(Failure { place, command, time, message, details }) = failure {
                // `modstack test` has the explanations, which would bury the numbers here.
                let values = details
                    .iter()
                    .filter(|detail| !detail.contains('\n'))
                    .map(|detail| format!("; {detail}"));
                output.line(one_line(&format!("    {place}: {command}")));
                output
                    .line(one_line(&format!("    at time {time}, {message}{}", values.collect::<String>())));
            }
        }
        for (subject, movement) in scenario.findings() {
            let ((measure, line), Figures { old, new, difference, interval }) =
                (subject.title(), subject.figures(movement));
            output.line(format_args!("  {}  {measure}{}", movement.verdict.word(), one_line(&line)));
            let interval = if interval.is_empty() { interval } else { format!("[{interval}]") };
            output.line(format!("         {old} → {new}  {difference}  {interval}").trim_end());
        }
        output.line("");
    }
    output.line(review.conclusion());
}

fn line(change: &Change) -> String {
    let ratio = change.ratio().map(|ratio| format!(" ({ratio})")).unwrap_or_default();
    let (sign, values) = match &change.sides {
        [Some(old), Some(new)] => ('~', format!("{} → {}{ratio}", old.written, new.written)),
        [Some(old), None] => ('-', old.written.clone()),
        [None, new] => ('+', new.iter().map(|new| new.written.as_str()).collect()),
    };
    let colon = if values.is_empty() { "" } else { ": " };
    let mark = if change.place().is_empty() { "" } else { "  # " };
    format!("{sign} {}{colon}{values}{mark}{}", change.key, change.place())
}
