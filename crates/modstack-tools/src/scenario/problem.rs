//! Mistakes in a scenario's text.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::script::Place;

/// What is wrong with some bytes of a line.
pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

/// A mistake and the line that it stands in. It displays like an error in content.
pub struct Problem {
    pub place: Place,
    pub source_line: String,
    pub mistake: Mistake,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snippet = Snippet::source(&self.source_line)
            .path(&*self.place.file)
            .line_start(self.place.line)
            .annotation(AnnotationKind::Primary.span(self.mistake.span.clone()));
        let report = [Level::ERROR.primary_title(&self.mistake.message).element(snippet)];
        f.write_str(&Renderer::plain().render(&report))
    }
}

/// The tail of a message that offers the candidate nearest to `word`, if one is near enough to be meant.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    modstack::tooling::nearest(word, candidates).map(|nearest| format!("; did you mean `{nearest}`?"))
}
