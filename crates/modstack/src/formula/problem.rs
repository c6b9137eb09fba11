//! What is wrong with a formula, and where in its text.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    /// Bytes of the text that was parsed.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Problem {
        Problem { span, message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    /// Points to `roll` if `word` is written as dice are.
    pub(super) fn or_dice(self, word: &str) -> Problem {
        Problem {
            help: dice_as_roll(word).map(|roll| format!("dice are written `{roll}`")).or(self.help),
            ..self
        }
    }

    pub(super) fn suggest(self, nearest: Option<&str>) -> Problem {
        Problem { help: nearest.map(|name| format!("did you mean `{name}`?")).or(self.help), ..self }
    }
}

/// An `Err` with no problems means that the text uses a calculation whose problems were already given.
pub(crate) type Parsed<T> = Result<T, Vec<Problem>>;

/// The call that dice such as `2d6` or `d20` stand for.
pub(crate) fn dice_as_roll(word: &str) -> Option<String> {
    let (count, sides) = word.split_once(['d', 'D'])?;
    let count: u32 = if count.is_empty() { 1 } else { count.parse().ok()? };
    Some(format!("roll({count}, {})", sides.parse::<u32>().ok()?))
}
