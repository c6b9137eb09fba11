//! Collects errors and warnings, with their places.

mod diagnostic;
mod source;

use std::collections::BTreeSet;

use diagnostic::Mark;
pub use diagnostic::{ContentError, Diagnostic, Severity};
pub(crate) use source::{Place, Source};

use crate::formula::Problem;
use crate::limits::NAME_BYTES;
use crate::names::nearest;

/// Pairs of characters that the searches for nearest names may compare in one run.
const SUGGESTION_WORK: usize = 200_000_000;
/// Characters of a message, which may quote any amount of a user's text.
const MESSAGE_CHARS: usize = 2_000;

#[derive(Clone, Default)]
pub(crate) struct Report {
    diagnostics: Vec<Diagnostic>,
    suggestion_work: usize,
}

impl Report {
    /// `label` is printed under the place, and may be empty.
    pub fn add(&mut self, severity: Severity, place: Place, label: String, mut message: String) {
        if let Some((cut, _)) = message.char_indices().nth(MESSAGE_CHARS) {
            message.replace_range(cut.., "…");
        }
        let message = message.replace(char::is_control, " ");
        self.diagnostics.push(Diagnostic { severity, message, at: Mark::new(place, label), also: None });
    }

    pub fn error(&mut self, place: Place, message: impl Into<String>) {
        self.add(Severity::Error, place, String::new(), message.into());
    }

    /// Reports problems in the formula that is written as a TOML string at `string`.
    pub fn problems(&mut self, string: Place, label: &str, problems: Vec<Problem>) {
        let as_written = |offset: usize| offset.saturating_sub(string.scalings.into());
        let mut offsets: Vec<_> = problems
            .iter()
            .flat_map(|problem| [problem.span.start, problem.span.end])
            .map(as_written)
            .collect();
        offsets.sort_unstable();
        let in_file = string.within_string(&offsets);
        for Problem { span, message, help } in problems {
            let place = in_file.as_ref().map_or(string, |in_file| {
                let locate = |offset| in_file[offsets.partition_point(|&other| other < as_written(offset))];
                Place { bytes: string.source.at(locate(span.start)..locate(span.end)).bytes, ..string }
            });
            let help = help.map(|help| format!("; {help}")).unwrap_or_default();
            self.add(Severity::Error, place, label.to_owned(), message + &help);
        }
    }

    /// Gives the latest diagnostic a second place.
    pub fn also(&mut self, place: Place, label: &str) {
        if let Some(latest) = self.diagnostics.last_mut() {
            latest.also = Some(Box::new(Mark::new(place, label.to_owned())));
        }
    }

    /// Rewrites each message for which `better` has another.
    pub fn reword(&mut self, better: impl Fn(&str) -> Option<String>) {
        for diagnostic in &mut self.diagnostics {
            if let Some(message) = better(&diagnostic.message) {
                diagnostic.message = message;
            }
        }
    }

    /// Gives a second place to each diagnostic that has none, if `find` has one for its layer and its path of keys.
    pub fn also_where<'a>(&mut self, label: &str, find: impl Fn(usize, &str) -> Option<Place<'a>>) {
        for diagnostic in self.diagnostics.iter_mut().filter(|diagnostic| diagnostic.also.is_none()) {
            let place = diagnostic.key().and_then(|key| find(diagnostic.layer(), key));
            diagnostic.also = place.map(|place| Box::new(Mark::new(place, label.to_owned())));
        }
    }

    pub fn append(&mut self, other: Report) {
        self.diagnostics.extend(other.diagnostics);
    }

    /// The candidate that `name` is probably a slip for. After very many searches there are no more answers.
    pub fn nearest<'n>(
        &mut self,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        if name.len() > NAME_BYTES || self.suggestion_work > SUGGESTION_WORK {
            return None;
        }
        let count =
            |candidate: &&str| self.suggestion_work += 100 + name.len() * candidate.len().min(NAME_BYTES);
        nearest(name, candidates.into_iter().inspect(count))
    }

    pub fn count(&self) -> usize {
        self.diagnostics.len()
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.diagnostics
            .sort_by(|a, b| (a.at.order(), a.at.is_inherited).cmp(&(b.at.order(), b.at.is_inherited)));
        // A line that many definitions inherit has to be changed once.
        let mut seen = BTreeSet::new();
        let is_new: Vec<_> =
            self.diagnostics.iter().map(|it| seen.insert((it.at.order(), &it.message))).collect();
        let mut is_new = is_new.into_iter();
        self.diagnostics.retain(|_| is_new.next() == Some(true));
        self.diagnostics
    }

    /// Fails with what has been reported, if anything has.
    pub fn finish(self) -> Result<(), ContentError> {
        if self.diagnostics.is_empty() { Ok(()) } else { Err(self.into_error()) }
    }

    pub fn into_error(self) -> ContentError {
        ContentError(self.into_sorted())
    }
}

/// The end of a message about an unknown word.
pub(crate) fn did_you_mean(nearest: Option<&str>) -> String {
    nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}

/// Words in backticks, the last joined by `conjunction`.
pub(crate) fn listed<'w>(words: impl IntoIterator<Item = &'w str>, conjunction: &str) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}
