//! A file's text, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::import;

/// Bytes between two stored character counts, which keep columns cheap on a very long line.
const BLOCK: usize = 256;
/// Bytes of a line shown on each side of the start of a place.
const SHOWN: usize = 2_000;

#[derive(Debug)]
pub(crate) struct Source {
    /// The place of its layer among the content's, from 0.
    pub layer: usize,
    pub name: Arc<str>,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    chars_before_block: OnceLock<Vec<usize>>,
}

/// Where something was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub source: &'a Arc<Source>,
    /// `None` for a whole file, and for a workbook's cell.
    pub bytes: Option<(u32, u32)>,
    pub cell: Option<&'a import::Place>,
    /// Whether it was written for a definition that this one extends.
    pub is_inherited: bool,
    /// How often `times` and `plus` have changed the value. Each puts one bracket before a formula.
    pub scalings: u16,
}

pub(super) struct Excerpt<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub starts_line: bool,
}

impl Source {
    pub fn new(name: &str, text: String) -> Arc<Source> {
        Source::in_layer(0, name, text)
    }

    pub fn in_layer(layer: usize, name: &str, text: String) -> Arc<Source> {
        let (line_starts, chars_before_block) = Default::default();
        Arc::new(Source { layer, name: name.into(), text, line_starts, chars_before_block })
    }

    pub fn whole<'a>(self: &'a Arc<Self>) -> Place<'a> {
        Place { source: self, bytes: None, cell: None, is_inherited: false, scalings: 0 }
    }

    pub fn at<'a>(self: &'a Arc<Self>, bytes: Range<usize>) -> Place<'a> {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end).max(start);
        Place { bytes: Some((start as u32, end as u32)), ..self.whole() }
    }

    pub fn imported<'a>(self: &'a Arc<Self>, place: &'a import::Place) -> Place<'a> {
        let in_text = place.bytes.clone().map_or(self.whole(), |bytes| self.at(bytes));
        Place { cell: Some(place), ..in_text }
    }

    fn line_starts(&self) -> &[usize] {
        let starts = || std::iter::once(0).chain(import::line_breaks(self.text.as_bytes())).collect();
        self.line_starts.get_or_init(starts)
    }

    /// The line that holds `offset`, from 1.
    pub fn line(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The character that `offset` is within its line, from 1.
    pub fn column(&self, offset: usize) -> u32 {
        let start = self.line_starts()[self.line(offset) as usize - 1];
        (self.chars_before(offset) - self.chars_before(start) + 1) as u32
    }

    fn chars_before(&self, offset: usize) -> usize {
        let chars = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let bytes = self.text.as_bytes();
        let blocks = self.chars_before_block.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += chars(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        blocks[offset / BLOCK] + chars(&bytes[offset - offset % BLOCK..offset])
    }

    /// The part of its first line to show with `bytes`, and where they stand in that part.
    pub(super) fn excerpt(&self, bytes: Range<usize>) -> Excerpt<'_> {
        let line_start = self.line_starts()[self.line(bytes.start) as usize - 1];
        let from = self.text.floor_char_boundary(line_start.max(bytes.start.saturating_sub(SHOWN)));
        let window = &self.text[from..self.text.floor_char_boundary(bytes.start + SHOWN)];
        let shown = window.split(['\r', '\n']).next().unwrap_or_default();
        let span = (bytes.start - from).min(shown.len())..(bytes.end - from).min(shown.len());
        Excerpt { text: shown, span, starts_line: from == line_start }
    }
}

impl<'a> Place<'a> {
    pub fn range(self) -> Option<Range<usize>> {
        self.bytes.map(|(start, end)| start as usize..end as usize)
    }

    pub fn layer(self) -> usize {
        self.source.layer
    }

    /// What is written here.
    pub fn text(self) -> &'a str {
        self.range().map_or("", |range| &self.source.text[range])
    }

    /// From 1, or 0 for a whole file.
    pub fn line(self) -> u32 {
        match (self.range(), self.cell) {
            (Some(range), _) => self.source.line(range.start),
            (None, cell) => cell.map_or(0, |cell| cell.row),
        }
    }

    /// Where `offsets`, which are sorted bytes of the value of the TOML string written here, stand in the file.
    pub fn within_string(self, offsets: &[usize]) -> Option<Vec<usize>> {
        let (end, written) = (self.range()?.end, self.text());
        if self.cell.is_some() || !written.starts_with(['"', '\'']) {
            return None;
        }
        let quotes = if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
        let mut rest = &written[quotes..];
        if quotes == 3 {
            rest = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest);
        }
        let (has_escapes, mut decoded) = (written.starts_with('"'), 0);
        let locate = |&offset: &usize| {
            while let Some(next) = rest.chars().next() {
                let (taken, given) = if next == '\\' && has_escapes {
                    escape(rest)
                } else {
                    (next.len_utf8(), next.len_utf8())
                };
                if decoded >= offset && given > 0 {
                    break;
                }
                decoded += given;
                rest = rest.get(taken..).unwrap_or_default();
            }
            end - rest.len()
        };
        Some(offsets.iter().map(locate).collect())
    }

    /// The line on which the value written here begins, which for a string may be after its opening quotes.
    pub fn first_line_of_value(self) -> u32 {
        self.within_string(&[0]).map_or_else(|| self.line(), |start| self.source.line(start[0]))
    }
}

/// The bytes that the escape at the start of `text` takes up, and the bytes that it stands for.
fn escape(text: &str) -> (usize, usize) {
    let code = |digits: usize| {
        let code = text.get(2..2 + digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
    };
    match text.as_bytes().get(1) {
        Some(b'x') => code(2),
        Some(b'u') => code(4),
        Some(b'U') => code(8),
        Some(b' ' | b'\t' | b'\r' | b'\n') => (text.len() - text[1..].trim_ascii_start().len(), 0),
        _ => (2, 1),
    }
}
