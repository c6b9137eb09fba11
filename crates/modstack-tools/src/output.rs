//! Standard output and error, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::Path;

use serde::Serialize;

/// How a command ended, as its exit status. The greater of two is the worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    ScenarioFailed = 1,
    BadInput = 2,
}

impl Status {
    /// What `diff` means by 1.
    pub const DIFFERENT: Status = Status::ScenarioFailed;
}

/// Bad content or usage, as the text to show.
#[derive(Debug)]
pub(crate) struct BadInput(pub String);

impl BadInput {
    pub fn new(message: impl Display) -> BadInput {
        BadInput(format!("error: {message}"))
    }

    pub fn cannot_write(path: &Path, error: io::Error) -> BadInput {
        BadInput::new(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<modstack::Error> for BadInput {
    fn from(error: modstack::Error) -> BadInput {
        match error.kind() {
            modstack::ErrorKind::MissingNative => BadInput::new(format!(
                "{error}\nnatives are written in the game's own code, so this command can check content that \
                 declares them but cannot play it; the crate `modstack-tools` makes one that can"
            )),
            _ => BadInput::new(error),
        }
    }
}

pub(crate) type Outcome<T = Status> = Result<T, BadInput>;

/// Writing never fails or panics: the first error is kept, and later lines are dropped.
pub struct Output {
    stdout: BufWriter<Stdout>,
    error: Option<io::Error>,
}

impl Output {
    pub fn new() -> Output {
        Output { stdout: BufWriter::new(io::stdout()), error: None }
    }

    pub fn line(&mut self, text: impl Display) {
        self.write(|stdout| writeln!(stdout, "{text}"));
    }

    pub fn json(&mut self, object: &impl Serialize) {
        self.write(|stdout| {
            serde_json::to_writer(&mut *stdout, object)?;
            writeln!(stdout)
        });
    }

    /// Writes to standard error, after all that was written to standard output.
    pub fn aside(&mut self, text: impl Display) {
        self.flush();
        // If standard error is closed too, there is nobody left to tell.
        _ = writeln!(io::stderr(), "{text}");
    }

    /// Shows the error, if there is one, and gives the status.
    pub fn conclude(&mut self, outcome: Outcome) -> Status {
        self.flush();
        let unwritten = self.error.as_ref().filter(|error| error.kind() != ErrorKind::BrokenPipe);
        let unwritten = unwritten.map(|error| BadInput::new(format!("cannot write the output: {error}")));
        unwritten.map_or(outcome, Err).unwrap_or_else(|BadInput(text)| {
            self.aside(text);
            Status::BadInput
        })
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    pub fn is_closed(&self) -> bool {
        self.error.is_some()
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.error.is_none() {
            self.error = write(&mut self.stdout).err();
        }
    }
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
