//! Errors and warnings as their readers see them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::source::{Excerpt, Place, Source};

/// Errors displayed with their source lines. The rest get one line each.
const SHOWN_IN_FULL: usize = 100;
/// Errors displayed at all.
const SHOWN: usize = 1_000;

/// Whether a [`Diagnostic`] keeps content from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The content cannot be used.
    Error,
    /// The content is legal, but probably not what was meant.
    Warning,
}

/// One error or warning. It displays as a compiler's does, with its source line and no colour.
#[derive(Clone)]
pub struct Diagnostic {
    pub(super) severity: Severity,
    pub(super) message: String,
    pub(super) at: Mark,
    pub(super) also: Option<Box<Mark>>,
}

/// A place that outlives the loader, with the words to print under it.
#[derive(Clone)]
pub(super) struct Mark {
    source: Arc<Source>,
    bytes: Option<Range<usize>>,
    row_and_column: (u32, u32),
    label: String,
    key: Option<String>,
    pub is_inherited: bool,
}

impl Mark {
    pub fn new(place: Place, label: String) -> Mark {
        let key = label.strip_prefix("in ").map(str::to_owned);
        let is_inherited = place.is_inherited;
        let label =
            if is_inherited && key.is_some() { format!("{label}, which inherits this") } else { label };
        let label = match place.cell {
            Some(cell) if label.is_empty() => cell.to_string(),
            Some(cell) => format!("{cell}: {label}"),
            None => label,
        };
        let row_and_column = place.cell.map_or((0, 0), |cell| (cell.row, cell.column.unwrap_or(0)));
        Mark { source: place.source.clone(), bytes: place.range(), row_and_column, label, key, is_inherited }
    }

    /// Sorts marks as they stand in their files.
    pub fn order(&self) -> (usize, &str, Option<usize>, (u32, u32)) {
        (
            self.source.layer,
            &self.source.name,
            self.bytes.as_ref().map(|bytes| bytes.start),
            self.row_and_column,
        )
    }

    fn line(&self) -> u32 {
        self.bytes.as_ref().map_or(self.row_and_column.0, |bytes| self.source.line(bytes.start))
    }

    fn column(&self) -> u32 {
        self.bytes.as_ref().map_or(self.row_and_column.1, |bytes| self.source.column(bytes.start))
    }

    fn location(&self) -> String {
        match (&self.bytes, &self.source.name) {
            (Some(_), file) => format!("{file}:{}:{}", self.line(), self.column()),
            (None, file) if self.label.is_empty() => file.to_string(),
            (None, file) => format!("{file}, {}", self.label),
        }
    }

    fn draw<'a>(&'a self, group: Group<'a>, kind: AnnotationKind) -> Group<'a> {
        let Some(bytes) = self.bytes.clone() else { return group.element(Origin::path(self.location())) };
        let Excerpt { text, span, starts_line } = self.source.excerpt(bytes);
        if !starts_line {
            // A snippet would count its column from the start of the excerpt.
            let note = format!(
                "{} at `{}`",
                self.label,
                &text[span.start..text.floor_char_boundary(span.start + 80)]
            );
            let note = note.trim_start().replace(char::is_control, " ");
            return group.element(Origin::path(self.location())).element(Level::NOTE.message(note));
        }
        let label = Some(self.label.as_str()).filter(|label| !label.is_empty());
        let snippet = Snippet::source(text).path(&*self.source.name).line_start(self.line() as usize);
        group.element(snippet.annotation(kind.span(span).label(label)))
    }
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, on one line and without its place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.at.source.name
    }

    /// The line, or a workbook's row, from 1. It is 0 when the whole file is meant.
    pub fn line(&self) -> u32 {
        self.at.line()
    }

    /// The character in that line, or a workbook's column, from 1. It is 0 when the whole file is meant.
    pub fn column(&self) -> u32 {
        self.at.column()
    }

    /// The line and column just past what is meant. For a workbook's cell or a whole file, they are those of its start.
    pub fn end(&self) -> (u32, u32) {
        let Mark { source, bytes, row_and_column, .. } = &self.at;
        bytes.as_ref().map_or(*row_and_column, |bytes| (source.line(bytes.end), source.column(bytes.end)))
    }

    /// The keys that lead to what is meant, such as `effects.Burn.duration`, if it is within a definition.
    pub fn key(&self) -> Option<&str> {
        self.at.key.as_deref()
    }

    /// The place of the file's layer in [`Rules::layers`](crate::Rules::layers), from 0.
    pub fn layer(&self) -> usize {
        self.at.source.layer
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group =
            self.at.draw(Group::with_title(level.primary_title(&self.message)), AnnotationKind::Primary);
        if let Some(also) = &self.also {
            group = also.draw(group, AnnotationKind::Context);
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.at.location(), self.message)
    }
}

/// Everything that is wrong with some content.
///
/// It displays the first 100 errors with their source lines, the next 900 on a line each, and counts the rest.
#[derive(Clone)]
pub struct ContentError(pub(super) Vec<Diagnostic>);

impl ContentError {
    /// Every error, by file and then by place. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().take(SHOWN).enumerate() {
            match index {
                0 => write!(f, "{diagnostic}")?,
                1..SHOWN_IN_FULL => write!(f, "\n\n{diagnostic}")?,
                _ => write!(f, "\nerror: {diagnostic:?}")?,
            }
        }
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more errors"),
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` print something that a designer can act on.
impl fmt::Debug for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for ContentError {}
