//! Turns a designer's `description` into Fluent, and keeps the way back for errors.

use super::syntax::span_of;

/// A description as an entry of a Fluent file.
pub(crate) struct AsMessage {
    pub text: String,
    /// Where each run of the description starts, here and in the description.
    runs: Vec<(usize, usize)>,
}

impl AsMessage {
    pub fn new(key: &str, written: &str) -> AsMessage {
        let mut message = AsMessage { text: format!("{key} = "), runs: Vec::new() };
        let mut open_braces = 0_isize;
        for (nth, line) in written.trim().lines().enumerate() {
            let mut line = line.trim_start().trim_end_matches('\r');
            message.text += if nth > 0 { "\n    " } else { "" };
            // Fluent would take these for a variant or an attribute, but here they are text, such as markup.
            if nth > 0 && open_braces == 0 && line.starts_with(['[', '*', '.']) {
                message.text += &format!("{{\"{}\"}}", &line[..1]);
                line = &line[1..];
            }
            message.runs.push((message.text.len(), span_of(line, written).start));
            message.text += line;
            let count = |pattern| line.matches(pattern).count() as isize;
            open_braces += count("{") - count("\"{\"") - count("}") + count("\"}\"");
        }
        message.text.push('\n');
        message
    }

    /// Where an offset in the entry is in the description.
    pub fn as_written(&self, offset: usize) -> usize {
        let run = self.runs[..self.runs.partition_point(|run| run.0 <= offset)].last();
        run.map_or(0, |(here, there)| there + offset - here)
    }
}
