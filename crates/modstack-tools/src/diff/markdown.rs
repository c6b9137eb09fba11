//! A review for a pull request. All that a designer wrote is set as code, so none of it is markup.

use super::Review;
use super::paired::Verdict;
use super::words::{Figures, one_line};
use crate::output::Output;

pub fn write_markdown(review: &Review, output: &mut Output) {
    output.line(review.conclusion());
    if !review.changes.is_empty() {
        output.line("\n## Definitions\n\n| Key | Old | New | Change | Where |\n|---|---|---|---|---|");
    }
    for change in &review.changes {
        let [old, new] = change.sides.each_ref().map(|side| code(side.as_ref().map_or("", |it| &it.written)));
        let how = match change.sides {
            [None, _] => "added".to_owned(),
            [_, None] => "removed".to_owned(),
            _ => change.ratio().unwrap_or_default(),
        };
        output.line(format_args!(
            "| {} | {old} | {new} | {how} | {} |",
            code(&change.key),
            code(change.place())
        ));
    }
    for scenario in review.notable() {
        output.line(format_args!("\n## Scenario {}", code(&scenario.name)));
        for (remark, failure) in scenario.remarks() {
            let cause = failure
                .map(|it| format!(": {}", code(&format!("{}: {}: {}", it.place, it.command, it.message))));
            output.line(format_args!("\nIt {remark}{}.", cause.unwrap_or_default()));
        }
        if scenario.findings().next().is_some() {
            output.line("\n| | Number | Old | New | Difference | Interval |\n|---|---|--:|--:|--:|--:|");
        }
        for (subject, movement) in scenario.findings() {
            let ((measure, line), Figures { old, new, difference, interval }) =
                (subject.title(), subject.figures(movement));
            let (bold, verdict) =
                (if movement.verdict == Verdict::Moved { "**" } else { "" }, movement.verdict.word());
            let line = code(&line);
            output.line(format_args!(
                "| {bold}{verdict}{bold} | {measure}{line} | {old} | {new} | {difference} | {interval} |"
            ));
        }
    }
}

fn code(text: &str) -> String {
    let text = one_line(text);
    if text.trim().is_empty() {
        return String::new();
    } else if !text.contains(['`', '|']) {
        return format!("`{text}`");
    }
    // Readers of Markdown disagree on how to escape these two in a span within a table.
    let entity =
        |c: char| if c.is_ascii_punctuation() { format!("&#{};", u32::from(c)) } else { c.to_string() };
    format!("<code>{}</code>", text.chars().map(entity).collect::<String>())
}
