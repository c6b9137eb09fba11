//! Text files: their encoding, their lines, and quoting them in messages.

use std::io::Read;
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::import::{Place, Problem, line_breaks};

const RESAVE: &str = "save the file as UTF-8 (in a spreadsheet, `CSV UTF-8`)";

/// Decodes UTF-8, or UTF-16 that has a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let mut utf8 = Vec::with_capacity(bytes.len());
    let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    decoder.read_to_end(&mut utf8).map_err(|error| Problem::of_file(error.to_string()))?;
    if utf8.contains(&0) {
        return Err(Problem::of_file(format!(
            "this is not text, or is UTF-16 with no byte-order mark; {RESAVE}"
        )));
    }
    String::from_utf8(utf8).map_err(|error| {
        let line = 1 + line_breaks(&error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
        Problem::of_file(format!("line {line} is not UTF-8; {RESAVE}"))
    })
}

/// Without the spaces around it, those that cannot be seen included.
pub(super) fn unpadded(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}' | '\u{1A}'))
}

/// The start of a user's text, on one line and in backticks.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let start: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{start}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(super) fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A text whose parts can say which line they are on.
pub(super) struct Lines<'a> {
    text: &'a str,
    breaks: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, breaks: line_breaks(text.as_bytes()).collect() }
    }

    /// The place of a slice of the text.
    pub fn place(&self, part: &str) -> Place {
        let bytes = range_in(self.text, part);
        let row = 1 + self.breaks.partition_point(|&start| start <= bytes.start) as u32;
        Place { row, column: None, bytes: Some(bytes), tab: None }
    }
}
