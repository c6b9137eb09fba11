//! Why a call failed.

use std::fmt::Display;

use modstack::ErrorKind;

use crate::Value;

/// Why a call failed, with the message to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A value is of the wrong sort.
    Type(String),
    /// The engine refused it, or would have.
    Engine(ErrorKind, String),
    /// A server refused a client's request, or would have, for a reason of its own such as `not_controlled`.
    Refused(&'static str, String),
    /// The host asked for a long call to stop.
    Stopped,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn expected(wanted: &str, found: &Value) -> Error {
        Error::Type(format!("expected {wanted}, not {}", found.sort()))
    }

    pub(crate) fn invalid(message: impl Display) -> Error {
        Error::Engine(ErrorKind::Invalid, message.to_string())
    }

    /// Names the argument or key that it concerns. An unknown name says enough by itself.
    pub(crate) fn at(self, place: &str) -> Error {
        match self {
            Error::Type(message) => Error::Type(format!("`{place}`: {message}")),
            Error::Engine(ErrorKind::Invalid, message) => Error::invalid(format!("`{place}`: {message}")),
            other => other,
        }
    }

    /// `word` is none of the `known`.
    pub(crate) fn unknown<'a>(noun: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        let known = Vec::from_iter(known);
        let hint = match modstack::tooling::nearest(word, known.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("there are: {}", known.join(", ")),
        };
        Error::Engine(ErrorKind::UnknownName, format!("unknown {noun} `{word}`; {hint}"))
    }
}

impl From<modstack::Error> for Error {
    fn from(error: modstack::Error) -> Error {
        Error::Engine(error.kind(), error.to_string().replace("`Misfits::Drop`", "`drop_misfits`"))
    }
}
