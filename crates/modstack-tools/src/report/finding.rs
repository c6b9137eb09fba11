//! An error or a warning as `check --json` gives it.

use modstack::{Diagnostic, Severity};
use serde::Serialize;

use crate::scenario::Problem;

#[derive(Serialize)]
pub struct Finding<'a> {
    severity: &'static str,
    message: &'a str,
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    key: Option<&'a str>,
    /// As it is shown without `--json`.
    rendered: String,
}

impl<'a> From<&'a Diagnostic> for Finding<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let (end_line, end_column) = diagnostic.end();
        Finding {
            severity: if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
            message: diagnostic.message(),
            file: diagnostic.file(),
            line: diagnostic.line() as usize,
            column: diagnostic.column() as usize,
            end_line: end_line as usize,
            end_column: end_column as usize,
            key: diagnostic.key(),
            rendered: diagnostic.to_string(),
        }
    }
}

impl<'a> From<&'a Problem> for Finding<'a> {
    fn from(problem: &'a Problem) -> Self {
        let column =
            |offset| 1 + problem.source_line.char_indices().take_while(|&(at, _)| at < offset).count();
        Finding {
            severity: "error",
            message: &problem.mistake.message,
            file: &problem.place.file,
            line: problem.place.line,
            column: column(problem.mistake.span.start),
            end_line: problem.place.line,
            end_column: column(problem.mistake.span.end),
            key: None,
            rendered: problem.to_string(),
        }
    }
}
